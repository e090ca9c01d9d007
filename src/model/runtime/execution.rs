//! The instructions that the inner loop leaves: the rare ones, those on other operands, and those that fail.

use smallvec::SmallVec;

use super::recording::RecordedCall;
use super::registers::{Continuation, Frame, NO_STATE};
use super::word::Word;
use super::{Fault, Machine, Operation, Result, Value};
use crate::model::bytecode::{FunctionCode, Instruction, Operands, Register};
use crate::model::ir::{BinaryOperator, Comparator};
use crate::words::{counted, grouped};

type Arguments = SmallVec<[Word; 8]>;

impl Machine<'_> {
    #[inline(always)]
    fn read(&self, register: Register) -> Result {
        match self.registers.get(register).into() {
            Value::Undefined => Err(Fault::undefined()),
            value => Ok(value),
        }
    }

    /// Appends the values of `count` operands to `values`.
    #[inline(always)]
    fn read_operands(
        &self,
        first: u32,
        count: usize,
        values: &mut SmallVec<[Value; 8]>,
    ) -> Result<()> {
        for &register in &self.program.operands[first as usize..][..count] {
            values.push(self.read(register)?);
        }
        Ok(())
    }

    /// Appends the arguments of a call of `function` to `arguments`.
    #[inline(always)]
    fn read_arguments(
        &self,
        function: &FunctionCode,
        first: u32,
        arguments: &mut Arguments,
    ) -> Result<()> {
        for &register in &self.program.operands[first as usize..][..function.parameter_count.into()]
        {
            let word = self.registers.get(register);
            if word.is_undefined() {
                return Err(Fault::undefined());
            }
            arguments.push(word);
        }
        Ok(())
    }

    /// Returns the state of a call's arguments, and whether it is new.
    fn find_state(&mut self, operands: u32) -> Result<(usize, bool)> {
        let function = &self.program.functions[self.program.memoised];
        if self.memo.is_cleared() {
            return Err(Fault::unsupported(format!(
                "calling {} after its cache is cleared",
                function.name
            )));
        }
        self.check_definition(function)?;
        let mut arguments = Arguments::new();
        self.read_arguments(function, operands, &mut arguments)?;
        for argument in &mut arguments {
            *argument = self.heap.resolve_word(*argument);
        }
        self.heap.has_side_effect &= self.memo.get_state_count() > 0;
        self.memo.find_or_insert(&self.heap, &arguments)
    }

    fn check_definition(&self, function: &FunctionCode) -> Result<()> {
        match self.is_defined[usize::from(function.definition)] {
            true => Ok(()),
            false => Err(Fault::new(format!(
                "{} is called before its def has run",
                function.name
            ))),
        }
    }

    /// Returns the address of `function`.
    fn enter_function(
        &mut self,
        function: &FunctionCode,
        frame: Frame,
        operands: u32,
    ) -> Result<usize> {
        let max_depth = self.heap.limits.max_depth;
        if self.stack.frames.len() >= max_depth {
            return Err(Fault::new(format!(
                "the recursion is past the limit of {} nested calls; a base case may be missing",
                grouped(max_depth as u64)
            )));
        }
        let mut arguments = Arguments::new();
        self.read_arguments(function, operands, &mut arguments)?;
        Ok(self.stack.push_frame(
            &mut self.heap,
            &mut self.registers,
            frame,
            function,
            &arguments,
        ) as usize)
    }

    #[cold]
    fn create_cycle_fault(&self, state: usize) -> Fault {
        Fault::new(format!(
            "the recurrence has a cycle: {} needs its own value",
            self.describe_state(state)
        ))
    }

    /// Wraps `value` in a term if the instruction at `address` records and an operand is a term.
    fn derive_term(
        &mut self,
        address: usize,
        operation: Operation,
        operands: [Value; 2],
        value: Value,
    ) -> Result {
        match self.program.is_recording[address] {
            true => self.recording.derive_term(
                &mut self.heap,
                operation,
                operands,
                value,
                self.program.lines[address],
            ),
            false => Ok(value),
        }
    }

    fn compute_binary(
        &mut self,
        address: usize,
        operator: BinaryOperator,
        left: Value,
        right: Value,
    ) -> Result {
        let value = self.heap.compute_binary(operator, left, right)?;
        self.derive_term(address, Operation::Binary(operator), [left, right], value)
    }

    fn compute_comparison(
        &mut self,
        address: usize,
        comparator: Comparator,
        left: Value,
        right: Value,
    ) -> Result {
        let value = Value::Bool(self.heap.test_comparison(comparator, left, right)?);
        self.derive_term(
            address,
            Operation::Compare(comparator),
            [left, right],
            value,
        )
    }

    fn test_condition(&mut self, address: usize, condition: Value) -> Result<bool> {
        if self.program.is_recording[address]
            && self.recording.get_term(&self.heap, condition).is_some()
        {
            self.recording.conditions.push(condition);
        }
        self.heap.is_true(condition)
    }

    /// Executes the instruction at `address`, at which the inner loop has stopped, and returns the next address.
    pub(super) fn execute(&mut self, address: usize) -> Result<usize> {
        let program = self.program;
        let (is_taken, destination) = match program.code[address] {
            Instruction::JumpIf {
                expected,
                source,
                address: destination,
            } => (
                self.test_condition(address, self.read(source)?)? == expected,
                destination,
            ),
            Instruction::JumpIfCompare {
                comparator,
                expected,
                left,
                right,
                address: destination,
                ..
            } => {
                let condition = self.compute_comparison(
                    address,
                    comparator,
                    self.read(left)?,
                    self.read(right)?,
                )?;
                (
                    self.test_condition(address, condition)? == expected,
                    destination,
                )
            }
            Instruction::NextItem {
                state,
                target,
                address: destination,
            } => {
                let [collection, index, mode] =
                    self.registers.get_loop_state(state).map(Value::from);
                let next = self.heap.advance_loop(collection, index, mode)?;
                if let Some((item, next_index)) = next {
                    self.registers.set(state + 1, next_index);
                    self.registers.set(target, item);
                }
                (next.is_none(), destination)
            }
            Instruction::Call {
                function,
                target,
                top,
                operands,
            } => {
                let function = &program.functions[usize::from(function)];
                self.check_definition(function)?;
                return self.enter_function(
                    function,
                    Frame {
                        continuation: Continuation::new(address, target, top),
                        state: NO_STATE,
                    },
                    operands,
                );
            }
            Instruction::CallMemoised {
                target,
                top,
                operands,
            } => {
                let (state, is_new) = self.find_state(operands)?;
                if is_new {
                    let frame = Frame {
                        continuation: Continuation::new(address, target, top),
                        state: state as u32,
                    };
                    return self.enter_function(
                        &program.functions[program.memoised],
                        frame,
                        operands,
                    );
                }
                let word = self.memo.get_word(state);
                if word.is_undefined() {
                    return Err(self.create_cycle_fault(state));
                }
                self.registers.set(target, word);
                return Ok(address + 1);
            }
            _ => return self.execute_operation(address).map(|()| address + 1),
        };
        Ok(if is_taken {
            destination as usize
        } else {
            address + 1
        })
    }

    /// Executes an instruction that does not jump.
    fn execute_operation(&mut self, address: usize) -> Result<()> {
        let program = self.program;
        let instruction = program.code[address];
        if let Some((
            operator,
            Operands {
                target,
                left,
                right,
            },
        )) = instruction.get_binary_operation()
        {
            let value =
                self.compute_binary(address, operator, self.read(left)?, self.read(right)?)?;
            self.registers.set(target, value);
            return Ok(());
        }
        let (target, value) = match instruction {
            // The inner loop leaves these only if `source` is undefined.
            Instruction::Move { .. } | Instruction::Return { .. } => return Err(Fault::undefined()),
            Instruction::Compare {
                comparator,
                target,
                left,
                right,
            } => (
                target,
                self.compute_comparison(address, comparator, self.read(left)?, self.read(right)?)?,
            ),
            Instruction::Length { target, source } => {
                let length = self
                    .heap
                    .get_length(self.heap.resolve(self.read(source)?))?;
                (target, Value::from_count(length))
            }
            Instruction::Update {
                operator,
                target,
                right,
            } => {
                let (left, right) = (self.read(target)?, self.read(right)?);
                if self.heap.update_in_place(operator, left, right)? {
                    return Ok(());
                }
                (target, self.compute_binary(address, operator, left, right)?)
            }
            Instruction::Unary {
                operator,
                target,
                source,
            } => {
                let operand = self.read(source)?;
                let value = self.heap.compute_unary(operator, operand)?;
                (
                    target,
                    self.derive_term(
                        address,
                        Operation::Unary(operator),
                        [operand, Value::None],
                        value,
                    )?,
                )
            }
            Instruction::Index {
                target,
                object,
                index,
            } => (
                target,
                self.heap.get_item(self.read(object)?, self.read(index)?)?,
            ),
            Instruction::StoreIndex {
                object,
                index,
                source,
            } => {
                return self.heap.store_item(
                    self.read(object)?,
                    self.read(index)?,
                    self.read(source)?,
                );
            }
            Instruction::Unpack {
                target,
                source,
                count,
            } => {
                let source = self.heap.resolve(self.read(source)?);
                let items = self.heap.list_items(&source, false)?;
                if items.len() != usize::from(count) {
                    return Err(Fault::new(format!(
                        "{} cannot be unpacked into {}",
                        self.heap.describe(source),
                        counted(count.into(), "variable")
                    )));
                }
                self.registers.set_consecutive(target, &items);
                return Ok(());
            }
            Instruction::Append { list, item } => {
                return self.heap.append_item(self.read(list)?, self.read(item)?);
            }
            Instruction::StartRange { state } => {
                for register in state..state + 3 {
                    let integer = self.heap.get_integer(self.read(register)?)?;
                    self.registers.set(register, Word::from_int(integer));
                }
                return if self.read(state + 2)? == Value::Int(0) {
                    Err(Fault::new("range() has a step of 0"))
                } else {
                    Ok(())
                };
            }
            Instruction::StartItems { state, traversal } => {
                let values = self.heap.start_loop(self.read(state)?, traversal)?;
                self.registers.set_consecutive(state, &values);
                return Ok(());
            }
            Instruction::CallNative {
                native,
                target,
                count,
                operands,
            } => {
                let native = program.natives[usize::from(native)];
                let mut arguments = SmallVec::new();
                self.read_operands(operands, count.into(), &mut arguments)?;
                arguments
                    .iter_mut()
                    .take(native.first_stored_argument)
                    .for_each(|argument| *argument = self.heap.resolve(*argument));
                self.heap.has_side_effect |= native.is_mutating;
                (target, (native.run)(&mut self.heap, &arguments)?)
            }
            Instruction::RecordCall {
                site,
                target,
                operands,
            } => {
                let (state, _) = self.find_state(operands)?;
                let site = usize::from(site);
                let value_count = program.sites[site]
                    .label
                    .iter()
                    .filter(|part| part.is_none())
                    .count();
                let call = RecordedCall {
                    state,
                    site,
                    first_label_value: self.recording.label_values.len(),
                };
                let mut values = SmallVec::new();
                self.read_operands(operands + self.memo.arity as u32, value_count, &mut values)?;
                self.recording.label_values.extend_from_slice(&values);
                (
                    target,
                    self.recording.add_call(
                        &mut self.heap,
                        call,
                        self.memo.get_value(state),
                        program.lines[address],
                    )?,
                )
            }
            _ => return self.execute_effect(instruction),
        };
        self.registers.set(target, value);
        Ok(())
    }

    fn execute_effect(&mut self, instruction: Instruction) -> Result<()> {
        let memoised = &self.program.functions[self.program.memoised];
        match instruction {
            Instruction::Define { function } => {
                let was_defined =
                    std::mem::replace(&mut self.is_defined[usize::from(function)], true);
                if was_defined && function == memoised.definition {
                    return Err(Fault::unsupported(format!(
                        "defining {} a second time, with a new cache,",
                        memoised.name
                    )));
                }
            }
            Instruction::EnterOnce { function } => {
                let was_entered =
                    std::mem::replace(&mut self.is_entered[usize::from(function)], true);
                if was_entered {
                    return Err(Fault::unsupported(format!(
                        "a second call of the function that defines {}",
                        memoised.name
                    )));
                }
            }
            Instruction::ClearCache => self.memo.set_cleared(true),
            Instruction::RecordLoop => self.recording.has_choice_loop = true,
            Instruction::Fail { message } => {
                return Err(Fault::new(self.heap.get_text(self.read(message)?)?));
            }
            _ => {}
        }
        Ok(())
    }
}
