//! A region's Markdown with the choices of a formatter undone, so that reformatting does not count as an edit.

use pulldown_cmark::{Alignment, CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// Returns `markdown` in the style in which `sync` writes it: `*` for emphasis, table cells without padding, and one line
/// for each paragraph and HTML block. Stored hashes are of this form, so it must not change.
///
/// It is returned as it is if the parser drops any of its text, such as a link definition or an excess table cell.
pub fn canonicalise(markdown: &str) -> String {
    let mut writer = Writer::default();
    let options = Options::ENABLE_TABLES | Options::ENABLE_MATH;
    for (event, range) in Parser::new_ext(markdown, options).into_offset_iter() {
        writer.write_event(event, &markdown[range]);
    }
    let canonical = writer.blocks.join("\n\n");
    let get_alphanumerics =
        |text: &str| text.replace(|character: char| !character.is_alphanumeric(), "");
    if get_alphanumerics(&canonical) == get_alphanumerics(markdown) {
        canonical
    } else {
        markdown.to_owned()
    }
}

#[derive(Default)]
struct Writer {
    /// The finished top-level blocks.
    blocks: Vec<String>,
    /// The current block so far.
    text: String,
    /// For each open tag, the text that closes it.
    suffixes: Vec<String>,
    /// The delimiter row of the current table.
    delimiter_row: String,
}

impl Writer {
    /// Text is copied from `source`, which keeps its character references.
    fn write_event(&mut self, event: Event, source: &str) {
        match event {
            Event::Start(tag) => {
                let (prefix, suffix) = self.get_delimiters(tag, source);
                self.text += &prefix;
                self.suffixes.push(suffix);
            }
            Event::End(tag) => {
                self.text += &self.suffixes.pop().unwrap_or_default();
                if self.suffixes.is_empty() {
                    self.finish_block(tag);
                }
            }
            Event::Rule => self.blocks.push(source.to_owned()),
            Event::SoftBreak => self.text.push(' '),
            _ => self.text += source,
        }
    }

    fn get_delimiters(&mut self, tag: Tag, source: &str) -> (String, String) {
        let (prefix, suffix) = match tag {
            Tag::Paragraph | Tag::HtmlBlock => ("", ""),
            Tag::Emphasis => ("*", "*"),
            Tag::Strong => ("**", "**"),
            Tag::TableRow => ("\n|", ""),
            Tag::TableCell => (" ", " |"),
            Tag::TableHead => return ("|".into(), std::mem::take(&mut self.delimiter_row)),
            Tag::Table(alignments) => {
                let format_cell = |alignment: &Alignment| match alignment {
                    Alignment::None => "---|",
                    Alignment::Left => ":---|",
                    Alignment::Center => ":---:|",
                    Alignment::Right => "---:|",
                };
                self.delimiter_row = format!(
                    "\n|{}",
                    String::from_iter(alignments.iter().map(format_cell))
                );
                ("", "")
            }
            Tag::Heading { level, .. } => return ("#".repeat(level as usize) + " ", String::new()),
            Tag::Link { dest_url, .. } => return ("[".into(), format!("]({dest_url})")),
            Tag::Image { dest_url, .. } => return ("![".into(), format!("]({dest_url})")),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                return (format!("```{info}\n"), "```".into());
            }
            // `sync` writes no other construct. Its source is kept, so that it cannot equal one that `sync` writes.
            _ => (source, ""),
        };
        (prefix.into(), suffix.into())
    }

    fn finish_block(&mut self, tag: TagEnd) {
        let text = std::mem::take(&mut self.text);
        let collapse_spaces = |line: &str| Vec::from_iter(line.split_ascii_whitespace()).join(" ");
        self.blocks.push(match tag {
            TagEnd::CodeBlock => text,
            // In MDX, HTML is formatted as JSX, with a line for each tag and attribute.
            TagEnd::HtmlBlock => collapse_spaces(&text)
                .replace("> <", "><")
                .replace(" >", ">"),
            _ => Vec::from_iter(text.lines().map(collapse_spaces)).join("\n"),
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_choices_are_removed() {
        assert_eq!(canonicalise("_a_ __b__\nc"), "*a* **b** c");
        assert_eq!(
            canonicalise("| a   | b |\n| --- | -: |\n| 1   | 2 |"),
            "| a | b |\n|---|---:|\n| 1 | 2 |"
        );
    }

    #[test]
    fn text_that_the_parser_drops_is_preserved() {
        let markdown = "_a_\n\n[label]: target";
        assert_eq!(canonicalise(markdown), markdown);
    }
}
