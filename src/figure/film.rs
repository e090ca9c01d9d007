//! A figure at each step of the solver. Every frame has the same size and layout.

use std::ops::RangeInclusive;

use super::step;
use super::{Figure, Finish, Format, Moment, Room, Spec, whole};
use crate::canvas::{Font, Scene};
use crate::lesson::LessonRef;
use crate::messages::Narrator;
use crate::solve::Method;
use crate::words::{grouped, quoted};
use crate::{Error, Result, export};

/// The most frames, or slides of steps, in one run.
pub const MAX_FRAMES: usize = 2_000;
const CAPTION: Font = Font::new(15.0).start();
const CAPTION_LINES: f32 = 4.0;
const LEAST_WIDTH: f32 = 700.0;

/// Draws one figure at any step.
pub struct Film<'a> {
    lesson: LessonRef<'a>,
    spec: Spec,
    narrator: Narrator<'a>,
    room: Room,
}

/// Reads `all`, `7`, `3..9` (both ends included), `3..` or `..9`, for a run of `last` steps.
#[doc(hidden)]
pub fn parse_steps(text: &str, last: usize) -> Result<RangeInclusive<usize>> {
    let text = if text.trim().eq_ignore_ascii_case("all") {
        ".."
    } else {
        text
    };
    let (from, to) = text
        .split_once("..")
        .or(text.split_once(['-', ',']))
        .unwrap_or((text, text));
    let end = |end: &str, open| {
        if end.trim().is_empty() && text.contains("..") {
            Ok(open)
        } else {
            end.trim().parse()
        }
    };
    match (end(from, 0), end(to.trim_start_matches('='), last)) {
        (Ok(from), Ok(to)) if from <= to && to <= last => Ok(from..=to),
        _ => Err(Error::invalid_value(
            "steps",
            quoted(text.trim()),
            format!("N, A..B or all, within the steps 0..{last} of this run"),
        )),
    }
}

/// Refuses more steps than [`MAX_FRAMES`].
pub(crate) fn check_frames(steps: &RangeInclusive<usize>, most: usize) -> Result<()> {
    let [count, most] = [steps.end() - steps.start() + 1, most].map(|count| count as u64);
    if count > most {
        return Err(Error::LimitExceeded {
            parameter: "steps",
            value: format!("a selection of {} steps", grouped(count)),
            limit: most,
            unit: "steps".into(),
            remedy: Some("choose a shorter range A..B".into()),
        });
    }
    Ok(())
}

impl<'a> Film<'a> {
    /// For `step`, `tree`, `graph` or `heatmap`.
    pub fn new(lesson: impl Into<LessonRef<'a>>, spec: Spec) -> Result<Self> {
        let lesson = lesson.into();
        if !spec.figure.has_steps() {
            return Err(Error::rejected(
                "steps",
                format!(
                    "the {} has no steps; step, tree, graph and heatmap do",
                    spec.figure.name()
                ),
            ));
        }
        if spec.figure == Figure::Tree && lesson.get_method() == Method::Table {
            return Err(Error::rejected(
                "method",
                "the table method makes no calls, so its steps have no tree; draw the graph or the heatmap",
            ));
        }
        Ok(Self {
            lesson,
            spec,
            narrator: Narrator::for_lesson(lesson)?,
            room: Room::ANY,
        })
    }

    pub(super) fn within(self, room: Room) -> Self {
        Self { room, ..self }
    }

    /// Folds every frame as far as that format needs.
    pub fn for_format(self, format: Format) -> Self {
        self.within(Room::for_format(format))
    }

    /// The steps that `text` names, if they are within [`MAX_FRAMES`].
    #[doc(hidden)]
    pub fn steps(&self, text: &str) -> Result<RangeInclusive<usize>> {
        let steps = parse_steps(text, self.lesson.trace()?.events.len())?;
        check_frames(&steps, MAX_FRAMES).map(|()| steps)
    }

    /// The figure after `step` events, with that step's caption.
    pub fn frame(&self, step: usize) -> Result<Scene> {
        let trace = self.lesson.trace()?;
        parse_steps(&step.to_string(), trace.events.len())?;
        let heading = step::heading(step, trace);
        let caption = self.narrator.format_caption(step).to_nonbreaking_string();
        if self.spec.figure == Figure::Step {
            return step::captioned(self.lesson, step, &caption, self.room);
        }
        let lines = if self.room == Room::ANY {
            CAPTION_LINES
        } else {
            2.5
        };
        let mut words = Scene::new(
            LEAST_WIDTH.min(self.room.width),
            lines * CAPTION.line_height() + 12.0,
        );
        let mut scene = whole(
            self.lesson,
            &self.spec,
            Moment::at(trace, step),
            self.room.less(0.0, words.height),
        )?;
        words.width = words.width.max(scene.width);
        let zoom = (words.width / 1200.0).clamp(1.0, 3.0);
        words.fitted_paragraph(
            crate::canvas::Frame::new(20.0, 0.0, words.width - 40.0, words.height - 12.0),
            &format!("{heading}. {caption}"),
            Font {
                size: CAPTION.size * zoom,
                ..CAPTION
            },
        );
        scene.stack(words, 0.0);
        Ok(scene)
    }

    /// The steps as one animated GIF. `progress` is called once for each frame.
    pub fn gif(
        &self,
        steps: RangeInclusive<usize>,
        finish: &Finish,
        progress: impl Fn() + Sync,
    ) -> Result<Vec<u8>> {
        self.frame(*steps.start())?.check_scale(finish.scale)?;
        let first = *steps.start();
        let progress = &progress;
        export::gif(
            steps.count(),
            finish.scale,
            &finish.theme.palette(),
            |numbers| {
                let mut before = None;
                numbers.map(move |number| {
                    if before.is_none() && number > 0 {
                        before = Some(self.frame(first + number - 1)?);
                    }
                    let frame = self.frame(first + number)?;
                    let (scene, regions) = frame.changed_from(before.as_ref());
                    before = Some(frame);
                    progress();
                    Ok::<_, Error>((scene.to_exportable_svg(&finish.theme)?, regions))
                })
            },
        )
    }
}
