//! Shapes in named inks, and the formats that they are written in. Nothing here knows of games.

mod change;
mod font;
mod glyph;
mod layout;
mod path_data;
mod plot;
mod route;
mod scene;
pub(crate) mod svg;
pub(crate) mod tex;
mod theme;
pub(crate) mod tikz;

pub(crate) use font::{Anchor, Font};
pub(crate) use glyph::{GLYPH_UNITS_PER_EM, Glyph, write_glyph_definitions};
pub(crate) use plot::{plot, ticks};
pub(crate) use route::{Obstacles, Route};
pub use scene::Scene;
pub(crate) use scene::{Frame, Pen, Point, Segment, Shape};
pub use theme::Theme;
pub(crate) use theme::{Ink, Ramp, is_light_colour};
