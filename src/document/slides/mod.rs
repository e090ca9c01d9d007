//! A 16:9 deck, and the formats that it can be written in.

mod beamer;
pub(crate) mod diagnostics;
mod generated;
mod html;
mod layout;
pub(crate) mod markdown;
mod pdf;
mod pptx;
pub(crate) mod slide;

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::diagnostics::Diagnostics;
use self::layout::SlideLayout;
use self::slide::Slide;
use super::Look;
use super::look::{Course, Themes};
use crate::chapters::{SECTIONS, Walkthrough};
use crate::export::LinkTarget;
use crate::figure::step::LEAST_SLIDE_TEXT;
use crate::figure::{Format, Scene, Theme};
use crate::lesson::Lesson;
use crate::outline::Medium;
use crate::words::quoted;
use crate::{Error, Result};

/// An output format.
struct Writer {
    /// The first is the usual one.
    extensions: &'static [&'static str],
    /// The least font size in a figure, in pixels of the slide.
    min_label_size: f32,
    font_use: FontUse,
    write: fn(&Presentation) -> Result<DeckFiles>,
}

/// What a format sets in the bundled font. The viewer's fonts set the rest.
#[derive(Clone, Copy, PartialEq)]
enum FontUse {
    None,
    Figures,
    AllText,
}

/// Named, so that a program which writes only HTML links no other writer.
const HTML_WRITER: Writer = Writer {
    extensions: &["html", "htm"],
    min_label_size: LEAST_SLIDE_TEXT,
    font_use: FontUse::None,
    write: html::write,
};
const WRITERS: [Writer; 5] = [
    HTML_WRITER,
    Writer {
        extensions: &["pdf"],
        min_label_size: LEAST_SLIDE_TEXT,
        font_use: FontUse::AllText,
        write: pdf::write,
    },
    Writer {
        extensions: &["pptx"],
        min_label_size: LEAST_SLIDE_TEXT,
        font_use: FontUse::Figures,
        write: pptx::write,
    },
    Writer {
        extensions: &["tex"],
        min_label_size: beamer::MIN_LABEL_SIZE,
        font_use: FontUse::AllText,
        write: beamer::write,
    },
    Writer {
        extensions: &["md"],
        min_label_size: LEAST_SLIDE_TEXT,
        font_use: FontUse::None,
        write: markdown::write,
    },
];
const HANDOUT_WRITER: Writer = Writer {
    extensions: &["pdf"],
    min_label_size: LEAST_SLIDE_TEXT,
    font_use: FontUse::AllText,
    write: pdf::write_handout,
};

/// The input of a writer.
struct Presentation<'a> {
    title: &'a str,
    language: &'a str,
    slides: Vec<SlideLayout<'a>>,
    course: &'a Course,
    theme: Theme,
    /// The file that is being written.
    output_path: &'a Path,
}

impl Presentation<'_> {
    /// `None` for a link to a slide that is not in this deck.
    fn resolve_link<'l>(&self, link: &'l str) -> Option<LinkTarget<'l>> {
        let Some(anchor) = link.strip_prefix('#') else {
            return Some(LinkTarget::Url(link));
        };
        let has_anchor =
            |layout: &SlideLayout| layout.slide.content.anchors.iter().any(|own| own == anchor);
        self.slides
            .iter()
            .position(has_anchor)
            .map(LinkTarget::Page)
    }
}

/// A deck in one format.
#[derive(Default)]
#[non_exhaustive]
pub struct DeckFiles {
    /// The contents of the deck's file.
    pub contents: Vec<u8>,
    /// The directory of `images`, beside the deck's file. Only Beamer has one.
    pub image_directory: Option<PathBuf>,
    /// The name and the contents of each image that the deck's file refers to.
    pub images: Vec<(String, Vec<u8>)>,
    /// Like [`Deck::list_notices`], for what concerns only this format.
    pub notices: Vec<String>,
}

impl From<Vec<u8>> for DeckFiles {
    fn from(contents: Vec<u8>) -> Self {
        Self {
            contents,
            ..Self::default()
        }
    }
}

/// What a lecturer's file says about the whole deck.
#[derive(Clone, Default)]
pub(crate) struct Metadata {
    pub title: Option<String>,
    pub language: Option<String>,
    /// The directory of the file.
    pub directory: PathBuf,
    /// The text of the file.
    pub source: String,
}

