use std::io::{self, Write};

use clap::Args;
use serde::Serialize;
use stonetrace::lesson::Lesson;
use stonetrace::messages::Verdict;
use stonetrace::words::{capitalised, score};
use stonetrace::{Error, Result};

use super::league::League;
use super::playout_output::{self, GradedPlayoutJson, PlayoutJson};
use crate::cli::flags;
use crate::cli::terminal::{self, BOLD};

#[derive(Args)]
#[command(
    after_help = "--strategy all, or a list, prints a league table.\n\nExamples:\n  stonetrace compare 2,7,9,4,4\n  \
    stonetrace compare 2,7,9,4,4 --moves 2,1,2\n  stonetrace compare 2,7,9,4,4 --rule \"gain - reply_gain\""
)]
pub struct Compare {
    #[command(flatten)]
    json: flags::Json,
    #[command(flatten)]
    piles: flags::Piles,
    #[command(flatten)]
    contest: flags::Play,
    #[command(flatten)]
    names: flags::Names,
}

#[derive(Serialize)]
struct Compared<'a> {
    #[serde(flatten)]
    played: GradedPlayoutJson<'a>,
    optimal: PlayoutJson<'a>,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let request = flags::request(&[self.piles.required()?, &self.contest, &self.names])?;
        if let Some(league) = League::from_request(&request)? {
            return playout_output::print_each_case(&request, self.json.json, |problem, out| {
                league.play(problem, self.json.json, out)
            });
        }
        let options = request.options()?;
        playout_output::print_each_case(&request, self.json.json, |problem, out| {
            let lesson = Lesson::new(problem, options.clone())?;
            let written = match self.json.json {
                true => as_json(out, &lesson),
                false => in_words(out, &lesson, &Verdict::new(&lesson)?),
            };
            written.map_err(Error::at("standard output"))
        })
    }
}

fn as_json(out: &mut dyn Write, lesson: &Lesson) -> io::Result<()> {
    let problem = lesson.problem();
    let comparison = lesson.comparison();
    let fields = Compared {
        played: GradedPlayoutJson::new(problem, &lesson.options().contest, &comparison.played),
        optimal: PlayoutJson::new(problem, &comparison.optimal),
    };
    terminal::json_line(out, &playout_output::CaseJson::new(fields, problem.piles()))
}

fn in_words(out: &mut dyn Write, lesson: &Lesson, verdict: &Verdict) -> io::Result<()> {
    let comparison = lesson.comparison();
    writeln!(out, "{BOLD}{}{BOLD:#}\n", lesson.title())?;
    let contest = capitalised(&lesson.options().contest.description());
    for (heading, line) in [
        (contest.as_str(), &comparison.played),
        ("Perfect play", &comparison.optimal),
    ] {
        writeln!(out, "{BOLD}{heading}: {}{BOLD:#}", score(line.totals()))?;
        playout_output::write_table(out, lesson, line)?;
    }
    terminal::paragraphs(out, verdict.contest())?;
    (0..comparison.mistakes.len())
        .try_for_each(|index| terminal::paragraphs(out, verdict.mistake(index)))
}
