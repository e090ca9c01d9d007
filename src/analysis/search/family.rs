//! Rows with one pile of variable size K that a strategy never takes, so that its loss is unbounded.
//!
//! Each score is `aK + b`, with integers a and b. Above the threshold from [`Strategy::get_stability_threshold`],
//! scores compare by a and then by b, for any K. So one game at such a K determines the totals as formulas in K.

use std::sync::Arc;

use serde::Serialize;

use super::rows::{RowSet, Shape};
use super::simulator::{BatchSimulator, Margins};
use crate::Result;
use crate::analysis::{BuiltinStrategy, Contest, Strategy};
use crate::game::{Game, MAX_PILE, Scoring};

const MAX_LENGTH: usize = 7;
/// The maximum size of the piles other than K.
const MAX_OTHER_PILE: i64 = 2;
/// How many values of K below the threshold are tested individually.
const MAX_TESTED_SIZE_COUNT: i64 = 2_000;

/// For every K ≥ `least`, the strategy's total is constant, the total under perfect play grows with K, and no
/// tie-break of the strategy matches perfect play.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Family {
    /// The row, with `None` for K.
    pub piles: Vec<Option<i64>>,
    /// The minimum K from which the formulas hold.
    pub least: i64,
    /// The strategy's total.
    pub gets: i64,
    /// The total under perfect play is `K + perfect_plus`.
    pub perfect_plus: i64,
}

impl Family {
    /// The family with the fewest and smallest piles. `None` if there is none of up to 7 piles, or if a strategy has
    /// no stability threshold.
    pub fn smallest(game: &Arc<dyn Game>, contest: &Contest) -> Result<Option<Self>> {
        let about = game.about();
        if about.scoring == Scoring::Points {
            return Ok(None);
        }
        for length in 2..=MAX_LENGTH.min(about.max_piles) {
            let Some(mut simulator) = BatchSimulator::new(game, length, contest)? else {
                continue;
            };
            let rows = RowSet {
                shape: Shape::Any,
                length: length - 1,
                max_stones: MAX_OTHER_PILE,
            };
            for other_piles in rows.list_all() {
                for index in 0..length {
                    if let Some(family) =
                        Self::prove_at_index(&mut simulator, contest, &other_piles, index)?
                    {
                        return Ok(Some(family));
                    }
                }
            }
        }
        Ok(None)
    }

    /// The row with K = `size`.
    pub fn row(&self, size: i64) -> Vec<i64> {
        self.piles.iter().map(|pile| pile.unwrap_or(size)).collect()
    }

    /// `1, 1, 1, K`.
    pub fn pattern(&self) -> String {
        let format_pile = |pile: &Option<i64>| pile.map_or("K".into(), |pile| pile.to_string());
        Vec::from_iter(self.piles.iter().map(format_pile)).join(", ")
    }

    /// Returns the family with K inserted into `other_piles` at `index`, if that is one.
    fn prove_at_index(
        simulator: &mut BatchSimulator,
        contest: &Contest,
        other_piles: &[i64],
        index: usize,
    ) -> Result<Option<Self>> {
        let other_sum: i64 = other_piles.iter().sum();
        let Some(stable_size) = compute_stable_size(contest, other_piles.len() + 1, other_sum)
        else {
            return Ok(None);
        };
        let mut piles: Vec<_> = other_piles.iter().copied().map(Some).collect();
        piles.insert(index, None);
        let mut family = Self {
            piles,
            least: stable_size,
            gets: 0,
            perfect_plus: 0,
        };
        let compute_totals = |margins: Margins, size: i64| {
            [margins.played, margins.optimal].map(|lead| (other_sum + size + lead) / 2)
        };

        let margins = simulator.play(&family.row(stable_size))?;
        let [played_total, optimal_total] = compute_totals(margins, stable_size);
        // `other_sum < stable_size`, so a total includes K exactly if it is at least `stable_size`.
        if played_total >= stable_size
            || optimal_total < stable_size
            || compute_totals(simulator.replay_with_best_ties(margins)?, stable_size)[0]
                >= stable_size
        {
            return Ok(None);
        }
        family.gets = played_total;
        family.perfect_plus = optimal_total - stable_size;
        for size in ((stable_size - MAX_TESTED_SIZE_COUNT).max(1)..stable_size).rev() {
            let margins = simulator.play(&family.row(size))?;
            if compute_totals(margins, size) != [played_total, size + family.perfect_plus]
                || !simulator.replay_with_best_ties(margins)?.is_suboptimal()
            {
                break;
            }
            family.least = size;
        }
        Ok(Some(family))
    }
}

/// Returns the smallest valid pile size above the stability thresholds of both strategies and of perfect play.
fn compute_stable_size(contest: &Contest, pile_count: usize, other_sum: i64) -> Option<i64> {
    let strategies: [&dyn Strategy; 3] = [
        &*contest.strategy,
        &*contest.opponent,
        &BuiltinStrategy::Optimal,
    ];
    let mut threshold = 0;
    for strategy in strategies {
        threshold = strategy
            .get_stability_threshold(pile_count, other_sum)?
            .max(threshold);
    }
    (threshold < MAX_PILE).then(|| threshold + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Comparison;
    use crate::analysis::test_support::{create_problem, find_game};

    #[test]
    fn the_formulas_hold_from_the_minimum_size_to_the_pile_limit() {
        let contest = Contest::default();
        let family = Family::smallest(&find_game("stone-game-2"), &contest)
            .unwrap()
            .unwrap();
        assert_eq!(family.pattern(), "1, 1, 1, K");
        for size in [family.least, MAX_PILE] {
            let problem = create_problem("stone-game-2", &family.row(size));
            let comparison = Comparison::new(&problem, &contest).unwrap();
            assert_eq!(comparison.played.totals()[0], family.gets);
            assert_eq!(comparison.optimal.totals()[0], size + family.perfect_plus);
        }
    }
}
