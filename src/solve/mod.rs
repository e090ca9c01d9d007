//! The [`Recurrence`] trait, and three ways to evaluate one that report each step to an observer.

mod counting;
mod dense;
mod drivers;
mod event;
mod kind;
mod layout;
mod oracle;
mod plan;
mod recurrence;
mod row_game;
mod solution;

use std::str::FromStr;

pub use counting::{Count, MAX_CALLS, Stats};
pub(crate) use counting::{count_calls, count_plain_calls};
pub use drivers::run;
pub use event::Event;
pub(crate) use kind::Kind;
pub use layout::TableLayout;
pub(crate) use layout::{Cells, TableAxis};
pub(crate) use oracle::BestValue;
pub use oracle::{Candidate, Oracle};
pub(crate) use plan::Plan;
pub use recurrence::{NO_VALUE, Notation, Objective, Recurrence, Transition};
pub(crate) use row_game::{compute_immediate_term, compute_transition_value};
pub use solution::{Solution, SolutionStep};

use crate::Error;

/// How the recurrence is evaluated.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Top-down, with no memo.
    Plain,
    /// Top-down: the base case, then the memo, then the moves in order.
    #[default]
    Memo,
    /// Bottom-up, over every cell of the table.
    Table,
}

impl Method {
    /// Every method, in the order in which a lesson meets them.
    pub const ALL: [Self; 3] = [Self::Plain, Self::Memo, Self::Table];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Memo => "memo",
            Self::Table => "table",
        }
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        crate::named("method", name, &Self::ALL, Self::name)
    }
}
