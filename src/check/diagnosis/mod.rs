//! The first wrong value in a program's run, in the program's own terms.

mod cause;
mod component;
mod model;

use serde::Serialize;
use serde_json::{Map, Value};

use self::cause::Analysis;
pub(super) use self::cause::Cause;
pub(super) use self::model::ProgramModel;
use super::interpretation::{MappedRecord, ValueMeaning};
use super::trace::{Record, RecordKind, format_python_value};

#[derive(Serialize)]
pub struct Diagnosis {
    pub piles: Vec<i64>,
    /// The name of the recursive function or the table.
    pub name: String,
    pub is_table: bool,
    /// `None` if no interpretation is reliable, so that no record is graded.
    pub meaning: Option<ValueMeaning>,
    /// The names of the arguments that are the state.
    pub state_names: Vec<String>,
    #[serde(skip)]
    pub records: Vec<GradedRecord>,
    pub first_error: Option<FirstError>,
}

/// A call or a cell, with its expected value.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GradedRecord {
    pub kind: RecordKind,
    pub name: String,
    pub actual: String,
    pub expected: Option<String>,
    pub is_wrong: bool,
    pub line: usize,
    pub called_at: usize,
    pub parent: Option<usize>,
    /// The label of the legal move that leads to it.
    pub move_label: Option<String>,
    /// Its column and its row in a table of the program's values.
    #[serde(skip)]
    pub position: Option<[AxisLabel; 2]>,
}

/// A sort key, and the text.
pub type AxisLabel = (Vec<i64>, String);

#[derive(Serialize)]
pub struct FirstError {
    /// Its index in [`Diagnosis::records`]. `None` for the entry point, when all those records are correct.
    pub index: Option<usize>,
    pub function: String,
    pub arguments: Map<String, Value>,
    pub indices: Vec<Value>,
    pub is_read: bool,
    /// In a rolling table, the loop variables that say which state the cell holds.
    pub loop_variables: Vec<(String, Value)>,
    /// The line that returns the value, or that writes or reads the cell.
    pub line: usize,
    pub actual: Value,
    pub expected: Value,
    /// The call or cell and the two values, as the program would write them.
    pub expression: String,
    pub actual_text: String,
    pub expected_text: String,
    pub cause: Option<Cause>,
    /// The piles that remain in its state, and a best move there.
    pub remaining_piles: Vec<i64>,
    pub best_move: Option<String>,
}

impl GradedRecord {
    fn ungraded(record: &Record, list_slots: &[usize]) -> Self {
        Self {
            kind: record.kind,
            name: record.format_expression(list_slots, false),
            actual: format_python_value(&record.value),
            expected: None,
            is_wrong: false,
            line: record.line,
            called_at: record.called_at,
            parent: record.parent,
            move_label: None,
            position: None,
        }
    }

    fn new(analysis: &Analysis, index: usize) -> Self {
        let records = &analysis.sample.records;
        let record = &records[index];
        let slots = analysis.interpretation.list_slots();
        let mapped = analysis.mapped[index].as_ref();
        // A read that no wrong value depends on is not an error, whatever the cell holds.
        let Some(mapped) = mapped.filter(|mapped| mapped.is_correct || analysis.is_wrong(index))
        else {
            return Self::ungraded(record, &slots);
        };
        let mut position = [&slots[..1], &slots[1..]].map(|slots| create_axis_label(record, slots));
        // Functions that take turns have the same arguments, but different values.
        if analysis.has_several_functions {
            position[1].1 = format!("{} {}", record.name, position[1].1);
        }
        let problem = &analysis.sample.reference.problem;
        Self {
            expected: Some(format_python_value(&mapped.expected)),
            is_wrong: !mapped.is_correct,
            move_label: analysis
                .find_move_to(index)
                .map(|choice| problem.move_name(choice).label),
            position: Some(position),
            ..Self::ungraded(record, &slots)
        }
    }
}

/// Labels an axis with the arguments in `slots`. `[2][·]` says which index of a table it gives.
fn create_axis_label(record: &Record, slots: &[usize]) -> AxisLabel {
    let arguments: Vec<_> = slots
        .iter()
        .filter_map(|&slot| record.arguments.get(slot))
        .collect();
    let format_index = |(slot, index)| match slots.contains(&slot) {
        true => format!("[{}]", format_python_value(index)),
        false => "[·]".to_owned(),
    };
    let has_index = arguments.iter().any(|(name, _)| name.is_empty());
    let mut words = Vec::from_iter(has_index.then(|| {
        record
            .list_indices()
            .enumerate()
            .map(format_index)
            .collect()
    }));
    let named = arguments.iter().filter(|(name, _)| !name.is_empty());
    words.extend(named.map(|(name, value)| format!("{name}={}", format_python_value(value))));
    let sort_key = arguments
        .iter()
        .map(|(_, value)| value.as_i64().unwrap_or(0));
    (sort_key.collect(), words.join(" "))
}

impl FirstError {
    fn new(record: &Record, list_slots: &[usize], expected: &Value, cause: Option<Cause>) -> Self {
        Self {
            index: None,
            function: record.name.clone(),
            arguments: record
                .list_key_arguments(list_slots)
                .filter(|(name, _)| !name.is_empty())
                .cloned()
                .collect(),
            indices: record.list_indices().cloned().collect(),
            is_read: record.kind == RecordKind::Read,
            loop_variables: list_slots
                .iter()
                .filter_map(|&slot| record.arguments.get(slot))
                .filter(|(name, _)| record.is_cell() && !name.is_empty())
                .cloned()
                .collect(),
            line: record.line,
            actual: record.value.clone(),
            expected: expected.clone(),
            expression: record.format_expression(list_slots, true),
            actual_text: format_python_value(&record.value),
            expected_text: format_python_value(expected),
            cause,
            remaining_piles: Vec::new(),
            best_move: None,
        }
    }

    fn for_record(analysis: &Analysis, index: usize) -> Option<Self> {
        let MappedRecord {
            state, expected, ..
        } = analysis.mapped[index].as_ref()?;
        let reference = analysis.sample.reference;
        let best_move = reference.list_best_moves(state).first().copied();
        let slots = analysis.interpretation.list_slots();
        Some(Self {
            index: Some(index),
            remaining_piles: reference.problem.piles()[state.remaining.clone()].to_vec(),
            best_move: best_move.map(|choice| reference.problem.move_name(choice).object),
            ..Self::new(
                &analysis.sample.records[index],
                &slots,
                expected,
                analysis.find_cause(index),
            )
        })
    }

    /// Without a cause, the entry point is blamed only if the values on every probed row were correct.
    fn for_entry_call(analysis: &Analysis, entry_call: &Record, expected: &Value) -> Option<Self> {
        let cause = analysis.find_cause_at_entry();
        (cause.is_some() || analysis.fit.is_exact)
            .then(|| Self::new(entry_call, &[0], expected, cause))
    }

    /// Returns the line of the cause if that has one, and otherwise the line of the wrong value.
    pub fn get_suspect_line(&self) -> usize {
        match self.cause {
            Some(
                Cause::WrongTransition { line, .. }
                | Cause::IllegalMove { line, .. }
                | Cause::WrongInitialState { line, .. }
                | Cause::AliasedRows {
                    line: Some(line), ..
                },
            ) => line,
            _ => self.line,
        }
    }
}
