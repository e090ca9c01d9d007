//! The interpreter's inner loop: jumps and calls, and the other frequent instructions on their usual operands.
//!
//! It raises no fault. It stops before any instruction that it cannot complete, which `execution.rs` then runs.

use std::cmp::Ordering;

use super::arithmetic::{compute_basic_floats, compute_integers, compute_numbers};
use super::comparison::{compare_scalars, is_ordering_accepted};
use super::indexing::{FORWARD, convert_index};
use super::memo::Memo;
use super::registers::{CallStack, Continuation, Frame, NO_STATE, Registers};
use super::value::Object;
use super::word::Word;
use super::{Heap, Value};
use crate::model::bytecode::{Address, Instruction, Operands, Program, Register, Traversal};
use crate::model::ir::{BinaryOperator, UnaryOperator};

/// A call with more arguments is left to the caller of [`Interpreter::run`].
const MAX_ARGUMENT_COUNT: usize = 8;

/// The parts of the machine that the inner loop uses, apart from the registers.
pub(super) struct Interpreter<'a> {
    pub program: &'a Program,
    pub is_defined: &'a [bool],
    pub stack: &'a mut CallStack,
    pub memo: &'a mut Memo,
    pub heap: &'a mut Heap,
}

impl Interpreter<'_> {
    /// Runs from `address`, and returns the address of the first instruction that it leaves to its caller. It also
    /// stops at a call or a backward jump when the limits are due to be checked.
    #[inline(always)]
    pub fn run(&mut self, registers: &mut Registers, address: usize) -> usize {
        match self.memo.arity {
            1 => self.run_with_arity::<1>(registers, address),
            2 => self.run_with_arity::<2>(registers, address),
            3 => self.run_with_arity::<3>(registers, address),
            4 => self.run_with_arity::<4>(registers, address),
            5 => self.run_with_arity::<5>(registers, address),
            _ => self.run_with_arity::<0>(registers, address),
        }
    }

    /// With an `ARITY` of 0, it leaves the calls of the memoised function to its caller.
    ///
    /// The longer instructions are functions that are not inlined, so that the loop's variables are not spilled.
    #[inline(never)]
    fn run_with_arity<const ARITY: usize>(
        &mut self,
        registers: &mut Registers,
        address: usize,
    ) -> usize {
        let code = &self.program.code[..];
        let mut remaining = code[address..].iter();

        macro_rules! get_address {
            () => {
                code.len() - remaining.len() - 1
            };
        }
        macro_rules! require {
            ($option:expr) => {
                match $option {
                    Some(value) => value,
                    None => {
                        std::hint::cold_path();
                        break;
                    }
                }
            };
        }
        macro_rules! ensure {
            ($condition:expr) => {
                require!($condition.then_some(()))
            };
        }
        macro_rules! jump {
            ($address:expr) => {{
                remaining = code[$address as usize..].iter();
                continue;
            }};
        }
        macro_rules! compute {
            ($operator:expr, $operands:expr) => {{
                let Operands {
                    target,
                    left,
                    right,
                } = $operands;
                let (left, right) = (registers.get(left), registers.get(right));
                if let Some(left) = left.as_int()
                    && let Some(right) = right.as_int()
                {
                    let result = require!(compute_integers($operator, left, right));
                    registers.set(target, Word::from_int(result));
                } else if let Some((left, right)) = left.to_floats(right)
                    && let Some(result) = compute_basic_floats($operator, left, right)
                {
                    ensure!(!result.is_nan());
                    registers.set(target, Value::Float(result));
                } else {
                    std::hint::cold_path();
                    let result = compute_scalars($operator, left, right);
                    ensure!(!result.is_undefined());
                    registers.set(target, result);
                }
            }};
        }

        while let Some(instruction) = remaining.next() {
            match *instruction {
                Instruction::Move { target, source } => {
                    let word = registers.get(source);
                    ensure!(!word.is_undefined());
                    registers.set(target, word);
                }
                Instruction::Copy { target, source } => {
                    registers.set(target, registers.get(source))
                }
                Instruction::Add(operands) => compute!(BinaryOperator::Add, operands),
                Instruction::Subtract(operands) => compute!(BinaryOperator::Subtract, operands),
                Instruction::Multiply(operands) => compute!(BinaryOperator::Multiply, operands),
                Instruction::Modulo(operands) => compute!(BinaryOperator::Modulo, operands),
                Instruction::Minimum(operands) => compute!(BinaryOperator::Minimum, operands),
                Instruction::Maximum(operands) => compute!(BinaryOperator::Maximum, operands),
                Instruction::BitAnd(operands) => compute!(BinaryOperator::BitAnd, operands),
                Instruction::BitOr(operands) => compute!(BinaryOperator::BitOr, operands),
                Instruction::ShiftLeft(operands) => compute!(BinaryOperator::ShiftLeft, operands),
                Instruction::ShiftRight(operands) => compute!(BinaryOperator::ShiftRight, operands),
                Instruction::Binary(BinaryOperator::Divide, operands) => {
                    compute!(BinaryOperator::Divide, operands)
                }
                Instruction::Binary(operator, operands) => compute!(operator, operands),
                Instruction::Update {
                    operator: BinaryOperator::Add,
                    target,
                    right,
                } => compute!(BinaryOperator::Add, Operands::in_place(target, right)),
                Instruction::Update {
                    operator,
                    target,
                    right,
                } => compute!(operator, Operands::in_place(target, right)),
                Instruction::Fold {
                    operator,
                    target,
                    item,
                } => {
                    if registers.get(target).is_undefined() {
                        let word = registers.get(item);
                        ensure!(!word.is_undefined());
                        registers.set(target, word);
                    } else if operator == BinaryOperator::Minimum {
                        compute!(BinaryOperator::Minimum, Operands::in_place(target, item))
                    } else {
                        compute!(BinaryOperator::Maximum, Operands::in_place(target, item))
                    }
                }
                Instruction::Unary {
                    operator,
                    target,
                    source,
                } => {
                    let integer = require!(registers.get(source).to_integer());
                    let result = match operator {
                        UnaryOperator::Not => Word::from_bool(integer == 0),
                        UnaryOperator::ToBoolean => Word::from_bool(integer != 0),
                        UnaryOperator::Negate => Word::from_int(require!(integer.checked_neg())),
                        UnaryOperator::Absolute => Word::from_int(require!(integer.checked_abs())),
                        UnaryOperator::Invert => Word::from_int(!integer),
                        UnaryOperator::ToInteger => Word::from_int(integer),
                    };
                    registers.set(target, result);
                }
                Instruction::Compare {
                    comparator,
                    target,
                    left,
                    right,
                } => {
                    let ordering =
                        require!(compare_words(registers.get(left), registers.get(right)));
                    let result = require!(is_ordering_accepted(comparator, ordering));
                    registers.set(target, Word::from_bool(result));
                }
                Instruction::Length { target, source } => {
                    let length = require!(get_items(self.heap, registers.get(source))).len();
                    registers.set(target, Value::from_count(length));
                }
                Instruction::Index {
                    target,
                    object,
                    index,
                } => {
                    let items = require!(get_items(self.heap, registers.get(object)));
                    let index = require!(registers.get(index).to_integer());
                    let index = require!(convert_index(index, items.len()));
                    registers.set(target, Word::from_item(&items[index]));
                }
                Instruction::StoreIndex {
                    object,
                    index,
                    source,
                } => {
                    let (index, word) = (
                        require!(registers.get(index).to_integer()),
                        registers.get(source),
                    );
                    ensure!(!word.is_undefined());
                    let items = require!(get_mutable_items(self.heap, registers.get(object)));
                    let index = require!(convert_index(index, items.len()));
                    items[index] = word.into();
                    self.heap.has_side_effect = true;
                }
                Instruction::Unpack {
                    target,
                    source,
                    count,
                } => {
                    require!(self.unpack_sequence(registers, target, registers.get(source), count))
                }
                Instruction::Append { list, item } => {
                    require!(self.append_item(registers.get(list), registers.get(item)))
                }
                Instruction::Jump { address } => jump!(address),
                Instruction::JumpIf {
                    expected,
                    source,
                    address,
                } => {
                    if (require!(registers.get(source).to_integer()) != 0) == expected {
                        jump!(address);
                    }
                }
                Instruction::JumpIfCompare {
                    mask,
                    left,
                    right,
                    address,
                    ..
                } => {
                    let ordering =
                        require!(compare_words(registers.get(left), registers.get(right)));
                    if mask >> (ordering as i8 + 1) & 1 == 1 {
                        jump!(address);
                    }
                }
                Instruction::JumpIfDefined { source, address } => {
                    if !registers.get(source).is_undefined() {
                        jump!(address);
                    }
                }
                Instruction::Loop { address } => {
                    require!(self.add_steps(get_address!() + 1 - address as usize));
                    jump!(address);
                }
                Instruction::StartRange { state } => {
                    let [start, stop, step] = registers.get_loop_state(state);
                    require!(start.as_int().and(stop.as_int()));
                    ensure!(require!(step.as_int()) != 0);
                }
                Instruction::NextInRange {
                    state,
                    target,
                    address,
                } => {
                    if !advance_range(registers, state, target) {
                        jump!(address);
                    }
                }
                Instruction::LoopInRange {
                    state,
                    target,
                    address,
                } => {
                    require!(self.add_steps(get_address!() + 1 - address as usize));
                    if advance_range(registers, state, target) {
                        jump!(address);
                    }
                }
                Instruction::StartItems { state, traversal } => {
                    require!(self.start_loop(registers, state, traversal))
                }
                Instruction::NextItem {
                    state,
                    target,
                    address,
                } => {
                    let [collection, index, mode] = registers.get_loop_state(state);
                    ensure!(mode == FORWARD.into());
                    let Some(item) =
                        require!(get_items(self.heap, collection)).get(index.bits as usize)
                    else {
                        jump!(address)
                    };
                    registers.set(state.wrapping_add(1), Word::from_int(index.bits + 1));
                    registers.set(target, Word::from_item(item));
                }
                Instruction::Call {
                    function,
                    target,
                    top,
                    operands,
                } => {
                    let continuation = Continuation::new(get_address!(), target, top);
                    jump!(require!(self.call_function(
                        registers,
                        function,
                        continuation,
                        operands
                    )));
                }
                Instruction::CallMemoised {
                    target,
                    top,
                    operands,
                } => {
                    ensure!(ARITY > 0);
                    let slot = self.memo.find_slot(&read_arguments::<ARITY>(
                        self.program,
                        registers,
                        operands,
                    ));
                    let Some(state) = slot.and_then(|slot| self.memo.get_slot_state(slot)) else {
                        let continuation = Continuation::new(get_address!(), target, top);
                        jump!(require!(match slot {
                            Some(slot) => self.begin_dense_state::<ARITY>(
                                registers,
                                continuation,
                                operands,
                                slot
                            ),
                            None =>
                                self.call_without_slot::<ARITY>(registers, continuation, operands),
                        }));
                    };
                    let word = self.memo.get_word(state);
                    ensure!(!word.is_undefined());
                    registers.set(target, word);
                }
                Instruction::Return { source } => {
                    let word = registers.get(source);
                    ensure!(!word.is_undefined());
                    jump!(self.return_to_caller(registers, word, get_address!()));
                }
                Instruction::NoteSideEffect => self.heap.has_side_effect = true,
                Instruction::CallNative { .. }
                | Instruction::Define { .. }
                | Instruction::EnterOnce { .. }
                | Instruction::ClearCache
                | Instruction::Fail { .. }
                | Instruction::RecordCall { .. }
                | Instruction::RecordLoop
                | Instruction::Halt => break,
            }
        }
        get_address!()
    }

    /// Returns `None`, and adds nothing, if the limits are due to be checked.
    #[inline(always)]
    fn add_steps(&mut self, count: usize) -> Option<()> {
        (!self.heap.is_check_due()).then(|| *self.heap.step_count.get_mut() += count as u64)
    }

    #[inline(always)]
    fn check_call(&self) -> Option<()> {
        (self.stack.frames.len() < self.heap.limits.max_depth && !self.heap.is_check_due())
            .then_some(())
    }

    /// Returns the address of the function with this `index`.
    #[inline(never)]
    fn call_function(
        &mut self,
        registers: &mut Registers,
        index: u16,
        continuation: Continuation,
        operands: u32,
    ) -> Option<Address> {
        let function = &self.program.functions[usize::from(index)];
        self.is_defined[usize::from(function.definition)].then_some(())?;
        let mut arguments = [Word::UNDEFINED; MAX_ARGUMENT_COUNT];
        let arguments = arguments.get_mut(..function.parameter_count.into())?;
        for (argument, &register) in arguments
            .iter_mut()
            .zip(&self.program.operands[operands as usize..])
        {
            *argument = Some(registers.get(register)).filter(|word| !word.is_undefined())?;
        }
        self.check_call()?;
        let frame = Frame {
            continuation,
            state: NO_STATE,
        };
        Some(
            self.stack
                .push_frame(self.heap, registers, frame, function, arguments),
        )
    }

    /// Adds the state of an empty `slot`, and returns the address of the memoised function.
    #[inline(never)]
    fn begin_dense_state<const ARITY: usize>(
        &mut self,
        registers: &mut Registers,
        continuation: Continuation,
        operands: u32,
        slot: usize,
    ) -> Option<Address> {
        let function = &self.program.functions[self.program.memoised];
        self.check_call()?;
        let arguments = read_arguments::<ARITY>(self.program, registers, operands);
        let state = self.memo.fill_slot(slot, &arguments) as u32;
        Some(self.stack.push_frame(
            self.heap,
            registers,
            Frame {
                continuation,
                state,
            },
            function,
            &arguments,
        ))
    }

    /// Calls the memoised function on arguments that the dense index does not cover, and returns the next address.
    #[inline(never)]
    fn call_without_slot<const ARITY: usize>(
        &mut self,
        registers: &mut Registers,
        continuation: Continuation,
        operands: u32,
    ) -> Option<Address> {
        let function = &self.program.functions[self.program.memoised];
        (self.memo.get_state_count() > 0 && !self.memo.is_cleared()).then_some(())?;
        self.check_call()?;
        let arguments = read_arguments::<ARITY>(self.program, registers, operands);
        let key = arguments.map(|argument| self.heap.resolve_word(argument));
        let (state, is_new) = self.memo.find_or_insert(self.heap, &key).ok()?;
        if is_new {
            let frame = Frame {
                continuation,
                state: state as u32,
            };
            return Some(
                self.stack
                    .push_frame(self.heap, registers, frame, function, &arguments),
            );
        }
        let word = Some(self.memo.get_word(state)).filter(|word| !word.is_undefined())?;
        registers.set(continuation.target, word);
        Some(continuation.address)
    }

    /// Returns the address at which the caller resumes.
    #[inline(never)]
    fn return_to_caller(
        &mut self,
        registers: &mut Registers,
        mut result: Word,
        address: usize,
    ) -> Address {
        let frame = self.stack.pop_frame(registers);
        if frame.state == NO_STATE {
            self.stack.last_return = address as Address;
        } else {
            result = self.heap.resolve_word(result);
            self.memo.complete_state(frame.state as usize, result);
        }
        registers.set(frame.continuation.target, result);
        frame.continuation.address
    }

    #[inline(never)]
    fn unpack_sequence(
        &mut self,
        registers: &mut Registers,
        target: Register,
        sequence: Word,
        count: u16,
    ) -> Option<()> {
        let items =
            get_items(self.heap, sequence).filter(|items| items.len() == usize::from(count))?;
        for (register, item) in (target..).zip(items) {
            registers.set(register, Word::from_item(item));
        }
        *self.heap.step_count.get_mut() += u64::from(count);
        Some(())
    }

    #[inline(never)]
    fn append_item(&mut self, list: Word, item: Word) -> Option<()> {
        (!item.is_undefined()).then_some(())?;
        self.heap
            .append_item(Value::Object(list.as_handle()?), item.into())
            .ok()
    }

    #[inline(never)]
    fn start_loop(
        &self,
        registers: &mut Registers,
        state: Register,
        traversal: Traversal,
    ) -> Option<()> {
        let collection = Value::Object(registers.get(state).as_handle()?);
        registers.set_consecutive(state, &self.heap.start_loop(collection, traversal).ok()?);
        Some(())
    }
}

