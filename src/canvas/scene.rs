use std::sync::Arc;

use super::{Font, Glyph, Ink};

/// `(x, y)` in pixels, with y growing downwards.
pub(crate) type Point = (f32, f32);

/// A picture as a list of shapes, from which every format is written.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// Its width in pixels.
    pub width: f32,
    /// Its height in pixels.
    pub height: f32,
    /// What it shows, in words.
    pub description: String,
    pub(crate) shapes: Vec<Shape>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Box {
        frame: Frame,
        radius: f32,
        pen: Pen,
    },
    Path {
        start: Point,
        segments: Vec<Segment>,
        pen: Pen,
    },
    /// `at` is level with the middle of the digits.
    Text {
        at: Point,
        text: String,
        font: Font,
    },
    /// `origin` is on the baseline, and `size` is the length of an em.
    Glyph {
        origin: Point,
        size: f32,
        glyph: Arc<Glyph>,
        ink: Ink,
    },
    /// Rows of cells too many to draw one by one. `None` is transparent.
    Raster {
        frame: Frame,
        columns: usize,
        cells: Vec<Option<Ink>>,
    },
}

impl Shape {
    pub fn pen(&self) -> Option<&Pen> {
        match self {
            Self::Box { pen, .. } | Self::Path { pen, .. } => Some(pen),
            Self::Text { .. } | Self::Glyph { .. } | Self::Raster { .. } => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Segment {
    Move(Point),
    Line(Point),
    Curve(Point, Point, Point),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Frame {
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    pub fn around((x, y): Point, width: f32, height: f32) -> Self {
        Self::new(x - width / 2.0, y - height / 2.0, width, height)
    }

    pub fn centre(self) -> Point {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    pub fn right(self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    pub fn translate(self, (x, y): Point) -> Self {
        Self::new(self.x + x, self.y + y, self.width, self.height)
    }

    /// The common part, which has no area if they do not overlap.
    pub fn intersect(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (
            self.right().min(other.right()),
            self.bottom().min(other.bottom()),
        );
        Self::new(x, y, (right - x).max(0.0), (bottom - y).max(0.0))
    }

    pub fn to_array(self) -> [f32; 4] {
        [self.x, self.y, self.width, self.height]
    }

    pub fn grown(self, by: f32) -> Self {
        Self::around(self.centre(), self.width + 2.0 * by, self.height + 2.0 * by)
    }

    /// Mirrored in the diagonal, so that across becomes down.
    pub fn transposed(self) -> Self {
        Self::new(self.y, self.x, self.height, self.width)
    }

    pub fn contains(self, (x, y): Point) -> bool {
        x > self.x && x < self.right() && y > self.y && y < self.bottom()
    }

    pub fn encloses(self, other: Self) -> bool {
        self.contains((other.x, other.y)) && self.contains((other.right(), other.bottom()))
    }

    /// The least frame that holds both.
    pub fn joined(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(
            x,
            y,
            self.right().max(other.right()) - x,
            self.bottom().max(other.bottom()) - y,
        )
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pen {
    pub fill: Option<Ink>,
    pub stroke: Option<Ink>,
    pub width: f32,
    /// The length of a dash; 0 for a solid line.
    pub dash: f32,
}

impl Pen {
    pub const fn fill(ink: Ink) -> Self {
        Self {
            fill: Some(ink),
            stroke: None,
            width: 0.0,
            dash: 0.0,
        }
    }

    pub const fn stroke(ink: Ink, width: f32) -> Self {
        Self {
            fill: None,
            stroke: Some(ink),
            width,
            dash: 0.0,
        }
    }

    pub const fn filled(self, ink: Ink) -> Self {
        Self {
            fill: Some(ink),
            ..self
        }
    }

    pub const fn dashed(self, dash: f32) -> Self {
        Self { dash, ..self }
    }

    /// The space between dashes.
    pub fn gap(self) -> f32 {
        self.dash * 0.7
    }
}

impl Scene {
    pub(crate) fn new(width: f32, height: f32) -> Self {
        Self {
            width,
            height,
            ..Self::default()
        }
    }

    pub(crate) fn rect(&mut self, frame: Frame, radius: f32, pen: Pen) {
        self.shapes.push(Shape::Box { frame, radius, pen });
    }

    pub(crate) fn path(&mut self, start: Point, segments: Vec<Segment>, pen: Pen) {
        self.shapes.push(Shape::Path {
            start,
            segments,
            pen,
        });
    }

    pub(crate) fn line(&mut self, points: &[Point], pen: Pen) {
        if let [start, rest @ ..] = points {
            self.path(
                *start,
                rest.iter().copied().map(Segment::Line).collect(),
                pen,
            );
        }
    }

    /// A triangle with its tip at `tip`, pointing away from `from`.
    pub(crate) fn arrowhead(&mut self, from: Point, tip: Point, size: f32, ink: Ink) {
        let length = (tip.0 - from.0).hypot(tip.1 - from.1).max(0.01);
        let (x, y) = (
            (tip.0 - from.0) / length * size,
            (tip.1 - from.1) / length * size,
        );
        let corner = |side: f32| (tip.0 - x + side * y, tip.1 - y - side * x);
        self.line(&[tip, corner(0.42), corner(-0.42)], Pen::fill(ink));
    }

    pub(crate) fn text(&mut self, at: Point, text: impl Into<String>, font: Font) {
        let text = text.into();
        if !text.is_empty() {
            self.shapes.push(Shape::Text { at, text, font });
        }
    }

    /// Replaces each ink with the one that `convert` returns for it.
    pub(crate) fn map_inks(&mut self, convert: impl Fn(Ink) -> Ink) {
        let replace = |ink: &mut Ink| *ink = convert(*ink);
        for shape in &mut self.shapes {
            match shape {
                Shape::Box { pen, .. } | Shape::Path { pen, .. } => {
                    pen.fill.iter_mut().chain(&mut pen.stroke).for_each(replace);
                }
                Shape::Text { font, .. } => replace(&mut font.ink),
                Shape::Glyph { ink, .. } => replace(ink),
                Shape::Raster { cells, .. } => cells.iter_mut().flatten().for_each(replace),
            }
        }
    }

    /// The characters in it that the bundled font lacks.
    pub(crate) fn iter_missing_characters(&self) -> impl Iterator<Item = char> {
        let texts = self.shapes.iter().filter_map(|shape| match shape {
            Shape::Text { text, font, .. } => Some(font.iter_missing_characters(text)),
            _ => None,
        });
        texts.flatten()
    }
}
