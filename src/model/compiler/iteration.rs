//! Loops. There are no iterator objects at run time: `range`, `zip`, generators and the like become code.

use super::reduction::take_keyword;
use super::{Compiler, Jumps, Result};
use crate::model::Literal;
use crate::model::bytecode::{Instruction, Register, Traversal};
use crate::model::ir::{
    BinaryOperator, CollectionType, Expression, ExpressionKind as Kind, UnaryOperator,
};
use crate::model::runtime::library;

/// The functions that return an iterator, or a view of a dict, and so may only be passed to a consumer.
const LAZY_FUNCTIONS: [&str; 14] = [
    "enumerate",
    "zip",
    "reversed",
    "pairwise",
    "map",
    "filter",
    "accumulate",
    "product",
    "combinations",
    "permutations",
    "chain",
    ".keys",
    ".values",
    ".items",
];

/// How a loop gets its next item. Each register holds loop state.
pub(super) enum Iterator {
    Range(Register),
    Items(Register),
    /// Each item is a tuple of one item from each.
    Zip(Vec<Iterator>),
    /// The register holds the previous item.
    Pairwise(Box<Iterator>, Register),
    Map(Deferred, Vec<Iterator>),
    Filter(Deferred, Box<Iterator>),
    /// The register holds the previous total.
    Accumulate(Deferred, Box<Iterator>, Register),
    /// Each register is defined once its iterator is exhausted.
    Chain(Vec<(Iterator, Register)>),
    /// A generator expression that is suspended after each item. The register is defined once it has started.
    Generator(Deferred, Register),
}

/// An expression that is compiled in the loop, but that does not see the variables that the loop binds.
pub(super) struct Deferred {
    expression: Expression,
    inline_variable_count: usize,
}

pub(super) type Body<'a, 'c> = &'a mut dyn FnMut(&mut Compiler<'c>) -> Result;
pub(super) type Consumer<'a, 'c> = &'a mut dyn FnMut(&mut Compiler<'c>, Register) -> Result;

pub(super) fn is_lazy_function(name: &str) -> bool {
    LAZY_FUNCTIONS.contains(&name)
}

/// Returns a lambda whose body is `operation` on its parameters.
fn create_lambda(line: u32, parameters: &[&str], operation: Kind) -> Expression {
    let operands = parameters
        .iter()
        .map(|name| Expression::from_name(line, name));
    let body = Expression::new(line, operation, operands.collect());
    let names = parameters.iter().map(|&name| name.into()).collect();
    Expression::new(line, Kind::Lambda(names), vec![body])
}

impl<'c> Compiler<'c> {
    /// For a call of a library function or a method, returns its name and its arguments, the receiver first.
    pub(super) fn resolve_library_call(
        &self,
        expression: &Expression,
    ) -> Option<(String, Vec<Expression>)> {
        let (Kind::Call(_), [callee, arguments @ ..]) = expression.split() else {
            return None;
        };
        match (self.resolve_import(callee), callee.split()) {
            (Some(name), _) if library::find_supported(&name).is_some() => {
                Some((library::find_supported(&name)?.into(), arguments.into()))
            }
            (_, (Kind::Attribute(name), [object]))
                if self.resolve_import(object).is_none()
                    || self.fold_constant(object).is_some() =>
            {
                Some((
                    format!(".{name}"),
                    [object].into_iter().chain(arguments).cloned().collect(),
                ))
            }
            _ => None,
        }
    }

    pub(super) fn is_lazy(&self, expression: &Expression) -> bool {
        expression.kind == Kind::Comprehension(CollectionType::Generator)
            || self
                .resolve_library_call(expression)
                .is_some_and(|(name, _)| is_lazy_function(&name))
    }

    /// Like [`Self::compile`], for a consumer that reads every item at once. An iterator becomes a list.
    pub(super) fn compile_iterable(
        &mut self,
        expression: &Expression,
        traversal: Traversal,
    ) -> Result<Register> {
        if self.is_lazy(expression) {
            self.collect_items(expression, traversal)
        } else {
            self.compile(expression)
        }
    }

    /// Evaluates `iterable` now, unless it is an iterator, so that it precedes the arguments that follow it.
    pub(super) fn evaluate_iterable(&mut self, iterable: &Expression) -> Result<Expression> {
        let is_range =
            (self.resolve_library_call(iterable)).is_some_and(|(name, _)| name == "range");
        if is_range || self.is_lazy(iterable) {
            return Ok(iterable.clone());
        }
        let register = Kind::Register(self.compile(iterable)?);
        Ok(Expression::new(iterable.line, register, Vec::new()))
    }

