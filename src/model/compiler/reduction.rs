//! The library functions that reduce an iterable or take a function. They are compiled inline, so that a
//! recursive call within one needs no native stack, and its result remains a term.

use super::{Compiler, Result};
use crate::model::Literal;
use crate::model::bytecode::{Instruction, Register, Traversal};
use crate::model::ir::{
    BinaryOperator, CollectionType, Comparator, Expression, ExpressionKind as Kind,
};

/// Removes the keyword argument `name`, and returns its value.
pub(super) fn take_keyword(arguments: &mut Vec<Expression>, name: &str) -> Option<Expression> {
    let index = arguments
        .iter()
        .position(|argument| matches!(&argument.kind, Kind::Keyword(other) if **other == *name))?;
    arguments.remove(index).operands.pop()
}

fn take_key_function(arguments: &mut Vec<Expression>) -> Option<Expression> {
    take_keyword(arguments, "key").filter(|key| key.kind != Kind::Constant(Literal::None))
}

impl Compiler<'_> {
    /// Returns the register of the result, or `None` if `name` is not one of these functions.
    pub(super) fn compile_reduction(
        &mut self,
        name: &str,
        mut arguments: Vec<Expression>,
        target: Register,
    ) -> Result<Option<Register>> {
        if matches!(name, "sum" | "prod") {
            let start = take_keyword(&mut arguments, "start");
            arguments.extend(start);
        }
        Ok(Some(match (name, &arguments[..]) {
            ("min", [_, ..]) => {
                self.compile_extremum(BinaryOperator::Minimum, arguments, target)?
            }
            ("max", [_, ..]) => {
                self.compile_extremum(BinaryOperator::Maximum, arguments, target)?
            }
            ("sum" | "prod", [items, start @ ..]) if start.len() <= 1 => {
                let operator = if name == "sum" {
                    BinaryOperator::Add
                } else {
                    BinaryOperator::Multiply
                };
                let identity =
                    Expression::from_literal(items.line, Literal::Int((name == "prod").into()));
                let traversal = match start.first().map(|start| self.fold_constant(start)) {
                    None | Some(Some(Literal::Int(_))) => Traversal::Unordered,
                    // It may concatenate sequences.
                    Some(_) => Traversal::Forward,
                };
                let (items, total) = (self.evaluate_iterable(items)?, self.allocate_registers(1));
                self.compile_into(start.first().unwrap_or(&identity), total)?;
                if name == "sum" && traversal == Traversal::Forward {
                    self.call_native("<check sum start>", &[total]);
                }
                self.consume_items(&items, traversal, &mut |compiler, item| {
                    compiler.emit_binary(operator, total, total, item);
                    Ok(())
                })?;
                total
            }
            ("any" | "all", [items]) => {
                let expected = name == "any";
                self.compile_search(items, expected, |compiler, source| {
                    compiler.emit(Instruction::JumpIf {
                        expected,
                        source,
                        address: 0,
                    })
                })?
            }
            ("next", [items, default @ ..])
                if items.kind == Kind::Comprehension(CollectionType::Generator)
                    && default.len() <= 1 =>
            {
                let (default, mut jumps) = (self.compile_all(default)?, Vec::new());
                let result = self.allocate_undefined();
                self.consume_items(items, Traversal::Forward, &mut |compiler, item| {
                    compiler.emit_move(result, item);
                    jumps.push(compiler.emit_jump());
                    Ok(())
                })?;
                self.patch_jumps(jumps);
                self.apply_default(
                    result,
                    default.first().copied(),
                    "next() of an empty generator",
                );
                result
            }
            ("reduce", [function, items, initial @ ..]) if initial.len() <= 1 => {
                let (items, total) = (self.evaluate_iterable(items)?, self.allocate_undefined());
                if let [initial] = initial {
                    self.compile_into(initial, total)?;
                }
                self.consume_items(&items, Traversal::Forward, &mut |compiler, item| {
                    compiler.compile_fold_step(function, total, item)
                })?;
                self.apply_default(total, None, "reduce() of an empty iterable");
                total
            }
            ("sorted" | ".sort", _) => self.compile_sort(name == ".sort", arguments)?,
            ("bisect_left", _) => self.compile_bisect(Comparator::Less, arguments)?,
            ("bisect" | "bisect_right", _) => {
                self.compile_bisect(Comparator::LessOrEqual, arguments)?
            }
            ("insort", [list, item]) => {
                let operands = vec![self.evaluate_iterable(list)?, self.evaluate_iterable(item)?];
                let registers = self.compile_all(&operands)?;
                let index = self.compile_bisect(Comparator::LessOrEqual, operands)?;
                self.call_native(".insert", &[registers[0], index, registers[1]])
            }
            // The iterator may read the collection, which has each item before the next is computed.
            (".extend" | ".update", [collection, items]) if self.is_lazy(items) => {
                let (method, traversal) = match name {
                    ".extend" => (".append", Traversal::Forward),
                    _ => (".add", Traversal::Unordered),
                };
                let (collection, empty) = (
                    self.compile(collection)?,
                    self.add_constant(Literal::Tuple(Vec::new())),
                );
                let none = self.call_native(name, &[collection, empty]);
                self.consume_items(items, traversal, &mut |compiler, item| {
                    compiler.emit_native(method, none, &[collection, item]);
                    Ok(())
                })?;
                none
            }
            _ => return Ok(None),
        }))
    }

    /// Reads `items` until the jump that `emit_test` returns is taken. The result is then `if_found`.
    pub(super) fn compile_search(
        &mut self,
        items: &Expression,
        if_found: bool,
        emit_test: impl Fn(&mut Self, Register) -> usize,
    ) -> Result<Register> {
        let (result, mut jumps) = (self.allocate_registers(1), Vec::new());
        let [if_found, otherwise] =
            [if_found, !if_found].map(|value| self.add_constant(Literal::Bool(value)));
        self.emit_move(result, if_found);
        self.consume_items(items, Traversal::Unordered, &mut |compiler, item| {
            jumps.push(emit_test(compiler, item));
            Ok(())
        })?;
        self.emit_move(result, otherwise);
        self.patch_jumps(jumps);
        Ok(result)
    }

    /// Probes the same items as Python, so the result is the same on a list that is not sorted.
    fn compile_bisect(
        &mut self,
        is_before: Comparator,
        mut arguments: Vec<Expression>,
    ) -> Result<Register> {
        let key = take_key_function(&mut arguments);
        for (position, name, default) in [(2, "lo", Literal::Int(0)), (3, "hi", Literal::None)] {
            let is_positional = |argument: &Expression| !matches!(argument.kind, Kind::Keyword(_));
            if !arguments.get(position).is_some_and(is_positional) {
                let bound = take_keyword(&mut arguments, name);
                let bound = bound.unwrap_or(Expression::from_literal(self.function.line, default));
                arguments.insert(position.min(arguments.len()), bound);
            }
        }
        let [object, value, low, high] = self.compile_all(&arguments)?[..] else {
            return Err(self.refuse("bisect with these arguments"));
        };
        let source = self.call_native("<bisect bounds>", &[object, low, high]);
        let (low, one) = (
            self.allocate_registers(4),
            self.add_constant(Literal::Int(1)),
        );
        let (high, middle, item) = (low + 1, low + 2, low + 3);
        self.emit(Instruction::Unpack {
            target: low,
            source,
            count: 2,
        });
        let address = self.get_address();
        let exit = self.emit_comparison_jump(Comparator::Less, false, low, high);
        self.emit_binary(BinaryOperator::Add, middle, low, high);
        self.emit_binary(BinaryOperator::ShiftRight, middle, middle, one);
        self.emit(Instruction::Index {
            target: item,
            object,
            index: middle,
        });
        if let Some(key) = key {
            self.apply_function(&key, &[item], item)?;
        }
        let is_too_high = self.emit_comparison_jump(is_before, false, item, value);
        self.emit_binary(BinaryOperator::Add, low, middle, one);
        self.emit(Instruction::Loop { address });
        self.patch_jumps([is_too_high]);
        self.emit_move(high, middle);
        self.emit(Instruction::Loop { address });
        self.patch_jumps([exit]);
        Ok(low)
    }

    fn compile_extremum(
        &mut self,
        operator: BinaryOperator,
        mut arguments: Vec<Expression>,
        target: Register,
    ) -> Result<Register> {
        let (key, default) = (
            take_key_function(&mut arguments),
            take_keyword(&mut arguments, "default"),
        );
        let is_plain = |argument: &Expression| argument.kind != Kind::Starred;
        if arguments.len() > 1
            && key.is_none()
            && default.is_none()
            && arguments.iter().all(is_plain)
        {
            let registers = self.compile_all(&arguments)?;
            let (partial, mut left) = (self.allocate_registers(1), registers[0]);
            for (index, &right) in registers.iter().enumerate().skip(1) {
                let result = if index + 1 == registers.len() {
                    target
                } else {
                    partial
                };
                self.emit_binary(operator, result, left, right);
                left = result;
            }
            return Ok(target);
        }
        let items = match &arguments[..] {
            [items] if is_plain(items) => self.evaluate_iterable(items)?,
            _ if default.is_some() => {
                return Err(self.create_error(format!(
                    "{}() takes a default only with one iterable",
                    operator.get_symbol()
                )));
            }
            _ => {
                let (list, name) = (self.compile_list(&arguments)?, operator.get_symbol());
                let (count, two) = (
                    self.call_native("len", &[list]),
                    self.add_constant(Literal::Int(2)),
                );
                let has_enough = self.emit_comparison_jump(Comparator::Less, false, count, two);
                self.emit_failure(&format!(
                    "{name}() has fewer than 2 arguments after * is expanded; pass one list instead"
                ));
                self.patch_jumps([has_enough]);
                Expression::new(self.function.line, Kind::Register(list), Vec::new())
            }
        };
        let default = default.map(|default| self.compile(&default)).transpose()?;
        let best = self.allocate_registers(3);
        let (best_key, item_key) = (best + 1, best + 2);
        self.clear_register(best);
        let traversal = if key.is_some() {
            Traversal::Forward
        } else {
            Traversal::Unordered
        };
        self.consume_items(&items, traversal, &mut |compiler, item| {
            let Some(key) = &key else {
                compiler.emit(Instruction::Fold {
                    operator,
                    target: best,
                    item,
                });
                return Ok(());
            };
            compiler.apply_function(key, &[item], item_key)?;
            let has_best = compiler.emit_jump_if_defined(best);
            let is_first = compiler.emit_jump();
            compiler.patch_jumps([has_best]);
            let comparator = if operator == BinaryOperator::Minimum {
                Comparator::Less
            } else {
                Comparator::Greater
            };
            let is_not_better =
                compiler.emit_comparison_jump(comparator, false, item_key, best_key);
            compiler.patch_jumps([is_first]);
            compiler.emit_move(best, item);
            compiler.emit_move(best_key, item_key);
            compiler.patch_jumps([is_not_better]);
            Ok(())
        })?;
        self.apply_default(
            best,
            default,
            &format!(
                "{}() of an empty iterable, with no default",
                operator.get_symbol()
            ),
        );
        Ok(best)
    }

    /// If `result` is undefined, assigns `default` to it, or else fails with `message`.
    fn apply_default(&mut self, result: Register, default: Option<Register>, message: &str) {
        let jump = self.emit_jump_if_defined(result);
        match default {
            Some(default) => self.emit_move(result, default),
            None => self.emit_failure(message),
        }
        self.patch_jumps([jump]);
    }

    /// Replaces `total` by `function(total, item)`, or by `item` if `total` is undefined.
    pub(super) fn compile_fold_step(
        &mut self,
        function: &Expression,
        total: Register,
        item: Register,
    ) -> Result {
        let has_total = self.emit_jump_if_defined(total);
        self.emit_move(total, item);
        let end = self.emit_jump();
        self.patch_jumps([has_total]);
        self.apply_function(function, &[total, item], total)?;
        self.patch_jumps([end]);
        Ok(())
    }

    /// `product`, `combinations` and `permutations` read their arguments at once in Python too.
    pub(super) fn compile_combinatorial(
        &mut self,
        name: &str,
        mut arguments: Vec<Expression>,
    ) -> Result<Register> {
        if name == "product" {
            let (repeat, line) = (take_keyword(&mut arguments, "repeat"), self.function.line);
            let create_list =
                |items| Expression::new(line, Kind::Collection(CollectionType::List), items);
            let convert_pool = |pool: Expression| match self.is_lazy(&pool) {
                true => create_list(vec![Expression::new(line, Kind::Starred, vec![pool])]),
                false => pool,
            };
            arguments = vec![create_list(
                arguments.into_iter().map(convert_pool).collect(),
            )];
            arguments.push(repeat.unwrap_or(Expression::from_literal(
                self.function.line,
                Literal::Int(1),
            )));
        }
        let target = self.allocate_registers(1);
        self.compile_native_call(name, &arguments, target)?;
        Ok(target)
    }

    fn compile_sort(
        &mut self,
        is_in_place: bool,
        mut arguments: Vec<Expression>,
    ) -> Result<Register> {
        let (key, reverse) = (
            take_key_function(&mut arguments),
            take_keyword(&mut arguments, "reverse"),
        );
        let [items] = &arguments[..] else {
            return Err(self.refuse("sorting with these arguments"));
        };
        let list = match is_in_place {
            true => self.compile(items)?,
            false => {
                let list = self.call_native("list", &[]);
                self.append_items(
                    list,
                    items,
                    if key.is_some() {
                        Traversal::Forward
                    } else {
                        Traversal::Unordered
                    },
                )?;
                list
            }
        };
        let reverse = self.compile(
            &reverse.unwrap_or(Expression::from_literal(items.line, Literal::Bool(false))),
        )?;
        // In CPython too, a list is empty while the keys of its items are computed.
        let unsorted = self.call_native("<take>", &[list]);
        let mut keys = unsorted;
        if let Some(key) = key {
            keys = self.call_native("list", &[]);
            self.consume_items(
                &Expression::new(items.line, Kind::Register(unsorted), Vec::new()),
                Traversal::Forward,
                &mut |compiler, item| {
                    compiler.apply_function(&key, &[item], item)?;
                    compiler.emit(Instruction::Append { list: keys, item });
                    Ok(())
                },
            )?;
        }
        let none = self.call_native("<sort>", &[list, unsorted, keys, reverse]);
        Ok(if is_in_place { none } else { list })
    }
}
