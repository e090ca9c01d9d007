//! The methods of lists, deques, dicts, sets, strings and integers. The first argument is the receiver.

use super::library::Native;
use super::value::{MapType, SequenceType};
use super::{Fault, Heap, Result, Value};
use crate::model::bytecode::Traversal::{Forward, Unordered};

pub(super) static METHODS: &[Native] = &[
    Native::new(".append", 2..=2, |heap, arguments| {
        heap.insert_item(arguments[0], i64::MAX, arguments[1])
    })
    .mutating()
    .storing_from(1),
    Native::new(".appendleft", 2..=2, |heap, arguments| {
        heap.insert_item(get_deque(heap, arguments[0])?, 0, arguments[1])
    })
    .mutating(),
    Native::new(".insert", 3..=3, |heap, arguments| {
        heap.insert_item(arguments[0], heap.get_integer(arguments[1])?, arguments[2])
    })
    .mutating(),
    Native::new(".extend", 2..=2, |heap, arguments| {
        heap.extend_list(arguments[0], arguments[1])
            .map(|()| Value::None)
    })
    .mutating()
    .consuming(Forward),
    Native::new("<delete>", 2..=2, pop_item).mutating(),
    Native::new(".pop", 1..=3, |heap, arguments| {
        match heap.get_sequence(&arguments[0]) {
            Some((SequenceType::Deque, _)) if arguments.len() > 1 => {
                Err(Fault::new("pop() on a deque takes no index"))
            }
            _ => pop_item(heap, arguments),
        }
    })
    .mutating(),
    Native::new(".popleft", 1..=1, |heap, arguments| {
        pop_item(heap, &[get_deque(heap, arguments[0])?, Value::Int(0)])
    })
    .mutating(),
    Native::new(".remove", 2..=2, remove_item).mutating(),
    Native::new(".reverse", 1..=1, |heap, arguments| {
        heap.add_steps(heap.get_length(arguments[0])?)?;
        heap.get_list_mut(arguments[0])?.reverse();
        Ok(Value::None)
    })
    .mutating(),
    Native::new(".clear", 1..=1, |heap, arguments| {
        match heap.get_map(arguments[0]) {
            Some((map_type, _)) if map_type != MapType::FrozenSet => {
                heap.get_entries_mut(arguments[0])?.clear()
            }
            _ => heap.get_list_mut(arguments[0])?.clear(),
        }
        Ok(Value::None)
    })
    .mutating(),
    Native::new(".copy", 1..=1, |heap, arguments| {
        if heap.get_map(arguments[0]).is_none() {
            heap.get_list_mut(arguments[0])?;
        }
        heap.copy_value(arguments[0])
    }),
    Native::new(".count", 2..=2, count_items),
    Native::new(".index", 2..=2, |heap, arguments| {
        find_index(heap, arguments)?
            .map(Value::from_count)
            .ok_or_else(|| create_absence_fault(heap, arguments))
    }),
    Native::new(".get", 2..=3, |heap, arguments| {
        Ok(find_value(heap, arguments)?
            .or(arguments.get(2).copied())
            .unwrap_or(Value::None))
    }),
    Native::new(".setdefault", 3..=3, |heap, arguments| {
        match find_value(heap, arguments)? {
            Some(value) => Ok(value),
            None => heap
                .insert_entry(arguments[0], arguments[1], arguments[2])
                .map(|()| arguments[2]),
        }
    })
    .mutating(),
    Native::new(".add", 2..=2, |heap, arguments| {
        heap.insert_entry(get_set(heap, arguments[0])?, arguments[1], Value::None)
            .map(|()| Value::None)
    })
    .mutating(),
    Native::new(".discard", 2..=2, |heap, arguments| {
        remove_entry(heap, get_set(heap, arguments[0])?, arguments[1]).map(|_| Value::None)
    })
    .mutating(),
    Native::new(".update", 2..=2, |heap, arguments| {
        let (set, items) = (
            get_set(heap, arguments[0])?,
            heap.list_items(&arguments[1], true)?.into_owned(),
        );
        items
            .into_iter()
            .try_for_each(|item| heap.insert_entry(set, item, Value::None))
            .map(|()| Value::None)
    })
    .mutating()
    .consuming(Unordered),
    Native::new(".join", 2..=2, |heap, arguments| {
        let (separator, mut text) = (heap.get_text(arguments[0])?, String::new());
        for (index, &part) in heap.list_items(&arguments[1], false)?.iter().enumerate() {
            text.extend([
                if index > 0 { &separator } else { "" },
                &heap.get_text(part)?,
            ]);
            heap.check_capacity(text.len())?;
        }
        heap.create_string(&text)
    })
    .consuming(Forward),
    Native::new(".split", 1..=2, split_text),
    Native::new(".find", 2..=2, |heap, arguments| {
        heap.get_text(arguments[0])?;
        Ok(find_index(heap, arguments)?.map_or(Value::Int(-1), Value::from_count))
    }),
    Native::new(".startswith", 2..=3, test_prefix),
    Native::new(".endswith", 2..=2, |heap, arguments| {
        Ok(Value::Bool(
            heap.get_text(arguments[0])?
                .ends_with(&heap.get_text(arguments[1])?),
        ))
    }),
    Native::new(".replace", 3..=3, |heap, arguments| {
        let (text, old, new) = (
            heap.get_text(arguments[0])?,
            heap.get_text(arguments[1])?,
            heap.get_text(arguments[2])?,
        );
        heap.check_capacity(text.matches(&old).count().saturating_mul(new.len()))?;
        heap.create_string(&text.replace(&old, &new))
    }),
    Native::new(".zfill", 2..=2, |heap, arguments| {
        let text = heap.get_text(arguments[0])?;
        let zero_count = usize::try_from(heap.get_integer(arguments[1])?)
            .unwrap_or(0)
            .saturating_sub(text.chars().count());
        heap.check_capacity(zero_count)?;
        let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
        heap.create_string(&[sign, &"0".repeat(zero_count), digits].concat())
    }),
    Native::new(".strip", 1..=1, |heap, arguments| {
        heap.create_string(get_ascii(heap, arguments[0])?.trim_matches(is_space))
    }),
    Native::new(".lower", 1..=1, |heap, arguments| {
        heap.create_string(&get_ascii(heap, arguments[0])?.to_ascii_lowercase())
    }),
    Native::new(".upper", 1..=1, |heap, arguments| {
        heap.create_string(&get_ascii(heap, arguments[0])?.to_ascii_uppercase())
    }),
    Native::new(".isdigit", 1..=1, |heap, arguments| {
        test_characters(heap, arguments[0], u8::is_ascii_digit)
    }),
    Native::new(".isalpha", 1..=1, |heap, arguments| {
        test_characters(heap, arguments[0], u8::is_ascii_alphabetic)
    }),
    Native::new(".bit_count", 1..=1, |heap, arguments| {
        Ok(Value::Int(
            heap.get_integer(arguments[0])?
                .unsigned_abs()
                .count_ones()
                .into(),
        ))
    }),
    Native::new(".bit_length", 1..=1, |heap, arguments| {
        Ok(Value::Int(
            (u64::BITS
                - heap
                    .get_integer(arguments[0])?
                    .unsigned_abs()
                    .leading_zeros())
            .into(),
        ))
    }),
];

