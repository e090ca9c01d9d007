//! The column of piles in a table with headings.

use csv::{ReaderBuilder, StringRecord, Trim};

use super::settings::Setting;
use super::summary::Statistic;
use super::text::{is_comment, without_comments};
use super::{has_digit, lines, list, names_piles, refusal};
use crate::Result;
use crate::words::quoted;

/// Titles and notes above the headings take a few lines, not more.
const HEADINGS_WITHIN: usize = 50;
const INDEX_HEADINGS: [&str; 10] = [
    "#", "i", "id", "idx", "index", "no", "nr", "pos", "position", "rank",
];
const QUANTITY_HEADINGS: [&str; 8] = [
    "coins", "size", "value", "values", "nums", "amount", "height", "weight",
];

/// `None` if there is no such table. Headings that name the piles win over others further up.
pub fn piles(text: &str, settings: &mut Vec<Setting>) -> Option<Result<Vec<i64>>> {
    let lines: Vec<_> = text.split_inclusive('\n').take(HEADINGS_WITHIN).collect();
    let titles = lines
        .iter()
        .take_while(|line| lines::is_title(&without_comments(line)))
        .count();
    let table =
        |above: usize, is_named| Sheet::at(&text[lines[..above].concat().len()..], above, is_named);
    let sheet = [true, false]
        .into_iter()
        .find_map(|is_named| (0..titles).find_map(|above| table(above, is_named)))?;
    settings.extend(
        lines[..sheet.above]
            .iter()
            .flat_map(|line| Setting::find_all(&without_comments(line))),
    );
    settings.extend(sheet.list_settings());
    Some(sheet.piles())
}

struct Sheet {
    headings: StringRecord,
    rows: Vec<StringRecord>,
    /// How many lines stand above the headings.
    above: usize,
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = ReaderBuilder::new();
    reader
        .has_headers(false)
        .flexible(true)
        .trim(Trim::All)
        .delimiter(delimiter);
    reader
        .from_reader(text.as_bytes())
        .into_records()
        .map_while(Result::ok)
        .map(move |record| {
            let mut cells: StringRecord = record
                .iter()
                .filter(|cell| delimiter != b' ' || !cell.is_empty())
                .collect();
            cells.set_position(record.position().cloned());
            cells
        })
}

/// Not an empty row, the rule under a Markdown heading, or a comment that cannot be a row.
fn is_data(row: &StringRecord) -> bool {
    let is_remark = row.get(0).is_some_and(is_comment) && !row.iter().any(list::is_numeric);
    !is_remark
        && !row
            .iter()
            .all(|cell| cell.chars().all(|letter| "-:".contains(letter)))
}

impl Sheet {
    fn at(text: &str, above: usize, is_named: bool) -> Option<Self> {
        let is_number = if is_named {
            list::is_numeric
        } else {
            has_digit
        };
        let is_heading = |cell: &str| {
            !is_number(cell) && !cell.contains(['=', '[', '{']) && !cell.ends_with(':')
        };
        [b'\t', b';', b',', b'|', b' ']
            .into_iter()
            .take(if is_named { 5 } else { 4 })
            .find_map(|delimiter| {
                let headings = records(text.lines().next()?, delimiter).next()?;
                let fits =
                    headings.iter().all(is_heading) && headings.iter().any(names_piles) == is_named;
                let rows = (headings.len() > 1 && fits)
                    .then(|| records(text, delimiter).skip(1).filter(is_data))?;
                let table = Self {
                    headings,
                    rows: rows.collect(),
                    above,
                };
                let first = table.rows.first()?;
                let is_tall = table.rows.len() > 1;
                // A title such as "Stones in a row", or a padded "piles,,,", has no such columns below it.
                let may_be_title = delimiter == b' '
                    || is_comment(text)
                    || table.headings.iter().skip(1).all(str::is_empty);
                let is_aligned = first.len() == table.headings.len();
                let is_table = match is_named {
                    true => first.len() > 1 && (!may_be_title || is_aligned && is_tall),
                    false => is_aligned && !may_be_title && table.with_numbers().len() == 1,
                };
                is_table.then_some(table)
            })
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows
            .iter()
            .map(move |row| row.get(column).unwrap_or(""))
    }

