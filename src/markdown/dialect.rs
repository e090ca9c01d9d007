//! Finds the literal ranges of a document, which are not parsed as Markdown, in CommonMark, MkDocs, MyST and Pandoc.

use std::ops::Range;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use crate::figure::Format;

/// What begins an admonition or a tab in MkDocs. The lines below it are indented by four spaces.
const CONTAINERS: [&str; 6] = ["!!! ", "??? ", "???+ ", "=== ", "===+ ", "===! "];
/// MyST directives with these in their names hold no Markdown.
const LITERAL_DIRECTIVES: [&str; 6] = ["code", "literal", "raw", "rst", "python", "julia"];

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// CommonMark, with the containers of MkDocs and the directives of MyST.
    Markdown,
    /// The same without indented code.
    Mdx,
    /// Quarto and R Markdown, in which a fence such as `{r setup}` is code, and `:::` always holds Markdown.
    Pandoc,
}

impl Dialect {
    /// Returns the dialect that the extension of `path` implies; `None` if it is not a Markdown extension.
    pub fn from_path(path: &Path) -> Option<Self> {
        match Format::ending(path).as_str() {
            "md" | "markdown" | "mdown" | "mdwn" | "mkd" | "mkdn" => Some(Self::Markdown),
            "mdx" => Some(Self::Mdx),
            "qmd" | "rmd" | "rmarkdown" => Some(Self::Pandoc),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum LiteralKind {
    /// Fenced or inline code, or front matter.
    Code,
    /// Indented code in CommonMark, which another dialect may parse as the continuation of a container.
    Indented,
    /// An unclosed fence, which other dialects parse as text.
    Unclosed,
}

pub fn parse_events(markdown: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_DEFINITION_LIST;
    Parser::new_ext(markdown, options).into_offset_iter()
}

/// Returns the literal ranges in order. Other dialects' containers are first replaced with CommonMark equivalents of
/// the same length, which preserves offsets.
pub fn find_literal_ranges(markdown: &str, dialect: Dialect) -> Vec<(Range<usize>, LiteralKind)> {
    let has_directives = dialect != Dialect::Pandoc;
    let front_matter = measure_front_matter(markdown);
    let mut text = " ".repeat(front_matter);
    let mut is_in_code = false;
    for line in markdown[front_matter..].split_inclusive('\n') {
        // MyST also fences with colons.
        let info = line
            .trim()
            .strip_prefix(":::")
            .map(|rest| rest.trim_start_matches(':'));
        let is_fence = info.is_some_and(|info| {
            if is_in_code {
                info.is_empty()
            } else {
                has_directives && info.starts_with('{') && !contains_markdown(info)
            }
        });
        is_in_code ^= is_fence;
        text += &if is_fence {
            line.replace(':', "~")
        } else {
            convert_container_to_list_item(line)
        };
    }
    loop {
        let mut literals = vec![(0..front_matter, LiteralKind::Code)];
        let mut directives = Vec::new();
        for (event, range) in parse_events(&text) {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info)))
                    if has_directives && contains_markdown(&info) =>
                {
                    directives.push(range);
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => {
                    literals.push((range, LiteralKind::Indented))
                }
                Event::Start(Tag::CodeBlock(_))
                    if !text[range.clone()].trim_end().ends_with(['`', '~']) =>
                {
                    literals.push((range, LiteralKind::Unclosed));
                }
                Event::Start(Tag::CodeBlock(_)) | Event::Code(_) => {
                    literals.push((range, LiteralKind::Code))
                }
                _ => {}
            }
        }
        if directives.is_empty() {
            return literals;
        }
        let mut bytes = text.into_bytes();
        directives
            .into_iter()
            .for_each(|range| erase_fences(&mut bytes[range]));
        text = String::from_utf8_lossy(&bytes).into_owned();
    }
}

/// Returns the length of the YAML front matter. It is 0 if the text between the first two `---` lines is Markdown.
pub fn measure_front_matter(markdown: &str) -> usize {
    let is_yaml =
        |line: &str| line.is_empty() || line.starts_with([' ', '#', '-']) || line.contains(':');
    let inside = markdown
        .strip_prefix("---")
        .and_then(|rest| rest.split_once("\n---"))
        .map_or("", |(inside, _)| inside);
    let has_field = inside
        .lines()
        .any(|line| line.starts_with(char::is_alphabetic));
    let is_front_matter = has_field
        && inside
            .lines()
            .all(|line| is_yaml(line) && !line.starts_with('<'));
    if is_front_matter {
        "---".len() + inside.len()
    } else {
        0
    }
}

fn convert_container_to_list_item(line: &str) -> String {
    let rest = line.trim_start_matches([' ', '\t', '>']);
    let length = rest.trim_end().len();
    match length > 4 && CONTAINERS.iter().any(|opening| rest.starts_with(opening)) {
        true => [
            &line[..line.len() - rest.len()],
            "-   ",
            &"x".repeat(length - 4),
            &rest[length..],
        ]
        .concat(),
        false => line.to_owned(),
    }
}

fn contains_markdown(info: &str) -> bool {
    let name = info
        .strip_prefix('{')
        .and_then(|rest| rest.split_once('}'))
        .map(|(name, _)| name);
    info.starts_with("admonish")
        || name.is_some_and(|name| {
            name != "r" && !LITERAL_DIRECTIVES.iter().any(|word| name.contains(word))
        })
}

fn erase_fences(block: &mut [u8]) {
    let fence = block[0];
    let first_line = block
        .iter()
        .position(|&byte| byte == b'\n')
        .unwrap_or(block.len());
    block[..first_line].fill(b' ');
    let end = block.trim_ascii_end().len();
    block[..end]
        .iter_mut()
        .rev()
        .take_while(|byte| **byte == fence)
        .for_each(|byte| *byte = b' ');
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_literal(markdown: &str, dialect: Dialect) -> bool {
        let offset = markdown.find("TARGET").unwrap();
        find_literal_ranges(markdown, dialect)
            .iter()
            .any(|(range, _)| range.contains(&offset))
    }

    #[test]
    fn containers_hold_markdown_and_code_is_literal() {
        for (markdown, expected) in [
            ("`TARGET`\n", true),
            ("text\n\n    TARGET\n", true),
            ("---\ntitle: TARGET\n---\n", true),
            ("---\nTARGET\n---\n", false),
            ("!!! note\n\n    TARGET\n", false),
            ("```{note}\nTARGET\n```\n", false),
            ("```{code-block}\nTARGET\n```\n", true),
            (":::{code-block}\nTARGET\n:::\n", true),
        ] {
            assert_eq!(
                is_literal(markdown, Dialect::Markdown),
                expected,
                "{markdown:?}"
            );
        }
    }

    #[test]
    fn pandoc_has_no_directives() {
        assert!(is_literal("```{note}\nTARGET\n```\n", Dialect::Pandoc));
        assert!(!is_literal(":::{.code}\nTARGET\n:::\n", Dialect::Pandoc));
    }
}
