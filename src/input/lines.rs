//! Finds the lines of numbers among titles and labelled values.

use super::layout::{self, Form, Numbers};
use super::literal::{self, CLOSERS, OPENERS};
use super::settings::Setting;
use super::summary::Statistic;
use super::{has_digit, list, names_piles, refusal, second_list};
use crate::words::quoted;
use crate::{Error, Result};

/// How programs write a value that they do not have.
const MISSING_VALUES: [&str; 10] = [
    "nan", "inf", "-inf", "infinity", "n/a", "na", "null", "none", "-", "?",
];

const BELOW_TITLE: &str = "if it is a title, leave an empty line below it";

enum Content<'a> {
    Numbers(&'a str, Form),
    /// `piles` or `Input:`, with nothing behind it.
    Heading,
    /// `M = 1`.
    Value,
    /// `Output:` or `Explanation: …`, whose value is the lines below it.
    Aside,
    Words,
}

/// A line such as `Values: 3` or `n = 5`.
struct LabelledNumber<'a> {
    line: usize,
    text: &'a str,
    label: &'a str,
    number: i64,
}

impl LabelledNumber<'_> {
    /// Whether it could belong to `rows`, which it touches: it neither counts nor summarises them.
    fn may_be_pile(&self, rows: &[Numbers], is_column: bool) -> bool {
        let word = last_word(self.label);
        let names_list =
            ["values", "nums", "numbers", "list", "array", "row", "data"].contains(&word.as_str());
        let piles: Vec<_> = rows.iter().flat_map(|row| &row.piles).copied().collect();
        let is_count = ["n", "count", "length", "len", "size", "piles"].contains(&word.as_str())
            && self.number == piles.len() as i64;
        let is_summary = Statistic::from_label(self.label)
            .is_some_and(|statistic| statistic.matches(&self.number.to_string(), &piles));
        (is_column || names_list) && !is_count && !is_summary
    }
}

pub fn cases(
    text: &str,
    count_first: Option<bool>,
    settings: &mut Vec<Setting>,
) -> Result<Vec<Vec<i64>>> {
    // That is how CSV tells an empty cell from an empty row.
    if let Some(above) = text.lines().position(|line| line.trim() == "\"\"") {
        return Err(refusal(above + 1, list::MISSING));
    }
    let mut rows: Vec<Numbers> = Vec::new();
    let (mut title, mut title_on_numbers): (Option<(usize, &str)>, _) = (None, None);
    let mut lines_aside: Option<usize> = None;
    let mut is_headed = false;
    let mut has_input = false;
    let mut previous = 0;
    // The first row that words part from the row before it.
    let mut is_cut = false;
    let mut first_after_cut = None;
    let mut labelled_numbers = Vec::new();
    for (line, text) in statements(text) {
        let (label, value) = split_label(text);
        let last_line = std::mem::replace(&mut previous, line);
        let class = classify(label, value);
        let has_piles = !rows.is_empty();
        let is_in_column = is_headed || rows.last().is_some_and(|row| row.form == Form::Bare);
        lines_aside = lines_aside
            .filter(|_| !names_input(label))
            .map(|lines| lines + 1);
        match class {
            Content::Aside if has_piles => lines_aside = Some(0),
            Content::Numbers(_, form)
                if lines_aside > Some(1) && (form == Form::Marked || line > last_line + 1) =>
            {
                return Err(second_list(line));
            }
            _ if lines_aside.is_some() => {}
            _ if literal::is_empty_list(text) && (label.is_empty() || names_input(label)) => {
                return Err(refusal(
                    line,
                    format!(
                        "{} is an empty list; give at least one pile",
                        quoted(text.trim())
                    ),
                ));
            }
            Content::Words if is_title(text) && !is_in_column && !names_input(label) => {
                settings.extend(Setting::find_all(text));
                title = Some((line, text))
            }
            Content::Words => return Err(unreadable(text, line)),
            Content::Numbers(..)
                if title
                    .is_some_and(|(at, title)| at + 1 == line && heads_more_than_piles(title)) =>
            {
                return Err(refusal(
                    line,
                    "by the headings above it, this row holds a total or an id, or another summary; leave that out",
                ));
            }
            Content::Numbers(text, form) => {
                has_input |= form == Form::Marked && !label.is_empty();
                let touches = |&(at, title): &(usize, &str)| {
                    at + 1 == line && has_digit(title) && form == Form::Bare
                };
                title_on_numbers = title_on_numbers.or(title.take().filter(touches));
                first_after_cut = first_after_cut.or(is_cut.then_some(line));
                rows.push(Numbers {
                    line,
                    text,
                    piles: list::piles(text, line)?,
                    form,
                });
                is_headed &= form == Form::Bare;
                continue;
            }
            Content::Heading => (is_headed, title) = (names_piles(label), None),
            Content::Value => {
                let found = Setting::find_all(text);
                if found.is_empty() && !is_result(label) {
                    labelled_numbers.extend(list::pile(value).ok().map(|number| LabelledNumber {
                        line,
                        text,
                        label,
                        number,
                    }));
                }
                settings.extend(found);
                title = title.filter(|_| has_piles);
            }
            Content::Aside => title = title.filter(|_| has_piles),
        }
        is_cut = has_piles;
    }
    if has_input {
        rows.retain(|row| row.form != Form::Named);
    }
    let is_column = rows.iter().all(|row| row.lone_number().is_some());
    // A labelled value between two rows already parts them, so only the two ends are checked.
    let touches_piles = |labelled: &&LabelledNumber| {
        let mut ends = rows.first().into_iter().chain(rows.last());
        first_after_cut.is_none()
            && ends.any(|row| row.form == Form::Bare && row.line.abs_diff(labelled.line) == 1)
    };
    if let Some(labelled) = labelled_numbers
        .iter()
        .filter(touches_piles)
        .find(|labelled| labelled.may_be_pile(&rows, is_column))
    {
        return Err(refusal(
            labelled.line,
            format!(
                "{} could be a pile, as the numbers next to it are; put the number on a line of its own, or leave an empty line between them",
                quoted(labelled.text.trim())
            ),
        ));
    }
    // Above one row, a title can be the row's heading, unless the row has wrapped.
    let could_be_piles = |(_, title): &(usize, &str)| {
        is_column || rows.len() > 1 || title.ends_with(',') && !title.ends_with(",,")
    };
    match (
        title,
        title_on_numbers.filter(could_be_piles),
        first_after_cut.filter(|_| is_column),
    ) {
        (Some((line, text)), ..) => Err(unreadable(text, line)),
        (_, Some((line, text)), _) => Err(refusal(
            line,
            format!("{} is no pile; {BELOW_TITLE}", quoted(text)),
        )),
        (.., Some(line)) => Err(second_list(line)),
        _ => layout::cases(&rows, is_headed, count_first),
    }
}

