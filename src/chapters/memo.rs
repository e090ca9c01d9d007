//! The `memo` chapter: the first memo hit, and the work that the memo saves.

use serde::Serialize;

use super::pictures::create_figure;
use crate::Result;
use crate::figure::{Figure, Motif, Picture};
use crate::game::{Problem, Side};
use crate::lesson::Lesson;
use crate::lesson::cost::Work;
use crate::outline::Draft;
use crate::solve::{Count, Method, Stats};
use crate::trace::Trace;

/// The piles that are appended to a row that has no memo hit.
const PADDING_PILES: [i64; 7] = [3, 6, 1, 8, 5, 2, 7];
const MAX_PADDING_COUNT: usize = 24;

#[derive(Serialize)]
pub struct MemoChapter {
    pub savings: Savings,
    /// The first memo hit, on the given row or on a longer one.
    pub hit: Option<Hit>,
}

#[derive(Serialize)]
pub struct Savings {
    /// The statistics of the memo method.
    pub stats: Stats,
    /// Whether base cases are asked for twice.
    pub repeats_base_cases: bool,
    /// Formatted counts; `None` if there are too many calls to count.
    pub plain_calls: Option<String>,
    pub table_work: Option<String>,
    pub has_faster_way: bool,
}

/// A state that two lines of play lead to.
#[derive(Serialize)]
pub struct Hit {
    /// The lesson on a padded row, if the given row has no memo hit.
    #[serde(skip)]
    pub longer: Option<Lesson>,
    pub longer_piles: Option<Vec<i64>>,
    /// The call that computes the value, and the one that the memo answers.
    pub calls: [usize; 2],
    /// The last state that the two lines share, and the labels of each one's moves from there.
    pub fork: String,
    pub routes: [Vec<String>; 2],
    pub movers: [Side; 2],
    pub movers_differ: bool,
    pub state: String,
    pub value: i64,
    /// The number of calls below the first call, which the memo hit avoids.
    pub saved_call_count: usize,
}

impl MemoChapter {
    pub fn new(lesson: &Lesson) -> Result<Self> {
        Ok(Self {
            savings: Savings::from_lesson(lesson)?,
            hit: Hit::from_lesson(lesson)?,
        })
    }

    pub(super) fn write<'a>(&'a self, draft: &mut Draft<'a>, lesson: &'a Lesson) -> Result<()> {
        draft.begin_section("memo")?;
        if self.hit.is_some() {
            draft.begin_slide("hit")?;
        }
        draft.add_detail("memo")?;
        if let Some(hit) = &self.hit {
            draft.add_detail_with_summary("hit")?;
            draft.add(Picture {
                lesson: (hit.longer.as_ref().unwrap_or(lesson)).into(),
                motif: Motif::Routes(hit.calls),
            });
        }
        draft.begin_slide("bound")?;
        draft.add_detail_with_summary("bound")?;
        draft.add(create_figure(lesson, Figure::Cost));
        Ok(())
    }
}

impl Savings {
    fn from_lesson(lesson: &Lesson) -> Result<Self> {
        let stats = lesson.trace_of(Method::Memo)?.stats;
        let work = Work::of(lesson.problem());
        let count = |method: Method| {
            let (_, count) = work
                .counts
                .iter()
                .find(|(name, _)| *name == method.name())?;
            count.as_ref().map(Count::to_string)
        };
        Ok(Self {
            stats,
            repeats_base_cases: stats.states < stats.calls - stats.memo_hits,
            plain_calls: count(Method::Plain),
            table_work: count(Method::Table),
            has_faster_way: work.counts.len() > Method::ALL.len(),
        })
    }
}

impl Hit {
    fn from_lesson(lesson: &Lesson) -> Result<Option<Self>> {
        if let Some(hit) = Self::find_first(lesson.problem(), lesson.trace_of(Method::Memo)?) {
            return Ok(Some(hit));
        }
        let mut piles = lesson.problem().piles().to_vec();
        for pile in PADDING_PILES.into_iter().cycle().take(MAX_PADDING_COUNT) {
            piles.push(pile);
            let Ok(longer) = lesson.aside(piles.clone()) else {
                break;
            };
            let Ok(trace) = longer.trace_of(Method::Memo) else {
                break;
            };
            if let Some(hit) = Self::find_first(longer.problem(), trace) {
                return Ok(Some(Self {
                    longer: Some(longer),
                    longer_piles: Some(piles),
                    ..hit
                }));
            }
        }
        Ok(None)
    }

    fn find_first(problem: &Problem, trace: &Trace) -> Option<Self> {
        let calls = trace.first_hit()?;
        let node = &trace.graph[trace.calls[calls[0]].node];
        let fork = trace.fork(calls);
        let route = |call: usize| {
            let edges = trace
                .stack(call)
                .take_while(|&ancestor| ancestor != fork)
                .filter_map(|call| trace.calls[call].caller);
            let mut labels: Vec<_> = edges
                .map(|(_, edge)| problem.move_name(trace.graph[edge].choice).label)
                .collect();
            labels.reverse();
            labels
        };
        let movers = calls.map(|call| trace.calls[call].mover());
        Some(Self {
            longer: None,
            longer_piles: None,
            calls,
            fork: problem.state_name(trace.graph[trace.calls[fork].node].state),
            routes: calls.map(route),
            movers,
            movers_differ: movers[0] != movers[1],
            state: problem.state_name(node.state),
            value: node.value,
            saved_call_count: trace.calls[calls[0]].end as usize - calls[0] - 1,
        })
    }
}
