//! Runs a prepared program on one input after another.

use std::fs::{self, File, FileTimes};
use std::io::Seek;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value;

use super::cpp::{self, Recipe};
use super::crash::parse_crash;
use super::process::run_to_completion;
use super::session::{Reply, Session};
use super::workspace::{MAX_OUTPUT_MIB, Workspace};
use super::{Launch, STARTUP_TIMEOUT};
use crate::check::{
    Assignment, Fault, Language, Outcome, Program, Report, Run, TracedRun, Verdict,
};
use crate::words::{is_unprintable, typed};
use crate::{Error, Result};

const MAX_SHOWN_OUTPUT_BYTES: u64 = 8 << 10;
/// Enough for a stack trace of 1,024 frames.
const MAX_PARSED_STDERR_BYTES: u64 = 256 << 10;

/// One executable, and its server if that is running.
struct Target {
    launch: Launch,
    session: Option<Session>,
    needs_reset: bool,
}

pub struct Runner<'a> {
    /// The program. For C++ that is the debug build, followed by the optimised build once it has been needed.
    targets: Vec<Target>,
    recipe: Option<Recipe>,
    /// `None` under the user's own command.
    language: Option<Language>,
    assignment: &'a Assignment,
    time_limit: Duration,
    workspace: &'a Workspace,
    /// Whether a script has read its standard input in any run.
    has_read_input: bool,
}

impl<'a> Runner<'a> {
    pub fn new(
        launch: Launch,
        recipe: Option<Recipe>,
        language: Option<Language>,
        assignment: &'a Assignment,
        time_limit: Duration,
        workspace: &'a Workspace,
    ) -> Self {
        Self {
            targets: vec![Target::new(launch)],
            recipe,
            language,
            assignment,
            time_limit,
            workspace,
            has_read_input: false,
        }
    }

    /// A script that ignores its input has not attempted the problem, so it gets no verdict. One that crashes
    /// before it reads does get one, if it `may_read_input` later.
    pub fn require_input_was_read(&self, report: &Report, may_read_input: bool) -> Result<()> {
        let is_exempt = self.assignment.entry_point.is_some()
            || report.verdict == Verdict::Broken
            || may_read_input && matches!(report.verdict, Verdict::Crash | Verdict::Slow);
        if self.has_read_input || is_exempt {
            return Ok(());
        }
        let ending = report.fault.as_ref().map_or(String::new(), |fault| {
            format!(" (it ended with {})", fault.message)
        });
        Err(Error::Usage(format!(
            "it never reads its standard input{ending}; a script must read a count and a row from there, \
            and a function must have an entry point's name ({})",
            Assignment::list_entry_points()
        )))
    }

    fn select_target(&mut self, piles: &[i64]) -> Result<usize> {
        let Some(recipe) = self.recipe.as_ref().filter(|_| !cpp::is_debug_input(piles)) else {
            return Ok(0);
        };
        if self.targets.len() == 1 {
            self.targets
                .push(Target::new(recipe.compile_optimised(self.workspace)?));
        }
        Ok(1)
    }

    /// Returns the reply, and the time that the program took.
    fn execute(&mut self, command: &str, piles: &[i64]) -> Result<(Reply, Duration)> {
        let index = self.select_target(piles)?;
        let (workspace, row) = (self.workspace, typed(piles, " "));
        let is_script = self.assignment.entry_point.is_none();
        let stdin = is_script
            .then(|| write_stdin(workspace, piles.len(), &row))
            .transpose()?;
        let target = &mut self.targets[index];
        if target.launch.is_server
            && let Some(failure) = target.prepare_session(workspace)?
        {
            return self
                .report_startup_failure(failure)
                .map(|reply| (reply, Duration::ZERO));
        }
        let start_time = Instant::now();
        let mut reply = match (&mut target.session, &stdin) {
            (None, Some(stdin)) => {
                let stdin = stdin
                    .try_clone()
                    .map_err(Error::at(&workspace.stdin_path))?;
                run_to_completion(
                    &target.launch.command,
                    workspace,
                    stdin.into(),
                    self.time_limit,
                )?
                .map_or(Reply::Timeout, |status| Reply::Exited(status.into_raw()))
            }
            (Some(session), _) => {
                workspace.clear_output()?;
                session.send_request(&format!("{command} {row}"), self.time_limit)
            }
            (None, None) => unreachable!("a function runs in a server"),
        };
        let elapsed = start_time.elapsed();
        if matches!(reply, Reply::Timeout | Reply::Terminated(_)) || workspace.stdout.is_full() {
            target.session = None;
        }
        if let Reply::Script(result, has_read_input) = reply {
            self.has_read_input |= has_read_input;
            reply = *result;
        }
        self.has_read_input |= stdin.is_some_and(|mut stdin| was_read(&mut stdin));
        Ok((reply, elapsed))
    }

    /// A C++ program's static initialisers run before its server is ready, so their failure is the program's.
    fn report_startup_failure(&self, reply: Reply) -> Result<Reply> {
        let stderr = self.workspace.stderr.read_tail(MAX_PARSED_STDERR_BYTES);
        if self.language == Some(Language::Cpp) && !stderr.contains("ReserveShadowMemoryRange") {
            return Ok(reply);
        }
        let cause = parse_crash(None, &self.workspace.strip_paths(&stderr), "").message;
        let requirement = match self.language {
            Some(Language::Python) => "Python 3.9 or later",
            Some(Language::Java) => "Java 17 or later",
            _ => "an unlimited address space for AddressSanitizer",
        };
        Err(Error::Usage(format!(
            "its runtime did not start ({cause}); it needs {requirement}"
        )))
    }

