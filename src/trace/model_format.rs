//! `trace.json` for a model: format 2.

use std::io::{self, Write};

use schemars::JsonSchema;
use serde::Serialize;

use super::Trace;
use super::format::write_json_line;
use crate::game::State;
use crate::model::{Input, Literal, ModelProblem};
use crate::solve::{Event, Method, NO_VALUE, Notation, Recurrence, Stats};

/// The version of a model's `trace.json`. Format 1 is that of the games.
pub const MODEL_FORMAT: u32 = 2;

/// The contents of a model's `trace.json`: a table of states with their choices, and events that index into it.
#[derive(Serialize, JsonSchema)]
pub struct ModelTraceFile<'a> {
    /// The version of this format.
    format: u32,
    /// The model's name.
    problem: &'a str,
    /// The value of each parameter.
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
    input: &'a Input,
    /// What the entry point returns; null where there is no solution.
    #[schemars(with = "serde_json::Value")]
    value: &'a Literal,
    /// The method that ran.
    method: Method,
    /// The counts.
    stats: Stats,
    /// The name of the memoised function.
    function: &'a str,
    /// The names of its arguments.
    arguments: Vec<&'a str>,
    /// The index of the state whose value is the answer.
    start: usize,
    /// Every state. The indices are the same for every method.
    states: Vec<ModelStateRecord<'a>>,
    /// Everything that the solver did, in order.
    #[schemars(with = "Vec<ModelEvent>")]
    events: EventList<'a>,
}

/// One state.
#[derive(Serialize, JsonSchema)]
struct ModelStateRecord<'a> {
    /// The call, such as `dp(6)`.
    name: String,
    /// Its arguments; none for the entry point.
    #[schemars(with = "Vec<serde_json::Value>")]
    arguments: &'a [Literal],
    /// Its value; null for infinity.
    #[schemars(with = "serde_json::Value")]
    value: &'a Literal,
    /// `min`, `max`, `sum`, `any`, `win_lose` or `formula`; null for a base case.
    objective: Option<&'static str>,
    /// The line that returns its value.
    line: u32,
    /// Its choices, in the order of evaluation.
    choices: Vec<ChoiceRecord>,
}

/// One choice of a state.
#[derive(Serialize, JsonSchema)]
struct ChoiceRecord {
    /// Its label; may be empty.
    label: String,
    /// The index of each state that it asks for, in order.
    subproblems: Vec<usize>,
    /// Its expression, such as `1 + dp(5)`; may be empty.
    expression: String,
    /// Its value; null for infinity, or if the code does not use it.
    #[schemars(with = "serde_json::Value")]
    value: Option<Literal>,
    /// Whether the code uses its subproblems' values.
    is_used: bool,
    /// The line that computes its value.
    line: u32,
}

/// One step of the solver. `state` and `to` are indices into the states, and `choice` into that state's choices.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "event", rename_all = "snake_case")]
enum ModelEvent {
    /// A call begins, or the table method turns to a cell.
    Visit { state: usize },
    /// The call returns without a recursive call.
    BaseCase { state: usize },
    /// The value is read from the memo, or from the table.
    MemoHit { state: usize },
    /// A choice asks for a subproblem.
    Transition {
        state: usize,
        choice: u32,
        to: usize,
    },
    /// A choice gets its value. It improves the result if it is the first, better than the best, or part of a sum.
    Choice {
        state: usize,
        choice: u32,
        improves: bool,
    },
    /// The state's value goes into the memo or the table.
    Store { state: usize },
    /// Plain recursion returns the state's value without keeping it.
    Return { state: usize },
}

/// Serialises a trace's events without a copy of them.
struct EventList<'a>(&'a Trace);

impl Serialize for EventList<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let get_index = |node: u32| self.0.graph[petgraph::graph::NodeIndex::from(node)].state.0;
        serializer.collect_seq(
            self.0
                .events
                .iter()
                .map(|event| match event.renamed(get_index) {
                    Event::Visit { state } => ModelEvent::Visit { state },
                    Event::BaseCase { state, .. } => ModelEvent::BaseCase { state },
                    Event::MemoHit { state, .. } => ModelEvent::MemoHit { state },
                    Event::Transition {
                        state, choice, to, ..
                    } => ModelEvent::Transition { state, choice, to },
                    Event::NewBest { state, choice, .. } => ModelEvent::Choice {
                        state,
                        choice,
                        improves: true,
                    },
                    Event::NoBetter { state, choice, .. } => ModelEvent::Choice {
                        state,
                        choice,
                        improves: false,
                    },
                    Event::Store { state, .. } => ModelEvent::Store { state },
                    Event::Return { state, .. } => ModelEvent::Return { state },
                }),
        )
    }
}

impl<'a> ModelTraceFile<'a> {
    /// Creates the stored form of `trace`, which must be a trace of `problem`.
    pub fn new(problem: &'a ModelProblem, trace: &'a Trace) -> Self {
        let create_choice = |state: State, action: usize| {
            let code = problem.get_action_code(state, action);
            ChoiceRecord {
                label: problem.format_label(state, action),
                subproblems: problem
                    .create_transition(state, action)
                    .subproblems
                    .iter()
                    .map(|subproblem| subproblem.0)
                    .collect(),
                expression: problem.format_expression(state, action),
                value: (code != NO_VALUE).then(|| problem.decode_value(code)),
                is_used: code != NO_VALUE,
                line: problem.get_action_line(state, action),
            }
        };
        let create_state = |state: State| ModelStateRecord {
            name: problem.format_state(state),
            arguments: problem.get_arguments(state),
            value: problem.get_value(state),
            objective: (problem.count_actions(state) > 0)
                .then(|| problem.get_objective(state).get_name()),
            line: problem.get_return_line(state),
            choices: (0..problem.count_actions(state))
                .map(|action| create_choice(state, action))
                .collect(),
        };
        let function = problem.get_model().get_memoised_function();
        Self {
            format: MODEL_FORMAT,
            problem: problem.get_model().get_name(),
            input: problem.get_input(),
            value: problem.get_answer(),
            method: trace.method,
            stats: trace.stats,
            function: function.get_short_name(),
            arguments: function
                .parameters
                .iter()
                .map(|parameter| &*parameter.name)
                .collect(),
            start: problem.get_initial_state().0,
            states: problem.iter_states().map(create_state).collect(),
            events: EventList(trace),
        }
    }

    /// Writes it as one line of JSON.
    pub fn write(&self, output: impl Write) -> io::Result<()> {
        write_json_line(output, self)
    }

    /// Returns the JSON Schema of the format, which is generated from these types.
    pub fn schema() -> String {
        format!("{:#}\n", schemars::schema_for!(ModelTraceFile).as_value())
    }
}
