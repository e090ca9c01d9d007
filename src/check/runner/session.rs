//! The protocol of the servers in `templates/harness`.
//!
//! A request is one line: `run PILES…`, `trace PILES…`, `trace:FORCED_VALUE PILES…` or `reset`. Each gets one [`Reply`]
//! as a line of JSON. A server replies `"ready"` at startup and to `reset`, which discards the program's state.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::process::{CommandLine, ProcessGroup};
use super::workspace::Workspace;
use crate::Result;
use crate::check::{Fault, ProgramTrace};

const MAX_REPLY_BYTES: u64 = 32 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Ready,
    Answer(Value),
    Traced(ProgramTrace, Value),
    Crash(Fault),
    Broken(Fault),
    /// What the program needs that this machine lacks.
    Unsupported(String),
    /// The function depends on standard input, which is read at this line.
    NeedsInput(Option<usize>),
    /// The wait status of the process that ran the input. The server itself goes on.
    Exited(i32),
    /// A script's result, and whether it read its standard input.
    Script(Box<Reply>, bool),
    /// The server has ended, with this wait status.
    #[serde(skip)]
    Terminated(Option<i32>),
    #[serde(skip)]
    Timeout,
}

/// A running server.
pub struct Session {
    _group: ProcessGroup,
    requests: ChildStdin,
    replies: Receiver<Reply>,
}

impl Session {
    pub fn start(command: &CommandLine, workspace: &Workspace) -> Result<Self> {
        let group = ProcessGroup::new()?;
        let mut child = group.spawn(command, workspace, Stdio::piped(), Stdio::piped())?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (requests, stdout) = pipes.expect("both streams are piped");
        let (sender, replies) = mpsc::sync_channel(1);
        std::thread::spawn(move || {
            let mut reader = BufReader::new(stdout);
            let mut line = Vec::new();
            while let Ok(1..) = reader
                .by_ref()
                .take(MAX_REPLY_BYTES)
                .read_until(b'\n', &mut line)
            {
                // The JVM's warnings and the output of static initialisers are not replies.
                if let Ok(reply) = serde_json::from_slice(&line) {
                    let _ = sender.send(reply);
                }
                line.clear();
            }
            let _ = sender.send(Reply::Terminated(
                child.wait().ok().map(ExitStatusExt::into_raw),
            ));
        });
        Ok(Self {
            _group: group,
            requests,
            replies,
        })
    }

    /// A failed write is not an error, because the reply then says how the server ended.
    pub fn send_request(&mut self, request: &str, timeout: Duration) -> Reply {
        let _ = self.requests.write_all(format!("{request}\n").as_bytes());
        self.receive_reply(timeout)
    }

    pub fn receive_reply(&self, timeout: Duration) -> Reply {
        match self.replies.recv_timeout(timeout) {
            Ok(reply) => reply,
            Err(RecvTimeoutError::Timeout) => Reply::Timeout,
            Err(RecvTimeoutError::Disconnected) => Reply::Terminated(None),
        }
    }
}
