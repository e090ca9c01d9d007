//! Prepares a Python program.

use std::fs;

use super::Launch;
use super::process::CommandLine;
use super::source::Source;
use super::workspace::Workspace;
use crate::check::EntryPoint;
use crate::{Error, Result};

const HARNESS_FILES: [(&str, &str); 6] = harness_files![
    "server.py",
    "loader.py",
    "judge_imports.py",
    "script_process.py",
    "failures.py",
    "tracer.py"
];

pub fn prepare_launch(
    source: &Source,
    entry_point: Option<&EntryPoint>,
    workspace: &Workspace,
) -> Result<Launch> {
    let interpreter = CommandLine::find_program(&["python3", "python"])?;
    for (name, text) in HARNESS_FILES {
        workspace.write_harness_file(name, text)?;
    }
    let program_path = &workspace.program_path;
    fs::write(program_path, &source.text).map_err(Error::at(program_path))?;
    let server_path = workspace.harness_directory.join("server.py");
    let names = entry_point
        .iter()
        .flat_map(|entry| [&entry.name].into_iter().chain(entry.classes.first()));
    Ok(Launch {
        command: interpreter
            .with_arguments(["-B", "-X", "utf8"])
            .with_arguments([&server_path, &workspace.stdout.0, program_path])
            .with_arguments(names),
        is_server: true,
        file_name: program_path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
    })
}
