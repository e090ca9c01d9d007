//! A model with one input, as a recurrence.

use std::borrow::Cow;

use super::answer::{MAX_SOLUTION_STEPS, list_subproblems};
use super::arrangement::{Arrangement, TableOrder};
use super::graph::{ActionEntry, Graph, GraphBuilder, StateEntry, StateKind, fill_form};
use super::values::ValueCodec;
use super::{Choice, Input, Literal, Model};
use crate::game::State;
use crate::solve::{
    self, Event, MAX_CALLS, Method, NO_VALUE, Notation, Objective, Recurrence, Solution,
    TableLayout, Transition,
};
use crate::{Error, Result};

/// Every state that a model reaches on one input, with its choices. Its states are `State(index, 0)`.
pub struct ModelProblem {
    model: Model,
    input: Input,
    answer: Literal,
    graph: Graph,
    codec: ValueCodec,
    state_codes: Vec<i64>,
    /// The objective of every state that has one, if they agree.
    objective: Option<Objective>,
    layout: TableLayout,
    table_order: TableOrder,
    table_states: Vec<u32>,
}

impl ModelProblem {
    /// Runs `model`, and records each state's choices, unless it makes more than [`MAX_CALLS`] calls.
    pub fn new(model: &Model, input: Input) -> Result<Self> {
        let definition = &*model.definition;
        let recorded = model.run(&input, false, |machine, recording| {
            let answer = machine.heap.export(recording.result)?;
            if machine.memo.get_state_count() > MAX_CALLS {
                return Ok(None);
            }
            let mut builder = GraphBuilder::new(
                machine,
                &definition.program,
                definition.style,
                &recording,
                false,
            )?;
            let mut index = 0;
            while index < builder.graph.states.len() && builder.graph.calls.len() < MAX_CALLS {
                builder.expand_state(index)?;
                index += 1;
            }
            Ok((builder.graph.calls.len() < MAX_CALLS).then_some((answer, builder.graph)))
        })?;
        let (answer, mut graph) =
            recorded.ok_or_else(|| Self::create_call_limit_error(&input, Method::Memo))?;

        let parameters = &model.get_memoised_function().parameters;
        let names: Vec<&str> = parameters
            .iter()
            .map(|parameter| &*parameter.name)
            .collect();
        let is_constant_collection =
            Arrangement::new(&graph, &names).list_constant_collections(parameters.len());
        graph.is_constant_collection = is_constant_collection;
        let arrangement = Arrangement::new(&graph, &names);
        let layout = arrangement.create_layout(|state| model.format_state(&graph, state));
        let (table_order, table_states) = arrangement
            .find_order()
            .unwrap_or((TableOrder::Completion, Vec::new()));
        let action_values = graph
            .actions
            .iter()
            .filter_map(|action| action.value.as_ref());
        let codec = ValueCodec::new(
            graph
                .states
                .iter()
                .map(|state| &state.value)
                .chain(action_values),
        );
        let mut problem = Self {
            state_codes: graph
                .states
                .iter()
                .map(|state| codec.encode(&state.value))
                .collect(),
            objective: find_common_objective(&graph),
            model: model.clone(),
            input,
            answer,
            graph,
            codec,
            layout,
            table_order,
            table_states,
        };
        if problem.table_states.is_empty() {
            let mut states = Vec::new();
            solve::run(&problem, Method::Memo, |event| {
                if let Event::BaseCase { state, .. } | Event::Store { state, .. } = event {
                    states.push(state.0 as u32);
                }
            });
            problem.table_states = states;
        }
        Ok(problem)
    }

    fn create_call_limit_error(input: &Input, method: Method) -> Error {
        let instead = if method == Method::Plain {
            "the memo, "
        } else {
            ""
        };
        Error::LimitExceeded {
            parameter: "input",
            value: input.format_abridged(),
            limit: MAX_CALLS as u64,
            unit: format!("traced calls with the {} method", method.name()),
            remedy: Some(format!(
                "use {instead}a smaller input, or only solve, which with no `method` keeps no trace"
            )),
        }
    }

    /// Returns its model.
    pub fn get_model(&self) -> &Model {
        &self.model
    }

    /// Returns its input.
    pub fn get_input(&self) -> &Input {
        &self.input
    }

    /// Returns what the entry point returns, which need not be the value of the initial state.
    pub fn get_answer(&self) -> &Literal {
        &self.answer
    }

    /// Returns a state's arguments. The entry point, where it is the initial state, has none.
    pub fn get_arguments(&self, state: State) -> &[Literal] {
        &self.get_entry(state).arguments
    }

    /// Returns a state's value.
    pub fn get_value(&self, state: State) -> &Literal {
        &self.get_entry(state).value
    }

    /// Returns the value that a number in an event or a trace stands for.
    pub fn decode_value(&self, code: i64) -> Literal {
        self.codec.decode(code)
    }

