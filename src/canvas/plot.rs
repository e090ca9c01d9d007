//! A plotters back end that draws into a scene, so that charts share the themes and the formats.

use std::convert::Infallible;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordi64;
use plotters::prelude::{DrawingArea, DrawingAreaErrorKind, IntoDrawingArea, Ranged};
use plotters::style::text_anchor::{HPos, VPos};
use plotters::style::{IntoFont, RGBColor, TextStyle};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

use super::theme::INKS;
use super::{Anchor, Font, Frame, Ink, Pen, Point, Ramp, Scene};
use crate::{Error, Result};

pub(crate) type Area<'a> = DrawingArea<Backend<'a>, Shift>;
type Drawn = Result<(), DrawingErrorKind<Infallible>>;

/// Lets plotters draw on the whole scene.
pub(crate) fn plot<T>(
    scene: &mut Scene,
    draw: impl FnOnce(&Area) -> Result<T, DrawingAreaErrorKind<Infallible>>,
) -> Result<T> {
    draw(&Backend(scene).into_drawing_area()).map_err(Error::render)
}

/// At most `most` round numbers within the range, ends included.
pub(crate) fn ticks(range: Range<i64>, most: usize) -> Vec<i64> {
    if range.is_empty() {
        vec![range.start]
    } else {
        RangedCoordi64::from(range).key_points(most.max(2))
    }
}

impl Ink {
    /// plotters passes only RGB to a back end, so the channels carry the ink's meaning instead.
    pub fn plotted(self) -> RGBColor {
        match self {
            Self::Heat(ramp, level) => RGBColor(1, ramp as u8, level),
            Self::OnHeat(ramp, level) => RGBColor(2, ramp as u8, level),
            named => RGBColor(0, named.position().unwrap_or(0) as u8, 0),
        }
    }

    fn from_plotted(colour: BackendColor) -> Self {
        match colour.rgb {
            (1, ramp, level) => Self::Heat(Ramp::ALL[usize::from(ramp)], level),
            (2, ramp, level) => Self::OnHeat(Ramp::ALL[usize::from(ramp)], level),
            (_, position, _) => INKS[usize::from(position)].0,
        }
    }
}

impl Font {
    pub fn plotted(self) -> TextStyle<'static> {
        ("sans-serif", f64::from(self.size))
            .into_font()
            .color(&self.ink.plotted())
    }
}

pub(crate) struct Backend<'a>(&'a mut Scene);

fn point((x, y): BackendCoord) -> Point {
    (x as f32, y as f32)
}

fn pen(style: &impl BackendStyle, is_filled: bool) -> Pen {
    let ink = Ink::from_plotted(style.color());
    if is_filled {
        Pen::fill(ink)
    } else {
        Pen::stroke(ink, style.stroke_width() as f32)
    }
}

impl DrawingBackend for Backend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (self.0.width as u32, self.0.height as u32)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> Drawn {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        if style.color().alpha > 0.0 {
            self.0.line(
                &path.into_iter().map(point).collect::<Vec<_>>(),
                pen(style, false),
            );
        }
        Ok(())
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        fill: bool,
    ) -> Drawn {
        let (left, top) = point(from);
        let (right, bottom) = point(to);
        self.0.rect(
            Frame::new(left, top, right - left, bottom - top),
            0.0,
            pen(style, fill),
        );
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: BackendCoord,
        radius: u32,
        style: &S,
        fill: bool,
    ) -> Drawn {
        let radius = radius as f32;
        self.0.rect(
            Frame::around(point(centre), 2.0 * radius, 2.0 * radius),
            radius,
            pen(style, fill),
        );
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let font = Font::new(style.size() as f32).ink(Ink::from_plotted(style.color()));
        let anchor = match style.anchor().h_pos {
            HPos::Left => Anchor::Start,
            HPos::Center => Anchor::Middle,
            HPos::Right => Anchor::End,
        };
        let drop = match style.anchor().v_pos {
            VPos::Top => font.size / 2.0,
            VPos::Center => 0.0,
            VPos::Bottom => -font.size / 2.0,
        };
        self.0.text(
            (at.0 as f32, at.1 as f32 + drop),
            text,
            Font { anchor, ..font },
        );
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(
        &self,
        text: &str,
        style: &S,
    ) -> Result<(u32, u32), DrawingErrorKind<Infallible>> {
        let font = Font::new(style.size() as f32);
        Ok((font.width(text).ceil() as u32, font.size as u32))
    }
}
