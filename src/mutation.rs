//! Common bugs in a solver, and a solver into which they can be injected. The pitfalls chapter demonstrates them, and
//! `check` recognises them in a user's program.
#![allow(
    missing_docs,
    reason = "hidden: public only for the tests of its claims"
)]

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::Result;
use crate::game::{Game, Move, Problem, Scoring, Side, State};
use crate::solve::BestValue;

/// A bug in a solver.
#[derive(Clone)]
pub enum SolverMutation {
    /// Both sides take the move with the highest gain, with no search.
    Greedy,
    /// It solves another game, whose passage has this key.
    WrongRules(&'static str, Arc<dyn Game>),
    /// The bound of the loop over the moves is off by this amount.
    MoveCountOffset(isize),
    /// Minimax with a turn flag that the memo key omits.
    TurnNotInKey,
    /// The memo key omits the argument of `dp` with this index.
    ArgumentNotInKey(usize),
    /// It returns a total in place of a lead, or the reverse.
    OtherScoring,
    /// The table is filled in reverse, so the start reads initial zeros.
    WrongOrder,
    /// The running maximum starts at 0.
    ZeroBest,
    /// The memo treats 0 as absent, which gives correct values with more calls.
    ZeroUnknown,
}

/// Implementation choices that do not affect a correct solver's result, but affect a mutated one's.
#[derive(Clone, Copy, Default)]
pub(crate) struct SolverStyle {
    /// Whether values are the first player's, and the second player minimises them.
    pub has_turn_flag: bool,
    /// Whether the empty row is the only base case.
    pub plays_to_end: bool,
    /// Whether it tries the moves in reverse order.
    pub is_reversed: bool,
    /// Whether it computes a total where the game's solver computes a lead, or the reverse, and converts the result.
    pub converts_scoring: bool,
}

impl SolverMutation {
    /// Returns the mutations of the pitfalls chapter, in its order.
    pub(crate) fn list_pitfalls(game: &Arc<dyn Game>) -> Vec<Self> {
        let mut mutations = vec![Self::Greedy];
        mutations.extend(
            game.misreadings()
                .into_iter()
                .map(|(key, game)| Self::WrongRules(key, game)),
        );
        mutations.extend([
            Self::TurnNotInKey,
            Self::OtherScoring,
            Self::WrongOrder,
            Self::ZeroBest,
            Self::ZeroUnknown,
        ]);
        mutations
    }

    /// Returns the key of its passage in the templates.
    pub(crate) fn get_key(&self) -> &'static str {
        match self {
            Self::Greedy => "greedy",
            Self::WrongRules(key, _) => key,
            Self::MoveCountOffset(..0) => "range_short",
            Self::MoveCountOffset(_) => "range_long",
            Self::TurnNotInKey => "turn_not_in_key",
            Self::ArgumentNotInKey(_) => "argument_not_in_key",
            Self::OtherScoring => "other_scoring",
            Self::WrongOrder => "wrong_order",
            Self::ZeroBest => "zero_best",
            Self::ZeroUnknown => "zero_unknown",
        }
    }

    /// Returns the value of the start according to the mutated program that the lesson shows.
    pub fn compute_value(&self, problem: &Problem) -> Result<i64> {
        let has_turn_flag = matches!(self, Self::TurnNotInKey);
        let style = SolverStyle {
            has_turn_flag,
            plays_to_end: has_turn_flag,
            ..SolverStyle::default()
        };
        self.compute_value_with_style(style, problem)
    }

    pub(crate) fn compute_value_with_style(
        &self,
        style: SolverStyle,
        problem: &Problem,
    ) -> Result<i64> {
        Ok(match self {
            Self::WrongRules(_, game) => {
                let other_problem = Problem::new(game.clone(), problem.piles().to_vec())?;
                MutatedSolver::new(&other_problem, None, style).solve()
            }
            mutation => MutatedSolver::new(problem, Some(mutation), style).solve(),
        })
    }
}

/// Returns the number of calls that the memoised solver makes with `mutation`.
pub(crate) fn count_solver_calls(problem: &Problem, mutation: Option<&SolverMutation>) -> i64 {
    let mut solver = MutatedSolver::new(problem, mutation, SolverStyle::default());
    solver.solve();
    solver.call_count
}

/// A memoised solver with at most one mutation. It recurses on the call stack, so its rows must be short.
struct MutatedSolver<'a> {
    problem: &'a Problem,
    mutation: Option<&'a SolverMutation>,
    style: SolverStyle,
    /// With a turn flag it holds the first player's values, as the modelled program's memo does.
    memo: FxHashMap<(State, bool), i64>,
    call_count: i64,
}

impl<'a> MutatedSolver<'a> {
    fn new(problem: &'a Problem, mutation: Option<&'a SolverMutation>, style: SolverStyle) -> Self {
        Self {
            problem,
            mutation,
            style,
            memo: FxHashMap::default(),
            call_count: 0,
        }
    }

    fn solve(&mut self) -> i64 {
        let start = self.problem.start();
        let value = self.evaluate_state(start, Side::First);
        let stone_count = self.problem.stones_left(start);
        match (self.style.converts_scoring, self.problem.about().scoring) {
            (false, _) => value,
            (true, Scoring::Total) => (stone_count + value) / 2,
            (true, _) => 2 * value - stone_count,
        }
    }

