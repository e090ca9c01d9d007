//! The comments that mark a block for `sync`, and the region between them.

use super::canonical::canonicalise;
use crate::Result;
use crate::host::checksum::{KEYWORD, compute_hash};
use crate::markdown::blocks::{DocBlock, LineIndex, create_line_error};
use crate::markdown::dialect::{self, Dialect, LiteralKind};

const NAME: &str = "stonetrace";
/// HTML's comments, and MDX's.
const COMMENTS: [Comment; 3] = [
    Comment {
        open: "{ /*",
        close: "*/ }",
    },
    Comment {
        open: "<!--",
        close: "-->",
    },
    Comment {
        open: "{/*",
        close: "*/}",
    },
];

#[derive(Clone, Copy)]
struct Comment {
    open: &'static str,
    close: &'static str,
}

struct Marker {
    comment: Comment,
    /// Where its comment begins, and where its name ends.
    start: usize,
    after_name: usize,
    is_end: bool,
}

/// A block with the whole lines between its markers.
pub struct Region {
    pub block: DocBlock,
    comment: Comment,
}

#[derive(Default)]
pub struct ScanResult {
    pub regions: Vec<Region>,
    /// The line numbers of markers that are skipped as indented code.
    pub indented_lines: Vec<usize>,
}

/// A region's contents, compared with the output of its block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    /// That output, as written or reformatted.
    Current,
    /// Nothing, or an unedited earlier output.
    Stale,
    /// Text that `sync` cannot prove that it wrote.
    Edited,
}

impl Region {
    /// Returns the text between the markers: `output`, and a checksum that detects edits to it.
    pub fn format_contents(&self, output: &str, line_end: &str) -> String {
        let checksum = self.format_checksum_comment(&canonicalise(output));
        // MDX comments on adjacent lines are one paragraph, which a formatter may join into one line.
        let separator = if self.comment.open.starts_with('{') {
            "\n"
        } else {
            ""
        };
        self.block
            .indent(&format!("\n{output}\n\n{checksum}{separator}"), line_end)
    }

    /// Compares what the region holds in `markdown` with `output`, apart from their formatting.
    pub fn get_status(&self, markdown: &str, output: &str) -> Status {
        let contents = self.block.unindent(&markdown[self.block.range.clone()]);
        let contents = contents.trim();
        let (body, checksum) = contents.rsplit_once('\n').unwrap_or(("", contents));
        let (body, checksum) = (body.trim(), checksum.trim());
        let [canonical_body, canonical_output] = [body, output].map(canonicalise);
        let is_intact = checksum == self.format_checksum_comment(&canonical_body);
        if is_intact && canonical_body == canonical_output {
            return Status::Current;
        }
        // A region is also replaceable if its checksum is of the text as written, or if it has no checksum and equals
        // the output.
        let is_replaceable = is_intact
            || checksum == self.format_checksum_comment(body)
            || contents.is_empty()
            || canonicalise(contents) == canonical_output;
        if is_replaceable {
            Status::Stale
        } else {
            Status::Edited
        }
    }

    fn format_checksum_comment(&self, output: &str) -> String {
        format!(
            "{} {KEYWORD} {} {}",
            self.comment.open,
            compute_hash(output.as_bytes()),
            self.comment.close
        )
    }
}

pub fn scan_regions(markdown: &str, dialect: Dialect) -> Result<ScanResult> {
    let markers = find_markers(markdown);
    let mut result = ScanResult::default();
    if markers.is_empty() {
        return Ok(result);
    }
    let lines = LineIndex::new(markdown);
    let literals = dialect::find_literal_ranges(markdown, dialect);
    let mut active_markers = Vec::new();
    for marker in markers {
        let next = literals.get(literals.partition_point(|(range, _)| range.end <= marker.start));
        match next.filter(|(range, _)| range.contains(&marker.start)) {
            Some((_, LiteralKind::Code)) => {}
            Some((_, LiteralKind::Indented)) if dialect != Dialect::Mdx => result
                .indented_lines
                .extend((!marker.is_end).then(|| lines.get_line_number(marker.start))),
            Some((fence, LiteralKind::Unclosed)) => {
                return Err(create_line_error(
                    lines.get_line_number(fence.start),
                    "this code fence is never closed, and hides a marker below it",
                ));
            }
            _ => active_markers.push(marker),
        }
    }
    for pair in active_markers.chunks(2) {
        result
            .regions
            .push(parse_region(markdown, &lines, &pair[0], pair.get(1))?);
    }
    Ok(result)
}

