//! Checks a user's program against the solver: finds an input on which it fails, shrinks that input, and locates the
//! first wrong value.
#![allow(missing_docs, reason = "hidden: public only for the command")]

mod answer;
mod assignment;
mod checker;
mod collision;
mod constraints;
mod diagnosis;
mod growth;
mod inputs;
mod interpretation;
mod mistakes;
mod program;
mod report;
#[cfg(unix)]
mod runner;
mod shrink;
mod trace;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use answer::AnswerFormat;
pub use assignment::{Assignment, Declaration, EntryPoint};
pub use checker::MAX_TRACED_PILE_COUNT;
pub use constraints::Constraints;
pub use diagnosis::{AxisLabel, Diagnosis, FirstError, GradedRecord};
pub use growth::Growth;
pub use program::{Fault, Outcome, Program, Run, TracedRun};
pub use report::{CheckedProgram, Report, Slowness, Verdict};
#[cfg(unix)]
pub use runner::check_file;
pub use trace::{ProgramTrace, RecordKind, format_python_value, format_value};

use crate::game::Game;

pub struct Settings {
    pub game: Option<Arc<dyn Game>>,
    /// The value of `--game` as it was typed. An alias may name a particular judge's problem.
    pub game_name: Option<String>,
    pub format: Option<AnswerFormat>,
    /// The command that runs a program in any language.
    pub command: Option<String>,
    /// The user's own cases.
    pub inputs: Vec<Vec<i64>>,
    /// For one input.
    pub time_limit: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Python,
    Java,
    Cpp,
}

impl Language {
    fn from_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "py" | "py3" => Some(Self::Python),
            "java" => Some(Self::Java),
            "cpp" | "cc" | "cxx" | "c++" => Some(Self::Cpp),
            _ => None,
        }
    }
}

/// No program is run without resource limits, which are implemented for Unix only.
#[cfg(not(unix))]
pub fn check_file(_: &Path, _: &Settings) -> crate::Result<CheckedProgram> {
    Err(crate::Error::Usage(
        "check runs on Linux and macOS; on Windows, use WSL".into(),
    ))
}
