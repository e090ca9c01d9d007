use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};

use super::{Call, Edge, Node, Outcome, Trace};
use crate::game::State;
use crate::solve::{self, Event, Method, Recurrence, Stats};

/// A call makes at most four events: its transition, visit, answer and weighing.
const EVENTS_PER_CALL: usize = 4;

pub(super) fn record<R: Recurrence + ?Sized>(problem: &R, method: Method, calls: usize) -> Trace {
    let trace = Trace {
        method,
        graph: DiGraph::new(),
        events: Vec::with_capacity(calls * EVENTS_PER_CALL),
        calls: Vec::with_capacity(calls),
        stats: Stats::default(),
        nodes: Default::default(),
    };
    let mut recorder = Recorder {
        trace,
        open: Vec::new(),
        unevaluated: Vec::new(),
        edges: Vec::new(),
    };
    solve::run(problem, method, |event| recorder.observe(event));
    let mut trace = recorder.trace;
    trace.stats.calls = trace.calls.len();
    trace.stats.states = trace.graph.node_count();
    trace
}

struct Recorder {
    trace: Trace,
    /// Each open call, with the number of calls that it has made.
    open: Vec<(usize, usize)>,
    /// The answered calls whose actions have no value yet, the innermost caller's last.
    unevaluated: Vec<usize>,
    /// Each state's edges, so that plain recursion finds them again instead of adding more.
    edges: Vec<Vec<EdgeIndex>>,
}

impl Recorder {
    fn observe(&mut self, event: Event<State>) {
        let event = event.renamed(|state| self.node(state).index() as u32);
        let node = NodeIndex::from(event.state());
        match event {
            Event::Visit { .. } if self.open.is_empty() => self.begin(node, None),
            Event::Visit { .. } => {}
            Event::Transition { to, .. } => {
                let (caller, call_count) = self
                    .open
                    .last_mut()
                    .expect("a transition happens in an open call");
                let (caller, position) = (
                    *caller as u32,
                    std::mem::replace(call_count, *call_count + 1),
                );
                let edge = self.find_edge(node, position, to.into());
                self.begin(to.into(), Some((caller, edge)));
            }
            Event::BaseCase { value, .. } => self.answer(Outcome::BaseCase, value),
            Event::MemoHit { value, .. } => self.answer(Outcome::MemoHit, value),
            Event::Store { value, .. } | Event::Return { value, .. } => {
                self.answer(Outcome::Expanded, value);
            }
            Event::NewBest {
                choice,
                offer,
                reply,
                value,
                ..
            }
            | Event::NoBetter {
                choice,
                offer,
                reply,
                value,
                ..
            } => {
                let Trace {
                    graph,
                    calls,
                    events,
                    ..
                } = &mut self.trace;
                let depth = self.open.len() as u32;
                while let Some(call) = self.unevaluated.pop_if(|call| calls[*call].depth == depth) {
                    calls[call].evaluated = events.len() as u32;
                    if let Some((_, edge)) = calls[call].caller {
                        graph[edge] = Edge {
                            choice: choice as usize,
                            offer,
                            reply,
                            value,
                        };
                    }
                }
            }
        }
        self.trace.events.push(event);
    }

    fn node(&mut self, state: State) -> NodeIndex {
        let Trace {
            nodes,
            graph,
            calls,
            ..
        } = &mut self.trace;
        *nodes.entry(state).or_insert_with(|| {
            let first_call = calls.len() as u32;
            graph.add_node(Node {
                state,
                value: 0,
                is_base_case: false,
                visits: 0,
                first_call,
            })
        })
    }

    /// Returns the edge of the call with index `position` among those of `from`.
    fn find_edge(&mut self, from: NodeIndex, position: usize, to: NodeIndex) -> EdgeIndex {
        let graph = &mut self.trace.graph;
        if self.trace.method != Method::Plain {
            return graph.add_edge(from, to, Edge::default());
        }
        self.edges.resize(graph.node_count(), Vec::new());
        let known = &mut self.edges[from.index()];
        if position == known.len() {
            known.push(graph.add_edge(from, to, Edge::default()));
        }
        known[position]
    }

    fn begin(&mut self, node: NodeIndex, caller: Option<(u32, EdgeIndex)>) {
        let Trace {
            graph,
            calls,
            events,
            ..
        } = &mut self.trace;
        let depth = self.open.len() as u32;
        let began = events.len() as u32;
        graph[node].visits += 1;
        self.open.push((calls.len(), 0));
        calls.push(Call {
            node,
            caller,
            depth,
            outcome: Outcome::Expanded,
            end: 0,
            began,
            answered: 0,
            evaluated: 0,
        });
    }

    fn answer(&mut self, outcome: Outcome, value: i64) {
        let Trace {
            graph,
            calls,
            events,
            stats,
            ..
        } = &mut self.trace;
        let (index, _) = self.open.pop().expect("only an open call is answered");
        self.unevaluated
            .extend((!self.open.is_empty()).then_some(index));
        let end = calls.len() as u32;
        let call = &mut calls[index];
        (call.outcome, call.end, call.answered) = (outcome, end, events.len() as u32);
        graph[call.node].value = value;
        graph[call.node].is_base_case |= outcome == Outcome::BaseCase;
        *match outcome {
            Outcome::Expanded => &mut stats.expanded,
            Outcome::BaseCase => &mut stats.base_cases,
            Outcome::MemoHit => &mut stats.memo_hits,
        } += 1;
    }
}
