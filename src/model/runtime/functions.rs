//! The library's functions.

use super::arithmetic::{compute_integers, create_float, to_float, truncate_float};
use super::indexing::count_range;
use super::library::{Native, parse_float};
use super::value::{MapType, SequenceType};
use super::{Fault, Heap, Result, Value};
use crate::model::Literal;
use crate::model::bytecode::Traversal::{Forward, Unordered};
use crate::model::ir::BinaryOperator;

const ANY: usize = usize::MAX;

pub(super) static FUNCTIONS: &[Native] = &[
    Native::new("<tuple>", 0..=ANY, |heap, items| {
        heap.create_sequence(SequenceType::Tuple, items.into())
    })
    .storing_from(0),
    Native::new("<slice>", 4..=4, Heap::get_slice),
    Native::new("<store slice>", 5..=5, Heap::store_slice).mutating(),
    Native::new("<transpose>", 1..=1, transpose),
    Native::new("<format>", 0..=ANY, format_parts),
    Native::new("<message>", 0..=ANY, |heap, parts| {
        let format_part =
            |&part: &Value| heap.get_text(part).unwrap_or_else(|_| heap.describe(part));
        heap.create_string(&parts.iter().map(format_part).collect::<String>())
    }),
    Native::new("<check sum start>", 1..=1, |heap, arguments| {
        match heap.get_sequence(&arguments[0]) {
            Some((SequenceType::Str, _)) => {
                Err(Fault::new("sum() cannot add strings; use \"\".join(…)"))
            }
            _ => Ok(Value::None),
        }
    }),
    Native::new("<check enumerate start>", 1..=1, |heap, arguments| {
        // No run has enough steps to count from this index to the end of the 64-bit range.
        const MAX_START: i64 = 1 << 62;
        match heap.get_integer(arguments[0])? {
            start @ MAX_START.. => Err(Fault::overflow(format!("enumerate() from {start}"))),
            _ => Ok(Value::None),
        }
    }),
    Native::new("str", 0..=1, format_parts),
    Native::new("len", 1..=1, |heap, arguments| {
        heap.get_length(arguments[0]).map(Value::from_count)
    }),
    Native::new("list", 0..=1, |heap, arguments| {
        copy_items(heap, SequenceType::List, arguments)
    })
    .consuming(Forward),
    Native::new("tuple", 0..=1, |heap, arguments| {
        copy_items(heap, SequenceType::Tuple, arguments)
    })
    .consuming(Forward),
    Native::new("deque", 0..=1, |heap, arguments| {
        copy_items(heap, SequenceType::Deque, arguments)
    })
    .consuming(Forward),
    Native::new("set", 0..=1, |heap, arguments| {
        create_set(heap, MapType::Set, arguments)
    })
    .consuming(Unordered),
    Native::new("frozenset", 0..=1, |heap, arguments| {
        create_set(heap, MapType::FrozenSet, arguments)
    })
    .consuming(Unordered),
    Native::new("dict", 0..=1, create_dict).consuming(Forward),
    Native::new("Counter", 0..=1, create_counter).consuming(Forward),
    Native::new("defaultdict", 1..=1, |heap, arguments| {
        heap.create_map(MapType::DefaultDict(arguments[0]), [])
    }),
    Native::new("range", 1..=3, create_range),
    Native::new("product", 2..=2, list_product).consuming(Forward),
    Native::new("combinations", 2..=2, |heap, arguments| {
        list_selections(heap, arguments, false)
    })
    .consuming(Forward),
    Native::new("permutations", 1..=2, |heap, arguments| {
        list_selections(heap, arguments, true)
    })
    .consuming(Forward),
    Native::new("int", 2..=2, |heap, arguments| {
        match heap.get_integer(arguments[1])? {
            radix @ 2..=36 => heap.parse_integer(arguments[0], radix as u32),
            _ => Err(heap.create_type_fault("a base from 2 to 36", arguments[1])),
        }
    }),
    Native::new("float", 1..=1, |heap, arguments| {
        let value =
            to_float(arguments[0]).or_else(|| parse_float(&heap.get_text(arguments[0]).ok()?));
        value
            .map(Value::Float)
            .ok_or_else(|| heap.create_type_fault("a number", arguments[0]))
    }),
    Native::new("ord", 1..=1, |heap, arguments| match arguments[0] {
        Value::Char(character) => Ok(Value::Int(u32::from(character).into())),
        other => Err(heap.create_type_fault("one character", other)),
    }),
    Native::new("chr", 1..=1, |heap, arguments| {
        let character = u32::try_from(heap.get_integer(arguments[0])?)
            .ok()
            .and_then(char::from_u32);
        character
            .map(Value::Char)
            .ok_or_else(|| heap.create_type_fault("a Unicode scalar value", arguments[0]))
    }),
    Native::new("bin", 1..=1, |heap, arguments| {
        let value = heap.get_integer(arguments[0])?;
        heap.create_string(&format!(
            "{}{:#b}",
            if value < 0 { "-" } else { "" },
            value.unsigned_abs()
        ))
    }),
    Native::new("divmod", 2..=2, |heap, arguments| {
        let quotient =
            heap.compute_binary(BinaryOperator::FloorDivide, arguments[0], arguments[1])?;
        let remainder = heap.compute_binary(BinaryOperator::Modulo, arguments[0], arguments[1])?;
        heap.create_sequence(SequenceType::Tuple, vec![quotient, remainder])
    }),
    Native::new("pow", 3..=3, compute_modular_power),
    Native::new("round", 1..=2, |heap, arguments| match *arguments {
        [value, digit_count] => round_to_digits(heap, value, digit_count),
        _ => round_number(heap, arguments[0], f64::round_ties_even),
    }),
    Native::new("floor", 1..=1, |heap, arguments| {
        round_number(heap, arguments[0], f64::floor)
    }),
    Native::new("ceil", 1..=1, |heap, arguments| {
        round_number(heap, arguments[0], f64::ceil)
    }),
    Native::new("isinf", 1..=1, |heap, arguments| {
        Ok(Value::Bool(get_float(heap, arguments[0])?.is_infinite()))
    }),
    Native::new("sqrt", 1..=1, |heap, arguments| {
        create_float(get_float(heap, arguments[0])?.sqrt())
    }),
    Native::new("log2", 1..=1, |heap, arguments| {
        create_float(get_positive_float(heap, arguments[0])?.log2())
    }),
    Native::new("log10", 1..=1, |heap, arguments| {
        create_float(get_positive_float(heap, arguments[0])?.log10())
    }),
    Native::new("log", 1..=2, |heap, arguments| {
        let logarithm = Value::Float(get_positive_float(heap, arguments[0])?.ln());
        let divisor = arguments
            .get(1)
            .map_or(Ok(1.0), |&base| get_positive_float(heap, base).map(f64::ln))?;
        heap.compute_binary(BinaryOperator::Divide, logarithm, Value::Float(divisor))
    }),
    Native::new("isqrt", 1..=1, |heap, arguments| {
        Ok(Value::Int(get_natural(heap, arguments[0])?.isqrt()))
    }),
    Native::new("gcd", 0..=ANY, |heap, arguments| {
        fold_integers(heap, "gcd", arguments, 0, |left, right| {
            Some(compute_gcd(left, right))
        })
    }),
    Native::new("lcm", 0..=ANY, |heap, arguments| {
        fold_integers(heap, "lcm", arguments, 1, |left, right| {
            (left / compute_gcd(left, right).max(1)).checked_mul(right)
        })
    }),
    Native::new("factorial", 1..=1, |heap, arguments| {
        count_selections(heap, [arguments[0]; 2], true)
    }),
    Native::new("perm", 2..=2, |heap, arguments| {
        count_selections(heap, [arguments[0], arguments[1]], true)
    }),
    Native::new("comb", 2..=2, |heap, arguments| {
        count_selections(heap, [arguments[0], arguments[1]], false)
    }),
];

