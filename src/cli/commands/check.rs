use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::Args;
use rayon::prelude::*;
use stonetrace::check::{self, AnswerFormat, Settings, Verdict};
use stonetrace::document::{ReviewIndex, Submission};
use stonetrace::host::{Folder, Retention};
use stonetrace::messages::Review;
use stonetrace::{Error, Result, input};

use super::check_output::{Entry, format_error, print_csv, print_report, print_table};
use crate::cli::choices::one_of;
use crate::cli::flags;
use crate::cli::terminal::{self, ALARM, NOTICE};

#[derive(Args)]
#[command(
    after_help = "This runs the programs, with your rights. Each has a private copy of its directory and limits on time, memory and \
    output, but no sandbox: check only code that you would run yourself.\n\n\
    It exits with 0 if every program is right, 1 if one is not, and 2 if one cannot be checked.\n\n\
    Examples:\n  stonetrace check solution.py -o review\n  stonetrace check solution.py --csv"
)]
pub struct Check {
    /// Python, Java or C++, as pasted from the judge or as a script that reads a count and a row
    #[arg(required = true, value_name = "FILE")]
    programs: Vec<PathBuf>,
    /// Run each file with this command, in any language; {} stands for the file
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,
    /// What the program prints or returns: the first player's total or lead, or the winner
    #[arg(long, value_name = "FORM", value_parser = one_of(AnswerFormat::SELECTABLE, AnswerFormat::name), ignore_case = true)]
    answer: Option<String>,
    /// Also try the cases in this file; - is standard input
    #[arg(short, long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// The most seconds for one row
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    time_limit: Duration,
    /// Write a page for each program into this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    json: flags::Json,
    #[command(flatten)]
    force: flags::Force,
    #[command(flatten)]
    game: flags::Game,
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text
        .parse()
        .ok()
        .filter(|seconds| (0.1..=3600.0).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("give a number from 0.1 to 3600")
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let request = flags::request(&[&self.game])?;
        let is_game_given = request != Default::default();
        let cases = |path| input::read_cases(&flags::read(path)?, None, &*request.game()?);
        let settings = Settings {
            game: is_game_given.then(|| request.game()).transpose()?,
            game_name: request.game.clone(),
            format: self.answer.as_deref().map(str::parse).transpose()?,
            command: self.run.clone(),
            inputs: self
                .file
                .as_deref()
                .map(cases)
                .transpose()?
                .unwrap_or_default(),
            time_limit: self.time_limit,
        };
        let bar = terminal::progress(self.programs.len() as u64, "programs");
        let check = |path: &PathBuf| {
            let outcome = check::check_file(path, &settings)
                .and_then(|checked| Review::new(&checked).map(|review| (checked, review)));
            bar.inc(1);
            Entry {
                name: path.display().to_string().replace(char::is_control, " "),
                outcome,
            }
        };
        let entries: Vec<_> = self
            .programs
            .par_iter()
            .with_max_len(1)
            .map(check)
            .collect();
        drop(bar);
        let failures = entries
            .iter()
            .filter_map(|entry| Some((&entry.name, entry.outcome.as_ref().err()?)));
        failures.for_each(|(name, error)| {
            terminal::remark(ALARM, "error", &format!("{name}: {}", format_error(error)))
        });
        match &entries[..] {
            _ if self.json.json => entries
                .iter()
                .try_for_each(|entry| terminal::print_json(&entry.to_json()?))?,
            _ if self.csv => print_csv(&entries)?,
            [
                Entry {
                    outcome: Ok((checked, review)),
                    name,
                },
            ] => print_report(name, checked, review)?,
            [_] => {}
            _ => print_table(&entries)?,
        }
        let checked: Vec<_> = entries
            .iter()
            .filter_map(|entry| entry.outcome.as_ref().ok())
            .collect();
        // A mistyped file name is no submission.
        if let Some(directory) = &self.output
            && self.programs.iter().any(|path| path.exists())
        {
            self.write_reviews(directory, &entries)?;
        }
        let is_right = checked
            .iter()
            .all(|(checked, _)| checked.report.verdict == Verdict::Right);
        Ok(ExitCode::from(if checked.len() < entries.len() {
            2
        } else {
            u8::from(!is_right)
        }))
    }

    fn write_reviews(&self, directory: &Path, entries: &[Entry]) -> Result<()> {
        let submissions: Vec<_> = self
            .programs
            .iter()
            .zip(entries)
            .map(|(path, entry)| Submission {
                path,
                result: entry
                    .outcome
                    .as_ref()
                    .map(|(checked, review)| (checked, review))
                    .map_err(format_error),
            })
            .collect();
        let working_directory =
            std::env::current_dir().map_err(Error::at("the working directory"))?;
        let mut page = String::new();
        let create_outputs = || {
            // If the list was edited so that it cannot be read, writing it is refused.
            let stored = std::fs::read(directory.join(ReviewIndex::FILE_NAME)).unwrap_or_default();
            let index: ReviewIndex = serde_json::from_slice(&stored).unwrap_or_default();
            let outputs;
            (outputs, page) = index.update(&submissions, &working_directory)?;
            Ok(outputs)
        };
        let folder = Folder {
            path: directory,
            job: "check",
            force: self.force.force,
        };
        folder.write_with(Retention::KeepAll, create_outputs, || ())?;
        terminal::remark(NOTICE, "page", &directory.join(page).display());
        Ok(())
    }
}
