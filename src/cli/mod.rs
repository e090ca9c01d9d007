//! Arguments in, text and files out. It uses the library's public API alone.

mod choices;
mod commands;
mod flags;
mod terminal;

use std::ffi::OsString;
use std::io::ErrorKind;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use stonetrace::Error;

/// Explains dynamic programming by showing it run.
#[derive(Parser)]
#[command(name = "stonetrace", bin_name = "stonetrace", version)]
#[command(
    after_help = "Examples:\n  stonetrace explain --open\n  stonetrace compare 2,7,9,4,4 --moves 2,1,2"
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

pub fn run() -> ExitCode {
    let mut grammar = Cli::command();
    let arguments = grammar
        .try_get_matches_from_mut(std::env::args_os().map(shielded))
        .unwrap_or_else(|error| error.exit());
    let cli = Cli::from_arg_matches(&arguments).unwrap_or_else(|error| error.exit());
    let command = arguments
        .subcommand_name()
        .and_then(|name| grammar.find_subcommand(name))
        .unwrap_or(&grammar);
    let flag = |setting: &str| {
        command
            .get_arguments()
            .any(|flag| {
                flag.get_long_and_visible_aliases()
                    .is_some_and(|names| names.contains(&setting))
            })
            .then(|| format!("--{setting}"))
    };
    match cli.command.run() {
        Ok(code) => code,
        // The reader has all that it wants, as with `| head`.
        Err(Error::Io { source, .. }) if source.kind() == ErrorKind::BrokenPipe => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            terminal::remark(terminal::ALARM, "error", &error.worded(flag));
            ExitCode::from(if error.is_refusal() { 2 } else { 1 })
        }
    }
}

/// Keeps a list that begins with a negative pile, `-1,-2,-3`, from being read as flags.
fn shielded(argument: OsString) -> OsString {
    match argument.to_str().and_then(|text| text.strip_prefix('-')) {
        Some(rest) if rest.starts_with(|first: char| first.is_ascii_digit()) => {
            format!(" -{rest}").into()
        }
        _ => argument,
    }
}
