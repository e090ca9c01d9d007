//! One step of the solver as a picture: caption, piles, table and tree.

use super::heatmap::Coverage;
use super::piles::Holding;
use super::strip::{Strip, landmarks};
use super::{Moment, Room, diagram, heatmap};
use crate::Result;
use crate::canvas::{Font, Frame, Scene};
use crate::lesson::listing::list_source_lines;
use crate::lesson::model_steps::find_traced_line;
use crate::lesson::{Extent, Lesson, LessonRef};
use crate::solve::{Kind, Method};
use crate::trace::Trace;
use crate::words::grouped;

pub(crate) const SLIDE: (f32, f32) = (1280.0, 720.0);
/// 2.5% of a slide's height, and a little for rounding.
pub(crate) const LEAST_SLIDE_TEXT: f32 = 18.1;
const LABEL: Font = Font::new(12.0).muted().start();
const CODE: Font = Font::new(13.0).start();
const LABEL_HEIGHT: f32 = 19.0;
/// The maximum width and height of the picture on a slide.
const MAX_SLIDE_LAYOUT: (f32, f32) = (860.0, 480.0);
const PANE_GAP: f32 = 12.0;
/// The widest picture that needs no scrolling in a column of 620 px, below which a page shows its narrow drawing.
const COLUMN_WIDTH: f32 = 660.0;

/// The shares of the width and the height, at the top left, that are left free for words.
pub(crate) const WORDS_SHARE: (f32, f32) = (0.45, 0.32);

pub(crate) fn heading(step: usize, trace: &Trace) -> String {
    format!(
        "Step {} of {}",
        grouped(step as u64),
        grouped(trace.events.len() as u64)
    )
}

/// The picture with its heading and its caption; in any room, as a whole slide.
pub(crate) fn captioned(
    lesson: LessonRef,
    step: usize,
    caption: &str,
    room: Room,
) -> Result<Scene> {
    if room == Room::ANY {
        let frame = Frame::new(44.0, 30.0, SLIDE.0 - 64.0, SLIDE.1 - 66.0);
        let picture = captioned(
            lesson,
            step,
            caption,
            Room::of((frame.width, frame.height), LEAST_SLIDE_TEXT),
        )?;
        let mut slide = Scene {
            description: picture.description.clone(),
            ..Scene::new(SLIDE.0, SLIDE.1)
        };
        slide.fit(picture, frame, f32::INFINITY);
        return Ok(slide);
    }
    let heading = heading(step, lesson.trace()?);
    let mut scene = picture(lesson, step, true, room)?;
    scene.description = format!("{heading}. {caption}");
    scene.text((0.0, 7.0), heading, LABEL);
    let frame = Frame::new(
        0.0,
        LABEL_HEIGHT,
        room.width * WORDS_SHARE.0,
        room.height * WORDS_SHARE.1 - LABEL_HEIGHT + 4.0,
    );
    scene.fitted_paragraph(frame, caption, Font::new(19.0).start());
    Ok(scene)
}

/// Until a step `is_revealed`, the piles show what it is about, and the rest what was known before it.
///
/// A portrait `room` that is taller than a slide is a document's column, in which the words are above the picture.
/// In any other, the top left corner is left free for them.
pub(crate) fn picture(
    lesson: LessonRef,
    step: usize,
    is_revealed: bool,
    room: Room,
) -> Result<Scene> {
    let panes = Panes::new(lesson, step, is_revealed)?;
    let Panes { trace, event, .. } = panes;
    let scene = if room.height > room.width.max(MAX_SLIDE_LAYOUT.1) {
        panes.lay_out_in_column(room.width)?
    } else {
        panes.lay_out_on_slide(room)?
    };
    let state = lesson
        .get_recurrence()
        .format_state(trace.graph[trace.calls[trace.frame_at(event)].node].state);
    Ok(Scene {
        description: format!(
            "The {}, the table and the calls at step {step}, in {state}.",
            if lesson.as_game().is_some() {
                "piles"
            } else {
                "code"
            }
        ),
        ..scene
    })
}

