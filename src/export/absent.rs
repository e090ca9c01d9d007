//! Stands in for the exporters when the `export` feature is off.

#[path = "types.rs"]
mod types;
#[path = "user_image.rs"]
mod user_image;

pub use types::{Layer, LinkTarget, PdfPage, SvgInspection};
pub use user_image::{Image, ImageFormat};

use crate::{Error, Result};

fn refusal<T>() -> Result<T> {
    Err(Error::Usage(
        "this build has no PNG, PDF or GIF output and reads no SVG; turn on the cargo feature `export`".into(),
    ))
}

pub fn png(_: &str, _: f32) -> Result<Vec<u8>> {
    refusal()
}

pub fn write_pdf(_: &str, _: &[PdfPage]) -> Result<Vec<u8>> {
    refusal()
}

pub fn inspect_svg(_: &str) -> Result<SvgInspection> {
    refusal()
}

pub fn convert_svg_to_pdf(_: &Image) -> Result<Vec<u8>> {
    refusal()
}

pub fn convert_svg_to_png(_: &Image) -> Result<Vec<u8>> {
    refusal()
}

pub fn gif<T>(
    _: usize,
    _: f32,
    _: &[[u8; 3]],
    _: impl Fn(std::ops::Range<usize>) -> T,
) -> Result<Vec<u8>> {
    refusal()
}
