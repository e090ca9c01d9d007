//! The sentences of a model's steps, and its author's own text.

use tera::{Context, context};

use super::Script;
use super::markup::{self, FORMULA, PARAGRAPH};
use super::steps::{CaptionTemplates, substitute_operands};
use crate::Result;
use crate::game::State;
use crate::model::{ModelProblem, StateKind};
use crate::solve::{Count, Event, Method, Notation, Recurrence};
use crate::words::is_unprintable;

/// A docstring is cut at the first line that begins with one of these, since the rest is not prose.
const DOCSTRING_SECTIONS: [&str; 8] = [
    ">>>",
    ":param",
    ":type",
    ":return",
    ":rtype",
    "Args:",
    "Returns:",
    "Parameters",
];

/// Returns a docstring as a passage, in which backticks delimit formulas and blank lines separate paragraphs.
pub(crate) fn mark_docstring(docstring: &str) -> String {
    let lines = docstring.trim().lines().map(str::trim).take_while(|line| {
        !DOCSTRING_SECTIONS
            .iter()
            .any(|section| line.starts_with(section))
    });
    let text = lines
        .map(|line| line.replace(is_unprintable, " "))
        .collect::<Vec<_>>()
        .join("\n")
        .replace("``", "`");
    let mark_paragraph = |paragraph: &str| match paragraph.matches('`').count() % 2 {
        0 => paragraph.replace('`', &FORMULA.to_string()),
        _ => paragraph.to_owned(),
    };
    text.trim()
        .split("\n\n")
        .map(mark_paragraph)
        .collect::<Vec<_>>()
        .join(&PARAGRAPH.to_string())
}

/// Returns the facts about the answer that several templates need.
pub(crate) fn describe_answer(problem: &ModelProblem) -> Context {
    let (answer, start) = (problem.get_answer(), problem.get_initial_state());
    context! {
        answer => &answer.format_abridged(),
        is_infeasible => &answer.is_infinite(),
        is_answer_derived => &(answer != problem.get_value(start)),
        has_entry => &(problem.get_kind(start) == StateKind::Entry),
    }
}

/// `calls` is the length of the run, for the passage `too_long`.
pub(crate) fn render_step_templates(
    problem: &ModelProblem,
    method: Method,
    calls: Option<Count>,
) -> Result<CaptionTemplates> {
    let mut facts = describe_answer(problem);
    facts.extend(context! { method => &method, calls => &calls.map(|calls| calls.to_string()) });
    Ok(markup::parse_passages(&Script::ModelSteps.render(&facts)?))
}

pub(crate) fn render_control_templates() -> Result<CaptionTemplates> {
    Ok(markup::parse_passages(
        &Script::ModelControls.render(&Context::new())?,
    ))
}

/// Returns the operands that are the same at every step. They hold users' text, so no template contains them.
pub(crate) fn list_constant_operands(problem: &ModelProblem) -> Vec<(&'static str, String)> {
    let start = problem.get_initial_state();
    vec![
        ("start", problem.format_state(start)),
        ("start_value", problem.format_value(problem.get_code(start))),
        ("answer", problem.get_answer().format_abridged()),
    ]
}

/// `subproblem` is the state of the call that the event is about.
pub(super) fn list_operands(
    problem: &ModelProblem,
    captions: &CaptionTemplates,
    event: Event<State>,
    subproblem: State,
) -> Vec<(&'static str, String)> {
    let state = event.state();
    let (action, value) = match event {
        Event::Transition { choice, .. } => (Some(choice as usize), None),
        Event::NewBest {
            choice, previous, ..
        } => (Some(choice as usize), previous),
        Event::NoBetter { choice, best, .. } => (Some(choice as usize), Some(best)),
        _ => (None, Some(problem.get_code(state))),
    };
    let mut operands = list_constant_operands(problem);
    operands.extend([
        ("state", problem.format_state(state)),
        ("to", problem.format_state(subproblem)),
    ]);
    operands.extend(value.map(|value| ("value", problem.format_value(value))));
    if let Some(action) = action {
        let label = problem.format_action(state, action);
        let choice = if label.is_empty() {
            label
        } else {
            substitute_operands(&captions["named_choice"], &[("label", label)])
        };
        operands.extend([
            ("choice", choice),
            ("expression", problem.format_expression(state, action)),
            ("evaluation", problem.format_evaluation(state, action)),
        ]);
    }
    operands
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_docstring_keeps_only_its_prose_and_cannot_inject_markup() {
        let docstring = "Pay `n`\u{5}.\n\n    A stray ` stays.\n    >>> pay(3)\n    1\n";
        assert_eq!(
            mark_docstring(docstring),
            "Pay \u{3}n\u{3} .\u{4}A stray ` stays."
        );
    }
}
