//! The smallest row on which the strategy does worse than on the given one.

use serde::Serialize;

use crate::analysis::{Failure, Search};
use crate::game::Side;
use crate::grading::{FinalScore, Grade, OutcomeChange};
use crate::lesson::Lesson;

/// The maximum pile count and pile size of each search, in order. Each takes at most about a millisecond.
const SEARCH_BOUNDS: [(usize, i64); 3] = [(4, 9), (6, 4), (10, 2)];

/// The smallest row, of those with piles from 1 to `max_stones`, on which the strategy fails however it
/// breaks its ties.
#[derive(Serialize)]
pub struct Counterexample {
    #[serde(skip)]
    pub lesson: Lesson,
    pub piles: Vec<i64>,
    pub max_stones: i64,
    /// Whether it loses a game that perfect play wins.
    pub is_flipped: bool,
    pub optimal: FinalScore,
    pub played: FinalScore,
}

impl Counterexample {
    /// Returns `None` if no row shows a worse failure than the given one, or if the strategy returns an error on the
    /// small rows, as a rule that divides by zero does.
    pub(super) fn find(lesson: &Lesson) -> Option<Self> {
        let contest = &lesson.options().contest;
        let failures: &[_] = match Grade::from_lesson(lesson) {
            _ if !contest.is_fallible(Side::First) => &[],
            Grade::Suboptimal {
                outcome_change: OutcomeChange::WinToLoss,
                ..
            } => &[],
            _ if lesson.comparison().played.lost_by(Side::First) > 0 => &[Failure::Flipped],
            _ => &[Failure::Flipped, Failure::Suboptimal],
        };
        let search_within = |failure, (max_piles, max_stones)| {
            let search = Search {
                max_piles: Some(max_piles),
                is_strict: true,
                ..Search::new(failure, max_stones)
            };
            let piles = search.run(lesson.problem().game(), contest).ok()??;
            let found_lesson = lesson.with_piles(piles.clone()).ok()?;
            let [optimal, played] = [
                &found_lesson.comparison().optimal,
                &found_lesson.comparison().played,
            ]
            .map(|line| FinalScore::new(found_lesson.problem(), line));
            let is_flipped = optimal.margin > 0 && played.margin < 0;
            Some(Self {
                lesson: found_lesson,
                piles,
                max_stones,
                is_flipped,
                optimal,
                played,
            })
        };
        let found = failures.iter().find_map(|&failure| {
            SEARCH_BOUNDS
                .into_iter()
                .find_map(|bounds| search_within(failure, bounds))
        });
        found.filter(|found| found.piles != lesson.problem().piles())
    }
}
