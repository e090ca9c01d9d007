//! Rows for exercises that differ in their numbers and their answers, and not in their difficulty.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::MAX_CALLS;
use super::answers::{ANSWER_COUNT, ShortAnswers, count_most_frequent};
use crate::analysis::{
    Comparison, Contest, Guarantee, RowGenerator, RowSet, Shape, validate_max_stones,
};
use crate::error::check_count;
use crate::game::{Game, Problem};
use crate::solve::Method;
use crate::trace::Trace;
use crate::words::counted;
use crate::{Error, Result};

const MAX_COUNT: usize = 500;
/// A shorter row is too easy, and a longer one's tree fits no page.
const LENGTHS: std::ops::RangeInclusive<usize> = 5..=16;
/// The maximum number of distinct rows to try for one length.
const MAX_CANDIDATE_COUNT: u64 = 30_000;
/// The value of `max_stones` that is tried when a smaller one gives too few rows.
const LARGER_MAX_STONES: i64 = 99;
/// The number of rows sampled to find the answers that vary at a length.
const PROBE_ROW_COUNT: usize = 400;

/// Rows of one length, and so with one shape of tree, on each of which the memo is hit, the strategy fails,
/// and the best first move is unique. Where some length allows it, no short answer is the same on more than
/// two thirds of them.
#[derive(Clone, Copy, Debug)]
pub struct Variants {
    /// The number of distinct rows.
    pub count: usize,
    /// The same seed gives the same rows.
    pub seed: u64,
    /// Piles are in `1..=max_stones`.
    pub max_stones: i64,
}

type Candidate = (Problem, [String; ANSWER_COUNT]);

#[derive(Clone, Copy)]
enum Purpose<'a> {
    Worksheet,
    Quiz { worksheet_problems: &'a [Problem] },
}

/// Returns each row with its answers, or `None` for a row that is not suitable.
fn list_candidates(
    game: &Arc<dyn Game>,
    contest: &Contest,
    rows: impl Iterator<Item = Vec<i64>>,
) -> impl Iterator<Item = Result<Option<Candidate>>> {
    rows.map(|piles| {
        let problem = Problem::new(game.clone(), piles)?;
        let comparison = Comparison::new(&problem, contest)?;
        let is_suitable = comparison.played.margin() < comparison.optimal.margin()
            && comparison.optimal.turns[0].ties.is_empty();
        let cells = is_suitable.then(|| ShortAnswers::new(&problem, &comparison).format_cells());
        Ok(cells.map(|cells| (problem, cells)))
    })
}

impl Variants {
    /// The rows for worksheets, or an error that says how few there are.
    pub fn problems(&self, game: &Arc<dyn Game>, contest: &Contest) -> Result<Vec<Problem>> {
        self.select_problems(game, contest, Purpose::Worksheet)
    }

    /// The rows for a quiz. Its feedback shows the answers, so none is among [`Variants::problems`].
    pub fn select_quiz_problems(
        &self,
        game: &Arc<dyn Game>,
        contest: &Contest,
    ) -> Result<Vec<Problem>> {
        let worksheet_problems = self.problems(game, contest)?;
        self.select_problems(
            game,
            contest,
            Purpose::Quiz {
                worksheet_problems: &worksheet_problems,
            },
        )
    }

    fn select_problems(
        &self,
        game: &Arc<dyn Game>,
        contest: &Contest,
        purpose: Purpose,
    ) -> Result<Vec<Problem>> {
        validate_max_stones(self.max_stones)?;
        check_count("variants", self.count, MAX_COUNT, "variants")?;
        let lengths = list_suitable_lengths(game, contest);
        let Some(&max_length) = lengths.last() else {
            return Err(Error::Usage(format!(
                "under these rules, no row of up to {} piles hits the memo and suits the strategy",
                LENGTHS.end()
            )));
        };
        let problems = self.search_lengths(game, contest, &lengths, purpose)?;
        if problems.len() == self.count {
            return Ok(problems);
        }
        // Suggest `LARGER_MAX_STONES` only if it gives enough rows.
        let larger = Self {
            max_stones: LARGER_MAX_STONES,
            ..*self
        };
        let advice = if self.max_stones < larger.max_stones
            && larger
                .search_lengths(game, contest, &lengths, purpose)?
                .len()
                == self.count
        {
            format!("`max-stones` {} gives enough", larger.max_stones)
        } else if problems.is_empty() {
            "choose another `strategy`, or give piles of your own".to_owned()
        } else {
            "ask for fewer `variants`".to_owned()
        };
        Err(Error::Usage(format!(
            "too few rows for {}: with up to {max_length} piles of 1 to {}, {} found on which {} fails and one first move is best; {advice}",
            counted(self.count, "variant"),
            self.max_stones,
            match problems.len() {
                0 => "none was".to_owned(),
                1 => "only 1 was".to_owned(),
                count => format!("only {count} were"),
            },
            contest.strategy.nickname(),
        )))
    }

