//! Child processes that run in the workspace, under resource limits, and end with their group.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use super::workspace::{MAX_OUTPUT_MIB, Workspace};
use crate::{Error, Result};

pub const MAX_MEMORY_KIB: u64 = 2 << 20;
/// Enough for 50,000 nested calls in any language.
const STACK_KIB: u64 = 256 << 10;
const ENVIRONMENT: [(&str, &str); 4] = [
    // The order of a set of strings must not change a verdict between runs.
    ("PYTHONHASHSEED", "0"),
    // The judge does not report leaks. `runtime.cpp` relies on the fill pattern of the heap.
    (
        "ASAN_OPTIONS",
        "detect_leaks=0:handle_abort=1:handle_sigill=1:allow_addr2line=1:max_malloc_fill_size=1048576",
    ),
    ("UBSAN_OPTIONS", "print_stacktrace=1"),
    // Compiler diagnostics are parsed, so they must not be translated.
    ("LANGUAGE", "C"),
];

/// A program and its arguments, which no shell interprets.
#[derive(Clone)]
pub struct CommandLine {
    arguments: Vec<OsString>,
    /// A sanitized program cannot start under a memory limit, so it sets the limit itself.
    pub sets_own_memory_limit: bool,
}

impl CommandLine {
    pub fn new(program: impl Into<OsString>) -> Self {
        Self {
            arguments: vec![program.into()],
            sets_own_memory_limit: false,
        }
    }

    /// Uses the first of `names` that is on the PATH.
    pub fn find_program(names: &[&str]) -> Result<Self> {
        let path = names.iter().find_map(|name| which::which(name).ok());
        path.map(Self::new)
            .ok_or_else(|| report_missing_program(names[0]))
    }

    pub fn with_arguments<T: Into<OsString>>(
        mut self,
        arguments: impl IntoIterator<Item = T>,
    ) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }
}

pub fn report_missing_program(name: &str) -> Error {
    Error::Usage(format!(
        "{name} is needed to run it, and is not on the PATH"
    ))
}

/// The group's leader is a shell that kills the group when its standard input closes. So the group ends when this
/// value is dropped, and also when stonetrace is killed.
pub struct ProcessGroup {
    group_leader: Child,
}

impl ProcessGroup {
    pub fn new() -> Result<Self> {
        let group_leader = Command::new("/bin/sh")
            .args(["-c", "read -r _; kill -s KILL 0"])
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(Error::at("/bin/sh"))?;
        Ok(Self { group_leader })
    }

    /// Starts `command` in the copy of the program's directory.
    pub fn spawn(
        &self,
        command: &CommandLine,
        workspace: &Workspace,
        stdin: Stdio,
        stdout: Stdio,
    ) -> Result<Child> {
        let output_blocks = MAX_OUTPUT_MIB << 11;
        let memory_limit = match command.sets_own_memory_limit {
            true => String::new(),
            false => format!("ulimit -d {MAX_MEMORY_KIB};"),
        };
        // `ulimit` fails where a limit is already lower or does not exist, and that is ignored.
        let script = format!(
            r#"{{ ulimit -c 0; ulimit -s {STACK_KIB} || ulimit -s hard; {memory_limit} ulimit -f {output_blocks}; }} 2>/dev/null; exec "$@""#
        );
        Command::new("/bin/sh")
            .args(["-c", &script, "sh"])
            .args(&command.arguments)
            .current_dir(&workspace.program_directory)
            .env("TMPDIR", &workspace.harness_directory)
            .envs(ENVIRONMENT)
            .process_group(self.group_leader.id() as i32)
            .stdin(stdin)
            .stdout(stdout)
            .stderr(workspace.stderr.open()?)
            .spawn()
            .map_err(Error::at("/bin/sh"))
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // `wait` closes the leader's standard input first. It fails only if the group has already ended.
        let _ = self.group_leader.wait();
    }
}

/// Runs `command` with empty output files. Returns `None` if it has not ended within `timeout`.
pub fn run_to_completion(
    command: &CommandLine,
    workspace: &Workspace,
    stdin: Stdio,
    timeout: Duration,
) -> Result<Option<ExitStatus>> {
    workspace.clear_output()?;
    let group = ProcessGroup::new()?;
    let mut child = group.spawn(command, workspace, stdin, workspace.stdout.open()?.into())?;
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait()));
    let status = receiver.recv_timeout(timeout).ok();
    status.transpose().map_err(Error::at(&command.arguments[0]))
}

/// Runs a compiler. Returns its diagnostics if it fails.
pub fn run_compiler(command: &CommandLine, workspace: &Workspace) -> Result<Option<String>> {
    const COMPILE_TIMEOUT: Duration = Duration::from_secs(120);
    match run_to_completion(command, workspace, Stdio::null(), COMPILE_TIMEOUT)? {
        Some(status) if status.success() => Ok(None),
        Some(_) => Ok(Some(
            workspace.strip_paths(&workspace.stderr.read_head(1 << 18)),
        )),
        None => Err(Error::Limit(format!(
            "the compiler did not finish within {} seconds",
            COMPILE_TIMEOUT.as_secs()
        ))),
    }
}
