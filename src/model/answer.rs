//! A model's value and one optimal solution, without the rest of its states.

use serde::Serialize;

use super::graph::{Graph, GraphBuilder, StateKind};
use super::{Input, Literal, Model, SourceError};
use crate::Result;
use crate::game::State;
use crate::solve::{Objective, Solution};

/// The most states in a solution, each counted as often as it is used.
pub(super) const MAX_SOLUTION_STEPS: usize = 2_000_000;

/// The result of [`Model::solve`].
#[derive(Clone, Debug)]
pub struct Answer {
    /// What the entry point returns. An infinite value means that there is no solution.
    pub value: Literal,
    /// The choices of one optimal solution, in pre-order. A count has none, nor has a problem without a solution.
    pub choices: Vec<Choice>,
    /// Whether the solution has more choices than `choices`.
    pub is_truncated: bool,
    /// Why the choices are unknown, if they are. Finding them runs each state's code again, which fails if the
    /// model has since changed the data that it reads. `choices` is then empty, and `is_truncated` is set.
    pub reconstruction_error: Option<String>,
}

/// One choice of a solution.
#[derive(Clone, Debug, Serialize)]
pub struct Choice {
    /// The call that makes it, such as `dp(6)`.
    pub state: String,
    /// That call's arguments.
    pub arguments: Vec<Literal>,
    /// Its label, such as `coin = 3`. It is empty where the code gives it no name.
    pub label: String,
    /// That call's value.
    pub value: Literal,
    /// The number of choices above it in the solution.
    pub depth: usize,
    /// The calls that it needs the values of.
    pub subproblems: Vec<String>,
}

impl Model {
    /// Computes the value on `input`, and up to `max_choices` choices of a solution. No trace is kept.
    pub fn solve(&self, input: &Input, max_choices: usize) -> Result<Answer> {
        let definition = &*self.definition;
        // The machine is freed before the choices are formatted.
        let (value, graph, solution, is_truncated, error) =
            self.run(input, true, |machine, recording| {
                let value = machine.heap.export(recording.result)?;
                let mut builder = GraphBuilder::new(
                    machine,
                    &definition.program,
                    definition.style,
                    &recording,
                    true,
                )?;
                let (mut error, mut choice_count, mut is_truncated) =
                    (None::<SourceError>, 0, false);
                let solution =
                    Solution::build(State(0, 0), MAX_SOLUTION_STEPS, |State(index, _)| {
                        error = error.take().or_else(|| builder.expand_state(index).err());
                        let action = self
                            .choose_action(&builder.graph, index)
                            .filter(|_| error.is_none())?;
                        is_truncated |= choice_count == max_choices;
                        choice_count += usize::from(!is_truncated);
                        (!is_truncated).then(|| {
                            (
                                action,
                                list_subproblems(&builder.graph, index, action).into_iter(),
                            )
                        })
                    });
                let solution = solution.filter(|_| error.is_none());
                Ok((value, builder.graph, solution, is_truncated, error))
            })?;
        Ok(Answer {
            value,
            is_truncated: is_truncated || solution.is_none(),
            reconstruction_error: error.map(|error| error.into_error(&definition.file).to_string()),
            choices: solution
                .map_or_else(Vec::new, |solution| self.list_choices(&graph, &solution)),
        })
    }

    /// A function that selects among nothing, such as a factorial, has no solution to reconstruct.
    pub(super) fn choose_action(&self, graph: &Graph, state: usize) -> Option<usize> {
        let entry = &graph.states[state];
        let is_selection = entry
            .objective
            .is_some_and(|objective| objective != Objective::Formula);
        graph.choose_action(state).filter(|_| {
            is_selection
                || self.definition.style.has_selection
                || matches!(entry.value, Literal::Bool(_))
        })
    }

    /// An argument that is a whole collection of the input is shown by the name of its parameter.
    pub(super) fn format_state(&self, graph: &Graph, state: usize) -> String {
        let (entry, function) = (&graph.states[state], self.get_memoised_function());
        if entry.kind == StateKind::Entry {
            return format!("{}(…)", self.get_entry_function().get_short_name());
        }
        let name = function.get_short_name();
        let mut text = String::with_capacity(name.len() + 8 * entry.arguments.len() + 2);
        text.extend([name, "("]);
        for (index, argument) in entry.arguments.iter().enumerate() {
            if index > 0 {
                text.push(',');
            }
            match graph.is_constant_collection.get(index) {
                Some(true) => text += &function.parameters[index].name,
                _ => text += &argument.format_abridged(),
            }
        }
        text + ")"
    }

    pub(super) fn list_choices(&self, graph: &Graph, solution: &Solution) -> Vec<Choice> {
        let steps = solution
            .steps
            .iter()
            .filter_map(|step| Some((step, step.action?)));
        let create_choice = |(step, action): (&crate::solve::SolutionStep, usize)| {
            let state = &graph.states[step.state.0];
            let action = &graph.actions[state.actions.start + action];
            Choice {
                state: self.format_state(graph, step.state.0),
                arguments: state.arguments.clone(),
                label: graph.texts[action.label as usize].clone(),
                value: state.value.clone(),
                depth: step.depth,
                subproblems: graph
                    .get_operands(action)
                    .iter()
                    .map(|&operand| self.format_state(graph, operand as usize))
                    .collect(),
            }
        };
        steps.map(create_choice).collect()
    }
}

pub(super) fn list_subproblems(graph: &Graph, state: usize, action: usize) -> Vec<State> {
    let action = &graph.actions[graph.states[state].actions.start + action];
    graph
        .get_operands(action)
        .iter()
        .map(|&operand| State(operand as usize, 0))
        .collect()
}
