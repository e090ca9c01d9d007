//! A checksum embedded in an output file. If it matches, stonetrace wrote the file and it is unmodified.

use std::borrow::Cow;
use std::path::Path;

use twox_hash::XxHash3_64;

use crate::figure::Format;

pub(crate) const KEYWORD: &str = "stonetrace-hash";

pub(crate) fn compute_hash(bytes: &[u8]) -> String {
    format!("{:016x}", XxHash3_64::oneshot(bytes))
}

/// Replaces CRLF, which git or an editor may introduce, with LF. Bytes that are not UTF-8 are returned unchanged.
pub(crate) fn normalise_line_endings(bytes: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(bytes) {
        Ok(text) if text.contains('\r') => text.replace("\r\n", "\n").into_bytes().into(),
        _ => bytes.into(),
    }
}

/// Where a file format stores the checksum.
#[derive(Clone, Copy)]
pub(super) enum EmbeddedChecksum {
    /// A comment on the last line, with these delimiters.
    Comment(&'static str, &'static str),
    Png,
    Gif,
    Pdf,
    /// The archive's comment.
    Zip,
}

impl EmbeddedChecksum {
    pub fn from_path(path: &Path) -> Option<Self> {
        Some(match Format::ending(path).as_str() {
            "svg" | "html" | "htm" | "md" | "xml" => Self::Comment("<!--", " -->"),
            "dot" | "gv" => Self::Comment("//", ""),
            "tex" => Self::Comment("%", ""),
            "png" => Self::Png,
            "gif" => Self::Gif,
            "pdf" => Self::Pdf,
            "pptx" | "zip" => Self::Zip,
            _ => return None,
        })
    }

    pub fn embed(self, contents: &[u8]) -> Vec<u8> {
        // A zip archive ends with the length of its comment, which the encoded checksum replaces.
        let contents = &contents[..contents.len().saturating_sub(if matches!(self, Self::Zip) {
            2
        } else {
            0
        })];
        let (body, trailer) = contents.split_at(self.find_trailer_offset(contents));
        [body, &self.encode_checksum(contents), trailer].concat()
    }

    /// Whether `file` is unmodified since [`EmbeddedChecksum::embed`], apart from its line endings.
    pub fn is_intact(self, file: &[u8]) -> bool {
        let has_valid_checksum = |file: &[u8]| {
            let (body_and_checksum, trailer) = file.split_at(self.find_trailer_offset(file));
            let (body, checksum) = body_and_checksum.split_at(
                body_and_checksum
                    .len()
                    .saturating_sub(self.encode_checksum(b"").len()),
            );
            checksum == self.encode_checksum(&[body, trailer].concat())
        };
        has_valid_checksum(file) || has_valid_checksum(&normalise_line_endings(file))
    }

    /// Returns the offset of the trailer, which must stay at the end of `file`.
    fn find_trailer_offset(self, file: &[u8]) -> usize {
        const IEND_CHUNK: usize = 12;
        match self {
            Self::Comment(..) | Self::Zip => file.len(),
            Self::Png => file.len().saturating_sub(IEND_CHUNK),
            Self::Gif => file.len().saturating_sub(1),
            Self::Pdf => file
                .windows(9)
                .rposition(|window| window == b"startxref")
                .unwrap_or(file.len()),
        }
    }

    fn encode_checksum(self, contents: &[u8]) -> Vec<u8> {
        let hash = compute_hash(contents);
        let comment = format!("{KEYWORD} {hash}");
        match self {
            Self::Comment(open, close) => format!("{open} {comment}{close}\n").into_bytes(),
            Self::Pdf => format!("% {comment}\n").into_bytes(),
            Self::Zip => [&(comment.len() as u16).to_le_bytes(), comment.as_bytes()].concat(),
            Self::Gif => [&[0x21, 0xfe, comment.len() as u8], comment.as_bytes(), &[0]].concat(),
            Self::Png => {
                let chunk = format!("tEXt{KEYWORD}\0{hash}");
                let mut crc = flate2::Crc::new();
                crc.update(chunk.as_bytes());
                [
                    &(comment.len() as u32).to_be_bytes(),
                    chunk.as_bytes(),
                    &crc.sum().to_be_bytes(),
                ]
                .concat()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checksum_detects_an_edit_in_every_format() {
        let contents = b"a body longer than a PNG trailer\nstartxref\n0\n\0\0";
        for name in [
            "a.svg", "a.dot", "a.tex", "a.png", "a.gif", "a.pdf", "a.pptx",
        ] {
            let checksum = EmbeddedChecksum::from_path(Path::new(name)).unwrap();
            let mut file = checksum.embed(contents);
            assert!(checksum.is_intact(&file), "{name}");
            file[0] ^= 1;
            assert!(!checksum.is_intact(&file), "{name}");
            assert!(
                !checksum.is_intact(contents) && !checksum.is_intact(b""),
                "{name}"
            );
        }
    }

    #[test]
    fn crlf_line_endings_are_not_an_edit() {
        let checksum = EmbeddedChecksum::from_path(Path::new("a.md")).unwrap();
        let file = String::from_utf8(checksum.embed(b"one\ntwo\n")).unwrap();
        assert!(checksum.is_intact(file.replace('\n', "\r\n").as_bytes()));
    }
}
