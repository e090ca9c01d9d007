//! Constructors and queries for the expressions of a formula.

use crate::model::Literal;
use crate::model::ir::{
    BinaryOperator, CollectionType, Comparator, Expression, ExpressionKind as Kind, Name,
};

/// Separates a bound variable's name from its nesting depth, so that substitution never captures a name.
pub const DEPTH_SEPARATOR: char = '#';

pub fn create_node(kind: Kind, operands: impl Into<Vec<Expression>>) -> Expression {
    Expression::new(0, kind, operands.into())
}

pub fn create_constant(literal: Literal) -> Expression {
    Expression::from_literal(0, literal)
}

pub fn create_integer(value: i64) -> Expression {
    create_constant(Literal::Int(value))
}

pub fn create_binary(operator: BinaryOperator, left: Expression, right: Expression) -> Expression {
    create_node(Kind::Binary(operator), [left, right])
}

pub fn create_comparison(comparator: Comparator, operands: [Expression; 2]) -> Expression {
    create_node(Kind::Compare(vec![comparator]), operands)
}

pub fn create_call(name: &str, arguments: impl IntoIterator<Item = Expression>) -> Expression {
    Expression::create_call(Expression::from_name(0, name), arguments)
}

pub fn get_integer(expression: &Expression) -> Option<i64> {
    match expression.to_literal()? {
        Literal::Int(value) => Some(value),
        _ => None,
    }
}

pub fn get_boolean(expression: &Expression) -> Option<bool> {
    match expression.kind {
        Kind::Constant(Literal::Bool(value)) => Some(value),
        _ => None,
    }
}

/// For a call of `range` with a constant step, returns its start, stop and step.
pub fn get_range(iterable: &Expression) -> Option<(Expression, &Expression, i64)> {
    match iterable.get_call()? {
        ("range", [stop]) => Some((create_integer(0), stop, 1)),
        ("range", [start, stop]) => Some((start.clone(), stop, 1)),
        ("range", [start, stop, step]) => Some((start.clone(), stop, get_integer(step)?)),
        _ => None,
    }
}

/// Returns the operands of an `and`, or else `condition` alone.
pub fn list_conjuncts(condition: &Expression) -> &[Expression] {
    match condition.split() {
        (Kind::And, conjuncts) => conjuncts,
        _ => std::slice::from_ref(condition),
    }
}

/// Whether `expression` creates a list. A generator stands for the items that a loop appends.
pub fn is_new_list(expression: &Expression) -> bool {
    match expression.split() {
        (Kind::Collection(CollectionType::List), _)
        | (Kind::Comprehension(CollectionType::List | CollectionType::Generator), _) => true,
        (Kind::Binary(BinaryOperator::Add), operands) => operands.iter().any(is_new_list),
        (Kind::Conditional, [_, branches @ ..]) => branches.iter().all(is_new_list),
        _ => false,
    }
}

pub fn contains(expression: &Expression, part: &Expression) -> bool {
    expression.walk().any(|other| other == part)
}

/// For a call of a method, returns the receiver, the method's name and the arguments.
pub fn get_method_call(expression: &Expression) -> Option<(&Expression, &Name, &[Expression])> {
    let (Kind::Call(_), [callee, arguments @ ..]) = expression.split() else {
        return None;
    };
    match callee.split() {
        (Kind::Attribute(method), [receiver]) => Some((receiver, method, arguments)),
        _ => None,
    }
}

/// Returns the left operand if `expression` applies `operator` to it and to 1.
pub fn remove_operand_one(
    expression: &Expression,
    operator: BinaryOperator,
) -> Option<&Expression> {
    match expression.split() {
        (Kind::Binary(other), [left, right]) if *other == operator => {
            (get_integer(right) == Some(1)).then_some(left)
        }
        _ => None,
    }
}