fn get_float(heap: &Heap, value: Value) -> Result<f64> {
    to_float(value).ok_or_else(|| heap.create_type_fault("a number", value))
}

fn get_positive_float(heap: &Heap, value: Value) -> Result<f64> {
    to_float(value)
        .filter(|&value| value > 0.0)
        .ok_or_else(|| heap.create_type_fault("a positive number", value))
}

pub(super) fn get_natural(heap: &Heap, value: Value) -> Result<i64> {
    value
        .to_integer()
        .filter(|&value| value >= 0)
        .ok_or_else(|| heap.create_type_fault("an integer of at least 0", value))
}

fn round_number(heap: &Heap, value: Value, round: fn(f64) -> f64) -> Result {
    value.to_integer().map_or_else(
        || truncate_float(round(get_float(heap, value)?)),
        |value| Ok(Value::Int(value)),
    )
}

/// Like CPython, rounds the exact decimal expansion of a float.
fn round_to_digits(heap: &Heap, value: Value, digit_count: Value) -> Result {
    const MAX_FLOAT_DIGITS: i64 = 324;
    let digit_count = get_natural(heap, digit_count)?.min(MAX_FLOAT_DIGITS) as usize;
    heap.add_steps(digit_count)?;
    match value {
        Value::Float(value) => {
            create_float(parse_float(&format!("{value:.digit_count$}")).unwrap_or(value))
        }
        _ => heap.get_integer(value).map(Value::Int),
    }
}

fn compute_gcd(left: u64, right: u64) -> u64 {
    if right == 0 {
        left
    } else {
        compute_gcd(right, left % right)
    }
}

