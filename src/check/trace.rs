//! A program's run as the tracer recorded it: calls and returns, or cells written and read. Any value may be wrong.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::words::quoted;

/// Records are in the order in which they begin, so each comes after its parent.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct ProgramTrace {
    pub records: Vec<Record>,
    /// The functions that call themselves, directly or not.
    pub recursive: Vec<String>,
    /// Whether the program was given the forced value.
    pub is_forced: bool,
    /// The tables whose rows are all one list, each with the line that creates it.
    pub aliased_tables: BTreeMap<String, Option<usize>>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Record {
    pub kind: RecordKind,
    /// The name of the function or the table.
    pub name: String,
    /// A call's arguments. For a cell: its indices, which have no names, and then the loop variables.
    pub arguments: Vec<(String, Value)>,
    pub value: Value,
    /// The line that returns, or that writes or reads the cell.
    pub line: usize,
    pub called_at: usize,
    pub parent: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RecordKind {
    Call,
    /// A call that a cache answers, so that the function does not run.
    Hit,
    Write,
    Read,
}

impl Record {
    pub fn is_cell(&self) -> bool {
        matches!(self.kind, RecordKind::Write | RecordKind::Read)
    }

    /// Whether the program's answer may be computed from it: an outermost call, or a read that belongs to no write.
    pub fn is_answer_source(&self) -> bool {
        self.parent.is_none() && self.kind != RecordKind::Write
    }

    pub fn get_argument(&self, slot: usize) -> Option<&Value> {
        self.arguments.get(slot).map(|(_, value)| value)
    }

    pub fn get_integer(&self, slot: usize) -> Option<i64> {
        self.get_argument(slot)?.as_i64()
    }

    pub fn list_indices(&self) -> impl Iterator<Item = &Value> {
        self.arguments
            .iter()
            .take_while(|(name, _)| name.is_empty())
            .map(|(_, index)| index)
    }

    /// Returns the arguments that identify a call: scalars, and the lists in `list_slots`.
    pub fn list_key_arguments(
        &self,
        list_slots: &[usize],
    ) -> impl Iterator<Item = &(String, Value)> {
        let is_key = |(slot, (_, value)): &(usize, &(String, Value))| match value {
            Value::Array(_) => list_slots.contains(slot),
            Value::Object(_) => false,
            _ => true,
        };
        self.arguments
            .iter()
            .enumerate()
            .filter(is_key)
            .map(|(_, argument)| argument)
    }

    /// Returns `dp(3, 2)` or `dp[3][2]`. With `uses_keywords`, arguments are named if others are left out.
    pub fn format_expression(&self, list_slots: &[usize], uses_keywords: bool) -> String {
        if self.is_cell() {
            let indices = self
                .list_indices()
                .map(|index| format!("[{}]", format_python_value(index)));
            return self.name.clone() + &indices.collect::<String>();
        }
        let uses_keywords =
            uses_keywords && self.list_key_arguments(list_slots).count() < self.arguments.len();
        let format_argument = |(name, value): &(String, Value)| match uses_keywords {
            true => format!("{name}={}", format_python_value(value)),
            false => format_python_value(value),
        };
        let arguments: Vec<_> = self
            .list_key_arguments(list_slots)
            .map(format_argument)
            .collect();
        format!("{}({})", self.name, arguments.join(", "))
    }

    /// Returns the argument values other than objects, such as `self`, that have no form in JSON.
    fn list_plain_values(&self) -> impl Iterator<Item = &Value> {
        self.arguments
            .iter()
            .map(|(_, value)| value)
            .filter(|value| !value.is_object())
    }
}

impl ProgramTrace {
    /// Returns the records that `predicate` accepts, each under its nearest accepted ancestor.
    pub fn select_records(&self, predicate: impl Fn(&Record) -> bool) -> Vec<Record> {
        let mut selected = Vec::new();
        let mut nearest: Vec<Option<usize>> = Vec::new();
        for record in &self.records {
            let parent = record.parent.and_then(|parent| *nearest.get(parent)?);
            if predicate(record) {
                nearest.push(Some(selected.len()));
                selected.push(Record {
                    parent,
                    ..record.clone()
                });
            } else {
                nearest.push(parent);
            }
        }
        selected
    }

    /// Returns the recursive functions that only pass their arguments on to another, as a memo decorator does.
    pub(super) fn list_wrappers(&self) -> Vec<String> {
        let children = list_children(&self.records);
        let is_wrapper = |name: &&String| {
            let calls = self
                .records
                .iter()
                .zip(&children)
                .filter(|(record, _)| record.name == **name);
            let mut forwarding = calls
                .filter(|(_, children)| !children.is_empty())
                .peekable();
            forwarding.peek().is_some()
                && forwarding.all(|(record, children)| {
                    let inner = &self.records[children[0]];
                    children.len() == 1
                        && inner.name != record.name
                        && inner.list_plain_values().eq(record.list_plain_values())
                })
        };
        self.recursive.iter().filter(is_wrapper).cloned().collect()
    }

    /// Merges each call of `wrapper` with the call that it forwards to. One that forwards to nothing is a memo hit.
    pub(super) fn remove_wrapper(&mut self, wrapper: &str) {
        let children = list_children(&self.records);
        let mut wrapped: Vec<Record> = Vec::new();
        for (index, children) in children.iter().enumerate() {
            let outer = self.records[index].clone();
            if outer.name != wrapper {
                continue;
            }
            if let Some(&child) = children.first() {
                let inner = &mut self.records[child];
                inner.called_at = outer.called_at;
                if inner.value != outer.value {
                    (inner.value, inner.line) = (outer.value, outer.line);
                }
                if wrapped
                    .iter()
                    .all(|earlier| earlier.called_at != inner.called_at)
                {
                    wrapped.push(inner.clone());
                }
                continue;
            }
            // One decorator may wrap several functions, which the calling line tells apart.
            let template = wrapped
                .iter()
                .find(|inner| inner.called_at == outer.called_at);
            let Some(template) = template.or(wrapped.last()) else {
                continue;
            };
            let mut arguments = template.arguments.clone();
            let slots = arguments.iter_mut().filter(|(_, value)| !value.is_object());
            for ((_, slot), value) in slots.zip(outer.list_plain_values()) {
                slot.clone_from(value);
            }
            self.records[index] = Record {
                kind: RecordKind::Hit,
                name: template.name.clone(),
                arguments,
                ..outer
            };
        }
        self.records = self.select_records(|record| record.name != wrapper);
        self.recursive.retain(|name| name != wrapper);
    }
}

/// Returns the indices of each record's children.
pub(super) fn list_children(records: &[Record]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); records.len()];
    for (index, record) in records.iter().enumerate() {
        if let Some(parent) = record.parent {
            children[parent].push(index);
        }
    }
    children
}

