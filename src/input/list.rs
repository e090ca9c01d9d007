//! Piles with separators between them, and nothing else.

use crate::game::MAX_PILE;
use crate::words::{grouped, quoted};
use crate::{Error, Result};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// The spaces that typesetting puts between groups of digits.
const BINDING_SPACES: [char; 3] = ['\u{a0}', '\u{2009}', '\u{202f}'];
pub const MISSING: &str = "a pile is missing: its place is empty";
pub const GROUPED: &str = "could be one number with a thousands separator or a decimal comma; write numbers without either";

/// The words of a list, whatever separates them.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |letter: char| letter.is_whitespace() || SEPARATORS.contains(&letter);
    text.split(is_gap)
        .filter(|word| !word.trim_matches('"').is_empty())
}

fn unquoted(word: &str) -> &str {
    word.trim().trim_matches(['"', '\'']).trim()
}

/// Whether the word is written as a number, be it a usable one or not.
pub fn is_numeric(word: &str) -> bool {
    unquoted(word)
        .trim_start_matches(['-', '+', '.'])
        .starts_with(|first: char| first.is_ascii_digit())
}

/// Whether the text is two or more piles and nothing else.
pub fn is_row(text: &str) -> bool {
    words(text).nth(1).is_some() && words(text).all(|word| pile(word).is_ok())
}

/// The pile that a word stands for, or why it stands for none.
pub fn pile(word: &str) -> Result<i64, String> {
    let word = unquoted(word);
    let value = word
        .parse()
        .or_else(|_| word.replace('_', "").parse::<f64>());
    let cause = match value.ok().filter(|_| is_numeric(word)) {
        _ if word.is_empty() => return Err(MISSING.into()),
        Some(_) if word.len() <= 8 && word.ends_with(".000") && !word.starts_with('0') => GROUPED,
        Some(value) if value.abs() > MAX_PILE as f64 => &format!(
            "is past the limit of ±{} for a pile",
            grouped(MAX_PILE.unsigned_abs())
        ),
        Some(value) if value.fract() == 0.0 => return Ok(value as i64),
        Some(_) => "is not a whole number",
        None if is_row(&word.replace('\'', " ")) => GROUPED,
        None => "is not a number",
    };
    Err(format!("{} {cause}", quoted(word)))
}

/// Reads a list that starts on line `first_line`. Empty cells after it are a sheet's padding.
pub fn piles(text: &str, first_line: usize) -> Result<Vec<i64>> {
    let start = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
    let end = |word: &str| start(word) + word.len();
    let refuse = |word: &str, number: usize, cause: &str| {
        let line = first_line + text[..start(word)].matches('\n').count();
        Error::InvalidItem {
            index: number - 1,
            reason: cause.to_owned(),
        }
        .within(&format!("line {line}"))
    };
    let words: Vec<_> = words(text).collect();
    let gap = |pair: &[&str]| &text[end(pair[0])..start(pair[1])];
    let any_gap = |test: fn(&str) -> bool| {
        words
            .windows(2)
            .map(gap)
            .any(|gap| !gap.contains('\n') && test(gap))
    };
    // Where gaps differ, as in `1,500, 2,500`, `2,5 3,5` or `1 200; 3 400`, the tighter may be inside a number.
    let has_spaced_comma = any_gap(|gap| gap != "," && gap.contains(','));
    let has_gap_without_comma = any_gap(|gap| !gap.contains(','));
    let has_semicolon = any_gap(|gap| gap.contains(';'));
    let has_separator = any_gap(|gap| gap.contains(SEPARATORS));
    if first_line == 1 && words.len() > 1 && text.starts_with([',', ';']) {
        return Err(refuse(text, 1, MISSING));
    }
    // A word that is no number is reported first, because the gap before it says nothing about separators.
    let piles = (1..)
        .zip(&words)
        .map(|(number, word)| pile(word).map_err(|cause| refuse(word, number, &cause)))
        .collect::<Result<_>>()?;
    for (at, &word) in words.iter().enumerate() {
        let Some(&next) = words.get(at + 1) else {
            break;
        };
        let gap = gap(&[word, next]);
        if gap.matches([',', ';', '|']).count() > 1
            || gap.matches('\t').count() > 1 && !gap.contains(['\n', ','])
        {
            return Err(refuse(next, at + 2, MISSING));
        }
        if at == 0 && word.ends_with('.') && !next.contains('.') {
            return Err(refuse(
                word,
                1,
                &format!(
                    "{} looks like an exercise's number; leave it out",
                    quoted(word)
                ),
            ));
        }
        let is_in_one_cell =
            word.starts_with('"') && word.matches('"').count() == 1 && next.ends_with('"');
        let is_tight = gap == "," && has_spaced_comma
            || gap == " " && has_separator
            || gap.contains(BINDING_SPACES);
        let is_mixed = gap == "," && has_gap_without_comma || gap == " " && has_semicolon;
        let is_group = gap.chars().count() == 1 && continues_digits(word, next);
        if is_group && (is_tight || is_in_one_cell || next.starts_with('0')) || is_mixed {
            let both = quoted(&text[start(word)..end(next)]);
            return Err(refuse(
                word,
                at + 1,
                &format!("{both} {GROUPED}, and separate all piles the same way"),
            ));
        }
    }
    Ok(piles)
}

/// Whether `next` could be the next three digits of the number that `word` begins.
pub fn continues_digits(word: &str, next: &str) -> bool {
    let digits = |text: &str| {
        text.bytes()
            .all(|byte| byte.is_ascii_digit())
            .then_some(text.len())
    };
    let group = next.trim_end_matches('"').split('.').next().unwrap_or("");
    matches!(digits(word.trim_start_matches(['"', '-'])), Some(1..=3)) && digits(group) == Some(3)
}
