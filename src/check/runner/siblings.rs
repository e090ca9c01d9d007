//! Copies the files beside a program into its private directory.
//!
//! The program may be in a home directory or among 200 submissions, so the copy is selective and bounded. It holds the
//! files and directories whose names the program mentions, directly or through another copied source file, and then
//! the remaining data files.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::check::Language;
use crate::{Error, Result};

const MAX_FILE_COUNT: usize = 1_000;
const MAX_TOTAL_BYTES: u64 = 64 << 20;
/// A larger file is copied only if a source file mentions it.
const MAX_UNMENTIONED_BYTES: u64 = 256 << 10;

/// Copies the siblings of `program_path`, whose text is `program_text`, into `destination`.
pub fn copy_siblings(program_path: &Path, program_text: &str, destination: &Path) -> Result<()> {
    let program_path = std::path::absolute(program_path).map_err(Error::at(program_path))?;
    let directory = program_path.parent().unwrap_or(&program_path);
    // A directory that cannot be listed has no siblings to offer.
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let mut remaining: Vec<_> = entries.map(|entry| entry.path()).collect();
    remaining.retain(|path| *path != program_path);
    remaining.sort();
    let mut copier = Copier {
        directory,
        destination,
        file_count: 0,
        total_bytes: 0,
    };
    let mut pending_texts = vec![program_text.to_owned()];
    while let Some(text) = pending_texts.pop() {
        for path in remaining.extract_if(.., |path| is_mentioned(path, &text)) {
            let sources = copier.copy_tree(&path).into_iter().filter(|path| {
                is_source(path, &program_path)
                    || path
                        .extension()
                        .is_some_and(|end| end == "h" || end == "hpp")
            });
            pending_texts.extend(sources.filter_map(|path| fs::read_to_string(path).ok()));
        }
    }
    for path in remaining {
        let is_small_file =
            |file: fs::Metadata| file.is_file() && file.len() <= MAX_UNMENTIONED_BYTES;
        if !is_hidden(&path)
            && !is_source(&path, &program_path)
            && path.metadata().is_ok_and(is_small_file)
        {
            copier.copy_tree(&path);
        }
    }
    Ok(())
}

fn is_source(path: &Path, program_path: &Path) -> bool {
    Language::from_path(path).is_some() || path.extension() == program_path.extension()
}

fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
}

/// Whether the name of `path`, without its extension, is a whole word in `text`.
fn is_mentioned(path: &Path, text: &str) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_word_character = |character: char| character.is_alphanumeric() || character == '_';
    text.match_indices(&*stem).any(|(start, _)| {
        !text[..start].ends_with(is_word_character)
            && !text[start + stem.len()..].starts_with(is_word_character)
    })
}

struct Copier<'a> {
    directory: &'a Path,
    destination: &'a Path,
    file_count: usize,
    total_bytes: u64,
}

impl Copier<'_> {
    /// Copies a file or a directory within the limits, and returns the paths of the copies. An unreadable entry is
    /// skipped, because the program could not read it either.
    fn copy_tree(&mut self, root: &Path) -> Vec<PathBuf> {
        let mut copies = Vec::new();
        // The temporary directory may itself be below `root`.
        let workspace = self.destination.parent();
        let entries = WalkDir::new(root)
            .follow_links(true)
            .sort_by_file_name()
            .into_iter();
        let entries = entries.filter_entry(|entry| Some(entry.path()) != workspace);
        for entry in entries.flatten().take(MAX_FILE_COUNT - self.file_count) {
            self.file_count += 1;
            let relative_path = entry
                .path()
                .strip_prefix(self.directory)
                .unwrap_or(entry.path());
            let copy = self.destination.join(relative_path);
            let size = entry.metadata().map_or(0, |metadata| metadata.len());
            if entry.file_type().is_dir() {
                let _ = fs::create_dir(copy);
            } else if entry.file_type().is_file()
                && self.total_bytes + size <= MAX_TOTAL_BYTES
                && fs::copy(entry.path(), &copy).is_ok()
            {
                self.total_bytes += size;
                copies.push(copy);
            }
        }
        copies
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_mentioned_sources_transitively_and_skips_other_submissions() {
        let [directory, workspace] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        for (name, text) in [
            ("main.py", ""),
            ("helper.py", "from util import sums"),
            ("util/sums.py", ""),
            ("classmate.py", ""),
            ("unrelated/notes.txt", ""),
            ("table.csv", ""),
            (".secret", ""),
        ] {
            let path = directory.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let destination = workspace.path().join("program");
        fs::create_dir(&destination).unwrap();
        copy_siblings(
            &directory.path().join("main.py"),
            "import helper",
            &destination,
        )
        .unwrap();
        let entries = WalkDir::new(&destination).min_depth(1).sort_by_file_name();
        let names: Vec<_> = entries
            .into_iter()
            .map(|entry| entry.unwrap().file_name().to_owned())
            .collect();
        assert_eq!(names, ["helper.py", "table.csv", "util", "sums.py"]);
    }
}
