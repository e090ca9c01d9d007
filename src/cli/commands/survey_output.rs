//! A survey's results as JSON, as CSV and as tables.

use std::io::{self, Write};
use std::sync::Arc;

use serde_json::json;
use stonetrace::Result;
use stonetrace::analysis::{Contest, SurveyResult};
use stonetrace::game::{Game, Problem};
use stonetrace::lesson::{Lesson, Options};
use stonetrace::messages::Verdict;
use stonetrace::words::{abridged, grouped, typed};

use crate::cli::terminal::{self, BOLD};

pub fn print_json(results: &[SurveyResult]) -> Result<()> {
    let sum = |count: fn(&SurveyResult) -> u64| results.iter().map(count).sum::<u64>();
    terminal::print_json(&json!({
        "games": sum(|result| result.games),
        "suboptimal": sum(|result| result.suboptimal),
        "flipped": sum(|result| result.flipped),
        "by_tie_break": sum(|result| result.by_tie_break),
        "results": results,
    }))
}

pub fn print_csv(results: &[SurveyResult]) -> Result<()> {
    let heading = "strategy,opponent,length,games,suboptimal,flipped,mean_loss,\
        by_tie_break,worst_loss,worst_piles,first_mistakes,loss_on_equal_piles";
    let create_record = |result: &SurveyResult| {
        let piles = typed(result.worst_piles.as_deref().unwrap_or_default(), " ");
        let mistakes: Vec<_> = result
            .first_mistakes
            .iter()
            .map(|(number, games)| format!("{number}={games}"))
            .collect();
        let extra_columns = (
            result.by_tie_break,
            result.worst_loss,
            piles,
            mistakes.join(" "),
            result.loss_on_equal_piles,
        );
        (
            result.strategy.clone(),
            result.opponent.clone(),
            result.length,
            result.games,
            result.suboptimal,
            result.flipped,
            result.mean_loss,
            extra_columns,
        )
    };
    terminal::emit(|out| {
        let mut table = csv::WriterBuilder::new()
            .has_headers(false)
            .from_writer(out);
        table.write_record(heading.split(','))?;
        results
            .iter()
            .try_for_each(|result| table.serialize(create_record(result)))?;
        table.flush()
    })
}

fn format_percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Also explains how the rate of each of `contests` varies with the length, which requires rows of any shape.
pub fn print_tables(
    heading: &str,
    results: &[SurveyResult],
    game: &Arc<dyn Game>,
    contests: &[Contest],
) -> Result<()> {
    let rates = |result: &SurveyResult| {
        let share = |count: u64| format_percent(count as f64 / result.games as f64);
        let counts = [
            grouped(result.games),
            grouped(result.suboptimal),
            share(result.suboptimal),
            grouped(result.by_tie_break),
            grouped(result.flipped),
            share(result.flipped),
        ];
        create_table_row(
            result,
            counts
                .into_iter()
                .chain([format!("{:.2}", result.mean_loss)]),
        )
    };
    let failures = |result: &SurveyResult| {
        let mut mistakes = Vec::from_iter(&result.first_mistakes);
        mistakes.sort_by_key(|&(_, games)| std::cmp::Reverse(games));
        let share = |&(number, &games): &(&usize, &u64)| {
            format!(
                "{number}: {}",
                format_percent(games as f64 / result.suboptimal as f64)
            )
        };
        let most_frequent: Vec<_> = mistakes.iter().take(3).map(share).collect();
        let piles = abridged(result.worst_piles.as_ref()?, 16, i64::to_string).replace(' ', "");
        Some(create_table_row(
            result,
            [
                result.worst_loss.to_string(),
                piles,
                most_frequent.join(", "),
            ],
        ))
    };
    terminal::print(|out| {
        writeln!(out, "{BOLD}{heading}{BOLD:#}\n")?;
        let headings = [
            "Strategy",
            "Piles>",
            "Games>",
            "Below perfect>",
            ">",
            "By a tie-break>",
            "Win to loss>",
            ">",
            "Mean loss>",
        ];
        terminal::table(out, &headings, results.iter().map(rates).collect())?;
        let failures: Vec<_> = results.iter().filter_map(failures).collect();
        if !failures.is_empty() {
            terminal::table(
                out,
                &[
                    "Strategy",
                    "Piles>",
                    "Worst loss>",
                    "On",
                    "First mistake at move",
                ],
                failures,
            )?;
        }
        contests.iter().try_for_each(|contest| {
            let contest_results: Vec<_> = results
                .iter()
                .filter(|result| result.strategy == contest.strategy.name())
                .collect();
            explain_rate_variation(out, &contest_results, game, contest)
        })
    })
}

fn create_table_row(
    result: &SurveyResult,
    cells: impl IntoIterator<Item = String>,
) -> (anstyle::Style, Vec<String>) {
    (
        anstyle::Style::new(),
        [result.strategy.clone(), result.length.to_string()]
            .into_iter()
            .chain(cells)
            .collect(),
    )
}

/// Partitions the lengths by whether the strategy fails on equal piles, and writes an explanation if those lengths
/// have the higher mean failure rate.
fn explain_rate_variation(
    out: &mut dyn Write,
    results: &[&SurveyResult],
    game: &Arc<dyn Game>,
    contest: &Contest,
) -> io::Result<()> {
    let (failing, passing): (Vec<&SurveyResult>, Vec<&SurveyResult>) = results
        .iter()
        .filter(|result| result.loss_on_equal_piles.is_some())
        .partition(|result| result.loss_on_equal_piles > Some(0));
    let compute_mean_rate = |group: &[&SurveyResult]| {
        group.iter().map(|result| result.rate()).sum::<f64>() / group.len() as f64
    };
    let worst = failing.iter().max_by(|a, b| a.rate().total_cmp(&b.rate()));
    let Some(worst) = worst.filter(|_| compute_mean_rate(&failing) > compute_mean_rate(&passing))
    else {
        return Ok(());
    };
    let rates = |group: &[&SurveyResult]| {
        let rates = || group.iter().map(|result| result.rate());
        let [min, max] =
            [rates().fold(1.0, f64::min), rates().fold(0.0, f64::max)].map(format_percent);
        if min == max {
            max
        } else {
            format!("{min} to {max}")
        }
    };
    let lengths = |group: &[&SurveyResult]| abridged(group, 12, |result| result.length.to_string());
    let strategy_name = contest.strategy.nickname();
    writeln!(
        out,
        "{BOLD}Why the rate of {strategy_name} swings{BOLD:#}\n"
    )?;
    writeln!(
        out,
        "With {} piles it fails even if all piles are equal, so the count alone is against it.",
        lengths(&failing)
    )?;
    writeln!(out, "There it fails on {} of the rows.", rates(&failing))?;
    writeln!(
        out,
        "With {} piles it is right on equal piles, and only uneven ones can catch it: {}.",
        lengths(&passing),
        rates(&passing)
    )?;
    writeln!(out, "On {} piles of 1:\n", worst.length)?;
    let options = Options {
        contest: contest.clone(),
        ..Options::default()
    };
    let lesson = Problem::new(game.clone(), vec![1; worst.length])
        .and_then(|problem| Lesson::new(problem, options));
    let verdict = lesson
        .and_then(|lesson| Verdict::new(&lesson))
        .map_err(io::Error::other)?;
    terminal::paragraphs(out, verdict.mistake(0))
}
