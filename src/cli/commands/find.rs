use std::io::{self, Write};

use clap::Args;
use serde_json::json;
use stonetrace::analysis::{Contest, Failure, Family, Guarantee, Proof, Search, Shape};
use stonetrace::game::Side;
use stonetrace::lesson::Lesson;
use stonetrace::request::Request;
use stonetrace::words::{amount, counted, grouped, score};
use stonetrace::{Error, Result};

use crate::cli::choices::one_of;
use crate::cli::flags;
use crate::cli::terminal::{self, BOLD};

#[derive(Args)]
#[command(
    after_help = "Smallest means fewest piles, then least total, then first in lexicographic order.\n\n\
    Examples:\n  stonetrace find --flip\n  stonetrace find --shape falling\n  stonetrace find --game stone-game --rule \"gain - reply_gain\""
)]
pub struct Find {
    /// Look for a game that the strategy loses and perfect play wins
    #[arg(long)]
    flip: bool,
    /// It must fail however it breaks its own ties
    #[arg(long)]
    strict: bool,
    /// Look for the row on which it loses the most
    #[arg(long, conflicts_with = "count")]
    worst: bool,
    /// List the K smallest rows
    #[arg(long, value_name = "K", default_value_t = 1)]
    count: usize,
    /// Try only rows of this shape
    #[arg(long, default_value = "any", value_parser = one_of(Shape::ALL, Shape::name), ignore_case = true)]
    shape: String,
    /// Piles run from 1 to this
    #[arg(long, value_name = "V", default_value_t = 9)]
    max_stones: i64,
    /// The longest row to try [default: 12, with smaller piles in the longer rows]
    #[arg(long, value_name = "N")]
    max_piles: Option<usize>,
    #[command(flatten)]
    json: flags::Json,
    #[command(flatten)]
    game: flags::Game,
    #[command(flatten)]
    strategies: flags::Strategies,
}

struct SearchResult {
    search: Search,
    contest: Contest,
    rows: Vec<Vec<i64>>,
    /// The lesson for the first row, and the command that explains it.
    first: Option<(Lesson, String)>,
    /// Its loss, with the best tie-breaks if the search is strict and for the worst.
    loss: Option<i64>,
    proof: Option<Proof>,
    family: Option<Family>,
}

impl Find {
    pub fn run(self) -> Result<()> {
        let result = self.run_search()?;
        if self.json.json {
            return terminal::print_json(&self.create_json(&result));
        }
        terminal::print(|out| match &result.first {
            Some((lesson, command)) => self.write_found(out, &result, lesson, command),
            None => self.write_not_found(out, &result),
        })
    }

    fn run_search(&self) -> Result<SearchResult> {
        let mut request = flags::request(&[&self.game, &self.strategies])?;
        let game = request.game()?;
        let contest = request.contest()?;
        let mut search = Search::new(
            if self.flip {
                Failure::Flipped
            } else {
                Failure::Suboptimal
            },
            self.max_stones,
        );
        search.max_piles = self.max_piles;
        search.shape = self.shape.parse()?;
        search.is_strict = self.strict;
        let bar = terminal::progress(search.count_games(), "games");
        let (rows, worst_loss) = if self.worst {
            let (piles, loss) = search
                .find_worst(&game, &contest, |games| bar.inc(games))?
                .unzip();
            (Vec::from_iter(piles), loss)
        } else {
            (
                search.find_smallest(&game, &contest, self.count, |games| bar.inc(games))?,
                None,
            )
        };
        request.piles = rows.first().map(|piles| format_piles(piles));
        let first = rows
            .first()
            .map(|_| Ok::<_, Error>((request.lesson()?, create_explain_command(&request)?)))
            .transpose()?;
        let loss = worst_loss.or(first.as_ref().map(|(lesson, _)| {
            let played = &lesson.comparison().played;
            played.lost_by(Side::First) - played.lost_by(Side::Second)
        }));
        // A family varies one pile, which would violate any other shape.
        let has_family = first.is_some() && search.shape == Shape::Any;
        let family = has_family
            .then(|| Family::smallest(&game, &contest).ok().flatten())
            .flatten();
        Ok(SearchResult {
            proof: search.find_proof(&game, &contest),
            search,
            contest,
            rows,
            first,
            loss,
            family,
        })
    }

    fn create_json(&self, result: &SearchResult) -> serde_json::Value {
        let bounds = result.search.list_bounds();
        json!({
            "piles": result.rows.first(),
            "input": result.rows.first().map(|piles| super::playout_output::InputJson { piles }),
            "rows": result.rows,
            "loss": result.loss,
            "by_tie_break": result.first.as_ref().map(|(lesson, _)| lesson.comparison().played.by_tie_break),
            "family": result.family,
            "proved": result.proof.is_some(),
            "strategy": result.contest.strategy.name(),
            "opponent": result.contest.opponent.name(),
            "flip": self.flip,
            "strict": self.strict,
            "shape": result.search.shape,
            "max_piles": self.max_piles.or(bounds.last().map(|bound| bound.0)),
            "max_stones": self.max_stones,
            "max_stones_by_length": bounds.iter().map(|bound| bound.1).collect::<Vec<_>>(),
            "command": result.first.as_ref().map(|(_, command)| command),
        })
    }

