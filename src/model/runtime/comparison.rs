//! Truth, equality, order, membership and hashing.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::heap::increment_depth;
use super::value::{MapType, Object, SequenceType};
use super::{Fault, Heap, Result, Value};
use crate::model::ir::Comparator;
use crate::model::literal::compare_integer_to_float;

/// Whether `comparator` holds for operands in this order; `None` for `in` and `is`.
#[inline]
pub fn is_ordering_accepted(comparator: Comparator, ordering: Ordering) -> Option<bool> {
    Some(match comparator {
        Comparator::Equal => ordering.is_eq(),
        Comparator::NotEqual => ordering.is_ne(),
        Comparator::Less => ordering.is_lt(),
        Comparator::LessOrEqual => ordering.is_le(),
        Comparator::Greater => ordering.is_gt(),
        Comparator::GreaterOrEqual => ordering.is_ge(),
        Comparator::In | Comparator::NotIn | Comparator::Is | Comparator::IsNot => return None,
    })
}

/// Compares two numbers or two characters.
#[inline]
pub(super) fn compare_scalars(left: Value, right: Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Char(left), Value::Char(right)) => Some(left.cmp(&right)),
        (Value::Float(left), Value::Float(right)) => left.partial_cmp(&right),
        (Value::Float(left), _) => {
            Some(compare_integer_to_float(right.to_integer()?, left).reverse())
        }
        (_, Value::Float(right)) => Some(compare_integer_to_float(left.to_integer()?, right)),
        _ => Some(left.to_integer()?.cmp(&right.to_integer()?)),
    }
}

impl Heap {
    pub fn is_true(&self, value: Value) -> Result<bool> {
        Ok(match self.resolve(value) {
            Value::Undefined => return Err(Fault::undefined()),
            Value::None => false,
            Value::Bool(value) => value,
            Value::Int(value) => value != 0,
            Value::Float(value) => value != 0.0,
            value => self.get_length(value)? > 0,
        })
    }

    pub(super) fn get_length(&self, value: Value) -> Result<usize> {
        let length = self.get_sequence(&value).map(|(_, items)| items.len());
        (length.or_else(|| Some(self.get_map(value)?.1.len())))
            .ok_or_else(|| self.create_type_fault("a collection", value))
    }

    pub(super) fn test_comparison(
        &self,
        comparator: Comparator,
        left: Value,
        right: Value,
    ) -> Result<bool> {
        let (left, right) = (self.resolve(left), self.resolve(right));
        if left == Value::Undefined || right == Value::Undefined {
            return Err(Fault::undefined());
        }
        Ok(match comparator {
            Comparator::Equal | Comparator::NotEqual => {
                self.are_equal(left, right)? == (comparator == Comparator::Equal)
            }
            Comparator::In | Comparator::NotIn => {
                self.contains(right, left)? == (comparator == Comparator::In)
            }
            Comparator::Is | Comparator::IsNot => (left == right) == (comparator == Comparator::Is),
            _ => is_ordering_accepted(comparator, self.compare(left, right)?) == Some(true),
        })
    }

    pub fn are_equal(&self, left: Value, right: Value) -> Result<bool> {
        self.are_nested_equal(left, right, 0)
    }

    /// Both have been hashed, so comparing them can fail only at the step limit, which the next step reports.
    #[inline]
    pub(super) fn are_keys_equal(&self, left: Value, right: Value) -> bool {
        match (left, right) {
            (Value::Int(left), Value::Int(right)) => left == right,
            _ => self.are_equal(left, right).unwrap_or(false),
        }
    }

