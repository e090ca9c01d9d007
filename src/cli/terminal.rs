//! Colour in a terminal and plain text in a pipe. anstream decides which, and honours `NO_COLOR`.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, Table, presets};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use stonetrace::game::Side;
use stonetrace::messages::{Span, Text};
use stonetrace::{Error, Result};

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const NOTICE: Style = AnsiColor::Magenta.on_default();
pub const ALARM: Style = AnsiColor::Red.on_default().bold();
const WIDTH: usize = 96;

pub fn player(side: Side) -> Style {
    match side {
        Side::First => AnsiColor::BrightBlue.on_default(),
        Side::Second => AnsiColor::Yellow.on_default(),
    }
}

/// Writes results to standard output.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // Buffered on both sides: anstream writes each stretch between two escape codes by itself.
    let choice = anstream::AutoStream::choice(&io::stdout());
    let raw: Box<dyn Write> = Box::new(io::BufWriter::with_capacity(1 << 16, io::stdout()));
    let mut out = io::BufWriter::with_capacity(1 << 16, anstream::AutoStream::new(raw, choice));
    write(&mut out)
        .and_then(|()| out.flush())
        .map_err(Error::at("standard output"))
}

/// Writes data to standard output exactly as it is.
pub fn emit(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out)
        .and_then(|()| out.flush())
        .map_err(Error::at("standard output"))
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    emit(|out| json_line(out, value))
}

pub fn json_line(out: &mut (impl Write + ?Sized), value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// Anything that is not a result goes to standard error. If that fails, there is nowhere to say so.
pub fn remark(style: Style, label: &str, message: &dyn Display) {
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}");
}

/// Paragraphs, wrapped outside their formulas, each followed by an empty line.
pub fn paragraphs(out: &mut dyn Write, passage: &[Text]) -> io::Result<()> {
    passage.iter().try_for_each(|text| {
        let unbroken = |span: &Span| match span {
            Span::Formula(formula) => Span::Formula(formula.replace(' ', "\u{a0}")),
            other => other.clone(),
        };
        let text = styled(&Text(text.0.iter().map(unbroken).collect()));
        writeln!(
            out,
            "{}\n",
            textwrap::fill(&text, WIDTH).replace('\u{a0}', " ")
        )
    })
}

pub fn styled(text: &Text) -> String {
    let span = |span: &Span| {
        let style = match span {
            Span::First(_) => player(Side::First),
            Span::Second(_) => player(Side::Second),
            Span::Plain(_) | Span::Strong(_) | Span::Formula(_) => Style::new(),
        };
        format!("{style}{}{style:#}", span.text())
    };
    text.0.iter().map(span).collect()
}

/// A table with a style for each row. A heading that ends in `>` marks a column of numbers.
pub fn table(
    out: &mut dyn Write,
    headings: &[&str],
    rows: Vec<(Style, Vec<String>)>,
) -> io::Result<()> {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(headings.iter().map(|heading| heading.trim_end_matches('>')));
    let (styles, rows): (Vec<_>, Vec<_>) = rows.into_iter().unzip();
    table.add_rows(rows);
    for (column, _) in table
        .column_iter_mut()
        .zip(headings)
        .filter(|(_, heading)| heading.ends_with('>'))
    {
        column.set_cell_alignment(CellAlignment::Right);
    }
    for (line, style) in table.lines().zip([DIM].into_iter().chain(styles)) {
        writeln!(out, "{style}{}{style:#}", line.trim_end())?;
    }
    writeln!(out)
}

/// A bar on standard error. It stays hidden where that is not a terminal.
pub fn progress(length: u64, noun: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!(
        "{{wide_bar}} {{human_pos}}/{{human_len}} {noun}, {{eta}} left"
    ));
    ProgressBar::new(length)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(indicatif::ProgressFinish::AndClear)
}
