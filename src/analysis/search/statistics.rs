//! The statistics of a survey.

use std::collections::BTreeMap;

use serde::Serialize;

use super::simulator::{BatchSimulator, Margins};
use crate::Result;
use crate::analysis::Contest;

/// One strategy's results on rows of one length.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SurveyResult {
    /// The strategy's name.
    pub strategy: String,
    /// Its opponent's name.
    pub opponent: String,
    /// The length of the rows.
    pub length: usize,
    /// The number of games played.
    pub games: u64,
    /// The number of games in which it scored below perfect play.
    pub suboptimal: u64,
    /// The number of games that it lost and perfect play wins.
    pub flipped: u64,
    /// The mean loss relative to perfect play, over all games. A game above perfect play counts as 0.
    pub mean_loss: f64,
    /// The number of suboptimal games in which other tie-breaks would have matched perfect play.
    pub by_tie_break: u64,
    /// The maximum loss.
    pub worst_loss: i64,
    /// The smallest row with that loss; `None` if no game was suboptimal.
    pub worst_piles: Option<Vec<i64>>,
    /// The number of suboptimal games, by the 1-based move number of their first mistake.
    pub first_mistakes: BTreeMap<usize, u64>,
    /// The loss on `length` piles of 1, which depends on the length alone. `None` if a strategy fails on that row,
    /// as a rule that divides by zero does.
    pub loss_on_equal_piles: Option<i64>,
}

impl SurveyResult {
    /// The fraction of the games that were suboptimal, from 0 to 1.
    pub fn rate(&self) -> f64 {
        self.suboptimal as f64 / self.games as f64
    }
}

/// Accumulates the suboptimal games. The result does not depend on the order of recording or merging.
#[derive(Default)]
pub(super) struct Statistics {
    flipped_count: u64,
    tie_break_count: u64,
    total_loss: i128,
    /// Game counts, indexed by the move number of the first mistake.
    first_mistakes: Vec<u64>,
    worst_loss: i64,
    worst_piles: Vec<i64>,
}

impl Statistics {
    /// Records the last game of `simulator`.
    pub fn record_game(&mut self, simulator: &mut BatchSimulator, margins: Margins) -> Result<()> {
        if margins.is_suboptimal() {
            let loss = simulator.compute_loss(margins);
            self.flipped_count += u64::from(margins.is_flipped());
            self.total_loss += i128::from(loss);
            self.add_first_mistakes(simulator.find_first_mistake(margins).unwrap_or(0), 1);
            self.tie_break_count +=
                u64::from(!simulator.replay_with_best_ties(margins)?.is_suboptimal());
            self.update_worst(loss, simulator.get_piles());
        }
        Ok(())
    }

    pub fn merge(mut self, other: Self) -> Self {
        self.flipped_count += other.flipped_count;
        self.tie_break_count += other.tie_break_count;
        self.total_loss += other.total_loss;
        for (move_number, game_count) in other.first_mistakes.into_iter().enumerate() {
            self.add_first_mistakes(move_number, game_count);
        }
        self.update_worst(other.worst_loss, &other.worst_piles);
        self
    }

    pub fn into_result(
        self,
        contest: &Contest,
        length: usize,
        game_count: u64,
        loss_on_equal_piles: Option<i64>,
    ) -> SurveyResult {
        SurveyResult {
            strategy: contest.strategy.name(),
            opponent: contest.opponent.name(),
            length,
            games: game_count,
            suboptimal: self.first_mistakes.iter().sum(),
            flipped: self.flipped_count,
            mean_loss: self.total_loss as f64 / game_count as f64,
            by_tie_break: self.tie_break_count,
            worst_loss: self.worst_loss,
            worst_piles: (self.worst_loss > 0).then_some(self.worst_piles),
            first_mistakes: self
                .first_mistakes
                .into_iter()
                .enumerate()
                .filter(|&(_, count)| count > 0)
                .collect(),
            loss_on_equal_piles,
        }
    }

    fn add_first_mistakes(&mut self, move_number: usize, game_count: u64) {
        if self.first_mistakes.len() <= move_number {
            self.first_mistakes.resize(move_number + 1, 0);
        }
        self.first_mistakes[move_number] += game_count;
    }

    fn update_worst(&mut self, loss: i64, piles: &[i64]) {
        let is_smaller =
            |other: &[i64]| (piles.iter().sum::<i64>(), piles) < (other.iter().sum(), other);
        if loss > self.worst_loss || loss == self.worst_loss && is_smaller(&self.worst_piles) {
            self.worst_loss = loss;
            self.worst_piles = piles.to_vec();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn merging_keeps_the_smallest_row_with_the_greatest_loss() {
        let create_statistics = |loss, piles: [i64; 2]| {
            let mut statistics = Statistics::default();
            statistics.update_worst(loss, &piles);
            statistics.add_first_mistakes(loss as usize, 1);
            statistics
        };
        let merged = create_statistics(3, [1, 9])
            .merge(create_statistics(3, [5, 4]))
            .merge(create_statistics(1, [1, 1]));
        let result = merged.into_result(&Contest::default(), 2, 6, None);
        assert_eq!((result.rate(), result.worst_piles), (0.5, Some(vec![5, 4])));
        assert_eq!(result.first_mistakes, BTreeMap::from([(1, 1), (3, 2)]));
    }
}
