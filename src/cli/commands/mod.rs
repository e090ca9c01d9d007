//! One file for each command.

mod check;
mod check_output;
mod compare;
mod completions;
mod draw;
mod embed;
mod exercises;
mod explain;
mod find;
mod league;
mod mdbook;
mod model_output;
mod playground;
mod playout_output;
mod problems;
mod quiz;
mod serve;
mod slides;
mod solve;
mod survey;
mod survey_output;
mod sync;
mod trace;
mod worksheet;

use std::process::ExitCode;

use clap::Subcommand;
use stonetrace::Result;

#[derive(Subcommand)]
pub enum Command {
    /// Write the walkthrough, the figures and the trace into a folder
    Explain(explain::Explain),
    /// Print the answer and an optimal solution
    Solve(solve::Solve),
    /// Print every call that the solver makes, as a tree
    Trace(trace::Trace),
    /// Write one figure
    Draw(draw::Draw),
    /// List the built-in problems, or write one out as a model file
    Problems(problems::Problems),
    /// Grade a strategy, a rule or a line of moves against perfect play
    Compare(compare::Compare),
    /// Find the smallest row on which a strategy fails
    Find(find::Find),
    /// Count how often strategies fail
    Survey(survey::Survey),
    /// Run your own program, and show where it goes wrong
    Check(check::Check),
    /// Show the walkthrough with a form for your own piles
    Serve(serve::Serve),
    /// Write a deck of slides, as HTML, PDF, PowerPoint, Beamer or Markdown
    Slides(slides::Slides),
    /// Write a printable exercise and its answer key
    Worksheet(worksheet::Worksheet),
    /// Write a bank of questions that mark themselves, for Moodle or Canvas
    Quiz(quiz::Quiz),
    /// Print one panel as HTML, for any page
    Embed(embed::Embed),
    /// Fill the marked blocks in Markdown files
    Sync(sync::Sync),
    /// Draw the blocks in an mdBook, as its preprocessor
    Mdbook(mdbook::Mdbook),
    /// Put a built engine into the playground's page; scripts/playground runs this
    #[command(hide = true)]
    Playground(playground::Playground),
    /// Print completions for a shell
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        let done = match self {
            Self::Check(command) => return command.run(),
            Self::Explain(command) => command.run(),
            Self::Solve(command) => command.run(),
            Self::Trace(command) => command.run(),
            Self::Draw(command) => command.run(),
            Self::Problems(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Find(command) => command.run(),
            Self::Survey(command) => command.run(),
            Self::Serve(command) => command.run(),
            Self::Slides(command) => command.run(),
            Self::Worksheet(command) => command.run(),
            Self::Quiz(command) => command.run(),
            Self::Embed(command) => command.run(),
            Self::Sync(command) => command.run(),
            Self::Playground(command) => command.run(),
            Self::Mdbook(command) => command.run(),
            Self::Completions(command) => command.run(),
        };
        done.map(|()| ExitCode::SUCCESS)
    }
}
