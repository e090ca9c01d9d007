//! Putting text and scenes into scenes.

use super::{Font, Frame, Pen, Point, Scene, Segment, Shape};

/// The space between paragraphs, in lines.
const PARAGRAPH_GAP: f32 = 0.5;

impl Scene {
    /// Wrapped text below `top`, with a paragraph for each of its lines. Returns where it ends.
    pub(crate) fn paragraph(&mut self, (x, top): Point, text: &str, font: Font, width: f32) -> f32 {
        let mut y = top - PARAGRAPH_GAP * font.line_height();
        for paragraph in text.split('\n') {
            y += PARAGRAPH_GAP * font.line_height();
            for line in font.wrap(paragraph, width) {
                self.text((x, y + font.line_height() / 2.0), line, font);
                y += font.line_height();
            }
        }
        y
    }

    /// Like [`Scene::paragraph`], in smaller type if the text would overflow the frame.
    pub(crate) fn fitted_paragraph(&mut self, frame: Frame, text: &str, mut font: Font) -> f32 {
        while font.size > 4.0
            && Self::default().paragraph((0.0, 0.0), text, font, frame.width) > frame.height
        {
            font.size *= 0.93;
        }
        self.paragraph((frame.x, frame.y), text, font, frame.width)
    }

    /// The scale at which it just fits the frame.
    pub(crate) fn scale_within(&self, frame: Frame) -> f32 {
        (frame.width / self.width).min(frame.height / self.height)
    }

    /// Draws another scene in the middle of the frame, as large as fits, up to `most` times its size.
    pub(crate) fn fit(&mut self, other: Self, frame: Frame, most: f32) {
        let scale = other.scale_within(frame).min(most);
        let placed = Frame::around(frame.centre(), other.width * scale, other.height * scale);
        self.place(other, (placed.x, placed.y), scale);
    }

    /// Like [`Scene::fit`], in the top left corner.
    pub(crate) fn fit_at_corner(&mut self, other: Self, frame: Frame, most: f32) {
        let scale = other.scale_within(frame).min(most);
        self.place(other, (frame.x, frame.y), scale);
    }

    pub(crate) fn scaled(mut self, scale: f32) -> Self {
        let mut scaled = Self::new(self.width * scale, self.height * scale);
        scaled.description = std::mem::take(&mut self.description);
        scaled.place(self, (0.0, 0.0), scale);
        scaled
    }

    /// Draws another scene with its top left corner at `(x, y)`.
    pub(crate) fn place(&mut self, other: Self, (x, y): Point, scale: f32) {
        let moved = |point: &mut Point| *point = (x + point.0 * scale, y + point.1 * scale);
        let framed = |frame: &mut Frame| {
            *frame = Frame::new(
                x + frame.x * scale,
                y + frame.y * scale,
                frame.width * scale,
                frame.height * scale,
            );
        };
        let thinned = |pen: &mut Pen| (pen.width, pen.dash) = (pen.width * scale, pen.dash * scale);
        self.shapes
            .extend(other.shapes.into_iter().map(|mut shape| {
                match &mut shape {
                    Shape::Box { frame, radius, pen } => {
                        framed(frame);
                        thinned(pen);
                        *radius *= scale;
                    }
                    Shape::Path {
                        start,
                        segments,
                        pen,
                    } => {
                        moved(start);
                        thinned(pen);
                        for segment in segments {
                            match segment {
                                Segment::Move(end) | Segment::Line(end) => moved(end),
                                Segment::Curve(first, second, end) => {
                                    [first, second, end].into_iter().for_each(moved)
                                }
                            }
                        }
                    }
                    Shape::Text { at, font, .. } => {
                        moved(at);
                        font.size *= scale;
                    }
                    Shape::Glyph { origin, size, .. } => {
                        moved(origin);
                        *size *= scale;
                    }
                    Shape::Raster { frame, .. } => framed(frame),
                }
                shape
            }));
    }

    /// Takes out the texts that stand at or to the left of `edge`.
    pub(crate) fn take_texts(&mut self, edge: f32) -> Self {
        let is_left = |shape: &mut Shape| matches!(shape, Shape::Text { at, .. } if at.0 <= edge);
        Self {
            shapes: self.shapes.extract_if(.., is_left).collect(),
            ..Self::new(edge, self.height)
        }
    }

    /// Draws another scene below this one, and grows to hold it.
    pub(crate) fn stack(&mut self, other: Self, gap: f32) {
        let top = self.height + if self.height > 0.0 { gap } else { 0.0 };
        (self.width, self.height) = (self.width.max(other.width), top + other.height);
        self.place(other, (0.0, top), 1.0);
    }

    /// Draws another scene to the right of this one, and grows to hold it.
    pub(crate) fn adjoin(&mut self, other: Self, gap: f32) {
        let left = self.width + gap;
        (self.width, self.height) = (left + other.width, self.height.max(other.height));
        self.place(other, (left, 0.0), 1.0);
    }

    /// The same picture with a margin on every side.
    pub(crate) fn padded(mut self, margin: f32) -> Self {
        let mut padded = Self::new(
            (self.width + 2.0 * margin).ceil(),
            (self.height + 2.0 * margin).ceil(),
        );
        padded.description = std::mem::take(&mut self.description);
        padded.place(self, (margin, margin), 1.0);
        padded
    }
}