    /// `greedy, against optimal, scores below perfect play`.
    fn describe_failure(&self, contest: &Contest) -> String {
        let fails = if self.flip {
            "loses a game that perfect play wins"
        } else {
            "scores below perfect play"
        };
        let strictly = if self.strict {
            ", however it breaks ties"
        } else {
            ""
        };
        format!(
            "{}, against {}, {fails}{strictly}",
            contest.strategy.nickname(),
            contest.opponent.nickname()
        )
    }

    fn write_found(
        &self,
        out: &mut dyn Write,
        result: &SearchResult,
        lesson: &Lesson,
        command: &str,
    ) -> io::Result<()> {
        let SearchResult {
            search,
            contest,
            rows,
            ..
        } = result;
        let strategy_name = contest.strategy.nickname();
        let unit = lesson.problem().about().scoring.unit();
        let piles = format_piles(&rows[0]);
        let kind = search.shape.noun();
        let failure = self.describe_failure(contest);
        if self.worst {
            let loss = amount(result.loss.unwrap_or(0), unit);
            writeln!(
                out,
                "{BOLD}{piles}{BOLD:#} is the worst {kind} on which {failure}: it gives away {loss}."
            )?;
        } else {
            writeln!(
                out,
                "{BOLD}{piles}{BOLD:#} is the smallest {kind} on which {failure}."
            )?;
        }
        let has_lowered_bound = |&(length, max_stones): &(usize, i64)| {
            length <= rows[rows.len() - 1].len() && max_stones < self.max_stones
        };
        if self.worst
            || rows.len() < self.count
            || search.list_bounds().iter().any(has_lowered_bound)
        {
            writeln!(out, "{}", describe_bounds(search))?;
        }
        let comparison = lesson.comparison();
        if comparison.played.by_tie_break == Some(true) {
            writeln!(
                out,
                "Only a tie-break decides it: {strategy_name} rates a perfect line just as highly. --strict skips such rows."
            )?;
        }
        let [optimal, played] =
            [&comparison.optimal, &comparison.played].map(|playout| score(playout.totals()));
        writeln!(
            out,
            "Perfect play ends {optimal}, and {strategy_name} ends {played}. To see why:\n\n  {command}"
        )?;
        if rows.len() > 1 {
            writeln!(out, "\nThe next smallest:\n")?;
            rows[1..]
                .iter()
                .try_for_each(|row| writeln!(out, "  {}", format_piles(row)))?;
        }
        if let Some(family) = &result.family {
            let Family {
                least,
                gets,
                perfect_plus,
                ..
            } = family;
            let more = if *perfect_plus == 0 {
                String::new()
            } else {
                format!(" + {perfect_plus}")
            };
            writeln!(
                out,
                "\nThe loss has no bound. On {}, for every K ≥ {least}, {strategy_name} gets {gets} and perfect play K{more},",
                family.pattern().replace(' ', "")
            )?;
            writeln!(out, "so its share tends to 0.")?;
        }
        Ok(())
    }

    fn write_not_found(&self, out: &mut dyn Write, result: &SearchResult) -> io::Result<()> {
        let kind = result.search.shape.noun();
        let failure = self.describe_failure(&result.contest);
        let Some(proof) = result.proof else {
            writeln!(
                out,
                "Found no {kind} on which {failure}.\n{}",
                describe_bounds(&result.search)
            )?;
            return writeln!(
                out,
                "That is no proof; --max-piles and --max-stones search further."
            );
        };
        let reason = match proof {
            Proof::Strategy(Guarantee::Perfect) => "each of its moves is a best move",
            Proof::Strategy(Guarantee::NeverLoses) => {
                "it can always collect the even or the odd positions, and so never loses"
            }
            Proof::Strategy(_) => "it takes the best of all lines, and perfect play is one of them",
            Proof::NoChoiceMatters => "every move takes one pile, so every line ends alike",
        };
        writeln!(
            out,
            "There is no {kind}, of any size, on which {failure}:\n{reason}."
        )
    }
}

fn format_piles(piles: &[i64]) -> String {
    stonetrace::words::typed(piles, ",")
}

/// Returns the sentence that states the bounds of `search`.
fn describe_bounds(search: &Search) -> String {
    let bounds = search.list_bounds();
    let ends = bounds
        .chunk_by(|a, b| a.1 == b.1)
        .map(|group| group[group.len() - 1]);
    let parts: Vec<_> = ends
        .map(|(length, max_stones)| {
            format!(
                "{} of 1 to {}",
                counted(length, "pile"),
                grouped(max_stones as u64)
            )
        })
        .collect();
    format!("Searched up to {}.", parts.join("; "))
}

fn create_explain_command(request: &Request) -> Result<String> {
    let number = |value: Option<usize>| value.map(|value| value.to_string());
    let flags = [
        ("game", request.game.clone()),
        ("factor", number(request.factor)),
        ("start-m", number(request.start_m)),
        ("strategy", request.strategy.clone()),
        ("rule", request.rule.clone()),
        ("opponent", request.opponent.clone()),
    ];
    let mut command = format!(
        "stonetrace explain {}",
        request.piles.as_deref().unwrap_or("")
    );
    for (name, value) in flags
        .into_iter()
        .filter_map(|(name, value)| Some((name, value?)))
    {
        let value =
            shlex::try_quote(value.trim()).map_err(|cause| Error::Usage(cause.to_string()))?;
        command += &format!(" --{name} {value}");
    }
    Ok(command)
}
