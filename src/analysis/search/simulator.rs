//! Ungraded playouts of one contest on many rows of one length.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::rows::RowSet;
use crate::analysis::progress::{Progress, play_to_end};
use crate::analysis::strategy::best_reply::optimize_tie_breaks;
use crate::analysis::{Contest, StrategyContext};
use crate::game::{Game, Problem, Side};
use crate::solve::{MAX_CALLS, Method, Oracle, Plan, count_calls};
use crate::{Error, Result};

/// Plays one contest on many rows of one length, with no allocation for each row.
#[derive(Clone)]
pub(super) struct BatchSimulator<'a> {
    problem: Problem,
    plan: Plan,
    contest: &'a Contest,
    context: StrategyContext,
    /// The last game after each of its moves.
    history: Vec<Progress>,
    /// Whether the first player's strategy had a tie in the last game.
    had_tie: bool,
}

/// The first player's final lead under perfect play, and in the contest.
#[derive(Clone, Copy)]
pub(super) struct Margins {
    pub optimal: i64,
    pub played: i64,
}

impl Margins {
    pub fn is_suboptimal(self) -> bool {
        self.played < self.optimal
    }

    pub fn is_flipped(self) -> bool {
        self.optimal > 0 && self.played < 0
    }
}

impl<'a> BatchSimulator<'a> {
    /// Returns `None` if the first player's strategy cannot play rows of `length` piles.
    pub fn new(game: &Arc<dyn Game>, length: usize, contest: &'a Contest) -> Result<Option<Self>> {
        let create_limit_error = || Error::LimitExceeded {
            parameter: "length",
            value: length.to_string(),
            limit: MAX_CALLS as u64,
            unit: "calls for each game".into(),
            remedy: Some("use shorter rows".into()),
        };
        if length > MAX_CALLS {
            return Err(create_limit_error());
        }
        let problem = Problem::new(game.clone(), vec![1; length])?;
        count_calls(&problem, Method::Memo, MAX_CALLS).ok_or_else(create_limit_error)?;
        let can_play = contest.strategy.can_play(&problem, problem.start());
        Ok(can_play.then(|| Self {
            plan: Plan::new(&problem),
            problem,
            contest,
            context: StrategyContext::default(),
            history: Vec::new(),
            had_tie: false,
        }))
    }

    /// Returns the piles of the last game.
    pub fn get_piles(&self) -> &[i64] {
        self.problem.piles()
    }

    pub fn play(&mut self, piles: &[i64]) -> Result<Margins> {
        self.problem.row.change(|row| row.copy_from_slice(piles));
        let problem = &self.problem;
        self.plan.solve(problem);
        self.context.reset();
        self.history.clear();
        self.had_tie = false;
        let oracle = &mut Oracle::from_plan(problem, &self.plan);
        let end = play_to_end(problem, |progress| {
            let (mover, state) = (progress.get_mover(), progress.state);
            let choice = self
                .contest
                .choose_move(mover, &mut self.context, oracle, state)?;
            self.had_tie |= mover == Side::First && !self.context.ties.is_empty();
            progress.apply_move(problem, &problem.play(state, choice));
            self.history.push(*progress);
            Ok(())
        })?;
        Ok(Margins {
            optimal: oracle.compute_lead(problem.start()),
            played: end.get_margin(),
        })
    }

    /// Plays the elements of `rows` whose piles add up to `sum`, until `on_game` returns `false` or an error. Then
    /// passes the number of games to `on_progress`.
    pub fn play_rows_with_sum(
        &mut self,
        rows: RowSet,
        sum: i64,
        on_progress: impl Fn(u64),
        mut on_game: impl FnMut(&mut Self, Margins) -> Result<bool>,
    ) -> Result<()> {
        let mut game_count = 0;
        let flow = rows.visit_with_sum(sum, &mut |piles| {
            game_count += 1;
            match self.play(piles).and_then(|margins| on_game(self, margins)) {
                Ok(true) => ControlFlow::Continue(()),
                result => ControlFlow::Break(result.map(|_| ())),
            }
        });
        on_progress(game_count);
        flow.break_value().unwrap_or(Ok(()))
    }

    /// Returns the `margins` of the last game, had the first player broken its ties optimally.
    pub fn replay_with_best_ties(&mut self, margins: Margins) -> Result<Margins> {
        if !self.had_tie {
            return Ok(margins);
        }
        let oracle = &mut Oracle::from_plan(&self.problem, &self.plan);
        let played = optimize_tie_breaks(self.contest, oracle, &mut self.context, false)?;
        Ok(Margins {
            played: played.unwrap_or(margins.played),
            ..margins
        })
    }

    /// Returns the 1-based move number of the first player's first mistake in the last game.
    pub fn find_first_mistake(&self, margins: Margins) -> Option<usize> {
        let oracle = &mut Oracle::from_plan(&self.problem, &self.plan);
        let mut previous_margin = margins.optimal;
        for progress in &self.history {
            let margin = progress.predict_margin(&self.problem, oracle.value(progress.state));
            if margin < previous_margin {
                return Some(progress.turn_count);
            }
            previous_margin = margin;
        }
        None
    }

    /// Returns the first player's loss relative to perfect play; 0 if it scored at least as much.
    pub fn compute_loss(&self, margins: Margins) -> i64 {
        let scoring = self.problem.about().scoring;
        scoring.lead_loss(margins.optimal - margins.played).max(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_support::create_contest;
    use crate::analysis::{Comparison, RowGenerator};

    #[test]
    fn results_equal_those_of_a_graded_playout() {
        for game in crate::games::all() {
            let contest = create_contest("greedy", "lookahead:2");
            let mut simulator = BatchSimulator::new(&game, 7, &contest).unwrap().unwrap();
            for piles in RowGenerator::new(1).generate_rows(7, 9).take(50) {
                let margins = simulator.play(&piles).unwrap();
                let problem = Problem::new(game.clone(), piles).unwrap();
                let Comparison {
                    optimal, played, ..
                } = Comparison::new(&problem, &contest).unwrap();
                assert_eq!(
                    [margins.optimal, margins.played],
                    [optimal.margin(), played.margin()]
                );
                assert_eq!(
                    simulator.find_first_mistake(margins),
                    played.first_mistake(Side::First).map(|index| index + 1)
                );
            }
        }
    }
}