/// Moving this many items of a list counts as one step.
const MOVED_ITEMS_PER_STEP: usize = 4;

impl Heap {
    pub(super) fn insert_item(&mut self, list: Value, index: i64, item: Value) -> Result {
        let items = self.get_list_mut(list)?;
        let length = items.len() as i64;
        let position = (if index < 0 { index + length } else { index }).clamp(0, length);
        items.insert(position as usize, item);
        self.add_steps((length - position) as usize / MOVED_ITEMS_PER_STEP)?;
        self.note_growth(1).map(|()| Value::None)
    }
}

fn get_deque(heap: &Heap, value: Value) -> Result {
    match heap.get_sequence(&value) {
        Some((SequenceType::Deque, _)) => Ok(value),
        _ => Err(heap.create_type_fault("a deque", value)),
    }
}

fn get_set(heap: &Heap, value: Value) -> Result {
    match heap.get_map(value) {
        Some((MapType::Set, _)) => Ok(value),
        _ => Err(heap.create_type_fault("a set", value)),
    }
}

/// Python's character classes depend on its Unicode version, so only ASCII is supported.
fn get_ascii(heap: &Heap, value: Value) -> Result<String> {
    Some(heap.get_text(value)?)
        .filter(|text| text.is_ascii())
        .ok_or_else(|| Fault::unsupported("this method on text outside ASCII"))
}

fn is_space(character: char) -> bool {
    matches!(character, '\t'..='\r' | '\x1c'..=' ')
}

fn test_characters(heap: &Heap, value: Value, predicate: fn(&u8) -> bool) -> Result {
    let text = get_ascii(heap, value)?;
    Ok(Value::Bool(
        !text.is_empty() && text.as_bytes().iter().all(predicate),
    ))
}

fn test_prefix(heap: &mut Heap, arguments: &[Value]) -> Result {
    let get_characters = |value| match heap.get_sequence(value) {
        Some((SequenceType::Str, characters)) => Ok(characters),
        _ => Err(heap.create_type_fault("a string", *value)),
    };
    let (text, prefix) = (
        get_characters(&arguments[0])?,
        get_characters(&arguments[1])?,
    );
    let start = arguments
        .get(2)
        .map_or(Ok(0), |&start| heap.get_integer(start))?;
    let start = usize::try_from(if start < 0 {
        (start + text.len() as i64).max(0)
    } else {
        start
    })
    .unwrap_or(usize::MAX);
    heap.add_steps(prefix.len())?;
    Ok(Value::Bool(
        text.get(start..)
            .is_some_and(|rest| rest.starts_with(prefix)),
    ))
}

