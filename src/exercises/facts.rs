//! The facts that an exercise needs beyond the grading: its short answers and its distractors.

use serde::Serialize;

use super::answers::ShortAnswers;
use super::distractors::{Distractor, select_distractors};
use crate::Result;
use crate::chapters::idea::InitialEvaluation;
use crate::lesson::Lesson;
use crate::solve::Method;

#[derive(Serialize)]
pub(crate) struct Exercise {
    pub row: Vec<i64>,
    pub answers: ShortAnswers,
    pub opening: InitialEvaluation,
    /// Totals for the first player other than the right one, each from another mistake.
    pub wrong_values: Vec<Distractor>,
    pub hits: usize,
    /// The calls from the start to the first of them.
    pub path_to_hit: Vec<String>,
    /// The game's first two moves, in the order in which ties go.
    pub order: [String; 2],
    /// The words that the strategies use, each with its meaning.
    pub glossary: Vec<(&'static str, &'static str)>,
    /// The index of the first player's first mistake among the comparison's mistakes.
    pub first_mistake: Option<usize>,
}

impl Exercise {
    pub fn new(lesson: &Lesson) -> Result<Self> {
        let problem = lesson.problem();
        let comparison = lesson.comparison();
        let contest = &lesson.options().contest;
        let trace = lesson.trace_of(Method::Memo)?;
        let stack = trace
            .first_hit()
            .into_iter()
            .flat_map(|[_, hit]| trace.stack(hit));
        let mut path_to_hit: Vec<_> = stack
            .map(|call| problem.state_name(trace.graph[trace.calls[call].node].state))
            .collect();
        path_to_hit.reverse();
        let answers = ShortAnswers::new(problem, comparison);
        let opening = InitialEvaluation::from_lesson(lesson);
        let mut glossary = [contest.strategy.glossary(), contest.opponent.glossary()].concat();
        glossary.sort_unstable();
        glossary.dedup();
        Ok(Self {
            wrong_values: select_distractors(lesson)?,
            hits: trace.stats.memo_hits,
            path_to_hit,
            order: [0, 1].map(|choice| problem.move_name(choice).object),
            glossary,
            first_mistake: comparison
                .mistakes
                .iter()
                .position(|mistake| mistake.turn + 1 == answers.mistake),
            row: problem.piles().to_vec(),
            answers,
            opening,
        })
    }
}