    /// Returns `count` rows of one length, or else the most that any length gives. The order of the search decides
    /// which rows a seed gives, so it must not change.
    fn search_lengths(
        &self,
        game: &Arc<dyn Game>,
        contest: &Contest,
        lengths: &[usize],
        purpose: Purpose,
    ) -> Result<Vec<Problem>> {
        let mut longest_result = Vec::new();
        if contest
            .strategy
            .guarantee()
            .is_some_and(|guarantee| guarantee != Guarantee::NeverLoses)
        {
            return Ok(longest_result);
        }
        // The limit on equal answers does not apply when `count <= 2`.
        let mut attempts = vec![(lengths[0], [false; ANSWER_COUNT])];
        for &length in lengths.iter().filter(|_| self.count > 2) {
            attempts.push((length, self.find_variable_answers(game, contest, length)?));
        }
        attempts.sort_by_key(|(_, is_variable)| {
            is_variable
                .iter()
                .filter(|&&is_variable| !is_variable)
                .count()
        });
        // A strategy that looks ahead may fail on longer rows only.
        attempts.extend(
            lengths[1..]
                .iter()
                .map(|&length| (length, [false; ANSWER_COUNT])),
        );
        for (length, is_variable) in attempts {
            let rows = self.list_rows(length, purpose);
            let problems =
                self.select_balanced(list_candidates(game, contest, rows), is_variable)?;
            if problems.len() == self.count {
                return Ok(problems);
            }
            longest_result = std::cmp::max_by_key(longest_result, problems, Vec::len);
        }
        Ok(longest_result)
    }

    /// Returns the seed's distinct rows of `length` piles. A quiz takes them from the end, so that it also avoids the
    /// rows of worksheets with another `count`.
    fn list_rows<'a>(
        &self,
        length: usize,
        purpose: Purpose<'a>,
    ) -> Box<dyn Iterator<Item = Vec<i64>> + 'a> {
        let row_count = RowSet {
            shape: Shape::Any,
            length,
            max_stones: self.max_stones,
        }
        .count_rows();
        let mut seen = HashSet::new();
        let rows = RowGenerator::new(self.seed)
            .generate_rows(length, self.max_stones)
            .filter(move |piles| seen.insert(piles.clone()));
        let rows = rows.take(row_count.min(MAX_CANDIDATE_COUNT) as usize);
        match purpose {
            Purpose::Worksheet => Box::new(rows),
            Purpose::Quiz { worksheet_problems } => {
                let is_unused = move |piles: &Vec<i64>| {
                    worksheet_problems
                        .iter()
                        .all(|problem| problem.piles() != piles)
                };
                Box::new(Vec::from_iter(rows).into_iter().rev().filter(is_unused))
            }
        }
    }

    /// Returns, for each answer, whether its most frequent value covers under 95% of the rows of `length` piles.
    fn find_variable_answers(
        &self,
        game: &Arc<dyn Game>,
        contest: &Contest,
        length: usize,
    ) -> Result<[bool; ANSWER_COUNT]> {
        let samples: Vec<_> =
            list_candidates(game, contest, self.list_rows(length, Purpose::Worksheet))
                .take(PROBE_ROW_COUNT)
                .filter_map(Result::transpose)
                .collect::<Result<_>>()?;
        Ok(std::array::from_fn(|index| {
            20 * count_most_frequent(samples.iter().map(|(_, cells)| &cells[index]))
                < 19 * samples.len()
        }))
    }

    /// Selects up to `count` candidates in order. For each answer marked in `is_variable`, it skips a candidate that
    /// would give one value more than about two thirds of the rows selected so far.
    fn select_balanced(
        &self,
        candidates: impl Iterator<Item = Result<Option<Candidate>>>,
        is_variable: [bool; ANSWER_COUNT],
    ) -> Result<Vec<Problem>> {
        let mut problems = Vec::new();
        let mut frequencies: HashMap<(usize, String), usize> = HashMap::new();
        for candidate in candidates.filter_map(Result::transpose) {
            let (problem, cells) = candidate?;
            let max_frequency = (2 * problems.len() / 3 + 2).min(2 * self.count / 3);
            let answers: Vec<_> = cells
                .into_iter()
                .enumerate()
                .filter(|&(index, _)| is_variable[index])
                .collect();
            if answers.iter().all(|answer| {
                frequencies
                    .get(answer)
                    .is_none_or(|&count| count < max_frequency)
            }) {
                for answer in answers {
                    *frequencies.entry(answer).or_default() += 1;
                }
                problems.push(problem);
            }
            if problems.len() == self.count {
                break;
            }
        }
        Ok(problems)
    }
}

/// Returns the first length with a memo hit, and each longer one with at most `MAX_CALLS` calls.
fn list_suitable_lengths(game: &Arc<dyn Game>, contest: &Contest) -> Vec<usize> {
    let mut lengths = Vec::new();
    for length in LENGTHS {
        let problem = Problem::new(game.clone(), vec![1; length])
            .ok()
            .filter(|problem| contest.strategy.can_play(problem, problem.start()));
        match problem
            .and_then(|problem| Trace::record(&problem, Method::Memo).ok())
            .map(|trace| trace.stats)
        {
            Some(stats) if stats.calls > MAX_CALLS && !lengths.is_empty() => break,
            Some(stats) if stats.memo_hits > 0 => lengths.push(length),
            _ => {}
        }
    }
    lengths
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_support::find_game;

    #[test]
    fn quiz_and_worksheet_rows_are_all_distinct() {
        let (game, contest) = (find_game("stone-game-3"), Contest::default());
        let variants = Variants {
            count: 3,
            seed: 5,
            max_stones: 9,
        };
        let mut problems = variants.problems(&game, &contest).unwrap();
        problems.extend(variants.select_quiz_problems(&game, &contest).unwrap());
        let rows: HashSet<_> = problems.iter().map(Problem::piles).collect();
        assert_eq!(rows.len(), 6);
    }
}