    /// Builds a new list of the items of an iterator or a comprehension.
    pub(super) fn collect_items(
        &mut self,
        iterable: &Expression,
        traversal: Traversal,
    ) -> Result<Register> {
        let traversal = self.restrict_traversal(iterable, traversal);
        let list = self.call_native("list", &[]);
        let append: Consumer = &mut |compiler, item| {
            compiler.emit(Instruction::Append { list, item });
            Ok(())
        };
        match iterable.split() {
            (Kind::Comprehension(_), [item, clauses @ ..]) => {
                self.compile_generator(item, clauses, traversal, append)?
            }
            _ => self.consume_items(iterable, traversal, append)?,
        }
        Ok(list)
    }

    pub(super) fn append_items(
        &mut self,
        list: Register,
        iterable: &Expression,
        traversal: Traversal,
    ) -> Result {
        self.consume_items(iterable, traversal, &mut |compiler, item| {
            compiler.emit(Instruction::Append { list, item });
            Ok(())
        })
    }

    /// Compiles a loop over `iterable`, in which `consume` compiles the use of one item.
    pub(super) fn consume_items(
        &mut self,
        iterable: &Expression,
        traversal: Traversal,
        consume: Consumer<'_, 'c>,
    ) -> Result {
        let traversal = self.restrict_traversal(iterable, traversal);
        if let (Kind::Comprehension(CollectionType::Generator), [item, clauses @ ..]) =
            iterable.split()
        {
            return self.compile_generator(item, clauses, traversal, consume);
        }
        self.with_temporaries(iterable.line, |compiler| {
            let iterator = compiler.start_iterator(iterable, traversal)?;
            let item = compiler.allocate_registers(1);
            let target = Expression::new(iterable.line, Kind::Register(item), Vec::new());
            compiler.compile_loop(&iterator, &target, &mut |compiler| consume(compiler, item))
        })
    }

    /// Side effects make the order of the items matter, even if it does not to their consumer.
    fn restrict_traversal(&self, iterable: &Expression, traversal: Traversal) -> Traversal {
        let runs_code = matches!(iterable.kind, Kind::Comprehension(_)) || self.is_lazy(iterable);
        match traversal {
            Traversal::Unordered if runs_code && self.structure.has_side_effect(iterable) => {
                Traversal::Forward
            }
            _ => traversal,
        }
    }

    fn compile_generator(
        &mut self,
        item: &Expression,
        clauses: &[Expression],
        traversal: Traversal,
        consume: Consumer<'_, 'c>,
    ) -> Result {
        if self.function.is_recording && self.structure.is_recursive(item) {
            self.emit(Instruction::RecordLoop);
        }
        let outer_count = self.function.inline_variables.len();
        self.compile_clauses(clauses, traversal, &mut |compiler| {
            let item = compiler.compile(item)?;
            // The consumer's own code, such as a `key` lambda, is outside the generator's scope.
            compiler.with_outer_scope(outer_count, |compiler| consume(compiler, item))
        })
    }

    /// Runs `compile` with only the first `inline_variable_count` inline variables visible.
    fn with_outer_scope(
        &mut self,
        inline_variable_count: usize,
        compile: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        let inner_variables = (self.function.inline_variables).split_off(inline_variable_count);
        compile(self)?;
        self.function.inline_variables.extend(inner_variables);
        Ok(())
    }

    fn defer(&self, expression: &Expression) -> Deferred {
        Deferred {
            expression: expression.clone(),
            inline_variable_count: self.function.inline_variables.len(),
        }
    }

    fn compile_clauses(
        &mut self,
        clauses: &[Expression],
        traversal: Traversal,
        body: Body<'_, 'c>,
    ) -> Result {
        let Some((clause, rest)) = clauses.split_first() else {
            return body(self);
        };
        self.with_temporaries(clause.line, |compiler| {
            let (Kind::ForClause, [target, iterable]) = clause.split() else {
                let jumps = compiler.compile_condition(clause, false)?;
                compiler.compile_clauses(rest, traversal, body)?;
                compiler.patch_jumps(jumps);
                return Ok(());
            };
            let iterator = compiler.start_iterator(iterable, traversal)?;
            for name in target.list_targets() {
                let register = compiler.allocate_registers(1);
                compiler
                    .function
                    .inline_variables
                    .push((name.clone(), register));
            }
            compiler.compile_loop(&iterator, target, &mut |compiler| {
                compiler.compile_clauses(rest, traversal, body)
            })
        })
    }