/// Draws the three parts of the picture, each below its label.
struct Panes<'a> {
    lesson: LessonRef<'a>,
    trace: &'a Trace,
    event: usize,
    moment: Moment,
}

impl<'a> Panes<'a> {
    fn new(lesson: LessonRef<'a>, step: usize, is_revealed: bool) -> Result<Self> {
        let trace = lesson.trace()?;
        let event = step.saturating_sub(1);
        let mut moment = Moment::at(trace, step);
        if !is_revealed {
            moment.step = Some(event);
            // The question before a move is tried is which state it leads to.
            let is_try = trace.events[event].kind() == Kind::Try;
            moment.read_node = moment.read_node.filter(|_| !is_try);
        }
        Ok(Self {
            lesson,
            trace,
            event,
            moment,
        })
    }

    fn lay_out_on_slide(&self, room: Room) -> Result<Scene> {
        let mut scene = Scene::new(
            room.width.min(MAX_SLIDE_LAYOUT.0),
            room.height.min(MAX_SLIDE_LAYOUT.1),
        );
        let (width, height) = (scene.width * WORDS_SHARE.0, scene.height);
        let piles = self.draw_input(width);
        let piles_top = height * WORDS_SHARE.1 + 4.0;
        let table_top = piles_top + piles.height + 8.0;
        let table = self.draw_table(width, height - table_top)?;
        let calls = self.draw_calls(scene.width - width - PANE_GAP, height, 1.6)?;
        scene.place(piles, (0.0, piles_top), 1.0);
        scene.place(table, (0.0, table_top), 1.0);
        scene.place(calls, (width + PANE_GAP, 0.0), 1.0);
        Ok(scene)
    }

    /// Puts the calls beside the piles and the table if they fit there, and otherwise below them.
    fn lay_out_in_column(&self, max_width: f32) -> Result<Scene> {
        let width = max_width.min(COLUMN_WIDTH);
        let is_narrow = width < COLUMN_WIDTH;
        let table_width = width * if is_narrow { 1.0 } else { WORDS_SHARE.0 };
        let piles = self.draw_input(table_width);
        let table = self.draw_table(table_width, 230.0)?;
        let calls = self.draw_calls(width, 380.0, 1.0)?;
        let mut scene = piles;
        if is_narrow {
            scene.stack(table, PANE_GAP);
            scene.stack(calls, PANE_GAP);
        } else if table_width + PANE_GAP + calls.width <= width {
            scene.stack(table, PANE_GAP);
            scene.width = table_width;
            scene.adjoin(calls, PANE_GAP);
        } else {
            scene.width = table_width;
            scene.adjoin(table, PANE_GAP);
            scene.stack(calls, PANE_GAP);
        }
        // Every step has the same width, so that a page shows them all at the same scale.
        Ok(Scene { width, ..scene })
    }

    fn draw_input(&self, width: f32) -> Scene {
        match self.lesson {
            LessonRef::Game(lesson) => {
                add_label("Piles", board(lesson, self.trace, self.event, width))
            }
            LessonRef::Model(lesson) => {
                let problem = lesson.get_problem();
                // The line that comes next would answer a question about the step.
                let event = self
                    .moment
                    .step
                    .map_or(self.event, |step| step.saturating_sub(1));
                let number = find_traced_line(problem, self.trace, event);
                let line = list_source_lines(problem.get_model(), self.trace.method)
                    .swap_remove(number as usize - 1);
                let mut code = Scene::new(width, 2.0 * CODE.line_height());
                code.fitted_paragraph(Frame::new(0.0, 0.0, width, code.height), line.trim(), CODE);
                add_label(&format!("Line {number}"), code)
            }
        }
    }

