//! What lines of numbers mean together: a row, a column, or several cases.

use super::{list, refusal, second_list};
use crate::words::{counted, quoted};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Bare,
    /// In brackets, or under a label that says that it is the input.
    Marked,
    /// Under some other name.
    Named,
}

pub struct Numbers<'a> {
    pub line: usize,
    pub text: &'a str,
    pub piles: Vec<i64>,
    pub form: Form,
}

impl Numbers<'_> {
    pub fn lone_number(&self) -> Option<i64> {
        (self.form == Form::Bare && self.piles.len() == 1).then(|| self.piles[0])
    }
}

/// Under the heading `piles`, a column `is_headed`, and its first number is no count.
pub fn cases(
    rows: &[Numbers],
    is_headed: bool,
    count_first: Option<bool>,
) -> Result<Vec<Vec<i64>>> {
    let joined: Vec<_> = rows.iter().flat_map(|row| &row.piles).copied().collect();
    let is_column = rows.iter().all(|row| row.lone_number().is_some());
    if is_column && !is_headed && count_first.is_none() && without_count(&joined, 1).is_ok() {
        return Err(Error::AmbiguousInput {
            parameter: "count-first",
            reason: "the first number is also how many numbers follow it; put the piles in brackets, without any count".into(),
            hint: "pass `count-first` yes if it is a count, and no if it is a pile".into(),
        });
    }
    let runs_on = |row: &Numbers| row.piles.len() > 1 && row.text.trim_end().ends_with(',');
    let is_wrapped = (1..)
        .zip(rows)
        .all(|(at, row)| row.form == Form::Bare && runs_on(row) == (at < rows.len()));
    let is_uncounted =
        count_first == Some(false) && rows.len() == 2 && rows[0].lone_number().is_some();
    let is_grouped = |row: &&Numbers| {
        row.text
            .trim()
            .split_once(',')
            .is_some_and(|(a, b)| list::continues_digits(a, b))
    };
    if is_column || is_wrapped || is_uncounted || rows.len() == 1 {
        Ok(vec![one_case(joined, count_first)?])
    } else if rows.iter().all(|row| row.form == Form::Marked) {
        rows.iter()
            .map(|row| one_case(row.piles.clone(), count_first))
            .collect()
    } else if let Some(row) = rows
        .iter()
        .filter(|row| row.form == Form::Bare)
        .find(is_grouped)
    {
        Err(refusal(
            row.line,
            format!("{} {}", quoted(row.text.trim()), list::GROUPED),
        ))
    } else if is_headed && rows.len() > 2 || count_first == Some(false) {
        Err(second_list(rows[1].line))
    } else if let (Some(number), Some(_)) = (rows[0].lone_number(), rows[1].lone_number()) {
        counted_cases(rows).or_else(|_| match counted_cases(&rows[1..])? {
            cases if cases.len() as i64 == number => Ok(cases),
            cases => Err(refusal(
                rows[0].line,
                format!("this says {number} cases, but {} follow", cases.len()),
            )),
        })
    } else {
        counted_cases(rows)
    }
}

/// Each count stands above its piles or, if a 0 closes the input, before them.
fn counted_cases(rows: &[Numbers]) -> Result<Vec<Vec<i64>>> {
    let is_closed = rows
        .last()
        .is_some_and(|last| last.lone_number() == Some(0));
    let mut cases = Vec::new();
    let mut rest = rows.iter().peekable();
    while let Some(head) = rest
        .next()
        .filter(|head| head.lone_number() != Some(0) || rest.peek().is_some())
    {
        if head.form != Form::Bare || head.piles.len() > 1 && !is_closed {
            return Err(second_list(head.line.max(rows[1].line)));
        }
        let mut numbers = head.piles.clone();
        // A row may wrap, but a column under a count could be more counts.
        let is_short = |numbers: &[i64]| {
            numbers.len() == 1 || numbers.len() > 2 && numbers.len() as i64 <= numbers[0]
        };
        while let Some(row) = rest.next_if(|_| head.piles.len() == 1 && is_short(&numbers)) {
            numbers.extend(&row.piles);
        }
        cases.push(without_count(&numbers, head.line)?);
    }
    Ok(cases)
}

fn without_count(numbers: &[i64], line: usize) -> Result<Vec<i64>> {
    let (&count, piles) = numbers.split_first().unwrap_or((&0, &[]));
    let follow = counted(piles.len(), "pile");
    let mismatch = || {
        refusal(
            line,
            format!("there is a count of {count}, but what follows is {follow}"),
        )
    };
    (count > 0 && count == piles.len() as i64)
        .then(|| piles.to_vec())
        .ok_or_else(mismatch)
}

pub fn one_case(piles: Vec<i64>, count_first: Option<bool>) -> Result<Vec<i64>> {
    match count_first {
        _ if piles.is_empty() => Err(Error::Input(
            "no piles in the input; give some, as in 2,7,9,4,4".into(),
        )),
        Some(true) => without_count(&piles, 1),
        _ => Ok(piles),
    }
}
