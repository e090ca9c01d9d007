//! The results of `check` as text, a table, JSON and CSV.

use anstyle::Style;
use serde_json::{Map, Value, json};
use stonetrace::check::{CheckedProgram, Verdict, format_value};
use stonetrace::messages::{Review, Span, Text};
use stonetrace::words::{abridged, typed};
use stonetrace::{Error, Result};

use crate::cli::terminal::{self, ALARM, BOLD, GOOD};

/// A file, with what was found or why it cannot be checked.
pub struct Entry {
    pub name: String,
    pub outcome: Result<(CheckedProgram, Review)>,
}

pub fn format_error(error: &Error) -> String {
    error.worded(|setting| Some(format!("--{setting}")))
}

/// In plain text, only backticks tell a helper called `most` from the word.
fn list_paragraphs(review: &Review) -> Result<Vec<Text>> {
    let ticked = |span| match span {
        Span::Formula(code) => Span::Formula(format!("`{code}`")),
        other => other,
    };
    let texts = review.list_paragraphs()?.into_iter();
    Ok(texts
        .map(|text| Text(text.0.into_iter().map(ticked).collect()))
        .collect())
}

/// What JSON has no form for, such as infinity, stands as text.
fn unwrap_repr(value: &Value) -> &Value {
    value.get("repr").unwrap_or(value)
}

fn get_style(verdict: Verdict) -> Style {
    if verdict == Verdict::Right {
        GOOD
    } else {
        ALARM
    }
}

impl Entry {
    pub fn to_json(&self) -> Result<Value> {
        let (CheckedProgram { report, .. }, review) = match &self.outcome {
            Ok(outcome) => outcome,
            Err(error) => {
                return Ok(
                    json!({ "file": self.name, "verdict": null, "error": format_error(error) }),
                );
            }
        };
        let first = report.get_first_error();
        let call = first.filter(|first| first.indices.is_empty()).map(|call| {
            json!({ "function": call.function, "arguments": call.arguments, "line": call.line, "got": unwrap_repr(&call.actual), "want": call.expected })
        });
        let cell = first.filter(|first| !first.indices.is_empty()).map(|cell| {
            json!({ "table": cell.function, "indices": cell.indices, "line": cell.line, "got": unwrap_repr(&cell.actual), "want": cell.expected })
        });
        let failed_call = report
            .fault
            .as_ref()
            .and_then(|fault| fault.call.as_ref())
            .map(|call| {
                let arguments = call
                    .arguments
                    .iter()
                    .map(|(name, value)| (name.clone(), unwrap_repr(value).clone()));
                json!({ "function": call.name, "arguments": Map::from_iter(arguments) })
            });
        let paragraphs: Vec<_> = list_paragraphs(review)?
            .iter()
            .map(ToString::to_string)
            .collect();
        Ok(json!({
            "file": self.name,
            "game": report.assignment.game.about().id,
            "verdict": report.verdict,
            "rows": report.input_count,
            "piles": report.piles,
            "earlier_piles": report.earlier_inputs,
            "got": unwrap_repr(&report.actual),
            "want": report.expected,
            "line": report.get_line(),
            "traced_piles": report.diagnosis.as_ref().map(|diagnosis| &diagnosis.piles),
            "first_wrong_call": call,
            "first_wrong_cell": cell,
            "cause": first.and_then(|first| first.cause.as_ref()),
            "failed_call": failed_call,
            "mistake": report.mistake.map(|(key, _)| key),
            "message": format!("{}. {}", review.format_headline()?, paragraphs.join(" ")),
        }))
    }

    /// The file, the verdict, the count of rows, the failing row, both answers, the mistake and a few words.
    fn list_cells(&self, piles: impl Fn(&[i64]) -> String) -> Result<[String; 8]> {
        let mut cells = [const { String::new() }; 8];
        match &self.outcome {
            Err(error) => (cells[1], cells[7]) = ("unchecked".into(), format_error(error)),
            Ok((CheckedProgram { report, .. }, review)) => {
                let answer = |value: &Value| match value {
                    Value::Null => String::new(),
                    _ => value
                        .as_str()
                        .map_or_else(|| format_value(value), str::to_owned),
                };
                cells = [
                    String::new(),
                    report.verdict.name().into(),
                    report.input_count.to_string(),
                    report.piles.as_deref().map(piles).unwrap_or_default(),
                    answer(&report.actual),
                    answer(&report.expected),
                    report.mistake.map_or("", |(key, _)| key).into(),
                    review.format_summary()?,
                ];
            }
        }
        cells[0].clone_from(&self.name);
        Ok(cells)
    }
}

pub fn print_report(name: &str, checked: &CheckedProgram, review: &Review) -> Result<()> {
    let report = &checked.report;
    let (headline, paragraphs) = (review.format_headline()?, list_paragraphs(review)?);
    let colour = get_style(report.verdict);
    terminal::print(|out| {
        writeln!(
            out,
            "{BOLD}{name}{BOLD:#}, for {}",
            report.assignment.game.about().title
        )?;
        writeln!(out, "{colour}{headline}{colour:#}\n")?;
        terminal::paragraphs(out, &paragraphs)?;
        let line = report
            .get_line()
            .and_then(|number| Some((number, checked.source.lines().nth(number.checked_sub(1)?)?)));
        line.iter().try_for_each(|(number, text)| {
            writeln!(
                out,
                "{number:>4} | {}",
                text.trim().replace(char::is_control, " ")
            )
        })
    })
}

pub fn print_table(entries: &[Entry]) -> Result<()> {
    let row = |entry: &Entry| {
        let [name, verdict, rows, piles, _, _, mistake, summary] =
            entry.list_cells(|piles| abridged(piles, 12, i64::to_string).replace(' ', ""))?;
        let is_right = entry
            .outcome
            .as_ref()
            .is_ok_and(|(checked, _)| checked.report.verdict == Verdict::Right);
        Ok((
            if is_right { GOOD } else { Style::new() },
            vec![name, verdict, rows, piles, mistake, summary],
        ))
    };
    let rows = entries.iter().map(row).collect::<Result<_>>()?;
    terminal::print(|out| {
        terminal::table(
            out,
            &["File", "Verdict", "Rows>", "Fails on", "Mistake", "Detail"],
            rows,
        )
    })
}

pub fn print_csv(entries: &[Entry]) -> Result<()> {
    // A spreadsheet runs a cell that begins like a formula, and students choose their files' names.
    let inert = |cell: String| match cell.trim_start().starts_with(['=', '+', '-', '@'])
        && cell.parse::<i64>().is_err()
    {
        true => format!("'{cell}"),
        false => cell,
    };
    let rows = entries
        .iter()
        .map(|entry| entry.list_cells(|piles| format!("[{}]", typed(piles, " "))));
    let rows = rows.collect::<Result<Vec<_>>>()?;
    terminal::emit(|out| {
        let mut table = csv::Writer::from_writer(out);
        table.write_record([
            "file", "verdict", "rows", "piles", "got", "want", "mistake", "detail",
        ])?;
        rows.into_iter().try_for_each(|cells| {
            table.write_record(cells.map(|cell| inert(cell.replace(char::is_control, " "))))
        })?;
        table.flush()
    })
}
