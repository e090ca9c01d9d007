//! A program as the reader sees it, and the line that each step is at.

use serde::Serialize;

use crate::game::Listing;
use crate::model::{Model, TokenClass, classify_tokens};
use crate::solve::{Kind, Method};
use crate::words::is_unprintable;

#[derive(Serialize)]
pub(crate) struct Code {
    pub lines: Vec<String>,
    /// For each character of each line, the first letter of its [`Token`].
    tokens: Vec<String>,
    /// For each kind of step, by its name: its line, or a line for each move where the program
    /// writes the moves out.
    marks: std::collections::BTreeMap<&'static str, Vec<usize>>,
}

impl Code {
    /// The function or the loops alone, without what sets them up.
    pub fn core(&self) -> Vec<String> {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let visit = self
            .marks
            .get("visit")
            .and_then(|lines| lines.first())
            .map_or(0, |&line| line);
        let first = self
            .lines
            .iter()
            .take(visit + 1)
            .rposition(|line| indent(line) == 4)
            .unwrap_or(0);
        let outer = indent(&self.lines[first]);
        let inside = self.lines[first + 1..]
            .iter()
            .take_while(|line| indent(line) > outer);
        [&self.lines[first]]
            .into_iter()
            .chain(inside)
            .map(|line| line[outer..].to_owned())
            .collect()
    }

    /// Returns a model's own source. The line of each step is in the run.
    pub fn from_model(model: &Model, method: Method) -> Self {
        let lines = list_source_lines(model, method);
        let tokens = tokenize_python(&lines)
            .iter()
            .map(|pieces| token_letters(pieces))
            .collect();
        Self {
            lines,
            tokens,
            marks: Default::default(),
        }
    }

    pub fn new(listing: &Listing, method: Method) -> Self {
        let source = if method == Method::Table {
            &listing.table
        } else {
            &listing.memo
        };
        let mut lines = Vec::<String>::new();
        let mut tags = Vec::new();
        for line in source.lines() {
            let (text, tag) = line
                .split_once("# @")
                .or(line.split_once("// @"))
                .unwrap_or((line, ""));
            let is_dropped = method == Method::Plain && ["memo", "hit", "store"].contains(&tag);
            let is_stray_blank = text.is_empty()
                && lines
                    .last()
                    .is_none_or(|last| last.is_empty() || last.ends_with(':'));
            if !is_dropped && !is_stray_blank {
                lines.push(text.trim_end().to_owned());
                tags.push(tag);
            }
        }
        let tagged = |wanted: &str| {
            (0..tags.len())
                .filter(|&at| tags[at].starts_with(wanted))
                .collect::<Vec<_>>()
        };
        let mark = |kind: Kind| {
            let wanted: &[&str] = match kind {
                Kind::Visit => &["visit"],
                Kind::Base => &["base"],
                Kind::Hit => &["hit", "move"],
                Kind::Try => &["try", "move"],
                Kind::First | Kind::Better => &["best", "move"],
                Kind::Tie | Kind::Worse => &["weigh", "move"],
                Kind::Store => &["store", "return"],
            };
            (
                kind.name(),
                wanted
                    .iter()
                    .map(|tag| tagged(tag))
                    .find(|found| !found.is_empty())
                    .unwrap_or_default(),
            )
        };
        let tokens = lines
            .iter()
            .map(|line| token_letters(&tokens(line)))
            .collect();
        Self {
            marks: Kind::ALL.into_iter().map(mark).collect(),
            lines,
            tokens,
        }
    }
}

/// Plain recursion has the decorator commented out, which keeps the line numbers.
pub(crate) fn list_source_lines(model: &Model, method: Method) -> Vec<String> {
    let cache_line = model
        .get_memoised_function()
        .cache
        .filter(|_| method == Method::Plain)
        .map(|cache| cache.line);
    let format_line = |(number, line): (u32, &str)| {
        let line = line
            .trim_end()
            .replace('\t', "    ")
            .replace(is_unprintable, " ");
        if Some(number) == cache_line {
            line.replacen('@', "# @", 1)
        } else {
            line
        }
    };
    (1..)
        .zip(model.get_source().trim_end().lines())
        .map(format_line)
        .collect()
}

