//! Counts a method's work without doing it, so that too much can be refused at once.

use std::fmt;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Event, Method, Recurrence, run};
use crate::game::State;
use crate::words::{grouped, superscript};

/// The most calls that a trace may hold.
pub const MAX_CALLS: usize = 2_000_000;

/// What a solver did: `calls = base_cases + memo_hits + expanded`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema,
)]
pub struct Stats {
    /// Calls of `dp`. For the table method: cells filled plus cells read.
    pub calls: usize,
    /// Calls answered by the base case.
    pub base_cases: usize,
    /// Calls answered by the memo. For the table method: cells read.
    pub memo_hits: usize,
    /// Calls that tried their moves.
    pub expanded: usize,
    /// Distinct states, base cases included.
    pub states: usize,
}

fn iter_subproblems<R: Recurrence + ?Sized>(
    problem: &R,
    state: State,
) -> impl Iterator<Item = State> {
    let action_count = if problem.evaluate_base_case(state).is_some() {
        0
    } else {
        problem.count_actions(state)
    };
    (0..action_count).flat_map(move |action| problem.create_transition(state, action).subproblems)
}

/// Returns the calls that `method` would make, or `None` as soon as they pass `max_calls`.
pub(crate) fn count_calls<R: Recurrence + ?Sized>(
    problem: &R,
    method: Method,
    max_calls: usize,
) -> Option<usize> {
    let add = |calls: usize, more: usize| Some(calls + more).filter(|&sum| sum <= max_calls);
    if method == Method::Table {
        return (problem.iter_table_states()).try_fold(0, |calls, state| {
            add(calls, 1 + problem.count_subproblems(state))
        });
    }
    let mut calls = 1;
    let mut stack = vec![problem.get_initial_state()];
    let mut expanded = FxHashSet::default();
    while let Some(state) = stack.pop() {
        let subproblem_count = problem.count_subproblems(state);
        if subproblem_count > 0 && (method == Method::Plain || expanded.insert(state)) {
            calls = add(calls, subproblem_count)?;
            stack.extend(iter_subproblems(problem, state));
        }
    }
    Some(calls)
}

/// Returns the calls that plain recursion would make, counted in the time of one memoised run.
pub(crate) fn count_plain_calls<R: Recurrence + ?Sized>(problem: &R) -> Count {
    let mut sizes = FxHashMap::default();
    let get_size =
        |sizes: &FxHashMap<_, Count>, state| sizes.get(&state).copied().unwrap_or(Count::from(1));
    run(problem, Method::Memo, |event| {
        if let Event::Store { state, .. } = event {
            let size = iter_subproblems(problem, state)
                .map(|subproblem| get_size(&sizes, subproblem))
                .fold(Count::from(1), Count::plus);
            sizes.insert(state, size);
        }
    });
    get_size(&sizes, problem.get_initial_state())
}

/// A count that may have thousands of digits. It is exact below 10¹⁵ and rounded above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    digits: f64,
    zeros: i32,
}

impl Count {
    const EXACT_BELOW: f64 = 1e15;

    fn plus(self, other: Self) -> Self {
        let zeros = self.zeros.max(other.zeros);
        let aligned = |count: Self| count.digits * 10f64.powi(count.zeros - zeros);
        match aligned(self) + aligned(other) {
            digits if digits < Self::EXACT_BELOW => Self { digits, zeros },
            digits => Self {
                digits: digits / 10.0,
                zeros: zeros + 1,
            },
        }
    }

    /// The count itself, if it is known exactly.
    pub fn exact(self) -> Option<u64> {
        (self.zeros == 0).then_some(self.digits as u64)
    }

    /// Its logarithm to base 10.
    pub fn log10(self) -> f64 {
        self.digits.log10() + f64::from(self.zeros)
    }
}

impl From<usize> for Count {
    fn from(count: usize) -> Self {
        Self {
            digits: count as f64,
            zeros: 0,
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(count) = self.exact() {
            return out.write_str(&grouped(count));
        }
        let rounded = format!("{:.1e}", self.digits);
        let (mantissa, exponent) = rounded.split_once('e').ok_or(fmt::Error)?;
        let exponent = exponent.parse::<u32>().map_err(|_| fmt::Error)? + self.zeros.unsigned_abs();
        write!(out, "about {mantissa} × 10{}", superscript(exponent))
    }
}
