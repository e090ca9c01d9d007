//! Finds the documents under some paths, and the figure directories whose documents were deleted.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use twox_hash::XxHash3_64;
use walkdir::{DirEntry, WalkDir};

use crate::figure::Format;
use crate::markdown::dialect::Dialect;
use crate::{Error, Result};

const DIRECTORY_SUFFIX: &str = "-figures";

#[derive(Default)]
pub struct SearchResult {
    pub documents: Vec<PathBuf>,
    pub orphan_directories: Vec<PathBuf>,
}

pub fn search_paths(paths: &[PathBuf]) -> Result<SearchResult> {
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || name == ".github" || !name.starts_with('.') && name != "node_modules"
    };
    let mut found = SearchResult::default();
    let mut seen = BTreeSet::new();
    for path in paths {
        for entry in WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_searched)
        {
            let entry = entry.map_err(|cause| {
                Error::at(path)(
                    cause
                        .into_io_error()
                        .unwrap_or(std::io::ErrorKind::Other.into()),
                )
            })?;
            let is_markdown =
                Dialect::from_path(entry.path()).is_some() && !entry.path_is_symlink();
            if entry.file_type().is_dir() || entry.depth() == 0 && entry.path().is_dir() {
                found
                    .orphan_directories
                    .extend(find_orphan_directories(entry.path()));
            } else if entry.path().is_file()
                && (entry.depth() == 0 || is_markdown)
                && seen.insert(entry.path().canonicalize().ok())
            {
                found.documents.push(entry.into_path());
            }
        }
    }
    Ok(found)
}

/// Returns the figure directories in `parent` that have no document in any format.
pub fn find_orphan_directories(parent: &Path) -> Vec<PathBuf> {
    let entries = Path::new(".")
        .join(parent)
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    let (directories, others): (Vec<_>, Vec<_>) =
        entries.partition(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let mut names: BTreeSet<_> = directories
        .iter()
        .map(|directory| directory.file_name().to_string_lossy().into_owned())
        .collect();
    names.retain(|name| name.ends_with(DIRECTORY_SUFFIX));
    for other in others {
        // A built site may have copies of the figures beside each page.
        let is_page = Format::ending(&other.path()) == "html";
        names.remove(&get_figure_directory_name(&if is_page {
            other.path().with_extension("md")
        } else {
            other.path()
        }));
    }
    names.into_iter().map(|name| parent.join(name)).collect()
}

/// `guide.md` has its figures in `guide-figures`. A name that a link would have to escape is sanitised, and a hash
/// keeps it unique.
pub fn get_figure_directory_name(document: &Path) -> String {
    let name = document.file_name().unwrap_or_default().to_string_lossy();
    let stem = name.strip_suffix(".md").unwrap_or(&name);
    let sanitised = stem.replace(
        |character: char| !character.is_ascii_alphanumeric() && !"-_".contains(character),
        "-",
    );
    match sanitised == stem {
        true => format!("{stem}{DIRECTORY_SUFFIX}"),
        false => format!(
            "{sanitised}-{:06x}{DIRECTORY_SUFFIX}",
            XxHash3_64::oneshot(name.as_bytes()) >> 40
        ),
    }
}

/// Returns the directory name and the file name of each figure that `markdown` refers to.
pub fn find_figure_links(markdown: &str) -> Vec<(String, String)> {
    let is_outside =
        |character: char| !character.is_ascii_alphanumeric() && !"-_.".contains(character);
    let link = |(offset, _): (usize, &str)| {
        let (directory, name) = markdown.split_at(offset + DIRECTORY_SUFFIX.len());
        Some((
            directory.rsplit(is_outside).next()?.to_owned(),
            name[1..].split(is_outside).next()?.to_owned(),
        ))
    };
    markdown
        .match_indices(&format!("{DIRECTORY_SUFFIX}/"))
        .filter_map(link)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sanitised_directory_names_do_not_collide() {
        let names = ["a-b.md", "a b.md", "a+b.md", "a-b.mdx"]
            .map(|name| get_figure_directory_name(Path::new(name)));
        assert_eq!(names[0], "a-b-figures");
        assert_eq!(BTreeSet::from_iter(&names).len(), names.len());
    }

    #[test]
    fn figure_links_are_found_in_markdown_and_html() {
        assert_eq!(
            find_figure_links("![](../a-figures/1.svg) <img src=\"b-figures/2.svg\">"),
            [
                ("a-figures".into(), "1.svg".into()),
                ("b-figures".into(), "2.svg".into())
            ]
        );
    }
}