/// Splits each line of a Python file into highlighted pieces.
pub(crate) fn tokenize_python(lines: &[String]) -> Vec<Vec<(Token, &str)>> {
    let mut tokens = classify_tokens(&lines.join("\n")).into_iter().peekable();
    let mut line_offset = 0;
    let mut tokenized_lines = Vec::new();
    for line in lines {
        let (mut pieces, mut position) = (Vec::new(), 0);
        let line_end = line_offset + line.len();
        while let Some((range, class)) = tokens.peek().filter(|(range, _)| range.start < line_end) {
            let (start, end) = (
                range.start.saturating_sub(line_offset),
                range.end.min(line_end) - line_offset,
            );
            let token = match class {
                TokenClass::Keyword => Token::Keyword,
                TokenClass::Literal => Token::Number,
                TokenClass::Comment | TokenClass::Docstring => Token::Comment,
            };
            pieces.extend([
                (Token::Plain, &line[position..start]),
                (token, &line[start..end]),
            ]);
            position = end;
            // A string of several lines stays at the front until its last line.
            if tokens.next_if(|(range, _)| range.end <= line_end).is_none() {
                break;
            }
        }
        pieces.push((Token::Plain, &line[position..]));
        pieces.retain(|(_, text)| !text.is_empty());
        tokenized_lines.push(pieces);
        line_offset = line_end + 1;
    }
    tokenized_lines
}

/// What a piece of a line is, for highlighting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Token {
    Plain,
    Keyword,
    Number,
    Comment,
}

impl Token {
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Keyword => "keyword",
            Self::Number => "literal",
            Self::Comment => "comment",
        }
    }
}

const KEYWORDS: [&str; 20] = [
    "class", "lambda", "def", "return", "if", "elif", "else", "for", "in", "not", "and", "or",
    "is", "while", "import", "from", "fn", "let", "mut", "const",
];

/// For each character of a line, as the script counts them, the first letter of its kind.
pub(crate) fn token_letters(pieces: &[(Token, &str)]) -> String {
    let letters =
        |(token, text): &(Token, &str)| token.name()[..1].repeat(text.encode_utf16().count());
    pieces.iter().map(letters).collect()
}

/// A line of Python or Rust in pieces.
pub(crate) fn tokens(line: &str) -> Vec<(Token, &str)> {
    commented_tokens(line, &["# ", "// "])
}

/// A line in pieces, where one of these `marks` begins a comment unless it stands in a string.
pub(crate) fn commented_tokens<'a>(line: &'a str, marks: &[&str]) -> Vec<(Token, &'a str)> {
    let is_outside = |&at: &usize| {
        ['"', '\'']
            .iter()
            .all(|&quote| line[..at].matches(quote).count().is_multiple_of(2))
    };
    let starts = marks
        .iter()
        .flat_map(|mark| line.match_indices(mark).map(|(at, _)| at));
    let comment = starts.filter(is_outside).min().unwrap_or(line.len());
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut pieces = Vec::new();
    let mut plain_from = 0;
    let mut at = 0;
    for piece in line[..comment].split_inclusive(|letter| !is_word(letter)) {
        let word = piece.trim_end_matches(|letter| !is_word(letter));
        let is_number = word.starts_with(|letter: char| letter.is_ascii_digit());
        if is_number || KEYWORDS.contains(&word) {
            pieces.push((Token::Plain, &line[plain_from..at]));
            pieces.push((
                if is_number {
                    Token::Number
                } else {
                    Token::Keyword
                },
                word,
            ));
            plain_from = at + word.len();
        }
        at += piece.len();
    }
    pieces.extend([
        (Token::Plain, &line[plain_from..comment]),
        (Token::Comment, &line[comment..]),
    ]);
    pieces.retain(|(_, text)| !text.is_empty());
    pieces
}