    /// Returns the value that `mover` maximises. For the minimiser, that is the negation of the first player's value.
    fn evaluate_state(&mut self, state: State, mover: Side) -> i64 {
        let problem = self.problem;
        self.call_count += 1;
        if let Some(value) = problem.base_case(state)
            && (!self.style.plays_to_end || problem.move_count(state) == 0)
        {
            return self.score_stones(value, mover);
        }
        let key = self.create_memo_key(state, mover);
        let memo_sign = if self.is_minimiser(mover) { -1 } else { 1 };
        if let Some(&value) = self.memo.get(&key)
            && (value != 0 || !matches!(self.mutation, Some(SolverMutation::ZeroUnknown)))
        {
            return memo_sign * value;
        }
        let BestValue(best) = self
            .list_moves(state)
            .iter()
            .map(|step| self.compute_operands(state, mover, step))
            .collect();
        let mut value = best.unwrap_or(0);
        if matches!(self.mutation, Some(SolverMutation::ZeroBest)) && !self.is_minimiser(mover) {
            value = value.max(0);
        }
        self.memo.insert(key, memo_sign * value);
        value
    }

    /// Returns the offer of `step`, and the opponent's value after it.
    fn compute_operands(&mut self, state: State, mover: Side, step: &Move) -> (i64, i64) {
        let offer = if self.computes_total() && !self.style.has_turn_flag {
            self.problem.stones_left(state)
        } else {
            self.score_stones(self.problem.gain(step), mover)
        };
        let reply = match self.mutation {
            Some(SolverMutation::WrongOrder) => 0,
            _ => self.evaluate_state(step.next, mover.other()),
        };
        (offer, reply)
    }

    fn computes_total(&self) -> bool {
        let is_swapped = self.style.converts_scoring
            != matches!(self.mutation, Some(SolverMutation::OtherScoring));
        (self.problem.about().scoring == Scoring::Total) != is_swapped
    }

    fn is_minimiser(&self, mover: Side) -> bool {
        self.style.has_turn_flag && mover == Side::Second
    }

    /// The minimiser's stones do not change the first player's total.
    fn score_stones(&self, stone_count: i64, mover: Side) -> i64 {
        if self.is_minimiser(mover) && self.computes_total() {
            0
        } else {
            stone_count
        }
    }

    fn create_memo_key(&self, State(first, second): State, mover: Side) -> (State, bool) {
        let turn_flag = self.is_minimiser(mover);
        match self.mutation {
            Some(SolverMutation::TurnNotInKey) => (State(first, second), false),
            Some(SolverMutation::ArgumentNotInKey(0)) => (State(0, second), turn_flag),
            Some(SolverMutation::ArgumentNotInKey(_)) => (State(first, 0), turn_flag),
            _ => (State(first, second), turn_flag),
        }
    }

    fn list_moves(&self, state: State) -> Vec<Move> {
        let problem = self.problem;
        let move_count = match self.mutation {
            Some(&SolverMutation::MoveCountOffset(offset)) => {
                // The loop bound before it is clamped to the end of the row.
                let loop_bound = problem.game().move_count(usize::MAX, state);
                loop_bound
                    .saturating_add_signed(offset)
                    .min(problem.remaining(state).len())
            }
            _ => problem.move_count(state),
        };
        let mut moves: Vec<_> = (0..move_count)
            .map(|choice| problem.play(state, choice))
            .collect();
        if self.style.is_reversed {
            moves.reverse();
        }
        if matches!(self.mutation, Some(SolverMutation::Greedy)) {
            moves.sort_by_key(|step| Reverse(problem.gain(step)));
            moves.truncate(1);
        }
        moves
    }
}

#[cfg(any(test, feature = "cli"))]
impl SolverStyle {
    /// Returns every combination of the choices.
    pub fn list_all() -> impl Iterator<Item = Self> {
        (0..16u8).map(|bits| Self {
            has_turn_flag: bits & 1 > 0,
            plays_to_end: bits & 2 > 0,
            is_reversed: bits & 4 > 0,
            converts_scoring: bits & 8 > 0,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_support::create_problem;
    use crate::solve::Oracle;

    #[test]
    fn without_a_mutation_every_style_is_correct() {
        for game in crate::games::all() {
            let problem = Problem::new(game, vec![2, 7, 9, 4, 4, 3, 6]).unwrap();
            let expected = Oracle::new(&problem).value(problem.start());
            for style in SolverStyle::list_all() {
                assert_eq!(MutatedSolver::new(&problem, None, style).solve(), expected);
            }
        }
    }

    #[test]
    fn a_zero_initial_maximum_hides_a_negative_lead() {
        let problem = create_problem("stone-game-3", &[-5]);
        assert_eq!(SolverMutation::ZeroBest.compute_value(&problem).unwrap(), 0);
    }

    #[test]
    fn treating_zero_as_absent_costs_calls_only() {
        let problem = create_problem("stone-game-3", &[0; 8]);
        let mutation = SolverMutation::ZeroUnknown;
        assert_eq!(mutation.compute_value(&problem).unwrap(), 0);
        assert!(count_solver_calls(&problem, Some(&mutation)) > count_solver_calls(&problem, None));
    }
}
