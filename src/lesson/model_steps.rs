//! What each step of a model's run means, and the source line that it is at.

use crate::game::State;
use crate::model::{Literal, ModelProblem, StateKind};
use crate::solve::{Event, Method, NO_VALUE, Objective, Recurrence};
use crate::trace::Trace;

/// Returns the key of the event's caption in `model_steps.txt`.
pub(crate) fn select_caption(problem: &ModelProblem, event: Event<State>) -> &'static str {
    let state = event.state();
    let (kind, objective) = (problem.get_kind(state), problem.get_objective(state));
    let is_only = objective == Objective::Formula || problem.count_actions(state) == 1;
    match event {
        Event::Visit { .. } if kind == StateKind::Entry => "visit_entry",
        Event::Visit { .. } => "visit",
        Event::MemoHit { .. } => "hit",
        Event::Transition { .. } => "try",
        Event::NewBest { value, .. } | Event::NoBetter { value, .. } => match (objective, event) {
            _ if value == NO_VALUE => "unused",
            (Objective::WinLose, _) if value == 0 => "losing_move",
            (Objective::WinLose, _) => "winning_move",
            (Objective::Any, _) => "condition",
            _ if problem.is_fallback(state) => "fallback",
            _ if is_only => "only",
            (Objective::Count, _) => "add",
            (_, Event::NewBest { previous: None, .. }) => "first",
            (Objective::Minimize, Event::NewBest { .. }) => "new_minimum",
            (_, Event::NewBest { .. }) => "new_maximum",
            (_, Event::NoBetter { best, .. }) if best == value => "tie",
            (Objective::Minimize, _) => "above_minimum",
            _ => "below_maximum",
        },
        _ if kind == StateKind::Entry => "return_entry",
        Event::BaseCase { .. } if kind == StateKind::DeadEnd => "dead_end",
        Event::BaseCase { .. } => "base",
        Event::Store { value, .. } | Event::Return { value, .. } => match objective {
            Objective::WinLose if value == 0 => "store_loss",
            Objective::WinLose => "store_win",
            Objective::Any if value == 0 => "store_false",
            Objective::Any => "store_true",
            Objective::Count if is_reduced(problem, state) => "store_residue",
            _ if problem.is_fallback(state) => "store_fallback",
            _ if is_only || !problem.is_objective_known(state) => "store_only",
            Objective::Count => "store_sum",
            Objective::Minimize => "store_minimum",
            _ => "store_maximum",
        },
    }
}

/// Whether a sum has been reduced by a modulus.
pub(crate) fn is_reduced(problem: &ModelProblem, state: State) -> bool {
    let summands = (0..problem.count_actions(state))
        .map(|action| problem.get_action_code(state, action))
        .filter(|&code| code != NO_VALUE);
    let total: Option<i128> = summands
        .map(|code| problem.decode_value(code).to_integer().map(i128::from))
        .sum();
    matches!((total, problem.get_value(state)), (Some(total), &Literal::Int(value)) if total != i128::from(value))
}

/// `call` is the state that has made the latest call, with that call's index among its own.
pub(crate) fn find_line(
    problem: &ModelProblem,
    method: Method,
    event: Event<State>,
    call: (State, usize),
) -> u32 {
    let (model, state) = (problem.get_model(), event.state());
    let function = model.get_memoised_function();
    match event {
        Event::Visit { .. } if problem.get_kind(state) == StateKind::Entry => {
            model.get_entry_function().line
        }
        Event::Visit { .. } => function.line,
        Event::MemoHit { .. } if method != Method::Table => {
            function.cache.map_or(function.line, |cache| cache.line)
        }
        Event::MemoHit { .. } | Event::Transition { .. } => problem.get_call_line(call.0, call.1),
        Event::NewBest { choice, .. } | Event::NoBetter { choice, .. } => {
            problem.get_action_line(state, choice as usize)
        }
        Event::BaseCase { .. } | Event::Store { .. } | Event::Return { .. } => {
            problem.get_return_line(state)
        }
    }
}

/// Like [`find_line`], for the event with this index in `trace`.
pub(crate) fn find_traced_line(problem: &ModelProblem, trace: &Trace, event: usize) -> u32 {
    let call = trace.call_at(event);
    let caller = trace.calls[call]
        .caller
        .map_or(call, |(caller, _)| caller as usize);
    let position = trace
        .children(caller)
        .take_while(|&child| child < call)
        .count();
    find_line(
        problem,
        trace.method,
        trace.get_event(event),
        (trace.graph[trace.calls[caller].node].state, position),
    )
}