#[inline(always)]
fn read_arguments<const COUNT: usize>(
    program: &Program,
    registers: &Registers,
    first: u32,
) -> [Word; COUNT] {
    let operands = &program.operands[first as usize..first as usize + COUNT];
    std::array::from_fn(|index| registers.get(operands[index]))
}

#[inline(always)]
fn get_items(heap: &Heap, sequence: Word) -> Option<&[Value]> {
    match heap.objects.get(sequence.as_handle()?)? {
        Object::Sequence(_, items) => Some(items),
        _ => None,
    }
}

#[inline(always)]
fn get_mutable_items(heap: &mut Heap, list: Word) -> Option<&mut Vec<Value>> {
    match heap.objects.get_mut(list.as_handle()?)? {
        Object::Sequence(sequence_type, items) if sequence_type.is_mutable() => Some(items),
        _ => None,
    }
}

/// Writes the range's next item to `target`, and returns whether there is one.
#[inline(always)]
fn advance_range(registers: &mut Registers, state: Register, target: Register) -> bool {
    let [next, stop, step] = registers.get_loop_state(state);
    let (next, stop, step) = (next.bits, stop.bits, step.bits);
    let has_item = if step > 0 { next < stop } else { next > stop };
    if has_item {
        registers.set(
            state,
            Word::from_int(next.checked_add(step).unwrap_or(stop)),
        );
        registers.set(target, Word::from_int(next));
    }
    has_item
}

/// Compares two numbers or two characters.
#[inline(always)]
fn compare_words(left: Word, right: Word) -> Option<Ordering> {
    if left.is_bitwise_comparable(right) {
        return Some(left.bits.cmp(&right.bits));
    }
    std::hint::cold_path();
    compare_mixed_words(left, right)
}

#[inline(never)]
fn compare_mixed_words(left: Word, right: Word) -> Option<Ordering> {
    compare_scalars(left.into(), right.into())
}

/// Computes an operation that has a float or a boolean as an operand. For a fault or an object, the result is undefined.
#[inline(never)]
fn compute_scalars(operator: BinaryOperator, left: Word, right: Word) -> Word {
    let select = |ordering| match compare_scalars(right.into(), left.into()) {
        Some(actual) if actual == ordering => right,
        Some(_) => left,
        None => Word::UNDEFINED,
    };
    match operator {
        BinaryOperator::Minimum => select(Ordering::Less),
        BinaryOperator::Maximum => select(Ordering::Greater),
        _ => match compute_numbers(operator, left.into(), right.into()) {
            Some(Ok(value)) => value.into(),
            _ => Word::UNDEFINED,
        },
    }
}
