//! Sorting, `heapq`, and the bounds of `bisect`.

use smallvec::SmallVec;

use super::functions::get_natural;
use super::library::Native;
use super::value::SequenceType;
use super::{Fault, Heap, Result, Value};

pub(super) static FUNCTIONS: &[Native] = &[
    Native::new("<take>", 1..=1, |heap, arguments| {
        let items = std::mem::take(heap.get_strict_list_mut(arguments[0])?);
        heap.create_sequence(SequenceType::List, items)
    }),
    Native::new("<sort>", 4..=4, sort_list).mutating(),
    Native::new("<bisect bounds>", 3..=3, |heap, arguments| {
        let (_, items) = (heap.get_sequence(&arguments[0]))
            .ok_or_else(|| heap.create_type_fault("a sequence", arguments[0]))?;
        let high = match arguments[2] {
            Value::None => items.len() as i64,
            high => get_natural(heap, high)?,
        };
        let bounds = [get_natural(heap, arguments[1])?, high].map(Value::Int);
        heap.create_sequence(SequenceType::Tuple, bounds.into())
    }),
    Native::new("heapify", 1..=1, |heap, arguments| {
        for index in (0..heap.get_strict_list_mut(arguments[0])?.len() / 2).rev() {
            sift_toward_leaves(heap, arguments[0], index)?;
        }
        Ok(Value::None)
    })
    .mutating(),
    Native::new("heappush", 2..=2, |heap, arguments| {
        let index = heap.get_strict_list_mut(arguments[0])?.len();
        heap.insert_item(arguments[0], i64::MAX, arguments[1])?;
        sift_toward_root(heap, arguments[0], 0, index).map(|()| Value::None)
    })
    .mutating(),
    Native::new("heappop", 1..=1, |heap, arguments| {
        let items = heap.get_strict_list_mut(arguments[0])?;
        match items.pop().ok_or_else(create_empty_heap_fault)? {
            last if items.is_empty() => Ok(last),
            last => replace_root(heap, arguments[0], last),
        }
    })
    .mutating(),
    Native::new("heapreplace", 2..=2, |heap, arguments| {
        replace_root(heap, arguments[0], arguments[1])
    })
    .mutating(),
    Native::new("heappushpop", 2..=2, |heap, arguments| {
        match heap.get_strict_list_mut(arguments[0])?.first().copied() {
            Some(root) if heap.compare(root, arguments[1])?.is_lt() => {
                replace_root(heap, arguments[0], arguments[1])
            }
            _ => Ok(arguments[1]),
        }
    })
    .mutating(),
];

fn create_empty_heap_fault() -> Fault {
    Fault::new("the heap is empty, so it has no smallest item")
}

fn replace_root(heap: &mut Heap, list: Value, item: Value) -> Result {
    let root = heap.get_strict_list_mut(list)?.first_mut();
    let smallest = std::mem::replace(root.ok_or_else(create_empty_heap_fault)?, item);
    sift_toward_leaves(heap, list, 0).map(|()| smallest)
}

fn is_item_less(
    heap: &mut Heap,
    list: Value,
    left_index: usize,
    right_index: usize,
) -> Result<bool> {
    let items = heap.get_list_mut(list)?;
    let (left, right) = (items[left_index], items[right_index]);
    heap.add_steps(1)?;
    Ok(heap.compare(left, right)?.is_lt())
}

fn sift_toward_root(heap: &mut Heap, list: Value, root: usize, mut index: usize) -> Result<()> {
    while index > root && is_item_less(heap, list, index, (index - 1) / 2)? {
        heap.get_list_mut(list)?.swap(index, (index - 1) / 2);
        index = (index - 1) / 2;
    }
    Ok(())
}

/// Like CPython, moves the item down to a leaf and then back up, so the list has the same order.
fn sift_toward_leaves(heap: &mut Heap, list: Value, root: usize) -> Result<()> {
    let (length, mut index) = (heap.get_length(list)?, root);
    while index < length / 2 {
        let mut child = 2 * index + 1;
        if child + 1 < length && !is_item_less(heap, list, child, child + 1)? {
            child += 1;
        }
        heap.get_list_mut(list)?.swap(index, child);
        index = child;
    }
    sift_toward_root(heap, list, root, index)
}

/// `arguments` are the empty list to fill, the items, their keys, and `reverse`. The sort is stable in both directions.
fn sort_list(heap: &mut Heap, arguments: &[Value]) -> Result {
    if heap.get_length(arguments[0])? > 0 {
        return Err(Fault::new("a list is changed while it is sorted"));
    }
    let (items, keys) = (
        heap.list_items(&arguments[1], false)?,
        heap.list_items(&arguments[2], false)?,
    );
    let is_reversed = match heap.get_integer(arguments[3]).map(i32::try_from) {
        Ok(Ok(reverse)) => reverse != 0,
        _ => return Err(heap.create_type_fault("True or False for reverse", arguments[3])),
    };
    let mut order: Vec<_> = (0..items.len()).collect();
    merge_sort(&mut order, &|left, right| {
        heap.add_steps(1)?;
        let ordering = heap.compare(keys[left], keys[right])?;
        Ok(if is_reversed {
            ordering.is_gt()
        } else {
            ordering.is_lt()
        })
    })?;
    let sorted: Vec<_> = order.into_iter().map(|index| items[index]).collect();
    heap.note_growth(sorted.len())?;
    *heap.get_list_mut(arguments[0])? = sorted;
    Ok(Value::None)
}

/// The standard library's sort cannot stop at a comparison that fails.
fn merge_sort(
    indices: &mut [usize],
    is_before: &impl Fn(usize, usize) -> Result<bool>,
) -> Result<()> {
    let middle = indices.len() / 2;
    if middle == 0 {
        return Ok(());
    }
    merge_sort(&mut indices[..middle], is_before)?;
    merge_sort(&mut indices[middle..], is_before)?;
    let (mut output, mut right) = (0, middle);
    for left in SmallVec::<[usize; 16]>::from_slice(&indices[..middle]) {
        while right < indices.len() && is_before(indices[right], left)? {
            indices[output] = indices[right];
            (output, right) = (output + 1, right + 1);
        }
        indices[output] = left;
        output += 1;
    }
    Ok(())
}
