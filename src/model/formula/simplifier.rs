//! Rewrites an expression to an equal one that is closer to a textbook's form.

use super::nodes::{
    create_binary, create_call, create_comparison, create_constant, create_integer, create_node,
    get_boolean, get_integer, get_range, is_new_list, list_conjuncts, remove_operand_one,
};
use super::reduction::{Reduction, is_plain_argument};
use crate::model::Literal;
use crate::model::ir::{
    BinaryOperator as Binary, CollectionType, Comparator, Expression, ExpressionKind as Kind, Name,
    UnaryOperator, list_functions, walk_expressions,
};
use crate::model::structure::Structure;

pub struct Simplifier<'a> {
    pub structure: &'a Structure,
    /// Whether a recursive call is assumed to return a boolean.
    returns_boolean: bool,
    integer_parameters: Vec<&'a Name>,
    /// Sets are only partially ordered, so `not a < b` differs from `a >= b` in a file that has them.
    has_sets: bool,
}

impl<'a> Simplifier<'a> {
    pub fn new(structure: &'a Structure, returns_boolean: bool) -> Self {
        let function = &structure.memoised;
        let has_none =
            walk_expressions(&function.body).any(|part| part.kind == Kind::Constant(Literal::None));
        let integer_parameters = (function.parameters.iter())
            .filter(|parameter| !has_none && parameter.annotation.as_deref() == Some("int"));
        let functions = list_functions(&structure.body).into_iter();
        let blocks = functions.map(|function| &function.body);
        let has_sets = (blocks.chain([&structure.body]))
            .flat_map(|block| walk_expressions(block))
            .any(|part| match &part.kind {
                Kind::Name(name) => ["set", "frozenset"].contains(&&**name),
                Kind::Collection(collection) | Kind::Comprehension(collection) => {
                    *collection == CollectionType::Set
                }
                _ => false,
            });
        Self {
            structure,
            returns_boolean,
            integer_parameters: integer_parameters
                .map(|parameter| &parameter.name)
                .collect(),
            has_sets,
        }
    }

    /// Whether the value of `expression` is certainly `True` or `False`.
    pub fn is_boolean(&self, expression: &Expression) -> bool {
        match expression.split() {
            (Kind::Constant(Literal::Bool(_)) | Kind::Compare(_), _)
            | (Kind::Unary(UnaryOperator::Not), _) => true,
            (Kind::And | Kind::Or, operands) | (Kind::Conditional, [_, operands @ ..]) => {
                operands.iter().all(|operand| self.is_boolean(operand))
            }
            _ => expression.get_call().is_some_and(|(name, _)| {
                match name == &*self.structure.memoised.name {
                    true => self.returns_boolean,
                    false => ["any", "all", "bool"].contains(&name),
                }
            }),
        }
    }

    /// Whether the value of `expression` is certainly a number.
    pub fn is_number(&self, expression: &Expression) -> bool {
        match expression.split() {
            (Kind::Constant(Literal::Int(_) | Literal::Float(_)), _)
            | (Kind::Binary(Binary::ShiftLeft | Binary::ShiftRight), _) => true,
            (Kind::Name(name), _) => self.integer_parameters.contains(&name),
            (Kind::Binary(Binary::Multiply), operands) => {
                operands.iter().all(|operand| self.is_number(operand))
            }
            (Kind::Binary(_), operands) => operands.iter().any(|operand| self.is_number(operand)),
            _ => false,
        }
    }

    /// Whether `comparator` on `operands` is the opposite of its negation.
    fn is_total(&self, comparator: Comparator, operands: &[Expression]) -> bool {
        !(self.has_sets && comparator.is_ordering())
            || operands.iter().any(|operand| self.is_number(operand))
    }

    /// Replaces each outermost part for which `replace` has a result, and simplifies the parts around it.
    pub fn rewrite(
        &self,
        expression: &Expression,
        replace: &impl Fn(&Expression) -> Option<Expression>,
    ) -> Expression {
        replace(expression).unwrap_or_else(|| {
            let operands = expression.operands.iter();
            let operands = operands.map(|operand| self.rewrite(operand, replace));
            let kind = expression.kind.clone();
            self.simplify(Expression::new(expression.line, kind, operands.collect()))
        })
    }

