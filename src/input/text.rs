//! Bytes to plain text.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytes;

use crate::{Error, Result};

/// The most bytes that an input may have.
pub const MAX_BYTES: usize = 16 << 20;

/// Reads to the end, but stops as soon as the source passes [`MAX_BYTES`].
pub(crate) fn read_bytes(source: impl Read, name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source
        .take(MAX_BYTES as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(Error::at(name))?;
    if bytes.len() > MAX_BYTES {
        return Err(Error::Limit(format!(
            "{name} is past the limit of 16 MiB; use a shorter input"
        )));
    }
    Ok(bytes)
}

/// Reads UTF-8, or UTF-16 with a BOM, of at most [`MAX_BYTES`].
pub fn read_text(source: impl Read, name: &str) -> Result<String> {
    let bytes = read_bytes(source, name)?;
    let mut decoded = Vec::new();
    io::copy(&mut DecodeReaderBytes::new(bytes.as_slice()), &mut decoded)
        .map_err(Error::at(name))?;
    if decoded.contains(&0) {
        let cause = "is not text in UTF-8, or in UTF-16 with a BOM; save it as CSV or plain text";
        return Err(Error::Input(format!("{name} {cause}")));
    }
    Ok(String::from_utf8_lossy(&decoded).into_owned())
}

/// Undoes what word processors, web pages and other keyboards do to a list.
pub(crate) fn tidied(text: &str) -> String {
    let plain = |letter| match letter {
        '\r' | '\u{2028}' | '\u{2029}' => Some('\n'),
        '−' | '\u{2010}'..='\u{2013}' => Some('-'),
        '、' => Some(','),
        // The full-width digits and punctuation of East Asian keyboards.
        '！'..='～' => char::from_u32(letter as u32 - 0xfee0),
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{1a}' | '`' => None,
        other => Some(other),
    };
    text.replace("\r\n", "\n")
        .chars()
        .filter_map(plain)
        .collect()
}

/// Blanks out comments and keeps the line ends, so that messages name the right line.
pub(super) fn without_comments(mut rest: &str) -> String {
    let mut kept = String::with_capacity(rest.len());
    while let Some(start) = rest.find(['#', '/']) {
        kept.push_str(&rest[..start]);
        rest = &rest[start..];
        let comment = match rest.strip_prefix("/*") {
            Some(inside) => inside.find("*/").map(|end| &rest[..end + 4]),
            // A cell that is too narrow for its number shows `###`.
            None => (is_comment(rest) && !kept.ends_with('#'))
                .then(|| rest.lines().next())
                .flatten(),
        };
        kept.push_str(comment.map_or(&rest[..1], |_| " "));
        kept.extend(comment.unwrap_or("").matches('\n'));
        rest = &rest[comment.map_or(1, str::len)..];
    }
    kept + rest
}

pub(super) fn is_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with("# ") || text.starts_with("#\n# ")
}
