//! State values in a flat array, and the bottom-up solver that fills one without a trace.

use std::borrow::Borrow;

use super::{BestValue, compute_immediate_term};
use crate::game::{Move, Problem, State};

/// 32 MiB of values, which holds an interval table of 2,000 piles.
const MAX_CELL_COUNT: usize = 1 << 22;
/// The table may hold states that play never reaches. This limit keeps the work spent on them linear in its size.
const MAX_MEAN_MOVE_COUNT: usize = 8;
/// Marks a cell that has no value.
const UNKNOWN: i64 = i64::MIN;

/// The values of the states in `0..width` × `0..height`.
#[derive(Clone, Default)]
pub(super) struct DenseTable {
    dimensions: Dimensions,
    values: Vec<i64>,
}

/// The smallest table that holds the states given to [`Dimensions::include`].
#[derive(Clone, Copy, Default)]
pub(super) struct Dimensions {
    width: usize,
    height: usize,
}

impl Dimensions {
    pub fn include(self, State(first, second): State) -> Self {
        Self {
            width: self.width.max(first.saturating_add(1)),
            height: self.height.max(second.saturating_add(1)),
        }
    }

    fn count_cells(self) -> usize {
        self.width.saturating_mul(self.height)
    }
}

impl DenseTable {
    pub fn new(dimensions: Dimensions) -> Self {
        Self {
            dimensions,
            values: vec![UNKNOWN; dimensions.count_cells()],
        }
    }

    /// Evaluates every state of `Game::table_order`. Returns `None` if the table exceeds `MAX_CELL_COUNT` or
    /// `MAX_MEAN_MOVE_COUNT`, or if the order puts a state before one that it depends on.
    pub fn solve(problem: &Problem) -> Option<Self> {
        let mut table = Self::new(measure_table(problem)?);
        for state in problem.game().table_order(problem.piles().len()) {
            let mut is_ordered = true;
            let value = problem.base_case(state).or_else(|| {
                evaluate_moves(problem, state, problem.moves(state), |next| {
                    table.get(next).unwrap_or_else(|| {
                        is_ordered = false;
                        0
                    })
                })
            });
            table[state] = value.filter(|_| is_ordered)?;
        }
        Some(table)
    }

    /// Returns `None` if `state` is outside the table or has no value.
    #[inline(always)]
    pub fn get(&self, state: State) -> Option<i64> {
        let is_inside = state.0 < self.dimensions.width && state.1 < self.dimensions.height;
        is_inside
            .then(|| self[state])
            .filter(|&value| value != UNKNOWN)
    }
}

impl std::ops::Index<State> for DenseTable {
    type Output = i64;

    #[inline]
    fn index(&self, State(first, second): State) -> &i64 {
        &self.values[first * self.dimensions.height + second]
    }
}

impl std::ops::IndexMut<State> for DenseTable {
    #[inline]
    fn index_mut(&mut self, State(first, second): State) -> &mut i64 {
        &mut self.values[first * self.dimensions.height + second]
    }
}

/// Returns the value of `state` from those of its successors, or `None` if `moves` is empty.
#[inline]
pub(super) fn evaluate_moves(
    problem: &Problem,
    state: State,
    moves: impl Iterator<Item = impl Borrow<Move>>,
    mut get_value: impl FnMut(State) -> i64,
) -> Option<i64> {
    let operands = moves.map(
        #[inline(always)]
        |step| {
            let step = step.borrow();
            (
                compute_immediate_term(problem, state, step),
                get_value(step.next),
            )
        },
    );
    BestValue::from_iter(operands).0
}

/// Returns the dimensions of the game's table, or `None` if it exceeds a limit.
fn measure_table(problem: &Problem) -> Option<Dimensions> {
    let (game, pile_count) = (problem.game(), problem.piles().len());
    let mut dimensions = Dimensions::default();
    let (mut state_count, mut move_count) = (0, 0);
    for state in game.table_order(pile_count) {
        dimensions = dimensions.include(state);
        if dimensions.count_cells() > MAX_CELL_COUNT {
            return None;
        }
        state_count += 1;
        if !game.is_base_case(pile_count, state) {
            move_count += problem.move_count(state);
        }
    }
    (move_count <= MAX_MEAN_MOVE_COUNT * state_count).then_some(dimensions)
}

#[cfg(test)]
mod tests {
    use std::ops::Range;
    use std::sync::Arc;

    use super::*;
    use crate::game::{About, Game};
    use crate::games::{self, StoneGame, StoneGame2, StoneGame3};
    use crate::solve::{Method, Oracle, run};

    /// Stone Game III with its table in the opposite order.
    struct ReversedTable;

    impl Game for ReversedTable {
        fn about(&self) -> About {
            StoneGame3.about()
        }
        fn start(&self, n: usize) -> State {
            StoneGame3.start(n)
        }
        fn remaining(&self, n: usize, state: State) -> Range<usize> {
            StoneGame3.remaining(n, state)
        }
        fn move_count(&self, n: usize, state: State) -> usize {
            StoneGame3.move_count(n, state)
        }
        fn play(&self, n: usize, state: State, choice: usize) -> Move {
            StoneGame3.play(n, state, choice)
        }
        fn is_base_case(&self, n: usize, state: State) -> bool {
            StoneGame3.is_base_case(n, state)
        }
        fn table_order(&self, n: usize) -> Box<dyn Iterator<Item = State>> {
            Box::new((0..=n).map(|index| State(index, 0)))
        }
    }

    #[test]
    fn every_cell_equals_the_top_down_value() {
        for game in games::all() {
            let problem = Problem::new(game.clone(), vec![2, 7, 9, 4, 4, 3, 6, 1, 8]).unwrap();
            let table = DenseTable::solve(&problem).unwrap();
            let mut oracle = Oracle::by_recurrence(&problem);
            for state in game.table_order(9) {
                assert_eq!(table.get(state), Some(oracle.value(state)), "{state:?}");
            }
        }
    }

    #[test]
    fn states_outside_the_table_order_have_no_value() {
        let problem = Problem::new(Arc::new(StoneGame), vec![2, 7, 9]).unwrap();
        let table = DenseTable::solve(&problem).unwrap();
        for state in [State(2, 0), State(0, 4), State(3, 0), State(usize::MAX, 1)] {
            assert_eq!(table.get(state), None, "{state:?}");
        }
    }

    #[test]
    fn tables_over_a_limit_are_not_solved() {
        let many_cells = Problem::new(Arc::new(StoneGame), vec![1; 2_049]).unwrap();
        let many_moves = Problem::new(Arc::new(StoneGame2::default()), vec![1; 200]).unwrap();
        assert!(DenseTable::solve(&many_cells).is_none());
        assert!(DenseTable::solve(&many_moves).is_none());
    }

    #[test]
    fn an_invalid_table_order_falls_back_to_recursion() {
        let problem = Problem::new(Arc::new(ReversedTable), vec![4, -1, 3, 2, 7]).unwrap();
        assert!(DenseTable::solve(&problem).is_none());
        assert_eq!(
            Oracle::new(&problem).value(problem.start()),
            run(&problem, Method::Memo, |_| ())
        );
    }
}