/// The lines that are not empty, each with its number. An open bracket carries a line on.
fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut depth = 0usize;
    let pieces = text.split(move |letter| {
        depth = (depth + usize::from(OPENERS.contains(&letter)))
            .saturating_sub(CLOSERS.contains(&letter).into());
        letter == '\n' && depth == 0
    });
    let numbered = pieces.scan(1, |line, piece| {
        Some((
            std::mem::replace(line, *line + piece.split('\n').count()),
            piece,
        ))
    });
    let is_rule = |piece: &str| {
        piece.contains("--") && piece.contains('|') && !piece.contains(char::is_alphanumeric)
    };
    numbered.filter(move |(_, piece)| list::words(piece).next().is_some() && !is_rule(piece))
}

fn classify<'a>(label: &str, value: &'a str) -> Content<'a> {
    let is_input = names_input(label);
    let runs_on = value
        .strip_suffix(',')
        .is_some_and(|first| list::pile(first).is_ok());
    let is_marked = is_input || label.is_empty() && value.trim().starts_with(OPENERS);
    let form = if is_marked { Form::Marked } else { Form::Named };
    match (
        last_word(label).as_str(),
        list::words(value).next(),
        literal::inside(value),
    ) {
        ("explanation" | "constraints", ..) => Content::Aside,
        (_, None, _) if is_result(label) => Content::Aside,
        _ if is_result(label) => Content::Value,
        (_, None, _) if is_input => Content::Heading,
        (.., Some(inside)) => Content::Numbers(inside, form),
        _ if literal::holds_row(value) || label.ends_with('=') && value.contains(OPENERS) => {
            Content::Words
        }
        _ if is_input && list::pile(value).is_ok() => Content::Numbers(value, Form::Named),
        _ if is_input && has_digit(value)
            || !label.is_empty() && (list::is_row(value) || runs_on) =>
        {
            Content::Numbers(value, form)
        }
        _ if !label.is_empty() && !is_input => Content::Value,
        (_, Some(first), _)
            if list::is_numeric(first) && (!is_title(value) || list::words(value).count() < 3) =>
        {
            Content::Numbers(value, Form::Bare)
        }
        _ => Content::Words,
    }
}

