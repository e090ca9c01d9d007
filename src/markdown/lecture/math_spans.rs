//! Finds `$…$` and `$$…$$` by Marp's rules, and replaces each with a placeholder before the Markdown is parsed.
//! CommonMark knows no mathematics, and would take a line of a formula for a list item or a heading's underline.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::markdown::parse_events;
use crate::math::MathMode;

/// Noncharacters around the index of a formula.
pub const PLACEHOLDER_START: char = '\u{fdd0}';
pub const PLACEHOLDER_END: char = '\u{fdd1}';

/// Dollar signs between these delimiters are literal.
const OPAQUE_DELIMITERS: [(&str, &str); 5] = [
    ("<!--", "-->"),
    ("<style", "</style>"),
    ("<script", "</script>"),
    ("<pre", "</pre>"),
    ("<code", "</code>"),
];

#[derive(Debug, PartialEq)]
pub struct MathSpan {
    /// `None` if `$$` is never closed.
    pub source: Option<String>,
    pub mode: MathMode,
    /// The text that its placeholder replaces.
    pub original: String,
    /// From 0.
    pub line: usize,
}

pub struct MaskedText {
    pub text: String,
    /// For each line of `text`, the line of the source that it begins on, from 0.
    pub source_lines: Vec<usize>,
    pub spans: Vec<MathSpan>,
}

/// What a first parse, which knows no mathematics, finds in the source.
#[derive(Default)]
struct Structure {
    /// The end of each code span, code block and link destination, by its start.
    opaque_ends: BTreeMap<usize, usize>,
    /// Where a block or a table cell begins or ends. An inline formula crosses none of these.
    boundaries: BTreeSet<usize>,
    cells: Vec<Range<usize>>,
    /// For each of `OPAQUE_DELIMITERS`: the offset of its last closing, so that no search for one fails slowly.
    last_closings: [usize; OPAQUE_DELIMITERS.len()],
}

impl Structure {
    fn new(source: &str) -> Self {
        let last_closings =
            OPAQUE_DELIMITERS.map(|(_, closing)| source.rfind(closing).unwrap_or(0));
        let mut structure = Self {
            last_closings,
            ..Self::default()
        };
        for (event, range) in parse_events(source) {
            if let Event::Code(_) | Event::Start(Tag::CodeBlock(_)) = event {
                structure.opaque_ends.insert(range.start, range.end);
            }
            if let Event::End(TagEnd::Link | TagEnd::Image) = event {
                let link = &source[range.clone()];
                let destination = if link.starts_with('<') {
                    Some(0)
                } else {
                    link.rfind("](")
                };
                structure
                    .opaque_ends
                    .extend(destination.map(|start| (range.start + start, range.end)));
            }
            let Event::End(tag) = event else { continue };
            if !matches!(
                tag,
                TagEnd::Emphasis
                    | TagEnd::Strong
                    | TagEnd::Strikethrough
                    | TagEnd::Link
                    | TagEnd::Image
            ) {
                structure.boundaries.extend([range.start, range.end]);
            }
            if tag == TagEnd::TableCell {
                structure.cells.push(range);
            }
        }
        structure
    }

    fn find_block_end(&self, offset: usize) -> Option<usize> {
        self.boundaries.range(offset + 1..).next().copied()
    }

    fn is_in_cell(&self, offset: usize) -> bool {
        self.cells
            .get(self.cells.partition_point(|cell| cell.end <= offset))
            .is_some_and(|cell| cell.contains(&offset))
    }
}

/// The placeholders are numbered from `first_index`.
pub fn mask_math(source: &str, first_index: usize) -> MaskedText {
    let mut masked = MaskedText {
        text: String::new(),
        source_lines: vec![0],
        spans: Vec::new(),
    };
    let structure = if source.contains('$') {
        Structure::new(source)
    } else {
        Structure::default()
    };
    let (mut offset, mut line) = (0, 0);
    while offset < source.len() {
        let remaining = &source[offset..];
        let Some((length, span)) = match_math(source, offset, line, &structure) else {
            let text = &remaining[..measure_literal(source, offset, &structure)];
            for _ in text.matches('\n') {
                line += 1;
                masked.source_lines.push(line);
            }
            masked.text.extend(
                text.chars()
                    .filter(|character| ![PLACEHOLDER_START, PLACEHOLDER_END].contains(character)),
            );
            offset += text.len();
            continue;
        };
        let placeholder = format!(
            "{PLACEHOLDER_START}{}{PLACEHOLDER_END}",
            first_index + masked.spans.len()
        );
        let is_alone = remaining[length..]
            .split('\n')
            .next()
            .is_some_and(|suffix| suffix.trim().is_empty());
        // A comment on a line of its own is a block, which the lines around it do not continue.
        let is_block =
            span.mode == MathMode::Display && is_alone && is_at_line_start(source, offset);
        masked.text += &if is_block {
            format!("<!--{placeholder}-->")
        } else {
            placeholder
        };
        masked.spans.push(span);
        line += remaining[..length].matches('\n').count();
        offset += length;
    }
    masked
}

/// The length of the text at `offset` in which no formula begins; at least one character.
fn measure_literal(source: &str, offset: usize, structure: &Structure) -> usize {
    if let Some(end) = structure.opaque_ends.get(&offset) {
        return end - offset;
    }
    let remaining = &source[offset..];
    for ((opening, closing), last_closing) in
        OPAQUE_DELIMITERS.into_iter().zip(structure.last_closings)
    {
        if remaining.starts_with(opening)
            && last_closing > offset
            && let Some(end) = remaining.find(closing)
        {
            return end + closing.len();
        }
    }
    let character_count = if remaining.starts_with('\\') || remaining.starts_with("$$") {
        2
    } else {
        1
    };
    remaining
        .chars()
        .take(character_count)
        .map(char::len_utf8)
        .sum()
}

