//! The `solver` chapter: the solver's steps, the call tree and the state graph.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::pictures::create_figure;
use crate::Result;
use crate::figure::{Figure, Motif, Picture, check_frames, step};
use crate::lesson::Lesson;
use crate::lesson::listing::Code;
use crate::messages::{Narrator, Text, Verdict};
use crate::outline::{Block, Draft, Medium, Question, Step, Widget};
use crate::solve::{Kind, Method};
use crate::trace::Trace;
use crate::words::grouped;

/// A page lists every step of a run of up to twice this length, and otherwise this many initial steps.
const INITIAL_STEP_COUNT: usize = 36;
const MAX_SLIDE_STEPS: usize = 500;
/// For each group, a talk shows the first step of the first kind that the run has.
const REPRESENTATIVE_KINDS: [&[Kind]; 5] = [
    &[Kind::Try],
    &[Kind::Base],
    &[Kind::First],
    &[Kind::Better, Kind::Worse, Kind::Tie],
    &[Kind::Hit, Kind::Store],
];
/// A talk asks the class to predict one step from each group.
const QUESTION_KINDS: [&[Kind]; 2] = [&[Kind::Base, Kind::Hit], &[Kind::First, Kind::Better]];

pub(super) fn write<'a>(
    draft: &mut Draft<'a>,
    lesson: &'a Lesson,
    verdict: &Verdict,
    steps: &[usize],
) -> Result<()> {
    draft.begin_section("solver")?;
    let listing = lesson
        .problem()
        .game()
        .listings()
        .into_iter()
        .next()
        .filter(|_| draft.is_talk());
    match listing {
        Some(listing) => {
            draft.add_detail("solver")?;
            draft.add_code(Some(&Code::new(&listing, lesson.options().method).core()));
        }
        None => draft.add_text("solver")?,
    }
    draft.add_widget(Widget::Stepper, Some("stepper"))?;
    write_steps(draft, lesson, verdict, steps)?;
    if !draft.is_talk() || lesson.options().method != Method::Table {
        draft.begin_subsection("tree")?;
        draft.add_detail("tree")?;
        draft.add(create_figure(lesson, Figure::Tree));
    }
    if !draft.is_talk() {
        draft.begin_subsection("graph")?;
        draft.add_text("graph")?;
        draft.add(create_figure(lesson, Figure::Graph));
    }
    Ok(())
}

pub(super) fn select_steps(
    trace: &Trace,
    medium: Medium,
    requested: &[RangeInclusive<usize>],
) -> Result<Vec<usize>> {
    let total = trace.events.len();
    let first = |kind: &Kind| {
        trace
            .events
            .iter()
            .position(|event| event.kind() == *kind)
            .map(|event| event + 1)
    };
    let steps: BTreeSet<usize> = match medium {
        Medium::Talk if requested.is_empty() => REPRESENTATIVE_KINDS
            .iter()
            .filter_map(|kinds| kinds.iter().find_map(first))
            .chain([total])
            .collect(),
        Medium::Talk => {
            let steps: BTreeSet<_> = requested.iter().cloned().flatten().collect();
            check_frames(&(1..=steps.len()), MAX_SLIDE_STEPS).map(|()| steps)?
        }
        Medium::Reading if total > 2 * INITIAL_STEP_COUNT => {
            let around_hit = first(&Kind::Hit)
                .into_iter()
                .flat_map(|hit| hit - 2..=hit + 1);
            (1..=INITIAL_STEP_COUNT)
                .chain(around_hit)
                .chain(total - 3..=total)
                .collect()
        }
        Medium::Reading => (1..=total).collect(),
    };
    Ok(steps.into_iter().collect())
}

/// Returns the captions of `steps` as a list for a page.
pub(super) fn list_steps<'a>(trace: &Trace, narrator: &Narrator, steps: &[usize]) -> Block<'a> {
    let create_step = |(previous, &number): (usize, &usize)| Step {
        number,
        depth: trace.calls[trace.frame_at(number - 1)].depth,
        caption: narrator.format_caption(number),
        skipped: number - previous - 1,
    };
    Block::Steps(
        [0].iter()
            .chain(steps)
            .copied()
            .zip(steps)
            .map(create_step)
            .collect(),
    )
}

fn write_steps<'a>(
    draft: &mut Draft<'a>,
    lesson: &'a Lesson,
    verdict: &Verdict,
    steps: &[usize],
) -> Result<()> {
    let trace = lesson.trace()?;
    let narrator = Narrator::new(lesson, verdict)?;
    if !draft.is_talk() {
        draft.add(list_steps(trace, &narrator, steps));
        return Ok(());
    }
    let kind = |step: usize| step.checked_sub(1).map(|event| trace.events[event].kind());
    let is_suitable_question = |kinds: &[Kind], step: usize| {
        kind(step).is_some_and(|kind| kinds.contains(&kind)) && reveals_new_value(trace, step)
    };
    let question_steps = QUESTION_KINDS.map(|kinds| {
        steps
            .iter()
            .copied()
            .find(|&step| is_suitable_question(kinds, step))
    });
    // A call shows the same as the move that makes it.
    for group in steps
        .chunk_by(|&a, &b| b == a + 1 && [kind(a), kind(b)] == [Some(Kind::Try), Some(Kind::Visit)])
    {
        let step = group[0];
        let picture = |is_revealed| Picture {
            lesson: lesson.into(),
            motif: Motif::Moment { step, is_revealed },
        };
        let mut caption = narrator.format_caption(step);
        if question_steps.contains(&Some(step)) {
            draft.begin_topic(draft.passages.get_line("ask")?);
            draft.add(Block::Question(Question::new(
                narrator.format_question(step),
                Some(picture(false)),
                vec![Block::Text(caption.clone())],
            )));
        }
        let mut heading = step::heading(step, trace);
        if let [_, call] = *group {
            heading = format!(
                "Steps {}–{} of {}",
                grouped(step as u64),
                grouped(call as u64),
                grouped(trace.events.len() as u64)
            );
            caption = Text::concat([
                caption,
                Text::from_plain(" ".into()),
                narrator.format_caption(call),
            ]);
        }
        draft.begin_topic(heading);
        draft.add(Block::Text(caption));
        draft.add(picture(true));
    }
    Ok(())
}

/// Whether the value at `step` has not been shown yet. The moves of the initial state have their own slide.
fn reveals_new_value(trace: &Trace, step: usize) -> bool {
    let call = trace.call_at(step - 1);
    let is_repeat = trace.graph[trace.calls[call].node].first_call as usize != call;
    let is_start = |call: usize| {
        trace.calls[call].node == trace.calls[0].node && trace.method != Method::Table
    };
    let is_shown = is_start(call)
        || trace.calls[call]
            .caller
            .is_some_and(|(caller, _)| is_start(caller as usize));
    let was_answered = is_repeat && trace.events[step - 1].kind() == Kind::Base;
    !(is_shown || was_answered)
}
