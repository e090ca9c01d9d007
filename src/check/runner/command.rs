//! Prepares a program that the user's own command runs.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, absolute};

use super::Launch;
use super::process::{CommandLine, report_missing_program};
use super::workspace::Workspace;
use crate::words::quoted;
use crate::{Error, Result};

/// In `command`, `{}` stands for the program, which is otherwise the last argument.
pub fn prepare_launch(command: &str, path: &Path, workspace: &Workspace) -> Result<Launch> {
    let words = shlex::split(command).filter(|words| !words.is_empty());
    let words = words.ok_or_else(|| {
        Error::Usage(format!(
            "`run` is {}, which is not a command",
            quoted(command)
        ))
    })?;
    let path = absolute(path).map_err(Error::at(path))?;
    let copy = &workspace.program_path;
    fs::copy(&path, copy).map_err(Error::at(&path))?;
    // Node.js looks for packages in every directory above a script.
    let mut package_directories = path
        .ancestors()
        .map(|directory| directory.join("node_modules"));
    if let Some(packages) = package_directories.find(|directory| directory.is_dir()) {
        let link = workspace.program_directory.with_file_name("node_modules");
        std::os::unix::fs::symlink(packages, &link).map_err(Error::at(&link))?;
    }
    // The working directory changes, so a word that names a file becomes an absolute path.
    let resolve_word = |word: &String| match absolute(word) {
        Ok(named) if named == path => copy.into(),
        Ok(named) if named.is_file() => named.into(),
        _ => Vec::from_iter(word.split("{}").map(OsString::from)).join(copy.as_os_str()),
    };
    let mut arguments: Vec<OsString> = words.iter().map(resolve_word).collect();
    if !command.contains("{}") && !arguments.contains(&copy.into()) {
        arguments.push(copy.into());
    }
    let program = which::which(arguments.remove(0))
        .map_err(|_| report_missing_program(&quoted(&words[0])))?;
    Ok(Launch {
        command: CommandLine::new(program).with_arguments(arguments),
        is_server: false,
        file_name: copy
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
    })
}
