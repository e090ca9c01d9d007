//! The sections of a game's lesson. Each chapter computes its facts, as typed values with their evidence, and
//! writes its blocks. Templates only format the facts.

pub(crate) mod game;
pub mod greedy;
pub mod idea;
pub mod memo;
pub(crate) mod model;
pub(crate) mod pictures;
pub mod pitfalls;
mod rows;
mod solver;
pub mod table;
mod try_it;

use std::ops::RangeInclusive;

use serde::Serialize;
use tera::{Context, context};

use self::greedy::GreedyChapter;
use self::idea::IdeaChapter;
use self::memo::MemoChapter;
use self::pictures::create_piles_picture;
use self::pitfalls::PitfallsChapter;
use self::table::TableChapter;
use crate::lesson::Lesson;
use crate::messages::{Script, Verdict};
use crate::outline::{Draft, Medium, Outline};
use crate::{Error, Result};

/// The id of each section, in order.
pub(crate) const SECTIONS: [&str; 8] = [
    "game", "try", "greedy", "idea", "solver", "table", "memo", "pitfalls",
];

/// The chapters that have facts. The templates see all of them in one namespace.
#[derive(Serialize)]
struct Chapters {
    #[serde(flatten)]
    greedy: GreedyChapter,
    #[serde(flatten)]
    idea: IdeaChapter,
    #[serde(flatten)]
    table: TableChapter,
    #[serde(flatten)]
    memo: MemoChapter,
    #[serde(flatten)]
    pitfalls: PitfallsChapter,
}

impl Chapters {
    fn new(lesson: &Lesson) -> Result<Self> {
        Ok(Self {
            pitfalls: PitfallsChapter::new(lesson)?,
            greedy: GreedyChapter::new(lesson),
            idea: IdeaChapter::new(lesson)?,
            table: TableChapter::new(lesson)?,
            memo: MemoChapter::new(lesson)?,
        })
    }
}

/// A lesson with the facts of its chapters, from which an outline for any medium is created.
pub(crate) struct Walkthrough<'a> {
    pub lesson: &'a Lesson,
    pub verdict: Verdict,
    chapters: Chapters,
}

impl<'a> Walkthrough<'a> {
    pub fn new(lesson: &'a Lesson) -> Result<Self> {
        // The templates are parsed while the facts are computed.
        let create_verdict = || Verdict::new(lesson).inspect(|_| _ = Script::Story.get_template());
        let (chapters, verdict) = rayon::join(|| Chapters::new(lesson), create_verdict);
        Ok(Self {
            lesson,
            chapters: chapters?,
            verdict: verdict?,
        })
    }

    /// Omits every other row on which a strategy or a program fails, so that the reader can search for one.
    pub fn hide_counterexamples(&mut self) {
        self.chapters.greedy = GreedyChapter::default();
        self.chapters.pitfalls = PitfallsChapter::default();
    }

    /// A talk shows the given `steps` of the solver, or representative ones if `steps` is empty.
    pub fn create_outline(
        &self,
        medium: Medium,
        steps: &[RangeInclusive<usize>],
    ) -> Result<Outline<'_>> {
        let (lesson, verdict, chapters) = (self.lesson, &self.verdict, &self.chapters);
        let trace = lesson.trace()?;
        let steps = solver::select_steps(trace, medium, steps)?;
        let mut facts = Context::from_serialize(chapters).map_err(Error::template)?;
        facts.extend(context! { method => &trace.method, steps => &trace.events.len() });
        let scripts = if medium == Medium::Talk {
            &[Script::Story, Script::Slides][..]
        } else {
            &[Script::Story]
        };
        let mut draft = Draft::new(medium, verdict.render_passages(scripts, facts)?);
        if draft.is_talk() {
            draft.add_text("subtitle")?;
            draft.add(create_piles_picture(lesson));
        }
        draft.add_detail("lede")?;
        let opening = draft.take_blocks();
        game::write(&mut draft, lesson)?;
        try_it::write(&mut draft, lesson)?;
        chapters.greedy.write(&mut draft, lesson)?;
        chapters.idea.write(&mut draft, lesson, verdict)?;
        solver::write(&mut draft, lesson, verdict, &steps)?;
        chapters.table.write(&mut draft, lesson)?;
        chapters.memo.write(&mut draft, lesson)?;
        chapters.pitfalls.write(&mut draft, lesson, verdict)?;
        Ok(Outline {
            title: lesson.title(),
            subject: lesson.options().title.as_ref().map(|_| lesson.subject()),
            opening,
            sections: draft.into_sections(),
        })
    }
}

/// Returns a draft for blocks that are embedded in another document, outside any section.
fn create_panel_draft<'a>(verdict: &Verdict) -> Draft<'a> {
    Draft::new(Medium::Reading, verdict.get_passages().clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::game::Problem;
    use crate::games;
    use crate::lesson::Options;

    fn list_section_ids(walkthrough: &Walkthrough, medium: Medium) -> Vec<&'static str> {
        let outline = walkthrough.create_outline(medium, &[]).unwrap();
        outline.sections.iter().map(|section| section.id).collect()
    }

    #[test]
    fn the_chapters_are_written_in_the_order_of_sections() {
        let game = games::find(None, None, None).unwrap();
        let problem = Problem::new(game, vec![2, 7, 9, 4, 4]).unwrap();
        let lesson = Lesson::new(problem, Options::default()).unwrap();
        let mut walkthrough = Walkthrough::new(&lesson).unwrap();
        assert_eq!(list_section_ids(&walkthrough, Medium::Reading), SECTIONS);
        assert_eq!(list_section_ids(&walkthrough, Medium::Talk), SECTIONS);
        walkthrough.hide_counterexamples();
        assert!(!list_section_ids(&walkthrough, Medium::Reading).contains(&"pitfalls"));
    }
}
