//! Any figure that a document can show, named now and drawn when a writer has room for it.

use super::{Drawing, Figure, Room, Spec, board, chart, comparison, diagram, heatmap};
use crate::Result;
use crate::analysis::{Family, Mistake, ParityPartition};
use crate::lesson::LessonRef;

#[derive(Clone)]
pub(crate) struct Picture<'a> {
    pub lesson: LessonRef<'a>,
    pub motif: Motif<'a>,
}

#[derive(Clone)]
pub(crate) enum Motif<'a> {
    Figure(Spec),
    /// The piles before anyone has moved.
    Piles,
    /// What the opponent can reach after a mistake, and after the best move.
    Reach(&'a Mistake),
    Split(ParityPartition),
    /// What each side of a comparison gets, as one pile grows.
    Family(Family),
    /// A step of the solver, without the words about it. On a slide, a corner is left free for them.
    Moment {
        step: usize,
        is_revealed: bool,
    },
    /// The call that works a state out, and a memo hit on it.
    Routes([usize; 2]),
    /// For a student to fill in.
    BlankTable,
    BlankTree,
    /// What the blank tree should become.
    SolvedTree,
}

impl Picture<'_> {
    pub fn drawing(&self, room: Room) -> Result<Drawing> {
        let lesson = self.lesson;
        let require_game = || lesson.require_game("this figure");
        match self.motif {
            Motif::Figure(spec) => super::draw(lesson, &spec, room),
            Motif::Piles => Ok(board::untouched(require_game()?, room)),
            Motif::Reach(mistake) => Ok(comparison::reach(require_game()?, mistake, room)),
            Motif::Split(ref split) => Ok(board::split(require_game()?, split, room)),
            Motif::Moment { step, is_revealed } => {
                let picture = super::step::picture(lesson, step, is_revealed, room)?;
                let description = picture.description.clone();
                Ok(Drawing::new(lesson.title(), picture, description))
            }
            Motif::Family(ref family) => chart::family(require_game()?, family, room),
            Motif::Routes(calls) => diagram::routes(lesson, calls, room),
            Motif::BlankTable => heatmap::blank(lesson, room),
            Motif::BlankTree => diagram::exercise(lesson, true, room),
            Motif::SolvedTree => diagram::exercise(lesson, false, room),
        }
    }

    /// Whether it has more to show in a room that is wider than a column of text.
    pub fn spreads(&self) -> bool {
        !self.reflows() || self.is_diagram()
    }

    /// Whether it keeps its point in a narrow room. The others are better scrolled.
    pub fn reflows(&self) -> bool {
        match self.motif {
            Motif::Figure(spec) => {
                self.is_diagram()
                    || matches!(spec.figure, Figure::Board | Figure::Lead | Figure::Cost)
            }
            _ => true,
        }
    }

    /// Whether it is the finished tree or graph.
    fn is_diagram(&self) -> bool {
        matches!(
            self.motif,
            Motif::Figure(Spec {
                figure: Figure::Tree | Figure::Graph,
                step: None,
                ..
            })
        )
    }
}
