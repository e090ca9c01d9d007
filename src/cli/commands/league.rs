//! `compare` with several strategies: a table of them, best first.

use std::io::{self, Write};

use serde::Serialize;
use stonetrace::analysis::{Contest, Playout, Winner};
use stonetrace::game::{Problem, Side};
use stonetrace::lesson::{Lesson, Options};
use stonetrace::request::Request;
use stonetrace::solve::Oracle;
use stonetrace::words::{abridged, number, score};
use stonetrace::{Error, Result};

use super::playout_output::{CaseJson, GradedPlayoutJson};
use crate::cli::terminal::{self, BOLD, DIM, GOOD};

pub struct League {
    contests: Vec<Contest>,
    options: Options,
}

#[derive(Serialize)]
struct Standings<'a> {
    league: Vec<GradedPlayoutJson<'a>>,
    /// The error of each strategy that exceeded a limit.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    left_out: Vec<String>,
}

impl League {
    /// `None` if the request names one strategy at most.
    pub fn from_request(request: &Request) -> Result<Option<Self>> {
        let contests = request.contests()?;
        if contests.len() <= 1 + usize::from(request.rule.is_some()) {
            return Ok(None);
        }
        let options = Request {
            strategy: Some("optimal".into()),
            rule: None,
            ..request.clone()
        }
        .options()?;
        Ok(Some(Self { contests, options }))
    }

    pub fn play(&self, problem: Problem, is_json: bool, out: &mut dyn Write) -> Result<()> {
        let lesson = Lesson::new(problem, self.options.clone())?;
        let problem = lesson.problem();
        let oracle = &mut Oracle::new(problem);
        let mut games = Vec::new();
        let mut left_out = Vec::new();
        for contest in self
            .contests
            .iter()
            .filter(|contest| contest.strategy.can_play(problem, problem.start()))
        {
            match contest.play(oracle) {
                Err(error @ Error::LimitExceeded { .. }) => {
                    left_out.push(error.worded(|name| Some(name.to_owned())))
                }
                playout => games.push((playout?, contest)),
            }
        }
        games.sort_by_key(|(playout, _)| -playout.margin());
        let written = if is_json {
            let league = games
                .iter()
                .map(|(playout, contest)| GradedPlayoutJson::new(problem, contest, playout))
                .collect();
            terminal::json_line(
                out,
                &CaseJson::new(Standings { league, left_out }, problem.piles()),
            )
        } else {
            write_table(out, &lesson, &games, &left_out)
        };
        written.map_err(Error::at("standard output"))
    }
}

fn write_table(
    out: &mut dyn Write,
    lesson: &Lesson,
    games: &[(Playout, &Contest)],
    left_out: &[String],
) -> io::Result<()> {
    let format_row = |(playout, contest): &(Playout, &Contest)| {
        let first_mistake = playout.first_mistake(Side::First);
        let cells = vec![
            contest.strategy.name(),
            score(playout.totals()),
            match playout.winner() {
                Winner::First => "wins",
                Winner::Tie => "ties",
                Winner::Second => "loses",
            }
            .to_owned(),
            number(playout.lost_by(Side::First)),
            first_mistake.map_or("none".to_owned(), |number| format!("move {}", number + 1)),
            abridged(&playout.turns, 10, |turn| {
                lesson.problem().move_name(turn.choice).label
            }),
        ];
        (
            if first_mistake.is_none() {
                GOOD
            } else {
                anstyle::Style::new()
            },
            cells,
        )
    };
    writeln!(out, "{BOLD}{}{BOLD:#}\n", lesson.title())?;
    writeln!(
        out,
        "Each strategy moves first, against {}.\n",
        lesson.options().contest.opponent.name()
    )?;
    let headings = [
        "Strategy",
        "Score>",
        "Result",
        "Gives away>",
        "First mistake",
        "Moves",
    ];
    terminal::table(out, &headings, games.iter().map(format_row).collect())?;
    left_out
        .iter()
        .try_for_each(|cause| writeln!(out, "{DIM}Left out: {cause}.{DIM:#}"))
}
