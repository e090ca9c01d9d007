use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::Args;
use stonetrace::analysis::{self, Population, Sampling, Shape};
use stonetrace::figure::{self, Finish, Format};
use stonetrace::words::grouped;
use stonetrace::{Result, host};

use super::survey_output;
use crate::cli::choices::one_of;
use crate::cli::{flags, terminal};

#[derive(Args)]
#[command(
    after_help = "--strategy takes a list, or all.\n\nExamples:\n  stonetrace survey --length 5 --max-stones 9\n  \
    stonetrace survey --length 2..12 --samples 10000 --strategy greedy,lookahead:2 -o rates.svg"
)]
pub struct Survey {
    /// How many piles: a number, or a range such as 3..8 (both ends included)
    #[arg(long, value_name = "N", value_parser = parse_lengths)]
    length: RangeInclusive<usize>,
    /// Piles run from 1 to this
    #[arg(long, value_name = "V", default_value_t = 9)]
    max_stones: i64,
    /// Play only rows of this shape
    #[arg(long, default_value = "any", value_parser = one_of(Shape::ALL, Shape::name), ignore_case = true)]
    shape: String,
    /// Play this many random rows of each length, in place of all of them
    #[arg(long, value_name = "K")]
    samples: Option<u64>,
    /// The same seed gives the same rows
    #[arg(long, value_name = "S", default_value_t = 0, requires = "samples")]
    seed: u64,
    #[command(flatten)]
    json: flags::Json,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Also write a chart of the failure rates: .svg, .png, .pdf or .tex
    #[arg(short, long, alias = "chart", value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: flags::Force,
    #[command(flatten)]
    theme: flags::Theme,
    #[command(flatten)]
    game: flags::Game,
    #[command(flatten)]
    strategies: flags::Strategies,
}

fn parse_lengths(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text
        .split_once("..")
        .or(text.split_once('-'))
        .unwrap_or((text, text));
    match (
        first.trim().parse(),
        last.trim_start_matches('=').trim().parse(),
    ) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err("give a number, or a rising range such as 3..8".into()),
    }
}

impl Survey {
    pub fn run(self) -> Result<()> {
        let request = flags::request(&[&self.game, &self.strategies, &self.theme])?;
        let game = request.game()?;
        let contests = request.contests()?;
        let format: Option<Format> = self
            .output
            .as_deref()
            .map(|path| Format::ending(path).parse())
            .transpose()?;
        let sampling = self.samples.map(|samples| Sampling {
            samples,
            seed: self.seed,
        });
        let survey = analysis::Survey {
            lengths: self.length.clone(),
            max_stones: self.max_stones,
            sampling,
        };
        let shape: Shape = self.shape.parse()?;
        let bar = terminal::progress(
            survey
                .count_games(shape)
                .saturating_mul(contests.len() as u64),
            "games",
        );
        let results = survey.run(Population { game: &game, shape }, &contests, |games| {
            bar.inc(games)
        })?;
        drop(bar);
        let rows = match self.samples {
            Some(samples) => format!(
                "{} random {} of each length (seed {})",
                grouped(samples),
                shape.noun().replacen("row", "rows", 1),
                self.seed
            ),
            None => format!("every {}", shape.noun()),
        };
        let title = game.about().title;
        let opponent = contests[0].opponent.name();
        let heading = format!(
            "{title}, against {opponent}: {rows} with piles from 1 to {}",
            grouped(self.max_stones as u64)
        );
        match (self.json.json, self.csv) {
            (true, _) => survey_output::print_json(&results)?,
            (_, true) => survey_output::print_csv(&results)?,
            _ => survey_output::print_tables(
                &heading,
                &results,
                &game,
                if shape == Shape::Any { &contests } else { &[] },
            )?,
        }
        let Some((path, format)) = self.output.as_ref().zip(format) else {
            return Ok(());
        };
        let chart = figure::survey(&heading, &results)?.encode(
            format,
            &Finish {
                theme: request.theme()?,
                scale: 2.0,
            },
        )?;
        host::write_file(path, &chart, self.force.force)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn length_ranges_include_both_ends() {
        for text in ["3..8", "3..=8", "3-8"] {
            assert_eq!(parse_lengths(text), Ok(3..=8));
        }
        assert_eq!(parse_lengths("5"), Ok(5..=5));
        assert!(parse_lengths("8..3").is_err());
    }
}
