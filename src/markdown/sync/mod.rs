//! Fills the marked blocks of Markdown files.

mod canonical;
mod fill;
mod markers;
mod search;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::markers::Status;
use super::blocks::create_line_error;
use super::dialect::Dialect;
use crate::document::Output;
use crate::host::checksum::normalise_line_endings;
use crate::host::{Folder, Retention, StagedFile};
use crate::words::abridged;
use crate::{Error, Result, input};

const BOM: &[u8] = "\u{feff}".as_bytes();

/// A Markdown file, with the expected contents of it and of its figures.
#[derive(Default)]
pub struct Document {
    path: PathBuf,
    /// The original and the expected contents; `None` if they are equal.
    change: Option<[Vec<u8>; 2]>,
    /// The line numbers of the blocks whose status is `Edited`.
    edited_lines: Vec<usize>,
    /// The line numbers of the markers that are skipped as indented code.
    indented_lines: Vec<usize>,
    figure_directory: PathBuf,
    figures: BTreeMap<String, String>,
    /// The directory name and the file name of each figure that the expected contents link to.
    linked_figures: Vec<(String, String)>,
    /// The files in `figure_directory` that any document links to. They are retained even if no block generates them.
    retained_figures: BTreeSet<String>,
}

impl Document {
    /// Reads and renders each file in `paths`, and each Markdown file under a directory in `paths`. A deleted file
    /// whose figures remain counts as one with no blocks. Nothing is written.
    pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let mut found = search::search_paths(paths)?;
        let read = |path: &PathBuf| {
            Self::new(path).map_err(|error| error.within(&path.display().to_string()))
        };
        let documents: Vec<_> = found.documents.par_iter().map(read).collect();
        let mut documents = documents.into_iter().collect::<Result<Vec<_>>>()?;
        let explicit_documents = documents
            .iter()
            .filter(|document| paths.contains(&document.path));
        found
            .orphan_directories
            .extend(explicit_documents.flat_map(Self::find_former_directories));
        found.orphan_directories.sort();
        found.orphan_directories.dedup();
        documents.extend(
            found
                .orphan_directories
                .into_iter()
                .map(|figure_directory| Self {
                    figure_directory,
                    ..Self::default()
                }),
        );
        let mut linked_figures: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (directory, name) in documents
            .iter_mut()
            .flat_map(|document| std::mem::take(&mut document.linked_figures))
        {
            linked_figures.entry(directory).or_default().insert(name);
        }
        for document in &mut documents {
            let directory = document
                .figure_directory
                .file_name()
                .unwrap_or_default()
                .to_string_lossy();
            document.retained_figures =
                linked_figures.get(&*directory).cloned().unwrap_or_default();
        }
        Ok(documents)
    }

    fn new(path: &Path) -> Result<Self> {
        let old = input::read_bytes(File::open(path).map_err(Error::at(path))?, "the file")?;
        if old.contains(&0)
            && input::read_text(&old[..], "the file").is_ok_and(|text| text.contains("/stonetrace"))
        {
            return Err(Error::Input(
                "the file is UTF-16, which sites do not read as Markdown; save it as UTF-8".into(),
            ));
        }
        let (bom, body) = old.split_at(if old.starts_with(BOM) { BOM.len() } else { 0 });
        let text = decode_preserving_offsets(body);
        let dialect = Dialect::from_path(path).unwrap_or(Dialect::Markdown);
        let markers::ScanResult {
            regions,
            indented_lines,
        } = markers::scan_regions(&text, dialect)?;
        let directory_name = search::get_figure_directory_name(path);
        let figure_directory = path.with_file_name(&directory_name);
        if figure_directory.is_symlink() && !regions.is_empty() {
            let cause = "is a link, and sync writes only beside or below the document";
            return Err(Error::Usage(format!("{directory_name} {cause}")));
        }
        let mut document = Self {
            path: path.to_owned(),
            indented_lines,
            figure_directory,
            ..Self::default()
        };
        let mut new = bom.to_vec();
        let mut copied_length = 0;
        for (region, output) in regions
            .iter()
            .zip(fill::render_regions(&regions, &directory_name)?)
        {
            let range = &region.block.range;
            let line_end = if text[..range.start].ends_with("\r\n") {
                "\r\n"
            } else {
                "\n"
            };
            let status = region.get_status(&text, &output.markdown);
            if status == Status::Edited {
                document.edited_lines.push(region.block.line);
            }
            // A current region keeps its bytes, so that `sync` does not undo a formatter's changes.
            if status != Status::Current {
                new.extend(&body[copied_length..range.start]);
                new.extend(region.format_contents(&output.markdown, line_end).bytes());
                copied_length = range.end;
            }
            document.figures.extend(output.figures);
        }
        new.extend(&body[copied_length..]);
        let filled = decode_preserving_offsets(&new[bom.len()..]);
        document.linked_figures = search::find_figure_links(&filled);
        if new == old {
            return Ok(document);
        }
        if !markers::scan_regions(&filled, dialect)
            .is_ok_and(|rescanned| rescanned.regions.len() == regions.len())
        {
            let line = regions
                .iter()
                .find(|region| region.block.prefix.len() >= 4)
                .map_or(1, |region| region.block.line);
            return Err(create_line_error(
                line,
                "once filled, markers from here on would be read as indented code; unindent them",
            ));
        }
        Ok(Self {
            change: Some([old, new]),
            ..document
        })
    }

    /// Returns the figure directories that it links to under a previous file name.
    fn find_former_directories(&self) -> Vec<PathBuf> {
        let Some([old, _]) = &self.change else {
            return Vec::new();
        };
        let old = decode_preserving_offsets(old);
        let is_linked = |directory: &PathBuf| {
            old.contains(&format!(
                "]({}/",
                directory.file_name().unwrap_or_default().display()
            ))
        };
        search::find_orphan_directories(self.path.parent().unwrap_or(&self.path))
            .into_iter()
            .filter(is_linked)
            .collect()
    }

    fn get_output_directory(&self, force: bool) -> Folder<'_> {
        Folder {
            path: &self.figure_directory,
            job: "sync",
            force,
        }
    }

    fn list_stale_figures(&self) -> Vec<PathBuf> {
        if self.figure_directory.is_symlink() {
            return Vec::new();
        }
        let is_current = |name: &str, svg: &str| {
            fs::read(self.figure_directory.join(name))
                .is_ok_and(|old| *normalise_line_endings(&old) == *svg.as_bytes())
        };
        let changed = self
            .figures
            .iter()
            .filter(|(name, svg)| !is_current(name, svg))
            .map(|(name, _)| name.clone());
        let obsolete = self
            .get_output_directory(false)
            .list_unmodified_files(|name| {
                !self.figures.contains_key(name) && !self.retained_figures.contains(name)
            });
        changed
            .chain(obsolete)
            .map(|name| self.figure_directory.join(name))
            .collect()
    }

    /// The files that [`Document::write_all`] would change or remove.
    pub fn list_stale_files(&self) -> Vec<PathBuf> {
        self.change
            .iter()
            .map(|_| self.path.clone())
            .chain(self.list_stale_figures())
            .collect()
    }

    /// Returns a message for each marker that is skipped as indented code.
    pub fn list_notices(&self) -> impl Iterator<Item = String> {
        let notice = "this marker is indented as code, so it is not filled";
        self.indented_lines
            .iter()
            .map(move |line| format!("{}: line {line}: {notice}", self.path.display()))
    }

    /// Writes the stale documents and figures. No file changes if any of them is refused.
    pub fn write_all(documents: &[Self], force: bool) -> Result<()> {
        let with_stale_figures: Vec<_> = documents
            .iter()
            .filter(|document| !document.list_stale_figures().is_empty())
            .collect();
        if !force {
            documents.iter().try_for_each(Self::check_regions)?;
            with_stale_figures.iter().try_for_each(|document| {
                document
                    .get_output_directory(force)
                    .check_replaceable(document.figures.keys())
            })?;
        }
        let changed = documents
            .iter()
            .filter_map(|document| Some((&document.path, document.change.as_ref()?)));
        let staged_files = changed
            .clone()
            .map(|(path, [_, new])| StagedFile::new(path, new));
        let staged_files = staged_files.collect::<Result<Vec<_>>>()?;
        let check_all_unmodified = || {
            changed
                .clone()
                .try_for_each(|(path, [old, _])| check_unmodified(path, old))
        };
        check_all_unmodified()?;
        // New figures are written before the documents, and old ones removed after them. So no document links to a
        // missing figure, whichever step fails.
        for document in with_stale_figures
            .iter()
            .filter(|document| !document.figures.is_empty())
        {
            let outputs = document
                .figures
                .iter()
                .map(|(name, svg)| Output::new(name, move || Ok(svg)));
            document.get_output_directory(force).write_with(
                Retention::KeepAll,
                || Ok(outputs.collect()),
                || (),
            )?;
        }
        check_all_unmodified()?;
        staged_files.into_iter().try_for_each(StagedFile::commit)?;
        with_stale_figures.into_iter().try_for_each(|document| {
            let retained_figures = document
                .retained_figures
                .iter()
                .chain(document.figures.keys())
                .cloned()
                .collect();
            document.get_output_directory(force).write_with(
                Retention::KeepOnly(&retained_figures),
                || Ok(Vec::new()),
                || (),
            )
        })
    }

    fn check_regions(&self) -> Result<()> {
        if self.edited_lines.is_empty() {
            return Ok(());
        }
        Err(Error::Usage(format!(
            "{}: line {}: between the markers is text that sync did not write, that has been edited since, or that \
             has no hash; nothing was changed. Move your own text out, or pass `force` to replace it",
            self.path.display(),
            abridged(&self.edited_lines, 10, usize::to_string),
        )))
    }
}

fn check_unmodified(path: &Path, old: &[u8]) -> Result<()> {
    if fs::read(path).map_err(Error::at(path))? == old {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "{} was saved while sync was working; no document was changed. Run it again, which needs no `force`",
        path.display()
    )))
}

/// Replaces each byte that is not UTF-8 with `?`, so that offsets in the text are valid in `bytes`.
fn decode_preserving_offsets(bytes: &[u8]) -> String {
    bytes
        .utf8_chunks()
        .map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len()))
        .collect()
}