    pub(super) fn compile_loop(
        &mut self,
        iterator: &Iterator,
        target: &Expression,
        body: Body<'_, 'c>,
    ) -> Result {
        let (address, mut exits) = (self.get_address(), Jumps::new());
        self.advance_into(iterator, target, &mut exits)?;
        let body_address = self.get_address();
        // The frame of a call by one iterator must not overwrite the state of a generator that follows it.
        let first_free_register = self.allocate_registers(0);
        for instruction in &mut self.program.code[address as usize..] {
            if let Instruction::Call { top, .. } | Instruction::CallMemoised { top, .. } =
                instruction
            {
                *top = first_free_register.max(*top);
            }
        }
        for name in target
            .list_targets()
            .into_iter()
            .filter(|name| !name.starts_with('_'))
        {
            let register = self.resolve_variable(name)?;
            self.function.loop_variables.push((name.clone(), register));
        }
        body(self)?;
        let first_instruction = self.program.code[address as usize];
        self.emit(match first_instruction {
            Instruction::NextInRange { state, target, .. } if body_address == address + 1 => {
                Instruction::LoopInRange {
                    state,
                    target,
                    address: body_address,
                }
            }
            _ => Instruction::Loop { address },
        });
        self.patch_jumps(exits);
        Ok(())
    }

    pub(super) fn start_iterator(
        &mut self,
        iterable: &Expression,
        traversal: Traversal,
    ) -> Result<Iterator> {
        let line = iterable.line;
        let create_integer = |value| Expression::from_literal(line, Literal::Int(value));
        let start_all = |compiler: &mut Self, iterables: &[Expression]| {
            iterables
                .iter()
                .map(|iterable| compiler.start_iterator(iterable, Traversal::Forward))
                .collect::<Result<Vec<_>>>()
        };
        let (name, arguments) = self.resolve_library_call(iterable).unwrap_or_default();
        Ok(match (name.as_str(), &arguments[..]) {
            ("range", [stop]) => {
                self.start_range([&create_integer(0), stop, &create_integer(1)])?
            }
            ("range", [start, stop]) => self.start_range([start, stop, &create_integer(1)])?,
            ("range", [start, stop, step]) => self.start_range([start, stop, step])?,
            ("enumerate", [items, start @ ..]) if start.len() <= 1 => {
                let items = self.start_iterator(items, Traversal::Forward)?;
                let start = start
                    .first()
                    .map_or(create_integer(0), |start| match start.split() {
                        (Kind::Keyword(name), [value]) if **name == *"start" => value.clone(),
                        _ => start.clone(),
                    });
                let register = self.compile(&start)?;
                if arguments.len() > 1 {
                    self.call_native("<check enumerate start>", &[register]);
                }
                let start = Expression::new(line, Kind::Register(register), Vec::new());
                let indices =
                    self.start_range([&start, &create_integer(i64::MAX), &create_integer(1)])?;
                Iterator::Zip(vec![indices, items])
            }
            ("zip", [rows]) if rows.kind == Kind::Starred => {
                let rows = self.compile_iterable(&rows.operands[0], Traversal::Forward)?;
                let columns = self.call_native("<transpose>", &[rows]);
                self.start_items(columns, Traversal::Forward)
            }
            ("zip", [_, ..]) => Iterator::Zip(start_all(self, &arguments)?),
            ("map", [function, iterables @ ..]) if !iterables.is_empty() => {
                Iterator::Map(self.defer(function), start_all(self, iterables)?)
            }
            ("filter", [function, items]) => {
                let predicate = match function.kind {
                    Kind::Constant(Literal::None) => {
                        create_lambda(line, &["item"], Kind::Unary(UnaryOperator::ToBoolean))
                    }
                    _ => function.clone(),
                };
                Iterator::Filter(
                    self.defer(&predicate),
                    self.start_iterator(items, traversal)?.into(),
                )
            }
            ("reversed", [items]) => {
                let items = self.compile(items)?;
                self.start_items(items, Traversal::Backward)
            }
            ("pairwise", [items]) => {
                let items = self.start_iterator(items, Traversal::Forward)?;
                Iterator::Pairwise(items.into(), self.allocate_undefined())
            }
            (".keys" | ".values" | ".items", [dict]) => {
                let dict = self.compile(dict)?;
                match name.as_str() {
                    ".keys" => self.start_items(dict, Traversal::DictKeys),
                    ".values" => self.start_items(dict, Traversal::DictValues),
                    _ => Iterator::Zip(
                        [Traversal::DictKeys, Traversal::DictValues]
                            .map(|part| self.start_items(dict, part))
                            .into(),
                    ),
                }
            }
            ("product" | "combinations" | "permutations", _) => {
                let items = self.compile_combinatorial(&name, arguments)?;
                self.start_items(items, Traversal::Forward)
            }
            ("accumulate", _) => self.start_accumulate(arguments)?,
            ("chain", _) => {
                let iterators = start_all(self, &arguments)?;
                self.start_chain(iterators)
            }
            _ if iterable.kind == Kind::Comprehension(CollectionType::Generator) => {
                Iterator::Generator(self.defer(iterable), self.allocate_undefined())
            }
            _ if is_lazy_function(&name) => {
                return Err(self.refuse(format!("{name} with these arguments")));
            }
            _ => {
                let items = self.compile(iterable)?;
                self.start_items(items, traversal)
            }
        })
    }

