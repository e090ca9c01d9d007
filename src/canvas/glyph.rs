//! Glyphs of the mathematics fonts, which no viewer is assumed to have.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use super::path_data::PathData;
use super::{Scene, Segment, Shape};

/// Path data has one decimal place, so this keeps a thousandth of an em.
pub(crate) const GLYPH_UNITS_PER_EM: f32 = 100.0;

#[derive(Debug, PartialEq)]
pub(crate) struct Glyph {
    /// The name of a KaTeX font, such as `Math-BoldItalic`.
    pub font_name: &'static str,
    pub character: char,
    /// Relative to the glyph's origin on the baseline.
    pub outline: Vec<Segment>,
}

impl Glyph {
    /// The `id` that [`write_glyph_definitions`] gives it.
    pub(super) fn get_id(&self) -> impl Display {
        let font = self.font_name.replace("Regular", "").replace('-', "");
        format!("{font}{:x}", u32::from(self.character))
    }

    pub(super) fn write_path_data(&self, output: &mut String) -> fmt::Result {
        let mut data = PathData::new(output);
        self.outline
            .iter()
            .try_for_each(|&segment| data.segment(segment))
    }
}

/// A hidden `<svg>` element with each glyph that these scenes refer to when they are inline in a page.
pub(crate) fn write_glyph_definitions<'a>(scenes: impl IntoIterator<Item = &'a Scene>) -> String {
    let mut glyphs = BTreeMap::new();
    for shape in scenes.into_iter().flat_map(|scene| &scene.shapes) {
        if let Shape::Glyph { glyph, .. } = shape {
            glyphs.insert((glyph.font_name, glyph.character), glyph);
        }
    }
    let mut output = String::from(r#"<svg style="display:none"><defs>"#);
    for glyph in glyphs.into_values() {
        output += &format!(r#"<path id="{}" d=""#, glyph.get_id());
        glyph
            .write_path_data(&mut output)
            .expect("writing to a String cannot fail");
        output += r#""/>"#;
    }
    output + "</defs></svg>"
}