    /// Returns one optimal solution, which takes the first best choice of each state. For a count, or where there
    /// is no solution, it is the initial state alone.
    pub fn find_solution(&self) -> Solution {
        let choose = |State(state, _)| {
            let action = self.model.choose_action(&self.graph, state)?;
            Some((
                action,
                list_subproblems(&self.graph, state, action).into_iter(),
            ))
        };
        let initial_state = self.get_initial_state();
        Solution::build(initial_state, MAX_SOLUTION_STEPS, choose)
            .unwrap_or_else(|| Solution::from_path([(initial_state, None)].into_iter()))
    }

    /// Returns the choices of `solution`, which must be one of this problem's.
    pub fn list_choices(&self, solution: &Solution) -> Vec<Choice> {
        self.model.list_choices(&self.graph, solution)
    }

    /// Returns the objective of every state that has a choice to make; `None` if they differ, as in minimax.
    pub fn get_common_objective(&self) -> Option<Objective> {
        self.objective
    }

    /// Whether the run shows which objective `state` has. It does not where all its choices have one value.
    pub(crate) fn is_objective_known(&self, state: State) -> bool {
        self.get_entry(state).objective.is_some()
            || matches!(
                self.objective,
                Some(Objective::Minimize | Objective::Maximize)
            )
    }

    /// Whether the code discards the result of every call that `state` makes, and returns a constant.
    pub(crate) fn is_fallback(&self, state: State) -> bool {
        let mut calling_actions = (0..self.count_actions(state))
            .filter(|&action| !self.get_action(state, action).calls.is_empty())
            .peekable();
        calling_actions.peek().is_some()
            && calling_actions.all(|action| self.get_action_code(state, action) == NO_VALUE)
    }

    /// Returns an action's expression, as in `1 + dp(5)`; empty if that is too long or not arithmetic.
    pub fn format_expression(&self, state: State, action: usize) -> String {
        self.fill_action_form(state, action, |subproblem| self.format_state(subproblem))
    }

    fn fill_action_form(
        &self,
        state: State,
        action: usize,
        format_subproblem: impl Fn(State) -> String,
    ) -> String {
        let first_call = i64::from(self.get_action(state, action).calls.start);
        fill_form(self.get_form(state, action), |offset| {
            format_subproblem(State(
                self.graph.calls[(first_call + offset) as usize].0 as usize,
                0,
            ))
        })
    }

    fn get_entry(&self, state: State) -> &StateEntry {
        &self.graph.states[state.0]
    }

    fn get_action(&self, state: State, action: usize) -> &ActionEntry {
        &self.graph.actions[self.get_entry(state).actions.start + action]
    }

    pub(crate) fn iter_states(&self) -> impl ExactSizeIterator<Item = State> + Clone + use<> {
        (0..self.graph.states.len()).map(|index| State(index, 0))
    }

    pub(crate) fn get_kind(&self, state: State) -> StateKind {
        self.get_entry(state).kind
    }

    pub(crate) fn get_code(&self, state: State) -> i64 {
        self.state_codes[state.0]
    }

    /// Returns the action's value, or [`NO_VALUE`].
    pub(crate) fn get_action_code(&self, state: State, action: usize) -> i64 {
        self.get_action(state, action)
            .value
            .as_ref()
            .map_or(NO_VALUE, |value| self.codec.encode(value))
    }

    pub(crate) fn list_special_codes(&self) -> Vec<i64> {
        self.codec.list_special_codes()
    }

    /// Returns the action's expression, in which `{N}` stands for the subproblem at offset N from its first.
    pub(crate) fn get_form(&self, state: State, action: usize) -> &str {
        &self.graph.texts[self.get_action(state, action).form as usize]
    }

    /// Whether the action has a label other than the source text of its call.
    pub(crate) fn is_named(&self, state: State, action: usize) -> bool {
        let action = self.get_action(state, action);
        !action.is_source_text && !self.graph.texts[action.label as usize].is_empty()
    }

    pub(crate) fn get_table_order(&self) -> &TableOrder {
        &self.table_order
    }

    pub(crate) fn get_return_line(&self, state: State) -> u32 {
        self.get_entry(state).return_line
    }

    pub(crate) fn get_action_line(&self, state: State, action: usize) -> u32 {
        self.get_action(state, action).line
    }

    /// Returns the line of the call with this `index` among those that `state` makes.
    pub(crate) fn get_call_line(&self, state: State, index: usize) -> u32 {
        self.graph.calls[self.get_action(state, 0).calls.start as usize + index].1
    }

    pub(crate) fn get_table_layout(&self) -> &TableLayout {
        &self.layout
    }

    /// Whether the action gives the state its value. In a losing or false state, none does.
    pub(crate) fn is_best_action(&self, state: State, action: usize) -> bool {
        let is_failure =
            self.get_value(state).is_infinite() || *self.get_value(state) == Literal::Bool(false);
        !is_failure
            && !self.get_action(state, action).is_opaque
            && self.get_objective(state).is_selective()
            && self.get_action_code(state, action) == self.get_code(state)
    }