    /// Simplifies the root of `expression`, whose operands are already simplified.
    pub fn simplify(&self, expression: Expression) -> Expression {
        let simplified = match expression.split() {
            (Kind::Conditional, [condition, if_true, if_false]) => {
                Some(self.create_conditional(expression.line, condition, if_true, if_false))
            }
            (Kind::Unary(UnaryOperator::Not), [operand]) => {
                Some(self.convert_to_boolean(&self.negate(operand)))
            }
            (Kind::Unary(UnaryOperator::Negate), _) => expression.to_literal().map(create_constant),
            (Kind::Binary(operator), [left, right]) => self.simplify_binary(*operator, left, right),
            (Kind::And, operands) => self.simplify_logical(Reduction::All, operands),
            (Kind::Or, operands) => self.simplify_logical(Reduction::Any, operands),
            (Kind::Call(_), _) => self.simplify_reduction(&expression),
            _ => None,
        };
        simplified.unwrap_or(expression)
    }

    fn simplify_logical(
        &self,
        reduction: Reduction,
        operands: &[Expression],
    ) -> Option<Expression> {
        // `x or False` is not `x` where `x` is 0 or `None`.
        let is_exact = operands.last() != Some(&reduction.get_identity())
            || operands.iter().all(|operand| self.is_boolean(operand));
        is_exact.then(|| reduction.combine(operands.to_vec()))
    }

    fn simplify_binary(
        &self,
        operator: Binary,
        left: &Expression,
        right: &Expression,
    ) -> Option<Expression> {
        let operands = || [left.clone(), right.clone()];
        let are_booleans = self.is_boolean(left) && self.is_boolean(right);
        Some(match (operator, get_integer(left), get_integer(right)) {
            (Binary::BitOr, ..) if are_booleans => Reduction::Any.combine(operands()),
            (Binary::BitAnd, ..) if are_booleans => Reduction::All.combine(operands()),
            (Binary::Add, ..)
                if *left == Reduction::Concatenation.get_identity() && is_new_list(right) =>
            {
                right.clone()
            }
            (Binary::Add, Some(0), _) if !self.is_boolean(right) => right.clone(),
            (Binary::Add | Binary::Subtract, _, Some(0)) if !self.is_boolean(left) => left.clone(),
            (Binary::Add, _, Some(value @ ..0)) => {
                let subtrahend = create_integer(value.checked_neg()?);
                create_binary(Binary::Subtract, left.clone(), subtrahend)
            }
            (Binary::Modulo, ..) => {
                create_binary(operator, remove_modulo(left, right), right.clone())
            }
            _ => return None,
        })
    }

    fn simplify_reduction(&self, call: &Expression) -> Option<Expression> {
        let (reduction, arguments) = Reduction::match_call(call)?;
        if let Some(operands) = reduction.split_operands(call) {
            return Some(reduction.combine(operands.to_vec()));
        }
        match arguments {
            [items] => self.reduce_items(reduction, items),
            [items, keyword] if keyword.kind == Kind::Keyword("default".into()) => {
                let (value, default) = (self.reduce_items(reduction, items)?, &keyword.operands[0]);
                if *default == reduction.get_identity() {
                    return Some(value);
                }
                let is_empty = self.negate(&create_non_empty_test(items)?);
                Some(self.create_conditional(call.line, &is_empty, default, &value))
            }
            _ => None,
        }
    }