fn fold_integers(
    heap: &Heap,
    name: &str,
    arguments: &[Value],
    initial: u64,
    combine: fn(u64, u64) -> Option<u64>,
) -> Result {
    let result = arguments.iter().try_fold(initial, |result, &argument| {
        combine(result, heap.get_integer(argument)?.unsigned_abs())
            .ok_or_else(|| Fault::overflow(name))
    })?;
    i64::try_from(result)
        .map(Value::Int)
        .map_err(|_| Fault::overflow(name))
}

/// The number of ways to select `count` of `total` items.
fn count_selections(heap: &Heap, [total, count]: [Value; 2], is_ordered: bool) -> Result {
    let (total, count) = (get_natural(heap, total)?, get_natural(heap, count)?);
    if count > total {
        return Ok(Value::Int(0));
    }
    let multiply = |ways: i64, index: i64| {
        let divisor = if is_ordered { 1 } else { index + 1 };
        i64::try_from(i128::from(ways) * i128::from(total - index) / i128::from(divisor)).ok()
    };
    let ways = (0..if is_ordered {
        count
    } else {
        count.min(total - count)
    })
        .try_fold(1, multiply);
    ways.map(Value::Int)
        .ok_or_else(|| Fault::overflow(format!("the number of selections of {count} from {total}")))
}

fn compute_modular_power(heap: &mut Heap, arguments: &[Value]) -> Result {
    let (mut exponent, modulus) = (
        get_natural(heap, arguments[1])?,
        get_natural(heap, arguments[2])?,
    );
    let mut base = compute_integers(
        BinaryOperator::Modulo,
        heap.get_integer(arguments[0])?,
        modulus,
    )
    .ok_or_else(|| Fault::new("pow() has a modulus of 0"))?;
    let multiply =
        |left: i64, right: i64| (i128::from(left) * i128::from(right) % i128::from(modulus)) as i64;
    let mut result = 1 % modulus;
    while exponent > 0 {
        if exponent % 2 == 1 {
            result = multiply(result, base);
        }
        (base, exponent) = (multiply(base, base), exponent / 2);
    }
    heap.add_steps(64).map(|()| Value::Int(result))
}

fn format_parts(heap: &mut Heap, parts: &[Value]) -> Result {
    let format_part = |&part: &Value| match part {
        Value::None => Ok(Literal::None.to_string()),
        Value::Bool(value) => Ok(Literal::Bool(value).to_string()),
        Value::Int(value) => Ok(value.to_string()),
        _ => heap
            .get_text(part)
            .map_err(|_| Fault::unsupported("converting a float or a collection to a string")),
    };
    let text: String = parts.iter().map(format_part).collect::<Result<_>>()?;
    heap.create_string(&text)
}

fn list_optional_items(heap: &Heap, arguments: &[Value], is_unordered: bool) -> Result<Vec<Value>> {
    arguments.first().map_or(Ok(Vec::new()), |iterable| {
        Ok(heap.list_items(iterable, is_unordered)?.into_owned())
    })
}

fn copy_items(heap: &mut Heap, sequence_type: SequenceType, arguments: &[Value]) -> Result {
    heap.create_sequence(sequence_type, list_optional_items(heap, arguments, false)?)
}

fn create_set(heap: &mut Heap, map_type: MapType, arguments: &[Value]) -> Result {
    heap.create_map(
        map_type,
        list_optional_items(heap, arguments, true)?
            .into_iter()
            .map(|item| (item, Value::None)),
    )
}

fn list_dict_entries(heap: &Heap, arguments: &[Value]) -> Option<Vec<(Value, Value)>> {
    let (_, entries) = heap
        .get_map(*arguments.first()?)
        .filter(|(map_type, _)| !map_type.is_set())?;
    Some(entries.iter().map(|(&key, &value)| (key, value)).collect())
}

fn create_dict(heap: &mut Heap, arguments: &[Value]) -> Result {
    let read_pair = |pair: Value| match *heap.list_items(&heap.resolve(pair), false)? {
        [key, value] => Ok((key, value)),
        _ => Err(heap.create_type_fault("a key and a value", pair)),
    };
    let entries = match list_dict_entries(heap, arguments) {
        Some(entries) => entries,
        None => list_optional_items(heap, arguments, false)?
            .into_iter()
            .map(read_pair)
            .collect::<Result<_>>()?,
    };
    heap.create_map(MapType::Dict, entries)
}

fn create_counter(heap: &mut Heap, arguments: &[Value]) -> Result {
    if let Some(entries) = list_dict_entries(heap, arguments) {
        return heap.create_map(MapType::Counter, entries);
    }
    let counter = heap.create_map(MapType::Counter, [])?;
    for item in list_optional_items(heap, arguments, false)? {
        let count = heap.get_item(counter, item)?;
        heap.insert_entry(counter, item, Value::Int(heap.get_integer(count)? + 1))?;
    }
    Ok(counter)
}

