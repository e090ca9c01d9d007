//! The memoised function's states, numbered in the order of their first calls.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use super::packed::PackedValues;
use super::word::Word;
use super::{Fault, Heap, Result, Value};

/// Returns the most slots that a dense index may have. A small index may be sparser, because the states that will
/// fill it are often still to come.
fn get_max_slot_count(state_count: usize) -> usize {
    (1 << 16)
        + state_count
            .saturating_mul(256)
            .min(1 << 22)
            .max(24 * state_count)
}

/// The integers from `start`, along one axis of a dense index.
#[derive(Clone, Copy)]
struct Axis {
    start: i64,
    length: usize,
}

impl Axis {
    const EMPTY: Self = Self {
        start: 0,
        length: 0,
    };

    #[inline(always)]
    fn get_offset(self, coordinate: i64) -> Option<usize> {
        let offset = coordinate.wrapping_sub(self.start) as u64;
        (offset < self.length as u64).then_some(offset as usize)
    }
}

/// Returns the integer that stands for `argument` in a dense index. A sole boolean has none, so that
/// `find_or_insert` can tell it from an integer.
#[inline(always)]
fn get_coordinate(argument: Word, arity: usize) -> Option<i64> {
    if arity == 1 {
        argument.as_int()
    } else {
        argument.to_integer()
    }
}

/// Returns the index of the cell of `arguments`, if they are within the box.
#[inline(always)]
fn locate_cell(axes: &[Axis], arguments: impl Iterator<Item = Word>) -> Option<usize> {
    let mut slot = 0;
    for (argument, axis) in arguments.zip(axes) {
        slot = slot * axis.length + axis.get_offset(get_coordinate(argument, axes.len())?)?;
    }
    Some(slot)
}

/// States are found through a dense array while their arguments are integers in a box that they fill well enough,
/// and otherwise through a hash table.
pub struct Memo {
    pub(super) arity: usize,
    /// The arguments of all states, in order.
    arguments: PackedValues,
    /// The value of each state; undefined while its call is open.
    values: PackedValues,
    /// The number of states that have their values.
    completed_count: usize,
    /// Whether `cache_clear` has been called since the first state was added.
    is_cleared: bool,
    axes: Vec<Axis>,
    /// For each cell of the box, 1 more than its state's number, or 0. Empty while `table` is in use.
    slots: Vec<u32>,
    /// Each state's number with part of its hash, which is all that growing the table reads.
    table: HashTable<(u32, u32)>,
    /// The least and the greatest value of each argument, while all are integers.
    bounds: Option<Vec<(i64, i64)>>,
    /// The number of states that `bounds` covers.
    bounded_count: usize,
    /// The number of states at which a hashed index is next considered for replacement.
    next_review: usize,
}

