//! Turns a `for` loop into reductions.
//!
//! The body is executed once, with a placeholder for each variable that it changes. A variable whose new value
//! combines its placeholder with other terms is a reduction of those terms. Any other variable becomes unknown.

use super::environment::Environment;
use super::execution::{Executor, Outcome};
use super::mutation::match_append;
use super::nodes::{
    contains, create_binary, create_call, create_constant, create_integer, create_node,
    get_integer, get_range, list_conjuncts,
};
use super::reduction::Reduction;
use super::scope::OuterScope;
use super::simplifier::Simplifier;
use crate::model::Literal;
use crate::model::ir::{
    BinaryOperator, CollectionType, Comparator, Expression, ExpressionKind as Kind, Name,
    Statement, UnaryOperator, walk_statements,
};

/// A variable that has a value before a loop, and that the loop changes.
struct Accumulator<'a> {
    name: &'a Name,
    placeholder: Expression,
    initial: Expression,
    /// Its value at the end of an iteration, if that is known.
    update: Option<Expression>,
}

/// What an iteration adds to an accumulator: `item`, over the guards and inner loops in `clauses`.
#[derive(Clone, PartialEq)]
struct Term {
    clauses: Vec<Expression>,
    item: Expression,
}

impl Executor<'_> {
    pub fn execute_loop(&mut self, statement: &Statement, entry: Environment) -> Option<Outcome> {
        let ([iterable, target], [body, else_block]) =
            (&statement.expressions[..], &statement.blocks[..])
        else {
            return None;
        };
        if !else_block.is_empty() {
            return None;
        }
        let mut after = entry;
        let iterable = self.evaluate(iterable, &after)?;
        let changed = walk_statements(body).flat_map(|statement| {
            let list = match_append(statement).map(|(name, _)| name);
            statement.list_targets().into_iter().chain(list)
        });
        for name in target.list_targets() {
            after.values.remove(name);
        }
        let mut inner = after.clone();
        let mut accumulators = Vec::new();
        for name in changed {
            if let Some(initial) = after.values.remove(name) {
                self.placeholder_count = self.placeholder_count.checked_add(1)?;
                let placeholder = create_node(Kind::Register(self.placeholder_count), []);
                inner.set_value(name, placeholder.clone());
                accumulators.push(Accumulator {
                    name,
                    placeholder,
                    initial: (*initial).clone(),
                    update: None,
                });
            }
        }
        let clause = create_node(Kind::ForClause, [inner.bind_target(target)?, iterable]);
        let mut outcome = self.execute_block(body, inner)?;
        let mut clauses = vec![clause];
        while let Some(condition) = remove_monotone_break(&mut outcome, &clauses[0], &accumulators)
        {
            clauses.push(self.simplifier.negate(&condition));
        }
        let mut results = Vec::new();
        let exit = self.find_exit_condition(&outcome, &mut results)?;
        for accumulator in &mut accumulators {
            accumulator.update = self.find_update(&outcome, accumulator.name);
        }
        let iteration = Iteration {
            scope: self.scope,
            simplifier: self.simplifier,
            clauses,
            accumulators,
        };
        for accumulator in &iteration.accumulators {
            if let Some(value) = iteration.compute_final_value(accumulator) {
                after.set_value(accumulator.name, self.check_size(value)?);
            }
        }
        let Some(&result) = results.first() else {
            return Some(Outcome::Next(after));
        };
        if results.iter().any(|other| *other != result) || iteration.is_variant(result) {
            return None;
        }
        let exit = self.check_size(iteration.reduce_exit_condition(&exit)?)?;
        let branches = [Outcome::Return(result.clone()), Outcome::Next(after)];
        Some(Outcome::Branch(statement.line, exit, Box::new(branches)))
    }

    /// Returns the condition on which an iteration returns, and adds the returned values to `results`.
    fn find_exit_condition<'o>(
        &mut self,
        outcome: &'o Outcome,
        results: &mut Vec<&'o Expression>,
    ) -> Option<Expression> {
        match outcome {
            Outcome::Break(_) => None,
            Outcome::Next(_) | Outcome::Continue(_) => Some(create_constant(Literal::Bool(false))),
            Outcome::Return(value) => {
                results.push(value);
                Some(create_constant(Literal::Bool(true)))
            }
            Outcome::Branch(line, condition, branches) => {
                let if_true = self.find_exit_condition(&branches[0], results)?;
                let if_false = self.find_exit_condition(&branches[1], results)?;
                match (self.simplifier).convert_to_logical(condition, &if_true, &if_false) {
                    Some(logical) if if_true != if_false => self.check_size(logical),
                    _ => self.create_conditional(*line, condition, [&if_true, &if_false]),
                }
            }
        }
    }

    /// Returns the value of `name` at the end of an iteration that does not return.
    fn find_update(&mut self, outcome: &Outcome, name: &Name) -> Option<Expression> {
        match outcome {
            Outcome::Next(environment) | Outcome::Continue(environment) => {
                environment.get_value(name).cloned()
            }
            Outcome::Branch(line, condition, branches) => match &**branches {
                [Outcome::Return(_), other] | [other, Outcome::Return(_)] => {
                    self.find_update(other, name)
                }
                [if_true, if_false] => {
                    let if_true = self.find_update(if_true, name)?;
                    let if_false = self.find_update(if_false, name)?;
                    self.create_conditional(*line, condition, [&if_true, &if_false])
                }
            },
            Outcome::Break(_) | Outcome::Return(_) => None,
        }
    }
}

