//! Figures of a lesson. Each is drawn once as shapes, and written from those in any format.

pub(crate) mod board;
pub(crate) mod chart;
mod comparison;
mod diagram;
pub(crate) mod drawing;
mod film;
mod format;
mod heatmap;
mod picture;
pub(crate) mod piles;
mod room;
pub(crate) mod step;
mod strip;
#[cfg(test)]
mod test_support;
pub(crate) mod turn_selection;

use std::str::FromStr;

pub use crate::canvas::{Scene, Theme};
pub use chart::survey;
pub use diagram::dot;
pub(crate) use drawing::{CellBlock, Drawing, Key};
pub(crate) use film::check_frames;
pub use film::{Film, MAX_FRAMES, parse_steps};
pub(crate) use format::pdf;
pub use format::{Finish, Format};
use petgraph::graph::NodeIndex;
pub(crate) use picture::{Motif, Picture};
pub(crate) use room::{LEAST_TEXT, Room};

use crate::canvas::{Ink, Pen};
use crate::lesson::{Extent, LessonRef, Show};
use crate::trace::Trace;
use crate::{Error, Result};

const OPTIMAL: Pen = Pen::stroke(Ink::Optimal, 3.2);
const PLAYED: Pen = Pen::stroke(Ink::Played, 2.4).dashed(6.0);

/// The figures that can be drawn by themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    /// The call tree, with memo hits as leaves.
    Tree,
    /// The state graph, with shared states merged.
    Graph,
    /// The table, coloured by one measure.
    Heatmap,
    /// The piles, as perfect play shares them out; for a model, its solution.
    Board,
    /// The contest beside perfect play, turn by turn.
    Greedy,
    /// One step of the solver: caption, piles, table and tree.
    Step,
    /// The perfect-play lead after each move of the contest.
    Lead,
    /// Each method's work against the number of piles.
    Cost,
}

impl Figure {
    /// Every figure.
    pub const ALL: [Self; 8] = [
        Self::Tree,
        Self::Graph,
        Self::Heatmap,
        Self::Board,
        Self::Greedy,
        Self::Step,
        Self::Lead,
        Self::Cost,
    ];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tree => "tree",
            Self::Graph => "graph",
            Self::Heatmap => "heatmap",
            Self::Board => "board",
            Self::Greedy => "greedy",
            Self::Step => "step",
            Self::Lead => "lead",
            Self::Cost => "cost",
        }
    }

    /// Whether it changes as the solver runs.
    pub fn has_steps(self) -> bool {
        matches!(self, Self::Tree | Self::Graph | Self::Heatmap | Self::Step)
    }
}

impl FromStr for Figure {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        crate::named("figure", name, &Self::ALL, Self::name)
    }
}

/// Which figure to draw, and how much of it.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    /// The figure.
    pub figure: Figure,
    /// What a heatmap shows.
    pub show: Show,
    /// How much of a tree or a graph is drawn.
    pub extent: Extent,
    /// How many steps the solver has made; `None` for all of them.
    pub step: Option<usize>,
}

impl From<Figure> for Spec {
    fn from(figure: Figure) -> Self {
        Self {
            figure,
            show: Show::default(),
            extent: Extent::default(),
            step: None,
        }
    }
}

/// How far the solver has got. The layout is always that of the end, so that frames do not jump.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moment {
    /// How many events have happened; `None` for the finished picture.
    step: Option<usize>,
    /// The event that began the call that the solver is in.
    focus: Option<usize>,
    /// That call's state.
    node: Option<NodeIndex>,
    /// The state that the move being tried or weighed leads to, whose cell is read.
    read_node: Option<NodeIndex>,
    /// Whether a value that is not known is left empty, to be written in.
    is_blank: bool,
}

