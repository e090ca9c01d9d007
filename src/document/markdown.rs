//! Blocks as what survives where scripts are stripped: images, tables and prose.

use crate::Result;
use crate::canvas::Font;
use crate::canvas::svg::Use;
use crate::figure::{Room, Scene, Theme};
use crate::math::Formula;
use crate::messages::{Span, Text};
use crate::outline::{Block, CaptionedFigure, Outline, Role, Snippet, Step, Table};
use crate::words::counted;

/// A host shrinks an image to its column, which is about this wide.
pub(super) const COLUMN: Room = Room::of((830.0, 1100.0), 11.0);

pub(super) struct Markdown<'a> {
    pub paragraphs: Vec<String>,
    /// Takes an SVG file, and returns the address to link to.
    pub store: &'a mut dyn FnMut(String) -> String,
    /// With none, each image turns dark with the page that it is on.
    pub theme: Option<Theme>,
}

impl Markdown<'_> {
    pub fn article(&mut self, outline: &Outline) -> Result<()> {
        self.blocks(&outline.opening)?;
        for section in &outline.sections {
            self.paragraphs
                .push(format!("## {}", escaped(&section.heading)));
            for topic in &section.topics {
                self.paragraphs.extend(
                    topic
                        .heading
                        .iter()
                        .map(|heading| format!("### {}", escaped(heading))),
                );
                self.blocks(&topic.blocks)?;
            }
        }
        Ok(())
    }

    pub fn blocks(&mut self, blocks: &[Block]) -> Result<()> {
        for block in blocks {
            match block {
                Block::Text(text) => self.paragraphs.push(line(text)),
                Block::Formulas(formulas) => formulas
                    .iter()
                    .try_for_each(|formula| self.write_formula(formula))?,
                Block::Code(snippets) => snippets.iter().for_each(|snippet| self.code(snippet)),
                Block::Table(table) => self.paragraphs.push(self::table(table)),
                Block::Figure(exhibit) => self.figure(exhibit)?,
                Block::Views(views) => views
                    .iter()
                    .try_for_each(|(_, exhibit)| self.figure(exhibit))?,
                Block::Steps(steps) => self.paragraphs.push(self::steps(steps)),
                Block::Live(..) | Block::Question(_) | Block::Note(_) => {}
            }
        }
        Ok(())
    }

    fn code(&mut self, Snippet { role, lines }: &Snippet) {
        self.paragraphs
            .extend((*role != Role::Plain).then(|| format!("{}:", role.label())));
        self.paragraphs
            .push(format!("```python\n{}\n```", lines.join("\n")));
    }

    /// As an image, because most Markdown hosts typeset no mathematics without an extension.
    fn write_formula(&mut self, formula: &Formula) -> Result<()> {
        let scene = formula.clone().typeset()?.boxes[0].to_scene(Font::new(16.0));
        self.write_image(
            &Scene {
                description: formula.to_string(),
                ..scene
            }
            .padded(6.0),
        )
    }

    fn write_image(&mut self, scene: &Scene) -> Result<()> {
        let address = (self.store)(scene.to_image_svg(self.theme.as_ref(), Use::Kept)?);
        self.paragraphs
            .push(format!("![{}]({address})", escaped(&scene.description)));
        Ok(())
    }

    fn figure(&mut self, exhibit: &CaptionedFigure) -> Result<()> {
        self.paragraphs.extend(
            exhibit
                .caption
                .iter()
                .map(line)
                .chain(exhibit.transcript.iter().map(table)),
        );
        let mut drawing = exhibit.picture.drawing(COLUMN)?;
        let notes = std::mem::take(&mut drawing.notes);
        self.write_image(&drawing.with_notes().padded(14.0))?;
        self.paragraphs
            .extend((!notes.is_empty()).then(|| format!("*{}*", escaped(&notes.join(" ")))));
        Ok(())
    }
}

fn line(text: &Text) -> String {
    let span = |span: &Span| match span {
        Span::Plain(words) => escaped(words),
        Span::First(name) | Span::Second(name) | Span::Strong(name) => {
            format!("**{}**", escaped(name))
        }
        Span::Formula(notation) => format!("`{notation}`"),
    };
    text.0.iter().map(span).collect()
}

fn table(table: &Table) -> String {
    let row = |cells: &Vec<Text>| {
        format!(
            "\n| {} |",
            cells.iter().map(line).collect::<Vec<_>>().join(" | ")
        )
    };
    let body: String = table.rows.iter().map(row).collect();
    format!(
        "{}\n|{}{body}",
        row(&table.head).trim_start(),
        "---|".repeat(table.head.len())
    )
}

fn steps(steps: &[Step]) -> String {
    let rows = |step: &Step| {
        let gap =
            (step.skipped > 0).then(|| format!("\n| … | {} |", counted(step.skipped, "more step")));
        format!(
            "{}\n| {} | {} |",
            gap.unwrap_or_default(),
            step.number,
            line(&step.caption)
        )
    };
    format!(
        "| Step | What happens |\n|---:|---|{}",
        steps.iter().map(rows).collect::<String>()
    )
}

/// Character references, because each Markdown dialect honours another set of backslash escapes.
pub(super) fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for letter in text.chars() {
        match "\\`*_[]<>&|~$#{}@".contains(letter) {
            true => safe += &format!("&#{};", u32::from(letter)),
            false => safe.push(letter),
        }
    }
    safe
}