    fn with_numbers(&self) -> Vec<usize> {
        let is_no_word = |cell: &str| !cell.is_empty() && !cell.starts_with(char::is_alphabetic);
        (0..self.headings.len())
            .filter(|&column| self.cells(column).any(is_no_word))
            .collect()
    }

    /// A column with a setting's name and one value holds that setting.
    fn list_settings(&self) -> impl Iterator<Item = Setting> {
        self.headings
            .iter()
            .enumerate()
            .filter_map(|(column, heading)| {
                let mut values = self.cells(column).filter(|cell| !cell.is_empty());
                let first = values.next()?;
                Setting::new(heading, first).filter(|_| values.all(|value| value == first))
            })
    }

    /// Whether the numbers in `column` are 0, 1, 2, … or 1, 2, 3, ….
    fn counts_rows(&self, column: usize) -> bool {
        let numbers = || self.cells(column).filter(|cell| has_digit(cell));
        (0..=1).any(|first| {
            numbers()
                .zip(first..)
                .all(|(cell, number)| list::pile(cell) == Ok(number))
        })
    }

    /// Whether `column` identifies the rows, although it is the only one with numbers.
    fn is_index(&self, column: usize) -> bool {
        let heading = self.headings[column].trim_end_matches('.').to_lowercase();
        let last_word = heading.rsplit([' ', '_']).next().unwrap_or("");
        let numbers_rows = column == 0 && self.rows.len() > 1 && self.counts_rows(column);
        !names_piles(&heading)
            && (INDEX_HEADINGS.contains(&last_word)
                || numbers_rows && !QUANTITY_HEADINGS.contains(&last_word))
    }

    /// Returns the label that sets the row at `index` apart from the piles in `column`: a word where all other rows
    /// have their number, or at either end a setting's name or a statistic of the other rows.
    fn find_outlying_label(&self, index: usize, column: usize) -> Option<&str> {
        let row = &self.rows[index];
        let list_other_cells = |column| {
            self.cells(column)
                .enumerate()
                .filter(move |&(other, _)| other != index)
                .map(|(_, cell)| cell)
        };
        let is_outlying = |&(other, label): &(usize, &str)| {
            let is_at_end = index == 0 || index + 1 == self.rows.len();
            let is_word = other != column && label.starts_with(char::is_alphabetic);
            let is_unique = || list_other_cells(other).all(|cell| cell != label);
            let is_among_row_numbers = || {
                self.rows.len() > 2
                    && list_other_cells(other)
                        .all(|cell| list::is_numeric(cell) || Statistic::from_label(cell).is_some())
                    && self.counts_rows(other)
                    && self.cells(other).filter(|cell| has_digit(cell)).count() > 1
            };
            // Rows that are labelled A, B, C, … also reach K and M.
            let is_setting = || {
                !label.contains(' ')
                    && Setting::new(label, "0").is_some()
                    && (label.len() > 1 || self.rows.len() < 11)
            };
            let is_summary = || {
                let others: Vec<_> = list_other_cells(column)
                    .filter_map(|cell| list::pile(cell).ok())
                    .collect();
                Statistic::from_label(label).is_some_and(|statistic| {
                    others.len() > 2 && statistic.matches(&row[column], &others)
                })
            };
            is_word
                && (is_among_row_numbers()
                    || is_at_end && is_unique() && (is_setting() || is_summary()))
        };
        row.iter()
            .enumerate()
            .find(is_outlying)
            .map(|(_, label)| label)
    }

    /// The one column that can be the piles. Under "Piles" there may also be the piles' own numbers.
    fn column(&self) -> Option<usize> {
        let counts_rows = |column: usize| self.counts_rows(column);
        let says_stones = |column: usize| self.headings[column].to_lowercase().contains("stone");
        let named: Vec<_> = (0..self.headings.len())
            .filter(|&at| names_piles(&self.headings[at]))
            .collect();
        let is_rival = |&other: &usize| {
            let rivals =
                |&name: &usize| says_stones(other) || counts_rows(name) && !counts_rows(other);
            named
                .iter()
                .all(|name| *name != other && !says_stones(*name) && rivals(name))
        };
        let columns: Vec<_> = self
            .with_numbers()
            .into_iter()
            .filter(is_rival)
            .chain(named.clone())
            .collect();
        (columns.len() == 1).then(|| columns[0])
    }

