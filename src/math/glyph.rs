//! Glyph outlines from KaTeX's fonts.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use ratex_font::{FontId, katex_ttf_glyph_char};
use ttf_parser::{Face, OutlineBuilder};

use crate::canvas::{GLYPH_UNITS_PER_EM, Glyph, Point, Segment};

type GlyphCache = HashMap<(FontId, char), Option<Arc<Glyph>>>;

/// The name and the data of each font that a [`Glyph`] can refer to.
pub static MATH_FONTS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/math_fonts.rs"));

/// `None` if the font, named as in a display list, has no such glyph.
pub(super) fn find_glyph(font_name: &str, code: u32) -> Option<Arc<Glyph>> {
    static CACHE: LazyLock<Mutex<GlyphCache>> = LazyLock::new(Mutex::default);
    let font = FontId::parse(font_name)?;
    let character = katex_ttf_glyph_char(font, code);
    let load_glyph = || {
        let (_, data) = MATH_FONTS.iter().find(|(name, _)| *name == font.as_str())?;
        let outline = load_outline(data, character)?;
        Some(Arc::new(Glyph {
            font_name: font.as_str(),
            character,
            outline,
        }))
    };
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    cache
        .entry((font, character))
        .or_insert_with(load_glyph)
        .clone()
}

/// The outline of a character in a TrueType font, with y growing downwards from the baseline.
pub fn load_outline(font_data: &[u8], character: char) -> Option<Vec<Segment>> {
    let face = Face::parse(font_data, 0).ok()?;
    let scale = GLYPH_UNITS_PER_EM / f32::from(face.units_per_em());
    let mut builder = GlyphBuilder {
        path: PathBuilder::default(),
        scale,
    };
    // A space has no outline.
    face.outline_glyph(face.glyph_index(character)?, &mut builder);
    Some(builder.path.segments)
}

/// Collects segments, and converts quadratic curves to cubic ones.
#[derive(Default)]
pub(super) struct PathBuilder {
    pub segments: Vec<Segment>,
    position: Point,
}

impl PathBuilder {
    pub fn push(&mut self, segment: Segment) {
        let (Segment::Move(end) | Segment::Line(end) | Segment::Curve(_, _, end)) = segment;
        self.position = end;
        self.segments.push(segment);
    }

    pub fn push_quadratic(&mut self, control: Point, end: Point) {
        let [first, second] = [self.position, end]
            .map(|(x, y)| ((x + 2.0 * control.0) / 3.0, (y + 2.0 * control.1) / 3.0));
        self.push(Segment::Curve(first, second, end));
    }
}

struct GlyphBuilder {
    path: PathBuilder,
    scale: f32,
}

impl GlyphBuilder {
    /// In a font, y grows upwards.
    fn convert_point(&self, x: f32, y: f32) -> Point {
        (x * self.scale, -y * self.scale)
    }
}

impl OutlineBuilder for GlyphBuilder {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.push(Segment::Move(self.convert_point(x, y)));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.push(Segment::Line(self.convert_point(x, y)));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path
            .push_quadratic(self.convert_point(x1, y1), self.convert_point(x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.push(Segment::Curve(
            self.convert_point(x1, y1),
            self.convert_point(x2, y2),
            self.convert_point(x, y),
        ));
    }

    /// Filling closes each contour.
    fn close(&mut self) {}
}