/// Whether `expression` stands for the value of a variable at the start of an iteration.
fn is_placeholder(expression: &Expression) -> bool {
    matches!(expression.kind, Kind::Register(_))
}

/// Removes an iteration's initial `break` and returns its condition, if every later iteration would also reach it.
fn remove_monotone_break(
    outcome: &mut Outcome,
    clause: &Expression,
    accumulators: &[Accumulator],
) -> Option<Expression> {
    let Outcome::Branch(_, condition, branches) = outcome else {
        return None;
    };
    let [Outcome::Break(environment), rest] = &mut **branches else {
        return None;
    };
    let is_unchanged =
        |other: &Accumulator| environment.get_value(other.name) == Some(&other.placeholder);
    if condition.walk().any(is_placeholder)
        || !is_monotone(condition, clause)?
        || !accumulators.iter().all(is_unchanged)
    {
        return None;
    }
    let condition = condition.clone();
    *outcome = std::mem::replace(rest, Outcome::Next(Environment::default()));
    Some(condition)
}

/// Whether `condition`, once true, stays true for the rest of the range in `clause`.
fn is_monotone(condition: &Expression, clause: &Expression) -> Option<bool> {
    let (Kind::Compare(comparators), [left, right]) = condition.split() else {
        return None;
    };
    let variable = &clause.operands[0];
    let (start, _, step) = get_range(&clause.operands[1])?;
    let square = create_binary(BinaryOperator::Multiply, variable.clone(), variable.clone());
    let slope = match *left == square && step > 0 && !contains(right, variable) {
        true => (get_integer(&start)? >= 0).then_some(1)?,
        false => compute_slope(left, variable)? - compute_slope(right, variable)?,
    };
    match comparators[0] {
        Comparator::Greater | Comparator::GreaterOrEqual => Some(slope * step.signum() >= 0),
        Comparator::Less | Comparator::LessOrEqual => Some(slope * step.signum() <= 0),
        _ => None,
    }
}

/// Returns the coefficient of `variable` in a sum or a difference.
fn compute_slope(expression: &Expression, variable: &Expression) -> Option<i64> {
    let compute = |operand| compute_slope(operand, variable);
    match expression.split() {
        _ if expression == variable => Some(1),
        (Kind::Binary(BinaryOperator::Add), [left, right]) => {
            Some(compute(left)? + compute(right)?)
        }
        (Kind::Binary(BinaryOperator::Subtract), [left, right]) => {
            Some(compute(left)? - compute(right)?)
        }
        _ => (!contains(expression, variable)).then_some(0),
    }
}

struct Iteration<'a> {
    simplifier: &'a Simplifier<'a>,
    scope: &'a OuterScope<'a>,
    /// The loop's `ForClause`, and the conditions on which it has not reached a `break`.
    clauses: Vec<Expression>,
    accumulators: Vec<Accumulator<'a>>,
}

