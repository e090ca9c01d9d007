//! A value as a tag and 64 bits. The interpreter keeps the two in processor registers, which a [`Value`] does not allow.

use super::Value;

pub(super) type Tag = u8;

// Zeroed memory is undefined. The tags from `CHAR` on are ordered by their bits, and those from `BOOL` on are integers.
pub(super) const UNDEFINED: Tag = 0;
const NONE: Tag = 1;
const OBJECT: Tag = 2;
const FLOAT: Tag = 3;
const CHAR: Tag = 4;
const BOOL: Tag = 5;
const INT: Tag = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Word {
    pub tag: Tag,
    pub bits: i64,
}

impl Word {
    pub const UNDEFINED: Self = Self::new(UNDEFINED, 0);

    const fn new(tag: Tag, bits: i64) -> Self {
        Self { tag, bits }
    }

    pub const fn from_int(value: i64) -> Self {
        Self::new(INT, value)
    }

    pub const fn from_bool(value: bool) -> Self {
        Self::new(BOOL, value as i64)
    }

    /// Converts an item of a collection. Unlike `from`, it tests for the usual types before it uses a jump table.
    #[inline(always)]
    pub fn from_item(item: &Value) -> Self {
        #[inline(never)]
        fn convert_rare_item(item: &Value) -> Word {
            (*item).into()
        }
        match *item {
            Value::Int(value) => Value::Int(value).into(),
            Value::Object(handle) => Value::Object(handle).into(),
            _ => convert_rare_item(item),
        }
    }

    pub fn is_undefined(self) -> bool {
        self.tag == UNDEFINED
    }

    /// Returns the value of an `int`, and not of a `bool`.
    pub fn as_int(self) -> Option<i64> {
        (self.tag == INT).then_some(self.bits)
    }

    pub fn as_bool(self) -> Option<bool> {
        (self.tag == BOOL).then_some(self.bits != 0)
    }

    pub fn as_handle(self) -> Option<usize> {
        (self.tag == OBJECT).then_some(self.bits as usize)
    }

    /// Returns the value of an `int` or a `bool`.
    pub fn to_integer(self) -> Option<i64> {
        (self.tag >= BOOL).then_some(self.bits)
    }

    /// Returns two numbers as floats, if at least one is a float.
    #[inline(always)]
    pub fn to_floats(self, other: Self) -> Option<(f64, f64)> {
        let get_float = |word: Self| f64::from_bits(word.bits as u64);
        match (self.tag, other.tag) {
            (FLOAT, FLOAT) => Some((get_float(self), get_float(other))),
            (FLOAT, BOOL..) => Some((get_float(self), other.bits as f64)),
            (BOOL.., FLOAT) => Some((self.bits as f64, get_float(other))),
            _ => None,
        }
    }

    /// Whether comparing the bits of the two compares their values.
    pub fn is_bitwise_comparable(self, other: Self) -> bool {
        self.tag == other.tag && self.tag >= CHAR
    }
}

impl From<Value> for Word {
    #[inline(always)]
    fn from(value: Value) -> Self {
        match value {
            Value::Undefined => Self::UNDEFINED,
            Value::None => Self::new(NONE, 0),
            Value::Object(handle) => Self::new(OBJECT, handle as i64),
            Value::Float(value) => Self::new(FLOAT, value.to_bits() as i64),
            Value::Char(character) => Self::new(CHAR, u32::from(character).into()),
            Value::Bool(value) => Self::from_bool(value),
            Value::Int(value) => Self::from_int(value),
        }
    }
}

impl From<Word> for Value {
    #[inline(always)]
    fn from(Word { tag, bits }: Word) -> Self {
        match tag {
            INT => Self::Int(bits),
            BOOL => Self::Bool(bits != 0),
            CHAR => Self::Char(char::from_u32(bits as u32).unwrap_or_default()),
            FLOAT => Self::Float(f64::from_bits(bits as u64)),
            OBJECT => Self::Object(bits as usize),
            NONE => Self::None,
            _ => Self::Undefined,
        }
    }
}
