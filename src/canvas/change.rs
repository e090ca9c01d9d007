//! What differs between two frames, so that an animation draws that and no more.

use super::{Anchor, Frame, Point, Scene, Segment, Shape};

/// Room for strokes and for anti-aliasing.
const MARGIN: f32 = 5.0;

impl Shape {
    fn bounds(&self) -> Frame {
        let frame = match self {
            Self::Box { frame, .. } | Self::Raster { frame, .. } => *frame,
            Self::Path {
                start, segments, ..
            } => {
                let corners = segments.iter().flat_map(|segment| match *segment {
                    Segment::Move(end) | Segment::Line(end) => [end; 3],
                    Segment::Curve(first, second, end) => [first, second, end],
                });
                let widen = |(least, most): (Point, Point), (x, y): Point| {
                    (
                        (least.0.min(x), least.1.min(y)),
                        (most.0.max(x), most.1.max(y)),
                    )
                };
                let (least, most) = corners.fold((*start, *start), widen);
                Frame::new(least.0, least.1, most.0 - least.0, most.1 - least.1)
            }
            Self::Glyph { origin, size, .. } => Frame::around(*origin, 4.0 * size, 4.0 * size),
            Self::Text { at, text, font } if font.is_turned => {
                Frame::around(*at, font.line_height(), font.width(text))
            }
            Self::Text {
                at: (x, y),
                text,
                font,
            } => {
                let before = match font.anchor {
                    Anchor::Start => 0.0,
                    Anchor::Middle => 0.5,
                    Anchor::End => 1.0,
                };
                Frame::new(
                    x - before * font.width(text),
                    y - font.line_height() / 2.0,
                    font.width(text),
                    font.line_height(),
                )
            }
        };
        frame.grown(MARGIN)
    }
}

impl Scene {
    /// The part of the scene that touches the regions where it differs from `before`, and those regions
    /// (left, top, right, bottom).
    pub(crate) fn changed_from(&self, before: Option<&Self>) -> (Self, Vec<[f32; 4]>) {
        let regions = match before {
            Some(before) => apart(self.only_here(before).chain(before.only_here(self))),
            None => vec![Frame::new(0.0, 0.0, self.width.ceil(), self.height.ceil())],
        };
        let is_touched = |shape: &&Shape| {
            let bounds = shape.bounds();
            regions.iter().any(|region| region.overlaps(bounds))
        };
        let part = Self {
            shapes: self.shapes.iter().filter(is_touched).cloned().collect(),
            ..Self::new(self.width, self.height)
        };
        (
            part,
            regions
                .into_iter()
                .map(|frame| [frame.x, frame.y, frame.right(), frame.bottom()])
                .collect(),
        )
    }

    /// The bounds of the shapes that `other` does not have.
    fn only_here(&self, other: &Self) -> impl Iterator<Item = Frame> {
        // Most shapes keep their order, so each search starts where the last one ended.
        let mut next = 0;
        let is_new = move |shape: &&Shape| {
            let found = (next..other.shapes.len())
                .chain(0..next)
                .find(|&at| other.shapes[at] == **shape);
            next = found.unwrap_or(next);
            found.is_none()
        };
        self.shapes.iter().filter(is_new).map(Shape::bounds)
    }
}

/// Frames that cover the given ones and do not overlap.
fn apart(given: impl Iterator<Item = Frame>) -> Vec<Frame> {
    let mut frames: Vec<Frame> = Vec::new();
    for mut frame in given {
        while let Some(at) = frames.iter().position(|other| other.overlaps(frame)) {
            frame = frame.joined(frames.swap_remove(at));
        }
        frames.push(frame);
    }
    frames
}