fn get_line_prefix(source: &str, offset: usize) -> &str {
    source[..offset].rsplit('\n').next().unwrap_or_default()
}

/// Whether only the markers of quotes and list items precede `offset` on its line.
fn is_at_line_start(source: &str, offset: usize) -> bool {
    get_line_prefix(source, offset)
        .chars()
        .all(|character| character.is_ascii_digit() || " \t>-+*.)".contains(character))
}

/// The offset of the first `delimiter` that no backslash escapes.
fn find_unescaped(text: &str, delimiter: &str) -> Option<usize> {
    let is_unescaped =
        |offset: &usize| (offset - text[..*offset].trim_end_matches('\\').len()).is_multiple_of(2);
    text.match_indices('$')
        .map(|(offset, _)| offset)
        .filter(is_unescaped)
        .find(|offset| text[*offset..].starts_with(delimiter))
}

/// The length and the contents of the formula that begins at `offset`, if one does.
fn match_math(
    source: &str,
    offset: usize,
    line: usize,
    structure: &Structure,
) -> Option<(usize, MathSpan)> {
    if !source[offset..].starts_with('$') || structure.opaque_ends.contains_key(&offset) {
        return None;
    }
    let block = &source[offset..structure.find_block_end(offset).unwrap_or(source.len())];
    let (contents, length, mode) = if let Some(inside_block) = block.strip_prefix("$$") {
        // At the start of a line, a formula may contain anything but the rule that begins a slide.
        let is_own_block = is_at_line_start(source, offset);
        let inside_slide = source[offset + 2..]
            .split("\n---\n")
            .next()
            .unwrap_or_default();
        let scope = if is_own_block {
            inside_slide
        } else {
            inside_block
        };
        match find_unescaped(scope, "$$") {
            Some(end) => (&scope[..end], end + 4, MathMode::Display),
            None => {
                return is_own_block.then_some((
                    2,
                    MathSpan {
                        source: None,
                        original: "$$".into(),
                        mode: MathMode::Display,
                        line,
                    },
                ));
            }
        }
    } else {
        let end = find_unescaped(&block[1..], "$")? + 1;
        let contents = &block[1..end];
        let is_padded = contents.starts_with([' ', '\t']) || contents.ends_with([' ', '\t']);
        let precedes_digit = block[end + 1..].starts_with(|next: char| next.is_ascii_digit());
        if is_padded || precedes_digit {
            return None;
        }
        (contents, end + 1, MathMode::Inline)
    };
    let quote_depth = get_line_prefix(source, offset)
        .chars()
        .take_while(|character| " \t>".contains(*character))
        .filter(|character| *character == '>')
        .count();
    let mut lines = contents.split('\n');
    let mut formula = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        formula.push('\n');
        formula += (0..quote_depth).fold(line, |line, _| {
            line.trim_start().strip_prefix('>').unwrap_or(line)
        });
    }
    if structure.is_in_cell(offset) {
        formula = formula.replace("\\|", "|");
    }
    Some((
        length,
        MathSpan {
            source: Some(formula),
            original: source[offset..offset + length].into(),
            mode,
            line,
        },
    ))
}

#[cfg(test)]
mod tests {
    use super::mask_math;

    fn list_formulas(source: &str) -> Vec<String> {
        mask_math(source, 0)
            .spans
            .into_iter()
            .map(|span| span.source.unwrap_or("unclosed".into()))
            .collect()
    }

    #[test]
    fn prices_code_and_comments_are_not_formulas() {
        let sources = [
            "It costs $5.",
            "$5 and $10",
            "from $5-$10",
            "$ x $",
            r"\$x\$",
            "`$x$`",
            "```\n$$\nx\n$$\n```",
            "    $x$",
            "<!-- $x$ -->",
            "[a](b$c$d)",
            "<https://example.org/$a$b>",
            "| a | b |\n|-|-|\n|5$|x$|",
            "$a\n\nb$",
        ];
        for source in sources {
            assert_eq!(list_formulas(source), [""; 0], "{source}");
        }
    }

    #[test]
    fn formulas_keep_what_markdown_would_interpret() {
        let cases: [(&str, &[&str]); 8] = [
            ("dp[i](where $x$ holds)", &["x"]),
            (r"$5 or $a*b*c$, $\$1$", &["a*b*c", r"\$1"]),
            ("$$\na\n=\n\n- b\n$$", &["\na\n=\n\n- b\n"]),
            ("> $$\n> a > b\n> $$", &["\n a > b\n "]),
            ("- so $$x$$ and $y$", &["x", "y"]),
            ("| a |\n|-|\n| $\\|x\\|$ |", &["|x|"]),
            ("$\\|x\\|$", &["\\|x\\|"]),
            ("$$\nx\n\n---\n\n$$y$$", &["unclosed", "y"]),
        ];
        for (source, expected) in cases {
            assert_eq!(list_formulas(source), expected, "{source}");
        }
    }

    #[test]
    fn lines_after_a_formula_keep_their_numbers() {
        assert_eq!(
            mask_math("a\n$$\nx\n$$\nb\nc", 0).source_lines,
            [0, 1, 4, 5]
        );
    }
}
