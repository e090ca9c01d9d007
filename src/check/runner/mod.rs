//! Runs a user's program, with the user's rights.

/// An array of `(name, text)` for files in `templates/harness`.
macro_rules! harness_files {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../../templates/harness/", $name)))),+]
    };
}

mod command;
mod compiler;
mod cpp;
mod crash;
mod execution;
mod java;
mod process;
mod python;
mod session;
mod siblings;
mod source;
mod workspace;

use std::path::Path;
use std::time::Duration;

use self::execution::Runner;
use self::process::CommandLine;
use self::source::Source;
use self::workspace::Workspace;
use super::{Assignment, CheckedProgram, Fault, Language, Report, Settings, checker};
use crate::{Error, Result};

/// For an interpreter to start, which on a busy machine can take longer than any input.
const STARTUP_TIMEOUT: Duration = Duration::from_secs(30);

/// How a program is started.
struct Launch {
    command: CommandLine,
    /// Whether one process runs input after input, by the protocol in [`session`].
    is_server: bool,
    /// The program's name in stack traces.
    file_name: String,
}

/// A program that can be started, or its compile error.
type Compiled = Result<Launch, Fault>;

/// Checks the program at `path`. An error means that it cannot be checked.
pub fn check_file(path: &Path, settings: &Settings) -> Result<CheckedProgram> {
    let source = Source::read(path, settings.command.is_some())?;
    let language = source.language.filter(|_| settings.command.is_none());
    if language.is_none() && settings.command.is_none() {
        return Err(Error::Usage(
            "its name does not end in .py, .java or .cpp; for another language, give `run`".into(),
        ));
    }
    let is_script = language.is_none()
        || Assignment::has_stated_output(settings) && source.mentions_standard_input();
    let functions = if is_script {
        Vec::new()
    } else {
        source.list_functions()
    };
    let assignment = Assignment::new(&functions, source.declares_class("Solution"), settings)?;
    let entry_point = assignment.entry_point.as_ref();
    let workspace = Workspace::new(path, &source)?;
    let (compiled, recipe) = match language {
        Some(Language::Python) => (
            Ok(python::prepare_launch(&source, entry_point, &workspace)?),
            None,
        ),
        Some(Language::Java) => (
            java::compile_program(&source, entry_point, &workspace)?,
            None,
        ),
        Some(Language::Cpp) => cpp::compile_program(&source, entry_point, &workspace)?,
        None => {
            let command = settings.command.as_deref().unwrap_or_default();
            (
                Ok(command::prepare_launch(command, path, &workspace)?),
                None,
            )
        }
    };
    let report = match compiled {
        Ok(launch) => {
            let mut runner = Runner::new(
                launch,
                recipe,
                language,
                &assignment,
                settings.time_limit,
                &workspace,
            );
            let report =
                checker::check_program(&mut runner, &assignment, &settings.inputs, language)?;
            let may_read_input = language.is_none()
                || source.mentions_standard_input() && !source.matches_code(r"\bfreopen\b");
            runner.require_input_was_read(&report, may_read_input)?;
            report
        }
        Err(fault) => Report::for_compile_error(&assignment, fault),
    };
    Ok(CheckedProgram {
        language: source.language,
        source: source.text,
        report,
    })
}
