//! What the templates in `templates/pptx` are given. Lengths are in English metric units (EMU), and font
//! sizes and spacing in hundredths of a point.

use serde::Serialize;

use crate::canvas::Frame;

const EMU_PER_PIXEL: f32 = 9525.0;

pub fn to_emu(pixels: f32) -> i64 {
    (pixels * EMU_PER_PIXEL) as i64
}

pub fn frame_to_emu(frame: Frame) -> [i64; 4] {
    frame.to_array().map(to_emu)
}

/// Rounded up to a tenth of a point.
pub fn to_centipoints(pixels: f32) -> i64 {
    (pixels * 7.5).ceil() as i64 * 10
}

/// A child of the slide's shape tree.
#[derive(Serialize)]
pub struct Entry {
    pub shape: Shape,
    /// If `shape` contains an equation: what a viewer without equations shows.
    pub fallback: Option<Shape>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Shape {
    Text {
        frame: [i64; 4],
        role: TextRole,
        inset: i64,
        /// A colour as six hexadecimal digits.
        fill: Option<String>,
        paragraphs: Vec<Paragraph>,
    },
    Table {
        frame: [i64; 4],
        widths: Vec<i64>,
        has_header: bool,
        cell_padding: i64,
        rows: Vec<TableRow>,
    },
    Picture {
        frame: [i64; 4],
        description: String,
        /// The relationship ids of a raster image, and then of an SVG if there is one.
        images: Vec<String>,
        /// Left, top, right and bottom, in thousandths of a percent.
        crop: [i64; 4],
        /// In thousandths of a percent.
        opacity: i64,
        link: Option<Link>,
    },
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TextRole {
    /// The layout's placeholders.
    Title,
    Body,
    /// Text boxes, by their vertical alignment.
    Top,
    Centered,
}

#[derive(Serialize)]
pub struct TableRow {
    pub height: i64,
    pub cells: Vec<Paragraph>,
}

#[derive(Default, Serialize)]
pub struct Paragraph {
    pub runs: Vec<Run>,
    /// The size of an empty paragraph.
    pub font_size: i64,
    pub space_before: i64,
    /// `l`, `ctr` or `r`.
    pub alignment: &'static str,
    pub level: usize,
    pub left_margin: i64,
    /// How far the marker is to the left of the text.
    pub hanging_indent: i64,
    pub bullet: Option<String>,
    /// In a numbered list, the number of the first paragraph of the sequence that this one continues.
    pub start_at: Option<u32>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Run {
    Text(TextRun),
    Equation { omml: String },
    Break { size: i64 },
}

#[derive(Clone, Default, Serialize)]
pub struct TextRun {
    pub text: String,
    pub size: i64,
    pub is_bold: bool,
    pub is_italic: bool,
    pub is_underlined: bool,
    pub is_struck: bool,
    /// In thousandths of a percent of the font size, upwards.
    pub baseline: i64,
    /// `None` leaves these to the theme.
    pub typeface: Option<&'static str>,
    pub color: Option<String>,
    pub highlight: Option<String>,
    pub link: Option<Link>,
}

#[derive(Clone, Serialize)]
pub struct Link {
    pub relationship: String,
    pub is_slide: bool,
}

#[derive(PartialEq, Serialize)]
pub struct Relationship {
    pub id: String,
    pub kind: &'static str,
    pub target: String,
}
