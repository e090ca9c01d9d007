//! Finds the choices of one state in the recording of its call.
//!
//! Each pattern proposes an objective and a list of choices, and is accepted only if that objective on those
//! choices gives the value that the code returned. Otherwise the state has one choice, with all its calls.

use std::ops::Range;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::ir::{
    BinaryOperator, Expression, ExpressionKind, Name, StatementKind, UnaryOperator, list_functions,
    walk_expressions, walk_statements,
};
use super::runtime::{Heap, Operation, Recording, Term, Value};
use super::structure::Structure;
use crate::solve::Objective;

/// What the source shows of how results are combined, where one call's recording may not.
#[derive(Clone, Copy, Default)]
pub struct ChoiceStyle {
    /// Whether the code takes a minimum or a maximum of results, so that a sum of results is one choice.
    pub has_selection: bool,
    /// Whether it does so by comparing them, as in `if value < best`.
    compares_results: bool,
}

impl ChoiceStyle {
    pub fn new(structure: &Structure) -> Self {
        let mut functions = list_functions(&structure.body);
        functions.retain(|function| {
            function.name == structure.memoised.name
                || structure.callers.contains(&function.name)
                    && structure.memoised.mentions(&function.name)
        });
        let statements = || {
            functions
                .iter()
                .flat_map(|function| walk_statements(&function.body))
        };
        let mut results: FxHashSet<Name> = structure.callers.clone();
        let is_result = |results: &FxHashSet<Name>, value: &Expression| {
            value
                .walk()
                .filter_map(Expression::get_name)
                .any(|name| results.contains(name))
        };
        let mut count = 0;
        while std::mem::replace(&mut count, results.len()) < results.len() {
            for statement in statements() {
                if statement
                    .expressions
                    .first()
                    .is_some_and(|value| is_result(&results, value))
                {
                    results.extend(statement.list_targets().into_iter().cloned());
                    // As in `options.append(dp(…))`.
                    let receivers = statement
                        .expressions
                        .iter()
                        .filter(|_| matches!(statement.kind, StatementKind::Evaluate));
                    results.extend(
                        receivers
                            .filter_map(|call| call.operands.first()?.operands.first()?.get_name())
                            .cloned(),
                    );
                }
            }
        }
        let mut style = Self::default();
        for part in functions
            .iter()
            .flat_map(|function| walk_expressions(&function.body))
        {
            match (part.get_call(), part.split()) {
                (Some(("min" | "max", arguments)), _) => {
                    style.has_selection |= arguments
                        .iter()
                        .any(|argument| is_result(&results, argument))
                }
                (_, (ExpressionKind::Compare(comparators), operands)) => {
                    style.compares_results |=
                        (comparators.iter().zip(operands.windows(2))).any(|(comparator, pair)| {
                            comparator.is_ordering()
                                && pair.iter().all(|operand| is_result(&results, operand))
                        });
                }
                _ => {}
            }
        }
        style.has_selection |= style.compares_results;
        style
    }
}

/// One choice of a state. Its values are valid until the machine next runs.
pub struct RecordedChoice {
    /// The calls that it makes, as indices into `Recording::calls`.
    pub calls: Range<usize>,
    /// Its expression, or the operands of its `and`. Each is a term or a constant.
    pub terms: SmallVec<[Value; 1]>,
    /// `None` if the code makes the calls but does not use their results.
    pub value: Option<Value>,
}

/// The objective is `None` if the choices would give the value under any selective one.
pub type Choices = (Option<Objective>, Vec<RecordedChoice>);

pub struct ChoiceFinder<'a> {
    pub heap: &'a mut Heap,
    pub recording: &'a Recording,
    pub style: ChoiceStyle,
}

