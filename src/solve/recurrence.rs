//! What the drivers, the trace and the figures need to know of any problem.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::{Method, TableLayout};
use crate::Error;
use crate::game::{Scoring, State};

/// The value of an action that a model's code calls but does not use, and the best value before any is known.
pub const NO_VALUE: i64 = -(1 << 52);

/// How a state's value follows from the values of its actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// The greatest.
    Maximize,
    /// The least.
    Minimize,
    /// Their sum, as when counting solutions.
    Count,
    /// Whether any is true.
    Any,
    /// The greatest, where each action's value is what it offers minus the opponent's value.
    Negamax(Scoring),
    /// Whether any is true, where each action's value is that the opponent then loses.
    WinLose,
    /// There is one action, whose value is any function of its subproblems.
    Formula,
}

impl Objective {
    /// Whether one action decides the value, and so is the optimal choice.
    pub fn is_selective(self) -> bool {
        self != Self::Count
    }

    /// Whether an action of this `value` changes a result that is `best` so far.
    #[inline]
    pub(crate) fn is_improvement(self, value: i64, best: Option<i64>) -> bool {
        match (self, best) {
            (Self::Negamax(_), Some(best)) => value > best,
            (Self::Negamax(_), None) => true,
            _ if value == NO_VALUE => false,
            (Self::Count | Self::Formula, _) | (_, None) => true,
            (Self::Minimize, Some(best)) => value < best,
            (Self::Maximize | Self::Any | Self::WinLose, Some(best)) => value > best,
        }
    }

    /// Returns its name in JSON and in templates.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Maximize => "max",
            Self::Minimize => "min",
            Self::Count => "sum",
            Self::Any => "any",
            Self::Negamax(_) => "negamax",
            Self::WinLose => "win_lose",
            Self::Formula => "formula",
        }
    }
}

/// What one action leads to.
#[derive(Clone, Debug, Default)]
pub struct Transition {
    /// In a game, what the move adds to the player's score.
    pub reward: i64,
    /// In a game, the constant from which the opponent's value is subtracted.
    pub immediate_term: i64,
    /// The states that it asks for, in order: one in a game, two in an interval split, none for a constant.
    pub subproblems: SmallVec<[State; 2]>,
}

/// A problem with its input: a finite acyclic graph of states, each with a value.
///
/// A value is an `i64`. Where a problem's values are not all integers, it is a code that has their order, and
/// [`Notation::format_value`] shows it.
pub trait Recurrence: Sync {
    /// Returns the state whose value is the answer.
    fn get_initial_state(&self) -> State;

    /// Returns the value of a state that needs no subproblem, and `None` for any other.
    fn evaluate_base_case(&self, state: State) -> Option<i64>;

    /// Whether the memo answers a repeated base case, as `@cache` does.
    fn is_base_case_memoised(&self) -> bool;

    /// Returns how a state that is not a base case combines its actions.
    fn get_objective(&self, state: State) -> Objective;

    /// Returns at least 1 for a state that is not a base case.
    fn count_actions(&self, state: State) -> usize;

    /// Returns the total over a state's transitions, or 0 for a base case.
    fn count_subproblems(&self, state: State) -> usize;

    /// Returns the transition of the action with index `action`.
    fn create_transition(&self, state: State, action: usize) -> Transition;

    /// Returns the value of an action whose last subproblem has the value `last_value`.
    fn evaluate_transition(
        &self,
        state: State,
        action: usize,
        transition: &Transition,
        last_value: i64,
    ) -> i64;

    /// Returns the value of a state whose last improving action has the value `best`.
    fn evaluate_state(&self, state: State, best: i64) -> i64;

    /// Iterates over the cells of the table, each after all that it reads.
    fn iter_table_states(&self) -> Box<dyn Iterator<Item = State> + '_>;
}

/// How a recurrence's states, actions and values are written and laid out.
pub trait Notation: Recurrence {
    /// Returns, for example, `dp(2,1)`.
    fn format_state(&self, state: State) -> String;

    /// Returns, for example, `−3`, `∞` or `True`.
    fn format_value(&self, value: i64) -> String;

    /// Whether `value` has a position on a colour scale, which infinity does not.
    fn is_finite(&self, value: i64) -> bool;

    /// Whether an action of this `value` is among the best of `state`, whose value is `state_value`.
    fn is_best(&self, state: State, action: usize, value: i64, state_value: i64) -> bool;

    /// Returns an action's short label: `2`, or `coin = 3`.
    fn format_label(&self, state: State, action: usize) -> String;

    /// Returns an action as a phrase that stands alone: `take 2`, or `coin = 3`.
    fn format_action(&self, state: State, action: usize) -> String;

    /// Returns how an action gets `value`, as in `26 − 17 = 9`. `last_value` is that of its last subproblem.
    fn format_arithmetic(&self, state: State, action: usize, last_value: i64, value: i64)
    -> String;

    /// Returns the error for a run of `method` that is too long to trace.
    fn create_limit_error(&self, method: Method) -> Error;

    /// Returns the position of each state in the table.
    fn get_layout(&self) -> Cow<'_, TableLayout>;
}
