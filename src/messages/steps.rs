//! A sentence for each step of the solver.

use std::collections::BTreeMap;

use tera::context;

use super::engine::Script;
use super::markup::{self, Text, mark_player};
use super::{Verdict, model};
use crate::Result;
use crate::lesson::model_steps::select_caption;
use crate::lesson::{Lesson, LessonRef};
use crate::solve::{Count, Event, Kind, Method};
use crate::trace::Trace;
use crate::words::{amount, counted, number, subtraction};

/// A caption for each kind of step, with `{operand}` placeholders. The page's script fills the same templates.
pub(crate) type CaptionTemplates = BTreeMap<String, String>;

/// Captions the steps of one run.
pub struct Narrator<'a> {
    lesson: LessonRef<'a>,
    trace: &'a Trace,
    captions: CaptionTemplates,
    questions: CaptionTemplates,
}

impl Verdict {
    pub(crate) fn render_step_templates(&self, method: Method) -> Result<CaptionTemplates> {
        Ok(markup::parse_passages(
            &self.render(Script::Steps, context! { method => &method })?,
        ))
    }

    /// Returns the notice that replaces a run that is too long for the page.
    pub(crate) fn format_too_long_notice(
        &self,
        method: Method,
        calls: Option<Count>,
    ) -> Result<String> {
        let facts = context! { method => &method, calls => &calls.map(|calls| calls.to_string()) };
        Ok(markup::parse_passages(&self.render(Script::Steps, facts)?)
            .remove("too_long")
            .unwrap_or_default())
    }

    pub(crate) fn render_play_templates(&self) -> Result<CaptionTemplates> {
        Ok(markup::parse_passages(
            &self.render(Script::Play, context! {})?,
        ))
    }
}

impl<'a> Narrator<'a> {
    /// For the run of the lesson's chosen method.
    pub fn new(lesson: &'a Lesson, verdict: &Verdict) -> Result<Self> {
        let trace = lesson.trace()?;
        Ok(Self {
            lesson: lesson.into(),
            trace,
            captions: verdict.render_step_templates(trace.method)?,
            questions: verdict.render_play_templates()?,
        })
    }

    /// Like [`Narrator::new`], for any lesson.
    pub fn for_lesson(lesson: LessonRef<'a>) -> Result<Self> {
        let problem = match lesson {
            LessonRef::Game(lesson) => return Self::new(lesson, &Verdict::new(lesson)?),
            LessonRef::Model(lesson) => lesson.get_problem(),
        };
        let trace = lesson.trace()?;
        Ok(Self {
            lesson,
            trace,
            captions: model::render_step_templates(problem, trace.method, None)?,
            questions: model::render_control_templates()?,
        })
    }

    /// What happens at a step. Step 0 is the moment before the first event; step N is event N.
    pub fn format_caption(&self, step: usize) -> Text {
        let Some(event_index) = step.checked_sub(1) else {
            return self.format_event(&self.captions["ready"], 0);
        };
        let template = &self.captions[match self.lesson {
            LessonRef::Game(_) => self.trace.events[event_index].kind().name(),
            LessonRef::Model(lesson) => {
                select_caption(lesson.get_problem(), self.trace.get_event(event_index))
            }
        }];
        match step == self.trace.events.len() {
            true => self.format_event(
                &format!("{template} {}", self.captions["done"]),
                event_index,
            ),
            false => self.format_event(template, event_index),
        }
    }

    /// What to ask just before a step. At step 0, that is the question before step 1.
    pub(crate) fn format_question(&self, step: usize) -> Text {
        let event = step.saturating_sub(1);
        let key = match self.trace.events[event].kind() {
            Kind::Visit | Kind::Base | Kind::Hit => "ask_outcome",
            Kind::Try => "ask_call",
            Kind::First | Kind::Better | Kind::Tie | Kind::Worse => "ask_value",
            Kind::Store => "ask_best",
        };
        self.format_event(&self.questions[key], event)
    }

    /// Fills `template` with the operands of the event at `event_index`.
    fn format_event(&self, template: &str, event_index: usize) -> Text {
        let trace = self.trace;
        let operands = match self.lesson {
            LessonRef::Game(lesson) => self.list_game_operands(lesson, event_index),
            LessonRef::Model(lesson) => {
                let subproblem = trace.graph[trace.calls[trace.call_at(event_index)].node].state;
                model::list_operands(
                    lesson.get_problem(),
                    &self.captions,
                    trace.get_event(event_index),
                    subproblem,
                )
            }
        };
        // An operand at either end may be empty.
        Text::parse(substitute_operands(template, &operands).trim())
    }

    fn list_game_operands(
        &self,
        lesson: &Lesson,
        event_index: usize,
    ) -> Vec<(&'static str, String)> {
        let (problem, trace) = (lesson.problem(), self.trace);
        let event = trace.events[event_index];
        let state_of = |node: u32| trace.graph[petgraph::graph::NodeIndex::from(node)].state;
        let mut operands = Vec::new();
        let mut add_candidate_operands = |choice: u32, offer, reply, value| {
            operands.push(("move", problem.move_name(choice as usize).object));
            operands.push(("offer", number(offer)));
            operands.push(("reply", number(reply)));
            operands.push(("arithmetic", subtraction(offer, reply, value)));
        };
        let value = match event {
            Event::Visit { .. } => None,
            Event::BaseCase { value, .. }
            | Event::MemoHit { value, .. }
            | Event::Store { value, .. }
            | Event::Return { value, .. } => Some(value),
            Event::Transition { choice, gain, .. } => {
                operands.push(("move", problem.move_name(choice as usize).object));
                operands.push(("gain", amount(gain, problem.about().scoring.unit())));
                None
            }
            Event::NewBest {
                choice,
                offer,
                reply,
                value,
                previous,
                ..
            } => {
                add_candidate_operands(choice, offer, reply, value);
                previous
            }
            Event::NoBetter {
                choice,
                offer,
                reply,
                value,
                best,
                ..
            } => {
                add_candidate_operands(choice, offer, reply, value);
                Some(best)
            }
        };
        let state = state_of(event.state());
        let mover = trace.calls[trace.frame_at(event_index)].mover();
        operands.extend([
            ("state", problem.state_name(state)),
            (
                "to",
                problem.state_name(trace.graph[trace.calls[trace.call_at(event_index)].node].state),
            ),
            ("left", counted(problem.remaining(state).len(), "pile")),
            ("value", value.map(number).unwrap_or_default()),
            ("mover", mark_player(mover, lesson.player(mover))),
            (
                "opponent",
                mark_player(mover.other(), lesson.player(mover.other())),
            ),
        ]);
        operands
    }
}

/// Substitutes in one pass, so that a placeholder inside an operand, such as a player named `{value}`, is not expanded.
pub(super) fn substitute_operands(template: &str, operands: &[(&str, String)]) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        let known = piece.split_once('}').and_then(|(name, rest)| {
            Some((&operands.iter().find(|(known, _)| *known == name)?.1, rest))
        });
        text.extend(known.map_or(["{", piece], |(operand, rest)| [operand, rest]));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn operands_are_substituted_once_and_unknown_placeholders_are_kept() {
        let operands = [("mover", "{value}".to_owned()), ("value", "7".to_owned())];
        assert_eq!(
            substitute_operands("{mover} gets {value} {other} {", &operands),
            "{value} gets 7 {other} {"
        );
    }
}