impl Moment {
    fn at(trace: &Trace, step: usize) -> Self {
        let Some(event) = step.checked_sub(1) else {
            return Self {
                step: Some(0),
                ..Self::default()
            };
        };
        let frame = &trace.calls[trace.frame_at(event)];
        let step = Some(step).filter(|&step| step < trace.events.len());
        Self {
            step,
            focus: Some(frame.began as usize),
            node: Some(frame.node),
            read_node: Some(trace.calls[trace.call_at(event)].node)
                .filter(|&node| node != frame.node),
            is_blank: false,
        }
    }

    fn has_seen(self, event: usize) -> bool {
        self.step.is_none_or(|step| event < step)
    }

    fn is_final(self) -> bool {
        self.step.is_none()
    }
}

/// One figure of a lesson, whole: with its title, legend and notes, or its step's caption.
pub fn scene<'a>(lesson: impl Into<LessonRef<'a>>, spec: &Spec) -> Result<Scene> {
    scene_for(lesson, spec, Format::Svg)
}

/// Like [`scene`], folded as far as that format needs: TikZ must be legible on a Beamer slide.
pub fn scene_for<'a>(
    lesson: impl Into<LessonRef<'a>>,
    spec: &Spec,
    format: Format,
) -> Result<Scene> {
    let (lesson, room) = (lesson.into(), Room::for_format(format));
    match step_of(lesson, spec)? {
        Some(step) => Film::new(lesson, *spec)?.for_format(format).frame(step),
        None => whole(lesson, spec, Moment::default(), room),
    }
}

/// The parts of one figure, for a document that sets them itself.
pub(crate) fn draw(lesson: LessonRef, spec: &Spec, room: Room) -> Result<Drawing> {
    match step_of(lesson, spec)? {
        Some(step) => {
            let frame = Film::new(lesson, *spec)?
                .within(if spec.figure == Figure::Step {
                    Room::ANY
                } else {
                    room
                })
                .frame(step)?;
            let description = frame.description.clone();
            Ok(Drawing::new(lesson.title(), frame, description))
        }
        None => at_moment(lesson, spec, Moment::default(), room),
    }
}

fn step_of(lesson: LessonRef, spec: &Spec) -> Result<Option<usize>> {
    Ok(match spec.figure {
        Figure::Step => spec.step.or(Some(lesson.trace()?.events.len())),
        _ => spec.step,
    })
}

/// A figure that stands by itself. In a room of its own size it is on a slide, which has a title already.
fn whole(lesson: LessonRef, spec: &Spec, moment: Moment, room: Room) -> Result<Scene> {
    if room == Room::ANY {
        return Ok(at_moment(lesson, spec, moment, room)?.into_scene());
    }
    let title = lesson
        .get_custom_title()
        .map(|title| drawing::text_block(title, drawing::TITLE, room.width - 10.0));
    let mut scene = title.unwrap_or_default();
    let figure =
        at_moment(lesson, spec, moment, room.less(10.0, 10.0 + scene.height))?.with_notes();
    scene.description = figure.description.clone();
    scene.stack(figure, 0.0);
    Ok(scene.padded(4.0))
}

fn at_moment(lesson: LessonRef, spec: &Spec, moment: Moment, room: Room) -> Result<Drawing> {
    let require_game = || lesson.require_game(format_args!("the {} figure", spec.figure.name()));
    match spec.figure {
        Figure::Tree => diagram::tree(lesson, spec.extent, moment, room),
        Figure::Graph => diagram::graph(lesson, spec.extent, moment, room),
        Figure::Heatmap => heatmap::heatmap(lesson, spec.show, moment, room),
        Figure::Board => lesson.as_game().map_or_else(
            || diagram::solution(lesson, room),
            |lesson| Ok(board::board(lesson, room)),
        ),
        Figure::Greedy => comparison::greedy(require_game()?, room),
        Figure::Step => draw(lesson, spec, room),
        Figure::Lead => chart::lead(require_game()?, room),
        Figure::Cost => chart::cost(require_game()?, room),
    }
}
