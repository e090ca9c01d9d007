//! The markup of the prose templates: `## key` begins a passage, `¶` separates paragraphs or rows, `¦` separates cells,
//! backticks delimit a formula, and `⟦⟧` a term in bold. These are replaced with control characters before rendering. Users' text has no
//! control characters, so it cannot inject markup.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
use tera::Context;

use super::Script;
use crate::game::Side;
use crate::{Error, Result};

const FIRST_PLAYER: char = '\u{1}';
const SECOND_PLAYER: char = '\u{2}';
pub(super) const FORMULA: char = '\u{3}';
pub(super) const PARAGRAPH: char = '\u{4}';
const PASSAGE: char = '\u{5}';
const CELL: char = '\u{6}';
const STRONG: char = '\u{7}';

pub(super) fn encode_markup(template: &str) -> String {
    let delimiter = |character: char| character.to_string();
    template
        .replace("## ", &delimiter(PASSAGE))
        .replace('¶', &delimiter(PARAGRAPH))
        .replace('`', &delimiter(FORMULA))
        .replace('¦', &delimiter(CELL))
        .replace(['⟦', '⟧'], &delimiter(STRONG))
}

pub(super) fn mark_player(side: Side, name: &str) -> String {
    let delimiter = match side {
        Side::First => FIRST_PLAYER,
        Side::Second => SECOND_PLAYER,
    };
    format!("{delimiter}{name}{delimiter}")
}

/// Returns each key with its unmodified text.
pub(super) fn split_passages(rendered: &str) -> impl Iterator<Item = (&str, &str)> {
    rendered.split(PASSAGE).skip(1).map(|part| {
        part.split_once(|character: char| character.is_ascii_whitespace())
            .unwrap_or((part, ""))
    })
}

pub(super) fn collapse_whitespace(text: &str) -> String {
    let mut words = text.split_ascii_whitespace();
    let first = words.next().unwrap_or("").to_owned();
    words.fold(first, |text, word| text + " " + word)
}

/// The text under each key, with its white space collapsed.
pub(super) fn parse_passages(rendered: &str) -> BTreeMap<String, String> {
    split_passages(rendered)
        .map(|(key, text)| (key.to_owned(), collapse_whitespace(text)))
        .collect()
}

/// A paragraph. It displays as plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Text(pub Vec<Span>);

/// A run of text with one role.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "role", content = "text", rename_all = "snake_case")]
pub enum Span {
    /// Ordinary words.
    Plain(String),
    /// The first player's name.
    First(String),
    /// The second player's name.
    Second(String),
    /// Notation, such as `dp(0,1)`.
    Formula(String),
    /// Words in bold.
    Strong(String),
}

impl Span {
    /// The words, whatever their role.
    pub fn text(&self) -> &str {
        let (Self::Plain(text)
        | Self::First(text)
        | Self::Second(text)
        | Self::Formula(text)
        | Self::Strong(text)) = self;
        text
    }
}

impl Text {
    /// As plain text in which no line can break inside a formula or a name.
    pub(crate) fn to_nonbreaking_string(&self) -> String {
        let span = |span: &Span| {
            if matches!(span, Span::Plain(_)) {
                span.text().to_owned()
            } else {
                span.text().replace(' ', "\u{a0}")
            }
        };
        self.0.iter().map(span).collect()
    }

    /// Concatenates `texts`, and merges adjacent plain spans.
    pub(crate) fn concat(texts: impl IntoIterator<Item = Self>) -> Self {
        let mut spans = Vec::new();
        for span in texts.into_iter().flat_map(|text| text.0) {
            match (spans.last_mut(), span) {
                (Some(Span::Plain(last)), Span::Plain(next)) => *last += &next,
                (_, span) => spans.push(span),
            }
        }
        Self(spans)
    }

    pub(crate) fn from_plain(text: String) -> Self {
        Self(vec![Span::Plain(text)])
    }

    pub(super) fn parse(mut rest: &str) -> Self {
        let mut spans = Vec::new();
        while let Some(start) = rest.find([FIRST_PLAYER, SECOND_PLAYER, FORMULA, STRONG]) {
            let delimiter = char::from(rest.as_bytes()[start]);
            let (content, after) = rest[start + 1..]
                .split_once(delimiter)
                .unwrap_or((&rest[start + 1..], ""));
            let create_span = match delimiter {
                FIRST_PLAYER => Span::First,
                SECOND_PLAYER => Span::Second,
                STRONG => Span::Strong,
                _ => Span::Formula,
            };
            spans.extend([
                Span::Plain(rest[..start].to_owned()),
                create_span(content.to_owned()),
            ]);
            rest = after;
        }
        spans.push(Span::Plain(rest.to_owned()));
        spans.retain(|span| !span.text().is_empty());
        Self(spans)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0
            .iter()
            .try_for_each(|span| out.write_str(span.text()))
    }
}

/// Rendered passages by key. A lookup of an unknown key is an error.
#[derive(Clone, Default)]
pub(crate) struct Passages(BTreeMap<String, String>);

impl Passages {
    /// Renders each of `scripts` with `facts`. A later passage replaces an earlier one with the same key.
    pub fn render(scripts: &[Script], facts: &Context) -> Result<Self> {
        let mut passages = Self::default();
        for script in scripts {
            passages.0.extend(parse_passages(&script.render(facts)?));
        }
        Ok(passages)
    }

    pub fn extend(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    fn split_paragraphs(&self, key: &str) -> Result<impl Iterator<Item = &str>> {
        let text = self
            .0
            .get(key)
            .ok_or_else(|| Error::Template(format!("there is no passage {key}")))?;
        Ok(text
            .split(PARAGRAPH)
            .map(str::trim)
            .filter(|part| !part.is_empty()))
    }

    pub fn get_paragraphs(&self, key: &str) -> Result<Vec<Text>> {
        Ok(self.split_paragraphs(key)?.map(Text::parse).collect())
    }

    /// A passage as one plain line.
    pub fn get_line(&self, key: &str) -> Result<String> {
        Ok(self
            .get_paragraphs(key)?
            .iter()
            .map(Text::to_nonbreaking_string)
            .collect::<Vec<_>>()
            .join(" "))
    }

    /// A passage as the rows of a table.
    pub fn get_rows(&self, key: &str) -> Result<Vec<Vec<Text>>> {
        Ok(self
            .split_paragraphs(key)?
            .map(|row| row.split(CELL).map(str::trim).map(Text::parse).collect())
            .collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_passages(template: &str) -> Passages {
        Passages(parse_passages(&encode_markup(template)))
    }

    #[test]
    fn markup_separates_passages_paragraphs_and_cells() {
        let passages = create_passages("## text\none\n  two ¶ ¶ three\n## table\na ¦ b ¶ c ¦ d");
        let format_all = |texts: &[Text]| Vec::from_iter(texts.iter().map(Text::to_string));
        assert_eq!(
            format_all(&passages.get_paragraphs("text").unwrap()),
            ["one two", "three"]
        );
        assert_eq!(
            format_all(&passages.get_rows("table").unwrap()[1]),
            ["c", "d"]
        );
        assert!(matches!(
            passages.get_line("missing"),
            Err(Error::Template(_))
        ));
    }

    #[test]
    fn markup_in_a_name_is_plain_text() {
        let text =
            Text::parse(&(mark_player(Side::Second, "`a` ¶") + &encode_markup(" gets `x + 1`")));
        assert_eq!(
            text.0,
            [
                Span::Second("`a` ¶".into()),
                Span::Plain(" gets ".into()),
                Span::Formula("x + 1".into())
            ]
        );
    }
}
