//! Text to piles, as people type, paste and save them. Every number is a pile, or is skipped for one
//! of the few reasons in `docs/input.md`, or the text is refused with the cause and its place.
//!
//! ```
//! use stonetrace::input::{cases, parse};
//!
//! assert_eq!(parse("Input: piles = [2,7,9,4,4]\nOutput: 10", None)?, [2, 7, 9, 4, 4]);
//! assert_eq!(cases("[2,7]\n[9,4,4]", None)?, [vec![2, 7], vec![9, 4, 4]]);
//! assert!(parse("2,x,4", None).is_err());
//! # Ok::<(), stonetrace::Error>(())
//! ```

mod json;
mod layout;
mod lines;
mod list;
mod literal;
mod plain;
mod settings;
mod sheet;
mod summary;
mod text;

pub use text::{MAX_BYTES, read_text};
pub(crate) use text::{read_bytes, tidied};

use crate::game::Game;
use crate::games::StoneGame2;
use crate::{Error, Result};

/// The piles of each case in `text`. `count_first` says whether the first number counts the rest;
/// with `None`, the layout decides, and a layout that could mean either is refused. So is a text that
/// sets `game`, `factor` or `M` to anything but the default; see [`read_cases`].
pub fn cases(text: &str, count_first: Option<bool>) -> Result<Vec<Vec<i64>>> {
    read_cases(text, count_first, &StoneGame2::default())
}

/// Like [`cases`], for piles that `game` will be played on. Any setting in `text` must agree with `game`.
pub fn read_cases(text: &str, count_first: Option<bool>, game: &dyn Game) -> Result<Vec<Vec<i64>>> {
    match plain::parse_piles(text) {
        Some(piles) if count_first != Some(true) => Ok(vec![piles]),
        _ => read_general_cases(text, count_first, game),
    }
}

fn read_general_cases(
    text: &str,
    count_first: Option<bool>,
    game: &dyn Game,
) -> Result<Vec<Vec<i64>>> {
    let text = text::tidied(text);
    let mut settings = Vec::new();
    let cases =
        match json::piles(&text, &mut settings).or_else(|| sheet::piles(&text, &mut settings)) {
            Some(piles) => piles.and_then(|piles| Ok(vec![layout::one_case(piles, count_first)?])),
            None => lines::cases(&text::without_comments(&text), count_first, &mut settings),
        };
    if cases.is_ok() {
        settings
            .iter()
            .try_for_each(|setting| setting.check_against(&game.about()))?;
    }
    let is_single_line = !text.trim_end().contains('\n');
    cases.map_err(|error| match error {
        Error::Located { cause, .. } if is_single_line => *cause,
        Error::Input(cause) if is_single_line => Error::Input(cause.replacen("line 1: ", "", 1)),
        other => other,
    })
}

/// The piles in a text that holds one case.
pub fn parse(text: &str, count_first: Option<bool>) -> Result<Vec<i64>> {
    let several =
        |cases: Vec<_>| Error::Input(format!("the input holds {} cases, not one", cases.len()));
    cases(text, count_first)?
        .try_into()
        .map(|[piles]: [_; 1]| piles)
        .map_err(several)
}

/// Whether a heading, key or label says that piles follow.
fn names_piles(name: &str) -> bool {
    let name = name.trim_matches(|letter: char| !letter.is_alphanumeric());
    name.eq_ignore_ascii_case("piles") || name.eq_ignore_ascii_case("stones")
}

fn has_digit(text: &str) -> bool {
    text.contains(char::is_numeric)
}

fn refusal(line: usize, cause: impl std::fmt::Display) -> Error {
    Error::Input(format!("line {line}: {cause}"))
}

fn second_list(line: usize) -> Error {
    refusal(
        line,
        "a second list starts here; put each case in brackets, or head the right column \"piles\"",
    )
}
