//! The rows that a spreadsheet puts below its data: a total, an average and the like.

#[derive(Clone, Copy, PartialEq)]
pub enum Statistic {
    Sum,
    Mean,
    Median,
    Maximum,
    Minimum,
    Count,
    StandardDeviation,
    /// A summary or a result that is not computed here, so that its row is always refused.
    Other,
}

impl Statistic {
    /// Returns the statistic that the whole of `label` names. It may also name what is counted, as `Average stones` does.
    pub fn from_label(label: &str) -> Option<Self> {
        let label = label.to_lowercase();
        let without_remark = label.split('(').next().unwrap_or("");
        let words = without_remark.split([' ', '.', ':', '*', '"']);
        let is_filler = |word: &&str| {
            [
                "", "stones", "piles", "pile", "size", "value", "per", "grand",
            ]
            .contains(word)
        };
        Some(
            match words
                .filter(|word| !is_filler(word))
                .collect::<Vec<_>>()
                .join(" ")
                .as_str()
            {
                "total" | "totals" | "subtotal" | "sum" | "σ" => Self::Sum,
                "average" | "avg" | "mean" | "mittelwert" | "durchschnitt" | "moyenne"
                | "promedio" | "media" | "média" => Self::Mean,
                "median" => Self::Median,
                "max" | "maximum" | "largest" => Self::Maximum,
                "min" | "minimum" | "smallest" => Self::Minimum,
                "count" => Self::Count,
                "stdev" | "std" | "std dev" | "standard deviation" => Self::StandardDeviation,
                "mode" | "variance" | "range" | "output" | "result" | "answer" | "expected" => {
                    Self::Other
                }
                _ => return None,
            },
        )
    }

    /// Whether `cell` is this statistic of `piles`, to the precision with which it is written.
    pub fn matches(self, cell: &str, piles: &[i64]) -> bool {
        let cell = cell.trim().replace(',', ".");
        let (Ok(written), false) = (cell.parse::<f64>(), piles.is_empty()) else {
            return false;
        };
        let mut sorted: Vec<_> = piles.iter().map(|&pile| pile as f64).collect();
        sorted.sort_by(f64::total_cmp);
        let (count, sum) = (sorted.len() as f64, sorted.iter().sum::<f64>());
        let squared_error = sorted
            .iter()
            .map(|pile| (pile - sum / count).powi(2))
            .sum::<f64>();
        let values = match self {
            Self::Sum => vec![sum],
            Self::Mean => vec![sum / count],
            Self::Median => vec![(sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0],
            Self::Maximum => vec![sorted[sorted.len() - 1]],
            Self::Minimum => vec![sorted[0]],
            Self::Count => vec![count],
            Self::Other => Vec::new(),
            Self::StandardDeviation => [count, count - 1.0]
                .map(|divisor| (squared_error / divisor).sqrt())
                .into(),
        };
        let decimal_count = cell
            .split_once('.')
            .map_or(0, |(_, decimals)| decimals.len().min(9));
        let tolerance = 0.5 / 10f64.powi(decimal_count as i32) + 1e-9;
        values
            .iter()
            .any(|value| (value - written).abs() <= tolerance)
    }

    /// Whether `pile` could be this statistic of an earlier version of `piles`, and so cannot be taken for a pile.
    pub fn may_be_outdated(self, pile: i64, piles: &[i64]) -> bool {
        match self {
            Self::Mean | Self::Median => {
                piles.iter().any(|&other| other <= pile) && piles.iter().any(|&other| other >= pile)
            }
            // These are also people's names.
            Self::Maximum | Self::Minimum => false,
            Self::Sum | Self::Count | Self::StandardDeviation | Self::Other => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Statistic::*;

    #[test]
    fn a_value_matches_to_its_own_precision() {
        let piles = [2, 7, 9, 4, 4];
        assert!(
            Mean.matches("5", &piles) && Mean.matches("5,2", &piles) && Median.matches("4", &piles)
        );
        assert!(
            StandardDeviation.matches("2.77", &piles) && StandardDeviation.matches("2.48", &piles)
        );
        assert!(
            !Mean.matches("5.0", &piles)
                && !Mean.matches("6", &piles)
                && !Sum.matches("27", &piles)
        );
    }
}
