//! The mdBook preprocessor: reads a book as JSON, and returns it with its blocks rendered. Only the renderer and the
//! chapters are parsed, so it accepts any version of mdBook.

use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Map, Value};

use super::blocks::{self, DocBlock};
use crate::document::{Assets, Panel, data_address};
use crate::{Error, Result};

/// mdBook's own input is far smaller than this; the bound is for a stream that never ends.
const MAX_BOOK_BYTES: u64 = 256 << 20;
/// How deep mdBook follows `{{#include}}`.
const MAX_INCLUDE_DEPTH: usize = 10;

struct Chapter<'a> {
    name: String,
    source: Option<PathBuf>,
    content: &'a mut String,
}

/// Reads what mdBook sends, and returns the JSON that it expects back. The `html` renderer gets
/// live panels, and every other one gets Markdown with images.
pub fn preprocess(input: impl Read) -> Result<String> {
    let mut json = Vec::new();
    input
        .take(MAX_BOOK_BYTES)
        .read_to_end(&mut json)
        .map_err(Error::at("standard input"))?;
    let (context, mut book): (Value, Map<String, Value>) =
        serde_json::from_slice(&json).map_err(|cause| {
            Error::Input(format!(
                "standard input is not a book ({cause}); mdBook runs this command itself"
            ))
        })?;
    let root = Path::new(context["root"].as_str().unwrap_or("."));
    let source_directory = root.join(context["config"]["book"]["src"].as_str().unwrap_or("src"));
    let mut chapters = Vec::new();
    book.values_mut()
        .filter_map(Value::as_array_mut)
        .for_each(|items| collect_chapters(items, &mut chapters));
    let render_blocks =
        |chapter: Chapter| chapter.render_blocks(context["renderer"] == "html", &source_directory);
    chapters
        .into_par_iter()
        .map(render_blocks)
        .collect::<Vec<_>>()
        .into_iter()
        .collect::<Result<()>>()?;
    serde_json::to_string(&book).map_err(Error::render)
}

fn collect_chapters<'a>(items: &'a mut [Value], chapters: &mut Vec<Chapter<'a>>) {
    for fields in items
        .iter_mut()
        .filter_map(|item| item.get_mut("Chapter")?.as_object_mut())
    {
        let text = |key: &str| fields.get(key).and_then(Value::as_str).map(str::to_owned);
        let name = text("name").unwrap_or_default();
        let source = text("source_path").map(PathBuf::from);
        for (key, value) in fields {
            match value {
                Value::String(content) if key == "content" && content.contains("stonetrace") => {
                    chapters.push(Chapter {
                        name: name.clone(),
                        source: source.clone(),
                        content,
                    });
                }
                Value::Array(items) if key == "sub_items" => collect_chapters(items, chapters),
                _ => {}
            }
        }
    }
}

impl Chapter<'_> {
    fn render_blocks(self, is_html: bool, source_directory: &Path) -> Result<()> {
        let markdown = self.content.as_str();
        let mut content = String::new();
        let mut panels = Vec::new();
        let mut copied_length = 0;
        for block in blocks::find_fenced_blocks(markdown) {
            let (panel, output) = render_block(&block, is_html)
                .map_err(|error| self.add_error_location(&block, error, source_directory))?;
            panels.push(panel);
            // The fence's own line already has its prefix. The empty line ends an HTML block.
            let lines = block.indent(&format!("{output}\n"), "\n");
            content.extend([
                &markdown[copied_length..block.range.start],
                lines[block.prefix.len()..].trim_end_matches('\n'),
            ]);
            let is_in_quote = markdown[block.range.end..].starts_with(['\n', '\r'])
                && !block.prefix.trim().is_empty();
            content.push_str(if is_in_quote { "" } else { "\n" });
            copied_length = block.range.end;
        }
        content.push_str(&markdown[copied_length..]);
        if is_html && !panels.is_empty() {
            content.extend(["\n\n", &Assets::Inline.scripts(panels.into_iter()), "\n"]);
        }
        *self.content = content;
        Ok(())
    }

    /// mdBook has already expanded the includes, so the block's original line is looked up in the source files.
    fn add_error_location(&self, block: &DocBlock, error: Error, source_directory: &Path) -> Error {
        let chapter = format!("chapter \"{}\"", self.name);
        let origin = self.source.as_ref().and_then(|source| {
            find_source_block(source_directory, source, &block.toml, MAX_INCLUDE_DEPTH)
        });
        match origin.and_then(|(file, block)| Some((file, render_block(&block, true).err()?))) {
            Some((file, error)) => error.within(&format!("{chapter} ({})", file.display())),
            None => error.within(&format!("{chapter}, with its includes filled in")),
        }
    }
}

fn render_block(block: &DocBlock, is_html: bool) -> Result<(Panel, String)> {
    block.with_embed(|_, embed| match is_html {
        true => Ok((embed.panel, embed.sealed_fragment(Assets::Inline)?)),
        false => Ok((
            embed.panel,
            embed.markdown(|svg| data_address("image/svg+xml", &svg))?,
        )),
    })
}

/// Returns the first block with this `toml` in `file`, or in the files that it includes up to `depth` levels deep.
fn find_source_block(
    source_directory: &Path,
    file: &Path,
    toml: &str,
    depth: usize,
) -> Option<(PathBuf, DocBlock)> {
    let markdown = std::fs::read_to_string(source_directory.join(file)).ok()?;
    let direct_block = blocks::find_fenced_blocks(&markdown)
        .into_iter()
        .find(|block| block.toml == toml);
    direct_block
        .map(|block| (file.to_owned(), block))
        .or_else(|| {
            let mut included = markdown
                .split("#include ")
                .skip(1)
                .filter_map(|rest| rest.trim_start().split([':', '}', ' ']).next());
            included.find_map(|name| {
                find_source_block(
                    source_directory,
                    &file.with_file_name(name),
                    toml,
                    depth.checked_sub(1)?,
                )
            })
        })
}
