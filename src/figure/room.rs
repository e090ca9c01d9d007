//! How much space a figure has. A figure never shrinks its text: it folds or drops labels until it fits.

use super::{Drawing, Format, Scene};
use crate::Result;
use crate::canvas::Point;
use crate::canvas::tikz::SLIDE_HEIGHT;

/// No figure has smaller type than this, in its own units.
pub(crate) const LEAST_TEXT: f32 = 12.0;

/// In a figure's own units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Room {
    pub width: f32,
    pub height: f32,
}

impl Room {
    /// A file of its own, which a viewer can zoom.
    pub const ANY: Self = Self {
        width: f32::INFINITY,
        height: f32::INFINITY,
    };
    /// As wide as the text of a 4:3 Beamer slide, and as tall as that of a 16:9 one, at 7 points.
    pub const BEAMER: Self = Self::of((307.0, SLIDE_HEIGHT), 7.1);

    /// A space of this size, in which no text may be smaller than `least_text`.
    pub const fn of((width, height): Point, least_text: f32) -> Self {
        let units = LEAST_TEXT / least_text;
        Self {
            width: width * units,
            height: height * units,
        }
    }

    pub fn for_format(format: Format) -> Self {
        if format == Format::Tex {
            Self::BEAMER
        } else {
            Self::ANY
        }
    }

    /// Whether it is as narrow as a phone.
    pub fn is_narrow(self) -> bool {
        self.width < 400.0
    }

    pub fn less(self, width: f32, height: f32) -> Self {
        Self {
            width: self.width - width,
            height: self.height - height,
        }
    }

    pub fn holds(self, scene: &Scene) -> bool {
        self.scale_of(scene) >= 1.0
    }

    /// How many times its size a scene could be drawn here.
    pub fn scale_of(self, scene: &Scene) -> f32 {
        (self.width / scene.width).min(self.height / scene.height)
    }

    /// Draws each way in turn, from the fullest, until one fits. Failing that, it takes the last.
    pub fn first_fit<T>(
        self,
        ways: impl IntoIterator<Item = T>,
        mut draw: impl FnMut(T) -> Result<Drawing>,
    ) -> Result<Drawing> {
        let mut ways = ways.into_iter().peekable();
        loop {
            let drawing = draw(
                ways.next()
                    .expect("a figure has at least one way to be drawn"),
            )?;
            if ways.peek().is_none() || drawing.fits(self) {
                return Ok(drawing);
            }
        }
    }
}
