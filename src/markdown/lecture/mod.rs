//! A lecturer's own deck, in Marp's Markdown. Whatever the file contains is shown, or reported with its line.

mod builder;
mod comments;
mod directives;
mod figures;
mod html;
mod image_files;
mod image_syntax;
mod markdown;
mod math_spans;
mod reader;
mod text;

use std::fs::File;
use std::path::Path;

use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use self::figures::SolvedBlock;
use self::reader::ParsedLecture;
use crate::document::slides::Metadata;
use crate::document::slides::diagnostics::Diagnostics;
use crate::document::slides::slide::SlideContent;
use crate::document::{Deck, Look};
use crate::figure::Theme;
use crate::pattern::compile_regex;
use crate::request::Request;
use crate::{Error, Result, input};

/// A deck's source, with the lesson of each of its blocks.
pub struct Lecture {
    /// A block is `None` if it has an error.
    slides: Vec<(SlideContent, Vec<Option<SolvedBlock>>)>,
    metadata: Metadata,
    diagnostics: Diagnostics,
    theme: Theme,
}

impl Lecture {
    /// Reads the file and solves its blocks. The problems in it are reported together, when its deck is written.
    pub fn read(path: &Path, theme: Theme) -> Result<Self> {
        let source = input::read_text(
            File::open(path).map_err(Error::at(path))?,
            &path.to_string_lossy(),
        )?;
        let source: String = source
            .replace("\r\n", "\n")
            .replace('\r', "\n")
            .nfc()
            .collect();
        let source = restore_marker_spaces(&source);
        let ParsedLecture {
            slides,
            metadata,
            mut diagnostics,
        } = reader::parse(&source, path.parent().unwrap_or(Path::new("")));
        let results: Vec<Vec<_>> = slides
            .par_iter()
            .map(|(_, blocks)| blocks.par_iter().map(SolvedBlock::solve).collect())
            .collect();
        let mut solved_slides = Vec::new();
        for ((content, _), results) in slides.into_iter().zip(results) {
            let blocks = results.into_iter().map(|result| {
                result
                    .map_err(|(line, cause)| diagnostics.add_error(line, cause))
                    .ok()
            });
            solved_slides.push((content, blocks.collect()));
        }
        Ok(Self {
            slides: solved_slides,
            metadata: Metadata { source, ..metadata },
            diagnostics,
            theme,
        })
    }

    /// Its slides, with the images that they name.
    pub fn deck(&self, look: &Look) -> Result<Deck<'_>> {
        let mut diagnostics = self.diagnostics.clone();
        let mut slides = Vec::new();
        for (content, blocks) in &self.slides {
            slides.extend(figures::create_slides(
                content,
                blocks,
                look,
                &mut diagnostics,
            ));
        }
        let default_lesson;
        let lesson = match self
            .slides
            .iter()
            .flat_map(|(_, blocks)| blocks)
            .flatten()
            .find_map(|block| block.embed.lesson.to_ref().as_game())
        {
            Some(lesson) => lesson,
            None => {
                default_lesson = Request::default().lesson()?;
                &default_lesson
            }
        };
        Deck::from_lecture(
            slides,
            self.metadata.clone(),
            diagnostics,
            lesson,
            self.theme,
            look,
        )
    }
}

/// Some keyboards give a no-break space after `#`, which would make a heading or a list item plain text.
fn restore_marker_spaces(source: &str) -> String {
    let pattern = compile_regex(r"(?m)^([ \t]*(?:#{1,6}|[-*+>]|\d+[.)]))\u{a0}");
    pattern.replace_all(source, "$1 ").into_owned()
}
