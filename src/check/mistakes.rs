//! The known mistakes: inputs that reveal each one, and which of them explains a program's answers.

use serde_json::Value;

use super::diagnosis::Cause;
use super::inputs::InputGenerator;
use super::{AnswerFormat, Assignment, FirstError};
use crate::Result;
use crate::game::{Problem, Scoring};
use crate::mutation::{SolverMutation, SolverStyle};
use crate::solve::Oracle;

/// How many rows are searched for those that reveal the mistakes.
const SEARCHED_ROW_COUNT: usize = 200;

pub(super) enum Mistake {
    InSolver(SolverMutation, SolverStyle),
    /// It solves the game, and treats a tie as this lead.
    Tie(i64),
    /// It solves the game, and gives the answer in this format.
    Answer(AnswerFormat),
}

/// What tracing a program showed.
pub(super) struct TraceEvidence<'a> {
    pub first_error: Option<&'a FirstError>,
    pub leads: &'a [(Vec<i64>, i64)],
}

impl Mistake {
    pub fn list_all(assignment: &Assignment) -> Vec<Self> {
        let about = assignment.game.about();
        let mut mistakes = match assignment.format {
            AnswerFormat::Total => vec![Self::Answer(AnswerFormat::Lead)],
            AnswerFormat::Lead => vec![Self::Answer(AnswerFormat::Total)],
            _ => vec![Self::Tie(-1), Self::Tie(1)],
        };
        let range_errors = [-1, 1]
            .map(SolverMutation::MoveCountOffset)
            .into_iter()
            .filter(|_| !about.has_parity_argument);
        let key_errors = [1, 0]
            .map(SolverMutation::ArgumentNotInKey)
            .into_iter()
            .filter(|_| about.axes.len() > 1);
        for mutation in SolverMutation::list_pitfalls(&assignment.game)
            .into_iter()
            .chain(range_errors)
            .chain(key_errors)
        {
            mistakes.extend(
                SolverStyle::list_all().map(|style| Self::InSolver(mutation.clone(), style)),
            );
        }
        mistakes
    }

    fn get_key(&self) -> &'static str {
        match self {
            Self::InSolver(mutation, _) => mutation.get_key(),
            Self::Tie(..0) => "tie_loses",
            Self::Tie(_) => "tie_wins",
            Self::Answer(_) => SolverMutation::OtherScoring.get_key(),
        }
    }

    fn compute_answer(&self, assignment: &Assignment, problem: &Problem) -> Result<Value> {
        let start = problem.start();
        let compute_lead = || Oracle::by_recurrence(problem).compute_lead(start);
        Ok(match *self {
            Self::InSolver(ref mutation, style) => assignment
                .create_answer(problem, mutation.compute_value_with_style(style, problem)?),
            Self::Tie(tie_lead) => assignment.format.create_answer(
                Some(compute_lead())
                    .filter(|&lead| lead != 0)
                    .unwrap_or(tie_lead),
                0,
            ),
            Self::Answer(format) => {
                format.create_answer(compute_lead(), problem.stones_left(start))
            }
        })
    }

    fn agrees_with(&self, evidence: &TraceEvidence, assignment: &Assignment) -> bool {
        // A wrong lead need not correspond to an integer total.
        let tolerance = i64::from(assignment.game.about().scoring == Scoring::Total);
        let cause = evidence.first_error.and_then(|error| error.cause.as_ref());
        match self {
            Self::InSolver(SolverMutation::OtherScoring, _) | Self::Tie(_) | Self::Answer(_) => {
                evidence
                    .first_error
                    .is_none_or(|error| error.index.is_none())
            }
            Self::InSolver(SolverMutation::WrongOrder, _) => matches!(
                cause,
                Some(Cause::ReadBeforeWrite {
                    write_line: Some(_)
                })
            ),
            Self::InSolver(
                SolverMutation::TurnNotInKey | SolverMutation::ArgumentNotInKey(_),
                _,
            ) => {
                matches!(cause, Some(Cause::MemoCollision { .. }))
            }
            Self::InSolver(mutation, style) => evidence.leads.iter().all(|(piles, lead)| {
                let compute_lead = |problem: Problem| {
                    Ok(problem.lead(
                        problem.start(),
                        mutation.compute_value_with_style(*style, &problem)?,
                    ))
                };
                assignment
                    .create_problem(piles)
                    .and_then(compute_lead)
                    .is_ok_and(|own| (own - lead).abs() <= tolerance)
            }),
        }
    }

    pub fn gives_answers(&self, assignment: &Assignment, answers: &[(Vec<i64>, Value)]) -> bool {
        answers.iter().all(|(piles, actual)| {
            let own = assignment
                .create_problem(piles)
                .and_then(|problem| self.compute_answer(assignment, &problem));
            own.is_ok_and(|own| assignment.accepts(actual, &own))
        })
    }
}

/// Returns the key of the one mistake that remains. Different mistakes can give the same answers, such as always
/// `true`, so a mistake must also agree with the trace, if there is one.
pub(super) fn find_unique_key(
    mut mistakes: Vec<Mistake>,
    assignment: &Assignment,
    evidence: Option<TraceEvidence>,
) -> Option<&'static str> {
    let find_shared_key = |mistakes: &[Mistake]| {
        let key = mistakes.first()?.get_key();
        mistakes
            .iter()
            .all(|other| other.get_key() == key)
            .then_some(key)
    };
    if let Some(evidence) = evidence {
        // Without values to compare, the trace cannot choose between mistakes.
        if evidence.leads.is_empty() {
            find_shared_key(&mistakes)?;
        }
        mistakes.retain(|mistake| mistake.agrees_with(&evidence, assignment));
    }
    find_shared_key(&mistakes)
}

/// Returns a short row for each mistake that one can reveal.
pub(super) fn list_revealing_rows(assignment: &Assignment) -> impl Iterator<Item = Vec<i64>> {
    let mut unrevealed = Mistake::list_all(assignment);
    let is_revealing = move |piles: &Vec<i64>| {
        let correct = Vec::from_iter(
            assignment
                .compute_expected(piles)
                .map(|answer| (piles.clone(), answer)),
        );
        let previous_count = unrevealed.len();
        unrevealed.retain(|mistake| mistake.gives_answers(assignment, &correct));
        unrevealed.len() < previous_count
    };
    InputGenerator::new(&assignment.constraints, 1)
        .generate_short_rows()
        .take(SEARCHED_ROW_COUNT)
        .filter(is_revealing)
}
