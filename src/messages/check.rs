//! The report on a checked program, in sentences.

use tera::{Context, context};

use super::{Passages, Script, Text, Verdict};
use crate::check::{
    self, CheckedProgram, Language, MAX_TRACED_PILE_COUNT, Report, format_python_value,
    format_value,
};
use crate::lesson::{Lesson, Options};
use crate::words::{abridged, counted};
use crate::{Error, Result};

/// A longer row is abridged.
const MAX_SHOWN_PILE_COUNT: usize = 30;

pub struct Review {
    /// The lesson on the row that shows the fault, if there is one.
    pub(crate) lesson: Option<Lesson>,
    pub(crate) passages: Passages,
}

impl Review {
    pub fn new(
        CheckedProgram {
            report, language, ..
        }: &CheckedProgram,
    ) -> Result<Self> {
        let assignment = &report.assignment;
        let traced_piles = report.diagnosis.as_ref().map(|diagnosis| &diagnosis.piles);
        let shown_piles = report.piles.as_ref().or(traced_piles);
        let problem = assignment.create_problem(shown_piles.map_or(&[1], Vec::as_slice))?;
        let lesson = Lesson::new(problem, Options::default())?;
        let is_python = *language == Some(Language::Python);
        let is_function = assignment.entry_point.is_some();
        let format_answer = if is_python && is_function {
            format_python_value
        } else {
            format_value
        };
        let is_traceable = is_python
            && report.is_reproducible
            && report.earlier_inputs.is_empty()
            && shown_piles.is_some_and(|piles| piles.len() <= MAX_TRACED_PILE_COUNT);
        let mut facts = Context::from_serialize(report).map_err(Error::template)?;
        facts.extend(context! {
            row => &report.piles.as_deref().map(format_row),
            traced_row => &traced_piles.map(|piles| format_row(piles)),
            earlier_rows => &report.earlier_inputs.iter().map(|piles| format_row(piles)).collect::<Vec<_>>(),
            actual_text => &format_answer(&report.actual),
            expected_text => &format_answer(&report.expected),
            line => &report.get_line(),
            failed_call => &format_failed_call(report),
            fault_has_call => &report.fault.as_ref().is_some_and(|fault| fault.call.is_some()),
            constraints => &assignment.constraints.describe(),
            is_function => &is_function,
            is_python => &is_python,
            is_traceable => &is_traceable,
        });
        Ok(Self {
            passages: Verdict::new(&lesson)?.render_passages(&[Script::Check], facts)?,
            lesson: shown_piles.map(|_| lesson),
        })
    }

    pub fn format_headline(&self) -> Result<String> {
        self.format_line("headline")
    }

    /// Returns a few words, for a table of many programs.
    pub fn format_summary(&self) -> Result<String> {
        self.format_line("summary")
    }

    /// Returns the text below the headline.
    pub fn list_paragraphs(&self) -> Result<Vec<Text>> {
        let passages = ["finding", "meaning", "first_wrong", "mistake"]
            .map(|key| self.passages.get_paragraphs(key));
        Ok(passages.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    fn format_line(&self, key: &str) -> Result<String> {
        Ok(Text::concat(self.passages.get_paragraphs(key)?).to_string())
    }
}

fn format_row(piles: &[i64]) -> String {
    let list = format!(
        "[{}]",
        abridged(piles, MAX_SHOWN_PILE_COUNT, i64::to_string)
    );
    match piles.len() {
        ..=MAX_SHOWN_PILE_COUNT => list,
        count => format!("{}, {list}", counted(count, "pile")),
    }
}

/// Returns the call in which the program crashed: the innermost if it was traced, and otherwise the entry point's.
fn format_failed_call(report: &Report) -> Option<String> {
    let fault = report
        .fault
        .as_ref()
        .filter(|_| report.verdict == check::Verdict::Crash)?;
    if let Some(call) = &fault.call {
        return Some(call.format_expression(&Vec::from_iter(0..call.arguments.len()), true));
    }
    let entry_point = report
        .assignment
        .entry_point
        .as_ref()
        .filter(|_| !fault.is_at_import)?;
    let piles = abridged(report.piles.as_ref()?, MAX_SHOWN_PILE_COUNT, i64::to_string);
    Some(format!("{}([{piles}])", entry_point.name))
}
