//! The `idea` chapter: the state, minimax and the recurrence.

mod parity;
mod start;

use serde::Serialize;

pub use self::parity::{Parity, ParityLowerBound};
pub use self::start::{InitialEvaluation, Term};
use super::pictures::create_piles_picture;
use super::rows::select_rows;
use crate::Result;
use crate::game::Problem;
use crate::lesson::Lesson;
use crate::messages::Verdict;
use crate::outline::Draft;

#[derive(Serialize)]
pub struct IdeaChapter {
    pub opening: InitialEvaluation,
    pub precomputed: Option<Precomputed>,
    pub parity: Option<Parity>,
}

/// An array that a solution precomputes, such as the suffix sums.
#[derive(Serialize)]
pub struct Precomputed {
    pub name: &'static str,
    /// Each entry is an index, its pile and its value. `None` replaces omitted entries.
    pub entries: Vec<Option<(usize, i64, i64)>>,
}

impl IdeaChapter {
    pub fn new(lesson: &Lesson) -> Result<Self> {
        Ok(Self {
            opening: InitialEvaluation::from_lesson(lesson),
            precomputed: Precomputed::from_problem(lesson.problem()),
            parity: Parity::from_lesson(lesson)?,
        })
    }

    pub(super) fn write<'a>(
        &'a self,
        draft: &mut Draft<'a>,
        lesson: &'a Lesson,
        verdict: &Verdict,
    ) -> Result<()> {
        draft.begin_section("idea")?;
        draft.begin_slide("state")?;
        draft.add_text("state")?;
        if draft.is_talk() {
            draft.add(create_piles_picture(lesson));
        }

        draft.begin_subsection("minimax")?;
        draft.add_detail_with_summary("minimax")?;
        draft.add_code(verdict.get_code("minimax"));

        draft.begin_subsection("folded")?;
        draft.add_detail("folded")?;
        draft.add_text("idea")?;
        draft.add(draft.parse_formulas("recurrence")?);
        if let Some(code) = verdict.get_code("folded") {
            draft.begin_slide("folded_code")?;
            draft.add_code(Some(code));
        }
        if self.precomputed.is_some() {
            draft.add_detail("precomputed")?;
            if !draft.is_talk() {
                draft.add_table("precomputed_table", Vec::new())?;
            }
        }

        draft.begin_subsection("worked")?;
        draft.add_detail("worked")?;
        let terms = self.opening.terms.iter().enumerate();
        draft.add_table(
            "worked_table",
            terms
                .filter(|(_, term)| term.is_best)
                .map(|(row, _)| row)
                .collect(),
        )?;
        draft.add_text("worked_result")?;
        if draft.is_talk() && self.opening.terms.len() <= 3 {
            draft.add(create_piles_picture(lesson));
        }
        if let Some(parity) = &self.parity {
            parity.write(draft, lesson)?;
        }
        Ok(())
    }
}

impl Precomputed {
    fn from_problem(problem: &Problem) -> Option<Self> {
        let (name, values) = problem.game().precomputed(&problem.row)?;
        let entry = |index: usize| Some((index, *problem.piles().get(index)?, *values.get(index)?));
        Some(Self {
            name,
            entries: select_rows(values.len())
                .map(|index| entry(index?))
                .collect(),
        })
    }
}
