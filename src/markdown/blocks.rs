//! A `stonetrace` block in a Markdown document: its settings, and the range that its output replaces.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::dialect;
use crate::document::Embed;
use crate::request::Request;
use crate::{Error, Result};

pub struct DocBlock {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// Its TOML, whose first line is that line.
    pub toml: String,
    /// The bytes that its output replaces.
    pub range: Range<usize>,
    /// The prefix of a continuation line in the enclosing list or block quote.
    pub prefix: String,
}

impl DocBlock {
    /// The error is a line of the document and a cause.
    pub fn parse_request(&self) -> Result<Request, (usize, String)> {
        toml::from_str(&self.toml).map_err(|cause| {
            let lines_above = cause
                .span()
                .map_or(0, |span| self.toml[..span.start].matches('\n').count());
            // `Error::worded` would replace a key in backticks with a flag.
            (self.line + lines_above, cause.message().replace('`', "\""))
        })
    }

    /// Calls `callback` with the block's request and embed, and adds the block's line number to any error.
    pub fn with_embed<T>(&self, callback: impl FnOnce(&Request, Embed) -> Result<T>) -> Result<T> {
        let request = self
            .parse_request()
            .map_err(|(line, cause)| create_line_error(line, &cause))?;
        let result = request.embed().and_then(|embed| callback(&request, embed));
        result.map_err(|error| error.within(&format!("line {}", self.line)))
    }

    /// Adds the prefix to each line of `text`, and ends each with `line_end`.
    pub fn indent(&self, text: &str, line_end: &str) -> String {
        let prefix = |line: &str| {
            if line.is_empty() {
                self.prefix.trim_end()
            } else {
                &self.prefix
            }
        };
        text.split('\n')
            .flat_map(|line| [prefix(line), line, line_end])
            .collect()
    }

    /// The reverse of [`DocBlock::indent`], with line feeds. A formatter may reduce the indentation of a list's text
    /// and not that of its comments, so no more is removed than every line with text has.
    pub fn unindent(&self, text: &str) -> String {
        let count_prefix =
            |line: &str| line.len() - line.trim_start_matches([' ', '\t', '>']).len();
        let prefix_length = text
            .lines()
            .filter(|line| count_prefix(line) < line.len())
            .map(count_prefix)
            .fold(self.prefix.len(), usize::min);
        let lines = text
            .lines()
            .map(|line| &line[prefix_length.min(count_prefix(line))..]);
        Vec::from_iter(lines).join("\n")
    }
}

pub fn create_line_error(line: usize, cause: &str) -> Error {
    Error::Input(format!("line {line}: {cause}"))
}

/// The offset of each line of a text.
pub struct LineIndex<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            starts: [0]
                .into_iter()
                .chain(text.match_indices('\n').map(|(end, _)| end + 1))
                .collect(),
        }
    }

    /// Returns the number, from 1, of the line that contains `offset`.
    pub fn get_line_number(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset)
    }

    /// Returns the range of the line that contains `offset`, including its line ending.
    pub fn get_line_range(&self, offset: usize) -> Range<usize> {
        let number = self.get_line_number(offset);
        self.starts[number - 1]..self.starts.get(number).copied().unwrap_or(self.text.len())
    }

    /// Returns the text before `offset` on its line, with list markers replaced by spaces.
    pub fn get_continuation_prefix(&self, offset: usize) -> String {
        let to_prefix_character = |character| {
            if matches!(character, '>' | '\t') {
                character
            } else {
                ' '
            }
        };
        self.text[self.get_line_range(offset).start..offset]
            .chars()
            .map(to_prefix_character)
            .collect()
    }
}

/// The fenced code blocks whose language is `stonetrace`.
pub fn find_fenced_blocks(markdown: &str) -> Vec<DocBlock> {
    let lines = LineIndex::new(markdown);
    let mut blocks = Vec::new();
    let mut open = None;
    for (event, range) in dialect::parse_events(markdown) {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _)
                if is_stonetrace_fence(&info) =>
            {
                let line = lines.get_line_number(range.start);
                open = Some(DocBlock {
                    line,
                    toml: "\n".into(),
                    prefix: lines.get_continuation_prefix(range.start),
                    range,
                });
            }
            (Event::Text(text), Some(block)) => block.toml += &text,
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}

pub fn is_stonetrace_fence(info: &str) -> bool {
    info.split([' ', ',']).next() == Some("stonetrace")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fenced_block_has_the_line_and_the_prefix_of_its_container() {
        let blocks =
            find_fenced_blocks("```rust\n```\n\n> - ```stonetrace\n>   step = 3\n>   ```\n");
        let [block] = &blocks[..] else {
            panic!("expected 1 block, found {}", blocks.len())
        };
        assert_eq!((block.line, block.prefix.as_str()), (4, ">   "));
        assert_eq!(block.parse_request().unwrap().step, Some(3));
        let indented = block.indent("a\n\n b", "\r\n");
        assert_eq!(indented, ">   a\r\n>\r\n>    b\r\n");
        assert_eq!(block.unindent(&indented), "a\n\n b");
    }

    #[test]
    fn a_toml_error_has_its_line_in_the_document() {
        let blocks = find_fenced_blocks("text\n\n```stonetrace\nstep = 3\nunknown = 1\n```\n");
        assert_eq!(blocks[0].parse_request().unwrap_err().0, 5);
    }
}
