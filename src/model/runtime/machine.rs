//! One run of a model: its state, its entry points, its limits and its error messages.

use smallvec::SmallVec;

use super::interpreter::Interpreter;
use super::memo::Memo;
use super::registers::{CallStack, Continuation, Frame, NO_STATE, Registers};
use super::word::Word;
use super::{Fault, FaultCause, Heap, Limits, Recording, Result, Value};
use crate::model::bytecode::{Program, Register, STATIC_FLAG};
use crate::model::{Literal, SourceError};
use crate::words::{abridged, counted};

/// The limits and the collector are checked after this many steps.
const CHECK_INTERVAL: u64 = 1 << 15;
const HALT_ADDRESS: usize = 0;

pub struct Machine<'a> {
    pub(super) program: &'a Program,
    pub heap: Heap,
    pub memo: Memo,
    pub(super) registers: Registers,
    pub(super) stack: CallStack,
    pub(super) recording: Recording,
    /// For each function, whether its `def` has run, and whether it has been entered.
    pub(super) is_defined: Vec<bool>,
    pub(super) is_entered: Vec<bool>,
    /// The number of states begun and completed, at the last check of the limits.
    progress: usize,
    /// The state whose choices are being recorded.
    recorded_state: Option<usize>,
}

impl<'a> Machine<'a> {
    /// Runs the module's top-level statements.
    pub fn new(program: &'a Program, limits: Limits) -> std::result::Result<Self, SourceError> {
        let mut machine = Self {
            program,
            heap: Heap::new(limits),
            memo: Memo::new(program.functions[program.memoised].parameter_count.into()),
            registers: Registers::new(),
            stack: CallStack::default(),
            recording: Recording::new(0, false),
            is_defined: vec![false; program.definition_count],
            is_entered: vec![false; program.definition_count],
            progress: 0,
            recorded_state: None,
        };
        for (register, constant) in (STATIC_FLAG..=Register::MAX).zip(&program.statics) {
            if let Some(literal) = constant {
                machine
                    .registers
                    .set(register, machine.heap.import(literal)?);
            }
        }
        machine.call_function(program.module, &[])?;
        Ok(machine)
    }

    pub fn get_static(&self, register: Register) -> Value {
        self.registers.get(register).into()
    }

    /// Calls the entry point. A missing argument takes its default.
    /// With `is_solution_only`, the recordings of this run may omit choices that no optimal solution takes.
    pub fn run_main(
        &mut self,
        arguments: &[Option<&Literal>],
        is_solution_only: bool,
    ) -> std::result::Result<Recording, SourceError> {
        self.recording.is_solution_only = is_solution_only;
        let mut values = Vec::new();
        for (argument, default) in arguments.iter().zip(&self.program.defaults) {
            values.push(match argument {
                Some(literal) => self.heap.import(literal)?,
                None => default.map_or(Value::None, |register| self.get_static(register)),
            });
        }
        let recording = self.call_function(self.program.main, &values)?;
        // A bounded cache evicts states, and CPython then runs their side effects again.
        let max_size = self.program.max_cache_size.filter(|&max_size| {
            self.heap.has_side_effect && self.memo.get_state_count() > max_size
        });
        match max_size {
            Some(max_size) => Err(self.create_definition_error(format!(
                "lru_cache keeps {} here, the input has more, and the model changes a collection or an outer variable; use @cache, so that the result is defined",
                counted(max_size, "state")
            ))),
            None => Ok(recording),
        }
    }

    /// Runs the memoised function's body again for a state that has its value. Every recursive call is a memo hit.
    pub fn record_state(&mut self, state: usize) -> std::result::Result<Recording, SourceError> {
        let (arguments, state_count) = (
            SmallVec::<[Value; 4]>::from_iter(self.memo.iter_arguments(state)),
            self.memo.get_state_count(),
        );
        self.recorded_state = Some(state);
        self.memo.set_cleared(false);
        self.heap.step_deadline =
            self.heap.step_count.get() + self.heap.limits.max_steps_without_progress;
        let recording = self.call_function(self.program.recording_memoised, &arguments)?;
        if self.memo.get_state_count() == state_count
            && self
                .heap
                .are_equal(recording.result, self.memo.get_value(state))?
        {
            return Ok(recording);
        }
        Err(self.create_definition_error(format!(
            "{} gives another result when it runs again, so it depends on a variable that changes; make that variable an argument",
            self.describe_state(state)
        )))
    }

    /// Lets the next recording reuse the allocations of a finished one.
    pub fn recycle_recording(&mut self, mut finished: Recording) {
        finished.calls.clear();
        finished.label_values.clear();
        finished.conditions.clear();
        let next = &mut self.recording;
        (next.calls, next.label_values, next.conditions) =
            (finished.calls, finished.label_values, finished.conditions);
    }

    fn create_definition_error(&self, message: String) -> SourceError {
        SourceError::new(self.program.functions[self.program.memoised].line, message)
    }