impl Iteration<'_> {
    fn reads_accumulator(&self, expression: &Expression) -> bool {
        (self.accumulators.iter()).any(|other| contains(expression, &other.placeholder))
    }

    /// Whether `expression` may differ between iterations.
    fn is_variant(&self, expression: &Expression) -> bool {
        let mut variables = self.clauses[0].operands[0].list_targets().into_iter();
        self.reads_accumulator(expression) || variables.any(|name| expression.mentions(name))
    }

    fn reduce_exit_condition(&self, exit: &Expression) -> Option<Expression> {
        let conjuncts = list_conjuncts(exit);
        let is_recursive = |part| self.simplifier.structure.is_recursive(part);
        let guard_count = (conjuncts.iter().position(is_recursive)).unwrap_or(conjuncts.len() - 1);
        let (guards, rest) = conjuncts.split_at(guard_count);
        let mut term = create_term(Reduction::Any, Reduction::All.combine(rest.to_vec()));
        term.clauses.splice(..0, guards.iter().cloned());
        self.substitute_running_values(reduce_terms(Reduction::Any, &[term], &self.clauses))
    }

    fn compute_final_value(&self, accumulator: &Accumulator) -> Option<Expression> {
        self.substitute_running_values(self.accumulate(accumulator, &self.clauses)?)
    }

    /// Returns the value of `accumulator` after the iterations in `clauses`. It may read other accumulators.
    fn accumulate(&self, accumulator: &Accumulator, clauses: &[Expression]) -> Option<Expression> {
        let Accumulator {
            placeholder,
            initial,
            ..
        } = accumulator;
        let update = accumulator.update.as_ref()?;
        let modulus = find_modulus(update, placeholder);
        let (reduction, terms) = Reduction::ALL.into_iter().find_map(|reduction| {
            let collector = TermCollector {
                simplifier: self.simplifier,
                placeholder,
                reduction,
                modulus,
            };
            Some((reduction, collector.collect_terms(update, false)?))
        })?;
        let is_valid = match (reduction, initial.split(), modulus) {
            // The loop that owns a placeholder checks its initial value.
            _ if is_placeholder(initial) && modulus.is_some() => true,
            // The sum is not reduced if the range is empty, so it must already be.
            (_, (Kind::Binary(BinaryOperator::Modulo), [_, divisor]), Some(modulus)) => {
                divisor == modulus
            }
            (_, _, Some(modulus)) => {
                let is_indicator = matches!(initial.get_call(), Some(("int", [operand])) if self.simplifier.is_boolean(operand));
                let maximum = get_integer(initial).or(is_indicator.then_some(1));
                let residues = 0..self.scope.find_integer(modulus).unwrap_or(1);
                maximum.is_some_and(|maximum| residues.contains(&maximum))
            }
            (Reduction::Sum, (Kind::Collection(_) | Kind::Constant(Literal::Str(_)), _), _) => {
                false
            }
            (Reduction::Any | Reduction::All, ..) => {
                is_placeholder(initial) || self.simplifier.is_boolean(initial)
            }
            _ => true,
        };
        if !is_valid || modulus.is_some_and(|modulus| self.is_variant(modulus)) {
            return None;
        }
        let total = reduction.combine([initial.clone(), reduce_terms(reduction, &terms, clauses)]);
        Some(match modulus {
            Some(modulus) => {
                let remainder = create_binary(BinaryOperator::Modulo, total, modulus.clone());
                self.simplifier.simplify(remainder)
            }
            None => total,
        })
    }

    /// Replaces each accumulator that `expression` reads, such as a prefix sum, with its reduction so far.
    fn substitute_running_values(&self, expression: Expression) -> Option<Expression> {
        if !self.reads_accumulator(&expression) {
            return Some(expression);
        }
        let [variable, iterable] = &self.clauses[0].operands[..] else {
            return None;
        };
        let (start, _, 1) = get_range(iterable)? else {
            return None;
        };
        let next = create_binary(BinaryOperator::Add, variable.clone(), create_integer(1));
        let mut replacements = Vec::new();
        for accumulator in &self.accumulators {
            let Some(update) = &accumulator.update else {
                continue;
            };
            for (part, stop) in [(update, &next), (&accumulator.placeholder, variable)] {
                let range = create_call("range", [start.clone(), stop.clone()]);
                let clause = create_node(Kind::ForClause, [variable.clone(), range]);
                let value = self.accumulate(accumulator, &[clause]);
                replacements.extend(value.map(|value| (part, value)));
            }
        }
        let substituted = self.simplifier.rewrite(&expression, &|part| {
            let replacement = replacements.iter().find(|(other, _)| *other == part);
            replacement.map(|(_, value)| value.clone())
        });
        (!self.reads_accumulator(&substituted)).then_some(substituted)
    }
}

/// Returns `modulus` if `update` is `(… placeholder …) % modulus` on some path.
fn find_modulus<'a>(update: &'a Expression, placeholder: &Expression) -> Option<&'a Expression> {
    match update.split() {
        (Kind::Binary(BinaryOperator::Modulo), [dividend, modulus]) => {
            contains(dividend, placeholder).then_some(modulus)
        }
        (Kind::Conditional, [_, branches @ ..]) => {
            (branches.iter()).find_map(|branch| find_modulus(branch, placeholder))
        }
        _ => None,
    }
}

