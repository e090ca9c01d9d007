//! The register bytecode that the evaluator runs.
//!
//! Functions are not values, so every call is resolved by the compiler. A variable that a nested function
//! reads has a static register, which its owner saves on entry and restores on return.

use super::Literal;
use super::ir::{BinaryOperator, Comparator, Name, UnaryOperator};
use super::runtime::Native;

/// An index into the current frame or, with [`STATIC_FLAG`], into the globals and constants.
pub type Register = u16;
pub const STATIC_FLAG: Register = 0x8000;

/// An index into [`Program::code`].
pub type Address = u32;

/// Which items of a collection a loop visits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Traversal {
    Forward,
    Backward,
    /// Like `Forward`, for a consumer that does not depend on the order, so a set is allowed.
    Unordered,
    DictKeys,
    DictValues,
}

/// The registers of a binary operation.
#[derive(Clone, Copy, Debug)]
pub struct Operands {
    pub target: Register,
    pub left: Register,
    pub right: Register,
}

impl Operands {
    pub fn in_place(target: Register, right: Register) -> Self {
        Self {
            target,
            left: target,
            right,
        }
    }
}

/// `operands` is an index into [`Program::operands`]. A loop's `state` is three consecutive registers.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub enum Instruction {
    /// Fails if `source` is undefined.
    Move {
        target: Register,
        source: Register,
    },
    Copy {
        target: Register,
        source: Register,
    },
    Add(Operands),
    Subtract(Operands),
    Multiply(Operands),
    Modulo(Operands),
    Minimum(Operands),
    Maximum(Operands),
    BitAnd(Operands),
    BitOr(Operands),
    ShiftLeft(Operands),
    ShiftRight(Operands),
    /// An operator that has no instruction of its own.
    Binary(BinaryOperator, Operands),
    /// An augmented assignment, which changes a list or a set in place.
    Update {
        operator: BinaryOperator,
        target: Register,
        right: Register,
    },
    /// One step of `min` or `max` over an iterable. `target` is undefined before the first item.
    Fold {
        operator: BinaryOperator,
        target: Register,
        item: Register,
    },
    Unary {
        operator: UnaryOperator,
        target: Register,
        source: Register,
    },
    Compare {
        comparator: Comparator,
        target: Register,
        left: Register,
        right: Register,
    },
    Length {
        target: Register,
        source: Register,
    },
    Index {
        target: Register,
        object: Register,
        index: Register,
    },
    StoreIndex {
        object: Register,
        index: Register,
        source: Register,
    },
    /// Writes `count` consecutive registers.
    Unpack {
        target: Register,
        source: Register,
        count: u16,
    },
    /// Appends to the list that a comprehension builds.
    Append {
        list: Register,
        item: Register,
    },
    Jump {
        address: Address,
    },
    JumpIf {
        expected: bool,
        source: Register,
        address: Address,
    },
    /// For two integers, bits 0, 1 and 2 of `mask` say whether to jump on less, equal and greater.
    JumpIfCompare {
        comparator: Comparator,
        expected: bool,
        mask: u8,
        left: Register,
        right: Register,
        address: Address,
    },
    JumpIfDefined {
        source: Register,
        address: Address,
    },
    /// A backward jump, at which the limits are checked.
    Loop {
        address: Address,
    },
    /// Converts the start, the stop and the step in `state` to integers.
    StartRange {
        state: Register,
    },
    /// Jumps to `address` at the end of the range.
    NextInRange {
        state: Register,
        target: Register,
        address: Address,
    },
    /// Jumps back to `address` unless the range has ended.
    LoopInRange {
        state: Register,
        target: Register,
        address: Address,
    },
    StartItems {
        state: Register,
        traversal: Traversal,
    },
    NextItem {
        state: Register,
        target: Register,
        address: Address,
    },
    /// The caller's registers below `top` are live across the call.
    Call {
        function: u16,
        target: Register,
        top: Register,
        operands: u32,
    },
    CallMemoised {
        target: Register,
        top: Register,
        operands: u32,
    },
    CallNative {
        native: u16,
        target: Register,
        count: u16,
        operands: u32,
    },
    Return {
        source: Register,
    },
    /// Executes a `def`.
    Define {
        function: u16,
    },
    /// Begins a function that contains the memoised one, and so may run only once.
    EnterOnce {
        function: u16,
    },
    ClearCache,
    /// Notes an assignment to a variable that the memoised function may read.
    NoteSideEffect,
    /// Fails with the string in `message`.
    Fail {
        message: Register,
    },
    /// Replaces the result in `target` by a term. `operands` are the arguments, then the label's values.
    RecordCall {
        site: u16,
        target: Register,
        operands: u32,
    },
    /// Notes that a loop over choices has begun.
    RecordLoop,
    Halt,
}

