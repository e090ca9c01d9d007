//! Exact values of states and moves, computed on demand.

use std::borrow::Cow;

use super::dense::DenseTable;
use super::drivers::{Memo, solve_top_down};
use super::{Plan, compute_immediate_term, compute_transition_value};
use crate::game::{Move, Problem, State, Values};

/// Exact values for any state, with no trace kept.
pub struct Oracle<'a> {
    problem: &'a Problem,
    /// The sources of a value, in the order in which they are tried. `table` may be empty.
    table: Cow<'a, DenseTable>,
    fast_values: Option<Box<dyn Values>>,
    memo: Memo,
}

/// A legal move and its value when both sides play perfectly afterwards.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Its index in move order.
    pub choice: usize,
    /// The move.
    pub step: Move,
    /// All the stones that remain (for a total), or the move's gain (for a lead).
    pub offer: i64,
    /// The opponent's value after it.
    pub reply: i64,
    /// `offer − reply`.
    pub value: i64,
}

/// The game recurrence: collects the `(offer, reply)` of each move into the maximum move value, which is `None` if
/// there is no move.
pub(crate) struct BestValue(pub Option<i64>);

impl FromIterator<(i64, i64)> for BestValue {
    #[inline]
    fn from_iter<I: IntoIterator<Item = (i64, i64)>>(moves: I) -> Self {
        let values = moves
            .into_iter()
            .map(|(offer, reply)| compute_transition_value(offer, reply));
        Self(values.max())
    }
}

impl<'a> Oracle<'a> {
    /// Uses the first that applies: the game's fast solver, a bottom-up table of bounded size, or memoised recursion.
    pub fn new(problem: &'a Problem) -> Self {
        let mut oracle = Self::by_recurrence(problem);
        oracle.fast_values = problem.game().fast_values(&problem.row);
        if oracle.fast_values.is_none() {
            oracle.table = Cow::Owned(DenseTable::solve(problem).unwrap_or_default());
        }
        oracle
    }

    /// Uses memoised recursion only, which has no setup cost.
    pub(crate) fn by_recurrence(problem: &'a Problem) -> Self {
        Self::with_table(problem, Cow::Owned(DenseTable::default()))
    }

    /// Uses the values in `plan`, which must have been solved for the current piles of `problem`.
    pub(crate) fn from_plan(problem: &'a Problem, plan: &'a Plan) -> Self {
        Self::with_table(problem, Cow::Borrowed(&plan.table))
    }

    fn with_table(problem: &'a Problem, table: Cow<'a, DenseTable>) -> Self {
        Self {
            problem,
            table,
            fast_values: None,
            memo: Memo::default(),
        }
    }

    /// The problem whose states this evaluates.
    pub fn problem(&self) -> &'a Problem {
        self.problem
    }

    /// The mover's value under perfect play. It is 0 if `state` is no base case and has no legal move, or if it refers
    /// to piles outside the row.
    #[inline(always)]
    pub fn value(&mut self, state: State) -> i64 {
        match self.table.get(state) {
            Some(value) => value,
            None => self.compute_value(state),
        }
    }

    #[inline(never)]
    fn compute_value(&mut self, state: State) -> i64 {
        let problem = self.problem;
        let remaining = problem.remaining(state);
        if remaining.start > remaining.end || remaining.end > problem.piles().len() {
            return 0;
        }
        if let Some(value) = problem.base_case(state) {
            return value;
        }
        match &mut self.fast_values {
            Some(values) if values.holds(state) => values.value(state),
            _ if problem.move_count(state) == 0 => 0,
            _ => solve_top_down(problem, state, Some(&mut self.memo), &mut |_| ()),
        }
    }

    /// Evaluates the legal move with index `choice`.
    #[inline(always)]
    pub fn candidate(&mut self, state: State, choice: usize) -> Candidate {
        let step = self.problem.play(state, choice);
        let offer = compute_immediate_term(self.problem, state, &step);
        let reply = self.value(step.next);
        Candidate {
            choice,
            step,
            offer,
            reply,
            value: compute_transition_value(offer, reply),
        }
    }

    /// Evaluates every legal move, in move order.
    pub fn candidates(&mut self, state: State) -> impl Iterator<Item = Candidate> {
        (0..self.problem.move_count(state)).map(move |choice| self.candidate(state, choice))
    }

    /// The optimal moves, in move order; none when the game is over.
    pub fn best_moves(&mut self, state: State) -> impl Iterator<Item = Candidate> {
        let best = self.value(state);
        self.candidates(state)
            .filter(move |candidate| candidate.value == best)
    }

    /// Whether the legal move with index `choice` is optimal.
    #[inline]
    pub(crate) fn is_optimal(&mut self, state: State, choice: usize) -> bool {
        self.candidate(state, choice).value == self.value(state)
    }

    /// The mover's lead under perfect play.
    pub(crate) fn compute_lead(&mut self, state: State) -> i64 {
        self.problem.lead(state, self.value(state))
    }

    /// What `candidate` costs its mover, relative to an optimal move.
    #[inline]
    pub fn loss(&mut self, state: State, candidate: &Candidate) -> i64 {
        let scoring = self.problem.about().scoring;
        scoring.loss(self.value(state) - candidate.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games;

    #[test]
    fn best_value_is_the_maximum_of_offer_minus_reply() {
        assert_eq!(BestValue::from_iter([(1, 5), (3, 4), (9, 12)]).0, Some(-1));
        assert_eq!(BestValue::from_iter([]).0, None);
    }

    #[test]
    fn a_state_outside_the_row_has_value_zero() {
        for game in games::all() {
            let problem = Problem::new(game, vec![2, 7, 9]).unwrap();
            assert_eq!(Oracle::new(&problem).value(State(9, 9)), 0);
        }
    }
}
