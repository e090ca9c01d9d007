//! A solver for many rows of one length.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::dense::{DenseTable, Dimensions, evaluate_moves};
use super::{Event, Method, run};
use crate::game::{Move, Problem, State};

/// The states and moves that the memoised solver visits on `n` piles. They do not depend on the sizes of the piles,
/// so they are recorded once and evaluated for each row.
#[derive(Clone)]
pub(crate) struct Plan {
    /// Each state, in topological order, with its range in `moves`. The range of a base case is empty.
    order: Vec<(State, Range<usize>)>,
    moves: Vec<Move>,
    pub(super) table: DenseTable,
}

impl Plan {
    pub fn new(problem: &Problem) -> Self {
        let mut order = Vec::new();
        let mut moves = Vec::new();
        let mut base_cases = FxHashSet::default();
        run(problem, Method::Memo, |event| match event {
            Event::BaseCase { state, .. } if base_cases.insert(state) => order.push((state, 0..0)),
            Event::Store { state, .. } => {
                let start = moves.len();
                moves.extend(problem.moves(state));
                order.push((state, start..moves.len()));
            }
            _ => {}
        });
        let states = order.iter().map(|(state, _)| *state);
        let table = DenseTable::new(states.fold(Dimensions::default(), Dimensions::include));
        Self {
            order,
            moves,
            table,
        }
    }

    /// Evaluates every state for the current piles of `problem`.
    pub fn solve(&mut self, problem: &Problem) {
        for (state, move_range) in &self.order {
            let moves = self.moves[move_range.clone()].iter();
            self.table[*state] = evaluate_moves(problem, *state, moves, |next| self.table[next])
                .unwrap_or_else(|| problem.game().base_value(&problem.row, *state));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games;

    #[test]
    fn one_plan_solves_every_row_of_its_length() {
        for game in games::all() {
            let mut plan = Plan::new(&Problem::new(game.clone(), vec![1; 7]).unwrap());
            for piles in [[2, 7, 9, 4, 4, 3, 6], [9, 0, 0, 5, 1, 8, 1]] {
                let problem = Problem::new(game.clone(), piles.to_vec()).unwrap();
                plan.solve(&problem);
                assert_eq!(
                    plan.table[problem.start()],
                    run(&problem, Method::Memo, |_| ())
                );
            }
        }
    }
}
