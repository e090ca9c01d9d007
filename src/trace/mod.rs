//! A solver's run, kept as events and as a petgraph graph of its states.

mod format;
mod model_format;
mod recorder;

use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::FxHashMap;

pub use format::{FORMAT, StateRecord, TraceFile};
pub use model_format::{MODEL_FORMAT, ModelTraceFile};

use crate::Result;
use crate::game::{Side, State};
use crate::solve::{self, Event, MAX_CALLS, Method, Notation, Stats};

/// A state that the solver met.
#[derive(Clone, Debug)]
pub struct Node {
    /// The arguments of `dp`.
    pub state: State,
    /// The mover's value.
    pub value: i64,
    /// Whether the base case answered it.
    pub is_base_case: bool,
    /// How many calls asked for it.
    pub visits: u32,
    /// The first of those calls, which is the one that worked it out.
    pub first_call: u32,
}

/// A move that the solver tried. A model's choice has an edge for each subproblem, and its `offer` is 0.
#[derive(Clone, Debug, Default)]
pub struct Edge {
    /// Its position in move order.
    pub choice: usize,
    /// All the stones that remain (for a total), or the move's gain (for a lead).
    pub offer: i64,
    /// The opponent's value after it.
    pub reply: i64,
    /// `offer − reply`.
    pub value: i64,
}

/// How a call got its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It tried every move.
    Expanded,
    /// The base case answered.
    BaseCase,
    /// The memo or the table answered.
    MemoHit,
}

/// One node of the call tree. Calls are numbered as they begin, so a subtree is a range of numbers.
#[derive(Clone, Debug)]
pub struct Call {
    /// The state asked for.
    pub node: NodeIndex,
    /// The calling call and the move that it was trying; `None` at a root.
    pub caller: Option<(u32, EdgeIndex)>,
    /// How many calls were open when it began.
    pub depth: u32,
    /// How it got its answer.
    pub outcome: Outcome,
    /// One past the last call made on its behalf.
    pub end: u32,
    /// The event that began it.
    pub began: u32,
    /// The event that gave its value.
    pub answered: u32,
    /// The event at which the move that made it gets its value; 0 at a root.
    pub evaluated: u32,
}

impl Call {
    /// Who is to move in it, if the first player is at the root.
    pub fn mover(&self) -> Side {
        Side::after(self.depth as usize)
    }
}

/// Everything that one run of the solver did.
#[derive(Debug)]
pub struct Trace {
    /// The method that ran.
    pub method: Method,
    /// The state graph: each state once, with an edge for each move tried.
    pub graph: DiGraph<Node, Edge>,
    /// The events, in order. A state is named by its index in `graph`.
    pub events: Vec<Event<u32>>,
    /// The call tree, in which memo hits are leaves. The table method has one root for each cell.
    pub calls: Vec<Call>,
    /// The counts.
    pub stats: Stats,
    nodes: FxHashMap<State, NodeIndex>,
}

impl Trace {
    /// Runs the solver and records it, unless that would take more than [`MAX_CALLS`] calls.
    pub fn record<R: Notation + ?Sized>(problem: &R, method: Method) -> Result<Self> {
        Ok(recorder::record(
            problem,
            method,
            Self::count_calls(problem, method)?,
        ))
    }

    /// Returns the number of calls in a trace, or the error that recording it would give.
    pub(crate) fn count_calls<R: Notation + ?Sized>(problem: &R, method: Method) -> Result<usize> {
        solve::count_calls(problem, method, MAX_CALLS)
            .ok_or_else(|| problem.create_limit_error(method))
    }

    /// The node of a state, if the solver met it.
    pub fn node(&self, state: State) -> Option<NodeIndex> {
        self.nodes.get(&state).copied()
    }

    /// The moves tried from a state, in move order, each with the state that it leads to.
    pub fn moves(&self, node: NodeIndex) -> Vec<(EdgeIndex, NodeIndex)> {
        let mut moves: Vec<_> = self
            .graph
            .edges(node)
            .map(|edge| (edge.id(), edge.target()))
            .collect();
        // petgraph lists the newest edge first.
        moves.reverse();
        moves
    }

