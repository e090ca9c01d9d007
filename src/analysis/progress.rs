//! The game loop, and the score of a game in progress.

use crate::Result;
use crate::game::{Move, Problem, Side, State};

/// A game after `turn_count` moves.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    pub state: State,
    pub turn_count: usize,
    /// The first and the second player's totals.
    pub totals: [i64; 2],
}

impl Progress {
    #[inline]
    pub fn get_mover(&self) -> Side {
        Side::after(self.turn_count)
    }

    pub fn get_margin(&self) -> i64 {
        self.totals[0] - self.totals[1]
    }

    /// Plays `step` for the mover, and returns its gain.
    #[inline]
    pub fn apply_move(&mut self, problem: &Problem, step: &Move) -> i64 {
        let gain = problem.gain(step);
        self.totals[self.get_mover().index()] += gain;
        self.state = step.next;
        self.turn_count += 1;
        gain
    }

    /// Returns the final margin under perfect play from `state`, whose value is `state_value`.
    #[inline]
    pub fn predict_margin(&self, problem: &Problem, state_value: i64) -> i64 {
        self.get_margin() + self.get_mover().lead(problem.lead(self.state, state_value))
    }
}

/// Calls `play_turn`, which must apply one move, until the game is over. The returned totals include the scores of
/// the final state.
#[inline]
pub(super) fn play_to_end(
    problem: &Problem,
    mut play_turn: impl FnMut(&mut Progress) -> Result<()>,
) -> Result<Progress> {
    let mut progress = Progress {
        state: problem.start(),
        turn_count: 0,
        totals: [0; 2],
    };
    while problem.move_count(progress.state) > 0 {
        play_turn(&mut progress)?;
    }
    let mover = progress.get_mover();
    let [mover_score, opponent_score] = problem.compute_terminal_scores(progress.state);
    progress.totals[mover.index()] += mover_score;
    progress.totals[mover.other().index()] += opponent_score;
    Ok(progress)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_support::create_problem;

    #[test]
    fn the_sides_alternate_until_no_move_is_left() {
        let problem = create_problem("stone-game-3", &[1, 2, 4, 8, 16]);
        let end = play_to_end(&problem, |progress| {
            progress.apply_move(&problem, &problem.play(progress.state, 0));
            Ok(())
        });
        let end = end.unwrap();
        assert_eq!(
            (end.turn_count, end.totals, end.get_margin()),
            (5, [21, 10], 11)
        );
    }
}