impl Instruction {
    pub fn from_binary_operation(operator: BinaryOperator, operands: Operands) -> Self {
        match operator {
            BinaryOperator::Add => Self::Add(operands),
            BinaryOperator::Subtract => Self::Subtract(operands),
            BinaryOperator::Multiply => Self::Multiply(operands),
            BinaryOperator::Modulo => Self::Modulo(operands),
            BinaryOperator::Minimum => Self::Minimum(operands),
            BinaryOperator::Maximum => Self::Maximum(operands),
            BinaryOperator::BitAnd => Self::BitAnd(operands),
            BinaryOperator::BitOr => Self::BitOr(operands),
            BinaryOperator::ShiftLeft => Self::ShiftLeft(operands),
            BinaryOperator::ShiftRight => Self::ShiftRight(operands),
            _ => Self::Binary(operator, operands),
        }
    }

    /// Returns the operation of an instruction that applies a binary operator to two values.
    pub fn get_binary_operation(self) -> Option<(BinaryOperator, Operands)> {
        Some(match self {
            Self::Add(operands) => (BinaryOperator::Add, operands),
            Self::Subtract(operands) => (BinaryOperator::Subtract, operands),
            Self::Multiply(operands) => (BinaryOperator::Multiply, operands),
            Self::Modulo(operands) => (BinaryOperator::Modulo, operands),
            Self::Minimum(operands) => (BinaryOperator::Minimum, operands),
            Self::Maximum(operands) => (BinaryOperator::Maximum, operands),
            Self::BitAnd(operands) => (BinaryOperator::BitAnd, operands),
            Self::BitOr(operands) => (BinaryOperator::BitOr, operands),
            Self::ShiftLeft(operands) => (BinaryOperator::ShiftLeft, operands),
            Self::ShiftRight(operands) => (BinaryOperator::ShiftRight, operands),
            Self::Binary(operator, operands) => (operator, operands),
            Self::Fold {
                operator,
                target,
                item,
            } => (operator, Operands::in_place(target, item)),
            _ => return None,
        })
    }
}

/// A call of the memoised function in the source.
pub struct CallSite {
    pub line: u32,
    /// The parts of the choice's label, with `None` for each value.
    pub label: Vec<Option<String>>,
    /// Whether the label is the source text of the call.
    pub is_source_text: bool,
}

#[derive(Clone, Default)]
pub struct FunctionCode {
    pub name: Name,
    pub line: u32,
    pub address: Address,
    pub instruction_count: u32,
    pub parameter_count: u16,
    /// The number of registers that hold variables, and the number of all registers.
    pub variable_count: u16,
    pub frame_size: u16,
    /// The index of the function's `def`, which both variants of its code share.
    pub definition: u16,
}

/// A function that can reach the memoised one is compiled twice: plainly, and to record its choices.
#[derive(Default)]
pub struct Program {
    /// Address 0 holds `Halt`.
    pub code: Vec<Instruction>,
    /// The source line of each instruction.
    pub lines: Vec<u32>,
    /// Whether each instruction is part of a recording variant.
    pub is_recording: Vec<bool>,
    pub operands: Vec<Register>,
    /// The initial value of each static register; `None` for a variable.
    pub statics: Vec<Option<Literal>>,
    pub natives: Vec<&'static Native>,
    pub functions: Vec<FunctionCode>,
    pub definition_count: usize,
    pub sites: Vec<CallSite>,
    /// The name of each variable, with the definition that owns it, for error messages.
    pub variables: Vec<(u16, Register, Name)>,
    /// Each name in an expression, with its line.
    pub names_read: Vec<(u32, Name)>,
    /// Indices into `functions`.
    pub module: usize,
    pub main: usize,
    pub memoised: usize,
    pub recording_memoised: usize,
    /// For each parameter of the entry point, the static register that holds its default.
    pub defaults: Vec<Option<Register>>,
    /// The `maxsize` of a bounded `lru_cache`.
    pub max_cache_size: Option<usize>,
}
