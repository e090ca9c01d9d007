//! The image files of a Beamer deck. No path in the deck leaves the directory of the `.tex` file, so the deck
//! can be moved, and reveals nothing about where it was built.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::document::slides::DeckFiles;
use crate::export::{Image, ImageFormat};
use crate::figure::Format;
use crate::{Error, Result, export};

pub struct ImagePaths {
    /// The canonical directory of the `.tex` file, if it exists.
    deck_directory: Option<PathBuf>,
    /// The directory for copies, beside the `.tex` file, and its name.
    copy_directory: (PathBuf, String),
    /// By the image's hash.
    relative_paths: HashMap<u64, String>,
    copies: Vec<(String, Vec<u8>)>,
}

impl ImagePaths {
    pub fn new(output_path: &Path) -> Result<Self> {
        let absolute_path = std::path::absolute(output_path).map_err(Error::at(output_path))?;
        let name = format!("{}-images", sanitize_stem(output_path));
        Ok(Self {
            deck_directory: absolute_path
                .parent()
                .and_then(|directory| directory.canonicalize().ok()),
            copy_directory: (output_path.with_file_name(&name), name),
            relative_paths: HashMap::new(),
            copies: Vec::new(),
        })
    }

    /// The image's own file if pdfLaTeX can read it from the deck's directory, and otherwise a copy.
    pub fn get_relative_path(&mut self, image: &Image) -> Result<String> {
        if let Some(path) = self.relative_paths.get(&image.hash) {
            return Ok(path.clone());
        }
        let path = match self.find_original(image) {
            Some(path) => path,
            None => self.add_copy(image)?,
        };
        self.relative_paths.insert(image.hash, path.clone());
        Ok(path)
    }

    pub fn into_deck_files(self, source: String) -> DeckFiles {
        DeckFiles {
            contents: source.into_bytes(),
            image_directory: Some(self.copy_directory.0),
            images: self.copies,
            notices: Vec::new(),
        }
    }

    fn find_original(&self, image: &Image) -> Option<String> {
        let path = image.path.as_ref()?;
        // graphicx selects its driver by the extension.
        let has_right_extension = match image.format {
            ImageFormat::Png => Format::ending(path) == "png",
            ImageFormat::Jpeg => matches!(Format::ending(path).as_str(), "jpg" | "jpeg"),
            ImageFormat::Svg => false,
        };
        let relative_path = path
            .strip_prefix(self.deck_directory.as_ref()?)
            .ok()?
            .to_str()?
            .replace(std::path::MAIN_SEPARATOR, "/");
        let is_plain = relative_path
            .chars()
            .all(|character| is_safe(character) || "./".contains(character));
        (has_right_extension && is_plain && !image.is_converted()).then_some(relative_path)
    }

    fn add_copy(&mut self, image: &Image) -> Result<String> {
        let (extension, bytes) = match image.format {
            ImageFormat::Svg => ("pdf", export::convert_svg_to_pdf(image)?),
            format => (format.get_extension(), image.get_bytes().to_vec()),
        };
        let stem = image
            .path
            .as_deref()
            .map_or_else(|| "image".into(), sanitize_stem);
        let mut name = format!("{stem}.{extension}");
        if self
            .copies
            .iter()
            .any(|(other, _)| other.eq_ignore_ascii_case(&name))
        {
            name = format!("{stem}-{:x}.{extension}", image.hash);
        }
        let path = format!("{}/{name}", self.copy_directory.1);
        self.copies.push((name, bytes));
        Ok(path)
    }
}

fn is_safe(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-_".contains(character)
}

/// The file's name without its extension, in characters that TeX reads as themselves.
fn sanitize_stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .replace(|character| !is_safe(character), "-")
}