    /// The calls that `call` made itself, in order.
    pub fn children(&self, call: usize) -> impl Iterator<Item = usize> + '_ {
        let inside = move |child: usize| (child < self.calls[call].end as usize).then_some(child);
        std::iter::successors(inside(call + 1), move |&child| {
            inside(self.calls[child].end as usize)
        })
    }

    /// `call`, its caller, and so on up to a root.
    pub fn stack(&self, call: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(call), |&call| {
            Some(self.calls[call].caller?.0 as usize)
        })
    }

    /// The innermost call on whose behalf both of these were made. The first begins before the second.
    pub(crate) fn fork(&self, [first, second]: [usize; 2]) -> usize {
        self.stack(first)
            .find(|&above| second < self.calls[above].end as usize)
            .unwrap_or(0)
    }

    /// The call that an event is about: for a move being tried or weighed, the last call that it has made. A
    /// model's choice that makes no call is about the call in which it happens.
    pub fn call_at(&self, event: usize) -> usize {
        let is_evaluation = matches!(
            self.events[event],
            Event::NewBest { .. } | Event::NoBetter { .. }
        );
        self.find_open_call(event - usize::from(is_evaluation))
    }

    /// The call in which an event happens: for a move being tried or weighed, the caller.
    pub fn frame_at(&self, event: usize) -> usize {
        let call = self.find_open_call(event);
        let is_transition = matches!(self.events[event], Event::Transition { .. });
        self.stack(call).nth(is_transition.into()).unwrap_or(call)
    }

    /// Returns the innermost call that has begun at `event`, and is not answered before it.
    fn find_open_call(&self, event: usize) -> usize {
        let latest = self
            .calls
            .partition_point(|call| call.began as usize <= event)
            - 1;
        self.stack(latest)
            .find(|&call| self.calls[call].answered as usize >= event)
            .unwrap_or(latest)
    }

    /// The event that first gave this state's value.
    pub fn answered(&self, node: NodeIndex) -> usize {
        self.calls[self.graph[node].first_call as usize].answered as usize
    }
}

impl Trace {
    /// Returns the event with this index, with its states in place of their nodes.
    pub(crate) fn get_event(&self, index: usize) -> Event<State> {
        self.events[index].renamed(|node| self.graph[NodeIndex::from(node)].state)
    }

    /// Like [`Trace::first_hit`], for the early hit whose two routes are shortest, if they are short enough to draw.
    /// A state that makes calls is preferred to a base case, since its hit saves more.
    pub(crate) fn find_short_hit(&self) -> Option<[usize; 2]> {
        const MAX_CANDIDATES: usize = 2_000;
        const MAX_ROUTE_LENGTH: u32 = 6;
        let hits =
            (0..self.calls.len()).filter(|&call| self.calls[call].outcome == Outcome::MemoHit);
        let rate = |hit: usize| {
            let node = &self.graph[self.calls[hit].node];
            let calls = [node.first_call as usize, hit];
            let fork = self
                .stack(calls[0])
                .take(MAX_ROUTE_LENGTH as usize + 1)
                .find(|&above| hit < self.calls[above].end as usize)?;
            let length =
                self.calls[calls[0]].depth.max(self.calls[hit].depth) - self.calls[fork].depth;
            // A call that is simply made twice shows no overlap between subproblems.
            (length <= MAX_ROUTE_LENGTH).then_some((length == 1, node.is_base_case, length, calls))
        };
        hits.take(MAX_CANDIDATES)
            .filter_map(rate)
            .min()
            .map(|(.., calls)| calls)
    }

    /// The first call that the memo answers, after the one that worked its state out.
    pub(crate) fn first_hit(&self) -> Option<[usize; 2]> {
        let hit = self
            .calls
            .iter()
            .position(|call| call.outcome == Outcome::MemoHit)?;
        Some([self.graph[self.calls[hit].node].first_call as usize, hit])
    }
}
