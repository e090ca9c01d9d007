//! The checker's view of a program, in any language.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::trace::{ProgramTrace, Record};
use crate::Result;
use crate::pattern::compile_regex;
use crate::words::is_unprintable;

const MAX_MESSAGE_LENGTH: usize = 200;

pub trait Program {
    /// Runs the program on `piles`. A function keeps its global state from earlier runs, as on the judge.
    fn run(&mut self, piles: &[i64]) -> Result<Run>;

    /// Makes the next run start from the program's initial state.
    fn reset(&mut self);

    /// Runs it from its initial state, and records its calls and cells. Returns `None` if it cannot be traced.
    /// With `forced_value`, its outermost recursive call, or its final read of a table, gives that value.
    fn trace(&mut self, piles: &[i64], forced_value: Option<i64>) -> Result<Option<TracedRun>>;

    /// Whether each run starts a new executable, so that fewer inputs are tried.
    fn is_expensive_to_start(&self) -> bool;
}

pub struct Run {
    pub outcome: Outcome,
    pub time: Duration,
    /// The beginning of its standard output.
    pub output: String,
}

pub enum Outcome {
    Answer(Value),
    Crash(Fault),
    /// It does not compile.
    Broken(Fault),
    /// It passed this time limit.
    Timeout(Duration),
}

pub enum TracedRun {
    Answer(ProgramTrace, Value),
    Crash(Fault),
}

impl TracedRun {
    pub(super) fn into_answer(self) -> Option<(ProgramTrace, Value)> {
        match self {
            Self::Answer(trace, answer) => Some((trace, answer)),
            Self::Crash(_) => None,
        }
    }
}

/// A crash or a compile error.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Fault {
    pub message: String,
    pub line: Option<usize>,
    /// The innermost call, in a traced run.
    #[serde(default, skip_serializing)]
    pub call: Option<Record>,
    /// The integer variables that the line names, with their values.
    #[serde(default)]
    pub variables: Vec<(String, i64)>,
    /// Whether it happened before the entry point was called.
    #[serde(default)]
    pub is_at_import: bool,
}

impl Fault {
    pub(super) fn new(message: String, line: Option<usize>) -> Self {
        Self {
            message,
            line,
            call: None,
            variables: Vec::new(),
            is_at_import: false,
        }
    }

    /// A program chooses its own messages, so they are cut to one short line of text. An absolute path loses its
    /// directories, because a report may be published.
    pub(super) fn sanitised(self) -> Self {
        let directories = compile_regex(r#"(^|[\s('"‘])/(?:[^\s/'"()]+/)+"#);
        let message = directories
            .replace_all(&self.message, "$1")
            .replace(is_unprintable, " ");
        Self {
            message: message.chars().take(MAX_MESSAGE_LENGTH).collect(),
            ..self
        }
    }
}