    fn draw_table(&self, width: f32, height: f32) -> Result<Scene> {
        let room = Room { width, height }.less(0.0, LABEL_HEIGHT);
        let mut moment = self.moment;
        // While the table method reads a cell, the cell that it is filling remains the current one.
        if let Some((caller, _)) = self.trace.calls[self.trace.frame_at(self.event)].caller
            && self.trace.method == Method::Table
        {
            moment.read_node = moment.node;
            moment.node = Some(self.trace.calls[caller as usize].node);
        }
        let (cells, coverage) = heatmap::close_up(self.lesson, moment, room)?;
        let label = match (self.trace.method, coverage) {
            (Method::Plain, Coverage::Whole) => "Answers so far (none is kept)",
            (Method::Plain, _) => "Some answers so far (none is kept)",
            (_, Coverage::Whole) => "Table",
            (_, Coverage::Contiguous) => "Part of the table",
            (_, Coverage::Split) => "Table, cut at the double line",
        };
        let scale = room.scale_of(&cells).min(1.15);
        Ok(add_label(label, cells.scaled(scale)))
    }

    fn draw_calls(&self, width: f32, height: f32, max_scale: f32) -> Result<Scene> {
        let room = Room { width, height }.less(0.0, LABEL_HEIGHT);
        let (label, tree) = calls(self.lesson, self.event, self.moment, room)?;
        let scale = room.scale_of(&tree).min(max_scale);
        Ok(add_label(&label, tree.scaled(scale)))
    }
}

fn add_label(label: &str, content: Scene) -> Scene {
    let mut pane = Scene::new(LABEL.width(label), LABEL_HEIGHT);
    pane.text((0.0, 7.0), label, LABEL);
    pane.stack(content, 0.0);
    pane
}

fn board(lesson: &Lesson, trace: &Trace, event: usize, width: f32) -> Scene {
    let problem = lesson.problem();
    let [frame, call] =
        [trace.frame_at(event), trace.call_at(event)].map(|call| &trace.calls[call]);
    let state = trace.graph[frame.node].state;
    let left = problem.remaining(state);
    let tried = call.caller.filter(|_| call.began != frame.began);
    let taken = tried.map_or(0..0, |(_, edge)| {
        problem.play(state, trace.graph[edge].choice).taken
    });
    let look = |pile| match (taken.contains(&pile), left.contains(&pile)) {
        (true, _) => Holding::Taken(frame.mover()),
        (_, true) => Holding::Free,
        _ => Holding::Gone,
    };
    Strip::new(
        problem.piles(),
        &[&look],
        &landmarks(problem, state, &taken),
        width,
    )
    .draw(0)
}

/// The whole tree where it fits, and else the current call with its moves; and what to call that.
fn calls(lesson: LessonRef, event: usize, moment: Moment, room: Room) -> Result<(String, Scene)> {
    let trace = lesson.trace()?;
    if trace.method != Method::Table
        && Extent::Compact
            .depth(trace.calls.len(), lesson.get_depth_bound()?)
            .is_some()
    {
        let whole = diagram::bare_tree(lesson, &lesson.tree(Extent::Compact)?, moment, room);
        if room.holds(&whole) {
            return Ok(("Call tree".into(), whole));
        }
    }
    let call = trace.call_at(event);
    let caller = trace.calls[call]
        .caller
        .map_or(call, |(caller, _)| caller as usize);
    let is_trying = call == trace.frame_at(event) && trace.children(call).next().is_some();
    let examined = if is_trying { call } else { caller };
    let tree = diagram::one_call(
        lesson,
        &lesson.moves_of(trace, examined, call, moment.step.unwrap_or(usize::MAX)),
        moment,
        room,
    );
    Ok((stack_line(lesson, trace, examined, room.width), tree))
}

fn stack_line(lesson: LessonRef, trace: &Trace, call: usize, width: f32) -> String {
    if trace.method == Method::Table {
        return "This cell and those it reads".into();
    }
    let name = |call: usize| {
        lesson
            .get_recurrence()
            .format_state(trace.graph[trace.calls[call].node].state)
    };
    let line = |count: usize| {
        let mut names: Vec<_> = trace.stack(call).take(count).map(name).collect();
        names.extend((trace.calls[call].depth as usize >= count).then(|| "…".to_owned()));
        names.reverse();
        format!("Open calls: {}", names.join(" → "))
    };
    (2..=4)
        .rev()
        .map(line)
        .find(|line| LABEL.width(line) <= width)
        .unwrap_or_else(|| line(1))
}

#[cfg(test)]
mod tests;