    fn are_nested_equal(&self, left: Value, right: Value, depth: usize) -> Result<bool> {
        let (left, right) = (self.resolve(left), self.resolve(right));
        if let Some(ordering) = compare_scalars(left, right) {
            return Ok(ordering.is_eq());
        }
        match (self.get_object(left), self.get_object(right)) {
            _ if left == right => Ok(true),
            (
                Some(Object::Sequence(left_type, left_items)),
                Some(Object::Sequence(right_type, right_items)),
            ) => Ok(left_type == right_type
                && left_items.len() == right_items.len()
                && self
                    .find_difference(left_items, right_items, increment_depth(depth)?)?
                    .is_none()),
            (Some(Object::Map(MapType::Counter, _)), Some(Object::Map(MapType::Counter, _))) => {
                Err(Fault::unsupported("comparing two Counters"))
            }
            (
                Some(Object::Map(left_type, left_entries)),
                Some(Object::Map(right_type, right_entries)),
            ) => {
                if left_type.is_set() != right_type.is_set()
                    || left_entries.len() != right_entries.len()
                {
                    return Ok(false);
                }
                for (&key, &value) in left_entries.iter() {
                    match self.find_entry(right, key)? {
                        Some(index)
                            if self.are_nested_equal(
                                value,
                                right_entries[index],
                                increment_depth(depth)?,
                            )? => {}
                        _ => return Ok(false),
                    }
                }
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    /// Returns the first pair of items that differ.
    pub(super) fn find_difference(
        &self,
        left: &[Value],
        right: &[Value],
        depth: usize,
    ) -> Result<Option<(Value, Value)>> {
        for (&left, &right) in left.iter().zip(right) {
            self.add_steps(1)?;
            if left != right && !self.are_nested_equal(left, right, depth)? {
                return Ok(Some((left, right)));
            }
        }
        Ok(None)
    }

    pub fn compare(&self, left: Value, right: Value) -> Result<Ordering> {
        let (mut left, mut right) = (left, right);
        loop {
            (left, right) = (self.resolve(left), self.resolve(right));
            if let Some(ordering) = compare_scalars(left, right) {
                return Ok(ordering);
            }
            match (self.get_sequence(&left), self.get_sequence(&right)) {
                (Some((left_type, left_items)), Some((right_type, right_items)))
                    if left_type == right_type && left_type != SequenceType::Range =>
                {
                    match self.find_difference(left_items, right_items, 0)? {
                        Some(pair) => (left, right) = pair,
                        None => return Ok(left_items.len().cmp(&right_items.len())),
                    }
                }
                _ => return Err(self.create_operand_fault("<", left, right)),
            }
        }
    }

    #[cold]
    pub(super) fn create_operand_fault(&self, symbol: &str, left: Value, right: Value) -> Fault {
        match left == Value::Undefined || right == Value::Undefined {
            true => Fault::undefined(),
            false => Fault::new(format!(
                "{symbol} is not supported on the operands {} and {}",
                self.describe(left),
                self.describe(right)
            )),
        }
    }

    fn contains(&self, collection: Value, item: Value) -> Result<bool> {
        match self.get_sequence(&collection) {
            Some((SequenceType::Str, _)) if !matches!(item, Value::Char(_)) => {
                Ok(self.get_text(collection)?.contains(&self.get_text(item)?))
            }
            Some((_, items)) => Ok(self.find_item(items, item)?.is_some()),
            None if self.get_map(collection).is_some() => {
                Ok(self.find_entry(collection, item)?.is_some())
            }
            None => Err(self.create_type_fault("a collection", collection)),
        }
    }

    pub(super) fn find_item(&self, items: &[Value], item: Value) -> Result<Option<usize>> {
        for (index, &other) in items.iter().enumerate() {
            self.add_steps(1)?;
            if self.are_equal(other, item)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    /// Equal values have equal hashes, so `1`, `1.0` and `True` are one key.
    #[inline]
    pub(super) fn hash_values(&self, values: &[Value]) -> Result<u64> {
        self.hash_nested(values, 0)
    }

    fn hash_nested(&self, values: &[Value], depth: usize) -> Result<u64> {
        self.add_steps(values.len())?;
        let mut hasher = FxHasher::default();
        for &value in values {
            match self.resolve(value) {
                Value::Int(value) => hasher.write_i64(value),
                Value::Bool(value) => hasher.write_i64(value.into()),
                Value::Float(value) if value.fract() == 0.0 => hasher.write_i64(value as i64),
                Value::Float(value) => hasher.write_u64(value.to_bits()),
                Value::Char(character) => character.hash(&mut hasher),
                Value::None => hasher.write_i64(i64::MIN),
                value => hasher.write_u64(match self.get_object(value) {
                    Some(Object::Sequence(sequence_type, items)) if !sequence_type.is_mutable() => {
                        self.hash_nested(items, increment_depth(depth)?)?
                    }
                    Some(Object::Map(MapType::FrozenSet, entries)) => {
                        let add_hash =
                            |sum: u64, &key| {
                                Ok(sum.wrapping_add(
                                    self.hash_nested(&[key], increment_depth(depth)?)?,
                                ))
                            };
                        entries.keys().try_fold(0, add_hash)?
                    }
                    _ => {
                        return Err(self.create_type_fault(
                            "a hashable value, such as a number, a string or a tuple",
                            value,
                        ));
                    }
                }),
            }
        }
        Ok(hasher.finish())
    }
}
