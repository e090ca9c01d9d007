//! Exhaustive search for the rows on which a strategy fails.

use std::sync::Arc;

use rayon::prelude::*;

use super::limits::{validate_game_count, validate_max_stones};
use super::rows::{RowSet, Shape};
use super::simulator::{BatchSimulator, Margins};
use crate::Result;
use crate::analysis::{Contest, Guarantee};
use crate::error::check_count;
use crate::game::{Game, Scoring};

/// These two bound a search whose `max_piles` is `None`.
const DEFAULT_MAX_PILES: usize = 12;
const DEFAULT_MAX_ROWS_PER_LENGTH: u64 = 5_000_000;
const MAX_PILES: usize = 64;
const MAX_RESULT_COUNT: usize = 10_000;
/// With fewer rows of one length, starting threads costs more than it saves.
const MIN_PARALLEL_ROW_COUNT: u64 = 100_000;

/// The condition under which a strategy fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// It scores below perfect play.
    Suboptimal,
    /// It loses a game that perfect play wins.
    Flipped,
}

/// A search for the smallest or the worst rows on which a strategy fails. Rows are ordered by length, then by sum,
/// then lexicographically.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Search {
    /// The condition to search for.
    pub failure: Failure,
    /// The maximum row length. With `None` it is 12, and the maximum pile size is lowered for each length until that
    /// length has at most 5,000,000 rows, so that a larger `max_stones` only adds rows.
    pub max_piles: Option<usize>,
    /// Piles are in `1..=max_stones`.
    pub max_stones: i64,
    /// The shape of the rows.
    pub shape: Shape,
    /// Whether the strategy must fail under every tie-break.
    pub is_strict: bool,
}

/// The reason why no row of any size is a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// The strategy has this guarantee.
    Strategy(Guarantee),
    /// Every move takes one of the equal piles, so every game has the same result.
    NoChoiceMatters,
}

impl Failure {
    fn matches(self, margins: Margins) -> bool {
        match self {
            Self::Suboptimal => margins.is_suboptimal(),
            Self::Flipped => margins.is_flipped(),
        }
    }
}

impl Search {
    /// A search among rows of any shape, with the strategy's own tie-breaks.
    pub fn new(failure: Failure, max_stones: i64) -> Self {
        Self {
            failure,
            max_piles: None,
            max_stones,
            shape: Shape::Any,
            is_strict: false,
        }
    }

    /// Each length to search, with its maximum pile size.
    pub fn list_bounds(&self) -> Vec<(usize, i64)> {
        self.list_row_sets()
            .map(|rows| (rows.length, rows.max_stones))
            .collect()
    }

    /// The number of rows within the bounds.
    pub fn count_games(&self) -> u64 {
        self.list_row_sets()
            .map(RowSet::count_rows)
            .fold(0, u64::saturating_add)
    }

    /// A proof that no row of any size is a failure, if one is known.
    pub fn find_proof(&self, game: &Arc<dyn Game>, contest: &Contest) -> Option<Proof> {
        if let Some(guarantee) = contest.strategy.guarantee()
            && (guarantee != Guarantee::NeverLoses || self.failure == Failure::Flipped)
        {
            return Some(Proof::Strategy(guarantee));
        }
        let about = game.about();
        (self.shape == Shape::Equal
            && about.has_parity_argument
            && about.scoring != Scoring::Points)
            .then_some(Proof::NoChoiceMatters)
    }

    /// The smallest failing row, or `None` if there is none within the bounds.
    pub fn run(&self, game: &Arc<dyn Game>, contest: &Contest) -> Result<Option<Vec<i64>>> {
        Ok(self.find_smallest(game, contest, 1, |_| ())?.pop())
    }

    /// Up to `count` failing rows, smallest first. `on_progress` receives the number of games in each finished batch.
    pub fn find_smallest(
        &self,
        game: &Arc<dyn Game>,
        contest: &Contest,
        count: usize,
        on_progress: impl Fn(u64) + Sync,
    ) -> Result<Vec<Vec<i64>>> {
        check_count("count", count, MAX_RESULT_COUNT, "rows")?;
        let mut failing_rows = Vec::new();
        let accumulate = |simulator: &mut BatchSimulator, rows: &mut Vec<Vec<i64>>, margins| {
            if self.confirm_failure(simulator, margins)?.is_some() {
                rows.push(simulator.get_piles().to_vec());
            }
            Ok(rows.len() < count)
        };
        self.scan_rows(game, contest, on_progress, accumulate, |rows| {
            failing_rows.extend(rows);
            failing_rows.len() < count
        })?;
        failing_rows.truncate(count);
        Ok(failing_rows)
    }

    /// The smallest of the failing rows with the greatest loss, and that loss.
    pub fn find_worst(
        &self,
        game: &Arc<dyn Game>,
        contest: &Contest,
        on_progress: impl Fn(u64) + Sync,
    ) -> Result<Option<(Vec<i64>, i64)>> {
        let (mut worst_piles, mut worst_loss) = (Vec::new(), 0);
        let accumulate =
            |simulator: &mut BatchSimulator, (piles, max_loss): &mut (Vec<i64>, i64), margins| {
                if simulator.compute_loss(margins) > *max_loss
                    && let Some(margins) = self.confirm_failure(simulator, margins)?
                    && simulator.compute_loss(margins) > *max_loss
                {
                    *piles = simulator.get_piles().to_vec();
                    *max_loss = simulator.compute_loss(margins);
                }
                Ok(true)
            };
        self.scan_rows(game, contest, on_progress, accumulate, |(piles, loss)| {
            if loss > worst_loss {
                (worst_piles, worst_loss) = (piles, loss);
            }
            true
        })?;
        Ok((worst_loss > 0).then_some((worst_piles, worst_loss)))
    }

