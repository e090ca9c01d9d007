//! The `d` of an SVG path, in relative steps, which are short and repeat.

use std::fmt::{self, Write};

use super::{Frame, Point, Segment, Shape};

/// A length in whole tenths, so that no error builds up along a path.
#[derive(Clone, Copy)]
pub(crate) struct Tenths(i32);

impl Tenths {
    pub fn of(length: f32) -> Self {
        Self((length * 10.0).round() as i32)
    }

    fn write(self, out: &mut impl Write) -> fmt::Result {
        let (whole, tenth) = (self.0.unsigned_abs() / 10, self.0.unsigned_abs() % 10);
        out.write_str(if self.0 < 0 { "-" } else { "" })?;
        out.write_str(itoa::Buffer::new().format(whole))?;
        match char::from_digit(tenth, 10).filter(|_| tenth > 0) {
            Some(digit) => out.write_char('.').and_then(|()| out.write_char(digit)),
            None => Ok(()),
        }
    }
}

/// To one decimal place, without the cost of formatting a float.
impl fmt::Display for Tenths {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.write(out)
    }
}

pub(super) struct PathData<'a> {
    out: &'a mut String,
    /// Where the pen is. A path's first move counts from the origin.
    at: [i32; 2],
}

impl<'a> PathData<'a> {
    pub fn new(out: &'a mut String) -> Self {
        Self { out, at: [0; 2] }
    }

    pub fn add(&mut self, shape: &Shape) -> fmt::Result {
        match shape {
            Shape::Box { frame, radius, .. } => self.rect(*frame, *radius),
            Shape::Path {
                start, segments, ..
            } => {
                self.move_to(*start)?;
                segments.iter().try_for_each(|&part| self.segment(part))
            }
            Shape::Text { .. } | Shape::Glyph { .. } | Shape::Raster { .. } => Ok(()),
        }
    }

    fn step(&mut self, letter: char, lengths: &[i32]) -> fmt::Result {
        self.out.push(letter);
        for (at, &length) in lengths.iter().enumerate() {
            if at > 0 && length >= 0 {
                self.out.push(' ');
            }
            Tenths(length).write(self.out)?;
        }
        Ok(())
    }

    fn offset(&self, (x, y): Point) -> [i32; 2] {
        [Tenths::of(x).0 - self.at[0], Tenths::of(y).0 - self.at[1]]
    }

    fn advance(&mut self, point: Point) -> [i32; 2] {
        let [x, y] = self.offset(point);
        self.at = [self.at[0] + x, self.at[1] + y];
        [x, y]
    }

    fn move_to(&mut self, point: Point) -> fmt::Result {
        let offset = self.advance(point);
        self.step('m', &offset)
    }

    fn line(&mut self, offset: [i32; 2]) -> fmt::Result {
        match offset {
            [0, 0] => Ok(()),
            [x, 0] => self.step('h', &[x]),
            [0, y] => self.step('v', &[y]),
            _ => self.step('l', &offset),
        }
    }

    pub fn segment(&mut self, segment: Segment) -> fmt::Result {
        match segment {
            Segment::Move(point) => self.move_to(point),
            Segment::Line(end) => {
                let offset = self.advance(end);
                self.line(offset)
            }
            Segment::Curve(first, second, end) => {
                let offsets = [self.offset(first), self.offset(second), self.advance(end)];
                self.step('c', offsets.as_flattened())
            }
        }
    }

    /// Clockwise. Closing it brings the pen back to where it began.
    fn rect(&mut self, frame: Frame, radius: f32) -> fmt::Result {
        let radius = radius.min(frame.width / 2.0).min(frame.height / 2.0);
        let [r, across, down] = [
            radius,
            frame.width - 2.0 * radius,
            frame.height - 2.0 * radius,
        ]
        .map(|length| Tenths::of(length).0);
        self.move_to((frame.x + radius, frame.y))?;
        let sides = [
            ([across, 0], [r, 0, r, r]),
            ([0, down], [0, r, -r, r]),
            ([-across, 0], [-r, 0, -r, -r]),
            ([0, -down], [0, -r, r, -r]),
        ];
        for (side, corner @ [.., x, y]) in sides.into_iter().take(if r == 0 { 3 } else { 4 }) {
            self.line(side)?;
            match r {
                0 => {}
                // So small a corner is as round as an arc, and shorter to write.
                ..=40 => self.step('q', &corner)?,
                _ => self.step('a', &[r, r, 0, 0, Tenths::of(1.0).0, x, y])?,
            }
        }
        self.out.write_char('z')
    }
}
