//! Formatted text and the blocks made of it, as slides and worksheets lay them out.

use std::fmt;
use std::sync::Arc;

use crate::Result;
use crate::canvas::Ink;
use crate::export::Image;
use crate::math::{Formula, MathMode, Script, TypesetFormula, notation};
use crate::messages::{Span, Text};
use crate::outline::{self, Block, Snippet};

/// Ten times the width of a slide.
const MAX_LENGTH_PIXELS: f32 = 12_800.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Style {
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_underlined: bool,
    pub is_struck: bool,
    pub is_code: bool,
    pub is_highlighted: bool,
    pub is_small: bool,
    pub script: Script,
    pub ink: Option<Ink>,
    /// A URL, or `#` and the number or the heading's slug of a slide.
    pub link: Option<Arc<str>>,
}

impl Style {
    /// The colour of the text, if it is not that of the text around it.
    pub fn get_ink(&self) -> Option<Ink> {
        self.ink.or(self.link.as_ref().map(|_| Ink::First))
    }
}

#[derive(Clone)]
pub enum Inline {
    Text(String, Style),
    Math(Arc<TypesetFormula>, Style),
    Image(Arc<ImageUse>, Style),
    LineBreak,
}

impl Inline {
    pub fn get_style(&self) -> Option<&Style> {
        match self {
            Self::Text(_, style) | Self::Math(_, style) | Self::Image(_, style) => Some(style),
            Self::LineBreak => None,
        }
    }
}

/// One occurrence of an image.
pub struct ImageUse {
    pub image: Arc<Image>,
    pub description: String,
    pub width: Option<Length>,
    pub height: Option<Length>,
    /// From 0 to 1.
    pub opacity: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Pixels(f32),
    /// A share of the available length, from 0 to 1.
    Fraction(f32),
}

impl Length {
    /// A positive CSS length or percentage. A bare number is in pixels, and an em is as in Marp's default theme.
    pub fn parse(text: &str) -> Option<Self> {
        let unit = text
            .trim_start_matches(|character: char| character.is_ascii_digit() || character == '.');
        let number = text[..text.len() - unit.len()]
            .parse::<f32>()
            .ok()
            .filter(|number| *number > 0.0)?;
        let pixels_per_unit = match unit {
            "%" => return Some(Self::Fraction((number / 100.0).clamp(0.001, 10.0))),
            "" | "px" => 1.0,
            "pt" => 4.0 / 3.0,
            "mm" => 9.6 / 2.54,
            "pc" | "ch" | "ex" => 16.0,
            "em" | "rem" => 29.0,
            "cm" => 96.0 / 2.54,
            "in" => 96.0,
            _ => return None,
        };
        Some(Self::Pixels(
            (number * pixels_per_unit).clamp(1.0, MAX_LENGTH_PIXELS),
        ))
    }
}

impl ImageUse {
    /// Its size in a box of size `available`. With one side given, the other keeps the aspect ratio.
    pub fn compute_size(&self, available: (f32, f32)) -> (f32, f32) {
        let resolve = |length: Option<Length>, available: f32| match length? {
            Length::Pixels(pixels) => Some(pixels),
            Length::Fraction(fraction) => Some(fraction * available),
        };
        let (width, height) = self.image.size;
        match (
            resolve(self.width, available.0),
            resolve(self.height, available.1),
        ) {
            (Some(given_width), Some(given_height)) => (given_width, given_height),
            (Some(given_width), None) => (given_width, height * given_width / width),
            (None, Some(given_height)) => (width * given_height / height, given_height),
            (None, None) => (width, height),
        }
    }
}

/// The contents of a paragraph, a heading or a table cell. It displays as plain text.
#[derive(Clone, Default)]
pub struct RichText(pub Vec<Inline>);

impl RichText {
    pub fn from_plain(text: &str) -> Self {
        let mut rich_text = Self::default();
        rich_text.push_text(text, &Style::default());
        rich_text
    }

    /// Players' names become bold, and notation becomes mathematics.
    pub fn from_prose(text: &Text) -> Result<Self> {
        let mut rich_text = Self::default();
        for span in &text.0 {
            match span {
                Span::Plain(words) => rich_text.push_text(words, &Style::default()),
                Span::First(name) | Span::Second(name) | Span::Strong(name) => {
                    rich_text.push_text(
                        name,
                        &Style {
                            is_bold: true,
                            ..Style::default()
                        },
                    );
                }
                Span::Formula(source) => {
                    let formula = Formula::parse_standalone(
                        &notation::convert_to_tex(source),
                        MathMode::Inline,
                    )?;
                    rich_text
                        .0
                        .push(Inline::Math(formula.typeset()?, Style::default()));
                }
            }
        }
        Ok(rich_text)
    }

