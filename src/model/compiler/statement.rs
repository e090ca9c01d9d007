//! Statements and assignment targets.

use super::scope::{Binding, MODULE_SCOPE};
use super::{Compiler, Jumps, Result};
use crate::model::Literal;
use crate::model::bytecode::{Instruction, Register, STATIC_FLAG, Traversal};
use crate::model::ir::{
    BinaryOperator, CollectionType, Expression, ExpressionKind as Kind, Name, Statement,
    StatementKind, walk_expressions, walk_statements,
};
use crate::model::runtime::library;

impl Compiler<'_> {
    pub(super) fn compile_block(&mut self, block: &[Statement]) -> Result {
        block.iter().try_for_each(|statement| {
            self.with_temporaries(statement.line, |compiler| {
                compiler.compile_statement(statement)
            })
        })
    }

    fn compile_statement(&mut self, statement: &Statement) -> Result {
        self.function.assigned_name = self.find_label_name(statement);
        let parts = statement.expressions.iter().flat_map(Expression::walk);
        self.program
            .names_read
            .extend(parts.filter_map(|part| Some((part.line, part.get_name()?.clone()))));
        match (&statement.kind, &statement.expressions[..], &statement.blocks[..]) {
            (StatementKind::Assign, [value, targets @ ..], _) => self.compile_assignment(value, targets)?,
            (&StatementKind::AugmentedAssign(operator), [value, target], _) => self.compile_update(operator, target, value)?,
            (StatementKind::Evaluate, [value], _) => {
                let target = self.allocate_registers(1);
                self.compile_into(value, target)?;
            }
            (StatementKind::Return, [value], _) if self.function.scope != MODULE_SCOPE => self.compile_return(value)?,
            (StatementKind::Delete, targets, _) => {
                for target in targets {
                    if target.kind != Kind::Index {
                        return Err(self.refuse("del of anything but one item"));
                    }
                    let operands = self.compile_all(&target.operands)?;
                    self.call_native("<delete>", &operands);
                }
            }
            (StatementKind::If, [condition], [body, otherwise]) => {
                let mut jumps = self.compile_condition(condition, false)?;
                self.compile_block(body)?;
                if !otherwise.is_empty() {
                    let end = self.emit_jump();
                    self.patch_jumps(std::mem::replace(&mut jumps, vec![end]));
                    self.compile_block(otherwise)?;
                }
                self.patch_jumps(jumps);
            }
            (StatementKind::While, [condition], [body, otherwise]) => {
                self.record_loop(statement);
                let address = self.get_address();
                let exits = self.compile_condition(condition, false)?;
                let breaks = self.compile_loop_body(body)?;
                self.emit(Instruction::Loop { address });
                self.patch_jumps(exits);
                self.compile_block(otherwise)?;
                self.patch_jumps(breaks);
            }
            (StatementKind::For, [iterable, target], [body, otherwise]) => {
                self.record_loop(statement);
                let mut breaks = Jumps::new();
                self.with_temporaries(statement.line, |compiler| {
                    let iterator = compiler.start_iterator(iterable, Traversal::Forward)?;
                    compiler.compile_loop(&iterator, target, &mut |compiler| {
                        breaks = compiler.compile_loop_body(body)?;
                        Ok(())
                    })
                })?;
                self.compile_block(otherwise)?;
                self.patch_jumps(breaks);
            }
            (StatementKind::Break | StatementKind::Continue, ..) if !self.function.loops.is_empty() => {
                let jump = self.emit_jump();
                let jumps = self.function.loops.last_mut().expect("the guard found a loop");
                jumps[usize::from(matches!(statement.kind, StatementKind::Continue))].push(jump);
            }
            (StatementKind::Assert(text), [condition, message @ ..], _) => {
                let jumps = self.compile_condition(condition, true)?;
                match message {
                    [] => self.emit_failure(&format!("assert {text} fails")),
                    _ => self.compile_failure("", message)?,
                }
                self.patch_jumps(jumps);
            }
            (StatementKind::Raise(name), message, _) => {
                let separator = if message.is_empty() { "" } else { ": " };
                self.compile_failure(&format!("the model raises {name}{separator}"), message)?;
            }
            (StatementKind::Global(names), ..) => {
                let scope = self.function.scope;
                if let Some(name) = names.iter().find(|name| scope != MODULE_SCOPE && self.scopes[scope].bindings.contains_key(*name)) {
                    return Err(self.refuse(format!("global {name}, for a parameter, a function or an import,")));
                }
            }
            (StatementKind::Nonlocal(names), ..) => {
                if let Some(name) = names.iter().find(|name| !self.scopes.has_enclosing_variable(self.function.scope, name)) {
                    return Err(self.create_error(format!("nonlocal {name} names no variable of an enclosing function")));
                }
            }
            (StatementKind::Import(aliases), ..) => {
                let mut modules = aliases.iter().filter_map(|(_, qualified_name)| qualified_name.strip_suffix(".*"));
                if let Some(module) = modules.find(|module| !library::is_standard_module(module)) {
                    return Err(self.refuse(format!("from {module} import *")));
                }
            }
            (StatementKind::Define(function), ..) => {
                let scope = self.scopes.find(function);
                // The defaults of a function that is never called may be outside the subset.
                if self.structure.is_used(function) {
                    for (parameter, register) in function.parameters.iter().zip(&self.scopes[scope].defaults) {
                        if let Some((default, register)) = parameter.default.as_ref().zip(*register) {
                            self.compile_into(default, register)?;
                        }
                    }
                }
                self.emit(Instruction::Define { function: scope as u16 });
            }
            (StatementKind::Unsupported(construct), ..) => return Err(self.refuse(construct)),
            _ => return Err(self.create_error("invalid Python: return is outside a function, or break or continue is outside a loop")),
        }
        Ok(())
    }

    /// Each branch of a conditional expression returns by itself, which saves a jump.
    fn compile_return(&mut self, value: &Expression) -> Result {
        if let (Kind::Conditional, [condition, if_true, if_false]) = value.split() {
            let jumps = self.compile_condition(condition, false)?;
            self.compile_return(if_true)?;
            self.patch_jumps(jumps);
            return self.compile_return(if_false);
        }
        let source = self.compile(value)?;
        self.emit_return(source);
        Ok(())
    }

    fn compile_failure(&mut self, prefix: &str, message: &[Expression]) -> Result {
        let mut parts = vec![self.add_constant(Literal::Str(prefix.into()))];
        for part in message.iter().flat_map(Self::list_message_parts) {
            parts.push(self.compile(part)?);
        }
        let message = self.call_native("<message>", &parts);
        self.emit(Instruction::Fail { message });
        Ok(())
    }

    /// Returns the values in text that only people read, without the format specifiers of an f-string.
    pub(super) fn list_message_parts(message: &Expression) -> Vec<&Expression> {
        match message.kind {
            Kind::Format => (message.operands.iter())
                .map(|part| match part.split() {
                    (Kind::Unsupported(_), [value]) => value,
                    _ => part,
                })
                .collect(),
            _ => vec![message],
        }
    }

    /// Returns the jumps of its `break` statements.
    fn compile_loop_body(&mut self, body: &[Statement]) -> Result<Jumps> {
        self.function.loops.push(Default::default());
        self.compile_block(body)?;
        let [breaks, continues] = self.function.loops.pop().unwrap_or_default();
        self.patch_jumps(continues);
        Ok(breaks)
    }

    fn record_loop(&mut self, statement: &Statement) {
        let mut names =
            walk_expressions(std::slice::from_ref(statement)).filter_map(Expression::get_name);
        if self.function.is_recording && names.any(|name| self.structure.callers.contains(name)) {
            self.emit(Instruction::RecordLoop);
        }
    }

    /// In `take = value + dp(…)`, the variable names the choice. A variable that accumulates several does not.
    fn find_label_name(&self, statement: &Statement) -> Option<Name> {
        let (StatementKind::Assign, [value, target]) =
            (&statement.kind, &statement.expressions[..])
        else {
            return None;
        };
        let name = target.get_name().filter(|_| self.function.is_recording)?;
        let count_calls = |value: &Expression| {
            value
                .walk()
                .filter_map(Expression::get_name)
                .filter(|name| self.structure.callers.contains(*name))
                .count()
        };
        let body = &self.scopes[self.function.scope].function.body;
        let mut others = walk_statements(body).filter(|other| {
            !std::ptr::eq(*other, statement) && other.list_targets().contains(&name)
        });
        let is_constant = |other: &Statement| {
            matches!(other.kind, StatementKind::Assign)
                && self.fold_constant(&other.expressions[0]).is_some()
        };
        (count_calls(value) == 1 && !value.mentions(name) && others.all(is_constant))
            .then(|| name.clone())
    }

    fn compile_assignment(&mut self, value: &Expression, targets: &[Expression]) -> Result {
        let is_display = |expression: &Expression| {
            matches!(
                expression.kind,
                Kind::Collection(CollectionType::Tuple | CollectionType::List)
            ) && expression
                .operands
                .iter()
                .all(|item| item.kind != Kind::Starred)
        };
        match targets {
            [
                Expression {
                    kind: Kind::Name(name),
                    ..
                },
            ] => {
                let target = self.resolve_variable(name)?;
                self.compile_into(value, target)?;
                self.note_assignment(target);
            }
            [target]
                if is_display(target)
                    && is_display(value)
                    && target.operands.len() == value.operands.len() =>
            {
                let first = self.allocate_registers(value.operands.len());
                for (register, item) in (first..).zip(&value.operands) {
                    self.compile_into(item, register)?;
                }
                for (register, target) in (first..).zip(&target.operands) {
                    self.assign(target, register)?;
                }
            }
            [target] if is_display(target) || target.kind == Kind::Slice => {
                let source = self.compile_iterable(value, Traversal::Forward)?;
                self.assign(target, source)?;
            }
            [target] => {
                let source = self.compile(value)?;
                self.assign(target, source)?;
            }
            _ => {
                let source = self.allocate_registers(1);
                self.compile_into(value, source)?;
                targets
                    .iter()
                    .try_for_each(|target| self.assign(target, source))?;
            }
        }
        Ok(())
    }

    pub(super) fn assign(&mut self, target: &Expression, source: Register) -> Result {
        match target.split() {
            (Kind::Name(name), _) => {
                let target = self.resolve_variable(name)?;
                self.emit(Instruction::Move { target, source });
                self.note_assignment(target);
            }
            (Kind::Index, [object, index]) => {
                let (object, index) = (self.compile(object)?, self.compile(index)?);
                self.emit(Instruction::StoreIndex {
                    object,
                    index,
                    source,
                });
            }
            (Kind::Slice, operands) => {
                let operands = [self.compile_all(operands)?, vec![source]].concat();
                self.call_native("<store slice>", &operands);
            }
            (Kind::Collection(_), targets) => {
                let first = self.allocate_registers(targets.len());
                self.emit(Instruction::Unpack {
                    target: first,
                    source,
                    count: targets.len() as u16,
                });
                for (register, target) in (first..).zip(targets) {
                    self.assign(target, register)?;
                }
            }
            (Kind::Starred, _) => return Err(self.refuse("a starred assignment target")),
            _ => return Err(self.refuse("assignment to an attribute")),
        }
        Ok(())
    }

    pub(super) fn note_assignment(&mut self, target: Register) {
        if target & STATIC_FLAG != 0 {
            self.emit(Instruction::NoteSideEffect);
        }
    }

    fn compile_update(
        &mut self,
        operator: BinaryOperator,
        target: &Expression,
        value: &Expression,
    ) -> Result {
        match target.split() {
            (Kind::Name(name), _) if matches!(self.resolve(name), Some(Binding::Variable(_))) => {
                let (variable, left) = (self.resolve_variable(name)?, self.compile(target)?);
                let right = self.compile(value)?;
                self.emit(Instruction::Update {
                    operator,
                    target: left,
                    right,
                });
                self.emit_move(variable, left);
                self.note_assignment(variable);
            }
            (Kind::Index, [object, index]) => {
                let (object, index) = (self.compile(object)?, self.compile(index)?);
                let item = self.allocate_registers(1);
                self.emit(Instruction::Index {
                    target: item,
                    object,
                    index,
                });
                let right = self.compile(value)?;
                self.emit(Instruction::Update {
                    operator,
                    target: item,
                    right,
                });
                self.emit(Instruction::StoreIndex {
                    object,
                    index,
                    source: item,
                });
            }
            _ => {
                return Err(
                    self.refuse("augmented assignment to anything but a variable or an item")
                );
            }
        }
        Ok(())
    }
}