    /// Applies `reduction` to the collection `items`, if that is written out or is a comprehension.
    fn reduce_items(&self, reduction: Reduction, items: &Expression) -> Option<Expression> {
        use CollectionType::{Generator, List, Tuple};
        let is_logical = matches!(reduction, Reduction::Any | Reduction::All);
        let convert_item = |item: &Expression| match is_logical {
            true => self.convert_to_boolean(item),
            false => item.clone(),
        };
        let reduce_part = |part| self.reduce_items(reduction, part);
        Some(match items.split() {
            (Kind::Collection(List | Tuple), items) if items.iter().all(is_plain_argument) => {
                reduction.combine(items.iter().map(convert_item))
            }
            (Kind::Comprehension(List | Generator), [item, clauses @ ..]) => {
                reduction.reduce(item.clone(), clauses)
            }
            (Kind::Binary(Binary::Add), [left, right]) => {
                reduction.combine([reduce_part(left)?, reduce_part(right)?])
            }
            (Kind::Or, [first, fallback]) => {
                let condition = create_non_empty_test(first)?;
                self.create_conditional(
                    items.line,
                    &condition,
                    &reduce_part(first)?,
                    &reduce_part(fallback)?,
                )
            }
            (Kind::Conditional, [condition, if_true, if_false]) => {
                let (if_true, if_false) = (reduce_part(if_true)?, reduce_part(if_false)?);
                self.create_conditional(items.line, condition, &if_true, &if_false)
            }
            _ => return None,
        })
    }

    /// Returns an expression that is true exactly where `expression` is, with implicit tests written out.
    pub fn convert_to_condition(&self, expression: &Expression) -> Expression {
        let convert_operands = || {
            let operands = expression.operands.iter();
            operands.map(|operand| self.convert_to_condition(operand))
        };
        match (&expression.kind, expression.get_call()) {
            (Kind::And, _) => Reduction::All.combine(convert_operands()),
            (Kind::Or, _) => Reduction::Any.combine(convert_operands()),
            (_, Some(("bool", [operand]))) => self.convert_to_condition(operand),
            _ if let Some(bit) = match_inverted_bit(expression) => self.negate(bit),
            _ if self.is_number(expression) => create_comparison(
                Comparator::NotEqual,
                [expression.clone(), create_integer(0)],
            ),
            _ => create_non_empty_test(expression).unwrap_or_else(|| expression.clone()),
        }
    }

    fn convert_to_boolean(&self, expression: &Expression) -> Expression {
        let condition = self.convert_to_condition(expression);
        match self.is_boolean(&condition) {
            true => condition,
            false => create_call("bool", [condition]),
        }
    }

    /// Returns a condition that is true exactly where `condition` is false.
    pub fn negate(&self, condition: &Expression) -> Expression {
        let condition = self.convert_to_condition(condition);
        let negate_operands = || condition.operands.iter().map(|part| self.negate(part));
        match (condition.split(), Reduction::match_generator(&condition)) {
            ((Kind::Constant(Literal::Bool(value)), _), _) => {
                create_constant(Literal::Bool(!value))
            }
            ((Kind::Unary(UnaryOperator::Not), [operand]), _) => operand.clone(),
            ((Kind::Compare(comparators), operands @ [_, _]), _)
                if self.is_total(comparators[0], operands) =>
            {
                create_node(Kind::Compare(vec![comparators[0].negate()]), operands)
            }
            ((Kind::Or, _), _) => Reduction::All.combine(negate_operands()),
            ((Kind::And, _), _) => Reduction::Any.combine(negate_operands()),
            (_, Some((Reduction::Any, item, clauses))) => {
                Reduction::All.reduce(self.negate(item), clauses)
            }
            _ => create_node(Kind::Unary(UnaryOperator::Not), [condition]),
        }
    }

