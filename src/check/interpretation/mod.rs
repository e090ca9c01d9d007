//! Infers from a program's behaviour, and never from its names, which arguments are the state and what its values mean.
//!
//! Every interpretation is scored on a few traced runs. A faulty program still favours the intended one, because its
//! values are correct, or follow by the recurrence from the wrong values that they were computed from.

mod evidence;
mod mapping;
mod meaning;
mod reference;
mod score;

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use serde_json::Value;

use self::mapping::ArgumentMapping;
use self::mapping::TurnEncoding;
pub(super) use self::meaning::{Measure, ValueMeaning, is_same_value};
use self::meaning::{read_integer, read_score};
pub(super) use self::reference::{ReferenceState, ReferenceTable};
pub(super) use self::score::{Fit, Usage, select_best};
use super::trace::{Record, RecordKind, list_children};
use crate::game::Side;

/// How many argument mappings are scored with every meaning.
const MAX_MAPPING_COUNT: usize = 10;

/// The records of one function or table in one run.
pub(super) struct Sample<'a> {
    pub reference: &'a ReferenceTable,
    pub records: Vec<Record>,
    pub children: Vec<Vec<usize>>,
    depths: Vec<usize>,
    /// The program's final answer.
    answer: &'a Value,
}

impl<'a> Sample<'a> {
    pub fn new(reference: &'a ReferenceTable, records: Vec<Record>, answer: &'a Value) -> Self {
        let mut depths = Vec::new();
        for record in &records {
            let caller = record.parent.filter(|_| !record.is_cell());
            depths.push(caller.map_or(0, |caller| depths[caller] + 1));
        }
        Self {
            reference,
            children: list_children(&records),
            records,
            depths,
            answer,
        }
    }

    /// Whether the record at `index` is `ancestor` or one of its descendants.
    pub fn is_within(&self, index: usize, ancestor: usize) -> bool {
        std::iter::successors(Some(index), |&index| self.records[index].parent)
            .any(|index| index == ancestor)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Interpretation {
    pub mapping: ArgumentMapping,
    pub turn: TurnEncoding,
    pub meaning: ValueMeaning,
}

/// A record under an interpretation.
pub(super) struct MappedRecord<'a> {
    pub state: &'a ReferenceState,
    pub mover: Side,
    pub expected: Value,
    pub is_correct: bool,
}

impl MappedRecord<'_> {
    pub fn is_initial(&self, reference: &ReferenceTable) -> bool {
        self.state.state == reference.problem.start() && self.mover == Side::First
    }
}

impl Interpretation {
    /// Returns the interpretations that are worth scoring, the simplest first.
    fn list_candidates(samples: &[Sample]) -> Vec<Self> {
        let Some(longest) = samples
            .iter()
            .max_by_key(|sample| sample.reference.problem.piles().len())
        else {
            return Vec::new();
        };
        let finite = longest
            .records
            .iter()
            .rfind(|record| !record.value.is_object());
        let Some(example) = finite.or(longest.records.last()) else {
            return Vec::new();
        };
        let mut slots = list_slot_values(&longest.records);
        let is_index = |slot: usize| !example.is_cell() || slot < example.list_indices().count();
        slots.retain(|&(slot, _)| is_index(slot) || reuses_cells(&longest.records));
        let slot_indices: Vec<_> = slots.iter().map(|&(slot, _)| slot).collect();
        let mut mappings = ArgumentMapping::list_all(&slot_indices, longest.reference);
        mappings.sort_by_cached_key(|mapping| Reverse(estimate_fit(mapping, longest)));
        let mut candidates = Vec::new();
        for mapping in mappings.into_iter().take(MAX_MAPPING_COUNT) {
            let mut spare = slots.clone();
            spare.retain(|(slot, values)| {
                is_index(*slot)
                    && (values.len() > 1 || values[0].is_boolean())
                    && !mapping.list_slots().contains(slot)
            });
            for turn in TurnEncoding::list_all(&spare, &longest.records) {
                let is_score = |(slot, values): &&(usize, Vec<&Value>)| {
                    Some(*slot) != turn.get_slot()
                        && read_score(values[0]).is_some()
                        && !example.is_cell()
                };
                let score_slots: Vec<_> = spare
                    .iter()
                    .filter(is_score)
                    .map(|&(slot, _)| slot)
                    .collect();
                let meanings = ValueMeaning::list_all(
                    &example.value,
                    turn != TurnEncoding::Absent,
                    &score_slots,
                );
                candidates.extend(meanings.into_iter().map(|meaning| Self {
                    mapping: mapping.clone(),
                    turn: turn.clone(),
                    meaning,
                }));
            }
        }
        candidates
    }

