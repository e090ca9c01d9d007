//! Encodes a model's values as the `i64` that the solver compares.

use super::Literal;

/// Codes stay within this magnitude, so that the page's script holds them and their differences exactly.
const INFINITY: i64 = 1 << 50;

pub enum ValueCodec {
    /// An integer is its own code, and infinity is [`INFINITY`].
    Integers,
    Booleans,
    /// A value's code is its index among all the distinct values, in ascending order.
    Ranks(Vec<Literal>),
}

impl ValueCodec {
    pub fn new<'a>(values: impl Iterator<Item = &'a Literal> + Clone) -> Self {
        let is_integer = |value: &Literal| {
            value.is_infinite()
                || value
                    .to_integer()
                    .is_some_and(|value| value.unsigned_abs() < INFINITY as u64)
        };
        if values
            .clone()
            .all(|value| matches!(value, Literal::Bool(_)))
        {
            Self::Booleans
        } else if values.clone().all(is_integer) {
            Self::Integers
        } else {
            let mut values: Vec<_> = values.collect();
            values.sort_by(|left, right| left.compare(right));
            values.dedup_by(|left, right| left.compare(right).is_eq());
            Self::Ranks(values.into_iter().cloned().collect())
        }
    }

    pub fn encode(&self, value: &Literal) -> i64 {
        match (self, value) {
            (Self::Ranks(values), _) => {
                values.partition_point(|other| other.compare(value).is_lt()) as i64
            }
            (_, Literal::Float(infinity)) => INFINITY * infinity.signum() as i64,
            _ => value.to_integer().unwrap_or_default(),
        }
    }

    pub fn decode(&self, code: i64) -> Literal {
        match self {
            Self::Integers if code.abs() == INFINITY => {
                Literal::Float(f64::INFINITY * code.signum() as f64)
            }
            Self::Integers => Literal::Int(code),
            Self::Booleans => Literal::Bool(code != 0),
            Self::Ranks(values) => usize::try_from(code)
                .ok()
                .and_then(|code| values.get(code))
                .cloned()
                .unwrap_or(Literal::None),
        }
    }

    /// Returns the codes that do not stand for the integer that they are.
    pub fn list_special_codes(&self) -> Vec<i64> {
        match self {
            Self::Integers => vec![-INFINITY, INFINITY],
            Self::Booleans => vec![0, 1],
            Self::Ranks(values) => (0..values.len() as i64).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_keep_the_order_of_their_values() {
        let ascending_lists = [
            vec![
                Literal::Float(f64::NEG_INFINITY),
                Literal::Int(-3),
                Literal::Int(7),
                Literal::Float(f64::INFINITY),
            ],
            vec![Literal::Bool(false), Literal::Bool(true)],
            vec![
                Literal::Float(0.25),
                Literal::Int(1),
                Literal::Int(i64::MAX),
            ],
        ];
        for values in ascending_lists {
            let codec = ValueCodec::new(values.iter().rev());
            let codes: Vec<_> = values.iter().map(|value| codec.encode(value)).collect();
            assert!(codes.is_sorted_by(|left, right| left < right), "{codes:?}");
            assert_eq!(
                codes
                    .into_iter()
                    .map(|code| codec.decode(code))
                    .collect::<Vec<_>>(),
                values
            );
        }
    }
}