    pub fn create_conditional(
        &self,
        line: u32,
        condition: &Expression,
        if_true: &Expression,
        if_false: &Expression,
    ) -> Expression {
        let condition = self.convert_to_condition(condition);
        if if_true == if_false || get_boolean(&condition) == Some(true) {
            return if_true.clone();
        }
        if let Some((last, guards)) = list_conjuncts(&condition).split_last()
            && let Some(extremum) = self.match_extremum(last, if_true, if_false)
        {
            let guard = Reduction::All.combine(guards.to_vec());
            return self.create_conditional(line, &guard, &extremum, if_false);
        }
        if let (Kind::Conditional, [inner, value, alternative]) = if_true.split()
            && alternative == if_false
        {
            let condition = Reduction::All.combine([condition, inner.clone()]);
            return self.create_conditional(line, &condition, value, if_false);
        }
        // A condition that depends on a subproblem belongs on the right side.
        let logical = (self.structure.is_recursive(&condition))
            .then(|| self.convert_to_logical(&condition, if_true, if_false));
        logical.flatten().unwrap_or_else(|| {
            let operands = vec![condition, if_true.clone(), if_false.clone()];
            Expression::new(line, Kind::Conditional, operands)
        })
    }

    /// Writes a conditional with `and` or `or`, if one of its branches is a boolean constant.
    pub fn convert_to_logical(
        &self,
        condition: &Expression,
        if_true: &Expression,
        if_false: &Expression,
    ) -> Option<Expression> {
        let (constant, other, is_negated) = match (get_boolean(if_true), get_boolean(if_false)) {
            (Some(constant), _) => (constant, if_false, !constant),
            (_, Some(constant)) => (constant, if_true, constant),
            _ => return None,
        };
        let first = match is_negated {
            true => self.convert_to_boolean(&self.negate(condition)),
            false => self.convert_to_boolean(condition),
        };
        let reduction = match constant {
            true => Reduction::Any,
            false => Reduction::All,
        };
        Some(reduction.combine([first, other.clone()]))
    }

    /// Recognises `a if a < b else b` and its mirror images.
    fn match_extremum(
        &self,
        condition: &Expression,
        if_true: &Expression,
        if_false: &Expression,
    ) -> Option<Expression> {
        let (Kind::Compare(comparators), operands @ [left, right]) = condition.split() else {
            return None;
        };
        let (smaller, larger) = match comparators[0] {
            comparator if !self.is_total(comparator, operands) => return None,
            Comparator::Less | Comparator::LessOrEqual => (left, right),
            Comparator::Greater | Comparator::GreaterOrEqual => (right, left),
            _ => return None,
        };
        let reduction = match (if_true, if_false) {
            branches if branches == (smaller, larger) => Reduction::Minimum,
            branches if branches == (larger, smaller) => Reduction::Maximum,
            _ => return None,
        };
        Some(reduction.combine([if_false.clone(), if_true.clone()]))
    }
}

/// For `(x & 1) ^ 1`, returns `x & 1`.
fn match_inverted_bit(expression: &Expression) -> Option<&Expression> {
    let bit = remove_operand_one(expression, Binary::BitXor)?;
    remove_operand_one(bit, Binary::BitAnd).map(|_| bit)
}

/// Removes `% modulus` from `sum` and from its summands, which leaves it congruent.
fn remove_modulo(sum: &Expression, modulus: &Expression) -> Expression {
    match sum.split() {
        (Kind::Binary(Binary::Modulo), [dividend, divisor]) if divisor == modulus => {
            dividend.clone()
        }
        (Kind::Binary(Binary::Add), [left, right]) => {
            let [left, right] = [left, right].map(|summand| remove_modulo(summand, modulus));
            create_binary(Binary::Add, left, right)
        }
        _ => sum.clone(),
    }
}

/// For a list comprehension, returns the condition that it has an item.
fn create_non_empty_test(items: &Expression) -> Option<Expression> {
    let clauses = match items.split() {
        (Kind::Comprehension(_), [_, clauses @ ..]) if is_new_list(items) => clauses,
        _ => return None,
    };
    if let [clause] = clauses
        && let Some((start, stop, 1..)) = get_range(&clause.operands[1])
    {
        return Some(match get_integer(&start) {
            Some(_) => create_comparison(Comparator::Greater, [stop.clone(), start]),
            None => create_comparison(Comparator::Less, [start, stop.clone()]),
        });
    }
    Some(Reduction::Any.reduce(create_constant(Literal::Bool(true)), clauses))
}
