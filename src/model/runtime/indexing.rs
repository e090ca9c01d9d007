//! Subscripts, slices and the loops over collections.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::heap::create_set_order_fault;
use super::value::{MapType, SequenceType};
use super::{Fault, Heap, Result, Value};
use crate::model::bytecode::Traversal;

/// In the third register of a loop over a sequence, which holds its step. A loop over a map or a deque holds
/// its fingerprint there.
pub(super) const FORWARD: Value = Value::Bool(true);
const BACKWARD: Value = Value::Bool(false);

/// Converts a Python index, which counts from the end if it is negative.
#[inline(always)]
pub(super) fn convert_index(index: i64, length: usize) -> Option<usize> {
    let index = if index < 0 {
        index + length as i64
    } else {
        index
    };
    usize::try_from(index).ok().filter(|&index| index < length)
}

/// Returns the number of items in `range(start, stop, step)`. `step` must not be 0.
pub(super) fn count_range(start: i64, stop: i64, step: i64) -> usize {
    let distance = (i128::from(stop) - i128::from(start)) * i128::from(step.signum());
    usize::try_from((distance.max(0) as u128).div_ceil(step.unsigned_abs().into()))
        .unwrap_or(usize::MAX)
}

impl Heap {
    pub(super) fn get_position(&self, index: Value, length: usize) -> Result<usize> {
        let index = self.get_integer(index)?;
        convert_index(index, length)
            .ok_or_else(|| Fault::new(format!("index {index} is out of range for length {length}")))
    }

    pub(super) fn get_item(&mut self, object: Value, index: Value) -> Result {
        let object = self.resolve(object);
        if let Some((_, items)) = self.get_sequence(&object) {
            return Ok(items[self.get_position(index, items.len())?]);
        }
        let Some((map_type, entries)) = self
            .get_map(object)
            .filter(|(map_type, _)| !map_type.is_set())
        else {
            return Err(self.create_type_fault("a sequence or a dict", object));
        };
        match (self.find_entry(object, index)?, map_type) {
            (Some(position), _) => Ok(entries[position]),
            (None, MapType::Counter) => Ok(Value::Int(0)),
            (None, MapType::DefaultDict(default)) => {
                let value = self.copy_value(default)?;
                self.insert_entry(object, index, value).map(|()| value)
            }
            (None, _) => Err(self.create_key_fault(index)),
        }
    }

    /// Like [`Heap::get_list_mut`], for an operation that a deque lacks.
    pub(super) fn get_strict_list_mut(&mut self, list: Value) -> Result<&mut Vec<Value>> {
        match self.get_sequence(&list) {
            Some((SequenceType::Deque, _)) => {
                Err(Fault::new("expected a list, but the value is a deque"))
            }
            _ => self.get_list_mut(list),
        }
    }

    pub(super) fn create_key_fault(&self, key: Value) -> Fault {
        Fault::new(format!("the key {} is missing", self.describe(key)))
    }

    pub(super) fn copy_value(&mut self, value: Value) -> Result {
        self.get_object(value)
            .cloned()
            .map_or(Ok(value), |object| self.allocate(object))
    }

    pub(super) fn store_item(&mut self, object: Value, index: Value, value: Value) -> Result<()> {
        let object = self.resolve(object);
        self.has_side_effect = true;
        if self
            .get_map(object)
            .is_some_and(|(map_type, _)| !map_type.is_set())
        {
            return self.insert_entry(object, index, value);
        }
        let length = self.get_list_mut(object)?.len();
        let position = self.get_position(index, length)?;
        self.get_list_mut(object)?[position] = value;
        Ok(())
    }

    /// Returns the first index, the number of items and the step of a slice.
    fn resolve_slice(&self, bounds: &[Value], length: usize) -> Result<(i64, usize, i64)> {
        let get_bound = |index: usize| {
            (bounds[index] != Value::None)
                .then(|| self.get_integer(bounds[index]))
                .transpose()
        };
        let (length, step) = (length as i64, get_bound(2)?.unwrap_or(1));
        let (low, high) = if step < 0 {
            (-1, length - 1)
        } else {
            (0, length)
        };
        let clamp = |bound: i64| (if bound < 0 { bound + length } else { bound }).clamp(low, high);
        let start = get_bound(0)?.map_or(if step < 0 { high } else { low }, clamp);
        let stop = get_bound(1)?.map_or(if step < 0 { low } else { high }, clamp);
        if step == 0 {
            Err(Fault::new("a slice has a step of 0"))
        } else {
            Ok((start, count_range(start, stop, step), step))
        }
    }