/// The clauses of an inner `reduction` in `operand` become those of the term.
fn create_term(reduction: Reduction, operand: Expression) -> Term {
    let (item, clauses) = match Reduction::match_generator(&operand) {
        Some((inner, item, clauses)) if inner == reduction => (item.clone(), clauses.to_vec()),
        _ => (operand, Vec::new()),
    };
    Term { clauses, item }
}

fn reduce_terms(reduction: Reduction, terms: &[Term], loop_clauses: &[Expression]) -> Expression {
    let can_merge = |first: &Term, second: &Term| {
        reduction != Reduction::Concatenation && first.clauses == second.clauses
    };
    reduction.combine(terms.chunk_by(can_merge).map(|group| {
        let item = match group {
            [term] => term.item.clone(),
            _ => reduction.combine(group.iter().map(|term| term.item.clone())),
        };
        let clauses = [loop_clauses, &group[0].clauses].concat();
        reduction.reduce(item, &clauses)
    }))
}

/// Reads an accumulator's update as one reduction.
struct TermCollector<'a> {
    simplifier: &'a Simplifier<'a>,
    placeholder: &'a Expression,
    reduction: Reduction,
    /// Every path that changes the accumulator must end with `% modulus`.
    modulus: Option<&'a Expression>,
}

impl TermCollector<'_> {
    /// `is_reduced` is whether `% modulus` is applied to `update` later in the iteration.
    fn collect_terms(&self, update: &Expression, is_reduced: bool) -> Option<Vec<Term>> {
        let is_sum = self.reduction == Reduction::Sum;
        match update.split() {
            _ if update == self.placeholder => Some(Vec::new()),
            (Kind::Conditional, [condition, if_true, if_false]) => {
                let if_true = self.collect_terms(if_true, is_reduced)?;
                let if_false = self.collect_terms(if_false, is_reduced)?;
                Some(self.merge_branches(condition, if_true, if_false))
            }
            (Kind::Binary(BinaryOperator::Modulo), [dividend, divisor])
                if is_sum && self.modulus == Some(divisor) =>
            {
                self.collect_terms(dividend, true)
            }
            _ if self.modulus.is_some() && !is_reduced => None,
            (Kind::Binary(BinaryOperator::Subtract), [left, right]) if is_sum => {
                let negated = create_node(Kind::Unary(UnaryOperator::Negate), [right.clone()]);
                self.collect_operands(&[left.clone(), negated], is_reduced)
            }
            (Kind::Binary(BinaryOperator::BitOr), operands) if self.reduction == Reduction::Any => {
                self.collect_operands(operands, is_reduced)
            }
            (Kind::Binary(BinaryOperator::BitAnd), operands)
                if self.reduction == Reduction::All =>
            {
                self.collect_operands(operands, is_reduced)
            }
            _ => self.collect_operands(self.reduction.split_operands(update)?, is_reduced),
        }
    }

    fn collect_operands(&self, operands: &[Expression], is_reduced: bool) -> Option<Vec<Term>> {
        let index = (operands.iter()).position(|operand| contains(operand, self.placeholder))?;
        let mut terms = self.collect_terms(&operands[index], is_reduced)?;
        for operand in operands[..index].iter().chain(&operands[index + 1..]) {
            terms.push(match (self.reduction, operand.split()) {
                (Reduction::Concatenation, _) if index > 0 => return None,
                (Reduction::Concatenation, (Kind::Collection(CollectionType::List), [item])) => {
                    create_term(self.reduction, item.clone())
                }
                (Reduction::Concatenation, (Kind::Comprehension(_), [item, clauses @ ..])) => {
                    Term {
                        clauses: clauses.to_vec(),
                        item: item.clone(),
                    }
                }
                (Reduction::Concatenation, _) | (Reduction::Sum, (Kind::Collection(_), _)) => {
                    return None;
                }
                (Reduction::Any | Reduction::All, _) if !self.simplifier.is_boolean(operand) => {
                    return None;
                }
                _ => create_term(self.reduction, operand.clone()),
            });
        }
        Some(terms)
    }

    /// Guards each term with its branch's condition, except for the leading terms that both branches have.
    fn merge_branches(
        &self,
        condition: &Expression,
        mut if_true: Vec<Term>,
        mut if_false: Vec<Term>,
    ) -> Vec<Term> {
        let pairs = if_true.iter().zip(&if_false);
        let shared_count = pairs.take_while(|(first, second)| first == second).count();
        if_false.drain(..shared_count);
        let negation = self.simplifier.negate(condition);
        for (terms, guard) in [
            (&mut if_true[shared_count..], condition),
            (&mut if_false[..], &negation),
        ] {
            for term in terms {
                term.clauses.insert(0, guard.clone());
            }
        }
        [if_true, if_false].concat()
    }
}