fn is_result(label: &str) -> bool {
    ["output", "expected", "answer", "result"].contains(&last_word(label).as_str())
}

fn last_word(label: &str) -> String {
    label
        .split(|letter: char| !letter.is_alphabetic())
        .rfind(|word| !word.is_empty())
        .unwrap_or("")
        .to_lowercase()
}

fn names_input(label: &str) -> bool {
    let is_count = ["number", "count", "total"]
        .iter()
        .any(|word| label.to_lowercase().contains(word));
    (names_piles(&last_word(label))
        || label.to_lowercase().contains("input") && last_word(label) != "n")
        && !is_count
}

/// Splits after `Output:`, `Input: piles =` or `p <-`, or after a heading such as `Sample Input 1` or `piles`.
fn split_label(text: &str) -> (&str, &str) {
    let is_name = |letter: char| letter.is_alphanumeric() || " \t_.'\"*".contains(letter);
    let mut value = text;
    while value
        .trim_start_matches([' ', '\t', '*', '"'])
        .starts_with(char::is_alphabetic)
    {
        let rest = [":=", ":**", ":", "=", "<-"]
            .iter()
            .find_map(|mark| value.trim_start_matches(is_name).strip_prefix(mark));
        let Some(rest) = rest.filter(|rest| !rest.starts_with([':', '='])) else {
            break;
        };
        value = rest;
    }
    let words: Vec<_> = list::words(text).take(4).collect();
    if value == text
        && words.len() < 4
        && ["input", "output", "expected"].contains(&last_word(text).as_str())
    {
        value = text.trim_start_matches(is_name);
    } else if value == text
        && names_piles(words[0])
        && words.get(1).is_none_or(|next| list::is_numeric(next))
    {
        value = text
            .split_once(words[0])
            .map_or(text, |(_, rest)| rest.trim_start_matches(['"', ',', ';']));
    }
    text.split_at(text.len() - value.len())
}

fn heads_more_than_piles(title: &str) -> bool {
    let cells: Vec<_> = title.split([',', ';', '\t']).map(str::trim).collect();
    let is_id = ["id", "n", "index", "case"].contains(&last_word(cells[0]).as_str());
    cells.len() > 2
        && (is_id
            || cells
                .into_iter()
                .any(|cell| Statistic::from_label(cell).is_some()))
}

/// A title may hold a number or two; a row with a typing error holds more numbers than words.
pub fn is_title(text: &str) -> bool {
    let words: Vec<_> = list::words(text)
        .map(|word| word.trim_matches('"').to_lowercase())
        .collect();
    let numbers = words
        .iter()
        .filter(|word| has_digit(word) && !word.contains(char::is_alphabetic))
        .count();
    let is_broken = matches!(&words[..], [cell] if cell.starts_with('#') || MISSING_VALUES.contains(&cell.as_str()));
    let is_list =
        text.trim_start().starts_with(OPENERS) && has_digit(text) || literal::holds_row(text);
    !is_broken && !is_list && (2 * numbers <= words.len() || numbers == 2 && !has_digit(&words[0]))
}

/// Why a line that is neither piles nor skipped is refused, with the one list in it, ready to paste.
fn unreadable(text: &str, line: usize) -> Error {
    let cause = match list::piles(text, line) {
        _ if text.matches(OPENERS).count() > text.matches(CLOSERS).count() => {
            "has a bracket that is never closed"
        }
        _ if text.contains(OPENERS) => "is code, or not one plain list of piles",
        Err(error) if !text.trim().contains(' ') || !is_title(text) => return error,
        _ => "is not a list of numbers",
    };
    let pieces = text.split(|letter: char| {
        !letter.is_ascii_digit() && !letter.is_whitespace() && !",-".contains(letter)
    });
    let rows: Vec<Vec<_>> = pieces
        .filter(|piece| list::is_row(piece))
        .map(|row| list::words(row).collect())
        .collect();
    let advice = match &rows[..] {
        [row] if row.len() <= 1000 => {
            format!("if the piles are \"{}\", give just that", row.join(","))
        }
        _ => "write the piles out".to_owned(),
    };
    refusal(line, format!("{} {cause}; {advice}", quoted(text.trim())))
}
