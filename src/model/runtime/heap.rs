//! The objects of one run, with a mark-and-sweep collector and the step counter.

use std::borrow::Cow;
use std::cell::Cell;

use indexmap::map::RawEntryApiV1;
use indexmap::map::raw_entry_v1::RawEntryMut;

use super::value::{Entries, Handle, MapType, Object, SequenceType};
use super::word::Word;
use super::{Fault, Limits, Result, Term, Value};
use crate::model::Literal;
use crate::words::grouped;

/// Bounds the native recursion that compares, hashes or exports nested collections.
const MAX_NESTING_DEPTH: usize = 64;
/// The fewest values that are allocated between two collections.
const MIN_COLLECTION_INTERVAL: usize = 1 << 16;
/// The most spare allocations of each kind, and the greatest capacity of a spare buffer.
const MAX_SPARE_COUNT: usize = 1 << 14;
const MAX_SPARE_CAPACITY: usize = 16;

pub struct Heap {
    pub(super) objects: Vec<Object>,
    free_handles: Vec<Handle>,
    /// The allocations of collected terms and short lists. Reusing them is faster than the system's allocator.
    #[expect(clippy::vec_box, reason = "the boxes are what is reused")]
    spare_terms: Vec<Box<Term>>,
    spare_buffers: Vec<Vec<Value>>,
    /// Sizes, in values: what the last collection kept, and what has been allocated since.
    live_size: usize,
    new_size: usize,
    pub(super) limits: Limits,
    pub(super) step_count: Cell<u64>,
    /// The step count at which the run fails, unless a state begins or ends first.
    pub(super) step_deadline: u64,
    /// The step count after which the limits and the collector are next checked.
    pub(super) next_check: u64,
    /// Whether a collection or an outer variable has been changed since the memoised function was first called.
    pub(super) has_side_effect: bool,
}

