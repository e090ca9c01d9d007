//! Line breaking for rich text.

use std::ops::Range;

use super::{Column, Piece, TextBox};
use crate::canvas::svg::BASELINE;
use crate::canvas::{Font, Frame, Ink, Pen};
use crate::document::content::{Alignment, ImageUse, Inline, RichText, Style};
use crate::math::{MathBox, Script};

/// Ideographs, kana and emoji begin here. A line may break before any of them.
const FIRST_IDEOGRAPH: char = '\u{2e80}';
/// An image of at most this many lines is an icon, which `Column::image_scale` does not apply to.
const MAX_ICON_LINES: f32 = 2.0;

/// A word, a space, a part of a formula, an image or a line break.
#[derive(Clone)]
struct Atom {
    /// The index of its inline.
    inline: usize,
    /// For text, its bytes; for a formula, the indices of its boxes.
    range: Range<usize>,
    width: f32,
    ascent: f32,
    descent: f32,
    is_space: bool,
    allows_break_before: bool,
}

impl Column {
    /// The font of text that has this style.
    pub fn apply_style(self, style: &Style) -> Font {
        let size = match style.script {
            Script::Subscript | Script::Superscript => self.font.size * 0.75,
            Script::None if style.is_small => self.scale_font_size(0.8),
            Script::None if style.is_code => self.scale_font_size(0.9),
            Script::None => self.font.size,
        };
        Font {
            size,
            ink: style.get_ink().unwrap_or(self.font.ink),
            is_bold: self.font.is_bold || style.is_bold,
            is_italic: style.is_italic,
            is_mono: style.is_code,
            ..self.font.start()
        }
    }

    /// The width of the widest part that cannot be broken. Images shrink, so they do not count.
    pub(super) fn measure_min_width(self, text: &RichText) -> f32 {
        let atoms = self.split_into_atoms(text);
        let measure_word = |word: &[Atom]| {
            let is_rigid =
                |atom: &&Atom| !atom.is_space && !matches!(text.0[atom.inline], Inline::Image(..));
            word.iter().filter(is_rigid).map(|atom| atom.width).sum()
        };
        atoms
            .chunk_by(|_, next| !next.allows_break_before)
            .map(measure_word)
            .fold(0.0, f32::max)
    }

    pub fn typeset_text(self, text: &RichText, alignment: Alignment) -> TextBox {
        let mut output = TextBox::default();
        output.scene.description = text.to_string();
        for line in self.break_lines(text) {
            self.draw_line(&mut output, text, &line, alignment);
            output.line_count += 1;
        }
        output
    }

    fn compute_image_size(self, image: &ImageUse) -> (f32, f32) {
        let (width, height) = image.compute_size((self.width, self.max_image_height));
        let fitting_scale = (self.width / width)
            .min(self.max_image_height / height)
            .min(1.0);
        let icon_scale = MAX_ICON_LINES * self.font.line_height() / height;
        let scale = (fitting_scale * self.image_scale).max(icon_scale.min(fitting_scale));
        (width * scale, height * scale)
    }

    /// The distance from the top of a line of plain text to its baseline.
    fn get_ascent(self) -> f32 {
        self.font.line_height() / 2.0 + self.font.size * BASELINE
    }

    fn split_into_atoms(self, text: &RichText) -> Vec<Atom> {
        let mut atoms: Vec<Atom> = Vec::new();
        let mut allows_break = true;
        for (index, inline) in text.0.iter().enumerate() {
            let plain = Atom {
                inline: index,
                range: 0..0,
                width: 0.0,
                ascent: self.get_ascent(),
                descent: self.font.line_height() - self.get_ascent(),
                is_space: false,
                allows_break_before: true,
            };
            match inline {
                Inline::Text(text, style) => {
                    let font = self.apply_style(style);
                    for (offset, character) in text.char_indices() {
                        let range = offset..offset + character.len_utf8();
                        let (width, is_space) =
                            (font.width(&text[range.clone()]), character == ' ');
                        let allows_break_before =
                            !is_space && (allows_break || character >= FIRST_IDEOGRAPH);
                        match atoms.last_mut() {
                            Some(last)
                                if last.inline == index
                                    && last.is_space == is_space
                                    && !allows_break_before
                                    && last.width + width <= self.width =>
                            {
                                last.range.end = range.end;
                                last.width += width;
                            }
                            _ => atoms.push(Atom {
                                range,
                                width,
                                is_space,
                                allows_break_before,
                                ..plain.clone()
                            }),
                        }
                        allows_break = is_space;
                    }
                }
                Inline::Math(math, style) => {
                    let scale = self.apply_style(style).size / MathBox::TEXT_SIZE;
                    for (box_index, math_box) in math.boxes.iter().enumerate() {
                        atoms.push(Atom {
                            range: box_index..box_index + 1,
                            width: math_box.scene.width * scale,
                            ascent: plain.ascent.max(math_box.ascent * scale),
                            descent: plain
                                .descent
                                .max((math_box.scene.height - math_box.ascent) * scale),
                            allows_break_before: allows_break || box_index > 0,
                            ..plain.clone()
                        });
                    }
                    allows_break = false;
                }
                Inline::Image(image, _) => {
                    // As with `vertical-align: middle`.
                    let (width, height) = self.compute_image_size(image);
                    let middle = self.font.size * BASELINE;
                    atoms.push(Atom {
                        width,
                        ascent: height / 2.0 + middle,
                        descent: height / 2.0 - middle,
                        ..plain
                    });
                    allows_break = true;
                }
                Inline::LineBreak => {
                    atoms.push(Atom {
                        is_space: true,
                        allows_break_before: false,
                        ..plain
                    });
                    allows_break = true;
                }
            }
        }
        atoms
    }

