//! Writes the files of a deck.

use std::path::Path;

use super::{Folder, Retention, write_file};
use crate::Result;
use crate::document::{DeckFiles, Output};

/// Writes the deck as [`write_file`] does, and then its images. The images that an earlier run wrote for this
/// deck, and that it no longer shows, are removed.
pub fn write_deck(path: &Path, files: DeckFiles, force: bool) -> Result<()> {
    write_file(path, &files.contents, force)?;
    let Some(directory) = files
        .image_directory
        .filter(|directory| !files.images.is_empty() || directory.is_dir())
    else {
        return Ok(());
    };
    let names = files.images.iter().map(|(name, _)| name.clone()).collect();
    let outputs = files
        .images
        .into_iter()
        .map(|(name, bytes)| Output::new(name, move || Ok(bytes)));
    Folder {
        path: &directory,
        job: "slides",
        force,
    }
    .write_with(Retention::KeepOnly(&names), || Ok(outputs.collect()), || {})
}
