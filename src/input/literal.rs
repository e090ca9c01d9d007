//! A list in brackets. Code is not interpreted: only the declaration of one literal list is read.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::{has_digit, list};
use crate::pattern::compile_regex;

pub const OPENERS: [char; 3] = ['[', '{', '('];
pub const CLOSERS: [char; 3] = [']', '}', ')'];

/// A declaration, with `@` for the inside of its list.
const DECLARATION: &str = r#"(?x) ^ \s* ( [\w\s:<>,;.&*$@\[\]]* [\w\s\]] = | \{ \s* '?piles'? : )? \s* ["']?
    ( (new\ )? (\w+\.)* (array|asarray|tensor|list|tuple|Vec::from|ArrayList(<\w*>)?) \( \s* )*
    ( (vec!|&|&mut\ )? \s* \[ | [\w\s:<>,.\[\]]* \{
    | (c|array|Seq|List|(List|Stream|IntStream)\.of|Arrays\.asList|(\w*List|list|\w*Array|array)Of)? \( )
    @ [\])}] ( \.(to_vec|into|tolist)\(\) | ,\s*dtype=[\w.]+ | [\s)},;."'] )* $"#;
static IS_DECLARATION: LazyLock<Regex> = LazyLock::new(|| compile_regex(DECLARATION));

/// What stands before, inside and after the last innermost brackets that hold a digit.
fn split(text: &str) -> Option<(&str, &str, &str)> {
    text.rmatch_indices(CLOSERS).take(8).find_map(|(end, _)| {
        let start =
            text[..end].rfind(|letter| OPENERS.contains(&letter) || CLOSERS.contains(&letter))?;
        let inside = &text[start + 1..end];
        (text[start..].starts_with(OPENERS) && has_digit(inside))
            .then(|| (&text[..=start], inside, &text[end..]))
    })
}

/// The inside of `[…]`, `vec![…]`, `np.array([…])`, `int p[5] = {…};` and their like.
pub fn inside(text: &str) -> Option<&str> {
    let (before, inside, after) = split(text)?;
    let count = list::words(inside).count();
    let is_repetition = before.ends_with('[') && count == 2 && inside.contains(';');
    let words = before.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let is_full = words
        .filter_map(|size| size.parse().ok())
        .all(|size: usize| size == count);
    let is_plain = before.trim_start().len() == 1 && after.trim_end().len() == 1;
    (!is_repetition
        && is_full
        && (is_plain || IS_DECLARATION.is_match(&format!("{before}@{after}"))))
    .then_some(inside)
}

/// Whether there is a row of piles in brackets anywhere in the text.
pub fn holds_row(text: &str) -> bool {
    text.split(OPENERS)
        .skip(1)
        .any(|rest| rest.split(CLOSERS).next().is_some_and(list::is_row))
}

/// Whether `text` ends in a list with no element, as `[]` and `piles = {};` do.
pub fn is_empty_list(text: &str) -> bool {
    let Some(rest) = text
        .trim_end_matches([';', ',', ' ', '\t'])
        .strip_suffix(CLOSERS)
    else {
        return false;
    };
    let before = rest.trim_end().strip_suffix(OPENERS).map(str::trim_end);
    before.is_some_and(|before| before.is_empty() || before.ends_with(['=', ':', '!']))
}
