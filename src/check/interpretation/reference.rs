//! The correct value of every state of one short row, for any arguments that a program may pass.

use std::ops::Range;

use crate::game::{Problem, State};
use crate::lesson::replay::playable_states;
use crate::solve::{Oracle, compute_transition_value};

pub struct ReferenceState {
    pub state: State,
    pub remaining: Range<usize>,
    /// The stones that remain, and the current player's lead on them.
    pub stones: i64,
    pub lead: i64,
    /// Whether legal play reaches it.
    pub is_reachable: bool,
    /// The result of each legal move.
    pub successors: Vec<State>,
}

impl ReferenceState {
    /// Returns the current player's lead after taking the piles that `next` lacks, with perfect play from `next`.
    pub fn evaluate_move(&self, next: &Self) -> i64 {
        compute_transition_value(self.stones - next.stones, next.lead)
    }
}

pub struct ReferenceTable {
    pub problem: Problem,
    states: Vec<Vec<Option<ReferenceState>>>,
}

impl ReferenceTable {
    pub fn new(problem: Problem) -> Self {
        let pile_count = problem.piles().len();
        let reachable = playable_states(&problem).unwrap_or_default();
        let mut oracle = Oracle::by_recurrence(&problem);
        let mut solve_state = |state: State| {
            let remaining = problem.remaining(state);
            let is_valid = remaining.start <= remaining.end
                && remaining.end <= pile_count
                && (remaining.is_empty() || problem.move_count(state) > 0);
            is_valid.then(|| ReferenceState {
                state,
                remaining,
                stones: problem.stones_left(state),
                lead: oracle.compute_lead(state),
                is_reachable: reachable.contains(&state),
                successors: problem.moves(state).map(|step| step.next).collect(),
            })
        };
        let max_second = match problem.about().axes.len() {
            1 => 0,
            _ => pile_count.max(problem.start().1) + 1,
        };
        let states = (0..=pile_count)
            .map(|first| {
                (0..=max_second)
                    .map(|second| solve_state(State(first, second)))
                    .collect()
            })
            .collect();
        Self { problem, states }
    }

    /// Second coordinates past the length of the row are all equivalent.
    pub fn get_by_coordinates(&self, first: i64, second: i64) -> Option<&ReferenceState> {
        let states = self.states.get(usize::try_from(first).ok()?)?;
        states[usize::try_from(second).ok()?.min(states.len() - 1)].as_ref()
    }

    pub fn get_state(&self, State(first, second): State) -> Option<&ReferenceState> {
        self.get_by_coordinates(first as i64, second as i64)
    }

    /// Whether the second coordinate is an index into the row, unlike the M of Stone Game II.
    pub fn is_second_coordinate_an_index(&self) -> bool {
        let State(first, second) = self.problem.start();
        self.problem.remaining(State(first, second))
            != self.problem.remaining(State(first, second + 1))
    }

    /// Returns the legal move from `from` that leaves the piles of `to`, whatever its other coordinate is.
    pub fn find_move(&self, from: &ReferenceState, to: &ReferenceState) -> Option<usize> {
        let is_same = |remaining: Range<usize>| {
            remaining == to.remaining || remaining.is_empty() && to.remaining.is_empty()
        };
        from.successors
            .iter()
            .position(|&next| is_same(self.problem.remaining(next)))
    }

    pub fn list_best_moves(&self, from: &ReferenceState) -> Vec<usize> {
        let is_best = |&choice: &usize| {
            self.get_state(from.successors[choice])
                .is_some_and(|next| from.evaluate_move(next) == from.lead)
        };
        (0..from.successors.len()).filter(is_best).collect()
    }

    /// Whether a move and a reply lead from `from` to `to`.
    pub fn is_round(&self, from: &ReferenceState, to: &ReferenceState) -> bool {
        let mut intermediate = from
            .successors
            .iter()
            .filter_map(|&next| self.get_state(next));
        intermediate.any(|between| between.successors.contains(&to.state))
    }
}
