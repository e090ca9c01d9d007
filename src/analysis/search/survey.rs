//! Failure rates of strategies, over all rows or a random sample.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rayon::prelude::*;

use super::generator::RowGenerator;
use super::limits::{validate_game_count, validate_max_stones};
use super::rows::{RowSet, Shape};
use super::simulator::BatchSimulator;
use super::statistics::{Statistics, SurveyResult};
use crate::analysis::Contest;
use crate::game::Game;
use crate::{Error, Result};

/// Each batch of samples has its own generator, so that the result does not depend on thread scheduling.
const BATCH_SIZE: u64 = 2048;
const MAX_LENGTH_COUNT: usize = 200;

/// Measures how often strategies fail on rows with piles in `1..=max_stones`.
#[derive(Clone, Debug)]
pub struct Survey {
    /// The row lengths.
    pub lengths: RangeInclusive<usize>,
    /// The maximum pile size.
    pub max_stones: i64,
    /// `None` plays every row.
    pub sampling: Option<Sampling>,
}

/// The games that a [`Survey`] draws from. A game alone converts to the population of all its rows.
#[derive(Clone, Copy)]
pub struct Population<'a> {
    /// The rules.
    pub game: &'a Arc<dyn Game>,
    /// The shape of the rows.
    pub shape: Shape,
}

impl<'a> From<&'a Arc<dyn Game>> for Population<'a> {
    fn from(game: &'a Arc<dyn Game>) -> Self {
        Self {
            game,
            shape: Shape::Any,
        }
    }
}

/// A random sample of the rows. Every strategy plays the same sample.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// The number of rows of each length.
    pub samples: u64,
    /// The same seed gives the same rows.
    pub seed: u64,
}

impl Survey {
    /// The number of games that one strategy plays on rows of `shape`.
    pub fn count_games(&self, shape: Shape) -> u64 {
        let lengths = self.lengths.clone().take(MAX_LENGTH_COUNT);
        lengths
            .map(|length| self.count_games_in(self.create_row_set(shape, length)))
            .fold(0, u64::saturating_add)
    }

