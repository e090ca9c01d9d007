//! What a comment or the front matter does: it is a note, or it has directives for the slides.

use std::sync::Arc;

use super::builder::flatten_elements;
use super::directives::{self, Directive, LocalDirective, ParsedDirectives};
use super::image_syntax::ImageOptions;
use super::math_spans::PLACEHOLDER_START;
use super::reader::{Reader, create_image_use, find_intended_word, is_blank};
use crate::document::Deck;
use crate::document::content::{Alignment, Element, Inline, RichText};
use crate::document::slides::markdown::{FORMAT_VERSION, NOTE_ESCAPES};
use crate::document::slides::slide::{Background, BodyPart, SlideContent};
use crate::export::Image;
use crate::host::checksum;
use crate::words::{is_unprintable, quoted};

/// Comments that begin with these are for formatters and linters.
const TOOL_COMMENTS: [&str; 7] = [
    "prettier-ignore",
    "markdownlint-",
    "lint disable",
    "lint enable",
    "lint ignore",
    "cspell:",
    checksum::KEYWORD,
];

/// A local directive, with the Markdown or the file that it names already read.
#[derive(Clone)]
pub enum Setting {
    Plain(LocalDirective),
    Header(RichText),
    Footer(RichText),
    BackgroundImage(Option<Arc<Image>>),
}

