//! The result of checking one program.

use serde::Serialize;
use serde_json::Value;

use super::{Assignment, Diagnosis, Fault, FirstError, Growth, Language};

pub struct CheckedProgram {
    pub language: Option<Language>,
    pub source: String,
    pub report: Report,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Right,
    Wrong,
    Crash,
    Slow,
    Broken,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Right => "right",
            Self::Wrong => "wrong",
            Self::Crash => "crash",
            Self::Slow => "slow",
            Self::Broken => "broken",
        }
    }
}

#[derive(Serialize)]
pub struct Report {
    #[serde(skip)]
    pub assignment: Assignment,
    pub verdict: Verdict,
    /// The number of runs.
    pub input_count: usize,
    /// The length of the longest input that it got right.
    pub max_passed_length: usize,
    /// The failing input, unless that is only too long.
    pub piles: Option<Vec<i64>>,
    /// The inputs that must run before `piles`, in the same process, for the program to fail.
    pub earlier_inputs: Vec<Vec<i64>>,
    /// Whether the failure happened again when the same inputs were run again.
    pub is_reproducible: bool,
    /// Whether every slightly smaller input was tried.
    pub is_shrunk: bool,
    pub actual: Value,
    pub expected: Value,
    pub fault: Option<Fault>,
    pub slowness: Option<Slowness>,
    /// What it printed on the failing input.
    pub output: String,
    /// The key of a known mistake, and the number of inputs on which that gave the program's answers.
    pub mistake: Option<(&'static str, usize)>,
    /// A right program has one if its inner values are wrong, and its answer cannot be.
    pub diagnosis: Option<Diagnosis>,
}

impl Report {
    /// The report of a program that has not failed so far.
    pub(super) fn new(assignment: &Assignment) -> Self {
        Self {
            assignment: assignment.clone(),
            verdict: Verdict::Right,
            input_count: 0,
            max_passed_length: 0,
            piles: None,
            earlier_inputs: Vec::new(),
            is_reproducible: true,
            is_shrunk: true,
            actual: Value::Null,
            expected: Value::Null,
            fault: None,
            slowness: None,
            output: String::new(),
            mistake: None,
            diagnosis: None,
        }
    }

    pub(super) fn for_compile_error(assignment: &Assignment, fault: Fault) -> Self {
        Self {
            verdict: Verdict::Broken,
            fault: Some(fault.sanitised()),
            ..Self::new(assignment)
        }
    }

    pub fn get_first_error(&self) -> Option<&FirstError> {
        self.diagnosis.as_ref()?.first_error.as_ref()
    }

    /// Returns the line to look at first.
    pub fn get_line(&self) -> Option<usize> {
        match &self.fault {
            Some(fault) => fault.line,
            None => self.get_first_error().map(FirstError::get_suspect_line),
        }
    }
}

#[derive(Serialize)]
pub struct Slowness {
    pub length: usize,
    pub seconds: f64,
    /// Whether the input was a row of equal piles, after other rows of that length were fast enough.
    pub is_flat: bool,
    pub growth: Option<Growth>,
}