    /// Greedy line breaking. A word that is wider than the column is broken between its atoms.
    fn break_lines(self, text: &RichText) -> Vec<Vec<Atom>> {
        let atoms = self.split_into_atoms(text);
        let mut lines = vec![Vec::new()];
        let mut line_width = 0.0;
        for word in atoms.chunk_by(|_, next| !next.allows_break_before) {
            let word_width: f32 = word
                .iter()
                .filter(|atom| !atom.is_space)
                .map(|atom| atom.width)
                .sum();
            for (index, atom) in word.iter().enumerate() {
                let required_width = if index == 0 { word_width } else { atom.width };
                if !atom.is_space
                    && line_width > 0.0
                    && line_width + required_width > self.width + 0.01
                {
                    lines.push(Vec::new());
                    line_width = 0.0;
                }
                line_width += atom.width;
                lines
                    .last_mut()
                    .into_iter()
                    .for_each(|line| line.push(atom.clone()));
                if matches!(text.0[atom.inline], Inline::LineBreak) {
                    lines.push(Vec::new());
                    line_width = 0.0;
                }
            }
        }
        lines.retain(|line| !line.is_empty());
        lines
    }

    fn draw_line(self, output: &mut TextBox, text: &RichText, line: &[Atom], alignment: Alignment) {
        let baseline =
            output.scene.height + line.iter().map(|atom| atom.ascent).fold(0.0, f32::max);
        output.scene.height = baseline + line.iter().map(|atom| atom.descent).fold(0.0, f32::max);
        let visible = &line[..line
            .iter()
            .rposition(|atom| !atom.is_space)
            .map_or(0, |last| last + 1)];
        let mut x =
            alignment.compute_offset(visible.iter().map(|atom| atom.width).sum(), self.width);
        for run in visible.chunk_by(|left, right| left.inline == right.inline) {
            let range = run[0].range.start..run[run.len() - 1].range.end;
            let width = run.iter().map(|atom| atom.width).sum();
            let mut frame = Frame::new(
                x,
                baseline - self.get_ascent(),
                width,
                self.font.line_height(),
            );
            let mut inline = text.0[run[0].inline].clone();
            match &mut inline {
                Inline::Text(text, style) => {
                    *text = text[range].to_owned();
                    self.draw_text(output, text, style, frame);
                }
                Inline::Math(math, style) => {
                    let font = self.apply_style(style);
                    let mut left = x;
                    for math_box in &math.boxes[range] {
                        let scene = math_box.to_scene(font);
                        let origin = (
                            left,
                            baseline - math_box.ascent * font.size / MathBox::TEXT_SIZE,
                        );
                        left += scene.width;
                        output.scene.place(scene, origin, 1.0);
                    }
                    self.draw_decorations(output, style, frame);
                }
                Inline::Image(..) => {
                    (frame.y, frame.height) =
                        (baseline - run[0].ascent, run[0].ascent + run[0].descent);
                }
                Inline::LineBreak => {}
            }
            output.pieces.push(Piece {
                frame,
                inline,
                font: self.font,
            });
            x += width;
        }
        output.scene.width = output.scene.width.max(x);
    }

    fn draw_text(self, output: &mut TextBox, text: &str, style: &Style, frame: Frame) {
        let font = self.apply_style(style);
        if style.is_highlighted || style.is_code {
            let background = Frame::around(
                frame.centre(),
                frame.width + font.size * 0.2,
                font.size * 1.3,
            );
            let ink = if style.is_highlighted {
                Ink::HitWash
            } else {
                Ink::Wash
            };
            output
                .scene
                .rect(background, font.size * 0.15, Pen::fill(ink));
        }
        let shift = match style.script {
            Script::None => 0.0,
            Script::Subscript => 0.2,
            Script::Superscript => -0.35,
        };
        let baseline = frame.y + self.get_ascent() + shift * self.font.size;
        // SVG drops the spaces around a text.
        let indent = font.width(&text[..text.len() - text.trim_start_matches(' ').len()]);
        output.scene.text(
            (frame.x + indent, baseline - font.size * BASELINE),
            text.trim_matches(' '),
            font,
        );
        self.draw_decorations(output, style, frame);
    }

    fn draw_decorations(self, output: &mut TextBox, style: &Style, frame: Frame) {
        let font = self.apply_style(style);
        for (is_drawn, offset) in [
            (style.is_underlined || style.link.is_some(), 0.15),
            (style.is_struck, -0.3),
        ] {
            let y = frame.y + self.get_ascent() + offset * font.size;
            if is_drawn {
                output.scene.line(
                    &[(frame.x, y), (frame.right(), y)],
                    Pen::stroke(font.ink, font.size * 0.06),
                );
            }
        }
    }
}