    fn list_row_sets(&self) -> impl Iterator<Item = RowSet> {
        let max_length = self.max_piles.unwrap_or(DEFAULT_MAX_PILES).min(MAX_PILES);
        let create_row_set = |length| {
            let rows = RowSet {
                shape: self.shape,
                length,
                max_stones: self.max_stones,
            };
            match self.max_piles {
                Some(_) => rows,
                None => limit_row_count(rows),
            }
        };
        (1..=max_length)
            .map(create_row_set)
            .filter(|rows| rows.count_rows() > 0)
    }

    /// Returns the margins of the last game if it is a failure. A strict search uses the best tie-breaks.
    fn confirm_failure(
        &self,
        simulator: &mut BatchSimulator,
        mut margins: Margins,
    ) -> Result<Option<Margins>> {
        if self.is_strict && self.failure.matches(margins) {
            margins = simulator.replay_with_best_ties(margins)?;
        }
        Ok(self.failure.matches(margins).then_some(margins))
    }

    /// Plays every row. `accumulate` folds the games of one length and sum into a `T`, on any thread, and `merge`
    /// receives each `T` in ascending row order. Returning `false` ends that sum, or the search, respectively.
    fn scan_rows<T: Default + Send>(
        &self,
        game: &Arc<dyn Game>,
        contest: &Contest,
        on_progress: impl Fn(u64) + Sync,
        accumulate: impl Fn(&mut BatchSimulator, &mut T, Margins) -> Result<bool> + Sync,
        mut merge: impl FnMut(T) -> bool,
    ) -> Result<()> {
        validate_max_stones(self.max_stones)?;
        check_count(
            "max-piles",
            self.max_piles.unwrap_or(DEFAULT_MAX_PILES),
            MAX_PILES,
            "piles",
        )?;
        validate_game_count(
            self.max_stones,
            self.count_games(),
            "lower `max-piles` or `max-stones`",
        )?;
        let mut has_played = false;
        for rows in self.list_row_sets() {
            let Some(mut simulator) = BatchSimulator::new(game, rows.length, contest)? else {
                on_progress(rows.count_rows());
                continue;
            };
            has_played = true;
            if self.find_proof(game, contest).is_some() {
                break;
            }
            let scan_sum = |simulator: &mut BatchSimulator, sum| {
                let mut accumulator = T::default();
                let status =
                    simulator.play_rows_with_sum(rows, sum, &on_progress, |simulator, margins| {
                        accumulate(simulator, &mut accumulator, margins)
                    });
                (accumulator, status)
            };
            let (min_sum, max_sum) = rows.get_sum_range().into_inner();
            let batch_size = if rows.count_rows() < MIN_PARALLEL_ROW_COUNT {
                1
            } else {
                ((max_sum - min_sum) as usize / 16).clamp(8 * rayon::current_num_threads(), 1 << 16)
            };
            for first_sum in (min_sum..=max_sum).step_by(batch_size) {
                let results = match batch_size {
                    1 => vec![scan_sum(&mut simulator, first_sum)],
                    _ => (first_sum..=max_sum.min(first_sum + batch_size as i64 - 1))
                        .into_par_iter()
                        .map_with(simulator.clone(), scan_sum)
                        .collect(),
                };
                for (accumulator, status) in results {
                    if !merge(accumulator) {
                        return Ok(());
                    }
                    // An error is reported only if the search reaches its row.
                    status?;
                }
            }
        }
        if !has_played {
            return Err(contest.strategy.create_unsupported_error(&game.about()));
        }
        Ok(())
    }
}

/// Lowers `max_stones`, by binary search, until `rows` has at most `DEFAULT_MAX_ROWS_PER_LENGTH` elements.
fn limit_row_count(rows: RowSet) -> RowSet {
    let (mut low, mut high) = (1, rows.max_stones.saturating_add(1));
    while high.saturating_sub(low) > 1 {
        let max_stones = low + (high - low) / 2;
        if (RowSet { max_stones, ..rows }).count_rows() <= DEFAULT_MAX_ROWS_PER_LENGTH {
            low = max_stones;
        } else {
            high = max_stones;
        }
    }
    RowSet {
        max_stones: low,
        ..rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_support::{create_contest, find_game};

    #[test]
    fn default_bounds_lower_the_pile_size_of_long_rows() {
        let bounds = Search::new(Failure::Flipped, 9).list_bounds();
        assert_eq!(
            bounds[6..],
            [(7, 9), (8, 6), (9, 5), (10, 4), (11, 4), (12, 3)]
        );
    }

    #[test]
    fn never_losing_excludes_only_flipped_games() {
        let (game, contest) = (find_game("stone-game"), create_contest("parity", "optimal"));
        let find_proof = |failure| Search::new(failure, 9).find_proof(&game, &contest);
        assert_eq!(
            find_proof(Failure::Flipped),
            Some(Proof::Strategy(Guarantee::NeverLoses))
        );
        assert_eq!(find_proof(Failure::Suboptimal), None);
    }

    #[test]
    fn a_strategy_that_plays_no_length_reports_its_own_error() {
        let contest = create_contest("parity", "optimal");
        let result = Search::new(Failure::Flipped, 2).run(&find_game("stone-game-3"), &contest);
        assert!(
            result
                .unwrap_err()
                .to_string()
                .contains("a strategy for Stone Game,")
        );
    }
}
