//! Runs bytecode with the semantics of CPython 3.11. Where the two could differ, it fails instead.

mod arithmetic;
mod comparison;
mod execution;
mod functions;
mod heap;
mod indexing;
mod interpreter;
pub mod library;
mod machine;
mod memo;
mod methods;
mod operators;
mod ordering;
mod packed;
mod recording;
mod registers;
mod value;
mod word;

pub use arithmetic::fold_numbers;
pub use comparison::is_ordering_accepted;
pub use heap::Heap;
pub use library::Native;
pub use machine::Machine;
pub use recording::{Operation, Recording, Term};
pub use value::Value;

/// Why an operation failed. The machine adds the line and the state.
#[derive(Debug)]
pub struct Fault(Box<FaultCause>);

#[derive(Debug)]
enum FaultCause {
    Message(String),
    /// An operand was a variable with no value.
    Undefined,
}

type Result<T = Value> = std::result::Result<T, Fault>;

impl Fault {
    #[cold]
    fn new(message: impl Into<String>) -> Self {
        Self(Box::new(FaultCause::Message(message.into())))
    }

    #[cold]
    fn undefined() -> Self {
        Self(Box::new(FaultCause::Undefined))
    }

    #[cold]
    fn unsupported(construct: impl std::fmt::Display) -> Self {
        Self::new(super::SourceError::describe_unsupported(construct))
    }

    #[cold]
    fn overflow(operation: impl std::fmt::Display) -> Self {
        Self::new(format!(
            "{operation} overflows the limit of 64 bits for an integer; use a smaller input, a modulus, or math.inf for infinity"
        ))
    }
}

/// The bounds on one run of a model.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// A step is about one bytecode instruction, or one item that a library function reads.
    pub max_steps: u64,
    /// The most steps during which no state begins or gets its value. It ends an endless loop early.
    pub max_steps_without_progress: u64,
    /// The most calls that are open at once.
    pub max_depth: usize,
    /// The most bytes of values, frames and memo entries.
    pub max_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_steps: 5_000_000_000,
            max_steps_without_progress: 200_000_000,
            max_depth: 1_100_000,
            max_bytes: 512 << 20,
        }
    }
}