    /// `arguments` are the sequence, the start, the stop and the step.
    pub(super) fn get_slice(&mut self, arguments: &[Value]) -> Result {
        let sequence = self
            .get_sequence(&arguments[0])
            .filter(|(sequence_type, _)| *sequence_type != SequenceType::Deque);
        let (sequence_type, items) = sequence
            .ok_or_else(|| self.create_type_fault("a list, a tuple or a string", arguments[0]))?;
        let (start, count, step) = self.resolve_slice(&arguments[1..], items.len())?;
        let items = (0..count as i64)
            .map(|index| items[(start + index * step) as usize])
            .collect();
        self.create_sequence(sequence_type, items)
    }

    /// `arguments` are those of [`Heap::get_slice`], and then the new items.
    pub(super) fn store_slice(&mut self, arguments: &[Value]) -> Result {
        let items = self.list_items(&arguments[4], false)?.into_owned();
        let length = self.get_strict_list_mut(arguments[0])?.len();
        let (start, count, 1) = self.resolve_slice(&arguments[1..], length)? else {
            return Err(Fault::unsupported("assignment to a slice with a step"));
        };
        self.note_growth(items.len())?;
        self.add_steps(length)?;
        self.get_list_mut(arguments[0])?
            .splice(start as usize..start as usize + count, items);
        Ok(Value::None)
    }

    /// Returns the three registers of a loop: the collection, the next index, and the direction or a fingerprint.
    pub(super) fn start_loop(&self, collection: Value, traversal: Traversal) -> Result<[Value; 3]> {
        let collection = self.resolve(collection);
        let is_view = matches!(traversal, Traversal::DictKeys | Traversal::DictValues);
        match (
            self.get_sequence(&collection),
            self.get_map(collection),
            traversal,
        ) {
            (Some((_, items)), _, Traversal::Backward) => {
                Ok([collection, Value::Int(items.len() as i64 - 1), BACKWARD])
            }
            (Some((SequenceType::Deque, _)), ..) if !is_view => Ok([
                collection,
                Value::Int(0),
                Value::Int(self.compute_fingerprint(collection)),
            ]),
            (Some(_), ..) if !is_view => Ok([collection, Value::Int(0), FORWARD]),
            (_, Some((map_type, entries)), Traversal::Forward)
                if map_type.is_set() && entries.len() > 1 =>
            {
                Err(create_set_order_fault())
            }
            (_, Some((map_type, _)), _)
                if traversal != Traversal::Backward && !(is_view && map_type.is_set()) =>
            {
                // The complement of the fingerprint marks a loop over the values.
                let fingerprint = self.compute_fingerprint(collection);
                let mode = if traversal == Traversal::DictValues {
                    !fingerprint
                } else {
                    fingerprint
                };
                Ok([collection, Value::Int(0), Value::Int(mode)])
            }
            _ => {
                Err(self
                    .create_type_fault(if is_view { "a dict" } else { "a sequence" }, collection))
            }
        }
    }

    /// Returns the next item and the next index of a loop that [`Heap::start_loop`] began.
    #[inline(always)]
    pub(super) fn advance_loop(
        &self,
        collection: Value,
        index: Value,
        mode: Value,
    ) -> Result<Option<(Value, Value)>> {
        let Value::Int(index) = index else {
            return Ok(None);
        };
        match mode {
            Value::Bool(is_forward) => {
                let item = self
                    .get_sequence(&collection)
                    .and_then(|(_, items)| items.get(usize::try_from(index).ok()?));
                Ok(item.map(|&item| {
                    (
                        item,
                        Value::Int(if is_forward { index + 1 } else { index - 1 }),
                    )
                }))
            }
            _ => self.advance_guarded_loop(collection, index, self.get_integer(mode)?),
        }
    }

    /// Returns a non-negative number that depends on the size of a map or a deque, and on a map's newest key.
    fn compute_fingerprint(&self, collection: Value) -> i64 {
        let identity = match self
            .get_map(collection)
            .and_then(|(_, entries)| entries.last())
        {
            Some((&Value::Object(handle), _)) => handle as i64,
            Some((&Value::Char(character), _)) => u32::from(character).into(),
            Some((&Value::Float(number), _)) => number.to_bits() as i64,
            Some((key, _)) => key.to_integer().unwrap_or(0),
            None => 0,
        };
        let size = self.get_length(collection).unwrap_or(0);
        (FxBuildHasher.hash_one((size, identity)) & i64::MAX as u64) as i64
    }

    fn advance_guarded_loop(
        &self,
        collection: Value,
        index: i64,
        mode: i64,
    ) -> Result<Option<(Value, Value)>> {
        if self.compute_fingerprint(collection) != mode.max(!mode) {
            return Err(Fault::new(
                "a dict, a set or a deque gains or loses items during a loop over it",
            ));
        }
        let item = match self.get_map(collection) {
            Some((_, entries)) => (entries.get_index(index as usize))
                .map(|(key, value)| if mode < 0 { value } else { key }),
            None => {
                (self.get_sequence(&collection)).and_then(|(_, items)| items.get(index as usize))
            }
        };
        Ok(item.map(|&item| (item, Value::Int(index + 1))))
    }
}