/// Formats `value` as Python does. A value that JSON cannot hold arrives as `{"repr": "inf"}`.
pub fn format_python_value(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::Array(items) => format!(
            "[{}]",
            items
                .iter()
                .map(format_python_value)
                .collect::<Vec<_>>()
                .join(", ")
        ),
        other => format_value(other),
    }
}

pub fn format_value(value: &Value) -> String {
    match value {
        Value::Null => "nothing".into(),
        Value::String(text) => quoted(text),
        Value::Object(other) => other.values().filter_map(Value::as_str).collect(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapper_call_without_inner_call_becomes_a_hit() {
        let create_call = |name: &str, argument: i64, parent| Record {
            kind: RecordKind::Call,
            name: name.into(),
            arguments: vec![(format!("{name}_argument"), argument.into())],
            value: 7.into(),
            line: 1,
            called_at: 2,
            parent,
        };
        let mut trace = ProgramTrace {
            records: vec![
                create_call("wrapper", 0, None),
                create_call("dp", 0, Some(0)),
                create_call("wrapper", 1, Some(1)),
                create_call("dp", 1, Some(2)),
                create_call("wrapper", 2, Some(1)),
            ],
            recursive: vec!["wrapper".into(), "dp".into()],
            ..ProgramTrace::default()
        };
        assert_eq!(trace.list_wrappers(), ["wrapper"]);
        trace.remove_wrapper("wrapper");
        let summary = trace.records.iter().map(|record| {
            (
                record.format_expression(&[], false),
                record.kind,
                record.parent,
            )
        });
        assert_eq!(
            summary.collect::<Vec<_>>(),
            [
                ("dp(0)".to_owned(), RecordKind::Call, None),
                ("dp(1)".to_owned(), RecordKind::Call, Some(0)),
                ("dp(2)".to_owned(), RecordKind::Hit, Some(0)),
            ]
        );
    }
}
