//! The states of one run of a model, each with its choices.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::bytecode::Program;
use super::choices::{ChoiceFinder, ChoiceStyle, RecordedChoice};
use super::ir::{BinaryOperator, Comparator, UnaryOperator};
use super::runtime::{Heap, Machine, Operation, Recording, Value};
use super::{Literal, SourceError};
use crate::solve::Objective;
use crate::words::is_unprintable;

/// An expression with more operators and operands than this is not written out.
const MAX_FORM_SIZE: usize = 24;
const MAX_LABEL_CHARACTERS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StateKind {
    BaseCase,
    /// Its loop over choices finds none.
    DeadEnd,
    Recursive,
    /// The entry point, unless that makes exactly one call. A repeated call is a memo hit, as in CPython.
    Entry,
}

pub struct StateEntry {
    pub arguments: Vec<Literal>,
    pub value: Literal,
    pub kind: StateKind,
    pub objective: Option<Objective>,
    pub actions: std::ops::Range<usize>,
    pub return_line: u32,
}

pub struct ActionEntry {
    /// Indices into `Graph::calls`, and into `Graph::operands`.
    pub calls: std::ops::Range<u32>,
    pub operands: std::ops::Range<u32>,
    /// Indices into `Graph::texts`. In a form, `{N}` stands for the call at offset N from `calls.start`.
    pub label: u32,
    pub form: u32,
    /// Whether the label is the source text of a call, and so says nothing that the subproblem does not.
    pub is_source_text: bool,
    /// Whether the recording does not show which calls give its value, so that no solution may go through it.
    pub is_opaque: bool,
    pub value: Option<Literal>,
    pub line: u32,
}

#[derive(Default)]
pub struct Graph {
    /// The initial state is the first.
    pub states: Vec<StateEntry>,
    pub actions: Vec<ActionEntry>,
    /// The state and the line of each call.
    pub calls: Vec<(u32, u32)>,
    /// The states whose values each action uses.
    pub operands: Vec<u32>,
    pub texts: IndexSet<String, FxBuildHasher>,
    /// For each argument, whether it is the same collection in every state. Empty if that is not known.
    pub is_constant_collection: Vec<bool>,
}

impl Graph {
    /// Returns the index, within its state, of the action that a solution takes.
    pub fn choose_action(&self, state: usize) -> Option<usize> {
        let state = &self.states[state];
        let is_failure = state.value.is_infinite()
            || state.value == Literal::Bool(false) && state.objective != Some(Objective::WinLose);
        let is_best = |action: &ActionEntry| {
            let value = action.value.as_ref().filter(|_| !action.is_opaque);
            value.is_some_and(|value| value.compare(&state.value).is_eq())
        };
        let position = self.actions[state.actions.clone()].iter().position(is_best);
        position.filter(|_| !is_failure && state.objective.is_none_or(Objective::is_selective))
    }

    pub fn get_operands(&self, action: &ActionEntry) -> &[u32] {
        &self.operands[action.operands.start as usize..action.operands.end as usize]
    }
}

/// Adds states to a graph as their choices are asked for.
pub struct GraphBuilder<'a, 'p> {
    machine: &'a mut Machine<'p>,
    program: &'a Program,
    style: ChoiceStyle,
    /// Whether to keep only the action that a solution takes, without its calls or its form.
    is_solution_only: bool,
    pub graph: Graph,
    /// The memo's number for each state of the graph that is still to be expanded.
    pending: Vec<Option<u32>>,
    /// For each state of the memo, 1 more than its index in the graph, or 0.
    indices: Vec<u32>,
}

impl<'a, 'p> GraphBuilder<'a, 'p> {
    /// `recording` is that of the entry point.
    pub fn new(
        machine: &'a mut Machine<'p>,
        program: &'a Program,
        style: ChoiceStyle,
        recording: &Recording,
        is_solution_only: bool,
    ) -> Result<Self, SourceError> {
        let mut builder = Self {
            indices: vec![0; machine.memo.get_state_count()],
            machine,
            program,
            style,
            is_solution_only,
            graph: Graph::default(),
            pending: Vec::new(),
        };
        match &recording.calls[..] {
            [call] => _ = builder.add_state(call.state)?,
            _ => {
                let value = builder.machine.heap.export(recording.result)?;
                builder.push_state(Vec::new(), value, None);
                builder.add_actions(0, recording)?;
                builder.graph.states[0].kind = StateKind::Entry;
            }
        }
        Ok(builder)
    }

