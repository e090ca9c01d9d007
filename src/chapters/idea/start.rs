//! The recurrence evaluated at the initial state.

use serde::Serialize;

use crate::game::Problem;
use crate::lesson::Lesson;
use crate::solve::{Candidate, Oracle};

const MAX_LISTED_MOVES: usize = 6;

/// The recurrence at the initial state, with one term for each listed move.
#[derive(Serialize)]
pub struct InitialEvaluation {
    pub value: i64,
    pub is_base_case: bool,
    pub move_count: usize,
    /// The first few moves, and the first best one.
    pub terms: Vec<Term>,
    pub is_abridged: bool,
    /// The first best move, and whether another is as good.
    pub best: String,
    pub has_tie: bool,
}

/// One move in the recurrence, with its numbers.
#[derive(Serialize)]
pub struct Term {
    pub object: String,
    pub gain: i64,
    pub offer: i64,
    /// The name of the state that it leads to; `None` if it ends the game, which need have no cell.
    pub next: Option<String>,
    pub reply: i64,
    pub value: i64,
    pub is_best: bool,
}

impl InitialEvaluation {
    pub(crate) fn from_lesson(lesson: &Lesson) -> Self {
        let problem = lesson.problem();
        let start = problem.start();
        let oracle = &mut Oracle::new(problem);
        let value = oracle.value(start);
        let opening = &lesson.comparison().optimal.turns[0];
        let chosen = opening.choice;
        let listed = oracle
            .candidates(start)
            .filter(|option| option.choice < MAX_LISTED_MOVES || option.choice == chosen);
        let terms: Vec<_> = listed
            .map(|candidate| Term::new(problem, &candidate, value))
            .collect();
        let move_count = problem.move_count(start);
        Self {
            value,
            is_base_case: problem.base_case(start).is_some(),
            move_count,
            is_abridged: terms.len() < move_count,
            terms,
            best: problem.move_name(chosen).object,
            has_tie: !opening.ties.is_empty(),
        }
    }
}

impl Term {
    pub(crate) fn new(problem: &Problem, candidate: &Candidate, best: i64) -> Self {
        let next = candidate.step.next;
        Self {
            object: problem.move_name(candidate.choice).object,
            gain: problem.gain(&candidate.step),
            offer: candidate.offer,
            next: (problem.move_count(next) > 0).then(|| problem.state_name(next)),
            reply: candidate.reply,
            value: candidate.value,
            is_best: candidate.value == best,
        }
    }
}