    fn piles(&self) -> Result<Vec<i64>> {
        let unclear =
            "more than one column could be the piles; head the right one \"stones\", and no other";
        let column = self
            .column()
            .ok_or_else(|| refusal(self.above + 1, unclear))?;
        if self.is_index(column) {
            return Err(refusal(
                self.above + 1,
                format!(
                    "the only column with numbers is {}, which looks like an index; write the piles as numbers under the heading \"piles\"",
                    quoted(&self.headings[column])
                ),
            ));
        }
        let find_statistic = |row: &'_ StringRecord| {
            let mut labels = row.iter().enumerate().filter(|&(other, _)| other != column);
            labels.find_map(|(_, label)| Some((Statistic::from_label(label)?, label.to_owned())))
        };
        let summary_start = self
            .rows
            .iter()
            .rposition(|row| find_statistic(row).is_none())
            .map_or(0, |last| last + 1);
        let headed = (0..self.headings.len())
            .rfind(|&at| !self.headings[at].is_empty())
            .unwrap_or(0);
        let mut piles = Vec::new();
        let mut has_summary = false;
        for (at, row) in self.rows.iter().enumerate() {
            let refuse = |cause: String| {
                refusal(
                    self.above + row.position().map_or(0, |at| at.line() as usize),
                    cause,
                )
            };

            if is_comment(&row[0]) {
                return Err(refuse(
                    "this could be a comment or a row; delete it, or its comment mark".into(),
                ));
            } else if row.iter().skip(headed + 1).any(has_digit) {
                return Err(refuse(
                    "this row has more cells than there are headings".into(),
                ));
            }
            let cell = without_comments(row.get(column).unwrap_or(""));
            let statistic = find_statistic(row);
            let is_summary = |(statistic, _): &&(Statistic, String)| {
                at >= summary_start && statistic.matches(&cell, &piles)
            };
            match statistic.as_ref().filter(is_summary) {
                // Alone, a last row called Max or Min may be a person's.
                Some((Statistic::Maximum | Statistic::Minimum, label))
                    if label.len() == 3 && summary_start + 1 == self.rows.len() =>
                {
                    return Err(refuse(format!(
                        "{} could be a pile or a summary; delete the row, or rename it",
                        quoted(label)
                    )));
                }
                Some(_) => {
                    has_summary = true;
                    continue;
                }
                None => {}
            }
            let pile = list::pile(&cell).map_err(refuse)?;
            let mut labels = row
                .iter()
                .enumerate()
                .filter(|&(other, cell)| other != column && !cell.is_empty())
                .peekable();
            let is_numbered = labels.peek().is_some() && labels.all(|(_, cell)| has_digit(cell));
            let is_sum = at + 1 == self.rows.len() && pile == piles.iter().sum::<i64>();
            match statistic {
                Some((statistic, label))
                    if statistic == Statistic::Sum
                        || has_summary
                        || at >= summary_start && statistic.may_be_outdated(pile, &piles) =>
                {
                    return Err(refuse(format!(
                        "{pile} is labelled {}, but such a row must follow all the piles and agree with them; correct, delete or rename it",
                        quoted(&label)
                    )));
                }
                _ if is_sum && piles.len() >= 3 && !is_numbered => {
                    return Err(refuse(format!(
                        "{pile} is the sum of the piles above it; label its row Total or, if it is a pile, add a Total row"
                    )));
                }
                _ => piles.push(pile),
            }
            if let Some(label) = self.find_outlying_label(at, column) {
                return Err(refuse(format!(
                    "the row {} does not look like a pile; delete it, or label it as the others are",
                    quoted(label)
                )));
            }
        }
        Ok(piles)
    }
}