    fn push_state(&mut self, arguments: Vec<Literal>, value: Literal, memo_state: Option<u32>) {
        self.graph.states.push(StateEntry {
            arguments,
            value,
            kind: StateKind::BaseCase,
            objective: None,
            actions: 0..0,
            return_line: 0,
        });
        self.pending.push(memo_state);
    }

    fn add_state(&mut self, memo_state: usize) -> Result<u32, SourceError> {
        if self.indices[memo_state] == 0 {
            self.indices[memo_state] = self.graph.states.len() as u32 + 1;
            let Machine { heap, memo, .. } = &*self.machine;
            let mut arguments = Vec::with_capacity(
                self.program.functions[self.program.memoised]
                    .parameter_count
                    .into(),
            );
            for argument in memo.iter_arguments(memo_state) {
                arguments.push(heap.export(argument)?);
            }
            self.push_state(
                arguments,
                heap.export(memo.get_value(memo_state))?,
                Some(memo_state as u32),
            );
        }
        Ok(self.indices[memo_state] - 1)
    }

    /// Adds the actions of the state with this index, unless it has them.
    pub fn expand_state(&mut self, index: usize) -> Result<(), SourceError> {
        if let Some(memo_state) = self.pending[index].take() {
            let recording = self.machine.record_state(memo_state as usize)?;
            self.add_actions(index, &recording)?;
            self.machine.recycle_recording(recording);
        }
        Ok(())
    }

    fn add_actions(&mut self, index: usize, recording: &Recording) -> Result<(), SourceError> {
        let first_action = self.graph.actions.len();
        let (mut kind, mut objective) = (
            if recording.has_choice_loop {
                StateKind::DeadEnd
            } else {
                StateKind::BaseCase
            },
            None,
        );
        if !recording.calls.is_empty() {
            let heap = &mut self.machine.heap;
            let (found_objective, mut choices) = ChoiceFinder {
                heap,
                recording,
                style: self.style,
            }
            .find_choices();
            let mut terms = choices.iter().flat_map(|choice| &choice.terms);
            let has_term = terms.any(|&term| recording.get_term(heap, term).is_some());
            if self.is_solution_only {
                let is_best = |choice: &RecordedChoice| {
                    choice.value.is_some_and(|value| {
                        heap.are_equal(value, recording.result).unwrap_or(false)
                    })
                };
                let best = choices.iter().position(is_best);
                choices.truncate(best.map_or(0, |index| index + 1));
                choices.drain(..best.unwrap_or(0));
            }
            choices
                .iter()
                .try_for_each(|choice| self.add_action(recording, choice, has_term))?;
            (kind, objective) = (StateKind::Recursive, found_objective);
        }
        let state = &mut self.graph.states[index];
        (state.kind, state.objective, state.return_line) = (kind, objective, recording.return_line);
        state.actions = first_action..self.graph.actions.len();
        Ok(())
    }