    /// Maps each record that names a state. In a table, only reads and each cell's last write are mapped, and only
    /// for reachable states: a correct program may leave anything in the other cells.
    pub fn map_records<'a>(&self, sample: &Sample<'a>) -> Vec<Option<MappedRecord<'a>>> {
        let mut written = FxHashSet::default();
        let map_record = |(record, &depth): (&Record, &usize)| {
            let state = self.mapping.find_state(record, sample.reference)?;
            let mover = self.turn.find_mover(record, depth)?;
            let is_overwritten =
                record.kind == RecordKind::Write && !written.insert((state.state, mover));
            if record.is_cell() && (is_overwritten || !state.is_reachable) {
                return None;
            }
            let expected = self.meaning.compute_expected(record, state, mover)?;
            Some(MappedRecord {
                state,
                mover,
                is_correct: is_same_value(&record.value, &expected),
                expected,
            })
        };
        let mut mapped: Vec<_> = sample
            .records
            .iter()
            .zip(&sample.depths)
            .rev()
            .map(map_record)
            .collect();
        mapped.reverse();
        mapped
    }

    /// Whether the state of a cell is given by loop variables, as in a table that reuses its rows.
    pub fn is_rolling(&self, record: &Record) -> bool {
        record.is_cell()
            && self
                .mapping
                .list_slots()
                .iter()
                .any(|&slot| slot >= record.list_indices().count())
    }

    /// Returns the slots that it reads.
    pub fn list_slots(&self) -> Vec<usize> {
        let mut slots = self.mapping.list_slots();
        slots.extend(self.turn.get_slot());
        slots.extend(self.meaning.accumulators.iter().map(|&(slot, _)| slot));
        slots.dedup();
        slots
    }
}

/// Whether a table's cells are each written for several states, so that only the loop variables identify a state.
fn reuses_cells(records: &[Record]) -> bool {
    let writes: Vec<_> = records
        .iter()
        .filter(|record| record.kind == RecordKind::Write)
        .collect();
    let cells: FxHashSet<Vec<_>> = writes
        .iter()
        .map(|write| write.list_indices().collect())
        .collect();
    writes.len() >= 2 * cells.len()
}

/// Returns each slot with its first three values. A constant integer may still be a coordinate, in a program that
/// tries too few moves.
fn list_slot_values(records: &[Record]) -> Vec<(usize, Vec<&Value>)> {
    let slot_count = records
        .iter()
        .map(|record| record.arguments.len())
        .max()
        .unwrap_or(0);
    let list_values = |slot| {
        let mut values = Vec::new();
        for value in records
            .iter()
            .filter_map(|record| record.get_argument(slot))
        {
            if values.len() < 3
                && !value.is_null()
                && !value.is_object()
                && !values.contains(&value)
            {
                values.push(value);
            }
        }
        values
            .first()
            .is_some_and(|first| first.is_i64() || first.is_boolean() || values.len() > 1)
            .then_some((slot, values))
    };
    (0..slot_count).filter_map(list_values).collect()
}

/// A cheap score for a mapping alone. It counts values that have some meaning in their state, and calls that a move
/// leads to. A root that is the initial state counts as much as all the records.
fn estimate_fit(mapping: &ArgumentMapping, sample: &Sample) -> usize {
    let states: Vec<_> = sample
        .records
        .iter()
        .map(|record| mapping.find_state(record, sample.reference))
        .collect();
    let count_points = |(record, state): (&Record, &Option<&ReferenceState>)| {
        let ReferenceState { lead, stones, .. } = *(*state)?;
        let meaningful_values = [lead, -lead, (stones + lead) / 2, (stones - lead) / 2];
        let value = read_integer(record.value.get(0).unwrap_or(&record.value));
        let is_meaningful =
            value.is_some_and(|value| value != 0 && meaningful_values.contains(&value));
        let state = (*state)?;
        let structure_points = match record.parent {
            Some(parent) => states[parent].map_or(0, |parent| {
                usize::from(
                    parent.successors.contains(&state.state)
                        || sample.reference.is_round(parent, state),
                )
            }),
            None if state.state != sample.reference.problem.start() => 0,
            None if record.is_cell() => 1,
            None => sample.records.len(),
        };
        Some(usize::from(is_meaningful) + structure_points)
    };
    sample
        .records
        .iter()
        .zip(&states)
        .filter_map(count_points)
        .sum()
}
