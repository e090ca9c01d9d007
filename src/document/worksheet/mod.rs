//! A printable exercise, and its key as a separate file.

mod layout;
mod paper;

pub use paper::Paper;
use tera::context;

use super::look::Course;
use super::{Look, shell};
use crate::canvas::svg::Use;
use crate::canvas::write_glyph_definitions;
use crate::exercises::{Task, Tasks, create_exercises};
use crate::figure::{self, Scene, Theme};
use crate::lesson::Lesson;
use crate::words::typed;
use crate::{Error, Result};

/// Which of a worksheet's two files to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// The questions alone: no answer is in it, visible or not.
    Student,
    /// The questions with worked answers.
    Teacher,
}

/// The pages of one sheet or one key.
pub struct Worksheet {
    title: String,
    pages: Vec<Scene>,
    course: Course,
    theme: Theme,
    paper: Paper,
}

impl Worksheet {
    /// Lays out `tasks` for `lesson`. `variant` is the number printed on it, if it is one of several.
    pub fn new(
        tasks: &Tasks,
        lesson: &Lesson,
        audience: Audience,
        variant: Option<usize>,
        paper: Paper,
        look: &Look,
    ) -> Result<Self> {
        let kind = if audience == Audience::Student {
            "Worksheet"
        } else {
            "Answer key"
        };
        let label = variant.map_or(kind.to_owned(), |variant| format!("{kind} {variant}"));
        let course = look.course(lesson)?;
        let subject = lesson
            .options()
            .title
            .as_deref()
            .unwrap_or(lesson.problem().about().title);
        let parts = layout::parts(
            &create_exercises(lesson, tasks)?,
            audience,
            subject,
            paper.text_width(),
        )?;
        let pages = paper.pages(parts, &course, &label, audience);
        Ok(Self {
            title: format!("{label}: {}", lesson.title()),
            pages,
            course,
            theme: look.handout_theme(),
            paper,
        })
    }

    /// One PDF of them all. Each begins on a front, for printing on both sides.
    pub fn joined_pdf(sheets: &[Self]) -> Result<Vec<u8>> {
        let Some(first) = sheets.first() else {
            return Err(Error::Usage("there is no sheet to join".into()));
        };
        let blank = first.paper.blank_page();
        let pages = sheets.iter().flat_map(|sheet| {
            sheet
                .pages
                .iter()
                .chain((!sheet.pages.len().is_multiple_of(2)).then_some(&blank))
        });
        figure::pdf("All variants", pages, &first.theme)
    }

    /// One file that prints page for page like the PDF.
    pub fn html(&self) -> Result<String> {
        let rules = format!(
            "@page{{size:{};margin:0}}{}",
            self.paper.name(),
            include_str!("../../../templates/css/sheet.css")
        );
        let context = context! {
            title => &self.title,
            styles => &shell::fixed_styles(&self.theme, &rules),
            course => &self.course,
            glyphs => &write_glyph_definitions(&self.pages),
            pages => &self.pages.iter().map(|page| page.write_svg(&self.theme, Use::Inline)).collect::<Result<Vec<_>>>()?,
        };
        shell::LECTURE.render("sheet.html", &context)
    }

    /// A vector PDF.
    pub fn pdf(&self) -> Result<Vec<u8>> {
        figure::pdf(&self.title, self.pages.iter(), &self.theme)
    }
}

/// A line for each variant: its number, its piles, its value and the other short answers that are asked for.
pub fn keys_csv(lessons: &[Lesson], tasks: &Tasks) -> Result<Vec<u8>> {
    let is_short = |task: &Task| {
        *task != Task::Value
            && lessons
                .iter()
                .all(|lesson| task.short_answer(lesson).is_some())
    };
    let columns: Vec<_> = [Task::Value]
        .into_iter()
        .chain(tasks.0.iter().map(|&(task, _)| task).filter(is_short))
        .collect();
    let mut table = csv::Writer::from_writer(Vec::new());
    table
        .write_record(
            ["variant", "piles"]
                .into_iter()
                .chain(columns.iter().map(|task| task.name())),
        )
        .map_err(Error::render)?;
    for (variant, lesson) in (1..).zip(lessons) {
        let piles = typed(lesson.problem().piles(), " ");
        let answers = columns.iter().filter_map(|task| task.short_answer(lesson));
        table
            .write_record([format!("{variant}"), piles].into_iter().chain(answers))
            .map_err(Error::render)?;
    }
    table.into_inner().map_err(Error::render)
}
