//! Why a move is a mistake: what it lets the best reply do that the better move does not.

use serde::Serialize;

use crate::analysis::Mistake;
use crate::game::{Problem, Scoring, State};

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    /// The rules allow a longer reply after it than after the better move, and the best reply is that long.
    Widens {
        /// The argument of `dp` that it raises above what the better move leaves, and its new value.
        raised: Option<(&'static str, usize)>,
        reach: usize,
        reaches_end: bool,
        otherwise: usize,
    },
    /// The best reply takes these piles, which are neither taken nor within reach after the better move.
    Exposes { pile_range: PileRange },
    /// The best reply takes these piles, which the better move takes itself.
    LeavesBehind { pile_range: PileRange },
    /// It takes these piles, which are worth less than nothing, and so gains less than the better move, which leaves them.
    TakesLoss { pile_range: PileRange },
    /// None of the other causes applies: the loss occurs later in the game.
    Later,
}

/// A contiguous range of piles.
#[derive(Debug, PartialEq, Serialize)]
pub struct PileRange {
    pub first: usize,
    pub last: usize,
    pub piles: Vec<i64>,
    /// Whether another range of the row has the same piles, so that a message must give the indices.
    pub has_duplicate: bool,
}

impl Cause {
    pub(super) fn find(problem: &Problem, state: State, mistake: &Mistake) -> Self {
        // Where a move does not score the piles that it takes, their sizes explain nothing.
        let pile_range = |piles: Vec<usize>| {
            PileRange::new(problem, &piles).filter(|_| problem.about().scoring != Scoring::Points)
        };
        let played = &mistake.played.candidate.step;
        let better = &mistake.better.candidate.step;
        let reply = mistake
            .played
            .reply
            .as_ref()
            .map_or(0..0, |(_, reply)| reply.taken.clone());
        let is_better = |pile: &usize| better.taken.contains(pile);
        let exposed = pile_range(
            reply
                .clone()
                .filter(|pile| !is_better(pile) && !mistake.better.reaches(*pile))
                .collect(),
        );
        let left = pile_range(reply.clone().filter(is_better).collect());
        let extra = pile_range(
            played
                .taken
                .clone()
                .filter(|pile| !is_better(pile))
                .collect(),
        );
        let candidates = [
            exposed.map(|pile_range| (pile_range.sum(), Self::Exposes { pile_range })),
            left.map(|pile_range| (pile_range.sum(), Self::LeavesBehind { pile_range })),
            extra
                .filter(|_| problem.gain(played) < problem.gain(better))
                .map(|pile_range| (-pile_range.sum(), Self::TakesLoss { pile_range })),
        ];
        let largest = candidates
            .into_iter()
            .flatten()
            .filter(|(stones, _)| *stones > 0)
            .min_by_key(|(stones, _)| -stones);
        Self::find_widening(problem, state, mistake, reply.len())
            .or(largest.map(|(_, cause)| cause))
            .unwrap_or(Self::Later)
    }

    fn find_widening(
        problem: &Problem,
        state: State,
        mistake: &Mistake,
        reply: usize,
    ) -> Option<Self> {
        let [after, instead] =
            [&mistake.played, &mistake.better].map(|outcome| outcome.candidate.step.next);
        let longest = |state| {
            problem
                .moves(state)
                .map(|step| step.taken.len())
                .max()
                .unwrap_or(0)
        };
        let reach = longest(after);
        let otherwise = longest(instead);
        // A reply that is limited by the end of the row is no evidence about the rules.
        let is_limited_by_rules = otherwise < problem.remaining(instead).len();
        let axis = problem
            .about()
            .axes
            .get(1)
            .filter(|_| after.1 > state.1.max(instead.1));
        (is_limited_by_rules && reply > otherwise).then(|| Self::Widens {
            raised: axis.map(|axis| (axis.name, after.1)),
            reach,
            reaches_end: reach == problem.remaining(after).len(),
            otherwise,
        })
    }
}

impl PileRange {
    /// Returns `None` unless `indices` are consecutive and not empty.
    fn new(problem: &Problem, indices: &[usize]) -> Option<Self> {
        let (&first, &last) = indices.first().zip(indices.last())?;
        let piles = problem.piles()[first..=last].to_vec();
        let has_duplicate = problem
            .piles()
            .windows(piles.len())
            .filter(|window| *window == piles)
            .nth(1)
            .is_some();
        (piles.len() == indices.len()).then_some(Self {
            first,
            last,
            piles,
            has_duplicate,
        })
    }

    fn sum(&self) -> i64 {
        self.piles.iter().sum()
    }
}