impl ChoiceFinder<'_> {
    /// The recording must have at least one call.
    pub fn find_choices(&mut self) -> Choices {
        let result = self.recording.result;
        let found = match self.heap.resolve(result) {
            Value::Bool(is_true) if !self.style.has_selection => self.match_disjunction(is_true),
            _ => self.match_selection().or_else(|| self.match_sum()),
        };
        found.unwrap_or_else(|| {
            let terms = self
                .get_term(result)
                .map_or(SmallVec::new(), |_| smallvec![result]);
            let choice = RecordedChoice {
                calls: 0..self.recording.calls.len(),
                terms,
                value: Some(self.heap.resolve(result)),
            };
            (Some(Objective::Formula), vec![choice])
        })
    }

    fn get_term(&self, value: Value) -> Option<&Term> {
        self.recording.get_term(self.heap, value)
    }

    /// Returns the range of calls that `value` depends on; an empty one at 0 for a constant.
    fn get_calls(&self, value: Value) -> Range<usize> {
        let first_call = self.recording.first_call;
        self.get_term(value).map_or(0..0, |term| {
            term.calls.start - first_call..term.calls.end - first_call
        })
    }

    /// Returns the operands of a chain of one `operator`, in order, each once. `skip` sees through other terms.
    fn flatten(
        &self,
        root: Value,
        operator: BinaryOperator,
        mut skip: impl FnMut(&Term) -> Option<Value>,
    ) -> Option<Vec<Value>> {
        let (mut operands, mut stack) = (Vec::new(), vec![root]);
        // A term that is used twice, as in `x + x`, could make the list exponential.
        let mut budget = 16 * (self.recording.calls.len() + 64);
        while let Some(value) = stack.pop() {
            budget = budget.checked_sub(1)?;
            match self.get_term(value) {
                Some(term) if term.operation == Operation::Binary(operator) => {
                    stack.extend(term.operands.iter().rev())
                }
                term => match term.and_then(&mut skip) {
                    Some(inner) => stack.push(inner),
                    None => operands.push(value),
                },
            }
        }
        Some(operands)
    }

    /// Matches `min`, `max` and a running best, also inside a common expression such as `1 + min(…)`.
    fn match_selection(&mut self) -> Option<Choices> {
        let result = self.recording.result;
        let comparisons = self
            .recording
            .conditions
            .iter()
            .filter_map(|&condition| self.get_term(condition));
        let compared: Vec<_> = comparisons
            .filter(|term| self.style.compares_results && matches!(term.operation, Operation::Compare(comparator) if comparator.is_ordering()))
            .flat_map(|term| term.operands)
            .filter(|&operand| self.get_term(operand).is_some())
            .collect();
        let (selection, wrappers) = self.find_selection(&compared);
        let operator = match self.get_term(selection).map(|term| term.operation) {
            Some(Operation::Binary(
                operator @ (BinaryOperator::Minimum | BinaryOperator::Maximum),
            )) => Some(operator),
            _ if self.style.has_selection => None,
            _ => return None,
        };
        let mut candidates = operator.map_or(Some(vec![selection]), |operator| {
            self.flatten(selection, operator, |_| None)
        })?;
        let is_selection = |term: &Term| {
            operator.is_some_and(|operator| term.operation == Operation::Binary(operator))
        };
        candidates.extend(
            compared
                .into_iter()
                .filter(|&operand| !self.get_term(operand).is_some_and(is_selection)),
        );
        // Terms do not follow results through a collection, so its calls must not be reported as unused.
        let is_scalar = matches!(
            result,
            Value::None | Value::Bool(_) | Value::Int(_) | Value::Float(_)
        );
        if !is_scalar
            && candidates
                .iter()
                .all(|&candidate| self.get_term(candidate).is_none())
        {
            return None;
        }
        let mut choices = self.assign_calls(
            self.remove_partial_results(candidates)
                .into_iter()
                .map(|candidate| smallvec![candidate]),
        );
        self.mark_untested_choices(&mut choices);
        let mut is_minimum = operator.map(|operator| operator == BinaryOperator::Minimum);
        for (wrapper, position) in wrappers.iter().rev() {
            let is_negation = wrapper.operation == Operation::Unary(UnaryOperator::Negate)
                || wrapper.operation == Operation::Binary(BinaryOperator::Subtract)
                    && *position == 1;
            is_minimum = is_minimum.map(|is_minimum| is_minimum != is_negation);
            for choice in choices.iter_mut().filter(|choice| choice.value.is_some()) {
                choice.terms[0] = self.apply_wrapper(wrapper, *position, choice.terms[0])?;
                choice.value = Some(self.heap.resolve(choice.terms[0]));
            }
        }
        let is_bound = |is_minimum: bool| {
            let mut orderings = choices
                .iter()
                .filter_map(|choice| Some(self.heap.compare(choice.value?, result).ok()));
            orderings.all(|ordering| {
                ordering.is_some_and(|ordering| {
                    if is_minimum {
                        ordering.is_ge()
                    } else {
                        ordering.is_le()
                    }
                })
            })
        };
        let is_attained = choices
            .iter()
            .filter_map(|choice| choice.value)
            .any(|value| self.heap.are_equal(value, result).unwrap_or(false));
        let is_minimum = match (is_bound(true), is_bound(false)) {
            _ if !is_attained => return None,
            (true, true) => is_minimum,
            (false, false) => return None,
            (is_minimum, _) => Some(is_minimum),
        };
        self.remove_initial_values(&mut choices, is_minimum);
        Some((
            is_minimum.map(|is_minimum| {
                if is_minimum {
                    Objective::Minimize
                } else {
                    Objective::Maximize
                }
            }),
            choices,
        ))
    }

    /// Returns the term that selects among choices, and the terms around it, each with the position of its operand.
    fn find_selection(&self, compared: &[Value]) -> (Value, Vec<(Term, usize)>) {
        let get_last_state = |value| self.recording.calls[self.get_calls(value).end - 1].state;
        let (mut current, mut wrappers) = (self.recording.result, Vec::new());
        while let Some(term) = self.get_term(current).filter(|_| wrappers.len() < 8) {
            // The code may compute the best value again after it has compared it.
            let is_equivalent = |&other: &Value| {
                self.heap.resolve(other) == term.value
                    && get_last_state(other) == get_last_state(current)
            };
            if matches!(
                term.operation,
                Operation::Binary(BinaryOperator::Minimum | BinaryOperator::Maximum)
            ) || compared.iter().any(is_equivalent)
            {
                return (current, wrappers);
            }
            let position = match term
                .operands
                .map(|operand| self.get_term(operand).is_some())
            {
                [true, false] => 0,
                [false, true] => 1,
                _ => break,
            };
            wrappers.push((term.clone(), position));
            current = term.operands[position];
        }
        (self.recording.result, Vec::new())
    }

    fn apply_wrapper(&mut self, wrapper: &Term, position: usize, operand: Value) -> Option<Value> {
        let mut operands = wrapper.operands;
        operands[position] = operand;
        let value = match wrapper.operation {
            Operation::Unary(operator) => self.heap.compute_unary(operator, operand),
            Operation::Binary(operator) => {
                self.heap.compute_binary(operator, operands[0], operands[1])
            }
            Operation::Call | Operation::Compare(_) => return None,
        };
        self.recording
            .derive_term(
                self.heap,
                wrapper.operation,
                operands,
                value.ok()?,
                wrapper.line,
            )
            .ok()
    }

    /// Removes repeats, and each candidate that is an operand of another, as `x` is in `x < inf and x + 1 < best`.
    fn remove_partial_results(&self, mut candidates: Vec<Value>) -> Vec<Value> {
        if self.style.compares_results {
            let get_handle = |value| {
                if let Value::Object(handle) = value {
                    Some(handle)
                } else {
                    None
                }
            };
            let operands = candidates
                .iter()
                .filter_map(|&candidate| self.get_term(candidate))
                .flat_map(|term| term.operands);
            let mut excluded: FxHashSet<_> = operands.filter_map(get_handle).collect();
            candidates.retain(|&candidate| {
                get_handle(candidate).is_none_or(|handle| excluded.insert(handle))
            });
        }
        candidates
    }

    /// In `if result < best: best = result + 1`, a result that fails the test never becomes a choice's value.
    fn mark_untested_choices(&self, choices: &mut [RecordedChoice]) {
        let get_site = |choice: &RecordedChoice| {
            let term = self
                .get_term(*choice.terms.first()?)
                .filter(|_| self.style.compares_results)?;
            Some((
                self.recording.calls[term.calls.start - self.recording.first_call].site,
                term.operation == Operation::Call,
            ))
        };
        let sites: FxHashSet<_> = choices.iter().filter_map(get_site).collect();
        for choice in choices {
            if get_site(choice)
                .is_some_and(|(site, is_bare)| is_bare && sites.contains(&(site, false)))
            {
                (choice.terms, choice.value) = (SmallVec::new(), None);
            }
        }
    }

    /// A constant such as the `inf` of `best = inf` is a choice only if it beats the first real one.
    fn remove_initial_values(&self, choices: &mut Vec<RecordedChoice>, is_minimum: Option<bool>) {
        let is_constant = |choice: &RecordedChoice| {
            choice.value.is_some() && self.get_term(choice.terms[0]).is_none()
        };
        let Some(first) = choices
            .iter()
            .filter(|choice| !is_constant(choice))
            .find_map(|choice| choice.value)
        else {
            // The code discards every result, so its constant applies only after all the calls.
            let call_count = self.recording.calls.len();
            if !self.recording.is_pruned() && choices.iter().any(|choice| choice.value.is_none()) {
                choices.sort_by_key(is_constant);
                for choice in choices.iter_mut().filter(|choice| is_constant(choice)) {
                    choice.calls = call_count..call_count;
                }
            }
            return;
        };
        let is_better = |value| {
            self.heap
                .compare(value, first)
                .is_ok_and(|ordering| ordering.is_ne() && Some(ordering.is_lt()) == is_minimum)
        };
        choices.retain(|choice| !is_constant(choice) || choice.value.is_some_and(is_better));
    }

    /// Matches a sum of results, optionally reduced by a constant modulus.
    fn match_sum(&self) -> Option<Choices> {
        let result = self.heap.resolve(self.recording.result);
        let mut modulus = None;
        let skip_modulo = |term: &Term| match (term.operation, term.operands) {
            (Operation::Binary(BinaryOperator::Modulo), [operand, Value::Int(divisor @ 1..)])
                if *modulus.get_or_insert(divisor) == divisor =>
            {
                Some(operand)
            }
            _ => None,
        };
        let mut summands = self.flatten(self.recording.result, BinaryOperator::Add, skip_modulo)?;
        summands.retain(|&summand| summand != Value::Int(0));
        let term_count = summands
            .iter()
            .filter(|&&summand| self.get_term(summand).is_some())
            .count();
        let total: Option<i128> = summands
            .iter()
            .map(|&summand| self.heap.resolve(summand).to_integer().map(i128::from))
            .sum();
        let is_total = match (result, total) {
            (Value::Int(result), Some(total)) => {
                modulus.map_or(total, |modulus| total.rem_euclid(modulus.into())) == result.into()
            }
            _ => matches!(result, Value::Float(_)) && modulus.is_none(),
        };
        let is_sum = is_total
            && !self.style.has_selection
            && (term_count > 1 || term_count == 1 && self.recording.has_choice_loop);
        is_sum.then(|| {
            (
                Some(Objective::Count),
                self.assign_calls(summands.into_iter().map(|summand| smallvec![summand])),
            )
        })
    }

    /// Matches `any`, `or`, `|` and `if …: return True`. A choice may be an `and` of several results.
    fn match_disjunction(&self, result: bool) -> Option<Choices> {
        let mut literals = self.recording.conditions.clone();
        literals.extend(self.flatten(self.recording.result, BinaryOperator::BitOr, |_| None)?);
        literals.retain(|&literal| self.get_term(literal).is_some());
        literals.dedup();
        let is_true = |literal: &Value| self.heap.is_true(*literal).unwrap_or(false);
        // After a true result, the next one is evaluated only as part of the same `and`, unless nothing short-circuits.
        let conjunctions: Vec<_> = literals
            .split_inclusive(|literal| !is_true(literal))
            .collect();
        let groups = [conjunctions, literals.chunks(1).collect()]
            .into_iter()
            .find(|groups| {
                !groups.is_empty() && groups.iter().any(|group| group.iter().all(is_true)) == result
            })?;
        let is_negated_call = |&literal: &Value| {
            let term = self
                .get_term(literal)
                .filter(|term| term.operation == Operation::Unary(UnaryOperator::Not));
            term.and_then(|term| self.get_term(term.operands[0]))
                .is_some_and(|operand| operand.operation == Operation::Call)
        };
        let objective = if groups.len() == literals.len() && literals.iter().all(is_negated_call) {
            Objective::WinLose
        } else {
            Objective::Any
        };
        let mut choices = self.assign_calls(groups.into_iter().map(SmallVec::from_slice));
        for choice in choices.iter_mut().filter(|choice| choice.value.is_some()) {
            choice.value = Some(Value::Bool(choice.terms.iter().all(is_true)));
        }
        Some((Some(objective), choices))
    }

    /// Orders the candidates as they are computed, and divides the calls among them. A call that no candidate
    /// uses is a choice without a value, and one that only repeats the previous choice belongs to that choice.
    fn assign_calls(
        &self,
        candidates: impl Iterator<Item = SmallVec<[Value; 1]>>,
    ) -> Vec<RecordedChoice> {
        let calls = &self.recording.calls;
        let create_choice = |terms: SmallVec<[Value; 1]>| RecordedChoice {
            calls: self.get_calls(terms[0]).start
                ..terms
                    .iter()
                    .map(|&term| self.get_calls(term).end)
                    .max()
                    .unwrap_or(0),
            value: terms.last().map(|&term| self.heap.resolve(term)),
            terms,
        };
        let mut candidates: Vec<_> = candidates.map(create_choice).collect();
        candidates.sort_by_key(|choice| choice.calls.end);
        let is_repeat = |earlier: usize, later: usize| {
            calls[earlier].state == calls[later].state && calls[earlier].site != calls[later].site
        };
        let mut choices: Vec<RecordedChoice> = Vec::with_capacity(candidates.len());
        let mut next_call = 0;
        for candidate in candidates.into_iter().map(Some).chain([None]) {
            let unused_end = candidate
                .as_ref()
                .map_or(calls.len(), |candidate| candidate.calls.start);
            for call in next_call..unused_end {
                match choices.last_mut() {
                    Some(last) if last.calls.clone().any(|earlier| is_repeat(earlier, call)) => {
                        last.calls.end = call + 1
                    }
                    _ if self.recording.is_pruned() => {}
                    _ => choices.push(RecordedChoice {
                        calls: call..call + 1,
                        terms: SmallVec::new(),
                        value: None,
                    }),
                }
            }
            next_call = next_call.max(unused_end);
            let Some(mut candidate) = candidate else {
                break;
            };
            candidate.calls = next_call..candidate.calls.end.max(next_call);
            next_call = candidate.calls.end;
            let is_repeated = |last: &RecordedChoice| {
                last.calls.len() == candidate.calls.len()
                    && last
                        .calls
                        .clone()
                        .zip(candidate.calls.clone())
                        .all(|(earlier, later)| is_repeat(earlier, later))
            };
            match choices
                .last_mut()
                .filter(|last| !last.calls.is_empty() && is_repeated(last))
            {
                // The first call was a test, as in `if dp(n) != -1: best = min(best, dp(n) + 1)`.
                Some(last) if last.value.is_none() || last.value == candidate.value => {
                    *last = RecordedChoice {
                        calls: last.calls.start..next_call,
                        ..candidate
                    }
                }
                _ => choices.push(candidate),
            }
        }
        choices
    }
}
