//! Rich text as DrawingML paragraphs.

use super::shape::{Paragraph, Run, TextRun, to_centipoints, to_emu};
use super::slide::SlideBuilder;
use crate::canvas::{Font, Ink};
use crate::document::content::{Alignment, Code, Inline, Marker, Style};
use crate::document::typeset::{Column, Leaf, get_code_font, tokenize_line};
use crate::lesson::listing::Token;
use crate::math::{Formula, Script};
use crate::outline::Role;

/// The range of `ST_TextBulletStartAtNum`.
const AUTO_NUMBERS: std::ops::RangeInclusive<u32> = 1..=32_767;
/// The least value of `ST_TextFontSize`.
pub const MIN_FONT_SIZE: i64 = 100;

/// How a shape's formulas are written.
#[derive(Clone, Copy, PartialEq)]
pub enum MathForm {
    Equation,
    Text,
}

/// For each list level of one text shape: the first and the next number of its current sequence.
#[derive(Default)]
pub struct Numbering(Vec<Option<(u32, u32)>>);

impl Numbering {
    /// Whether a list that begins with this leaf would be numbered as part of the list before it.
    pub fn would_continue(&self, leaf: &Leaf) -> bool {
        match leaf.markers.first() {
            Some((Marker::Number(value), _)) => {
                matches!(self.0.get(leaf.list_depth - 1), Some(Some((start, _))) if start == value)
            }
            _ => false,
        }
    }

    /// PowerPoint numbers consecutive paragraphs of one level that have the same `startAt`.
    fn advance(&mut self, level: usize, value: Option<u32>) -> Option<u32> {
        self.0.resize(level + 1, None);
        self.0[level] = value.map(|value| match self.0[level] {
            Some((start, next)) if next == value => (start, value + 1),
            _ => (value, value + 1),
        });
        self.0[level].map(|(start, _)| start)
    }
}