    fn call_function(
        &mut self,
        function: usize,
        arguments: &[Value],
    ) -> std::result::Result<Recording, SourceError> {
        let function = &self.program.functions[function];
        let continuation = Continuation {
            address: HALT_ADDRESS as u32,
            target: 0,
            top: 0,
        };
        let frame = Frame {
            continuation,
            state: NO_STATE,
        };
        let arguments: SmallVec<[Word; 4]> =
            arguments.iter().map(|&argument| argument.into()).collect();
        let address = self.stack.push_frame(
            &mut self.heap,
            &mut self.registers,
            frame,
            function,
            &arguments,
        );
        self.interpret(address as usize)?;
        self.recording.result = self.registers.get(continuation.target).into();
        self.recording.return_line = self.program.lines[self.stack.last_return as usize];
        let next_recording = Recording::new(
            self.recording.first_call + self.recording.calls.len(),
            self.recording.is_solution_only,
        );
        Ok(std::mem::replace(&mut self.recording, next_recording))
    }

    /// Runs from `address` until `Halt`.
    fn interpret(&mut self, mut address: usize) -> std::result::Result<(), SourceError> {
        loop {
            let mut interpreter = Interpreter {
                program: self.program,
                is_defined: &self.is_defined,
                stack: &mut self.stack,
                memo: &mut self.memo,
                heap: &mut self.heap,
            };
            address = interpreter.run(&mut self.registers, address);
            let next_address = match address {
                HALT_ADDRESS => return Ok(()),
                _ if self.heap.is_check_due() => self.check_limits().map(|()| address),
                _ => self.execute(address),
            };
            address = next_address.map_err(|fault| self.describe_fault(fault, address))?;
        }
    }

    pub fn describe_state(&self, state: usize) -> String {
        let arguments: Vec<_> = self.memo.iter_arguments(state).collect();
        let arguments = abridged(&arguments, usize::MAX, |&argument| {
            self.heap.describe(argument)
        });
        format!(
            "{}({arguments})",
            self.program.functions[self.program.memoised].name
        )
    }

    fn describe_fault(&self, fault: Fault, address: usize) -> SourceError {
        let message = match *fault.0 {
            FaultCause::Message(message) => message,
            FaultCause::Undefined => format!(
                "{} is read before it is assigned",
                self.find_undefined_variable(address)
                    .unwrap_or("a variable")
            ),
        };
        let open_state = self
            .stack
            .frames
            .iter()
            .rfind(|frame| frame.state != NO_STATE)
            .map(|frame| frame.state as usize);
        let state = open_state
            .or(self.recorded_state)
            .map(|state| self.describe_state(state));
        SourceError {
            state,
            ..SourceError::new(self.program.lines[address], message)
        }
    }

    fn find_undefined_variable(&self, address: usize) -> Option<&str> {
        let program = self.program;
        let function = program
            .functions
            .iter()
            .rfind(|function| function.address as usize <= address)?;
        let (_, name) = (program.names_read.iter())
            .filter(|(line, _)| *line == program.lines[address])
            .find(|(_, name)| {
                program.variables.iter().any(|(owner, register, other)| {
                    other == name
                        && (*owner == function.definition || register & STATIC_FLAG != 0)
                        && self.registers.get(*register).is_undefined()
                })
            })?;
        Some(name)
    }

    /// Every live value must be in a register.
    #[cold]
    fn check_limits(&mut self) -> Result<()> {
        let (heap, memo, recording) = (&mut self.heap, &self.memo, &self.recording);
        let progress = memo.get_state_count() + memo.get_completed_count();
        if std::mem::replace(&mut self.progress, progress) != progress {
            heap.step_deadline = heap
                .limits
                .max_steps
                .min(heap.step_count.get() + heap.limits.max_steps_without_progress);
        }
        heap.add_steps(0)?;
        heap.next_check = heap.step_count.get() + CHECK_INTERVAL;
        let memo_roots = memo.get_roots();
        let recording_roots = [&recording.label_values, &recording.conditions];
        let root_count = self.stack.saved.len()
            + memo_roots.iter().map(|words| words.len()).sum::<usize>()
            + recording_roots
                .iter()
                .map(|values| values.len())
                .sum::<usize>();
        if heap.is_collection_due(root_count) {
            let frame_sizes = self
                .program
                .functions
                .iter()
                .map(|function| function.frame_size);
            let statics = (STATIC_FLAG..=Register::MAX).take(self.program.statics.len());
            let words = (0..frame_sizes.max().unwrap_or(0))
                .chain(statics)
                .map(|register| self.registers.get(register))
                .chain(self.stack.saved.iter().copied())
                .chain(memo_roots.into_iter().flatten().copied());
            heap.collect_garbage(
                words
                    .map(Value::from)
                    .chain(recording_roots.into_iter().flatten().copied()),
            );
        }
        if heap.get_live_bytes()
            + memo.get_byte_count()
            + recording.get_byte_count()
            + self.stack.get_byte_count()
            > heap.limits.max_bytes
        {
            return Err(heap.create_memory_fault());
        }
        Ok(())
    }
}

impl From<Fault> for SourceError {
    fn from(fault: Fault) -> Self {
        Self::without_line(match *fault.0 {
            FaultCause::Message(message) => message,
            FaultCause::Undefined => "a variable is read before it is assigned".into(),
        })
    }
}
