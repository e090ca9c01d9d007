//! Finds the first wrong value in a run, and a cause for it. A cause is given only if the trace proves it.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::check::interpretation::{Fit, Interpretation, MappedRecord, ReferenceState, Sample};
use crate::check::trace::{ProgramTrace, Record, RecordKind};
use crate::game::Side;

/// Calls and cells are formatted as the program would write them.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Cause {
    /// It took the piles of a legal move, but continued from the wrong state.
    WrongTransition {
        used: String,
        line: usize,
        expected: String,
        move_name: String,
    },
    /// It used a state that no legal move leads to.
    IllegalMove { used: String, line: usize },
    /// It tried neither this move nor any other that is as good.
    MissedMove { move_name: String },
    /// It returned a stored value, equal to that of this earlier call with other arguments.
    MemoCollision { earlier_call: String },
    /// All rows of this table are one list.
    AliasedRows { table: String, line: Option<usize> },
    /// It made no recursive call.
    NoRecursion,
    /// It used the correct value of every legal move, and no other.
    WrongCombination,
    /// The cell was read before any write to it. The first later write is at `write_line`.
    ReadBeforeWrite { write_line: Option<usize> },
    /// Every value is correct, but the answer is taken from a state other than the initial one.
    WrongInitialState {
        used: String,
        line: usize,
        expected: Option<String>,
    },
    /// The value of the initial state is correct, but the answer does not follow from it.
    WrongAnswerConversion,
}

/// One run under one interpretation.
pub(super) struct Analysis<'a> {
    pub sample: &'a Sample<'a>,
    pub interpretation: &'a Interpretation,
    pub mapped: Vec<Option<MappedRecord<'a>>>,
    pub has_several_functions: bool,
    pub fit: Fit,
    memo_lines: &'a BTreeSet<usize>,
    trace: &'a ProgramTrace,
}

impl<'a> Analysis<'a> {
    pub fn new(
        sample: &'a Sample<'a>,
        interpretation: &'a Interpretation,
        fit: Fit,
        memo_lines: &'a BTreeSet<usize>,
        trace: &'a ProgramTrace,
    ) -> Self {
        Self {
            has_several_functions: sample
                .records
                .windows(2)
                .any(|pair| pair[0].name != pair[1].name),
            mapped: interpretation.map_records(sample),
            sample,
            interpretation,
            fit,
            memo_lines,
            trace,
        }
    }

    /// Returns the first record to finish with a wrong value, which therefore has no wrong descendant.
    pub fn find_first_wrong(&self) -> Option<usize> {
        let mut wrong = (0..self.mapped.len()).filter(|&index| self.is_wrong(index));
        let mut first = wrong.next()?;
        while let Some(deeper) = wrong
            .next()
            .filter(|&next| self.sample.is_within(next, first))
        {
            first = deeper;
        }
        Some(first)
    }

    /// A cell may hold anything until it is needed, so a read is wrong only if a wrong value depends on it.
    pub fn is_wrong(&self, index: usize) -> bool {
        let record = &self.sample.records[index];
        let is_needed = match (record.kind, record.parent) {
            (RecordKind::Read, Some(parent)) => {
                self.mapped[parent]
                    .as_ref()
                    .is_some_and(|parent| !parent.is_correct)
                    && (!self.fit.tries_single_moves || self.is_legal_successor(index))
            }
            _ => true,
        };
        is_needed
            && self.mapped[index]
                .as_ref()
                .is_some_and(|mapped| !mapped.is_correct)
    }

    /// Unlike `mapped`, this also finds the state of a cell that play never reaches.
    fn find_state(&self, index: usize) -> Option<&ReferenceState> {
        self.interpretation
            .mapping
            .find_state(&self.sample.records[index], self.sample.reference)
    }

