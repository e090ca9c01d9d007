//! A complete game, with each move graded against an optimal one.

use std::cmp::Ordering;

use serde::Serialize;

use super::progress::{Progress, play_to_end};
use super::{BuiltinStrategy, StrategyContext};
use crate::Result;
use crate::game::{Move, Problem, Side, State};
use crate::solve::Oracle;

/// Bounds `Turn::ties`. On a long row of zeros, thousands of moves tie at every turn.
const MAX_TIE_COUNT: usize = 64;

/// A complete game, with each move graded against an optimal one.
#[derive(Clone, Debug)]
pub struct Playout {
    /// The moves, in order.
    pub turns: Vec<Turn>,
    /// Whether the first player's strategy scored below perfect play, and would have matched it with other
    /// tie-breaks. `None` if searching its ties exceeds the effort limit.
    pub by_tie_break: Option<bool>,
    /// For each side, the sum of its losses and the index of its first turn with a loss.
    losses: [i64; 2],
    first_mistakes: [Option<usize>; 2],
    /// Whether every move is the first optimal one in move order, as in [`Playout::optimal`].
    pub(super) is_canonical: bool,
}

/// One move of a [`Playout`].
#[derive(Clone, Debug)]
pub struct Turn {
    /// The side that made it.
    pub mover: Side,
    /// The state before it.
    pub state: State,
    /// Its index in move order.
    pub choice: usize,
    /// The move.
    pub step: Move,
    /// What it scored.
    pub gain: i64,
    /// What it cost its mover, relative to an optimal move.
    pub loss: i64,
    /// If it is optimal, the first 64 other optimal moves.
    pub ties: Box<[usize]>,
    /// How many other moves the mover's strategy scored equally.
    pub rated_equal: usize,
    /// If it is a mistake, the first of those equally scored moves that is optimal.
    pub better_tie: Option<u32>,
    /// Both players' totals after it. After the last move, they include the value of the final state.
    pub totals: [i64; 2],
    /// The first player's final lead if both sides play perfectly after it.
    pub outlook: i64,
}

/// The side with the higher total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Winner {
    /// The player who moves first.
    First,
    /// The other player.
    Second,
    /// Neither.
    Tie,
}

impl Turn {
    /// Plays and grades move `choice`. `equally_rated` holds the other moves that the strategy scored equally.
    fn play(
        oracle: &mut Oracle,
        progress: &mut Progress,
        choice: usize,
        equally_rated: &[usize],
    ) -> Self {
        let problem = oracle.problem();
        let (state, mover) = (progress.state, progress.get_mover());
        let candidate = oracle.candidate(state, choice);
        let loss = oracle.loss(state, &candidate);
        let gain = progress.apply_move(problem, &candidate.step);
        let mut is_optimal = |&other: &usize| other != choice && oracle.is_optimal(state, other);
        let (mut ties, mut better_tie) = (Box::default(), None);
        if loss == 0 {
            let optimal_moves = (0..problem.move_count(state)).filter(is_optimal);
            ties = optimal_moves.take(MAX_TIE_COUNT).collect();
        } else {
            better_tie = equally_rated.iter().find(|other| is_optimal(other));
        }
        Self {
            mover,
            state,
            choice,
            step: candidate.step,
            gain,
            loss,
            ties,
            rated_equal: equally_rated.len(),
            better_tie: better_tie.map(|&other| other as u32),
            totals: progress.totals,
            outlook: progress.predict_margin(problem, candidate.reply),
        }
    }
}

impl Playout {
    /// Perfect play by both sides; among optimal moves, the first in move order.
    pub fn optimal(oracle: &mut Oracle) -> Result<Self> {
        Self::play(oracle, |oracle, context, progress| {
            context.choose_move(&BuiltinStrategy::Optimal, None, oracle, progress.state)
        })
    }

    /// Plays the move that `choose_move` returns until the game is over.
    pub(super) fn play(
        oracle: &mut Oracle,
        mut choose_move: impl FnMut(&mut Oracle, &mut StrategyContext, &Progress) -> Result<usize>,
    ) -> Result<Self> {
        let mut context = StrategyContext::default();
        let mut playout = Self {
            turns: Vec::new(),
            by_tie_break: Some(false),
            losses: [0; 2],
            first_mistakes: [None; 2],
            is_canonical: true,
        };
        let end = play_to_end(oracle.problem(), |progress| {
            let choice = choose_move(oracle, &mut context, progress)?;
            playout.push_turn(Turn::play(oracle, progress, choice, &context.ties));
            Ok(())
        })?;
        if let Some(last_turn) = playout.turns.last_mut() {
            last_turn.totals = end.totals;
        }
        Ok(playout)
    }

    fn push_turn(&mut self, turn: Turn) {
        self.losses[turn.mover.index()] += turn.loss;
        if turn.loss > 0 {
            self.first_mistakes[turn.mover.index()].get_or_insert(self.turns.len());
        }
        self.is_canonical &= turn.loss == 0 && turn.ties.iter().all(|&other| other > turn.choice);
        self.turns.push(turn);
    }

    /// The turns of `side`, each with its index in the game.
    pub fn turns_of(&self, side: Side) -> impl Iterator<Item = (usize, &Turn)> + Clone {
        self.turns.iter().enumerate().skip(side.index()).step_by(2)
    }

    /// The index of the first turn of `side` that has a loss.
    pub fn first_mistake(&self, side: Side) -> Option<usize> {
        self.first_mistakes[side.index()]
    }

    /// The first and the second player's totals.
    pub fn totals(&self) -> [i64; 2] {
        self.turns.last().map_or([0; 2], |turn| turn.totals)
    }

    /// The first player's total minus the second's.
    pub fn margin(&self) -> i64 {
        self.totals()[0] - self.totals()[1]
    }

    /// The side with the higher total.
    pub fn winner(&self) -> Winner {
        match self.margin().cmp(&0) {
            Ordering::Greater => Winner::First,
            Ordering::Less => Winner::Second,
            Ordering::Equal => Winner::Tie,
        }
    }

    /// The sum of the losses of `side`.
    pub fn lost_by(&self, side: Side) -> i64 {
        self.losses[side.index()]
    }

    /// The label of each move.
    pub fn labels(&self, problem: &Problem) -> Vec<String> {
        self.turns
            .iter()
            .map(|turn| problem.move_name(turn.choice).label)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Contest;
    use crate::analysis::test_support::create_problem;

    #[test]
    fn a_mistake_has_a_loss_and_lowers_the_outlook() {
        let problem = create_problem("stone-game-2", &[2, 7, 9, 4, 4]);
        let playout = Contest::default().play(&mut Oracle::new(&problem)).unwrap();
        assert_eq!(
            (playout.totals(), playout.winner()),
            ([9, 17], Winner::Second)
        );
        assert_eq!(Side::BOTH.map(|side| playout.lost_by(side)), [1, 0]);
        assert_eq!(
            Side::BOTH.map(|side| playout.first_mistake(side)),
            [Some(0), None]
        );
        assert_eq!(playout.turns[0].outlook, -8);
    }

    #[test]
    fn ties_exclude_the_played_move_and_are_limited() {
        let game = crate::games::find(None, None, Some(50)).unwrap();
        let problem = Problem::new(game, vec![0; 100]).unwrap();
        let playout = Playout::optimal(&mut Oracle::new(&problem)).unwrap();
        assert_eq!(*playout.turns[0].ties, Vec::from_iter(1..=MAX_TIE_COUNT));
    }
}
