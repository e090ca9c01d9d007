//! The strategies of both sides, or a fixed sequence of moves.

use std::sync::Arc;

use super::strategy::best_reply::optimize_tie_breaks;
use super::{BuiltinStrategy, Guarantee, Playout, Strategy, StrategyContext};
use crate::game::{Problem, Side, State};
use crate::solve::Oracle;
use crate::words::{abridged, counted, quoted};
use crate::{Error, Result};

/// How each side chooses its moves.
#[derive(Clone)]
pub struct Contest {
    /// The first player's strategy.
    pub strategy: Arc<dyn Strategy>,
    /// The second player's strategy.
    pub opponent: Arc<dyn Strategy>,
    /// Move labels for both sides. If there are any, they replace the strategies, and perfect play follows them.
    pub moves: Vec<String>,
}

impl Default for Contest {
    /// Greedy against perfect play.
    fn default() -> Self {
        Self {
            strategy: Arc::new(BuiltinStrategy::MostStones),
            opponent: Arc::new(BuiltinStrategy::Optimal),
            moves: Vec::new(),
        }
    }
}

impl Contest {
    /// Plays the game and grades every move.
    pub fn play(&self, oracle: &mut Oracle) -> Result<Playout> {
        let problem = oracle.problem();
        let mut playout = Playout::play(oracle, |oracle, context, progress| {
            let state = progress.state;
            if self.moves.is_empty() {
                self.choose_move(progress.get_mover(), context, oracle, state)
            } else if let Some(label) = self.moves.get(progress.turn_count) {
                parse_move(problem, state, progress.turn_count, label)
            } else {
                context.choose_move(&BuiltinStrategy::Optimal, None, oracle, state)
            }
        })?;
        let turn_count = playout.turns.len();
        if let Some(extra_label) = self.moves.get(turn_count) {
            return Err(Error::rejected(
                "moves",
                format!(
                    "move {} is {}, but the game is over after {}",
                    turn_count + 1,
                    quoted(extra_label),
                    counted(turn_count, "move")
                ),
            ));
        }
        if playout.lost_by(Side::First) > playout.lost_by(Side::Second)
            && playout
                .turns_of(Side::First)
                .any(|(_, turn)| turn.rated_equal > 0)
        {
            let optimal_margin = oracle.compute_lead(problem.start());
            // Against perfect play, only a sequence of optimal moves reaches `optimal_margin`.
            let optimal_moves_only = !self.is_fallible(Side::Second);
            let context = &mut StrategyContext::default();
            playout.by_tie_break = optimize_tie_breaks(self, oracle, context, optimal_moves_only)
                .ok()
                .map(|margin| margin >= Some(optimal_margin));
        }
        Ok(playout)
    }

    /// Returns the move that the strategy of `side` makes in `state`.
    #[inline(always)]
    pub(crate) fn choose_move(
        &self,
        side: Side,
        context: &mut StrategyContext,
        oracle: &mut Oracle,
        state: State,
    ) -> Result<usize> {
        let opponent = self.strategy_of(side.other());
        context
            .choose_move(self.strategy_of(side), Some(opponent), oracle, state)
            .map_err(|error| attribute_error(error, side))
    }

    pub(crate) fn strategy_of(&self, side: Side) -> &dyn Strategy {
        match side {
            Side::First => &*self.strategy,
            Side::Second => &*self.opponent,
        }
    }

    /// Whether strategies choose the moves, and that of `side` may choose a suboptimal one.
    pub(crate) fn is_fallible(&self, side: Side) -> bool {
        self.moves.is_empty() && self.strategy_of(side).guarantee() != Some(Guarantee::Perfect)
    }

    /// `greedy against optimal`, or `the given line`.
    pub fn description(&self) -> String {
        if self.moves.is_empty() {
            format!("{} against {}", self.nickname(), self.opponent.nickname())
        } else {
            self.nickname()
        }
    }

    /// The name of the played game in sentences and legends.
    pub fn nickname(&self) -> String {
        if self.moves.is_empty() {
            self.strategy.nickname()
        } else {
            "the given line".to_owned()
        }
    }
}

/// Sets the parameter of an error from the strategy of `side`. In such an error, `opponent` refers to the other side.
#[cold]
fn attribute_error(error: Error, side: Side) -> Error {
    let is_from_opponent = error.get_parameter() == Some("opponent");
    error.with_parameter(match (side, is_from_opponent) {
        (Side::First, false) | (Side::Second, true) => "strategy",
        _ => "opponent",
    })
}

/// Returns the index of the legal move called `label`.
fn parse_move(problem: &Problem, state: State, turn_index: usize, label: &str) -> Result<usize> {
    if let Some(choice) = problem
        .game()
        .find_move(problem.piles().len(), state, label)
    {
        return Ok(choice);
    }
    let choices: Vec<_> = (0..problem.move_count(state)).collect();
    let legal_labels = abridged(&choices, 10, |&choice| problem.move_name(choice).label);
    Err(Error::rejected(
        "moves",
        format!(
            "move {} is {}, which is not legal with {} left in {}; the legal moves are {legal_labels}",
            turn_index + 1,
            quoted(label),
            counted(problem.remaining(state).len(), "pile"),
            problem.state_name(state),
        ),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_support::create_problem;

    fn play_moves(labels: &[&str]) -> Result<Playout> {
        let contest = Contest {
            moves: labels.iter().map(|&label| label.to_owned()).collect(),
            ..Contest::default()
        };
        contest.play(&mut Oracle::new(&create_problem(
            "stone-game-2",
            &[2, 7, 9, 4, 4],
        )))
    }

    #[test]
    fn perfect_play_follows_the_given_moves() {
        assert_eq!(play_moves(&["2"]).unwrap().totals(), [9, 17]);
    }

    #[test]
    fn an_illegal_or_extra_move_is_an_error() {
        let get_message = |labels| play_moves(labels).unwrap_err().to_string();
        assert!(get_message(&["3"]).ends_with("the legal moves are 1, 2"));
        assert!(get_message(&["2", "3", "1"]).ends_with("the game is over after 2 moves"));
    }
}
