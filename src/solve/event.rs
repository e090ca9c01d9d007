use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One thing that the solver did, with its operands. `S` names a state; in a trace it is an index
/// into the states. A `move` is a position in move order, from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event<S> {
    /// A call begins, or the table method turns to a cell.
    Visit {
        /// The state to be valued.
        state: S,
    },
    /// The state is a base case, answered without trying a move.
    BaseCase {
        /// The state.
        state: S,
        /// Its value.
        value: i64,
    },
    /// The value is read from the memo, or from the table.
    MemoHit {
        /// The state.
        state: S,
        /// Its value.
        value: i64,
    },
    /// The solver tries a move.
    Transition {
        /// The state being valued.
        state: S,
        /// The move.
        #[serde(rename = "move")]
        choice: u32,
        /// The state that the opponent then faces.
        to: S,
        /// What the move scores.
        gain: i64,
    },
    /// The move is the first tried, or better than all before it.
    NewBest {
        /// The state being valued.
        state: S,
        /// The move.
        #[serde(rename = "move")]
        choice: u32,
        /// All the stones that remain (for a total), or the move's gain (for a lead).
        offer: i64,
        /// The opponent's value after the move.
        reply: i64,
        /// `offer − reply`.
        value: i64,
        /// The best until now, if any move was tried.
        previous: Option<i64>,
    },
    /// The move is worse than the best so far, or ties with it.
    NoBetter {
        /// The state being valued.
        state: S,
        /// The move.
        #[serde(rename = "move")]
        choice: u32,
        /// All the stones that remain (for a total), or the move's gain (for a lead).
        offer: i64,
        /// The opponent's value after the move.
        reply: i64,
        /// `offer − reply`.
        value: i64,
        /// The best so far.
        best: i64,
    },
    /// Every move has been tried, and the value goes into the memo or the table.
    Store {
        /// The state.
        state: S,
        /// Its value.
        value: i64,
    },
    /// Every move has been tried, and plain recursion returns the value without keeping it.
    Return {
        /// The state.
        state: S,
        /// Its value.
        value: i64,
    },
}

impl<S: Copy> Event<S> {
    /// The state that the event happens in.
    pub fn state(&self) -> S {
        match *self {
            Self::Visit { state }
            | Self::BaseCase { state, .. }
            | Self::MemoHit { state, .. }
            | Self::Transition { state, .. }
            | Self::NewBest { state, .. }
            | Self::NoBetter { state, .. }
            | Self::Store { state, .. }
            | Self::Return { state, .. } => state,
        }
    }

    /// The same event with its states named another way.
    pub(crate) fn renamed<T>(self, mut name: impl FnMut(S) -> T) -> Event<T> {
        let state = name(self.state());
        match self {
            Self::Visit { .. } => Event::Visit { state },
            Self::BaseCase { value, .. } => Event::BaseCase { state, value },
            Self::MemoHit { value, .. } => Event::MemoHit { state, value },
            Self::Transition {
                choice, to, gain, ..
            } => Event::Transition {
                state,
                choice,
                to: name(to),
                gain,
            },
            Self::NewBest {
                choice,
                offer,
                reply,
                value,
                previous,
                ..
            } => Event::NewBest {
                state,
                choice,
                offer,
                reply,
                value,
                previous,
            },
            Self::NoBetter {
                choice,
                offer,
                reply,
                value,
                best,
                ..
            } => Event::NoBetter {
                state,
                choice,
                offer,
                reply,
                value,
                best,
            },
            Self::Store { value, .. } => Event::Store { state, value },
            Self::Return { value, .. } => Event::Return { state, value },
        }
    }
}