    pub fn push_text(&mut self, text: &str, style: &Style) {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(Inline::Text(last, last_style)) if last_style == style => *last += text,
            _ => self.0.push(Inline::Text(text.to_owned(), style.clone())),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for RichText {
    fn fmt(&self, output: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|inline| match inline {
            Inline::Text(text, _) => output.write_str(text),
            Inline::Math(math, _) => write!(output, "{}", math.formula),
            Inline::Image(image, _) => output.write_str(&image.description),
            Inline::LineBreak => output.write_str(" "),
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Alignment {
    #[default]
    Left,
    Center,
    Right,
}

impl Alignment {
    /// The offset of something of width `width` within `available`.
    pub fn compute_offset(self, width: f32, available: f32) -> f32 {
        let slack = (available - width).max(0.0);
        match self {
            Self::Left => 0.0,
            Self::Center => slack / 2.0,
            Self::Right => slack,
        }
    }
}

#[derive(Clone)]
pub enum Element {
    Paragraph(RichText, Alignment),
    /// The level is from 1 to 6.
    Heading(u8, RichText, Alignment),
    Math(Arc<TypesetFormula>),
    Code(Code),
    Table(Table),
    List(List),
    Quote(Vec<Element>),
    Rule,
}

#[derive(Clone)]
pub struct Code {
    pub snippets: Vec<Snippet>,
    /// Whether keywords, numbers and comments are marked.
    pub is_highlighted: bool,
}

#[derive(Clone, Default)]
pub struct Table {
    /// One for each column.
    pub alignments: Vec<Alignment>,
    pub rows: Vec<TableRow>,
}

#[derive(Clone, Default)]
pub struct TableRow {
    pub kind: RowKind,
    /// One for each column.
    pub cells: Vec<RichText>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum RowKind {
    Header,
    #[default]
    Body,
    Emphasized,
}

#[derive(Clone)]
pub struct List {
    /// The number of the first item; `None` for bullets.
    pub start: Option<u32>,
    /// Whether the HTML deck reveals its items one at a time.
    pub is_incremental: bool,
    pub items: Vec<ListItem>,
}

#[derive(Clone, Default)]
pub struct ListItem {
    /// For an item of a task list, whether it is checked.
    pub checkbox: Option<bool>,
    pub elements: Vec<Element>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Marker {
    Bullet,
    Checkbox(bool),
    Number(u32),
}

impl List {
    pub fn get_marker(&self, index: usize) -> Marker {
        match (self.items[index].checkbox, self.start) {
            (Some(is_checked), _) => Marker::Checkbox(is_checked),
            (None, Some(start)) => Marker::Number(start.saturating_add(index as u32)),
            (None, None) => Marker::Bullet,
        }
    }
}

impl fmt::Display for Marker {
    fn fmt(&self, output: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bullet => output.write_str("•"),
            Self::Checkbox(is_checked) => output.write_str(if *is_checked { "☑" } else { "☐" }),
            Self::Number(value) => write!(output, "{value}."),
        }
    }
}

impl Element {
    /// The elements for a block of the outline; none for a figure or a note.
    pub fn from_block(block: &Block) -> Result<Vec<Self>> {
        Ok(match block {
            Block::Text(text) => vec![Self::Paragraph(
                RichText::from_prose(text)?,
                Alignment::Left,
            )],
            Block::Formulas(formulas) => formulas
                .iter()
                .map(|formula| formula.clone().typeset().map(Self::Math))
                .collect::<Result<_>>()?,
            Block::Code(snippets) => vec![Self::Code(Code {
                snippets: snippets.clone(),
                is_highlighted: true,
            })],
            Block::Table(table) => vec![Self::Table(convert_table(table)?)],
            _ => Vec::new(),
        })
    }
}

fn convert_table(table: &outline::Table) -> Result<Table> {
    let convert_row = |kind, cells: &[Text]| {
        Ok(TableRow {
            kind,
            cells: cells
                .iter()
                .map(RichText::from_prose)
                .collect::<Result<_>>()?,
        })
    };
    let mut rows = vec![convert_row(RowKind::Header, &table.head)?];
    for (index, cells) in table.rows.iter().enumerate() {
        let kind = if table.marked.contains(&index) {
            RowKind::Emphasized
        } else {
            RowKind::Body
        };
        rows.push(convert_row(kind, cells)?);
    }
    Ok(Table {
        alignments: vec![Alignment::Left; table.head.len()],
        rows,
    })
}
