//! Text is measured in DejaVu Sans, the font that PNG and PDF embed. It is wider than the system
//! fonts that a browser picks, so what fits here fits there.

use super::Ink;

/// The width, in ems, allowed for a character that DejaVu lacks, such as an ideograph or an emoji.
const UNKNOWN_WIDTH: f32 = 1.3;

/// The build script reads these from the fonts, so that a build which exports nothing holds no font.
struct Metrics {
    /// Every character that the font has, in order, and each one's width.
    letters: &'static [char],
    widths: &'static [u16],
    units_per_em: f32,
}

include!(concat!(env!("OUT_DIR"), "/widths.rs"));

impl Metrics {
    fn ems(&self, letter: char) -> Option<f32> {
        // The printable letters of ASCII come first, and without a gap.
        let at = match letter {
            ' '..='~' => letter as usize - ' ' as usize,
            _ => self.letters.binary_search(&letter).ok()?,
        };
        Some(f32::from(self.widths[at]) / self.units_per_em)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Font {
    pub size: f32,
    pub ink: Ink,
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_mono: bool,
    pub anchor: Anchor,
    /// Whether it reads upwards.
    pub is_turned: bool,
}

impl Font {
    /// Centred, in the text colour.
    pub const fn new(size: f32) -> Self {
        Self {
            size,
            ink: Ink::Text,
            is_bold: false,
            is_italic: false,
            is_mono: false,
            anchor: Anchor::Middle,
            is_turned: false,
        }
    }

    pub const fn ink(self, ink: Ink) -> Self {
        Self { ink, ..self }
    }

    pub const fn muted(self) -> Self {
        self.ink(Ink::Muted)
    }

    pub const fn bold(self) -> Self {
        Self {
            is_bold: true,
            ..self
        }
    }

    pub const fn start(self) -> Self {
        Self {
            anchor: Anchor::Start,
            ..self
        }
    }

    pub const fn end(self) -> Self {
        Self {
            anchor: Anchor::End,
            ..self
        }
    }

    pub const fn turned(self) -> Self {
        Self {
            is_turned: true,
            ..self
        }
    }

    pub const fn mono(self) -> Self {
        Self {
            is_mono: true,
            ..self
        }
    }

    fn metrics(self) -> &'static Metrics {
        if self.is_mono {
            &MONO
        } else if self.is_bold {
            &BOLD
        } else {
            &REGULAR
        }
    }

    pub fn line_height(self) -> f32 {
        self.size * 1.42
    }

    /// The exporters take a character that the bold or the monospace font lacks from the regular one.
    fn get_advance(self, character: char) -> Option<f32> {
        self.metrics()
            .ems(character)
            .or_else(|| REGULAR.ems(character))
    }

    pub fn width(self, text: &str) -> f32 {
        text.chars()
            .map(|letter| self.get_advance(letter).unwrap_or(UNKNOWN_WIDTH))
            .sum::<f32>()
            * self.size
    }

    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f32 {
        texts
            .into_iter()
            .map(|text| self.width(text.as_ref()))
            .fold(0.0, f32::max)
    }

    /// The characters of `text` that the font has no glyph for.
    pub fn iter_missing_characters(self, text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(move |&character| {
            !character.is_ascii() && self.get_advance(character).is_none()
        })
    }

    /// Lines no wider than `width`. A word that is wider by itself is cut.
    pub fn wrap(self, text: &str, width: f32) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split(' ') {
            match lines.last_mut() {
                Some(line) if self.width(line) + self.width(" ") + self.width(word) <= width => {
                    line.extend([" ", word])
                }
                _ => {
                    let mut line = String::new();
                    for letter in word.chars() {
                        if !line.is_empty() && self.width(&format!("{line}{letter}")) > width {
                            lines.push(std::mem::take(&mut line));
                        }
                        line.push(letter);
                    }
                    lines.push(line);
                }
            }
        }
        lines
    }
}
