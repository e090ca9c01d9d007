//! A user's image file, in a form that every output format can show.

use std::io::Cursor;
use std::path::PathBuf;

use image::codecs::jpeg::JpegEncoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader};
use twox_hash::XxHash3_64;

use super::{SvgInspection, inspect_svg};
use crate::{Error, Result};

const JPEG_QUALITY: u8 = 92;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ImageFormat {
    Png,
    Jpeg,
    Svg,
}

impl ImageFormat {
    pub fn get_extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpeg",
            Self::Svg => "svg",
        }
    }
}

pub struct Image {
    /// The file that it was read from; `None` for a `data:` URL.
    pub path: Option<PathBuf>,
    /// Equal files have equal hashes, so a writer stores them once.
    pub hash: u64,
    /// In CSS pixels, after any EXIF rotation.
    pub size: (f32, f32),
    /// The file as it was read, which browsers show correctly, and its media type.
    pub original: (&'static str, Vec<u8>),
    pub format: ImageFormat,
    /// The image in `format`, if the file has another format, needs rotation or needs a browser.
    converted: Option<Vec<u8>>,
    /// What the file contains that some output format does not show.
    pub notices: Vec<String>,
}

impl Image {
    /// Decodes the whole image, so that a damaged file is an error here and not in a viewer.
    pub fn decode(bytes: Vec<u8>, path: Option<PathBuf>) -> Result<Self> {
        let hash = XxHash3_64::oneshot(&bytes);
        let Ok(source_format) = image::guess_format(&bytes) else {
            let source = str::from_utf8(&bytes)
                .ok()
                .filter(|source| source.contains("<svg"));
            let source = source.ok_or_else(|| {
                Error::Input("it is not a PNG, JPEG, GIF, WebP or SVG file".into())
            })?;
            let SvgInspection {
                size,
                portable_source,
                notices,
            } = inspect_svg(source)?;
            let original = ("image/svg+xml", bytes);
            return Ok(Self {
                path,
                hash,
                size,
                original,
                format: ImageFormat::Svg,
                converted: portable_source.map(String::into_bytes),
                notices,
            });
        };
        let decode_raster = || {
            let mut decoder =
                ImageReader::with_format(Cursor::new(&bytes), source_format).into_decoder()?;
            let orientation = decoder.orientation()?;
            let mut pixels = DynamicImage::from_decoder(decoder)?;
            pixels.apply_orientation(orientation);
            let is_upright = orientation == Orientation::NoTransforms;
            let mut encoded = Cursor::new(Vec::new());
            match source_format {
                image::ImageFormat::Png | image::ImageFormat::Jpeg if is_upright => {}
                image::ImageFormat::Jpeg => pixels.write_with_encoder(
                    JpegEncoder::new_with_quality(&mut encoded, JPEG_QUALITY),
                )?,
                _ => pixels.write_to(&mut encoded, image::ImageFormat::Png)?,
            }
            image::ImageResult::Ok((
                (pixels.width() as f32, pixels.height() as f32),
                encoded.into_inner(),
            ))
        };
        let (size, encoded) = decode_raster().map_err(|cause| Error::Input(cause.to_string()))?;
        Ok(Self {
            path,
            hash,
            size,
            original: (source_format.to_mime_type(), bytes),
            format: if source_format == image::ImageFormat::Jpeg {
                ImageFormat::Jpeg
            } else {
                ImageFormat::Png
            },
            converted: Some(encoded).filter(|encoded| !encoded.is_empty()),
            notices: Vec::new(),
        })
    }

    /// The upright image, in [`Image::format`].
    pub fn get_bytes(&self) -> &[u8] {
        self.converted.as_deref().unwrap_or(&self.original.1)
    }

    pub fn is_converted(&self) -> bool {
        self.converted.is_some()
    }
}
