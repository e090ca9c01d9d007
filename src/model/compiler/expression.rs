//! Expressions, as values and as conditions.

use std::cmp::Ordering;

use super::scope::Binding;
use super::{Compiler, Jumps, Result};
use crate::model::Literal;
use crate::model::bytecode::{Instruction, Operands, Register, Traversal};
use crate::model::ir::{
    BinaryOperator, CollectionType, Comparator, Expression, ExpressionKind as Kind, UnaryOperator,
};
use crate::model::runtime::{fold_numbers, is_ordering_accepted, library};

impl Compiler<'_> {
    /// Returns a register that holds the value. It may be a variable's or a constant's, so it must not be written.
    pub(super) fn compile(&mut self, expression: &Expression) -> Result<Register> {
        if let Some(literal) = self.fold_constant(expression) {
            return Ok(self.add_constant(literal));
        }
        match &expression.kind {
            &Kind::Register(register) => return Ok(register),
            Kind::Name(name) if !self.scopes.is_volatile(name) => {
                return self
                    .with_temporaries(expression.line, |compiler| compiler.resolve_variable(name));
            }
            _ => {}
        }
        let target = self.allocate_registers(1);
        self.compile_into(expression, target)?;
        Ok(target)
    }

    pub(super) fn compile_all(&mut self, expressions: &[Expression]) -> Result<Vec<Register>> {
        expressions
            .iter()
            .map(|expression| self.compile(expression))
            .collect()
    }

    /// `target` is written only by the last instruction on each path, so `expression` may read it.
    pub(super) fn compile_into(&mut self, expression: &Expression, target: Register) -> Result {
        self.with_temporaries(expression.line, |compiler| {
            let source = match compiler.fold_constant(expression) {
                Some(literal) => compiler.add_constant(literal),
                None => compiler.compile_operation(expression, target)?,
            };
            // Moving a variable to itself checks that it is defined.
            if source != target || expression.get_name().is_some() {
                compiler.emit(Instruction::Move { target, source });
            }
            Ok(())
        })
    }

    /// Returns the register of the result, which is `target` if one instruction can write it.
    fn compile_operation(&mut self, expression: &Expression, target: Register) -> Result<Register> {
        match expression.split() {
            (Kind::Name(name), _) => return self.resolve_variable(name),
            (&Kind::Register(register), _) => return Ok(register),
            (Kind::Call(_), _) => return self.compile_call(expression, target),
            (&Kind::Unary(operator), [operand]) => {
                let source = self.compile(operand)?;
                self.emit(Instruction::Unary {
                    operator,
                    target,
                    source,
                });
            }
            (&Kind::Binary(operator), [left, right]) => {
                let (left, right) = (self.compile(left)?, self.compile(right)?);
                self.emit_binary(operator, target, left, right);
            }
            (Kind::And | Kind::Or, operands) => {
                let result = self.allocate_registers(1);
                let mut jumps = Jumps::new();
                for (index, operand) in operands.iter().enumerate() {
                    if index > 0 {
                        jumps.push(self.emit(Instruction::JumpIf {
                            expected: expression.kind == Kind::Or,
                            source: result,
                            address: 0,
                        }));
                    }
                    self.compile_into(operand, result)?;
                }
                self.patch_jumps(jumps);
                return Ok(result);
            }
            (Kind::Compare(comparators), [item, iterator])
                if self.is_iterator_search(expression) =>
            {
                let (item, is_negated) = (self.compile(item)?, comparators[0] == Comparator::NotIn);
                return self.compile_search(iterator, !is_negated, |compiler, other| {
                    compiler.emit_comparison_jump(Comparator::Equal, true, other, item)
                });
            }
            (Kind::Compare(comparators), [left, right]) => {
                let (left, right) = (
                    self.compile(left)?,
                    self.compile_compared(comparators[0], right)?,
                );
                self.emit(Instruction::Compare {
                    comparator: comparators[0],
                    target,
                    left,
                    right,
                });
            }
            (Kind::Compare(_), _) => {
                let [if_true, if_false] = [true, false]
                    .map(|value| Expression::from_literal(expression.line, Literal::Bool(value)));
                self.compile_conditional(expression, &if_true, &if_false, target)?;
            }
            (Kind::Conditional, [condition, if_true, if_false]) => {
                self.compile_conditional(condition, if_true, if_false, target)?
            }
            (Kind::Index, [object, index]) => {
                let (object, index) = (self.compile(object)?, self.compile(index)?);
                self.emit(Instruction::Index {
                    target,
                    object,
                    index,
                });
            }
            (Kind::Slice | Kind::Format, operands) => {
                let operands = self.compile_all(operands)?;
                self.emit_native(
                    if expression.kind == Kind::Slice {
                        "<slice>"
                    } else {
                        "<format>"
                    },
                    target,
                    &operands,
                );
            }
            (Kind::Comprehension(CollectionType::Generator), _) => {
                return Err(self.refuse(
                    "a generator that is not directly the argument of a built-in function",
                ));
            }
            (&Kind::Collection(collection_type), items) => {
                if collection_type == CollectionType::Tuple
                    && items.iter().all(|item| item.kind != Kind::Starred)
                {
                    let items = self.compile_all(items)?;
                    self.emit_native("<tuple>", target, &items);
                    return Ok(target);
                }
                let list = self.compile_list(items)?;
                return Ok(self.convert_list(list, collection_type));
            }
            (&Kind::Comprehension(collection_type), _) => {
                let traversal = if collection_type == CollectionType::Set {
                    Traversal::Unordered
                } else {
                    Traversal::Forward
                };
                let list = self.collect_items(expression, traversal)?;
                return Ok(self.convert_list(list, collection_type));
            }
            (Kind::NamedValue, [name, value]) => {
                let source = self.allocate_registers(1);
                self.compile_into(value, source)?;
                self.assign(name, source)?;
                return Ok(source);
            }
            (Kind::Attribute(name), _) => {
                return Err(match self.resolve_import(expression) {
                    Some(qualified_name) => {
                        self.describe_misuse(name, Some(Binding::Import(qualified_name.into())))
                    }
                    None => self.refuse(format!("the attribute .{name}")),
                });
            }
            (Kind::Lambda(_), _) => {
                return Err(self.refuse(
                    "a lambda that is neither assigned to a name nor passed to a built-in function",
                ));
            }
            (Kind::Keyword(name), _) => {
                return Err(self.refuse(format!("the keyword argument {name} of this function")));
            }
            (Kind::Unsupported(construct), _) => return Err(self.refuse(construct)),
            _ => return Err(self.refuse("unpacking with * in this position")),
        }
        Ok(target)
    }

    pub(super) fn emit_binary(
        &mut self,
        operator: BinaryOperator,
        target: Register,
        left: Register,
        right: Register,
    ) {
        let operands = Operands {
            target,
            left,
            right,
        };
        self.emit(Instruction::from_binary_operation(operator, operands));
    }

    fn compile_conditional(
        &mut self,
        condition: &Expression,
        if_true: &Expression,
        if_false: &Expression,
        target: Register,
    ) -> Result {
        let jumps = self.compile_condition(condition, false)?;
        self.compile_into(if_true, target)?;
        let end = self.emit_jump();
        self.patch_jumps(jumps);
        self.compile_into(if_false, target)?;
        self.patch_jumps([end]);
        Ok(())
    }

    /// Builds a new list of `items`, any of which may be starred.
    pub(super) fn compile_list(&mut self, items: &[Expression]) -> Result<Register> {
        let list = self.call_native("list", &[]);
        for item in items {
            self.with_temporaries(item.line, |compiler| {
                if let (Kind::Starred, [iterable]) = item.split() {
                    return compiler.append_items(list, iterable, Traversal::Forward);
                }
                let item = compiler.compile(item)?;
                compiler.emit(Instruction::Append { list, item });
                Ok(())
            })?;
        }
        Ok(list)
    }

    fn convert_list(&mut self, list: Register, collection_type: CollectionType) -> Register {
        match collection_type {
            CollectionType::List | CollectionType::Generator => list,
            CollectionType::Tuple => self.call_native("tuple", &[list]),
            CollectionType::Set => self.call_native("set", &[list]),
            CollectionType::Dict => self.call_native("dict", &[list]),
        }
    }

    /// Whether `comparison` is `in` or `not in` on an iterator, which is read only up to the first match.
    fn is_iterator_search(&self, comparison: &Expression) -> bool {
        matches!(comparison.split(), (Kind::Compare(comparators), [_, right])
            if matches!(comparators[0], Comparator::In | Comparator::NotIn) && self.is_lazy(right))
    }

    fn compile_compared(&mut self, comparator: Comparator, right: &Expression) -> Result<Register> {
        let is_singleton = matches!(right.kind, Kind::Constant(Literal::None | Literal::Bool(_)));
        match comparator {
            Comparator::Is | Comparator::IsNot if !is_singleton => {
                Err(self.refuse("is with anything but None, True or False"))
            }
            _ => self.compile(right),
        }
    }

    /// Returns the jumps that are taken if the truth of `condition` equals `expected`.
    pub(super) fn compile_condition(
        &mut self,
        condition: &Expression,
        expected: bool,
    ) -> Result<Jumps> {
        self.with_temporaries(condition.line, |compiler| match condition.split() {
            // A recording variant keeps `not` as a term, because `not dp(…)` marks a win-or-lose game.
            (Kind::Unary(UnaryOperator::Not), [operand])
                if !compiler.function.is_recording
                    || matches!(operand.kind, Kind::And | Kind::Or) =>
            {
                compiler.compile_condition(operand, !expected)
            }
            (Kind::And | Kind::Or, operands) => {
                let deciding_value = condition.kind == Kind::Or;
                compiler.compile_short_circuit(
                    operands.len(),
                    deciding_value,
                    expected,
                    |compiler, index, expected| {
                        compiler.compile_condition(&operands[index], expected)
                    },
                )
            }
            (Kind::Compare(comparators), operands) if !compiler.is_iterator_search(condition) => {
                let mut left = compiler.compile(&operands[0])?;
                compiler.compile_short_circuit(
                    comparators.len(),
                    false,
                    expected,
                    |compiler, index, expected| {
                        let right =
                            compiler.compile_compared(comparators[index], &operands[index + 1])?;
                        Ok(vec![compiler.emit_comparison_jump(
                            comparators[index],
                            expected,
                            std::mem::replace(&mut left, right),
                            right,
                        )])
                    },
                )
            }
            _ => {
                let source = compiler.compile(condition)?;
                Ok(vec![compiler.emit(Instruction::JumpIf {
                    expected,
                    source,
                    address: 0,
                })])
            }
        })
    }

    /// Tests `count` operands in order, until one has the truth `deciding_value`.
    fn compile_short_circuit(
        &mut self,
        count: usize,
        deciding_value: bool,
        expected: bool,
        mut compile_operand: impl FnMut(&mut Self, usize, bool) -> Result<Jumps>,
    ) -> Result<Jumps> {
        let mut early_jumps = Jumps::new();
        for index in 0..count - 1 {
            early_jumps.extend(compile_operand(self, index, deciding_value)?);
        }
        let mut jumps = compile_operand(self, count - 1, expected)?;
        if deciding_value == expected {
            jumps.extend(early_jumps);
        } else {
            self.patch_jumps(early_jumps);
        }
        Ok(jumps)
    }

    pub(super) fn emit_comparison_jump(
        &mut self,
        comparator: Comparator,
        expected: bool,
        left: Register,
        right: Register,
    ) -> usize {
        let orderings = [Ordering::Less, Ordering::Equal, Ordering::Greater];
        if is_ordering_accepted(comparator, Ordering::Equal).is_none() {
            let target = self.allocate_registers(1);
            self.emit(Instruction::Compare {
                comparator,
                target,
                left,
                right,
            });
            return self.emit(Instruction::JumpIf {
                expected,
                source: target,
                address: 0,
            });
        }
        let get_bit = |(index, ordering)| {
            u8::from(is_ordering_accepted(comparator, ordering) == Some(expected)) << index
        };
        let mask = orderings.into_iter().enumerate().map(get_bit).sum();
        self.emit(Instruction::JumpIfCompare {
            comparator,
            expected,
            mask,
            left,
            right,
            address: 0,
        })
    }

    /// Returns the qualified name of an imported or built-in name, or of an attribute of one.
    pub(super) fn resolve_import(&self, expression: &Expression) -> Option<String> {
        match expression.split() {
            (Kind::Name(name), _) => match self.resolve(name)? {
                Binding::Import(qualified_name) => Some(qualified_name.to_string()),
                _ => None,
            },
            (Kind::Attribute(name), [object]) => {
                // Without an import, `bisect` names both a function and its module.
                let object = self
                    .resolve_import(object)?
                    .replace("bisect.bisect", "bisect");
                Some(format!("{object}.{name}"))
            }
            _ => None,
        }
    }

    /// Returns the value of `expression` if that is immutable, known, and computed without an error.
    pub(super) fn fold_constant(&self, expression: &Expression) -> Option<Literal> {
        match expression.split() {
            (Kind::Constant(literal), _) => Some(literal.clone()),
            (Kind::Name(_) | Kind::Attribute(_), _) => {
                library::find_constant(&self.resolve_import(expression)?)
            }
            (Kind::Unary(UnaryOperator::Negate), [operand]) => fold_numbers(
                BinaryOperator::Multiply,
                &Literal::Int(-1),
                &self.fold_constant(operand)?,
            ),
            (&Kind::Binary(operator), [left, right]) => fold_numbers(
                operator,
                &self.fold_constant(left)?,
                &self.fold_constant(right)?,
            ),
            (Kind::Collection(CollectionType::Tuple), items) => Some(Literal::Tuple(
                items
                    .iter()
                    .map(|item| self.fold_constant(item))
                    .collect::<Option<_>>()?,
            )),
            (
                Kind::Call(_),
                [
                    callee,
                    Expression {
                        kind: Kind::Constant(Literal::Str(text)),
                        ..
                    },
                ],
            ) => {
                let value = library::parse_float(text).filter(|_| {
                    self.resolve_import(callee)
                        .is_some_and(|name| name == "builtins.float")
                });
                value.map(Literal::Float)
            }
            _ => None,
        }
    }
}
