//! What a game must say about itself for everything else in this crate to work on it.

mod about;
mod problem;
mod row;
mod side;

use std::ops::Range;
use std::sync::Arc;

pub use about::{About, Axis, Listing, MoveName, Scoring};
pub use problem::Problem;
pub use row::{MAX_PILE, Row};
pub use side::Side;

/// The arguments of `dp`. A game with one argument leaves the second at 0.
///
/// A state never says whose turn it is: values are always the mover's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct State(pub usize, pub usize);

/// One legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The piles that leave the row.
    pub taken: Range<usize>,
    /// The state that the opponent faces next.
    pub next: State,
}

/// The rules of a game for two players on a row of `n` piles.
///
/// Which moves are legal depends on `n` and the state alone, never on the sizes of the piles, and
/// every move takes at least one pile.
pub trait Game: Send + Sync {
    /// Names, scoring and the axes of the table.
    fn about(&self) -> About;

    /// The state before the first move.
    fn start(&self, n: usize) -> State;

    /// The piles still in the row.
    fn remaining(&self, n: usize, state: State) -> Range<usize>;

    /// How many moves are legal; 0 when the game is over.
    fn move_count(&self, n: usize, state: State) -> usize;

    /// The legal move number `choice`, counted from 0 in move order.
    fn play(&self, n: usize, state: State, choice: usize) -> Move;

    /// Whether the solver answers this state without trying its moves.
    fn is_base_case(&self, n: usize, state: State) -> bool;

    /// Every cell of the table, each after all the cells that it reads.
    fn table_order(&self, n: usize) -> Box<dyn Iterator<Item = State>>;

    /// What a move scores: by default, the stones it takes.
    fn gain(&self, row: &Row, step: &Move) -> i64 {
        row.sum(step.taken.clone())
    }

    /// Moves among which is one that gains the most: by default, all of them. Fewer make looking ahead cheaper.
    fn richest_moves(&self, n: usize, state: State) -> Range<usize> {
        0..self.move_count(n, state)
    }

    /// The value of a base case: by default, the mover takes all that remains.
    fn base_value(&self, row: &Row, state: State) -> i64 {
        row.sum(self.remaining(row.len(), state))
    }

    /// What a move is called: by default, move `choice` takes `choice + 1` piles.
    fn move_name(&self, choice: usize) -> MoveName {
        MoveName::piles(choice + 1)
    }

    /// The legal move that a user means by `label`.
    fn find_move(&self, n: usize, state: State, label: &str) -> Option<usize> {
        (0..self.move_count(n, state))
            .find(|&choice| self.move_name(choice).label.eq_ignore_ascii_case(label))
    }

    /// The piles of a lesson for which none are given. Greedy should fail on them, and the memo be hit.
    fn get_example_piles(&self) -> Vec<i64> {
        vec![2, 7, 9, 4, 4]
    }

    /// Programs that solve this game, for the stepper to show.
    fn listings(&self) -> Vec<Listing> {
        Vec::new()
    }

    /// Ways to get these rules wrong, each with the key of its passage in [`About::prose`].
    fn misreadings(&self) -> Vec<(&'static str, Arc<dyn Game>)> {
        Vec::new()
    }

    /// The name and the values of a list that a program works out before it begins, with one entry a pile.
    fn precomputed(&self, _row: &Row) -> Option<(&'static str, Vec<i64>)> {
        None
    }

    /// A quicker way to the same values than the traced solver, if there is one.
    fn fast_values(&self, _row: &Row) -> Option<Box<dyn Values>> {
        None
    }

    /// The work that [`Game::fast_values`] does on `n` piles, if it is a method worth teaching.
    fn fast_work(&self, _n: usize) -> Option<(&'static str, u64)> {
        None
    }
}

/// Exact values of the states that play can reach and that are not base cases.
pub trait Values {
    /// The mover's value under perfect play.
    fn value(&mut self, state: State) -> i64;

    /// Whether it has a value for a state that play may not reach. By default, it has one for every state.
    fn holds(&self, _state: State) -> bool {
        true
    }
}