    fn start_chain(&mut self, iterators: Vec<Iterator>) -> Iterator {
        let add_flag = |iterator| (iterator, self.allocate_undefined());
        Iterator::Chain(iterators.into_iter().map(add_flag).collect())
    }

    fn start_accumulate(&mut self, mut arguments: Vec<Expression>) -> Result<Iterator> {
        let is_given = |argument: &Expression| argument.kind != Kind::Constant(Literal::None);
        let initial = take_keyword(&mut arguments, "initial").filter(is_given);
        let function = take_keyword(&mut arguments, "func")
            .or_else(|| (arguments.len() == 2).then(|| arguments.remove(1)))
            .filter(is_given);
        let [items] = &arguments[..] else {
            return Err(self.refuse("accumulate with these arguments"));
        };
        let addition = create_lambda(
            items.line,
            &["total", "item"],
            Kind::Binary(BinaryOperator::Add),
        );
        let mut iterator = self.start_iterator(items, Traversal::Forward)?;
        if let Some(initial) = initial {
            let list = self.compile_list(&[initial])?;
            let first = self.start_items(list, Traversal::Forward);
            iterator = self.start_chain(vec![first, iterator]);
        }
        let function = self.defer(&function.unwrap_or(addition));
        Ok(Iterator::Accumulate(
            function,
            iterator.into(),
            self.allocate_undefined(),
        ))
    }

    fn start_range(&mut self, bounds: [&Expression; 3]) -> Result<Iterator> {
        let state = self.allocate_registers(3);
        for (register, bound) in (state..).zip(bounds) {
            self.compile_into(bound, register)?;
        }
        self.emit(Instruction::StartRange { state });
        Ok(Iterator::Range(state))
    }

    fn start_items(&mut self, collection: Register, traversal: Traversal) -> Iterator {
        let state = self.allocate_registers(3);
        self.emit_move(state, collection);
        self.emit(Instruction::StartItems { state, traversal });
        Iterator::Items(state)
    }

    /// Assigns the next item to `target`, without building a tuple that `target` would only unpack.
    fn advance_into(
        &mut self,
        iterator: &Iterator,
        target: &Expression,
        exits: &mut Jumps,
    ) -> Result {
        let is_unpacked =
            |count| matches!(target.kind, Kind::Collection(_)) && target.operands.len() == count;
        let parts = match (iterator, &target.kind) {
            (_, &Kind::Register(register)) => return self.advance(iterator, register, exits),
            (_, Kind::Name(name)) => {
                let register = self.resolve_variable(name)?;
                self.advance(iterator, register, exits)?;
                self.note_assignment(register);
                return Ok(());
            }
            (Iterator::Zip(iterators), _) if is_unpacked(iterators.len()) => {
                self.advance_all(iterators, exits)?
            }
            (Iterator::Pairwise(items, previous), _) if is_unpacked(2) => {
                self.advance_pair(items, *previous, exits)?
            }
            _ => {
                let item = self.allocate_registers(1);
                self.advance(iterator, item, exits)?;
                return self.assign(target, item);
            }
        };
        parts
            .into_iter()
            .zip(&target.operands)
            .try_for_each(|(part, target)| self.assign(target, part))
    }

