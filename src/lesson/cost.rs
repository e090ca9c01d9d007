//! How much work each method does, counted and never timed.

use super::Lesson;
use crate::Result;
use crate::game::Problem;
use crate::solve::{Count, Method, Recurrence, count_calls, count_plain_calls};

/// The chart of work against length runs at least and at most this far.
const CHARTED: (usize, usize) = (20, 100);
const POINTS: usize = 10;
/// Counting a table's work takes one step for each cell, so a huge one is left uncounted.
const MAX_COUNTED: usize = 50_000_000;

/// The work of each method on one length of row.
pub(crate) struct Work {
    pub piles: usize,
    /// Each method's name and its count.
    pub counts: Vec<(&'static str, Option<Count>)>,
}

impl Work {
    pub fn count<R: Recurrence + ?Sized>(problem: &R, method: Method) -> Option<Count> {
        match method {
            Method::Plain => Some(count_plain_calls(problem)),
            _ => count_calls(problem, method, MAX_COUNTED).map(Count::from),
        }
    }

    pub fn of(problem: &Problem) -> Self {
        let piles = problem.piles().len();
        let mut counts: Vec<_> = [Method::Plain, Method::Memo, Method::Table]
            .map(|method| (method.name(), Self::count(problem, method)))
            .into();
        let fast = problem.game().fast_work(piles);
        counts.extend(fast.map(|(name, work)| (name, Some(Count::from(work as usize)))));
        Self { piles, counts }
    }
}

impl Lesson {
    /// The work on rows of growing length. It depends on the length alone.
    pub(crate) fn growth(&self) -> Result<Vec<Work>> {
        let longest = self
            .problem
            .piles()
            .len()
            .clamp(CHARTED.0, CHARTED.1)
            .min(self.problem.about().max_piles);
        let mut lengths: Vec<_> = (0..=POINTS)
            .map(|point| (longest * point / POINTS).max(1))
            .collect();
        lengths.dedup();
        lengths
            .into_iter()
            .map(|length| Ok(Work::of(&self.problem.with_piles(vec![1; length])?)))
            .collect()
    }
}
