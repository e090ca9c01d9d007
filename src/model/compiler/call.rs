//! Calls of the file's own functions and of the library.

use super::iteration::is_lazy_function;
use super::scope::Binding;
use super::{Compiler, Result};
use crate::model::Literal;
use crate::model::bytecode::{CallSite, Instruction, Register, Traversal};
use crate::model::ir::{BinaryOperator, Expression, ExpressionKind as Kind, UnaryOperator};
use crate::model::runtime::library;
use crate::words::counted;

/// A default label shows at most this many loop variables.
const MAX_LABEL_VARIABLES: usize = 3;

impl Compiler<'_> {
    /// Returns the register of the result, which may be `target`.
    pub(super) fn compile_call(&mut self, call: &Expression, target: Register) -> Result<Register> {
        let (callee, arguments) = (&call.operands[0], &call.operands[1..]);
        let binding = callee.get_name().and_then(|name| self.resolve(name));
        if let Some(Binding::Function(scope)) = binding {
            // The temporary registers of the arguments are not live across the call.
            let top = self.allocate_registers(0);
            let arguments = self.compile_arguments(scope, arguments)?;
            return match scope == self.memoised {
                true => self.compile_memoised_call(call, &arguments, target, top),
                false => {
                    let function = self.request_function(scope, self.function.is_recording) as u16;
                    let operands = self.add_operands(&arguments);
                    self.emit(Instruction::Call {
                        function,
                        target,
                        top,
                        operands,
                    });
                    Ok(target)
                }
            };
        }
        let Some((name, arguments)) = self.resolve_library_call(call) else {
            return Err(
                match (self.resolve_import(callee), callee.get_name(), binding) {
                    (Some(qualified_name), ..) => {
                        self.refuse(qualified_name.trim_start_matches("builtins."))
                    }
                    (_, Some(name), binding @ (None | Some(Binding::Redefined))) => {
                        self.describe_misuse(name, binding)
                    }
                    _ => self.refuse("calling a function that is held in a variable or computed"),
                },
            );
        };
        let line = call.line;
        let get_operation = |kind| Expression::new(line, kind, arguments.clone());
        let is_memoised = |object: &Expression| {
            object.get_name().and_then(|name| self.resolve(name))
                == Some(Binding::Function(self.memoised))
        };
        let operation = match (name.as_str(), &arguments[..]) {
            ("abs", [_]) => get_operation(Kind::Unary(UnaryOperator::Absolute)),
            ("int", [_]) => get_operation(Kind::Unary(UnaryOperator::ToInteger)),
            ("bool", [_]) => get_operation(Kind::Unary(UnaryOperator::ToBoolean)),
            ("pow", [_, _]) => get_operation(Kind::Binary(BinaryOperator::Power)),
            ("add", [_, _]) => get_operation(Kind::Binary(BinaryOperator::Add)),
            ("sub", [_, _]) => get_operation(Kind::Binary(BinaryOperator::Subtract)),
            ("mul", [_, _]) => get_operation(Kind::Binary(BinaryOperator::Multiply)),
            ("and_", [_, _]) => get_operation(Kind::Binary(BinaryOperator::BitAnd)),
            ("or_", [_, _]) => get_operation(Kind::Binary(BinaryOperator::BitOr)),
            ("xor", [_, _]) => get_operation(Kind::Binary(BinaryOperator::BitXor)),
            (".cache_clear", [object]) if is_memoised(object) => {
                self.emit(Instruction::ClearCache);
                Expression::from_literal(line, Literal::None)
            }
            // Their arguments are evaluated, because that may change a value.
            ("print" | "setrecursionlimit", _) => {
                for part in arguments
                    .iter()
                    .filter(|argument| !matches!(argument.kind, Kind::Keyword(_)))
                    .flat_map(Self::list_message_parts)
                {
                    if let (Kind::Starred, [items]) = part.split() {
                        self.collect_items(items, Traversal::Unordered)?;
                    } else if !part
                        .walk()
                        .any(|inner| inner.kind == Kind::Attribute("cache_info".into()))
                    {
                        self.compile(part)?;
                    }
                }
                Expression::from_literal(line, Literal::None)
            }
            ("defaultdict", [factory]) => {
                let default = self.compile_default_factory(factory)?;
                self.emit_native("defaultdict", target, &[default]);
                return Ok(target);
            }
            _ if is_lazy_function(&name) => {
                return Err(self.refuse(format!(
                    "keeping the result of {}() without list(…) around it",
                    name.trim_start_matches('.')
                )));
            }
            _ => {
                if let Some(result) = self.compile_reduction(&name, arguments.clone(), target)? {
                    return Ok(result);
                }
                self.compile_native_call(&name, &arguments, target)?;
                return Ok(target);
            }
        };
        self.compile_into(&operation, target)?;
        Ok(target)
    }

    pub(super) fn compile_native_call(
        &mut self,
        name: &str,
        arguments: &[Expression],
        target: Register,
    ) -> Result {
        let is_method = name.starts_with('.');
        let Some(native) = library::find_native(name).filter(|_| name != "defaultdict") else {
            // An unsupported receiver is the more telling cause.
            if is_method {
                self.compile(&arguments[0])?;
            }
            return Err(self.refuse(if is_method {
                format!("the method {name}()")
            } else {
                format!("{name} with these arguments")
            }));
        };
        let mut registers = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            registers.push(match native.traversal.filter(|_| index > 0 || !is_method) {
                Some(traversal) => self.compile_iterable(argument, traversal)?,
                None => self.compile(argument)?,
            });
        }
        if !native.arity.contains(&arguments.len()) {
            return Err(self.refuse(format!(
                "{name}() with {}",
                counted(arguments.len() - usize::from(is_method), "argument")
            )));
        }
        self.emit_native(name, target, &registers);
        Ok(())
    }

    /// Returns a value that a `defaultdict` copies for each missing key.
    fn compile_default_factory(&mut self, factory: &Expression) -> Result<Register> {
        let constant = match (self.resolve_import(factory).as_deref(), factory.split()) {
            (
                Some(
                    name @ ("builtins.list"
                    | "builtins.set"
                    | "builtins.dict"
                    | "collections.Counter"
                    | "collections.deque"),
                ),
                _,
            ) => {
                return Ok(self.call_native(name.rsplit('.').next().unwrap_or(name), &[]));
            }
            (Some("builtins.int"), _) => Some(Literal::Int(0)),
            (Some("builtins.bool"), _) => Some(Literal::Bool(false)),
            (_, (Kind::Lambda(parameters), [body])) if parameters.is_empty() => {
                self.fold_constant(body)
            }
            _ => None,
        };
        let constant = constant.ok_or_else(|| {
            self.refuse("a defaultdict whose default is not a constant or an empty collection")
        })?;
        Ok(self.add_constant(constant))
    }

    /// Calls a function that is an argument of a library function.
    pub(super) fn apply_function(
        &mut self,
        function: &Expression,
        arguments: &[Register],
        target: Register,
    ) -> Result {
        self.with_temporaries(function.line, |compiler| match function.split() {
            (Kind::Lambda(parameters), [body]) if parameters.len() == arguments.len() => {
                compiler
                    .function
                    .inline_variables
                    .extend(parameters.iter().cloned().zip(arguments.iter().copied()));
                compiler.compile_into(body, target)
            }
            _ => {
                let arguments = arguments.iter().map(|&register| {
                    Expression::new(function.line, Kind::Register(register), Vec::new())
                });
                compiler.compile_into(
                    &Expression::create_call(function.clone(), arguments),
                    target,
                )
            }
        })
    }

    /// Returns one register for each parameter of the function of `scope`.
    fn compile_arguments(
        &mut self,
        scope: usize,
        arguments: &[Expression],
    ) -> Result<Vec<Register>> {
        let callee = &self.scopes[scope];
        let (name, parameters) = (
            callee.function.get_short_name(),
            &callee.function.parameters,
        );
        let mut registers = vec![None; parameters.len()];
        for (position, argument) in arguments.iter().enumerate() {
            let (index, value) = match argument.split() {
                // The starred argument supplies all the remaining parameters.
                (Kind::Starred, [items])
                    if position + 1 == arguments.len() && position < parameters.len() =>
                {
                    let (source, count) = (
                        self.compile_iterable(items, Traversal::Forward)?,
                        parameters.len() - position,
                    );
                    let target = self.allocate_registers(count);
                    self.emit(Instruction::Unpack {
                        target,
                        source,
                        count: count as u16,
                    });
                    registers.splice(position.., (target..).take(count).map(Some));
                    break;
                }
                (Kind::Keyword(keyword), [value]) => (
                    parameters
                        .iter()
                        .position(|parameter| parameter.name == *keyword),
                    value,
                ),
                _ => (Some(position), argument),
            };
            match index.and_then(|index| registers.get_mut(index)) {
                Some(register @ None) => *register = Some(self.compile(value)?),
                _ => {
                    return Err(self.create_error(format!(
                        "argument {} of this call matches no parameter of {name}",
                        position + 1
                    )));
                }
            }
        }
        let complete = |(index, register): (usize, Option<Register>)| {
            (register.or(callee.defaults[index])).ok_or_else(|| {
                self.create_error(format!(
                    "this call of {name} lacks the argument {}",
                    parameters[index].name
                ))
            })
        };
        registers.into_iter().enumerate().map(complete).collect()
    }

    fn compile_memoised_call(
        &mut self,
        call: &Expression,
        arguments: &[Register],
        target: Register,
        top: Register,
    ) -> Result<Register> {
        // `target` may be one of the arguments, which the recording reads after the call.
        let (target, top) = if self.function.is_recording {
            let target = self.allocate_registers(1);
            (target, target)
        } else {
            (target, top)
        };
        let operands = self.add_operands(arguments);
        self.emit(Instruction::CallMemoised {
            target,
            top,
            operands,
        });
        if self.function.is_recording {
            let (site, values) = self.compile_label(call)?;
            self.program.sites.push(site);
            let operands = self.add_operands(&[arguments, &values].concat());
            self.emit(Instruction::RecordCall {
                site: (self.program.sites.len() - 1) as u16,
                target,
                operands,
            });
        }
        Ok(target)
    }

    /// A choice's label is its `# choice:` comment, the loop variables, the assigned name, or else the call itself.
    fn compile_label(&mut self, call: &Expression) -> Result<(CallSite, Vec<Register>)> {
        let mut site = CallSite {
            line: call.line,
            label: Vec::new(),
            is_source_text: false,
        };
        let mut values = Vec::new();
        let variables = &self.function.loop_variables;
        if let Some((_, comment)) = self.labels.iter().find(|(line, _)| *line == call.line) {
            for part in Self::list_message_parts(comment) {
                match &part.kind {
                    Kind::Constant(Literal::Str(text)) => site.label.push(Some(text.clone())),
                    _ if self.structure.is_recursive(part) => {
                        return Err(self.refuse("a recursive call in a choice's label"));
                    }
                    // A comment must not change the answer.
                    _ if self.structure.has_side_effect(part) => {
                        return Err(self.refuse("a side effect in a choice's label"));
                    }
                    _ => {
                        site.label.push(None);
                        values.push(self.compile(part)?);
                    }
                }
            }
        } else if !variables.is_empty() {
            for (name, register) in
                &variables[variables.len().saturating_sub(MAX_LABEL_VARIABLES)..]
            {
                site.label.extend([
                    Some(format!(
                        "{}{name} = ",
                        if values.is_empty() { "" } else { ", " }
                    )),
                    None,
                ]);
                values.push(*register);
            }
        } else if let Some(name) = &self.function.assigned_name {
            site.label.push(Some(name.to_string()));
        } else if let Kind::Call(text) = &call.kind {
            site.label
                .push(Some(text.trim_start_matches("self.").to_owned()));
            site.is_source_text = true;
        }
        Ok((site, values))
    }
}