fn widen_hash(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// Equal arguments have equal hashes, also where their types differ.
#[inline(always)]
fn hash_arguments(heap: &Heap, arguments: impl Iterator<Item = Word>) -> Result<u32> {
    let mut hasher = FxHasher::default();
    for argument in arguments {
        hasher.write_u64(match (argument.to_integer(), argument.into()) {
            (Some(integer), _) => integer as u64,
            (_, Value::Float(number)) if number.fract() == 0.0 => number as i64 as u64,
            (_, value) => heap.hash_values(&[value])?,
        });
    }
    Ok(hasher.finish() as u32)
}

impl Memo {
    pub(super) fn new(arity: usize) -> Self {
        Self {
            arity,
            arguments: PackedValues::new(),
            values: PackedValues::new(),
            completed_count: 0,
            is_cleared: false,
            axes: vec![Axis::EMPTY; arity],
            slots: Vec::new(),
            table: HashTable::new(),
            bounds: Some(vec![(i64::MAX, i64::MIN); arity]),
            bounded_count: 0,
            next_review: 0,
        }
    }

    pub fn get_state_count(&self) -> usize {
        self.values.len()
    }

    pub(super) fn get_completed_count(&self) -> usize {
        self.completed_count
    }

    pub(super) fn is_cleared(&self) -> bool {
        self.is_cleared
    }

    pub(super) fn set_cleared(&mut self, is_cleared: bool) {
        self.is_cleared = is_cleared && self.get_state_count() > 0;
    }

    #[inline(always)]
    fn iter_argument_words(&self, state: usize) -> impl Iterator<Item = Word> {
        self.arguments.iter_range(state * self.arity, self.arity)
    }

    pub fn iter_arguments(&self, state: usize) -> impl Iterator<Item = Value> {
        self.iter_argument_words(state).map(Value::from)
    }

    pub fn get_value(&self, state: usize) -> Value {
        self.get_word(state).into()
    }

    #[inline(always)]
    pub(super) fn get_word(&self, state: usize) -> Word {
        self.values.get(state)
    }

    #[inline(always)]
    pub(super) fn complete_state(&mut self, state: usize, value: Word) {
        self.values.set(state, value);
        self.completed_count += 1;
    }

    /// Returns the arguments and the values that may refer to objects.
    pub(super) fn get_roots(&self) -> [&[Word]; 2] {
        [self.arguments.get_roots(), self.values.get_roots()]
    }

    pub(super) fn get_byte_count(&self) -> usize {
        self.arguments.get_byte_count()
            + self.values.get_byte_count()
            + 4 * self.slots.len()
            + 9 * self.table.capacity()
    }

    /// Returns the slot of `arguments` in the dense index, if it has one for them and the cache is not cleared.
    #[inline(always)]
    pub(super) fn find_slot(&self, arguments: &[Word]) -> Option<usize> {
        locate_cell(&self.axes[..arguments.len()], arguments.iter().copied())
            .filter(|&slot| slot < self.slots.len() && !self.is_cleared)
    }

    #[inline(always)]
    pub(super) fn get_slot_state(&self, slot: usize) -> Option<usize> {
        self.slots[slot].checked_sub(1).map(|state| state as usize)
    }

    /// Adds the state of an empty `slot`, and returns its number.
    #[inline(always)]
    pub(super) fn fill_slot(&mut self, slot: usize, arguments: &[Word]) -> usize {
        self.slots[slot] = self.values.len() as u32 + 1;
        self.push_state(arguments)
    }

    #[inline(always)]
    fn push_state(&mut self, arguments: &[Word]) -> usize {
        for &argument in arguments {
            self.arguments.push(argument);
        }
        self.values.push(Word::UNDEFINED);
        self.values.len() - 1
    }

    /// Returns the state's number, and whether it is new. `arguments` must not be terms.
    #[inline(always)]
    pub(super) fn find_or_insert(
        &mut self,
        heap: &Heap,
        arguments: &[Word],
    ) -> Result<(usize, bool)> {
        if let Some(slot) = self.find_slot(arguments) {
            return Ok(match self.get_slot_state(slot) {
                Some(state) => (state, false),
                None => (self.fill_slot(slot, arguments), true),
            });
        }
        let hash = hash_arguments(heap, arguments.iter().copied())?;
        if !self.slots.is_empty()
            && arguments
                .iter()
                .any(|&argument| get_coordinate(argument, self.arity).is_none())
        {
            // A float may equal the integer argument of an existing state.
            self.bounds = None;
            self.rebuild_index(heap)?;
        }
        let is_equal = |&(state, other_hash): &(u32, u32)| {
            other_hash == hash
                && (self.iter_argument_words(state as usize).zip(arguments)).all(
                    |(left, &right)| {
                        left == right || heap.are_keys_equal(left.into(), right.into())
                    },
                )
        };
        if let Some(&(state, _)) = self.table.find(widen_hash(hash), is_equal) {
            // CPython keys a sole `int` argument apart from an equal float or boolean, unless the function is a method.
            if let [argument] = arguments
                && argument.as_int().is_some()
                    != self.arguments.get(state as usize).as_int().is_some()
            {
                return Err(Fault::unsupported(
                    "calling the memoised function with an integer and with an equal float or boolean",
                ));
            }
            return Ok((state as usize, false));
        }
        let state = self.push_state(arguments);
        if !self.slots.is_empty() || self.bounds.is_some() && state >= self.next_review {
            self.rebuild_index(heap)?;
        } else {
            self.insert_hashed(state, hash);
        }
        Ok((state, true))
    }

    fn insert_hashed(&mut self, state: usize, hash: u32) {
        self.table
            .insert_unique(widen_hash(hash), (state as u32, hash), |&(_, hash)| {
                widen_hash(hash)
            });
    }

    /// Returns a box around all states, with room to grow on each side that they have just passed.
    fn choose_axes(&mut self) -> Option<Vec<Axis>> {
        let mut bounds = self.bounds.take()?;
        for state in
            std::mem::replace(&mut self.bounded_count, self.values.len())..self.values.len()
        {
            for (bound, argument) in bounds.iter_mut().zip(self.iter_argument_words(state)) {
                let argument = get_coordinate(argument, self.arity)?;
                *bound = (bound.0.min(argument), bound.1.max(argument));
            }
        }
        let create_axis = |(&(min, max), old): (&(i64, i64), &Axis)| {
            let margin = max.checked_sub(min)?.checked_add(1)?;
            let old_end = old.start + old.length as i64;
            let floor = if min >= 0 { 0 } else { i64::MIN };
            let start = if old.length == 0 || min < old.start {
                min.checked_sub(margin)?.max(floor)
            } else {
                old.start
            };
            let end = if old.length == 0 {
                max.checked_add(1)?
            } else if max >= old_end {
                max.checked_add(margin)?
            } else {
                old_end
            };
            Some(Axis {
                start,
                length: usize::try_from(end.checked_sub(start)?).ok()?,
            })
        };
        let axes = bounds.iter().zip(&self.axes).map(create_axis).collect();
        self.bounds = Some(bounds);
        axes
    }

    fn rebuild_index(&mut self, heap: &Heap) -> Result<()> {
        let state_count = self.values.len();
        let axes = self.choose_axes().unwrap_or_default();
        let slot_count = axes
            .iter()
            .try_fold(1usize, |count, axis| count.checked_mul(axis.length));
        let is_dense =
            |&count: &usize| !axes.is_empty() && count <= get_max_slot_count(state_count);
        self.next_review = 2 * state_count;
        if let Some(slot_count) = slot_count.filter(is_dense) {
            (self.axes, self.table, self.slots) = (axes, HashTable::new(), Vec::new());
            self.slots = vec![0; slot_count];
            for state in 0..state_count {
                let slot = locate_cell(&self.axes, self.iter_argument_words(state))
                    .expect("the box holds every state");
                self.slots[slot] = state as u32 + 1;
            }
            return Ok(());
        }
        self.slots = Vec::new();
        self.axes.fill(Axis::EMPTY);
        for state in self.table.len()..state_count {
            self.insert_hashed(
                state,
                hash_arguments(heap, self.iter_argument_words(state))?,
            );
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::model::Limits;

    #[test]
    fn states_keep_their_numbers_as_the_index_changes() {
        let heap = Heap::new(Limits::default());
        // The first phase is dense, the second sparse, and the third has the extreme integers.
        for scales in [[1, 1, 1], [1, 1_000_003, 1], [-1, 1, i64::MAX / 40]] {
            let (mut memo, mut expected) = (Memo::new(2), HashMap::new());
            for index in 0..6_000 {
                let arguments = [
                    index * 7 % 41 * scales[index as usize / 2_000],
                    index * index % 53 - 20,
                ];
                let count = expected.len();
                let state = *expected.entry(arguments).or_insert(count);
                assert_eq!(
                    memo.find_or_insert(&heap, &arguments.map(Word::from_int))
                        .unwrap(),
                    (state, state == count)
                );
            }
        }
    }

    #[test]
    fn equal_numbers_of_different_types_are_one_state() {
        let (heap, mut memo) = (Heap::new(Limits::default()), Memo::new(2));
        let results = [
            Value::Int(1),
            Value::Bool(true),
            Value::Float(1.0),
            Value::Char('\u{1}'),
        ]
        .map(|argument| {
            memo.find_or_insert(&heap, &[argument.into(), Word::from_int(0)])
                .unwrap()
        });
        assert_eq!(results, [(0, true), (0, false), (0, false), (1, true)]);
    }
}