/// Returns every comment that begins with `NAME`, including those in literal ranges.
fn find_markers(markdown: &str) -> Vec<Marker> {
    let marker = |(offset, _): (usize, &str)| {
        let before = markdown[..offset].trim_end();
        let after = &markdown[offset + NAME.len()..];
        let is_end = before.ends_with('/');
        let before = before.strip_suffix('/').unwrap_or(before).trim_end();
        let comment = COMMENTS
            .into_iter()
            .find(|comment| before.ends_with(comment.open))?;
        let rest = after.trim_start_matches([' ', '\t']);
        let is_alone = rest.starts_with(['\r', '\n']) || rest.starts_with(comment.close);
        // A comment such as "Stonetrace draws this" is not a marker.
        let has_settings = markdown[offset..].starts_with(NAME) && rest.len() < after.len();
        let start = before.len() - comment.open.len();
        (is_alone || has_settings || after.is_empty()).then_some(Marker {
            comment,
            start,
            after_name: offset + NAME.len(),
            is_end,
        })
    };
    markdown
        .to_ascii_lowercase()
        .match_indices(NAME)
        .filter_map(marker)
        .collect()
}

fn parse_region(
    markdown: &str,
    lines: &LineIndex,
    opening: &Marker,
    closing: Option<&Marker>,
) -> Result<Region> {
    let line = lines.get_line_number(opening.start);
    let Comment { open, close } = opening.comment;
    if opening.is_end {
        return Err(create_line_error(
            line,
            "this end marker has no block above it",
        ));
    }
    let settings_end = find_comment_end(
        markdown,
        lines,
        opening,
        closing.map_or(markdown.len(), |next| next.start),
    )?;
    let Some(closing) = closing.filter(|next| next.is_end) else {
        return Err(create_line_error(
            line,
            &format!("this block has no end marker; put {open} /{NAME} {close} on a line below it"),
        ));
    };
    find_comment_end(markdown, lines, closing, markdown.len())?;
    let range = lines.get_line_range(settings_end).end..lines.get_line_range(closing.start).start;
    let mut block = DocBlock {
        line,
        toml: String::new(),
        range,
        prefix: lines.get_continuation_prefix(opening.start),
    };
    // The first line of the settings follows the marker's name, and has no prefix.
    let settings = &markdown[opening.after_name..settings_end];
    let (first_line, other_lines) = settings.split_once('\n').unwrap_or((settings, ""));
    block.toml = format!("{}\n{}", first_line.trim_end(), block.unindent(other_lines));
    Ok(Region {
        block,
        comment: opening.comment,
    })
}

/// Returns the offset of the marker's closing delimiter, which must be before `limit`. No other text may share the
/// marker's lines.
fn find_comment_end(
    markdown: &str,
    lines: &LineIndex,
    marker: &Marker,
    limit: usize,
) -> Result<usize> {
    let close = marker.comment.close;
    let create_unclosed_error = || {
        create_line_error(
            lines.get_line_number(marker.start),
            &format!("this marker's comment does not end with {close}"),
        )
    };
    let end = marker.after_name
        + markdown[marker.after_name..limit]
            .find(close)
            .ok_or_else(create_unclosed_error)?;
    let before = &markdown[lines.get_line_range(marker.start).start..marker.start];
    let after = &markdown[end + close.len()..lines.get_line_range(end).end];
    if !before
        .chars()
        .all(|character| character.is_ascii_digit() || " \t>-*+.):".contains(character))
        || !after.trim().is_empty()
    {
        return Err(create_line_error(
            lines.get_line_number(marker.start),
            "a stonetrace marker must stand on a line of its own",
        ));
    }
    Ok(end)
}

#[cfg(test)]
mod tests {
    use super::*;

    const OPENING: &str = "<!-- stonetrace step = 1 -->\n";
    const CLOSING: &str = "<!-- /stonetrace -->\n";

    fn scan_one_region(contents: &str) -> (String, Region) {
        let markdown = [OPENING, contents, CLOSING].concat();
        let region = scan_regions(&markdown, Dialect::Markdown)
            .unwrap()
            .regions
            .remove(0);
        (markdown, region)
    }

    #[test]
    fn the_status_distinguishes_reformatting_from_edits() {
        let contents = scan_one_region("").1.format_contents("*old* text", "\n");
        for (contents, output, expected) in [
            (contents.as_str(), "*old* text", Status::Current),
            (&contents.replace('*', "_"), "*old* text", Status::Current),
            (&contents, "new text", Status::Stale),
            ("", "new text", Status::Stale),
            (
                &contents.replace("text", "edit"),
                "*old* text",
                Status::Edited,
            ),
        ] {
            let (markdown, region) = scan_one_region(contents);
            assert_eq!(
                region.get_status(&markdown, output),
                expected,
                "{contents:?}"
            );
        }
    }

    #[test]
    fn an_unpaired_marker_is_an_error_with_its_line() {
        for marker in [OPENING, CLOSING] {
            let error = scan_regions(&format!("text\n\n{marker}"), Dialect::Markdown)
                .err()
                .unwrap();
            assert!(error.to_string().starts_with("line 3: "), "{error}");
        }
    }
}