impl SlideBuilder<'_> {
    pub fn create_paragraph(
        &mut self,
        inlines: &[Inline],
        column: Column,
        alignment: Alignment,
        form: MathForm,
    ) -> Paragraph {
        let mut runs = Vec::new();
        let font_size = to_centipoints(column.font.size).max(MIN_FONT_SIZE);
        for inline in inlines {
            match inline {
                Inline::Text(text, style) => runs.push(Run::Text(TextRun {
                    text: text.clone(),
                    ..self.create_styled_run(style, column)
                })),
                Inline::Math(math, style) if form == MathForm::Equation => {
                    let font = column.apply_style(style);
                    let omml = math.formula.to_omml(
                        to_centipoints(font.size).max(MIN_FONT_SIZE),
                        self.get_explicit_color(font.ink),
                    );
                    runs.push(Run::Equation { omml });
                }
                Inline::Math(math, style) => runs.extend(create_formula_runs(
                    &math.formula,
                    self.create_styled_run(style, column),
                )),
                Inline::LineBreak => runs.push(Run::Break { size: font_size }),
                Inline::Image(..) => {}
            }
        }
        let alignment = match alignment {
            Alignment::Left => "l",
            Alignment::Center => "ctr",
            Alignment::Right => "r",
        };
        Paragraph {
            runs,
            font_size,
            alignment,
            ..Paragraph::default()
        }
    }

    /// Gives a paragraph its leaf's indent, level and marker.
    pub fn apply_list_format(
        &self,
        paragraph: &mut Paragraph,
        leaf: &Leaf,
        numbering: &mut Numbering,
    ) {
        let marker = leaf.markers.first().map(|(marker, _)| *marker);
        // A further paragraph of an item is one level deeper, so that it does not restart the numbering.
        paragraph.level = leaf.list_depth - usize::from(marker.is_some());
        paragraph.left_margin = to_emu(leaf.frame.x);
        let number = match marker {
            Some(Marker::Number(value)) => Some(value).filter(|value| AUTO_NUMBERS.contains(value)),
            _ => None,
        };
        paragraph.start_at = numbering.advance(paragraph.level, number);
        let Some(marker) = marker else { return };
        paragraph.hanging_indent = to_emu(leaf.frame.x.min(leaf.font.size * 1.3));
        match marker {
            Marker::Number(_) if number.is_some() => {}
            Marker::Number(_) => paragraph.runs.insert(
                0,
                Run::Text(self.create_run(&format!("{marker}\t"), leaf.font)),
            ),
            Marker::Bullet | Marker::Checkbox(_) => paragraph.bullet = Some(marker.to_string()),
        }
    }

    /// At least one paragraph, as the schema requires.
    pub fn create_code_paragraphs(&self, code: &Code, font: Font) -> Vec<Paragraph> {
        let create_line = |runs: Vec<TextRun>| Paragraph {
            runs: runs.into_iter().map(Run::Text).collect(),
            font_size: to_centipoints(font.size),
            alignment: "l",
            ..Paragraph::default()
        };
        let mut paragraphs = Vec::new();
        for snippet in &code.snippets {
            for (index, line) in snippet.lines.iter().enumerate() {
                let mut runs = Vec::new();
                if snippet.role != Role::Plain {
                    let label = format!("{:7}", if index == 0 { snippet.role.label() } else { "" });
                    runs.push(self.create_run(
                        &label,
                        get_code_font(font, Token::Keyword).ink(snippet.role.ink()),
                    ));
                }
                runs.extend(
                    tokenize_line(code, line)
                        .into_iter()
                        .map(|(token, text)| self.create_run(text, get_code_font(font, token))),
                );
                paragraphs.push(create_line(runs));
            }
        }
        if paragraphs.is_empty() {
            paragraphs.push(create_line(Vec::new()));
        }
        paragraphs
    }

    /// `None` if the deck's theme supplies the colour.
    fn get_explicit_color(&self, ink: Ink) -> Option<u32> {
        Some(self.layout.theme.colour(ink))
            .filter(|color| *color != self.presentation.theme.colour(Ink::Text))
    }

    fn create_run(&self, text: &str, font: Font) -> TextRun {
        TextRun {
            text: text.into(),
            size: to_centipoints(font.size).max(MIN_FONT_SIZE),
            is_bold: font.is_bold,
            is_italic: font.is_italic,
            typeface: font.is_mono.then_some("Courier New"),
            color: self
                .get_explicit_color(font.ink)
                .map(|color| format!("{color:06X}")),
            ..TextRun::default()
        }
    }

    fn create_styled_run(&mut self, style: &Style, column: Column) -> TextRun {
        // PowerPoint shrinks a subscript or a superscript by itself.
        let font = column.apply_style(&Style {
            script: Script::None,
            ..style.clone()
        });
        TextRun {
            is_underlined: style.is_underlined,
            is_struck: style.is_struck,
            baseline: get_baseline(style.script),
            highlight: style
                .is_highlighted
                .then(|| self.format_color(Ink::HitWash)),
            link: self.create_link(style),
            ..self.create_run("", font)
        }
    }
}

fn get_baseline(script: Script) -> i64 {
    match script {
        Script::None => 0,
        Script::Subscript => -25_000,
        Script::Superscript => 30_000,
    }
}

fn create_formula_runs(formula: &Formula, base: TextRun) -> Vec<Run> {
    let base = TextRun {
        typeface: Some("Times New Roman"),
        size: base.size * 21 / 20,
        ..base
    };
    let Some(runs) = formula.to_text_runs() else {
        return vec![Run::Text(TextRun {
            text: formula.to_string(),
            ..base
        })];
    };
    let convert_run = |run: crate::math::TextRun| {
        let crate::math::TextRun {
            text,
            is_bold,
            is_italic,
            script,
        } = run;
        Run::Text(TextRun {
            text,
            is_bold,
            is_italic,
            baseline: get_baseline(script),
            ..base.clone()
        })
    };
    runs.into_iter().map(convert_run).collect()
}

#[cfg(test)]
mod tests {
    use super::Numbering;

    #[test]
    fn a_sequence_keeps_its_start_until_it_is_interrupted() {
        let mut numbering = Numbering::default();
        let paragraphs = [
            (0, Some(3)),
            (1, Some(1)),
            (1, Some(2)),
            (0, Some(4)),
            (1, None),
            (0, Some(5)),
            (0, None),
            (0, Some(6)),
        ];
        let starts = paragraphs.map(|(level, value)| numbering.advance(level, value));
        assert_eq!(
            starts,
            [
                Some(3),
                Some(1),
                Some(1),
                Some(3),
                None,
                Some(3),
                None,
                Some(6)
            ]
        );
    }
}