impl Heap {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            objects: Vec::new(),
            free_handles: Vec::new(),
            spare_terms: Vec::new(),
            spare_buffers: Vec::new(),
            live_size: 0,
            new_size: 0,
            limits,
            step_count: Cell::new(0),
            step_deadline: limits.max_steps.min(limits.max_steps_without_progress),
            next_check: 0,
            has_side_effect: false,
        }
    }

    #[inline]
    pub(super) fn add_steps(&self, count: usize) -> Result<()> {
        self.step_count
            .set(self.step_count.get().saturating_add(count as u64));
        if self.step_count.get() > self.step_deadline {
            Err(self.create_step_fault())
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    pub(super) fn is_check_due(&self) -> bool {
        self.step_count.get() > self.next_check
    }

    #[cold]
    fn create_step_fault(&self) -> Fault {
        Fault::new(match self.step_deadline < self.limits.max_steps {
            true => format!(
                "the model is past the limit of {} steps without a new subproblem; a loop may never end",
                grouped(self.limits.max_steps_without_progress)
            ),
            false => format!(
                "the model is past the limit of {} steps; use a smaller input",
                grouped(self.limits.max_steps)
            ),
        })
    }

    #[cold]
    pub(super) fn create_memory_fault(&self) -> Fault {
        Fault::new(format!(
            "the model is past the limit of {} MiB of memory; use a smaller input",
            self.limits.max_bytes >> 20
        ))
    }

    /// Must precede the allocation of `count` values whose number a model controls.
    pub(super) fn check_capacity(&self, count: usize) -> Result<()> {
        let max_size = self.limits.max_bytes / size_of::<Value>();
        // Up to `live_size` of the new values may be garbage that awaits the next collection.
        if count > max_size || self.live_size + self.new_size + count > 2 * max_size {
            Err(self.create_memory_fault())
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(super) fn note_growth(&mut self, count: usize) -> Result<()> {
        self.check_capacity(count)?;
        self.new_size += count;
        self.add_steps(count)
    }

    #[inline]
    pub(super) fn allocate(&mut self, object: Object) -> Result {
        self.note_growth(object.get_size())?;
        let handle = self.free_handles.pop().unwrap_or_else(|| {
            self.objects.push(Object::Free);
            self.objects.len() - 1
        });
        self.objects[handle] = object;
        Ok(Value::Object(handle))
    }

    pub(super) fn allocate_term(&mut self, term: Term) -> Result {
        let term = match self.spare_terms.pop() {
            Some(mut spare) => {
                *spare = term;
                spare
            }
            None => Box::new(term),
        };
        self.allocate(Object::Term(term))
    }

    #[inline]
    pub(super) fn append_item(&mut self, list: Value, item: Value) -> Result<()> {
        self.note_growth(1)?;
        if let Value::Object(handle) = list
            && let Object::Sequence(SequenceType::List, items) = &mut self.objects[handle]
        {
            if items.capacity() == 0 {
                *items = self.spare_buffers.pop().unwrap_or_default();
            }
            items.push(item);
            return Ok(());
        }
        Err(self.create_type_fault("a list", list))
    }

    pub(super) fn create_sequence(
        &mut self,
        sequence_type: SequenceType,
        items: Vec<Value>,
    ) -> Result {
        match (sequence_type, &items[..]) {
            (SequenceType::Str, &[character]) => Ok(character),
            _ => self.allocate(Object::Sequence(sequence_type, items)),
        }
    }

    pub(super) fn create_string(&mut self, text: &str) -> Result {
        self.check_capacity(text.len())?;
        self.create_sequence(SequenceType::Str, text.chars().map(Value::Char).collect())
    }

    pub(super) fn create_map(
        &mut self,
        map_type: MapType,
        entries: impl IntoIterator<Item = (Value, Value)>,
    ) -> Result {
        let map = self.allocate(Object::Map(map_type, Box::default()))?;
        entries
            .into_iter()
            .try_for_each(|(key, value)| self.insert_entry(map, key, value))?;
        Ok(map)
    }

    pub(super) fn is_collection_due(&self, root_count: usize) -> bool {
        self.new_size > MIN_COLLECTION_INTERVAL.max(self.live_size + root_count / 4)
    }

    pub(super) fn get_live_bytes(&self) -> usize {
        self.live_size * size_of::<Value>()
    }

    /// A root may be a stale register that refers to a freed object.
    pub(super) fn collect_garbage(&mut self, roots: impl Iterator<Item = Value>) {
        let mut is_marked = vec![false; self.objects.len()];
        let mut stack = Vec::new();
        let mut mark = |stack: &mut Vec<Handle>, value| {
            if let Value::Object(handle) = value
                && !std::mem::replace(&mut is_marked[handle], true)
            {
                stack.push(handle);
            }
        };
        roots.for_each(|root| mark(&mut stack, root));
        while let Some(handle) = stack.pop() {
            match &self.objects[handle] {
                Object::Free | Object::Sequence(SequenceType::Str | SequenceType::Range, _) => {}
                Object::Sequence(_, items) => items.iter().for_each(|&item| mark(&mut stack, item)),
                Object::Map(map_type, entries) => {
                    entries
                        .iter()
                        .flat_map(|(&key, &value)| [key, value])
                        .for_each(|item| mark(&mut stack, item));
                    if let MapType::DefaultDict(default) = *map_type {
                        mark(&mut stack, default);
                    }
                }
                Object::Term(term) => [term.value]
                    .into_iter()
                    .chain(term.operands)
                    .for_each(|item| mark(&mut stack, item)),
            }
        }
        (self.live_size, self.new_size) = (0, 0);
        for (handle, object) in self.objects.iter_mut().enumerate() {
            if is_marked[handle] {
                self.live_size += object.get_size();
                continue;
            }
            match std::mem::replace(object, Object::Free) {
                Object::Free => continue,
                Object::Term(term) if self.spare_terms.len() < MAX_SPARE_COUNT => {
                    self.spare_terms.push(term)
                }
                Object::Sequence(SequenceType::List, mut items)
                    if (1..=MAX_SPARE_CAPACITY).contains(&items.capacity())
                        && self.spare_buffers.len() < MAX_SPARE_COUNT =>
                {
                    items.clear();
                    self.spare_buffers.push(items);
                }
                _ => {}
            }
            self.free_handles.push(handle);
        }
    }

    #[inline]
    pub(super) fn get_object(&self, value: Value) -> Option<&Object> {
        match value {
            Value::Object(handle) => self.objects.get(handle),
            _ => None,
        }
    }

    #[inline]
    pub fn get_term(&self, value: Value) -> Option<&Term> {
        match self.get_object(value)? {
            Object::Term(term) => Some(term),
            _ => None,
        }
    }

    /// Returns the value of a term, and any other value unchanged.
    #[inline]
    pub fn resolve(&self, value: Value) -> Value {
        self.get_term(value).map_or(value, |term| term.value)
    }

    /// Like [`Heap::resolve`], for a word.
    #[inline(always)]
    pub(super) fn resolve_word(&self, word: Word) -> Word {
        let term = word
            .as_handle()
            .and_then(|handle| self.get_term(Value::Object(handle)));
        term.map_or(word, |term| term.value.into())
    }

    /// `value` must be resolved.
    pub(super) fn get_sequence<'a>(
        &'a self,
        value: &'a Value,
    ) -> Option<(SequenceType, &'a [Value])> {
        match (value, self.get_object(*value)) {
            (Value::Char(_), _) => Some((SequenceType::Str, std::slice::from_ref(value))),
            (_, Some(Object::Sequence(sequence_type, items))) => Some((*sequence_type, items)),
            _ => None,
        }
    }

    pub(super) fn get_map(&self, value: Value) -> Option<(MapType, &Entries)> {
        match self.get_object(value)? {
            Object::Map(map_type, entries) => Some((*map_type, entries)),
            _ => None,
        }
    }

    /// Returns the items of a list or a deque, to change them.
    pub(super) fn get_list_mut(&mut self, value: Value) -> Result<&mut Vec<Value>> {
        match (value, self.get_sequence(&value)) {
            (Value::Object(handle), Some((sequence_type, _))) if sequence_type.is_mutable() => {
                match &mut self.objects[handle] {
                    Object::Sequence(_, items) => Ok(items),
                    _ => unreachable!("the object is a sequence"),
                }
            }
            _ => Err(self.create_type_fault("a list", value)),
        }
    }

    pub(super) fn get_entries_mut(&mut self, value: Value) -> Result<&mut Entries> {
        match (value, self.get_map(value)) {
            (Value::Object(handle), Some(_)) => match &mut self.objects[handle] {
                Object::Map(_, entries) => Ok(entries),
                _ => unreachable!("the object is a map"),
            },
            _ => Err(self.create_type_fault("a dict or a set", value)),
        }
    }

    /// Returns the index of `key` among the entries of `map`.
    pub(super) fn find_entry(&self, map: Value, key: Value) -> Result<Option<usize>> {
        let (_, entries) = self
            .get_map(map)
            .ok_or_else(|| self.create_type_fault("a dict or a set", map))?;
        let hash = self.hash_values(&[key])?;
        Ok(entries
            .raw_entry_v1()
            .index_from_hash(hash, |&other| self.are_keys_equal(key, other)))
    }

    pub(super) fn insert_entry(&mut self, map: Value, key: Value, value: Value) -> Result<()> {
        if let Some(index) = self.find_entry(map, key)? {
            self.get_entries_mut(map)?[index] = value;
            return Ok(());
        }
        let (hash, key) = (self.hash_values(&[key])?, self.resolve(key));
        if let RawEntryMut::Vacant(entry) = self
            .get_entries_mut(map)?
            .raw_entry_mut_v1()
            .from_hash(hash, |_| false)
        {
            entry.insert_hashed_nocheck(hash, key, value);
        }
        self.note_growth(3)
    }

    /// Returns the items of any iterable. A set's order differs from CPython's, so it needs `is_unordered`.
    pub(super) fn list_items<'a>(
        &'a self,
        value: &'a Value,
        is_unordered: bool,
    ) -> Result<Cow<'a, [Value]>> {
        let items = match (self.get_sequence(value), self.get_map(*value)) {
            (Some((_, items)), _) => Cow::Borrowed(items),
            (_, Some((map_type, entries)))
                if map_type.is_set() && entries.len() > 1 && !is_unordered =>
            {
                return Err(create_set_order_fault());
            }
            (_, Some((_, entries))) => entries.keys().copied().collect(),
            _ => return Err(self.create_type_fault("an iterable", *value)),
        };
        self.add_steps(items.len())?;
        Ok(items)
    }

    pub(super) fn get_integer(&self, value: Value) -> Result<i64> {
        self.resolve(value)
            .to_integer()
            .ok_or_else(|| self.create_type_fault("an integer", value))
    }

    pub(super) fn get_text(&self, value: Value) -> Result<String> {
        match self.get_sequence(&self.resolve(value)) {
            Some((SequenceType::Str, items)) => {
                self.add_steps(items.len())?;
                Ok(items
                    .iter()
                    .filter_map(|item| {
                        if let Value::Char(character) = item {
                            Some(character)
                        } else {
                            None
                        }
                    })
                    .collect())
            }
            _ => Err(self.create_type_fault("a string", value)),
        }
    }

    #[cold]
    pub(super) fn create_type_fault(&self, expected: &str, value: Value) -> Fault {
        match value {
            Value::Undefined => Fault::undefined(),
            _ => Fault::new(format!(
                "expected {expected}, but the value is {}",
                self.describe(value)
            )),
        }
    }

    /// Formats `value` for a message or a label.
    pub fn describe(&self, value: Value) -> String {
        self.export(value)
            .map_or_else(|_| "…".into(), |literal| literal.format_abridged())
    }

    pub(super) fn import(&mut self, literal: &Literal) -> Result {
        let import_all = |heap: &mut Self, items: &[Literal]| {
            let mut values = Vec::with_capacity(items.len());
            for item in items {
                match *item {
                    Literal::Int(value) => values.push(Value::Int(value)),
                    _ => values.push(heap.import(item)?),
                }
            }
            Ok(values)
        };
        match literal {
            Literal::None => Ok(Value::None),
            &Literal::Bool(value) => Ok(Value::Bool(value)),
            &Literal::Int(value) => Ok(Value::Int(value)),
            &Literal::Float(value) => Ok(Value::Float(value)),
            Literal::Str(text) => self.create_string(text),
            Literal::List(items) => import_all(self, items)
                .and_then(|items| self.create_sequence(SequenceType::List, items)),
            Literal::Tuple(items) => import_all(self, items)
                .and_then(|items| self.create_sequence(SequenceType::Tuple, items)),
            Literal::Set(items) => {
                let items = import_all(self, items)?;
                self.create_map(
                    MapType::Set,
                    items.into_iter().map(|item| (item, Value::None)),
                )
            }
            Literal::Dict(entries) => {
                let entries: Result<Vec<_>> = entries
                    .iter()
                    .map(|(key, value)| Ok((self.import(key)?, self.import(value)?)))
                    .collect();
                self.create_map(MapType::Dict, entries?)
            }
        }
    }

    pub fn export(&self, value: Value) -> Result<Literal> {
        let mut remaining_size = self.limits.max_bytes / size_of::<Literal>();
        self.export_nested(value, 0, &mut remaining_size)
    }

    /// An object that is referred to many times is copied as often, so `remaining_size` bounds the copy.
    fn export_nested(
        &self,
        value: Value,
        depth: usize,
        remaining_size: &mut usize,
    ) -> Result<Literal> {
        *remaining_size = remaining_size
            .checked_sub(1)
            .ok_or_else(|| self.create_memory_fault())?;
        let mut export =
            |&item: &Value| self.export_nested(item, increment_depth(depth)?, remaining_size);
        let value = self.resolve(value);
        Ok(
            match (value, self.get_sequence(&value), self.get_map(value)) {
                (Value::None, ..) => Literal::None,
                (Value::Bool(value), ..) => Literal::Bool(value),
                (Value::Int(value), ..) => Literal::Int(value),
                (Value::Float(value), ..) => Literal::Float(value),
                (_, Some((SequenceType::Str, _)), _) => Literal::Str(self.get_text(value)?),
                (_, Some((SequenceType::Tuple, items)), _) => {
                    Literal::Tuple(items.iter().map(export).collect::<Result<_>>()?)
                }
                (_, Some((_, items)), _) => {
                    Literal::List(items.iter().map(export).collect::<Result<_>>()?)
                }
                (_, _, Some((map_type, entries))) if map_type.is_set() => {
                    let mut items: Vec<_> = entries.keys().map(export).collect::<Result<_>>()?;
                    items.sort_by(Literal::compare);
                    Literal::Set(items)
                }
                (_, _, Some((_, entries))) => Literal::Dict(
                    entries
                        .iter()
                        .map(|(key, value)| Ok((export(key)?, export(value)?)))
                        .collect::<Result<_>>()?,
                ),
                _ => return Err(Fault::undefined()),
            },
        )
    }
}

pub(super) fn increment_depth(depth: usize) -> Result<usize> {
    match depth < MAX_NESTING_DEPTH {
        true => Ok(depth + 1),
        false => Err(Fault::new(format!(
            "a value is past the limit of {MAX_NESTING_DEPTH} levels of nesting"
        ))),
    }
}

pub(super) fn create_set_order_fault() -> Fault {
    Fault::new(
        "the order of a set's items is not defined, and the result may depend on it; use sorted(…)",
    )
}
