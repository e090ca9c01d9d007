//! The `pitfalls` chapter: common mistakes in a solution, and test rows that detect them.

mod detection;

use serde::Serialize;

pub use self::detection::{MutationEffect, Pitfall, TestRow};
use self::detection::{find_pitfalls, select_test_rows};
use super::pictures::create_figure;
use crate::Result;
use crate::figure::Figure;
use crate::lesson::Lesson;
use crate::messages::Verdict;
use crate::mutation::SolverMutation;
use crate::outline::Draft;

#[derive(Default, Serialize)]
pub struct PitfallsChapter {
    pub pitfalls: Vec<Pitfall>,
    pub tests: Vec<TestRow>,
}

impl PitfallsChapter {
    pub fn new(lesson: &Lesson) -> Result<Self> {
        let pitfalls = find_pitfalls(lesson.problem())?;
        Ok(Self {
            tests: select_test_rows(lesson.problem(), &pitfalls)?,
            pitfalls,
        })
    }

    pub(super) fn write<'a>(
        &'a self,
        draft: &mut Draft<'a>,
        lesson: &'a Lesson,
        verdict: &Verdict,
    ) -> Result<()> {
        if self.pitfalls.is_empty() {
            return Ok(());
        }
        draft.begin_section("pitfalls")?;
        // The greedy mutation is covered by the `greedy` chapter.
        for pitfall in self
            .pitfalls
            .iter()
            .filter(|pitfall| !matches!(pitfall.mutation, SolverMutation::Greedy))
        {
            let is_harmful = matches!(
                pitfall.effect,
                MutationEffect::WrongValue { .. } | MutationEffect::MoreCalls { .. }
            );
            if is_harmful || !draft.is_talk() {
                let key = format!("pitfall_{}", pitfall.key);
                let heading = draft.passages.get_line(&format!("{key}_heading"))?;
                draft.begin_topic(if draft.is_talk() {
                    format!("{} {heading}", draft.passages.get_line("pitfall")?)
                } else {
                    heading
                });
                draft.add_text(&key)?;
                draft.add_code(verdict.get_code(pitfall.key).filter(|_| is_harmful));
                draft.add_text(&format!("{key}_result"))?;
            }
        }
        if draft.is_talk() {
            draft.begin_slide("summary")?;
            draft.add_text("summary")?;
            draft.add(create_figure(lesson, Figure::Board));
            return draft.add_detail("perfect");
        }
        draft.begin_subsection("tests")?;
        draft.add_text("tests")?;
        draft.add_table("tests_table", Vec::new())
    }
}
