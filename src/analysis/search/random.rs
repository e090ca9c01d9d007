//! Random search for one failing row.

use std::sync::Arc;

use super::generator::RowGenerator;
use super::simulator::BatchSimulator;
use crate::analysis::Contest;
use crate::game::Game;
use crate::{Error, Result};

const LENGTHS: [usize; 3] = [8, 12, 16];
const ATTEMPTS_PER_LENGTH: usize = 500;
const MAX_STONES: i64 = 9;

/// Returns a short random row on which the strategy loses a winnable game, or else one on which it is suboptimal.
pub fn find_failing_row(game: &Arc<dyn Game>, contest: &Contest, seed: u64) -> Result<Vec<i64>> {
    let mut suboptimal_row = None;
    let mut has_played = false;
    for length in LENGTHS {
        let Some(mut simulator) = BatchSimulator::new(game, length, contest)? else {
            continue;
        };
        has_played = true;
        for piles in RowGenerator::new(seed)
            .generate_rows(length, MAX_STONES)
            .take(ATTEMPTS_PER_LENGTH)
        {
            let margins = simulator.play(&piles)?;
            if margins.is_flipped() {
                return Ok(piles);
            }
            if margins.is_suboptimal() {
                suboptimal_row.get_or_insert(piles);
            }
        }
    }
    if !has_played {
        return Err(contest.strategy.create_unsupported_error(&game.about()));
    }
    suboptimal_row.ok_or_else(|| {
        Error::rejected(
            "strategy",
            format!(
                "{} failed on none of the random rows tried",
                contest.strategy.name()
            ),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_support::{create_contest, create_problem, find_game};
    use crate::analysis::{Comparison, Winner};

    #[test]
    fn greedy_loses_a_winnable_game_on_the_returned_row() {
        let piles = find_failing_row(&find_game("stone-game-2"), &Contest::default(), 3).unwrap();
        let comparison =
            Comparison::new(&create_problem("stone-game-2", &piles), &Contest::default()).unwrap();
        assert_eq!(comparison.optimal.winner(), Winner::First);
        assert_eq!(comparison.played.winner(), Winner::Second);
    }

    #[test]
    fn the_optimal_strategy_has_no_failing_row() {
        let contest = create_contest("optimal", "optimal");
        assert!(find_failing_row(&find_game("stone-game-3"), &contest, 3).is_err());
    }
}