    /// `has_term` is whether the expression of any choice of the state has a call in it.
    fn add_action(
        &mut self,
        recording: &Recording,
        choice: &RecordedChoice,
        has_term: bool,
    ) -> Result<(), SourceError> {
        let (first_call, first_operand) = (
            self.graph.calls.len() as u32,
            self.graph.operands.len() as u32,
        );
        for call in recording.calls[choice.calls.clone()]
            .iter()
            .take(if self.is_solution_only { 0 } else { usize::MAX })
        {
            let state = self.add_state(call.state)?;
            self.graph
                .calls
                .push((state, self.program.sites[call.site].line));
        }
        let operands = match choice.terms.is_empty() && choice.value.is_some() {
            true => choice.calls.clone().collect(),
            false => list_operand_calls(&self.machine.heap, recording, &choice.terms),
        };
        for &call in &operands {
            let state = self.add_state(recording.calls[call].state)?;
            self.graph.operands.push(state);
        }
        let heap = &self.machine.heap;
        // The label is that of the first call that this choice both makes and uses.
        let labelled_call = operands
            .iter()
            .copied()
            .find(|call| choice.calls.contains(call))
            .or(choice.calls.clone().next());
        let site = labelled_call.map(|call| &self.program.sites[recording.calls[call].site]);
        let is_source_text = site.is_some_and(|site| site.is_source_text);
        let label = match labelled_call {
            Some(_) if is_source_text && operands.len() > 1 => String::new(),
            Some(call) => self.format_label(recording, call),
            None => String::new(),
        };
        let mut writer = FormWriter {
            heap,
            recording,
            first_call: choice.calls.start,
            remaining_size: MAX_FORM_SIZE,
        };
        let conjuncts: Option<Vec<_>> = choice
            .terms
            .iter()
            .filter(|_| !self.is_solution_only)
            .map(|&term| writer.write(term, 0))
            .collect();
        let form = conjuncts.unwrap_or_default().join(" and ");
        let term_line = choice
            .terms
            .last()
            .and_then(|&term| recording.get_term(heap, term))
            .map(|term| term.line);
        // Arithmetic on a result gives a term, so a number without one is a constant, such as -1 for "no solution".
        let is_opaque = !has_term
            && match choice.value {
                None | Some(Value::Bool(_)) => false,
                Some(Value::None | Value::Int(_) | Value::Float(_)) => true,
                Some(_) => choice.calls.len() != 1,
            };
        self.graph.actions.push(ActionEntry {
            calls: first_call..self.graph.calls.len() as u32,
            operands: first_operand..self.graph.operands.len() as u32,
            label: self.graph.texts.insert_full(label).0 as u32,
            form: self.graph.texts.insert_full(form).0 as u32,
            is_source_text,
            is_opaque,
            value: choice.value.map(|value| heap.export(value)).transpose()?,
            line: term_line
                .or(site.map(|site| site.line))
                .unwrap_or(recording.return_line),
        });
        Ok(())
    }

    fn format_label(&self, recording: &Recording, call: usize) -> String {
        let call = &recording.calls[call];
        let mut values = recording.label_values[call.first_label_value..].iter();
        let mut label = String::new();
        for part in &self.program.sites[call.site].label {
            match part {
                Some(text) => label += text,
                None => label.extend(
                    values
                        .next()
                        .map(|&value| self.machine.heap.describe(value)),
                ),
            }
        }
        let mut label = label.trim().replace(is_unprintable, "");
        if let Some((end, _)) = label.char_indices().nth(MAX_LABEL_CHARACTERS) {
            label.replace_range(end.., "…");
        }
        label
    }
}

/// Returns the calls that `terms` use, from left to right.
fn list_operand_calls(heap: &Heap, recording: &Recording, terms: &[Value]) -> SmallVec<[usize; 4]> {
    let (mut calls, mut visited) = (SmallVec::new(), FxHashSet::default());
    let mut stack: SmallVec<[_; 8]> = terms.iter().rev().copied().collect();
    while let Some(value) = stack.pop() {
        match recording.get_term(heap, value) {
            Some(term) if term.operation == Operation::Call => {
                calls.push(term.calls.start - recording.first_call)
            }
            // Only a long expression needs the set, which keeps a term that is used twice from doubling the work.
            Some(term)
                if calls.len() < MAX_FORM_SIZE || visited.insert(std::ptr::from_ref(term)) =>
            {
                stack.extend(term.operands.into_iter().rev())
            }
            _ => {}
        }
    }
    calls
}

/// Writes a term with its constants as numbers, and its calls as placeholders.
struct FormWriter<'a> {
    heap: &'a Heap,
    recording: &'a Recording,
    first_call: usize,
    remaining_size: usize,
}