    /// Writes `target` only if there is a next item, and otherwise jumps to one of `exits`.
    fn advance(&mut self, iterator: &Iterator, target: Register, exits: &mut Jumps) -> Result {
        match iterator {
            &Iterator::Range(state) => exits.push(self.emit(Instruction::NextInRange {
                state,
                target,
                address: 0,
            })),
            &Iterator::Items(state) => exits.push(self.emit(Instruction::NextItem {
                state,
                target,
                address: 0,
            })),
            Iterator::Zip(iterators) => {
                let parts = self.advance_all(iterators, exits)?;
                self.emit_native("<tuple>", target, &parts);
            }
            Iterator::Pairwise(items, previous) => {
                let parts = self.advance_pair(items, *previous, exits)?;
                self.emit_native("<tuple>", target, &parts);
            }
            Iterator::Map(function, iterators) => {
                let arguments = self.advance_all(iterators, exits)?;
                self.apply_deferred(function, &arguments, target)?;
            }
            Iterator::Filter(function, items) => {
                let (address, item) = (self.get_address(), self.allocate_registers(2));
                self.advance(items, item, exits)?;
                self.apply_deferred(function, &[item], item + 1)?;
                let accepted = self.emit(Instruction::JumpIf {
                    expected: true,
                    source: item + 1,
                    address: 0,
                });
                self.emit(Instruction::Loop { address });
                self.patch_jumps([accepted]);
                self.emit_move(target, item);
            }
            Iterator::Accumulate(function, items, total) => {
                let item = self.allocate_registers(1);
                self.advance(items, item, exits)?;
                self.with_outer_scope(function.inline_variable_count, |compiler| {
                    compiler.compile_fold_step(&function.expression, *total, item)
                })?;
                self.emit_move(target, *total);
            }
            Iterator::Chain(iterators) => {
                let mut successes = Jumps::new();
                for (iterator, is_exhausted) in iterators {
                    let mut failures = vec![self.emit_jump_if_defined(*is_exhausted)];
                    self.advance(iterator, target, &mut failures)?;
                    successes.push(self.emit_jump());
                    self.patch_jumps(failures);
                    self.set_flag(*is_exhausted);
                }
                exits.push(self.emit_jump());
                self.patch_jumps(successes);
            }
            Iterator::Generator(generator, has_started) => {
                // Its registers must survive its suspension, so no other code in the loop may use them.
                self.function.next_register = self.function.frame_size;
                let (resumption, mut suspension) = (self.emit_jump_if_defined(*has_started), None);
                self.set_flag(*has_started);
                self.with_outer_scope(generator.inline_variable_count, |compiler| {
                    compiler.consume_items(
                        &generator.expression,
                        Traversal::Forward,
                        &mut |compiler, item| {
                            compiler.emit_move(target, item);
                            suspension = Some(compiler.emit_jump());
                            compiler.patch_jumps([resumption]);
                            Ok(())
                        },
                    )
                })?;
                exits.push(self.emit_jump());
                self.patch_jumps(suspension);
                self.function.next_register = self.function.frame_size;
            }
        }
        Ok(())
    }

    fn set_flag(&mut self, flag: Register) {
        let value = self.add_constant(Literal::Bool(true));
        self.emit_move(flag, value);
    }

    fn apply_deferred(
        &mut self,
        function: &Deferred,
        arguments: &[Register],
        target: Register,
    ) -> Result {
        self.with_outer_scope(function.inline_variable_count, |compiler| {
            compiler.apply_function(&function.expression, arguments, target)
        })
    }

    fn advance_all(&mut self, iterators: &[Iterator], exits: &mut Jumps) -> Result<Vec<Register>> {
        let first = self.allocate_registers(iterators.len());
        (first..)
            .zip(iterators)
            .map(|(target, iterator)| self.advance(iterator, target, exits).map(|()| target))
            .collect()
    }

    fn advance_pair(
        &mut self,
        items: &Iterator,
        previous: Register,
        exits: &mut Jumps,
    ) -> Result<Vec<Register>> {
        let (address, first) = (self.get_address(), self.allocate_registers(1));
        self.emit(Instruction::Copy {
            target: first,
            source: previous,
        });
        self.advance(items, previous, exits)?;
        let has_pair = self.emit_jump_if_defined(first);
        self.emit(Instruction::Loop { address });
        self.patch_jumps([has_pair]);
        Ok(vec![first, previous])
    }
}
