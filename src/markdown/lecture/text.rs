//! What Marp finds in running text: formulas, bare URLs and the names of emoji.

use std::sync::Arc;

use linkify::LinkFinder;
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::builder::Format;
use super::math_spans::{PLACEHOLDER_END, PLACEHOLDER_START};
use super::reader::Reader;
use crate::document::content::{Element, Inline, Style};
use crate::math::{MathMode, TypesetFormula};
use crate::words::quoted;

/// Any other scheme could run a script or a program.
const LINK_SCHEMES: [&str; 5] = ["http", "https", "mailto", "ftp", "tel"];
/// The ASCII characters that are not valid in a URL.
const URL_ESCAPES: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

pub fn encode_url(url: &str) -> String {
    utf8_percent_encode(url, URL_ESCAPES).to_string()
}

/// The fragment by which Marp links to a heading.
pub fn create_slug(heading: &str) -> String {
    let is_kept = |character: &char| character.is_alphanumeric() || " -_".contains(*character);
    heading
        .trim()
        .to_lowercase()
        .chars()
        .filter(is_kept)
        .collect::<String>()
        .replace(' ', "-")
}

impl Reader<'_> {
    /// `None`, with a notice, for a destination that is not safe to open.
    pub fn create_link(&mut self, destination: &str) -> Option<Format> {
        let destination = &self.restore_placeholders(destination.trim());
        if let Some(anchor) = destination.strip_prefix('#') {
            let anchor = percent_decode_str(anchor).decode_utf8_lossy().into_owned();
            let link = Format::Link(format!("#{anchor}").into());
            self.internal_links.push((self.line, anchor));
            return Some(link);
        }
        let scheme = destination
            .split_once(':')
            .map(|(scheme, _)| scheme.to_lowercase())
            .filter(|scheme| !scheme.contains(['/', '?', '#']));
        if scheme.is_some_and(|scheme| !LINK_SCHEMES.contains(&scheme.as_str())) {
            self.add_notice(format!(
                "the link to {} is shown as text; a link's scheme must be one of {}",
                quoted(destination),
                LINK_SCHEMES.join(", ")
            ));
            return None;
        }
        (!destination.is_empty()).then(|| Format::Link(encode_url(destination).into()))
    }

    /// Text that may contain the placeholders of formulas.
    pub fn read_text(&mut self, text: &str) {
        for (plain, index) in self.split_at_placeholders(text) {
            self.read_plain_text(plain);
            if let Some(formula) = index.and_then(|index| self.formulas[index].1.clone()) {
                self.add_formula(formula);
            }
        }
    }

    /// `text` with each formula as plain text.
    pub fn expand_placeholders(&self, text: &str) -> String {
        self.replace_placeholders(text, |index| {
            self.formulas[index]
                .1
                .as_ref()
                .map(|math| math.formula.to_string())
                .unwrap_or_default()
        })
    }

    /// `text` as the file has it, for code and URLs.
    pub fn restore_placeholders(&self, text: &str) -> String {
        self.replace_placeholders(text, |index| self.formulas[index].0.clone())
    }

    fn replace_placeholders(
        &self,
        text: &str,
        get_replacement: impl Fn(usize) -> String,
    ) -> String {
        let parts = self.split_at_placeholders(text).into_iter();
        parts
            .map(|(plain, index)| {
                plain.to_owned() + &index.map(&get_replacement).unwrap_or_default()
            })
            .collect()
    }

    /// Each run of plain text, with the index of the formula that follows it.
    fn split_at_placeholders<'t>(&self, text: &'t str) -> Vec<(&'t str, Option<usize>)> {
        let split_part = |part: &'t str| {
            let (plain, index) = part.rsplit_once(PLACEHOLDER_START).unwrap_or((part, ""));
            let index = index
                .parse()
                .ok()
                .filter(|index| *index < self.formulas.len());
            (if index.is_some() { plain } else { part }, index)
        };
        text.split(PLACEHOLDER_END).map(split_part).collect()
    }

    pub fn add_formula(&mut self, math: Arc<TypesetFormula>) {
        match math.formula.mode {
            _ if math.formula.is_empty() => {}
            MathMode::Display if !self.builder.is_in_heading() => {
                self.builder.push_element(Element::Math(math))
            }
            _ => self
                .builder
                .push_inline(Inline::Math(math, self.builder.get_style())),
        }
    }

    fn read_plain_text(&mut self, text: &str) {
        let style = self.builder.get_style();
        let has_command = text
            .split('\\')
            .skip(1)
            .any(|suffix| suffix.bytes().take_while(u8::is_ascii_lowercase).count() >= 2);
        if has_command && text.contains('$') && !style.is_code {
            self.add_notice("TeX outside a formula is shown as text; write $…$ with no space inside the dollar signs");
        }
        if style.is_code || !text.contains([':', '@']) {
            return self.builder.push_text(text, &style);
        }
        for span in LinkFinder::new().spans(text) {
            let scheme = if span.kind() == Some(&linkify::LinkKind::Email) {
                "mailto:"
            } else {
                ""
            };
            let url = format!("{scheme}{}", span.as_str());
            let is_link = span.kind().is_some()
                && style.link.is_none()
                && LINK_SCHEMES
                    .iter()
                    .any(|scheme| url.starts_with(&format!("{scheme}:")));
            match is_link {
                true => self.builder.push_text(
                    span.as_str(),
                    &Style {
                        link: Some(encode_url(&url).into()),
                        ..style.clone()
                    },
                ),
                false => self
                    .builder
                    .push_text(&replace_emoji_names(span.as_str()), &style),
            }
        }
    }
}

fn find_emoji(name: &str) -> Option<&'static str> {
    const TABLE: &str = include_str!(concat!(env!("OUT_DIR"), "/emoji.txt"));
    let before_name = &TABLE[..TABLE.find(&format!(":{name}:"))?];
    before_name.rsplit('\n').next()?.split(':').next()
}

/// `:smile:` becomes its character, unless it is part of a word, as in `a[0:100:2]`.
fn replace_emoji_names(text: &str) -> String {
    let mut output = String::new();
    let mut remaining = text;
    while let Some((before, after)) = remaining.split_once(':') {
        output += before;
        let is_in_word = output.ends_with(|previous: char| previous.is_ascii_alphanumeric());
        match after
            .split_once(':')
            .and_then(|(name, suffix)| Some((find_emoji(name)?, suffix)))
            .filter(|_| !is_in_word)
        {
            Some((emoji, suffix)) => {
                output += emoji;
                remaining = suffix;
            }
            None => {
                output.push(':');
                remaining = after;
            }
        }
    }
    output + remaining
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn emoji_names_are_replaced_except_inside_a_word() {
        assert_eq!(
            replace_emoji_names("a :smile: b :no_such_name:"),
            "a 😄 b :no_such_name:"
        );
        assert_eq!(replace_emoji_names("a[0:100:2]"), "a[0:100:2]");
    }
}
