//! One mistake: the move, the better one, the reply and the cause.

use serde::Serialize;

use super::Cause;
use crate::analysis::{Mistake, MoveOutcome};
use crate::game::{Problem, Side};
use crate::lesson::Lesson;
use crate::solve::compute_transition_value;
use crate::words::abridged;

#[derive(Serialize)]
pub struct MistakeReport {
    /// The number of the move, from 1.
    pub number: usize,
    pub mover: Side,
    pub opponent: Side,
    pub selection_reason: SelectionReason,
    pub loss: i64,
    /// Whether it is the mover's first move, so that what follows from it is the mover's whole score.
    pub is_opening: bool,
    /// Whether the mover's strategy rated the better move as highly, and lost by its order of moves alone.
    pub by_tie_break: bool,
    pub played: MoveEvaluation,
    pub better: MoveEvaluation,
    /// The labels of the other best moves, abridged.
    pub also_best: String,
    /// `None` if the move ends the game.
    pub reply: Option<Reply>,
    pub cause: Cause,
}

/// Why this mistake was selected for the lesson.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SelectionReason {
    First,
    MoversFirst,
    Costliest,
}

/// The value of a move for its mover, under perfect play afterwards.
#[derive(Serialize)]
pub struct MoveEvaluation {
    pub object: String,
    pub gain: i64,
    /// The stones that the mover collects after this move, and `total` including its gain. They apply only if the
    /// players share a fixed total.
    pub later: i64,
    pub total: i64,
    pub opponents_lead: i64,
    pub lead: i64,
}

/// The opponent's first best move.
#[derive(Serialize)]
pub struct Reply {
    pub object: String,
    pub gain: i64,
    pub piles: usize,
    pub ends_game: bool,
}

impl MistakeReport {
    pub(super) fn new(lesson: &Lesson, mistake: &Mistake) -> Self {
        let problem = lesson.problem();
        let line = &lesson.comparison().played;
        let turn = &line.turns[mistake.turn];
        let selection_reason = if line.turns[..mistake.turn]
            .iter()
            .all(|earlier| earlier.loss == 0)
        {
            SelectionReason::First
        } else if line.first_mistake(turn.mover) == Some(mistake.turn) {
            SelectionReason::MoversFirst
        } else {
            SelectionReason::Costliest
        };
        let others: Vec<_> = mistake
            .best_choices
            .iter()
            .filter(|&&choice| choice != mistake.better.candidate.choice)
            .collect();
        Self {
            number: mistake.turn + 1,
            mover: turn.mover,
            opponent: turn.mover.other(),
            selection_reason,
            loss: turn.loss,
            is_opening: line
                .turns_of(turn.mover)
                .next()
                .is_some_and(|(number, _)| number == mistake.turn),
            by_tie_break: turn.better_tie.is_some(),
            played: MoveEvaluation::new(problem, &mistake.played),
            better: MoveEvaluation::new(problem, &mistake.better),
            also_best: abridged(&others, 6, |&&choice| problem.move_name(choice).label),
            reply: mistake.played.reply.as_ref().map(|(choice, step)| Reply {
                object: problem.move_name(*choice).object,
                gain: problem.gain(step),
                piles: step.taken.len(),
                ends_game: problem.move_count(step.next) == 0,
            }),
            cause: Cause::find(problem, turn.state, mistake),
        }
    }
}

impl MoveEvaluation {
    fn new(problem: &Problem, outcome: &MoveOutcome) -> Self {
        let step = &outcome.candidate.step;
        let gain = problem.gain(step);
        let opponents_lead = problem.lead(step.next, outcome.candidate.reply);
        let later = (problem.stones_left(step.next) - opponents_lead) / 2;
        Self {
            object: problem.move_name(outcome.candidate.choice).object,
            gain,
            later,
            total: gain + later,
            opponents_lead,
            lead: compute_transition_value(gain, opponents_lead),
        }
    }
}
