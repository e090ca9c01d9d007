//! Values and the objects that they refer to.

use indexmap::IndexMap;

use super::Term;

/// An index into the heap.
pub type Handle = usize;

/// `==` on two of these compares objects by identity. [`Heap::are_equal`](super::Heap::are_equal) is Python's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A variable with no value, or a state whose call is still open.
    Undefined,
    None,
    Object(Handle),
    /// Never NaN.
    Float(f64),
    /// Every string of length 1 has this form.
    Char(char),
    Bool(bool),
    Int(i64),
}

impl Value {
    pub fn to_integer(self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(value),
            Self::Bool(value) => Some(value.into()),
            _ => None,
        }
    }

    pub fn from_count(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SequenceType {
    List,
    Tuple,
    /// Its items are `Value::Char`.
    Str,
    Range,
    Deque,
}

impl SequenceType {
    pub fn is_mutable(self) -> bool {
        matches!(self, Self::List | Self::Deque)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapType {
    Dict,
    Counter,
    /// With the value that it copies for a missing key.
    DefaultDict(Value),
    Set,
    FrozenSet,
}

impl MapType {
    pub fn is_set(self) -> bool {
        matches!(self, Self::Set | Self::FrozenSet)
    }
}

/// The heap supplies the hashes, because hashing a key reads other objects.
pub type Entries = IndexMap<Value, Value, ()>;

#[derive(Clone)]
pub enum Object {
    Free,
    Sequence(SequenceType, Vec<Value>),
    Map(MapType, Box<Entries>),
    Term(Box<Term>),
}

impl Object {
    /// Returns its approximate size, in values.
    pub fn get_size(&self) -> usize {
        match self {
            Self::Free => 0,
            Self::Sequence(_, items) => 3 + items.len(),
            Self::Map(_, entries) => 8 + 3 * entries.len(),
            Self::Term(_) => 7,
        }
    }
}
