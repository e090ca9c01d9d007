//! The argument of `Strategy::choose`, and the state that strategies keep between moves.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::Strategy;
use super::best_reply::ResponseTable;
use crate::game::{Move, Problem, State};
use crate::solve::Oracle;
use crate::{Error, Result};

/// The maximum number of position evaluations in one game or one heatmap.
const MAX_EFFORT: u64 = 250_000_000;

/// The caches and the effort counter of the strategies, valid for one row of piles.
#[derive(Clone, Default)]
pub(crate) struct StrategyContext {
    /// The moves that the last choice scored equally with the chosen one.
    pub ties: Vec<usize>,
    /// The mover's lead, by state and search depth.
    pub(super) lookahead_cache: FxHashMap<(State, usize), i64>,
    pub(super) responses: ResponseTable,
    effort: u64,
}

/// A state in which a strategy must move.
pub struct Position<'a, 'p> {
    /// The game and its piles.
    pub problem: &'p Problem,
    /// The state.
    pub state: State,
    pub(crate) oracle: &'a mut Oracle<'p>,
    pub(crate) context: &'a mut StrategyContext,
    pub(super) opponent: Option<&'a dyn Strategy>,
}

impl<'a, 'p> Position<'a, 'p> {
    pub(super) fn new(
        oracle: &'a mut Oracle<'p>,
        context: &'a mut StrategyContext,
        state: State,
        opponent: Option<&'a dyn Strategy>,
    ) -> Self {
        Self {
            problem: oracle.problem(),
            state,
            oracle,
            context,
            opponent,
        }
    }

    /// The first move, in move order, with the highest score.
    pub fn best_by<T: PartialOrd>(
        &mut self,
        mut score: impl FnMut(&mut Self, &Move) -> Result<T>,
    ) -> Result<usize> {
        let mut best = None;
        for (choice, step) in self.problem.moves(self.state).enumerate() {
            let score = score(self, &step)?;
            match best
                .as_ref()
                .map(|(_, best_score)| score.partial_cmp(best_score))
            {
                None | Some(Some(Ordering::Greater)) => {
                    best = Some((choice, score));
                    self.context.ties.clear();
                }
                Some(Some(Ordering::Equal)) => self.context.ties.push(choice),
                Some(_) => {}
            }
        }
        Ok(best.map_or(0, |(choice, _)| choice))
    }

    /// Returns the maximum gain of one move from `state`; 0 if the game is over.
    pub(super) fn compute_max_gain(&mut self, state: State) -> Result<i64> {
        let problem = self.problem;
        let choices = problem.game().richest_moves(problem.piles().len(), state);
        self.add_effort(choices.len() + 1)?;
        let gains = choices.map(|choice| problem.gain(&problem.play(state, choice)));
        Ok(gains.max().unwrap_or(0))
    }

    /// Counts `evaluation_count` position evaluations, and fails once their sum exceeds `MAX_EFFORT`.
    pub(super) fn add_effort(&mut self, evaluation_count: usize) -> Result<()> {
        self.context.effort += evaluation_count as u64;
        if self.context.effort > MAX_EFFORT {
            return Err(create_effort_error("the given strategy".into()));
        }
        Ok(())
    }
}

fn create_effort_error(strategy_name: String) -> Error {
    Error::LimitExceeded {
        parameter: "strategy",
        value: strategy_name,
        limit: MAX_EFFORT,
        unit: "examined positions".into(),
        remedy: Some("use fewer piles, or a simpler strategy".into()),
    }
}

impl StrategyContext {
    /// Prepares for another row of piles, and keeps the allocations.
    pub fn reset(&mut self) {
        self.lookahead_cache.clear();
        self.responses.clear();
        self.effort = 0;
    }

    /// Returns the move of `strategy` in `state`, or an error if that move is not legal.
    #[inline(always)]
    pub fn choose_move(
        &mut self,
        strategy: &dyn Strategy,
        opponent: Option<&dyn Strategy>,
        oracle: &mut Oracle,
        state: State,
    ) -> Result<usize> {
        let problem = oracle.problem();
        self.ties.clear();
        match strategy.choose(&mut Position::new(oracle, self, state, opponent)) {
            Ok(choice) if choice < problem.move_count(state) => Ok(choice),
            result => Err(self.create_move_error(result, strategy, problem, state)),
        }
    }

    /// `result` is an error from `strategy`, or an illegal move.
    #[cold]
    #[inline(never)]
    fn create_move_error(
        &self,
        result: Result<usize>,
        strategy: &dyn Strategy,
        problem: &Problem,
        state: State,
    ) -> Error {
        match result {
            Ok(choice) => Error::rejected(
                "strategy",
                format!(
                    "{} chose move index {choice}, which is not legal in {}",
                    strategy.name(),
                    problem.state_name(state)
                ),
            ),
            Err(Error::LimitExceeded { .. }) if self.effort > MAX_EFFORT => {
                create_effort_error(strategy.name())
            }
            Err(Error::Usage(reason)) => Error::rejected("strategy", reason),
            Err(error) => error,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_support::create_problem;

    struct Stub(fn(&mut Position) -> Result<usize>);

    impl Strategy for Stub {
        fn name(&self) -> String {
            "stub".into()
        }
        fn habit(&self) -> String {
            String::new()
        }
        fn choose(&self, position: &mut Position) -> Result<usize> {
            self.0(position)
        }
    }

    /// Returns the first move of `strategy` and its ties.
    fn choose_first_move(strategy: Stub) -> Result<(usize, Vec<usize>)> {
        let problem = create_problem("stone-game-3", &[1, 2, 0]);
        let mut context = StrategyContext::default();
        let choice =
            context.choose_move(&strategy, None, &mut Oracle::new(&problem), problem.start())?;
        Ok((choice, context.ties))
    }

    #[test]
    fn best_by_returns_the_first_maximum_and_records_its_ties() {
        let greedy =
            Stub(|position| position.best_by(|position, step| Ok(position.problem.gain(step))));
        assert_eq!(choose_first_move(greedy).unwrap(), (1, vec![2]));
    }

    #[test]
    fn an_illegal_move_is_an_error() {
        let error = choose_first_move(Stub(|_| Ok(3))).unwrap_err();
        assert_eq!(
            error.to_string(),
            "stub chose move index 3, which is not legal in dp(0)"
        );
    }

    #[test]
    fn the_effort_limit_error_names_the_strategy() {
        let expensive = Stub(|position| position.add_effort(MAX_EFFORT as usize + 1).map(|()| 0));
        let message = choose_first_move(expensive).unwrap_err().to_string();
        assert!(
            message.contains("is stub, which exceeds the limit of 250,000,000"),
            "{message}"
        );
    }
}
