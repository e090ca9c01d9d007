//! The `memo` section of a model: overlapping subproblems, and the work that the memo saves.

use serde::Serialize;

use crate::Result;
use crate::figure::{Motif, Picture};
use crate::lesson::{LessonRef, ModelLesson};
use crate::model::StateKind;
use crate::outline::Draft;
use crate::solve::{Method, Notation, Recurrence, Stats, count_plain_calls};

#[derive(Serialize)]
pub(super) struct MemoFacts {
    /// Those of the memo method, without the call of the entry point.
    stats: Stats,
    plain_calls: String,
    max_subproblem_count: usize,
    hit: Option<Hit>,
}

/// A state that is reached in two ways.
#[derive(Serialize)]
struct Hit {
    /// The call that computes it, and the one that the memo answers.
    calls: [usize; 2],
    /// The last state that the two ways share.
    fork: String,
    state: String,
    value: String,
    /// The calls that the first makes, and the second does not.
    spared: usize,
}

impl MemoFacts {
    pub fn new(lesson: &ModelLesson) -> Result<Self> {
        let (problem, trace) = (
            lesson.get_problem(),
            LessonRef::from(lesson).trace_of(Method::Memo)?,
        );
        let get_node = |call: usize| &trace.graph[trace.calls[call].node];
        let create_hit = |calls: [usize; 2]| Hit {
            calls,
            fork: problem.format_state(get_node(trace.fork(calls)).state),
            state: problem.format_state(get_node(calls[0]).state),
            value: problem.format_value(get_node(calls[0]).value),
            spared: trace.calls[calls[0]].end as usize - calls[0] - 1,
        };
        let states = problem
            .iter_states()
            .filter(|&state| problem.get_kind(state) != StateKind::Entry);
        let (mut stats, mut plain_calls) = (trace.stats, count_plain_calls(problem));
        if problem.get_kind(problem.get_initial_state()) == StateKind::Entry {
            (stats.calls, stats.states) = (stats.calls - 1, stats.states - 1);
            plain_calls = plain_calls
                .exact()
                .map_or(plain_calls, |count| (count as usize - 1).into());
        }
        Ok(Self {
            stats,
            plain_calls: plain_calls.to_string(),
            max_subproblem_count: states
                .map(|state| problem.count_subproblems(state))
                .max()
                .unwrap_or(0),
            hit: trace.find_short_hit().map(create_hit),
        })
    }

    pub fn write<'a>(&self, draft: &mut Draft<'a>, lesson: LessonRef<'a>) -> Result<()> {
        if self.stats.calls <= 1 {
            return Ok(());
        }
        draft.begin_section("memo")?;
        draft.add_text("memo")?;
        if let Some(hit) = &self.hit {
            draft.add_text("hit")?;
            draft.add(Picture {
                lesson,
                motif: Motif::Routes(hit.calls),
            });
        }
        draft.add_text("work")?;
        draft.add_table("work_table", Vec::new())
    }
}
