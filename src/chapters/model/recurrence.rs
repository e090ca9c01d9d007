//! The `idea` section of a model: the subproblem, the recurrence, the base cases, and one subproblem in full.

use serde::Serialize;

use super::format_row_label;
use crate::Result;
use crate::game::State;
use crate::lesson::model_steps::is_reduced;
use crate::math::Formula;
use crate::messages::model::mark_docstring;
use crate::model::{IVERSON_BRACKET, Literal, ModelProblem, StateKind};
use crate::outline::{Block, Draft};
use crate::solve::{NO_VALUE, Notation, Objective, Recurrence};

const MAX_BASE_CASE_EXAMPLES: usize = 4;
const MAX_WORKED_CHOICES: usize = 6;

#[derive(Serialize)]
pub(super) struct RecurrenceFacts {
    function: String,
    arguments: Vec<String>,
    signature: String,
    subproblem: Option<String>,
    start: Start,
    objective: &'static str,
    #[serde(skip)]
    formulas: Vec<Formula>,
    has_iverson_bracket: bool,
    /// Whether a state gets its value from an empty set of choices.
    has_dead_end: bool,
    formula_case_count: usize,
    base_cases: BaseCases,
    /// The infinite value, if it marks the subproblems that have no solution.
    infinity: Option<String>,
    worked: WorkedState,
}

#[derive(Serialize)]
struct Start {
    name: String,
    is_entry: bool,
}

#[derive(Serialize)]
struct BaseCases {
    count: usize,
    examples: Vec<String>,
}

/// The first state that has a choice to make, or else the first that makes a call.
#[derive(Default, Serialize)]
struct WorkedState {
    name: String,
    value: String,
    is_true: bool,
    is_reduced: bool,
    /// Whether `objective` describes how its choices give its value.
    is_combined: bool,
    objective: &'static str,
    choice_count: usize,
    /// The first few choices, and the first best one.
    choices: Vec<WorkedChoice>,
}

#[derive(Serialize)]
struct WorkedChoice {
    label: String,
    evaluation: String,
    is_used: bool,
    is_best: bool,
}

impl WorkedState {
    fn new(problem: &ModelProblem, state: State) -> Self {
        let (objective, choice_count) =
            (problem.get_objective(state), problem.count_actions(state));
        let is_best = |action| problem.is_best_action(state, action) && choice_count > 1;
        let first_best = (0..choice_count).find(|&action| is_best(action));
        let create_choice = |action| WorkedChoice {
            label: format_row_label(problem, state, action),
            evaluation: problem.format_evaluation(state, action),
            is_used: problem.get_action_code(state, action) != NO_VALUE,
            is_best: is_best(action),
        };
        Self {
            name: problem.format_state(state),
            value: problem.format_value(problem.get_code(state)),
            is_true: *problem.get_value(state) == Literal::Bool(true),
            is_reduced: objective == Objective::Count && is_reduced(problem, state),
            is_combined: choice_count > 1
                && problem.is_objective_known(state)
                && !problem.is_fallback(state),
            objective: objective.get_name(),
            choice_count,
            choices: (0..choice_count)
                .filter(|&action| action < MAX_WORKED_CHOICES || Some(action) == first_best)
                .map(create_choice)
                .collect(),
        }
    }
}

impl RecurrenceFacts {
    pub fn new(problem: &ModelProblem) -> Self {
        let function = problem.get_model().get_memoised_function();
        let arguments: Vec<_> = function
            .parameters
            .iter()
            .map(|parameter| parameter.name.to_string())
            .collect();
        let start = problem.get_initial_state();
        let iter_states = |kind| {
            problem
                .iter_states()
                .filter(move |&state| problem.get_kind(state) == kind)
        };
        let mut base_cases: Vec<_> = iter_states(StateKind::BaseCase)
            .chain(iter_states(StateKind::DeadEnd))
            .collect();
        base_cases.sort_by_key(|&state| problem.get_table_layout().locate(state));
        let format_equation = |state| {
            format!(
                "{} = {}",
                problem.format_state(state),
                problem.format_value(problem.get_code(state))
            )
        };
        let worked = (iter_states(StateKind::Recursive)
            .find(|&state| problem.count_actions(state) > 1))
        .or_else(|| iter_states(StateKind::Recursive).next());
        let objective = problem.get_common_objective();
        let infeasible_value = match objective {
            Some(Objective::Minimize) => Some(Literal::Float(f64::INFINITY)),
            Some(Objective::Maximize) => Some(Literal::Float(f64::NEG_INFINITY)),
            _ => None,
        };
        let formulas = problem.get_model().derive_formula().unwrap_or_default();
        Self {
            function: function.get_short_name().to_owned(),
            signature: format!("{}({})", function.get_short_name(), arguments.join(", ")),
            arguments,
            subproblem: function.docstring.as_deref().map(mark_docstring),
            start: Start {
                name: problem.format_state(start),
                is_entry: problem.get_kind(start) == StateKind::Entry,
            },
            objective: objective.map_or("mixed", Objective::get_name),
            has_iverson_bracket: formulas
                .iter()
                .any(|formula| formula.source.contains(IVERSON_BRACKET)),
            has_dead_end: iter_states(StateKind::DeadEnd).next().is_some(),
            formula_case_count: formulas.len(),
            formulas,
            base_cases: BaseCases {
                count: base_cases.len(),
                examples: base_cases
                    .into_iter()
                    .take(MAX_BASE_CASE_EXAMPLES)
                    .map(format_equation)
                    .collect(),
            },
            infinity: infeasible_value
                .filter(|value| {
                    problem
                        .iter_states()
                        .any(|state| problem.get_value(state) == value)
                })
                .map(|value| value.format_abridged()),
            worked: worked
                .map(|state| WorkedState::new(problem, state))
                .unwrap_or_default(),
        }
    }

    pub fn write(&self, draft: &mut Draft) -> Result<()> {
        draft.begin_section("idea")?;
        draft.begin_subsection("subproblem")?;
        draft.add_text("subproblem")?;
        draft.begin_subsection("recurrence")?;
        draft.add_text("recurrence")?;
        if !self.formulas.is_empty() {
            draft.add(Block::Formulas(self.formulas.clone()));
        }
        draft.add_text("base_cases")?;
        if self.worked.choices.is_empty() {
            return Ok(());
        }
        draft.begin_subsection("worked")?;
        draft.add_text("worked")?;
        let choices = self.worked.choices.iter().enumerate();
        draft.add_table(
            "worked_table",
            choices
                .filter(|(_, choice)| choice.is_best)
                .map(|(row, _)| row)
                .collect(),
        )?;
        draft.add_text("worked_result")
    }
}