fn split_text(heap: &mut Heap, arguments: &[Value]) -> Result {
    let text = if arguments.len() == 1 {
        get_ascii(heap, arguments[0])?
    } else {
        heap.get_text(arguments[0])?
    };
    let parts: Vec<_> = match arguments
        .get(1)
        .map(|&separator| heap.get_text(separator))
        .transpose()?
    {
        Some(separator) if separator.is_empty() => {
            return Err(Fault::new("split() has an empty separator"));
        }
        Some(separator) => text.split(&separator).collect(),
        None => text
            .split(is_space)
            .filter(|part| !part.is_empty())
            .collect(),
    };
    let parts = parts
        .into_iter()
        .map(|part| heap.create_string(part))
        .collect::<Result<_>>()?;
    heap.create_sequence(SequenceType::List, parts)
}

fn get_receiver<'a>(heap: &'a Heap, arguments: &'a [Value]) -> Result<(SequenceType, &'a [Value])> {
    heap.get_sequence(&arguments[0])
        .ok_or_else(|| heap.create_type_fault("a sequence", arguments[0]))
}

fn count_items(heap: &mut Heap, arguments: &[Value]) -> Result {
    let (sequence_type, items) = get_receiver(heap, arguments)?;
    if sequence_type == SequenceType::Str {
        return Ok(Value::from_count(
            heap.get_text(arguments[0])?
                .matches(&heap.get_text(arguments[1])?)
                .count(),
        ));
    }
    heap.add_steps(items.len())?;
    items
        .iter()
        .map(|&item| heap.are_equal(item, arguments[1]).map(usize::from))
        .sum::<Result<_>>()
        .map(Value::from_count)
}

fn find_index(heap: &Heap, arguments: &[Value]) -> Result<Option<usize>> {
    match get_receiver(heap, arguments)? {
        (SequenceType::Str, _) => {
            let text = heap.get_text(arguments[0])?;
            Ok(text
                .find(&heap.get_text(arguments[1])?)
                .map(|offset| text[..offset].chars().count()))
        }
        (_, items) => heap.find_item(items, arguments[1]),
    }
}

fn create_absence_fault(heap: &Heap, arguments: &[Value]) -> Fault {
    Fault::new(format!(
        "{} is not in {}",
        heap.describe(arguments[1]),
        heap.describe(arguments[0])
    ))
}

fn find_value(heap: &Heap, arguments: &[Value]) -> Result<Option<Value>> {
    match heap.get_map(arguments[0]) {
        Some((map_type, entries)) if !map_type.is_set() => Ok(heap
            .find_entry(arguments[0], arguments[1])?
            .map(|index| entries[index])),
        _ => Err(heap.create_type_fault("a dict", arguments[0])),
    }
}

fn remove_entry(heap: &mut Heap, map: Value, key: Value) -> Result<Option<Value>> {
    let Some(index) = heap.find_entry(map, key)? else {
        return Ok(None);
    };
    heap.add_steps(heap.get_length(map)? - index)?;
    Ok(heap
        .get_entries_mut(map)?
        .shift_remove_index(index)
        .map(|(_, value)| value))
}

fn pop_item(heap: &mut Heap, arguments: &[Value]) -> Result {
    match (heap.get_map(arguments[0]), arguments) {
        (Some((map_type, _)), &[dict, key, ref default @ ..]) if !map_type.is_set() => {
            remove_entry(heap, dict, key)?
                .or(default.first().copied())
                .ok_or_else(|| heap.create_key_fault(key))
        }
        (None, &[list, ref index @ ..]) if index.len() <= 1 => {
            let length = heap.get_list_mut(list)?.len();
            let position =
                heap.get_position(index.first().copied().unwrap_or(Value::Int(-1)), length)?;
            heap.add_steps((length - position) / MOVED_ITEMS_PER_STEP)?;
            Ok(heap.get_list_mut(list)?.remove(position))
        }
        _ => Err(Fault::unsupported(
            "pop() on a set, or with these arguments,",
        )),
    }
}

fn remove_item(heap: &mut Heap, arguments: &[Value]) -> Result {
    let removed = match get_set(heap, arguments[0]) {
        Ok(set) => remove_entry(heap, set, arguments[1])?,
        Err(_) => find_index(heap, arguments)?
            .map(|index| pop_item(heap, &[arguments[0], Value::from_count(index)]))
            .transpose()?,
    };
    removed
        .map(|_| Value::None)
        .ok_or_else(|| create_absence_fault(heap, arguments))
}
