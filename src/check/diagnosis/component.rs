//! The part of a program that may hold its recurrence.

use std::collections::BTreeMap;

use crate::check::trace::{ProgramTrace, Record, RecordKind};

#[derive(Clone, PartialEq)]
pub(super) enum Component {
    Functions(Vec<String>),
    Table {
        name: String,
        dimension_count: usize,
    },
}

impl Component {
    /// Returns the recursive functions, together and singly, or else the tables.
    pub fn list_candidates(trace: &ProgramTrace) -> Vec<Self> {
        let mut components = Vec::from_iter(
            (trace.recursive.len() > 1).then(|| Self::Functions(trace.recursive.clone())),
        );
        components.extend(
            trace
                .recursive
                .iter()
                .map(|name| Self::Functions(vec![name.clone()])),
        );
        if !components.is_empty() {
            return components;
        }
        let find_writes = |name: &str| {
            let is_write =
                |record: &Record| record.kind == RecordKind::Write && record.name == name;
            trace
                .records
                .iter()
                .position(is_write)
                .zip(trace.records.iter().rposition(is_write))
        };
        // A list that is never indexed, such as the options of one state, is no table.
        let reads = trace
            .records
            .iter()
            .filter(|record| record.kind == RecordKind::Read);
        let mut tables: BTreeMap<_, _> = reads.map(|read| (read.name.as_str(), None)).collect();
        for (name, writes) in &mut tables {
            *writes = find_writes(name);
        }
        // Suffix sums look much like the table of values, but they are complete before that is begun.
        let latest_start = tables
            .values()
            .flatten()
            .map(|&(first, _)| first)
            .max()
            .unwrap_or(0);
        tables.retain(|_, writes| writes.is_some_and(|(_, last)| last >= latest_start));
        for record in trace
            .records
            .iter()
            .filter(|record| record.kind == RecordKind::Write)
        {
            let table = Self::Table {
                name: record.name.clone(),
                dimension_count: record.list_indices().count(),
            };
            if !components.contains(&table) && tables.contains_key(record.name.as_str()) {
                components.push(table);
            }
        }
        components
    }

    pub fn contains(&self, record: &Record) -> bool {
        match self {
            Self::Functions(names) => !record.is_cell() && names.contains(&record.name),
            Self::Table {
                name,
                dimension_count,
            } => {
                record.is_cell()
                    && record.name == *name
                    && record.list_indices().count() == *dimension_count
            }
        }
    }

    pub fn get_name(&self) -> String {
        match self {
            Self::Functions(names) => names.join("/"),
            Self::Table { name, .. } => name.clone(),
        }
    }
}
