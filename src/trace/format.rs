use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Trace;
use crate::game::{Problem, Scoring};
use crate::solve::{Event, Method, Stats};

/// The version of `trace.json`. It changes when a field goes or changes its meaning.
pub const FORMAT: u32 = 1;

/// The contents of `trace.json`: a table of states, and events that index into it.
#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TraceFile<'a> {
    /// The version of this format.
    pub format: u32,
    /// The game's name on the command line.
    pub game: String,
    /// The options that vary its rules.
    pub settings: BTreeMap<String, usize>,
    /// The piles, from left to right.
    pub piles: Vec<i64>,
    /// What a value measures.
    pub scoring: Scoring,
    /// The method that ran.
    pub method: Method,
    /// The counts.
    pub stats: Stats,
    /// The names of the arguments of `dp`.
    pub arguments: Vec<String>,
    /// The label of each move, by its position in move order.
    pub move_labels: Vec<String>,
    /// The index of the state before the first move.
    pub start: u32,
    /// Every state, in the order in which the solver met them.
    pub states: Vec<StateRecord>,
    /// Everything that the solver did, in order.
    pub events: Cow<'a, [Event<u32>]>,
}

/// One state in `trace.json`.
#[derive(Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StateRecord {
    /// The arguments of `dp`.
    pub arguments: Vec<usize>,
    /// The mover's value.
    pub value: i64,
    /// Whether the base case answered it.
    pub base_case: bool,
    /// The moves that tie for best. A base case tries none, so it lists none.
    pub best_moves: Vec<usize>,
}

impl<'a> TraceFile<'a> {
    /// The stored form of a trace of this problem.
    pub fn new(problem: &Problem, trace: &'a Trace) -> Self {
        let about = problem.about();
        let graph = &trace.graph;
        let record = |node| {
            let tried = trace.moves(node).into_iter().map(|(edge, _)| &graph[edge]);
            let super::Node {
                state,
                value,
                is_base_case,
                ..
            } = graph[node];
            StateRecord {
                arguments: problem.arguments(state),
                value,
                base_case: is_base_case,
                best_moves: tried
                    .filter(|edge| edge.value == value)
                    .map(|edge| edge.choice)
                    .collect(),
            }
        };
        let moves = graph
            .edge_weights()
            .map(|edge| edge.choice + 1)
            .max()
            .unwrap_or(0);
        Self {
            format: FORMAT,
            game: about.id.to_owned(),
            settings: about
                .settings
                .iter()
                .map(|&(name, value)| (name.to_owned(), value))
                .collect(),
            piles: problem.piles().to_vec(),
            scoring: about.scoring,
            method: trace.method,
            stats: trace.stats,
            arguments: about.axes.iter().map(|axis| axis.name.to_owned()).collect(),
            move_labels: (0..moves)
                .map(|choice| problem.move_name(choice).label)
                .collect(),
            start: trace
                .node(problem.start())
                .map_or(0, |node| node.index() as u32),
            states: graph.node_indices().map(record).collect(),
            events: Cow::Borrowed(&trace.events),
        }
    }

    /// Writes it as one line of JSON. It streams, because the longest traces take 600 MB.
    pub fn write(&self, out: impl Write) -> io::Result<()> {
        write_json_line(out, self)
    }

    /// The JSON Schema of the format, generated from these types.
    pub fn schema() -> String {
        format!("{:#}\n", schemars::schema_for!(TraceFile).as_value())
    }
}

pub(super) fn write_json_line(output: impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut output = io::BufWriter::with_capacity(1 << 16, output);
    serde_json::to_writer(&mut output, value)?;
    output.write_all(b"\n")?;
    output.flush()
}
