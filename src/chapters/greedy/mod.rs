//! The `greedy` chapter: the strategy against perfect play, on the given row and on others.

mod contest;
mod counterexample;
mod theory;
mod weak_opponent;

use serde::Serialize;

pub(crate) use self::contest::create_panel;
pub use self::counterexample::Counterexample;
pub use self::theory::{Hypothesis, HypothesisStatus, Theory};
pub use self::weak_opponent::WeakOpponentResult;
use super::pictures::{create_figure, create_piles_picture};
use crate::Result;
use crate::figure::Figure;
use crate::lesson::Lesson;
use crate::outline::{Draft, Widget};

/// The facts about other rows and opponents. Those about the given contest are in [`crate::grading`].
#[derive(Default, Serialize)]
pub struct GreedyChapter {
    pub weak_opponent: Option<WeakOpponentResult>,
    pub counterexample: Option<Counterexample>,
    pub theory: Option<Theory>,
}

impl GreedyChapter {
    pub fn new(lesson: &Lesson) -> Self {
        Self {
            weak_opponent: WeakOpponentResult::from_lesson(lesson),
            counterexample: Counterexample::find(lesson),
            theory: Theory::from_lesson(lesson),
        }
    }

    pub(super) fn write<'a>(&'a self, draft: &mut Draft<'a>, lesson: &'a Lesson) -> Result<()> {
        draft.begin_section("greedy")?;
        draft.add_question("contest", create_piles_picture(lesson), &["contest"])?;
        draft.add_detail("perfect")?;
        contest::write(draft, lesson)?;
        draft.add_widget(Widget::Replay, None)?;
        if !lesson.comparison().mistakes.is_empty() && !draft.is_talk() {
            draft.add_detail("outlook")?;
            draft.add(create_figure(lesson, Figure::Lead));
        }
        if self.weak_opponent.is_some() {
            draft.add_detail("weak_opponent")?;
        }
        if let Some(counterexample) = &self.counterexample {
            draft.begin_subsection("counterexample")?;
            draft.add_detail("counterexample")?;
            draft.add(create_figure(&counterexample.lesson, Figure::Greedy));
        }
        if let Some(theory) = &self.theory {
            theory.write(draft, lesson)?;
        }
        Ok(())
    }
}
