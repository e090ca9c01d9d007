//! The list of every submission whose review is in one output directory, and the page that shows that list.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};
use tera::context;

use super::Output;
use super::look::Course;
use super::review::{SHELL, create_styles, render_review};
use crate::check::CheckedProgram;
use crate::messages::Review;
use crate::words::is_unprintable;
use crate::{Error, Result};

const INDEX_PAGE: &str = "index.html";
const FORMAT: u32 = 1;
const MAX_PAGE_STEM_LENGTH: usize = 60;

/// A file that was given to `check`.
pub struct Submission<'a> {
    pub path: &'a Path,
    /// The error says why the program cannot be checked.
    pub result: Result<(&'a CheckedProgram, &'a Review), String>,
}

/// The contents of [`ReviewIndex::FILE_NAME`]. It lets a later run add to the index instead of replacing it.
#[derive(Default, Serialize, Deserialize)]
pub struct ReviewIndex {
    format: u32,
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// The hash of the submission's absolute path, which itself must not be published.
    id: String,
    name: String,
    page: String,
    /// `None` if the program cannot be checked.
    headline: Option<String>,
    mistake: Option<String>,
    detail: String,
}

impl ReviewIndex {
    pub const FILE_NAME: &str = "reviews.json";

    /// Adds or updates `submissions`. Returns the files to write, and the name of the page to open.
    pub fn update<'a>(
        mut self,
        submissions: &[Submission<'a>],
        working_directory: &Path,
    ) -> Result<(Vec<Output<'a>>, String)> {
        let paths: Vec<_> = submissions
            .iter()
            .map(|submission| normalise_path(&working_directory.join(submission.path)))
            .collect();
        let base_directory = find_base_directory(&paths, working_directory);
        // A file may be given twice.
        let mut pages = BTreeMap::new();
        let mut page_to_open = INDEX_PAGE.to_owned();
        let mut only_review = None;
        for (submission, path) in submissions.iter().zip(&paths) {
            let entry = self.find_or_insert(path, base_directory);
            let (checked, review) = match &submission.result {
                Ok(result) => *result,
                Err(cause) => {
                    (entry.headline, entry.mistake, entry.detail) = (None, None, cause.clone());
                    // Its page must not go on showing an earlier version's verdict.
                    pages.insert(
                        entry.page.clone(),
                        create_list_page(&entry.page, std::slice::from_ref(entry)),
                    );
                    continue;
                }
            };
            entry.headline = Some(review.format_headline()?);
            entry.mistake = checked.report.mistake.map(|(key, _)| key.replace('_', " "));
            entry.detail = review.format_summary()?;
            let name = entry.name.clone();
            let render = move || render_review(&name, checked, review);
            pages.insert(entry.page.clone(), Output::new(&entry.page, render.clone()));
            if submissions.len() == 1 {
                only_review = Some((entry.page.clone(), render));
            }
        }
        let mut outputs: Vec<_> = pages.into_values().collect();
        self.format = FORMAT;
        let json = serde_json::to_string_pretty(&self).map_err(Error::render)?;
        outputs.push(Output::new(Self::FILE_NAME, || Ok(json)));
        match only_review {
            Some((_, render)) if self.entries.len() == 1 => {
                outputs.push(Output::new(INDEX_PAGE, render))
            }
            _ => {
                page_to_open = only_review.map_or(page_to_open, |(page, _)| page);
                outputs.push(create_list_page(INDEX_PAGE, &self.entries));
            }
        }
        Ok((outputs, page_to_open))
    }

    /// A new entry gets a name and a page that no other entry has.
    fn find_or_insert(&mut self, path: &Path, base_directory: &Path) -> &mut Entry {
        let id = format!(
            "{:016x}",
            twox_hash::XxHash3_64::oneshot(path.as_os_str().as_encoded_bytes())
        );
        if let Some(index) = self.entries.iter().position(|entry| entry.id == id) {
            return &mut self.entries[index];
        }
        let mut names = base_directory
            .ancestors()
            .filter_map(|directory| path.strip_prefix(directory).ok())
            .map(|name| name.display().to_string().replace(is_unprintable, " "));
        let shortest_name = names.next().unwrap_or_default();
        let is_name_free = |name: &String| self.entries.iter().all(|entry| entry.name != *name);
        let name = [shortest_name.clone()]
            .into_iter()
            .chain(names)
            .find(is_name_free)
            .unwrap_or(shortest_name);
        let stem = create_page_stem(&name);
        // Some file systems ignore case.
        let is_page_free = |page: &String| {
            let taken = self.entries.iter().map(|entry| entry.page.as_str());
            taken
                .chain([INDEX_PAGE])
                .all(|taken| taken.to_lowercase() != page.to_lowercase())
        };
        let numbered = (2..).map(|number| format!("{stem}-{number}.html"));
        let page = [format!("{stem}.html")]
            .into_iter()
            .chain(numbered)
            .find(is_page_free)
            .unwrap_or_default();
        self.entries.push_mut(Entry {
            id,
            name,
            page,
            headline: None,
            mistake: None,
            detail: String::new(),
        })
    }
}

fn create_list_page<'a>(name: &str, entries: &[Entry]) -> Output<'a> {
    let context =
        context! { entries => entries, styles => &create_styles(), course => &Course::default() };
    Output::new(name, move || SHELL.render("class.html", &context))
}

/// Resolves `.` and `..` without following links, so that a linked submission keeps its own name.
fn normalise_path(path: &Path) -> PathBuf {
    let mut normalised = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(normalised.pop()),
            other => normalised.push(other),
        }
    }
    normalised
}

/// Returns the directory that names are relative to: the working directory if it holds all of `paths`, and otherwise
/// their nearest common ancestor.
fn find_base_directory<'a>(paths: &'a [PathBuf], working_directory: &'a Path) -> &'a Path {
    let ancestors = paths
        .iter()
        .take(1)
        .flat_map(|path| path.ancestors().skip(1));
    let mut candidates = working_directory
        .parent()
        .map(|_| working_directory)
        .into_iter()
        .chain(ancestors);
    candidates
        .find(|directory| paths.iter().all(|path| path.starts_with(directory)))
        .unwrap_or(working_directory)
}

/// Returns `name` without its extension, in characters that are safe in a file name and in a link.
fn create_page_stem(name: &str) -> String {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let words = stem.split(|character: char| !character.is_alphanumeric() && character != '_');
    let stem = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    match stem.as_str() {
        "" => "program".to_owned(),
        _ => stem.chars().take(MAX_PAGE_STEM_LENGTH).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_submission_gets_its_own_name_and_page() {
        let mut index = ReviewIndex::default();
        let mut insert = |path: &str, base_directory: &str| {
            let entry = index.find_or_insert(Path::new(path), Path::new(base_directory));
            format!("{} {}", entry.name, entry.page)
        };
        assert_eq!(insert("/class/a/main.py", "/class/a"), "main.py main.html");
        assert_eq!(
            insert("/class/b/main.py", "/class/b"),
            "b/main.py b-main.html"
        );
        assert_eq!(
            insert("/class/a/Main.java", "/class/a"),
            "Main.java Main-2.html"
        );
        assert_eq!(
            insert("/class/a/index.py", "/class/a"),
            "index.py index-2.html"
        );
        assert_eq!(insert("/class/a/#?.py", "/class/a"), "#?.py program.html");
        assert_eq!(insert("/class/a/main.py", "/class"), "main.py main.html");
    }
}
