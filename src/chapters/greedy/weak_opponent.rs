//! The strategy's result against an opponent that makes mistakes.

use std::sync::Arc;

use serde::Serialize;

use crate::analysis::{BuiltinStrategy, Contest};
use crate::game::Side;
use crate::grading::{FinalScore, StrategyDescription};
use crate::lesson::Lesson;
use crate::solve::Oracle;

/// A game in which the opponent's mistakes let the strategy exceed the perfect-play score.
#[derive(Serialize)]
pub struct WeakOpponentResult {
    pub opponent: StrategyDescription,
    pub final_score: FinalScore,
    /// The number, from 1, of the opponent's costliest move.
    pub worst_move_number: usize,
    pub cost: i64,
    pub is_only_mistake: bool,
}

impl WeakOpponentResult {
    pub(super) fn from_lesson(lesson: &Lesson) -> Option<Self> {
        let problem = lesson.problem();
        let given = &lesson.options().contest;
        if !given.moves.is_empty()
            || given.is_fallible(Side::Second)
            || lesson.comparison().mistakes.is_empty()
        {
            return None;
        }
        let contest = Contest {
            opponent: Arc::new(BuiltinStrategy::FewestPiles),
            ..given.clone()
        };
        let line = contest.play(&mut Oracle::new(problem)).ok()?;
        let (worst_move_number, worst) = line
            .turns_of(Side::Second)
            .min_by_key(|(_, turn)| -turn.loss)?;
        (line.margin() > lesson.comparison().optimal.margin()).then(|| Self {
            opponent: StrategyDescription::new(problem, &*contest.opponent, &line, Side::Second),
            final_score: FinalScore::new(problem, &line),
            worst_move_number: worst_move_number + 1,
            cost: worst.loss,
            is_only_mistake: worst.loss == line.lost_by(Side::Second),
        })
    }
}
