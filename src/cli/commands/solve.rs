use std::io::{self, Write};

use clap::Args;
use serde::Serialize;
use stonetrace::lesson::{Lesson, ModelLesson};
use stonetrace::messages::Verdict;
use stonetrace::model::{Input, Model, ModelProblem};
use stonetrace::request::Request;
use stonetrace::solve::Stats;
use stonetrace::trace::Trace;
use stonetrace::{Error, Result};

use super::{model_output, playout_output};
use crate::cli::flags;
use crate::cli::terminal::{self, BOLD};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  stonetrace solve 2,7,9,4,4\n  stonetrace solve --file piles.csv --game stone-game-3 --json\n  \
    stonetrace solve \"coins = [1, 3, 4], amount = 6\" --problem coin-change"
)]
pub struct Solve {
    #[command(flatten)]
    json: flags::Json,
    #[command(flatten)]
    piles: flags::Piles,
    #[command(flatten)]
    method: flags::Method,
    #[command(flatten)]
    names: flags::Names,
}

#[derive(Serialize)]
struct Solved<'a> {
    #[serde(flatten)]
    result: playout_output::PlayoutJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<Stats>,
}

impl Solve {
    pub fn run(self) -> Result<()> {
        let mut request = flags::request(&[self.piles.required()?, &self.method, &self.names])?;
        if let Some((model, input)) = request.load_model()? {
            return self.solve_model(&request, &model, &input);
        }
        request.strategy = Some("optimal".into());
        let options = request.options()?;
        playout_output::print_each_case(&request, self.json.json, |problem, out| {
            let lesson = Lesson::new(problem, options.clone())?;
            // All methods give the same line, so naming one adds its counts.
            let stats = request
                .method
                .is_some()
                .then(|| lesson.trace())
                .transpose()?
                .map(|trace| trace.stats);
            let written = if self.json.json {
                let result = playout_output::PlayoutJson::new(
                    lesson.problem(),
                    &lesson.comparison().optimal,
                );
                let piles = lesson.problem().piles();
                terminal::json_line(
                    out,
                    &playout_output::CaseJson::new(Solved { result, stats }, piles),
                )
            } else {
                in_words(out, &lesson, &Verdict::new(&lesson)?, stats)
            };
            written.map_err(Error::at("standard output"))
        })
    }

    fn solve_model(&self, request: &Request, model: &Model, input: &Input) -> Result<()> {
        let answer = model.solve(
            input,
            if self.json.json {
                usize::MAX
            } else {
                model_output::MAX_LISTED_CHOICES
            },
        )?;
        if let Some(error) = &answer.reconstruction_error {
            terminal::remark(
                terminal::NOTICE,
                "note",
                &format!("the choices are unknown: {error}"),
            );
        }
        let options = request.options()?;
        let count_work = || {
            Trace::record(&ModelProblem::new(model, input.clone())?, options.method)
                .map(|trace| trace.stats)
        };
        let stats = request.method.is_some().then(count_work).transpose()?;
        if self.json.json {
            return terminal::print_json(&model_output::AnswerJson::new(
                model, input, &answer, stats,
            ));
        }
        let title = ModelLesson::format_title(model, input, request.title.as_deref())?;
        terminal::print(|output| {
            writeln!(output, "{BOLD}{title}{BOLD:#}\n")?;
            model_output::write_choices(output, &answer)?;
            stats.iter().try_for_each(|stats| {
                writeln!(output, "{}\n", super::trace::summary(stats, options.method))
            })?;
            writeln!(output, "{}", model_output::format_result(&answer.value))
        })
    }
}

fn in_words(
    out: &mut dyn Write,
    lesson: &Lesson,
    verdict: &Verdict,
    stats: Option<Stats>,
) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}\n", lesson.title())?;
    playout_output::write_table(out, lesson, &lesson.comparison().optimal)?;
    if let Some(stats) = stats {
        writeln!(
            out,
            "{}\n",
            super::trace::summary(&stats, lesson.options().method)
        )?;
    }
    verdict
        .perfect()
        .iter()
        .try_for_each(|text| writeln!(out, "{}", terminal::styled(text)))
}
