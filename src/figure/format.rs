//! The formats that a figure can be written in.

use std::path::Path;

use super::{Scene, Theme};
use crate::canvas::svg::Use;
use crate::export::PdfPage;
use crate::words::quoted;
use crate::{Error, Result, export};

/// A picture takes four bytes for each pixel while it is drawn.
const MAX_PIXELS: f32 = 50_000_000.0;
const MAX_SIDE: f32 = 30_000.0;

/// A file format for figures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Scalable Vector Graphics.
    Svg,
    /// Pixels.
    Png,
    /// One vector page.
    Pdf,
    /// TikZ, for LaTeX.
    Tex,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 4] = [Self::Svg, Self::Png, Self::Pdf, Self::Tex];

    /// The ending of its files.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Svg => "svg",
            Self::Png => "png",
            Self::Pdf => "pdf",
            Self::Tex => "tex",
        }
    }

    /// A path's ending in lower case; empty if it has none.
    #[doc(hidden)]
    pub fn ending(path: &Path) -> String {
        path.extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
    }
}

impl std::str::FromStr for Format {
    type Err = Error;

    fn from_str(ending: &str) -> Result<Self> {
        crate::named("format", ending, &Self::ALL, Self::extension)
    }
}

/// How a scene is turned into bytes.
#[derive(Clone, Copy, Debug)]
pub struct Finish {
    /// The colours.
    pub theme: Theme,
    /// Pixels for each unit of the scene, in PNG and GIF.
    pub scale: f32,
}

impl Scene {
    /// The contents of a file in this format.
    pub fn encode(&self, format: Format, finish: &Finish) -> Result<Vec<u8>> {
        match format {
            Format::Svg => Ok(self.to_svg(&finish.theme)?.into_bytes()),
            Format::Tex => Ok(self.to_tikz(&finish.theme)?.into_bytes()),
            Format::Pdf => pdf(&self.description, std::iter::once(self), &finish.theme),
            Format::Png => {
                self.check_scale(finish.scale)?;
                export::png(&self.to_exportable_svg(&finish.theme)?, finish.scale)
            }
        }
    }

    pub(super) fn check_scale(&self, scale: f32) -> Result<()> {
        if !(0.1..=16.0).contains(&scale) {
            return Err(Error::invalid_value(
                "scale",
                scale,
                "a number within the limits of 0.1 and 16",
            ));
        }
        let [width, height] = [self.width, self.height].map(|side| (side * scale).ceil());
        for (size, limit, unit) in [
            (width * height, MAX_PIXELS, "pixels"),
            (width.max(height), MAX_SIDE, "pixels a side"),
        ] {
            if size > limit {
                return Err(Error::LimitExceeded {
                    parameter: "scale",
                    value: format!("{scale}, for {width} × {height} pixels"),
                    limit: limit as u64,
                    unit: unit.into(),
                    remedy: Some("lower it, or write an .svg or a .pdf".into()),
                });
            }
        }
        Ok(())
    }

    /// The SVG for the exporters, which have the bundled fonts.
    pub(crate) fn to_exportable_svg(&self, theme: &Theme) -> Result<String> {
        match self.iter_missing_characters().next() {
            None => self.write_svg(theme, Use::Exported),
            Some(character) => Err(Error::Usage(format!(
                "the bundled font, DejaVu Sans, has no {} (U+{:04X}); change that text, or write SVG or HTML, which use the reader's fonts",
                quoted(&character.to_string()),
                character as u32
            ))),
        }
    }
}

/// One page for each scene.
pub(crate) fn pdf<'a>(
    title: &str,
    pages: impl Iterator<Item = &'a Scene>,
    theme: &Theme,
) -> Result<Vec<u8>> {
    let create_page = |scene: &Scene| {
        Ok(PdfPage {
            svg: scene.to_exportable_svg(theme)?,
            ..PdfPage::default()
        })
    };
    export::write_pdf(title, &pages.map(create_page).collect::<Result<Vec<_>>>()?)
}