/// A lesson, or a lecturer's own file, as slides.
pub struct Deck<'a> {
    source: Source<'a>,
    metadata: Metadata,
    diagnostics: Diagnostics,
    skipped_sections: Vec<&'static str>,
    course: Course,
    theme: Theme,
    course_themes: Themes,
}

enum Source<'a> {
    Lesson(Box<Walkthrough<'a>>, Vec<RangeInclusive<usize>>),
    Lecture(Vec<Slide<'a>>),
}

impl<'a> Deck<'a> {
    /// The id of each section, in order.
    pub const SECTIONS: [&'static str; 8] = SECTIONS;

    /// `steps` are the ranges of the solver's steps to show. With none, the deck shows a few representative steps.
    pub fn new(
        lesson: &'a Lesson,
        steps: impl IntoIterator<Item = RangeInclusive<usize>>,
        theme: Theme,
        look: &Look,
    ) -> Result<Self> {
        Self::from_source(
            Source::Lesson(Box::new(Walkthrough::new(lesson)?), Vec::from_iter(steps)),
            lesson,
            theme,
            look,
        )
    }

    /// The course's templates are rendered for `lesson`. The errors in `diagnostics` are returned when the
    /// deck is written, together with those of the layout.
    pub(crate) fn from_lecture(
        slides: Vec<Slide<'a>>,
        metadata: Metadata,
        diagnostics: Diagnostics,
        lesson: &Lesson,
        theme: Theme,
        look: &Look,
    ) -> Result<Self> {
        Ok(Self {
            metadata,
            diagnostics,
            ..Self::from_source(Source::Lecture(slides), lesson, theme, look)?
        })
    }

    fn from_source(source: Source<'a>, lesson: &Lesson, theme: Theme, look: &Look) -> Result<Self> {
        Ok(Self {
            source,
            metadata: Metadata::default(),
            diagnostics: Diagnostics::default(),
            skipped_sections: Vec::new(),
            course: look.course(lesson)?,
            theme: look.recoloured(theme),
            course_themes: look.themes,
        })
    }

    /// Leaves out the sections for whose id `is_included` is false. The title stays.
    pub fn keep(&mut self, is_included: impl Fn(&str) -> bool) {
        self.skipped_sections
            .extend(SECTIONS.into_iter().filter(|id| !is_included(id)));
    }

    /// What a lecturer's file contains that the deck does not show as Marp does, each with its line.
    pub fn list_notices(&self) -> Vec<String> {
        self.diagnostics.list_notices()
    }

    /// The usual file ending of each format.
    pub fn endings() -> impl Iterator<Item = &'static str> {
        WRITERS.iter().map(|writer| writer.extensions[0])
    }

    /// The contents of a file with this ending. A Beamer deck names its images relative to the lecturer's file.
    pub fn encode(&self, ending: &str) -> Result<Vec<u8>> {
        let files = self.export(&self.metadata.directory.join(format!("slides.{ending}")))?;
        match files.images.first() {
            Some((name, _)) => Err(Error::Usage(format!(
                "the deck needs the converted image {name}, which only Deck::export returns"
            ))),
            None => Ok(files.contents),
        }
    }

    /// The files of a deck that is to be saved as `path`, whose extension selects the format.
    pub fn export(&self, path: &Path) -> Result<DeckFiles> {
        let extension = Format::ending(path);
        let Some(writer) = WRITERS
            .iter()
            .find(|writer| writer.extensions.contains(&extension.as_str()))
        else {
            let known: Vec<_> = Self::endings().map(|ending| format!(".{ending}")).collect();
            return Err(Error::Usage(format!(
                "a deck's file must end in one of {}",
                known.join(", ")
            )));
        };
        self.write(writer, path)
    }

    /// One file that works offline, with keyboard control and speaker's notes.
    pub fn html(&self) -> Result<String> {
        String::from_utf8(self.write(&HTML_WRITER, Path::new(""))?.contents).map_err(Error::render)
    }

    /// A PDF with three slides on each A4 page, and no question for the class.
    pub fn handout(&self) -> Result<Vec<u8>> {
        Ok(self.write(&HANDOUT_WRITER, Path::new(""))?.contents)
    }

    fn write(&self, writer: &Writer, output_path: &Path) -> Result<DeckFiles> {
        let all_slides = match &self.source {
            Source::Lesson(walkthrough, steps) => {
                &generated::create_slides(walkthrough.create_outline(Medium::Talk, steps)?)?
            }
            Source::Lecture(slides) => slides,
        };
        let first_heading = all_slides
            .iter()
            .map(|slide| slide.content.get_title())
            .find(|title| !title.is_empty());
        let title = self.metadata.title.clone().or(first_heading);
        let is_kept = |slide: &&Slide| {
            !self
                .skipped_sections
                .contains(&slide.content.section.as_str())
        };
        let slides = self.lay_out(
            &all_slides.iter().filter(is_kept).collect::<Vec<_>>(),
            writer,
        )?;
        if slides.is_empty() {
            return Err(Error::Usage("the deck has no slide".into()));
        }
        (writer.write)(&Presentation {
            title: title.as_deref().unwrap_or("Slides"),
            language: self.metadata.language.as_deref().unwrap_or("en"),
            slides,
            course: &self.course,
            theme: self.theme,
            output_path,
        })
    }

    /// The error lists every problem of a lecturer's file.
    fn lay_out<'s>(
        &self,
        slides: &[&'s Slide<'s>],
        writer: &Writer,
    ) -> Result<Vec<SlideLayout<'s>>> {
        let lay_out_slide = |(slide, page_number): (&&'s Slide<'s>, Option<usize>)| {
            let theme = slide.content.select_theme(self.theme, self.course_themes);
            layout::lay_out(
                slide,
                theme,
                &self.course,
                page_number,
                writer.min_label_size,
            )
        };
        let page_numbers =
            slide::assign_page_numbers(slides.iter().map(|slide| slide.content.pagination));
        let results: Vec<Result<_>> = slides
            .par_iter()
            .zip(page_numbers)
            .map(lay_out_slide)
            .collect();
        let mut diagnostics = self.diagnostics.clone();
        let mut layouts = Vec::new();
        for (slide, result) in slides.iter().zip(results) {
            match (result, slide.content.line) {
                (Ok(layout), Some(line)) => {
                    layout
                        .overflows
                        .iter()
                        .for_each(|cause| diagnostics.add_error(line, cause));
                    if let Some((character, cause)) =
                        describe_missing_characters(&layout, writer.font_use)
                    {
                        // A header or a footer is defined above the slide.
                        let lines = (1..).zip(self.metadata.source.lines());
                        let found = lines
                            .clone()
                            .skip(line - 1)
                            .chain(lines)
                            .find(|(_, text)| text.contains(character));
                        diagnostics.add_error(found.map_or(line, |(number, _)| number), cause);
                    }
                    layouts.push(layout);
                }
                // A generated slide has no author to correct an overflow.
                (Ok(layout), None) => match describe_missing_characters(&layout, writer.font_use) {
                    Some((_, cause)) => return Err(Error::Usage(cause)),
                    None => layouts.push(layout),
                },
                (Err(error), Some(line)) => diagnostics.add_error(line, error),
                (Err(error), None) => return Err(error),
            }
        }
        diagnostics.check().map(|()| layouts)
    }
}

/// The first character of the slide that the format cannot show, and a message that names them all.
fn describe_missing_characters(layout: &SlideLayout, font_use: FontUse) -> Option<(char, String)> {
    let scenes: Vec<_> = match font_use {
        FontUse::None => return None,
        FontUse::Figures => layout.iter_figures().map(|figure| &figure.scene).collect(),
        FontUse::AllText => layout.iter_scenes().collect(),
    };
    let mut seen = HashSet::new();
    let missing: String = scenes
        .into_iter()
        .flat_map(Scene::iter_missing_characters)
        .filter(|character| seen.insert(*character))
        .collect();
    let alternatives = if font_use == FontUse::Figures {
        ".html"
    } else {
        ".html or .pptx"
    };
    let cause = format!(
        "the bundled font, DejaVu Sans, has no {}; change that text, or write {alternatives}, which the viewer's fonts show",
        quoted(&missing)
    );
    Some((missing.chars().next()?, cause))
}