    fn read_answer(&self, returned: Value) -> Value {
        match self.assignment.entry_point {
            Some(_) => returned,
            None => self
                .assignment
                .format
                .parse_output(&self.workspace.stdout.read_tail(MAX_SHOWN_OUTPUT_BYTES)),
        }
    }

    fn read_crash(&self, status: Option<i32>) -> Outcome {
        let stderr = self.workspace.stderr.read_tail(MAX_PARSED_STDERR_BYTES);
        let status = status.map(ExitStatus::from_raw);
        Outcome::Crash(parse_crash(
            status,
            &self.workspace.strip_paths(&stderr),
            &self.targets[0].launch.file_name,
        ))
    }
}

impl Program for Runner<'_> {
    fn run(&mut self, piles: &[i64]) -> Result<Run> {
        let (reply, time) = self.execute("run", piles)?;
        let Workspace { stdout, stderr, .. } = self.workspace;
        let outcome = match reply {
            Reply::Broken(fault) => Outcome::Broken(fault),
            _ if stdout.is_full() || stderr.is_full() => Outcome::Crash(Fault::new(
                format!("it printed past the limit of {MAX_OUTPUT_MIB} MiB"),
                None,
            )),
            Reply::Answer(value) => Outcome::Answer(self.read_answer(value)),
            Reply::Exited(0) if self.assignment.entry_point.is_none() => {
                Outcome::Answer(self.read_answer(Value::Null))
            }
            Reply::Exited(status) => self.read_crash(Some(status)),
            Reply::Terminated(status) => self.read_crash(status),
            Reply::Crash(fault) => Outcome::Crash(fault),
            Reply::Timeout => Outcome::Timeout(self.time_limit),
            Reply::Unsupported(cause) => {
                return Err(Error::Usage(Fault::new(cause, None).sanitised().message));
            }
            Reply::NeedsInput(line) => {
                return Err(Error::Usage(format!(
                    "its entry point depends on standard input{}; to check it as a script, give `game` and `answer`",
                    line.map_or(String::new(), |line| format!(", which line {line} reads"))
                )));
            }
            Reply::Ready | Reply::Traced(..) | Reply::Script(..) => {
                return Err(Error::Usage(
                    "it wrote to the channel on which its answers are reported".into(),
                ));
            }
        };
        let output = stdout.read_head(MAX_SHOWN_OUTPUT_BYTES);
        let output = self.workspace.strip_paths(&output).replace(
            |character| character != '\n' && is_unprintable(character),
            " ",
        );
        Ok(Run {
            outcome,
            time,
            output,
        })
    }

    fn reset(&mut self) {
        for target in &mut self.targets {
            target.needs_reset = true;
        }
    }

    fn trace(&mut self, piles: &[i64], forced_value: Option<i64>) -> Result<Option<TracedRun>> {
        if self.language != Some(Language::Python) {
            return Ok(None);
        }
        let command = forced_value.map_or("trace".into(), |value| format!("trace:{value}"));
        self.reset();
        let (reply, _) = self.execute(&command, piles)?;
        self.reset();
        Ok(match reply {
            Reply::Traced(trace, value) => Some(TracedRun::Answer(trace, self.read_answer(value))),
            Reply::Crash(fault) => Some(TracedRun::Crash(fault)),
            _ => None,
        })
    }

    fn is_expensive_to_start(&self) -> bool {
        !self.targets[0].launch.is_server
    }
}

impl Target {
    fn new(launch: Launch) -> Self {
        Self {
            launch,
            session: None,
            needs_reset: false,
        }
    }

    /// Starts or resets the server as needed. Returns the reply of a server that does not become ready.
    fn prepare_session(&mut self, workspace: &Workspace) -> Result<Option<Reply>> {
        let needs_reset = std::mem::take(&mut self.needs_reset);
        if let Some(session) = &mut self.session
            && (!needs_reset
                || matches!(session.send_request("reset", STARTUP_TIMEOUT), Reply::Ready))
        {
            return Ok(None);
        }
        self.session = None;
        workspace.clear_output()?;
        let session = Session::start(&self.launch.command, workspace)?;
        let reply = session.receive_reply(STARTUP_TIMEOUT);
        self.session = matches!(reply, Reply::Ready).then_some(session);
        Ok(self.session.is_none().then_some(reply))
    }
}

/// Writes a script's input, and opens it with an access time that any read will replace.
fn write_stdin(workspace: &Workspace, pile_count: usize, row: &str) -> Result<File> {
    let path = &workspace.stdin_path;
    let write = || {
        fs::write(path, format!("{pile_count}\n{row}\n"))?;
        let file = File::open(path)?;
        file.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH))?;
        Ok(file)
    };
    write().map_err(Error::at(path))
}

/// The offset shows a read of descriptor 0. The access time shows a read through `/dev/stdin` or a memory map.
fn was_read(stdin: &mut File) -> bool {
    let access_time = stdin.metadata().and_then(|metadata| metadata.accessed());
    stdin.stream_position().is_ok_and(|offset| offset > 0)
        || access_time.is_ok_and(|time| time > SystemTime::UNIX_EPOCH)
}
