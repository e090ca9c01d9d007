//! The `Strategy` trait and the strategies that ship with stonetrace.

pub(super) mod best_reply;
pub(super) mod builtin;
mod expression;
mod lookahead;
pub(super) mod position;
pub(super) mod registry;
pub(super) mod rule;

use self::position::Position;
use crate::game::{About, Problem, State};
use crate::{Error, Result};

/// A policy that chooses a move in each state.
pub trait Strategy: Send + Sync {
    /// The name on the command line and in tables: `most-stones`.
    fn name(&self) -> String;

    /// A verb phrase that can follow "always": `takes the most stones`.
    fn habit(&self) -> String;

    /// Returns the index, in move order, of the move to make. `position` has at least one legal move.
    fn choose(&self, position: &mut Position) -> Result<usize>;

    /// A second name that the command line accepts: `greedy`.
    fn get_alias(&self) -> Option<&'static str> {
        None
    }

    /// The name in sentences and legends.
    fn nickname(&self) -> String {
        self.get_alias().map_or_else(|| self.name(), str::to_owned)
    }

    /// A verb phrase of two or three words: `plays greedily`.
    fn conduct(&self) -> String {
        format!("follows {}", self.nickname())
    }

    /// The terms that [`Strategy::habit`] uses, each with its definition.
    fn glossary(&self) -> Vec<(&'static str, &'static str)> {
        Vec::new()
    }

    /// A property that holds on every row that it can play, against any opponent.
    fn guarantee(&self) -> Option<Guarantee> {
        None
    }

    /// In a row of `pile_count` piles, let one pile have size K and the others be non-negative with sum `other_sum`.
    /// Returns a threshold above which K provably affects none of the choices or ties, or `None` if none is known.
    fn get_stability_threshold(&self, _pile_count: usize, _other_sum: i64) -> Option<i64> {
        None
    }

    /// Whether it is defined in `state`.
    fn can_play(&self, _problem: &Problem, _state: State) -> bool {
        true
    }

    /// The error for a search in which [`Strategy::can_play`] is false for every row length.
    fn create_unsupported_error(&self, _about: &About) -> Error {
        create_unsupported_length_error(&self.name())
    }
}

fn create_unsupported_length_error(strategy_name: &str) -> Error {
    Error::rejected(
        "strategy",
        format!("{strategy_name} cannot play this game on rows of these lengths"),
    )
}

/// The stability threshold of a strategy that compares leads. The other piles contribute at most `other_sum` to a
/// lead, so at most twice that to the difference of two leads.
fn compute_lead_threshold(other_sum: i64) -> i64 {
    2 * other_sum
}

/// A provable property of a strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Guarantee {
    /// Each of its moves is optimal.
    Perfect,
    /// Its total is at least its opponent's.
    NeverLoses,
    /// Its total is at least that under perfect play by both sides.
    NeverFallsShort,
}