    fn get_parent(&self, index: usize) -> Option<&MappedRecord<'a>> {
        self.mapped[self.sample.records[index].parent?].as_ref()
    }

    /// Returns the legal move from the parent of the record at `index` that leaves the same piles.
    pub fn find_move_to(&self, index: usize) -> Option<usize> {
        self.sample
            .reference
            .find_move(self.get_parent(index)?.state, self.find_state(index)?)
    }

    fn find_expected_successor(&self, index: usize) -> Option<&ReferenceState> {
        self.sample
            .reference
            .get_state(self.get_parent(index)?.state.successors[self.find_move_to(index)?])
    }

    /// A program may cap an argument that no longer matters, so only a difference in value makes a state wrong.
    fn is_legal_successor(&self, index: usize) -> bool {
        let states = self
            .find_expected_successor(index)
            .zip(self.find_state(index));
        states.is_some_and(|(expected, actual)| expected.lead == actual.lead)
    }

    fn format_record(&self, record: &Record) -> String {
        record.format_expression(&self.interpretation.list_slots(), true)
    }

    pub fn find_cause(&self, index: usize) -> Option<Cause> {
        let (record, children) = (&self.sample.records[index], &self.sample.children[index]);
        match record.kind {
            // The cell's indices do not name its state, so no statement about them would be clear.
            _ if self.interpretation.is_rolling(record) => self.find_aliased_rows(),
            RecordKind::Read => self
                .find_aliased_rows()
                .or_else(|| self.find_read_before_write(index)),
            RecordKind::Call | RecordKind::Hit if children.is_empty() => {
                match self.find_memo_collision(index) {
                    Some(collision) => self.find_aliased_rows().or(Some(collision)),
                    None => (record.kind == RecordKind::Call).then_some(Cause::NoRecursion),
                }
            }
            // Aliased rows cause a wrong read. They may be harmless, so they do not explain a wrong write.
            _ if children.is_empty() || !self.fit.tries_single_moves => None,
            _ => children
                .iter()
                .find_map(|&child| self.find_wrong_transition(child))
                .or_else(|| {
                    children
                        .iter()
                        .find_map(|&child| self.find_illegal_move(child))
                })
                .or_else(|| self.find_missed_move(index))
                .or_else(|| self.find_wrong_combination(index)),
        }
    }

    fn find_aliased_rows(&self) -> Option<Cause> {
        let (table, &line) = self.trace.aliased_tables.first_key_value()?;
        Some(Cause::AliasedRows {
            table: table.clone(),
            line,
        })
    }

    fn find_read_before_write(&self, index: usize) -> Option<Cause> {
        let records = &self.sample.records;
        let is_write = |other: &&Record| {
            other.kind == RecordKind::Write
                && other.list_indices().eq(records[index].list_indices())
        };
        // The read's parent is a write that happens after it.
        let (earlier, later) = records.split_at(records[index].parent.unwrap_or(index));
        let write_line = later.iter().find(is_write).map(|write| write.line);
        earlier
            .iter()
            .find(is_write)
            .is_none()
            .then_some(Cause::ReadBeforeWrite { write_line })
    }

    fn find_memo_collision(&self, index: usize) -> Option<Cause> {
        let records = &self.sample.records;
        let record = &records[index];
        if record.kind != RecordKind::Hit && !self.memo_lines.contains(&record.line) {
            return None;
        }
        let count_equal_arguments = |&earlier: &usize| {
            records[earlier]
                .arguments
                .iter()
                .zip(&record.arguments)
                .filter(|(a, b)| a == b)
                .count()
        };
        let sources = list_finished_with_same_value(self.sample, index)
            .filter(|&earlier| self.format_record(&records[earlier]) != self.format_record(record));
        let source = sources.rev().max_by_key(count_equal_arguments)?;
        Some(Cause::MemoCollision {
            earlier_call: self.format_record(&records[source]),
        })
    }

    fn find_wrong_transition(&self, child: usize) -> Option<Cause> {
        let (record, reference) = (&self.sample.records[child], self.sample.reference);
        let (parent, successor) = (
            self.get_parent(child)?,
            self.find_expected_successor(child)?,
        );
        let mut expected = match self.is_legal_successor(child) {
            true => record.clone(),
            false => self
                .interpretation
                .mapping
                .encode_state(record, reference, successor)?,
        };
        if !successor.remaining.is_empty() {
            self.interpretation
                .turn
                .encode_mover(&mut expected, parent.mover.other());
        }
        let [used, expected] = [record, &expected].map(|record| self.format_record(record));
        let move_name = reference
            .problem
            .move_name(self.find_move_to(child)?)
            .object;
        (used != expected).then_some(Cause::WrongTransition {
            used,
            line: record.called_at,
            expected,
            move_name,
        })
    }

    /// Only a move that is better than every legal one can be the cause.
    fn find_illegal_move(&self, child: usize) -> Option<Cause> {
        let record = &self.sample.records[child];
        let (parent, state) = (self.get_parent(child)?.state, self.find_state(child)?);
        (self.find_move_to(child).is_none() && parent.evaluate_move(state) > parent.lead).then(
            || Cause::IllegalMove {
                used: self.format_record(record),
                line: record.called_at,
            },
        )
    }

    /// Returns the legal moves that have no child record. A move that ends the game may need none.
    fn list_untried_moves(&self, index: usize, state: &ReferenceState) -> Vec<usize> {
        let tried: Vec<_> = self.sample.children[index]
            .iter()
            .filter_map(|&child| self.find_move_to(child))
            .collect();
        let records_final_states = self
            .mapped
            .iter()
            .flatten()
            .any(|mapped| mapped.state.remaining.is_empty());
        let is_untried = |choice: &usize| {
            !tried.contains(choice)
                && (records_final_states
                    || !self
                        .sample
                        .reference
                        .problem
                        .remaining(state.successors[*choice])
                        .is_empty())
        };
        (0..state.successors.len()).filter(is_untried).collect()
    }

    fn find_missed_move(&self, index: usize) -> Option<Cause> {
        let state = self.mapped[index].as_ref()?.state;
        let (best_moves, untried) = (
            self.sample.reference.list_best_moves(state),
            self.list_untried_moves(index, state),
        );
        let is_missed =
            self.fit.is_trace_complete && best_moves.iter().all(|choice| untried.contains(choice));
        let move_name = self
            .sample
            .reference
            .problem
            .move_name(*best_moves.first()?)
            .object;
        is_missed.then_some(Cause::MissedMove { move_name })
    }

    fn find_wrong_combination(&self, index: usize) -> Option<Cause> {
        let children = &self.sample.children[index];
        let is_correct = |&child: &usize| {
            self.is_legal_successor(child)
                && self.mapped[child]
                    .as_ref()
                    .is_some_and(|child| child.is_correct)
        };
        let tried: BTreeSet<_> = children
            .iter()
            .filter_map(|&child| self.find_move_to(child))
            .collect();
        let tries_every_move = tried.len() == self.mapped[index].as_ref()?.state.successors.len();
        (tries_every_move && children.iter().all(is_correct)).then_some(Cause::WrongCombination)
    }

    /// Explains a wrong answer in a run that has no wrong record.
    pub fn find_cause_at_entry(&self) -> Option<Cause> {
        let (records, reference) = (&self.sample.records, self.sample.reference);
        let sources: Vec<_> = (0..records.len())
            .filter(|&index| records[index].is_answer_source())
            .collect();
        let is_initial = |index: usize| {
            self.mapped[index]
                .as_ref()
                .is_some_and(|mapped| mapped.is_initial(reference))
        };
        if sources.iter().any(|&index| is_initial(index)) {
            return Some(Cause::WrongAnswerConversion);
        }
        let source = &records[*sources.first()?];
        let used = self.format_record(source);
        let is_only_source = sources
            .iter()
            .all(|&index| self.format_record(&records[index]) == used);
        self.find_state(sources[0])
            .filter(|_| is_only_source && !self.interpretation.is_rolling(source))?;
        let mut expected = self.interpretation.mapping.encode_state(
            source,
            reference,
            reference.get_state(reference.problem.start())?,
        );
        if let Some(expected) = &mut expected {
            self.interpretation.turn.encode_mover(expected, Side::First);
        }
        // A table has no cell for the initial state under a mapping that is off by one.
        let has_negative_index =
            |record: &Record| record.list_indices().any(|index| index.as_i64() < Some(0));
        if !self.fit.is_exact || expected.as_ref().is_some_and(has_negative_index) {
            return None;
        }
        let expected = expected
            .map(|record| self.format_record(&record))
            .filter(|expected| *expected != used);
        Some(Cause::WrongInitialState {
            used,
            line: source.called_at,
            expected,
        })
    }
}

/// Returns the records that finished before the one at `index` began, with the same value.
fn list_finished_with_same_value<'a>(
    sample: &'a Sample,
    index: usize,
) -> impl DoubleEndedIterator<Item = usize> + 'a {
    (0..index).filter(move |&earlier| {
        sample.records[earlier].value == sample.records[index].value
            && !sample.is_within(index, earlier)
    })
}

/// Returns the lines at which every call without children returns an earlier call's value. A base case is not among
/// them, because it is the first to return its value in some run.
pub(super) fn list_memo_lines(samples: &[Sample]) -> BTreeSet<usize> {
    let (mut repeating, mut original) = (BTreeSet::new(), BTreeSet::new());
    for sample in samples {
        for (index, record) in sample.records.iter().enumerate() {
            if record.kind == RecordKind::Call && sample.children[index].is_empty() {
                let is_repeat = list_finished_with_same_value(sample, index)
                    .next()
                    .is_some();
                if is_repeat {
                    &mut repeating
                } else {
                    &mut original
                }
                .insert(record.line);
            }
        }
    }
    &repeating - &original
}
