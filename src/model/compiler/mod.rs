//! The intermediate representation to bytecode. Only the functions that the entry point can reach are compiled.

mod call;
mod expression;
mod iteration;
mod reduction;
mod scope;
mod statement;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::scope::{Binding, MODULE_SCOPE, Scopes, add_static};
use super::bytecode::{Address, FunctionCode, Instruction, Program, Register, STATIC_FLAG};
use super::ir::{Expression, Function, Name};
use super::runtime::library;
use super::structure::Structure;
use super::{Literal, SourceError};

type Result<T = ()> = std::result::Result<T, SourceError>;

/// The addresses of forward jumps whose target is not yet known.
type Jumps = Vec<usize>;

pub fn compile(structure: &Structure, labels: &[(u32, Expression)]) -> Result<Program> {
    let mut program = Program::default();
    let module = Arc::new(Function {
        body: structure.body.clone(),
        ..Function::default()
    });
    let scopes = Scopes::new(module, labels, &mut program);
    let [main, memoised] =
        [&structure.main, &structure.memoised].map(|function| scopes.find(function));
    program.defaults = scopes[main].defaults.clone();
    program.max_cache_size = structure.memoised.cache.and_then(|cache| cache.max_size);
    let mut compiler = Compiler {
        structure,
        labels,
        scopes: &scopes,
        memoised,
        program,
        variants: Vec::new(),
        constants: FxHashMap::default(),
        function: FunctionState::default(),
    };
    compiler.emit(Instruction::Halt);
    compiler.program.module = compiler.request_function(MODULE_SCOPE, false);
    compiler.program.memoised = compiler.request_function(memoised, false);
    compiler.program.main = compiler.request_function(main, true);
    compiler.program.recording_memoised = compiler.request_function(memoised, true);
    while let Some(&(scope, is_recording)) = compiler.variants.get(compiler.program.functions.len())
    {
        compiler.compile_function(scope, is_recording)?;
    }
    Ok(compiler.program)
}

struct Compiler<'a> {
    structure: &'a Structure,
    labels: &'a [(u32, Expression)],
    scopes: &'a Scopes,
    /// The scope of the memoised function.
    memoised: usize,
    program: Program,
    /// For each entry of `Program::functions`, present or still to be compiled: its scope, and whether it records.
    variants: Vec<(usize, bool)>,
    /// The register of each constant, by its source text.
    constants: FxHashMap<String, Register>,
    function: FunctionState,
}

#[derive(Default)]
struct FunctionState {
    scope: usize,
    is_recording: bool,
    line: u32,
    /// Temporary registers are allocated as a stack.
    next_register: usize,
    frame_size: usize,
    /// Each captured variable with the register that holds its value from the outer activation.
    saved: Vec<(Register, Register)>,
    /// The variables of the enclosing comprehensions and lambdas, innermost last.
    inline_variables: Vec<(Name, Register)>,
    /// The `break` and the `continue` jumps of each enclosing loop.
    loops: Vec<[Jumps; 2]>,
    /// The variables of the enclosing loops, which label a choice.
    loop_variables: Vec<(Name, Register)>,
    /// The variable being assigned, if its name can label a choice.
    assigned_name: Option<Name>,
}