impl Setting {
    fn has_same_key(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Plain(left), Self::Plain(right)) => {
                std::mem::discriminant(left) == std::mem::discriminant(right)
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

impl Reader<'_> {
    pub fn read_comment(&mut self, comment: &str) {
        let trimmed = comment.trim_matches('-').trim();
        if trimmed.starts_with(PLACEHOLDER_START) {
            return self.read_text(trimmed);
        }
        if trimmed == "fit" {
            self.slide.is_heading_fitted |= self.builder.is_in_heading() && is_blank(&self.slide);
            return;
        }
        if TOOL_COMMENTS
            .iter()
            .any(|prefix| trimmed.starts_with(prefix))
        {
            return;
        }
        if trimmed
            .lines()
            .next()
            .is_some_and(|first_line| first_line.trim() == "stonetrace")
        {
            return self.add_error(
                "in a deck, a block is in a stonetrace code fence, and not in a comment",
            );
        }
        // The first line has the indentation of the others, unless it shares its line with `<!--`.
        let yaml = if comment
            .trim_start_matches([' ', '\t', '-'])
            .starts_with('\n')
        {
            comment.trim_matches('-')
        } else {
            trimmed
        };
        let parsed = directives::parse_comment(yaml);
        if !parsed.directives.is_empty() {
            return self.apply_directives(parsed, comment);
        }
        if let Some((_, problem)) = parsed.problems.first() {
            self.add_notice(format!("this comment is kept as a note, because {problem}"));
        }
        // A class decides what a handout shows, so it applies even beside prose.
        let (class_lines, prose): (Vec<_>, Vec<_>) = trimmed
            .lines()
            .partition(|line| line.trim_start().starts_with("_class:"));
        self.apply_directives(
            directives::parse_comment(class_lines.last().unwrap_or(&"")),
            comment,
        );
        self.add_note(&prose.join("\n"));
    }

    fn add_note(&mut self, comment: &str) {
        let unescaped = NOTE_ESCAPES
            .iter()
            .rev()
            .fold(comment.to_owned(), |note, (text, escape)| {
                note.replace(escape, text)
            });
        let lines: Vec<_> = unescaped
            .lines()
            .map(|line| line.replace(is_unprintable, " ").trim().to_owned())
            .collect();
        self.slide.notes.extend(
            lines
                .split(String::is_empty)
                .filter(|paragraph| !paragraph.is_empty())
                .map(|paragraph| paragraph.join("\n")),
        );
    }

    /// `source` begins on the current line.
    pub fn apply_directives(&mut self, parsed: ParsedDirectives, source: &str) {
        let first_line = self.line;
        let problems = parsed.problems.into_iter().map(|(key, problem)| {
            (
                key,
                Directive::Skipped(format!("{problem}, and is skipped")),
            )
        });
        for (key, directive) in parsed.directives.into_iter().chain(problems) {
            self.line = first_line
                + source
                    .lines()
                    .position(|line| line.trim_start().starts_with(&key))
                    .unwrap_or(0);
            match directive {
                Directive::HeadingDivider(levels) => self.requested_divider_levels = levels,
                Directive::Language(language) => self.output.metadata.language = Some(language),
                Directive::Title(title) => {
                    self.output.metadata.title = Some(title.replace(is_unprintable, " "))
                }
                Directive::FormatVersion(version) if version > FORMAT_VERSION => {
                    self.add_error(format!("this file has format {version}, and this release reads formats up to {FORMAT_VERSION}"));
                }
                Directive::FormatVersion(version) => self.is_format_1 = version <= 1,
                Directive::Local(directive, is_spot) => {
                    let setting = self.resolve_directive(directive);
                    let settings = if is_spot {
                        &mut self.spot_settings
                    } else {
                        &mut self.inherited_settings
                    };
                    settings.retain(|earlier| !earlier.has_same_key(&setting));
                    settings.push(setting);
                }
                Directive::Skipped(reason) => self.add_notice(reason),
                Directive::Redundant => {}
            }
        }
        self.line = first_line;
    }

    fn resolve_directive(&mut self, directive: LocalDirective) -> Setting {
        match directive {
            LocalDirective::Header(source) => Setting::Header(self.read_margin(&source)),
            LocalDirective::Footer(source) => Setting::Footer(self.read_margin(&source)),
            LocalDirective::BackgroundImage(url) => {
                Setting::BackgroundImage(url.and_then(|url| self.load_image(&url, true)))
            }
            LocalDirective::Class(ref names) => {
                names.iter().for_each(|name| self.check_class(name));
                Setting::Plain(directive)
            }
            _ => Setting::Plain(directive),
        }
    }

    fn check_class(&mut self, name: &str) {
        // A misspelt `question` would put the question on the handout.
        if let Some(intended) =
            find_intended_word(name, &["question"]).filter(|_| name != "questions")
        {
            return self.add_error(format!(
                "there is no class {}; write {intended}",
                quoted(name)
            ));
        }
        if !directives::is_known_class(name) {
            let hint = find_intended_word(name, &Deck::SECTIONS)
                .map(|section| format!("; the section is called {section}"));
            self.add_notice(format!(
                "the class {} has no effect{}",
                quoted(name),
                hint.unwrap_or_default()
            ));
        }
    }

    /// The Markdown of a header or a footer, as one line.
    fn read_margin(&mut self, source: &str) -> RichText {
        let (outer_builder, line) = (std::mem::take(&mut self.builder), self.line);
        self.is_in_margin = true;
        // The tag keeps `1. Introduction` from being a list.
        self.read_markdown(&format!("<span></span>{}", source.replace('\n', " ")), line);
        self.builder.close_all();
        self.is_in_margin = false;
        let text = flatten_elements(&std::mem::replace(&mut self.builder, outer_builder).finished);
        let space = Inline::Text(" ".into(), Default::default());
        RichText(
            text.0
                .into_iter()
                .map(|inline| {
                    if matches!(inline, Inline::LineBreak) {
                        space.clone()
                    } else {
                        inline
                    }
                })
                .collect(),
        )
    }

    pub fn apply_settings(&mut self, slide: &mut SlideContent) {
        let (mut image, mut image_options) = (None, ImageOptions::default());
        for setting in self
            .inherited_settings
            .iter()
            .cloned()
            .chain(self.spot_settings.drain(..))
        {
            match setting {
                Setting::Header(text) => slide.header = text,
                Setting::Footer(text) => slide.footer = text,
                Setting::BackgroundImage(own) => image = own,
                Setting::Plain(LocalDirective::BackgroundSize(keywords)) => {
                    image_options = ImageOptions::parse(&format!("bg {keywords}"))
                }
                Setting::Plain(LocalDirective::Color(color)) => slide.colors.text = color,
                Setting::Plain(LocalDirective::BackgroundColor(color)) => {
                    slide.colors.background = color
                }
                Setting::Plain(LocalDirective::Paginate(pagination)) => {
                    slide.pagination = pagination
                }
                Setting::Plain(LocalDirective::Class(names)) => {
                    let has_class = |class: &str| names.iter().any(|name| name == class);
                    slide.section = Deck::SECTIONS
                        .into_iter()
                        .find(|section| has_class(section))
                        .unwrap_or_default()
                        .into();
                    slide.is_question = has_class("question");
                    slide.is_centered = has_class("lead");
                    slide.colors.is_inverted = has_class("invert");
                }
                Setting::Plain(_) => {}
            }
        }
        let images = Vec::from_iter(image.map(|image| {
            (
                create_image_use(image, &image_options),
                image_options.size.unwrap_or_default(),
            )
        }));
        slide.backgrounds.push(Background {
            images,
            ..Background::default()
        });
        for part in slide.body.iter_mut().filter(|_| slide.is_centered) {
            let BodyPart::Text(elements) = part else {
                continue;
            };
            for element in elements {
                if let Element::Paragraph(_, alignment) | Element::Heading(_, _, alignment) =
                    element
                {
                    *alignment = Alignment::Center;
                }
            }
        }
    }
}
