//! The playground's challenge: a row on which the strategy loses a game that it should win.

use std::cmp::Ordering;

use serde::Serialize;

use crate::Result;
use crate::analysis::{Failure, Search, Winner};
use crate::game::Side;
use crate::grading::FinalScore;
use crate::lesson::Lesson;

/// The maximum pile count and pile size in the search for the smallest solution.
const SEARCH_BOUNDS: (usize, i64) = (6, 9);

#[derive(Serialize)]
pub(crate) struct Challenge {
    status: ChallengeStatus,
    yours: RowResult,
    smallest: Option<RowResult>,
    /// For a solved challenge, the given row compared with `smallest`: `shorter`, `lighter`, `level`, `heavier` or
    /// `longer`.
    size: Option<&'static str>,
    bounds: (usize, i64),
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum ChallengeStatus {
    Solved,
    /// Perfect play does not win here.
    NoWin,
    StillWins,
    Ties,
    /// The moves are given, so there is no strategy.
    NoStrategy,
    /// The strategy is guaranteed never to lose a game that perfect play wins.
    Infallible,
}

#[derive(Serialize)]
struct RowResult {
    piles: Vec<i64>,
    optimal: FinalScore,
    played: FinalScore,
}

/// The smallest row that solves the challenge. It does not depend on the given piles, so callers cache it.
#[derive(Clone)]
pub(crate) struct SmallestSolution(Option<Vec<i64>>);

impl SmallestSolution {
    /// There is no solution if the strategy returns an error on the small rows.
    pub fn from_lesson(lesson: &Lesson) -> Self {
        let search = Search {
            max_piles: Some(SEARCH_BOUNDS.0),
            ..Search::new(Failure::Flipped, SEARCH_BOUNDS.1)
        };
        let contest = &lesson.options().contest;
        let find_row = || search.run(lesson.problem().game(), contest).ok()?;
        Self(
            (contest.moves.is_empty() && contest.is_fallible(Side::First))
                .then(find_row)
                .flatten(),
        )
    }
}

impl RowResult {
    fn from_lesson(lesson: &Lesson) -> Self {
        let problem = lesson.problem();
        Self {
            piles: problem.piles().to_vec(),
            optimal: FinalScore::new(problem, &lesson.comparison().optimal),
            played: FinalScore::new(problem, &lesson.comparison().played),
        }
    }
}

impl Challenge {
    pub fn is_solved(&self) -> bool {
        self.status == ChallengeStatus::Solved
    }

    pub fn new(lesson: &Lesson, SmallestSolution(smallest): SmallestSolution) -> Result<Self> {
        let given = RowResult::from_lesson(lesson);
        let status = match (given.optimal.winner, given.played.winner) {
            _ if !lesson.options().contest.moves.is_empty() => ChallengeStatus::NoStrategy,
            _ if lesson.options().contest.strategy.guarantee().is_some() => {
                ChallengeStatus::Infallible
            }
            (Winner::First, Winner::Second) => ChallengeStatus::Solved,
            (Winner::First, Winner::Tie) => ChallengeStatus::Ties,
            (Winner::First, Winner::First) => ChallengeStatus::StillWins,
            _ => ChallengeStatus::NoWin,
        };
        let sum_magnitudes = |piles: &[i64]| piles.iter().map(|pile| pile.abs()).sum::<i64>();
        let size = |other: &Vec<i64>| match (
            given.piles.len().cmp(&other.len()),
            sum_magnitudes(&given.piles).cmp(&sum_magnitudes(other)),
        ) {
            (Ordering::Less, _) => "shorter",
            (Ordering::Greater, _) => "longer",
            (_, Ordering::Less) => "lighter",
            (_, Ordering::Greater) => "heavier",
            _ => "level",
        };
        Ok(Self {
            size: smallest
                .as_ref()
                .filter(|_| status == ChallengeStatus::Solved)
                .map(size),
            smallest: smallest
                .map(|piles| {
                    lesson
                        .with_piles(piles)
                        .map(|small| RowResult::from_lesson(&small))
                })
                .transpose()?,
            status,
            yours: given,
            bounds: SEARCH_BOUNDS,
        })
    }
}
