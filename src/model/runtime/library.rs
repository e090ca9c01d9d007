//! The names that a model can use from Python's standard library. None of them performs input or output.

use std::ops::RangeInclusive;

use super::{Heap, Result, Value, functions, methods, ordering};
use crate::model::Literal;
use crate::model::bytecode::Traversal;

/// The supported names of each module. A model may also use them without an import, as on a judge.
pub const MODULES: [(&str, &str); 11] = [
    (
        "builtins",
        "abs all any bin bool chr dict divmod enumerate filter float frozenset int len list map max min next ord pow print \
         range reversed round set sorted str sum tuple zip",
    ),
    (
        "math",
        "ceil comb factorial floor gcd inf isinf isqrt lcm log log10 log2 perm prod sqrt",
    ),
    (
        "itertools",
        "accumulate chain combinations pairwise permutations product",
    ),
    ("functools", "reduce"),
    ("collections", "Counter defaultdict deque"),
    ("bisect", "bisect bisect_left bisect_right insort"),
    ("operator", "add and_ mul or_ sub xor"),
    ("string", "ascii_lowercase ascii_uppercase digits"),
    ("sys", "maxsize setrecursionlimit"),
    ("typing", ""),
    ("heapq", "heapify heappop heappush heappushpop heapreplace"),
];

/// A function that is implemented in Rust. A method's name begins with `.`, and an operator's with `<`.
pub struct Native {
    pub name: &'static str,
    /// The allowed numbers of arguments, a method's receiver included.
    pub arity: RangeInclusive<usize>,
    /// If its arguments may be iterators, whether the result depends on their order.
    pub traversal: Option<Traversal>,
    /// Whether it changes its first argument.
    pub(super) is_mutating: bool,
    /// The index of the first argument that is stored as it is, and so may remain a term.
    pub(super) first_stored_argument: usize,
    pub(super) run: fn(&mut Heap, &[Value]) -> Result,
}

impl Native {
    pub(super) const fn new(
        name: &'static str,
        arity: RangeInclusive<usize>,
        run: fn(&mut Heap, &[Value]) -> Result,
    ) -> Self {
        Self {
            name,
            arity,
            traversal: None,
            is_mutating: false,
            first_stored_argument: usize::MAX,
            run,
        }
    }

    pub(super) const fn consuming(mut self, traversal: Traversal) -> Self {
        self.traversal = Some(traversal);
        self
    }

    pub(super) const fn mutating(mut self) -> Self {
        self.is_mutating = true;
        self
    }

    pub(super) const fn storing_from(mut self, index: usize) -> Self {
        self.first_stored_argument = index;
        self
    }
}

pub fn find_native(name: &str) -> Option<&'static Native> {
    functions::FUNCTIONS
        .iter()
        .chain(methods::METHODS)
        .chain(ordering::FUNCTIONS)
        .find(|native| native.name == name)
}

/// Whether the function or the method `name` changes its first argument.
pub fn is_mutating(name: &str) -> bool {
    matches!(name, ".sort" | "insort") || find_native(name).is_some_and(|native| native.is_mutating)
}

pub fn is_standard_module(name: &str) -> bool {
    MODULES.iter().any(|(module, _)| *module == name)
}

/// Returns the qualified form of a module's name, or of a name that needs no import.
pub fn qualify(name: &str) -> Option<String> {
    let module = MODULES
        .iter()
        .find(|(_, names)| names.split(' ').any(|other| other == name));
    module
        .map(|(module, _)| format!("{module}.{name}"))
        .or_else(|| is_standard_module(name).then(|| name.to_owned()))
}

/// Returns the last part of `qualified_name`, if it is supported.
pub fn find_supported(qualified_name: &str) -> Option<&str> {
    let (module, name) = qualified_name.split_once('.')?;
    MODULES
        .iter()
        .any(|(other, names)| *other == module && names.split(' ').any(|other| other == name))
        .then_some(name)
}

pub fn find_constant(qualified_name: &str) -> Option<Literal> {
    Some(match qualified_name {
        "math.inf" => Literal::Float(f64::INFINITY),
        "sys.maxsize" => Literal::Int(i64::MAX),
        "string.ascii_lowercase" => Literal::Str(('a'..='z').collect()),
        "string.ascii_uppercase" => Literal::Str(('A'..='Z').collect()),
        "string.digits" => Literal::Str(('0'..='9').collect()),
        _ => return None,
    })
}

pub fn parse_float(text: &str) -> Option<f64> {
    text.trim_ascii()
        .parse()
        .ok()
        .filter(|value: &f64| !value.is_nan())
}