impl FormWriter<'_> {
    const NOT_PRECEDENCE: u8 = 3;
    const COMPARISON_PRECEDENCE: u8 = 4;
    const SIGN_PRECEDENCE: u8 = 11;

    /// Returns `None` if the term is too long, or has a constant that is not a number.
    fn write(&mut self, value: Value, min_precedence: u8) -> Option<String> {
        self.remaining_size = self.remaining_size.checked_sub(1)?;
        let Some(term) = self.recording.get_term(self.heap, value) else {
            let is_number = matches!(
                self.heap.resolve(value),
                Value::None | Value::Bool(_) | Value::Int(_) | Value::Float(_)
            );
            return is_number.then(|| self.heap.describe(value));
        };
        let [left, right] = term.operands;
        let (precedence, text) = match term.operation {
            Operation::Call => (
                u8::MAX,
                format!(
                    "{{{}}}",
                    (term.calls.start - self.recording.first_call) as i64 - self.first_call as i64
                ),
            ),
            Operation::Unary(UnaryOperator::Not) => (
                Self::NOT_PRECEDENCE,
                format!("not {}", self.write(left, Self::NOT_PRECEDENCE)?),
            ),
            Operation::Unary(UnaryOperator::Negate) => (
                Self::SIGN_PRECEDENCE,
                format!("−{}", self.write_right_operand(left, u8::MAX)?),
            ),
            Operation::Unary(UnaryOperator::Invert) => (
                Self::SIGN_PRECEDENCE,
                format!("~{}", self.write_right_operand(left, u8::MAX)?),
            ),
            Operation::Unary(UnaryOperator::Absolute) => {
                (u8::MAX, format!("abs({})", self.write(left, 0)?))
            }
            Operation::Unary(UnaryOperator::ToInteger) => {
                (u8::MAX, format!("int({})", self.write(left, 0)?))
            }
            Operation::Unary(UnaryOperator::ToBoolean) => {
                (u8::MAX, format!("bool({})", self.write(left, 0)?))
            }
            Operation::Binary(operator @ (BinaryOperator::Minimum | BinaryOperator::Maximum)) => (
                u8::MAX,
                format!(
                    "{}({}, {})",
                    operator.get_symbol(),
                    self.write(left, 0)?,
                    self.write(right, 0)?
                ),
            ),
            Operation::Binary(BinaryOperator::Power) => (
                0,
                format!("pow({}, {})", self.write(left, 0)?, self.write(right, 0)?),
            ),
            Operation::Binary(operator) => {
                let precedence = operator.get_precedence();
                let symbol = operator.get_symbol().replace('-', "−").replace('*', "×");
                (
                    precedence,
                    format!(
                        "{} {symbol} {}",
                        self.write(left, precedence)?,
                        self.write_right_operand(right, precedence + 1)?
                    ),
                )
            }
            Operation::Compare(comparator) => {
                let precedence = Self::COMPARISON_PRECEDENCE + 1;
                let text = format!(
                    "({} {} {})",
                    self.write(left, precedence)?,
                    get_comparison_symbol(comparator),
                    self.write(right, precedence)?
                );
                (u8::MAX, text)
            }
        };
        Some(if precedence < min_precedence {
            format!("({text})")
        } else {
            text
        })
    }

    fn write_right_operand(&mut self, value: Value, min_precedence: u8) -> Option<String> {
        self.write(value, min_precedence).map(|text| {
            if text.starts_with('−') {
                format!("({text})")
            } else {
                text
            }
        })
    }
}

fn get_comparison_symbol(comparator: Comparator) -> &'static str {
    match comparator {
        Comparator::Equal => "==",
        Comparator::NotEqual => "≠",
        Comparator::Less => "<",
        Comparator::LessOrEqual => "≤",
        Comparator::Greater => ">",
        Comparator::GreaterOrEqual => "≥",
        Comparator::In => "in",
        Comparator::NotIn => "not in",
        Comparator::Is => "is",
        Comparator::IsNot => "is not",
    }
}

/// Replaces each placeholder of `form`. A negative operand is put in brackets after an operator.
pub fn fill_form(form: &str, format_call: impl Fn(i64) -> String) -> String {
    let mut parts = form.split(['{', '}']);
    let mut text = parts.next().unwrap_or_default().to_owned();
    while let (Some(offset), Some(rest)) = (parts.next(), parts.next()) {
        let operand = format_call(offset.parse().unwrap_or(0));
        let is_leading = text.is_empty() || text.ends_with('(') || text.ends_with(", ");
        text += &if operand.starts_with('−') && !is_leading {
            format!("({operand})")
        } else {
            operand
        };
        text += rest;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_negative_operand_after_an_operator_gets_brackets() {
        let values = |offset| crate::words::number(offset - 1);
        assert_eq!(
            fill_form("{0} + max({-1}, {0}) − {-1} × {3}", values),
            "−1 + max(−2, −1) − (−2) × 2"
        );
    }
}