    /// Returns an action's expression, operands and value, as in `1 + dp(5) = 1 + 2 = 3`.
    pub(crate) fn format_evaluation(&self, state: State, action: usize) -> String {
        let arithmetic =
            self.format_arithmetic(state, action, 0, self.get_action_code(state, action));
        match self.format_expression(state, action) {
            expression if expression.is_empty() || expression == arithmetic => arithmetic,
            expression => format!("{expression} = {arithmetic}"),
        }
    }
}

/// The entry point's own objective, as in a maximum over all starts, does not count.
fn find_common_objective(graph: &Graph) -> Option<Objective> {
    let states = graph
        .states
        .iter()
        .filter(|state| state.kind != StateKind::Entry);
    let mut objectives = states
        .filter_map(|state| state.objective)
        .filter(|&objective| objective != Objective::Formula);
    let first = objectives.next().unwrap_or(Objective::Formula);
    objectives.try_fold(first, |common, objective| match (common, objective) {
        (Objective::Any, Objective::WinLose) | (Objective::WinLose, Objective::Any) => {
            Some(Objective::Any)
        }
        _ => (common == objective).then_some(common),
    })
}

impl Recurrence for ModelProblem {
    fn get_initial_state(&self) -> State {
        State(0, 0)
    }

    fn evaluate_base_case(&self, state: State) -> Option<i64> {
        self.get_entry(state)
            .actions
            .is_empty()
            .then(|| self.get_code(state))
    }

    fn is_base_case_memoised(&self) -> bool {
        true
    }

    fn get_objective(&self, state: State) -> Objective {
        match (self.get_entry(state).objective, self.objective) {
            (Some(Objective::WinLose), Some(Objective::Any)) => Objective::Any,
            (Some(objective), _)
            | (None, Some(objective @ (Objective::Minimize | Objective::Maximize))) => objective,
            // All of its choices have the same value.
            (None, _) => Objective::Maximize,
        }
    }

    fn count_actions(&self, state: State) -> usize {
        self.get_entry(state).actions.len()
    }

    fn count_subproblems(&self, state: State) -> usize {
        self.graph.actions[self.get_entry(state).actions.clone()]
            .iter()
            .map(|action| action.calls.len())
            .sum()
    }

    fn create_transition(&self, state: State, action: usize) -> Transition {
        let calls = self.get_action(state, action).calls.clone();
        let subproblems = calls
            .map(|call| State(self.graph.calls[call as usize].0 as usize, 0))
            .collect();
        Transition {
            subproblems,
            ..Transition::default()
        }
    }

    /// The model's own code has computed it, from the same subproblems.
    fn evaluate_transition(&self, state: State, action: usize, _: &Transition, _: i64) -> i64 {
        self.get_action_code(state, action)
    }

    fn evaluate_state(&self, state: State, best: i64) -> i64 {
        debug_assert!(
            !self.get_objective(state).is_selective() || best == self.get_code(state),
            "the best choice must have the state's value"
        );
        self.get_code(state)
    }

    fn iter_table_states(&self) -> Box<dyn Iterator<Item = State> + '_> {
        Box::new(
            self.table_states
                .iter()
                .map(|&index| State(index as usize, 0)),
        )
    }
}

impl Notation for ModelProblem {
    fn format_state(&self, state: State) -> String {
        self.model.format_state(&self.graph, state.0)
    }

    fn format_value(&self, value: i64) -> String {
        if value == NO_VALUE {
            "not used".into()
        } else {
            self.codec.decode(value).format_abridged()
        }
    }

    fn is_finite(&self, value: i64) -> bool {
        !self.codec.decode(value).is_infinite()
    }

    fn is_best(&self, state: State, action: usize, _: i64, _: i64) -> bool {
        self.is_best_action(state, action)
    }

    fn format_label(&self, state: State, action: usize) -> String {
        match &*self.graph.texts[self.get_action(state, action).label as usize] {
            "" if self.get_action(state, action).calls.is_empty() && self.is_fallback(state) => {
                "otherwise".into()
            }
            "" if self.count_actions(state) > 1 => format!("choice {}", action + 1),
            label => label.to_owned(),
        }
    }

    /// An edge to `dp(2,3)` gains nothing from the label `dp(i + 1, j)`.
    fn format_action(&self, state: State, action: usize) -> String {
        if self.is_named(state, action) {
            self.format_label(state, action)
        } else {
            String::new()
        }
    }

    fn format_arithmetic(&self, state: State, action: usize, _: i64, value: i64) -> String {
        let (operands, value) = (
            self.fill_action_form(state, action, |subproblem| {
                self.format_value(self.get_code(subproblem))
            }),
            self.format_value(value),
        );
        if operands.is_empty() || operands == value {
            value
        } else {
            format!("{operands} = {value}")
        }
    }

    fn create_limit_error(&self, method: Method) -> Error {
        Self::create_call_limit_error(&self.input, method)
    }

    fn get_layout(&self) -> Cow<'_, TableLayout> {
        Cow::Borrowed(&self.layout)
    }
}
