//! How one call computed its result from the results of its recursive calls.
//!
//! In a recording variant, a recursive call returns a term: its value, together with where that came from. An
//! operation on a term gives another term. Since every term has a value, the code may branch on it.

use std::ops::Range;

use super::{Heap, Result, Value};
use crate::model::ir::{BinaryOperator, Comparator, UnaryOperator};

/// A recording with more calls than this may be pruned.
const MAX_UNPRUNED_CALLS: usize = 1 << 12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    /// The recursive call whose number is `Term::calls.start`.
    Call,
    Unary(UnaryOperator),
    Binary(BinaryOperator),
    Compare(Comparator),
}

#[derive(Clone)]
pub struct Term {
    /// Never a term.
    pub value: Value,
    pub operation: Operation,
    /// Terms or plain values. An unused operand is `None`.
    pub operands: [Value; 2],
    /// From the first to the last call that it depends on. Calls are numbered across all recordings of a run.
    pub calls: Range<usize>,
    pub line: u32,
}

pub struct RecordedCall {
    pub state: usize,
    pub site: usize,
    /// The index of its first value in [`Recording::label_values`].
    pub first_label_value: usize,
}

pub struct Recording {
    /// The number of `calls[0]`.
    pub first_call: usize,
    pub(super) is_solution_only: bool,
    pub calls: Vec<RecordedCall>,
    pub label_values: Vec<Value>,
    /// The terms that the code branched on, in order.
    pub conditions: Vec<Value>,
    /// Whether the code began a loop that contains a recursive call.
    pub has_choice_loop: bool,
    pub result: Value,
    pub return_line: u32,
}

impl Recording {
    pub(super) fn new(first_call: usize, is_solution_only: bool) -> Self {
        Self {
            first_call,
            is_solution_only,
            calls: Vec::new(),
            label_values: Vec::new(),
            conditions: Vec::new(),
            has_choice_loop: false,
            result: Value::None,
            return_line: 0,
        }
    }

    /// Whether `min` and `max` now forget each operand that does not improve on their running result.
    pub fn is_pruned(&self) -> bool {
        self.is_solution_only && self.calls.len() > MAX_UNPRUNED_CALLS
    }

    /// A term that a side effect has kept from an earlier recording counts as a plain value.
    pub fn get_term<'a>(&self, heap: &'a Heap, value: Value) -> Option<&'a Term> {
        heap.get_term(value)
            .filter(|term| term.calls.start >= self.first_call)
    }

    /// Returns `value`, which is the result of `operation`, as a term if either operand is one.
    pub fn derive_term(
        &self,
        heap: &mut Heap,
        operation: Operation,
        operands: [Value; 2],
        value: Value,
        line: u32,
    ) -> Result {
        if self.is_pruned()
            && matches!(
                operation,
                Operation::Binary(BinaryOperator::Minimum | BinaryOperator::Maximum)
            )
        {
            let is_unchanged = |&operand: &Value| {
                self.get_term(heap, operand)
                    .is_some_and(|term| term.operation == operation && term.value == value)
            };
            if let Some(running_result) = operands.into_iter().find(is_unchanged) {
                return Ok(running_result);
            }
        }
        let ranges = operands
            .iter()
            .filter_map(|&operand| Some(self.get_term(heap, operand)?.calls.clone()));
        match ranges.reduce(|left, right| left.start.min(right.start)..left.end.max(right.end)) {
            Some(calls) => heap.allocate_term(Term {
                value,
                operation,
                operands,
                calls,
                line,
            }),
            None => Ok(value),
        }
    }

    pub(super) fn add_call(
        &mut self,
        heap: &mut Heap,
        call: RecordedCall,
        value: Value,
        line: u32,
    ) -> Result {
        let number = self.first_call + self.calls.len();
        self.calls.push(call);
        let term = Term {
            value,
            operation: Operation::Call,
            operands: [Value::None; 2],
            calls: number..number + 1,
            line,
        };
        heap.allocate_term(term)
    }

    pub(super) fn get_byte_count(&self) -> usize {
        self.calls.len() * size_of::<RecordedCall>()
            + (self.label_values.len() + self.conditions.len()) * size_of::<Value>()
    }
}