impl Compiler<'_> {
    /// Returns the index that the function will have in `Program::functions`.
    fn request_function(&mut self, scope: usize, is_recording: bool) -> usize {
        let variant = (
            scope,
            is_recording
                && self
                    .structure
                    .callers
                    .contains(&self.scopes[scope].function.name),
        );
        self.variants
            .iter()
            .position(|&other| other == variant)
            .unwrap_or_else(|| {
                self.variants.push(variant);
                self.variants.len() - 1
            })
    }

    fn compile_function(&mut self, index: usize, is_recording: bool) -> Result {
        let scope = &self.scopes[index];
        let function = &scope.function;
        let address = self.get_address();
        let variable_count = usize::from(scope.variable_count);
        self.function = FunctionState {
            scope: index,
            is_recording,
            line: function.line,
            next_register: variable_count,
            frame_size: variable_count,
            ..FunctionState::default()
        };
        // The variables around the memoised function must outlive the call, so that its choices can be recorded.
        if self.scopes.contains(index, self.memoised) {
            self.emit(Instruction::EnterOnce {
                function: index as u16,
            });
        } else {
            for &variable in &scope.captured {
                let saved = self.allocate_registers(1);
                self.emit(Instruction::Copy {
                    target: saved,
                    source: variable,
                });
                self.clear_register(variable);
                self.function.saved.push((variable, saved));
            }
        }
        for (source, parameter) in (0..).zip(&function.parameters) {
            let earlier = &function.parameters[..usize::from(source)];
            if earlier.iter().any(|other| other.name == parameter.name) {
                let name = &parameter.name;
                return Err(
                    self.create_error(format!("invalid Python: the parameter {name} is repeated"))
                );
            }
            let target = self.resolve_variable(&parameter.name)?;
            self.emit_move(target, source);
        }
        self.compile_block(&function.body)?;
        self.function.line = function.end_line;
        let none = self.add_constant(Literal::None);
        self.emit_return(none);
        if self.function.frame_size.max(self.program.statics.len()) >= usize::from(STATIC_FLAG) {
            return Err(SourceError::new(
                function.line,
                "the model is past the limit of 32,767 variables and constants",
            ));
        }
        self.program.functions.push(FunctionCode {
            name: function.get_short_name().into(),
            line: function.line,
            address,
            instruction_count: self.get_address() - address,
            parameter_count: function.parameters.len() as u16,
            variable_count: scope.variable_count,
            frame_size: self.function.frame_size as u16,
            definition: index as u16,
        });
        Ok(())
    }

    fn emit(&mut self, instruction: Instruction) -> usize {
        self.program.code.push(instruction);
        self.program.lines.push(self.function.line);
        self.program.is_recording.push(self.function.is_recording);
        self.program.code.len() - 1
    }

    fn emit_move(&mut self, target: Register, source: Register) {
        if target != source {
            self.emit(Instruction::Move { target, source });
        }
    }

    fn clear_register(&mut self, target: Register) {
        let source = *self
            .constants
            .entry(String::new())
            .or_insert_with(|| add_static(&mut self.program, None));
        self.emit(Instruction::Copy { target, source });
    }

    fn emit_return(&mut self, mut source: Register) {
        if !self.function.saved.is_empty() {
            source = self.copy_to_temporary(source);
        }
        for (target, source) in self.function.saved.clone() {
            self.emit(Instruction::Copy { target, source });
        }
        self.emit(Instruction::Return { source });
    }

    fn emit_failure(&mut self, message: &str) {
        let message = self.add_constant(Literal::Str(message.into()));
        self.emit(Instruction::Fail { message });
    }

    /// `name` must be in the library.
    fn emit_native(&mut self, name: &str, target: Register, arguments: &[Register]) {
        if let ("len", &[source]) = (name, arguments) {
            self.emit(Instruction::Length { target, source });
            return;
        }
        let native = self
            .program
            .natives
            .iter()
            .position(|native| native.name == name)
            .unwrap_or_else(|| {
                self.program.natives.extend(library::find_native(name));
                self.program.natives.len() - 1
            });
        let operands = self.add_operands(arguments);
        self.emit(Instruction::CallNative {
            native: native as u16,
            target,
            count: arguments.len() as u16,
            operands,
        });
    }

    /// Like [`Self::emit_native`], into a new temporary register.
    fn call_native(&mut self, name: &str, arguments: &[Register]) -> Register {
        let target = self.allocate_registers(1);
        self.emit_native(name, target, arguments);
        target
    }

    fn add_operands(&mut self, registers: &[Register]) -> u32 {
        self.program.operands.extend_from_slice(registers);
        (self.program.operands.len() - registers.len()) as u32
    }

    fn get_address(&self) -> Address {
        self.program.code.len() as Address
    }

    /// Points `jumps` at the next instruction.
    fn patch_jumps(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let next_address = self.get_address();
        for jump in jumps {
            if let Instruction::Jump { address }
            | Instruction::JumpIf { address, .. }
            | Instruction::JumpIfCompare { address, .. }
            | Instruction::JumpIfDefined { address, .. }
            | Instruction::NextInRange { address, .. }
            | Instruction::NextItem { address, .. } = &mut self.program.code[jump]
            {
                *address = next_address;
            }
        }
    }

    fn emit_jump(&mut self) -> usize {
        self.emit(Instruction::Jump { address: 0 })
    }

    fn emit_jump_if_defined(&mut self, source: Register) -> usize {
        self.emit(Instruction::JumpIfDefined { source, address: 0 })
    }

    fn allocate_undefined(&mut self) -> Register {
        let register = self.allocate_registers(1);
        self.clear_register(register);
        register
    }

    /// Returns the first of `count` consecutive registers. `compile_function` checks the total.
    fn allocate_registers(&mut self, count: usize) -> Register {
        let function = &mut self.function;
        function.next_register += count;
        function.frame_size = function.frame_size.max(function.next_register);
        (function.next_register - count).min(usize::from(STATIC_FLAG)) as Register
    }

    fn copy_to_temporary(&mut self, source: Register) -> Register {
        let target = self.allocate_registers(1);
        self.emit_move(target, source);
        target
    }

    /// Runs `compile` at `line`, and then frees the temporary registers and the names that it introduced.
    fn with_temporaries<T>(
        &mut self,
        line: u32,
        compile: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let function = &mut self.function;
        let outer_line = std::mem::replace(&mut function.line, line);
        let marks = (
            function.next_register,
            function.inline_variables.len(),
            function.loop_variables.len(),
        );
        let result = compile(self);
        let function = &mut self.function;
        (function.line, function.next_register) = (outer_line, marks.0);
        function.inline_variables.truncate(marks.1);
        function.loop_variables.truncate(marks.2);
        result
    }

    /// `literal` must be immutable.
    fn add_constant(&mut self, literal: Literal) -> Register {
        *self
            .constants
            .entry(literal.to_string())
            .or_insert_with(|| add_static(&mut self.program, Some(literal)))
    }

    fn resolve(&self, name: &Name) -> Option<Binding> {
        match self
            .function
            .inline_variables
            .iter()
            .rfind(|(other, _)| other == name)
        {
            Some(&(_, register)) => Some(Binding::Variable(register)),
            None => self.scopes.resolve(self.function.scope, name),
        }
    }

    fn resolve_variable(&self, name: &Name) -> Result<Register> {
        match self.resolve(name) {
            Some(Binding::Variable(register)) => Ok(register),
            binding => Err(self.describe_misuse(name, binding)),
        }
    }

    /// Returns the error for a name that is used as a value, but is not a variable.
    fn describe_misuse(&self, name: &str, binding: Option<Binding>) -> SourceError {
        match binding {
            Some(Binding::Redefined) => self.refuse(format!("binding {name} to a function or an import and also to something else")),
            Some(Binding::Import(qualified_name)) if library::find_supported(&qualified_name).is_none() => {
                self.refuse(qualified_name.trim_start_matches("builtins."))
            }
            Some(_) => self.refuse(format!("using the function {name} as a value")),
            None => self.create_error(format!("{name} is not defined in this file, and is not a function or a constant that a model can use")),
        }
    }

    fn refuse(&self, construct: impl std::fmt::Display) -> SourceError {
        SourceError::unsupported(self.function.line, construct)
    }

    fn create_error(&self, message: impl Into<String>) -> SourceError {
        SourceError::new(self.function.line, message)
    }
}