fn create_range(heap: &mut Heap, arguments: &[Value]) -> Result {
    let bounds: Vec<_> = arguments
        .iter()
        .map(|&bound| heap.get_integer(bound))
        .collect::<Result<_>>()?;
    let (start, stop, step) = match bounds[..] {
        [_, _, 0] => return Err(Fault::new("range() has a step of 0")),
        [start, stop, step] => (start, stop, step),
        [start, stop] => (start, stop, 1),
        _ => (0, bounds[0], 1),
    };
    let count = count_range(start, stop, step);
    heap.check_capacity(count)?;
    let items =
        (0..count as i64).map(|index| Value::Int(start.wrapping_add(index.wrapping_mul(step))));
    heap.create_sequence(SequenceType::Range, items.collect())
}

fn create_tuples(heap: &mut Heap, rows: Vec<Vec<Value>>) -> Result {
    let tuples = rows
        .into_iter()
        .map(|row| heap.create_sequence(SequenceType::Tuple, row))
        .collect::<Result<_>>()?;
    heap.create_sequence(SequenceType::List, tuples)
}

fn list_resolved_items(heap: &Heap, iterable: Value) -> Result<Vec<Value>> {
    Ok(heap
        .list_items(&iterable, false)?
        .iter()
        .map(|&item| heap.resolve(item))
        .collect())
}

fn transpose(heap: &mut Heap, arguments: &[Value]) -> Result {
    let rows = list_resolved_items(heap, arguments[0])?;
    let rows: Vec<_> = rows
        .iter()
        .map(|row| heap.list_items(row, false))
        .collect::<Result<_>>()?;
    let width = rows.iter().map(|row| row.len()).min().unwrap_or(0);
    heap.check_capacity(width.saturating_mul(rows.len()))?;
    let columns = (0..width)
        .map(|index| rows.iter().map(|row| row[index]).collect())
        .collect();
    create_tuples(heap, columns)
}

/// Extends each of `rows` by each of the indices that `list_extensions` returns for it.
fn extend_rows(
    heap: &Heap,
    rows: Vec<Vec<usize>>,
    list_extensions: impl Fn(&[usize]) -> Vec<usize>,
) -> Result<Vec<Vec<usize>>> {
    let mut extended_rows = Vec::new();
    for row in rows {
        let extensions = list_extensions(&row);
        heap.add_steps((1 + extensions.len()) * (1 + row.len()))?;
        heap.check_capacity(
            (extended_rows.len() + extensions.len()).saturating_mul(2 * row.len() + 8),
        )?;
        extended_rows.extend(
            extensions
                .into_iter()
                .map(|index| [&row[..], &[index]].concat()),
        );
    }
    Ok(extended_rows)
}

/// `arguments` are a list of the iterables, and `repeat`.
fn list_product(heap: &mut Heap, arguments: &[Value]) -> Result {
    let iterables = list_resolved_items(heap, arguments[0])?;
    let pools: Vec<_> = iterables
        .iter()
        .map(|iterable| heap.list_items(iterable, false))
        .collect::<Result<_>>()?;
    let length = (get_natural(heap, arguments[1])? as usize).saturating_mul(pools.len());
    heap.add_steps(length)?;
    let mut rows = vec![Vec::new()];
    for pool in pools.iter().cycle().take(length) {
        rows = extend_rows(heap, rows, |_| (0..pool.len()).collect())?;
    }
    let rows = rows
        .iter()
        .map(|row| {
            row.iter()
                .zip(pools.iter().cycle())
                .map(|(&index, pool)| pool[index])
                .collect()
        })
        .collect();
    create_tuples(heap, rows)
}

fn list_selections(heap: &mut Heap, arguments: &[Value], is_ordered: bool) -> Result {
    let pool = heap.list_items(&arguments[0], false)?;
    let length = arguments
        .get(1)
        .map_or(Ok(pool.len() as i64), |&length| get_natural(heap, length))?;
    let length = usize::try_from(length).unwrap_or(usize::MAX);
    heap.check_capacity(length)?;
    if length > pool.len() {
        return create_tuples(heap, Vec::new());
    }
    let mut rows = vec![Vec::new()];
    for position in 0..length {
        rows = extend_rows(heap, rows, |row| match is_ordered {
            true => (0..pool.len())
                .filter(|index| !row.contains(index))
                .collect(),
            false => {
                (row.last().map_or(0, |last| last + 1)..=pool.len() - length + position).collect()
            }
        })?;
    }
    let rows = rows
        .iter()
        .map(|row| row.iter().map(|&index| pool[index]).collect())
        .collect();
    create_tuples(heap, rows)
}