    /// One result for each contest and each length that has rows and that the strategy can play. `on_progress`
    /// receives the number of games in each finished batch.
    pub fn run<'a>(
        &self,
        population: impl Into<Population<'a>>,
        contests: &[Contest],
        on_progress: impl Fn(u64) + Sync,
    ) -> Result<Vec<SurveyResult>> {
        let Population { game, shape } = population.into();
        self.validate(shape, contests.len())?;
        let mut results = Vec::new();
        for contest in contests {
            let start_index = results.len();
            // Longest first, so that a length over the limit is rejected before any game is played.
            for length in self.lengths.clone().rev() {
                let rows = self.create_row_set(shape, length);
                if rows.count_rows() == 0 {
                    continue;
                }
                match BatchSimulator::new(game, length, contest)? {
                    Some(simulator) => {
                        let result = self.measure_rows(simulator, rows, contest, &on_progress)?;
                        results.insert(start_index, result);
                    }
                    None => on_progress(self.count_games_in(rows)),
                }
            }
        }
        if results.is_empty() {
            return Err(contests[0].strategy.create_unsupported_error(&game.about()));
        }
        Ok(results)
    }

    fn validate(&self, shape: Shape, contest_count: usize) -> Result<()> {
        validate_max_stones(self.max_stones)?;
        let game_count = self.count_games(shape).saturating_mul(contest_count as u64);
        validate_game_count(
            self.max_stones,
            game_count,
            "lower `length` or `max-stones`, or use fewer `samples`",
        )?;
        if *self.lengths.start() == 0 || self.count_games(Shape::Any) == 0 || contest_count == 0 {
            return Err(Error::Usage(
                "a survey needs a `length` and `samples` of at least 1".into(),
            ));
        }
        if game_count == 0 {
            return Err(Error::rejected(
                "max-stones",
                format!(
                    "no {} has {} piles of 1 to {}; raise `max-stones` to at least the `length`",
                    shape.noun(),
                    self.lengths.start(),
                    self.max_stones
                ),
            ));
        }
        if self.lengths.clone().nth(MAX_LENGTH_COUNT).is_some() {
            return Err(Error::LimitExceeded {
                parameter: "length",
                value: format!("{}..{}", self.lengths.start(), self.lengths.end()),
                limit: MAX_LENGTH_COUNT as u64,
                unit: "different lengths".into(),
                remedy: None,
            });
        }
        Ok(())
    }

    fn create_row_set(&self, shape: Shape, length: usize) -> RowSet {
        RowSet {
            shape,
            length,
            max_stones: self.max_stones,
        }
    }

    fn count_games_in(&self, rows: RowSet) -> u64 {
        match (rows.count_rows(), self.sampling) {
            (1.., Some(sampling)) => sampling.samples,
            (row_count, _) => row_count,
        }
    }

    fn measure_rows(
        &self,
        mut simulator: BatchSimulator,
        rows: RowSet,
        contest: &Contest,
        on_progress: &(impl Fn(u64) + Sync),
    ) -> Result<SurveyResult> {
        let game_count = self.count_games_in(rows);
        let merge = |left: Statistics, right| Ok(left.merge(right));
        let statistics = match self.sampling {
            Some(sampling) => (0..game_count.div_ceil(BATCH_SIZE))
                .into_par_iter()
                .map_with(simulator.clone(), |simulator, batch_index| {
                    sampling.play_batch(simulator, rows, batch_index, on_progress)
                })
                .try_reduce(Statistics::default, merge)?,
            None => rows
                .get_sum_range()
                .into_par_iter()
                .map_with(simulator.clone(), |simulator, sum| {
                    let mut statistics = Statistics::default();
                    simulator.play_rows_with_sum(
                        rows,
                        sum,
                        on_progress,
                        |simulator, margins| {
                            statistics.record_game(simulator, margins).map(|()| true)
                        },
                    )?;
                    Ok(statistics)
                })
                .try_reduce(Statistics::default, merge)?,
        };
        let equal_pile_margins = simulator.play(&vec![1; rows.length]).ok();
        let loss_on_equal_piles = equal_pile_margins.map(|margins| simulator.compute_loss(margins));
        Ok(statistics.into_result(contest, rows.length, game_count, loss_on_equal_piles))
    }
}

impl Sampling {
    fn play_batch(
        self,
        simulator: &mut BatchSimulator,
        rows: RowSet,
        batch_index: u64,
        on_progress: impl Fn(u64),
    ) -> Result<Statistics> {
        let mut generator = RowGenerator::for_batch(self.seed, batch_index);
        let game_count = BATCH_SIZE.min(self.samples - batch_index * BATCH_SIZE);
        let mut statistics = Statistics::default();
        let mut piles = vec![0; rows.length];
        for _ in 0..game_count {
            generator.sample_into(rows, &mut piles);
            let margins = simulator.play(&piles)?;
            statistics.record_game(simulator, margins)?;
        }
        on_progress(game_count);
        Ok(statistics)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;
    use crate::analysis::test_support::{create_contest, find_game};

    #[test]
    fn skipped_lengths_have_no_result_but_count_as_progress() {
        let survey = Survey {
            lengths: 2..=6,
            max_stones: 5,
            sampling: Some(Sampling {
                samples: BATCH_SIZE + 1,
                seed: 0,
            }),
        };
        let population = Population {
            game: &find_game("stone-game"),
            shape: Shape::Rising,
        };
        let finished_count = AtomicU64::new(0);
        let results = survey.run(
            population,
            &[create_contest("parity", "optimal")],
            |game_count| {
                finished_count.fetch_add(game_count, Ordering::Relaxed);
            },
        );
        let lengths: Vec<_> = results
            .unwrap()
            .iter()
            .map(|result| result.length)
            .collect();
        assert_eq!(lengths, [2, 4]);
        assert_eq!(
            finished_count.into_inner(),
            survey.count_games(Shape::Rising)
        );
    }
}
