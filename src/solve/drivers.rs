//! Evaluates a recurrence top-down or bottom-up, and reports each step to an observer.

use rustc_hash::FxHashMap;

use super::{Event, Method, NO_VALUE, Objective, Recurrence, Transition};
use crate::game::State;

pub(super) type Memo = FxHashMap<State, i64>;

/// Solves the problem, tells `observe` of every step, and returns the value of the initial state.
///
/// Nothing here limits the work: [`Trace::record`](crate::trace::Trace::record) does.
pub fn run<R: Recurrence + ?Sized>(
    problem: &R,
    method: Method,
    mut observe: impl FnMut(Event<State>),
) -> i64 {
    let state = problem.get_initial_state();
    match method {
        Method::Plain => solve_top_down(problem, state, None, &mut observe),
        Method::Memo => solve_top_down(problem, state, Some(&mut Memo::default()), &mut observe),
        Method::Table => solve_bottom_up(problem, &mut observe),
    }
}

/// A state whose actions are being evaluated.
struct OpenCall {
    state: State,
    objective: Objective,
    action_count: usize,
    action: usize,
    transition: Transition,
    /// The number of subproblems of `transition` that have been asked for.
    requested_count: usize,
    best: Option<i64>,
}

/// What an open call does next.
enum Progress {
    Requests(State),
    Finishes(i64),
}

impl OpenCall {
    #[inline]
    fn new<R: Recurrence + ?Sized>(problem: &R, state: State) -> Self {
        Self {
            state,
            objective: problem.get_objective(state),
            action_count: problem.count_actions(state),
            action: 0,
            transition: problem.create_transition(state, 0),
            requested_count: 0,
            best: None,
        }
    }

    /// Continues until it needs a subproblem or has its value. `last_value` answers its last request, if any.
    #[inline]
    fn resume<R: Recurrence + ?Sized>(
        &mut self,
        problem: &R,
        mut last_value: i64,
        observe: &mut impl FnMut(Event<State>),
    ) -> Progress {
        let state = self.state;
        loop {
            let choice = self.action as u32;
            if let Some(&to) = self.transition.subproblems.get(self.requested_count) {
                self.requested_count += 1;
                observe(Event::Transition {
                    state,
                    choice,
                    to,
                    gain: self.transition.reward,
                });
                return Progress::Requests(to);
            }
            let (offer, reply) = (
                self.transition.immediate_term,
                std::mem::take(&mut last_value),
            );
            let value = problem.evaluate_transition(state, self.action, &self.transition, reply);
            if self.objective.is_improvement(value, self.best) {
                observe(Event::NewBest {
                    state,
                    choice,
                    offer,
                    reply,
                    value,
                    previous: self.best.replace(value),
                });
            } else {
                observe(Event::NoBetter {
                    state,
                    choice,
                    offer,
                    reply,
                    value,
                    best: self.best.unwrap_or(NO_VALUE),
                });
            }
            self.action += 1;
            if self.action == self.action_count {
                return Progress::Finishes(
                    problem.evaluate_state(state, self.best.unwrap_or(NO_VALUE)),
                );
            }
            (self.transition, self.requested_count) =
                (problem.create_transition(state, self.action), 0);
        }
    }
}

/// The stack is a `Vec`, because an input may nest a million calls.
pub(super) fn solve_top_down<R: Recurrence + ?Sized>(
    problem: &R,
    mut state: State,
    mut memo: Option<&mut Memo>,
    observe: &mut impl FnMut(Event<State>),
) -> i64 {
    let mut stack: Vec<OpenCall> = Vec::new();
    loop {
        observe(Event::Visit { state });
        let base_value = problem.evaluate_base_case(state);
        let mut state_memo = memo
            .as_deref_mut()
            .filter(|_| base_value.is_none() || problem.is_base_case_memoised());
        let mut last_value =
            if let Some(&value) = state_memo.as_ref().and_then(|memo| memo.get(&state)) {
                observe(Event::MemoHit { state, value });
                value
            } else if let Some(value) = base_value {
                state_memo
                    .iter_mut()
                    .for_each(|memo| _ = memo.insert(state, value));
                observe(Event::BaseCase { state, value });
                value
            } else {
                stack.push(OpenCall::new(problem, state));
                0
            };
        state = loop {
            let Some(call) = stack.last_mut() else {
                return last_value;
            };
            let (state, value) = match call.resume(problem, last_value, observe) {
                Progress::Requests(subproblem) => break subproblem,
                Progress::Finishes(value) => (call.state, value),
            };
            stack.pop();
            match &mut memo {
                Some(memo) => {
                    memo.insert(state, value);
                    observe(Event::Store { state, value });
                }
                None => observe(Event::Return { state, value }),
            }
            last_value = value;
        };
    }
}

fn solve_bottom_up<R: Recurrence + ?Sized>(
    problem: &R,
    observe: &mut impl FnMut(Event<State>),
) -> i64 {
    let mut table = Memo::default();
    for state in problem.iter_table_states() {
        observe(Event::Visit { state });
        if let Some(value) = problem.evaluate_base_case(state) {
            table.insert(state, value);
            observe(Event::BaseCase { state, value });
            continue;
        }
        let (mut call, mut last_value) = (OpenCall::new(problem, state), 0);
        let value = loop {
            match call.resume(problem, last_value, observe) {
                Progress::Requests(subproblem) => {
                    last_value = *table
                        .get(&subproblem)
                        .expect("the table order puts a cell after those that it reads");
                    observe(Event::MemoHit {
                        state: subproblem,
                        value: last_value,
                    });
                }
                Progress::Finishes(value) => break value,
            }
        };
        table.insert(state, value);
        observe(Event::Store { state, value });
    }
    table[&problem.get_initial_state()]
}
