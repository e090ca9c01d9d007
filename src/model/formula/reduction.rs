//! The associative operations that a formula writes as a large operator over a range.

use super::nodes::{create_binary, create_call, create_constant, create_node};
use crate::model::Literal;
use crate::model::ir::{BinaryOperator, CollectionType, Expression, ExpressionKind as Kind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reduction {
    /// The concatenation of lists.
    Concatenation,
    Minimum,
    Maximum,
    Sum,
    Product,
    Any,
    All,
}

impl Reduction {
    pub const ALL: [Self; 7] = [
        Self::Concatenation,
        Self::Minimum,
        Self::Maximum,
        Self::Sum,
        Self::Product,
        Self::Any,
        Self::All,
    ];

    fn get_function_name(self) -> Option<&'static str> {
        Some(match self {
            Self::Concatenation => return None,
            Self::Minimum => "min",
            Self::Maximum => "max",
            Self::Sum => "sum",
            Self::Product => "prod",
            Self::Any => "any",
            Self::All => "all",
        })
    }

    /// For a call of a reducing function, returns the reduction and the arguments.
    pub fn match_call(expression: &Expression) -> Option<(Self, &[Expression])> {
        let (name, arguments) = expression.get_call()?;
        let mut reductions = Self::ALL.into_iter();
        let reduction = reductions.find(|other| other.get_function_name() == Some(name))?;
        Some((reduction, arguments))
    }

    /// The inverse of [`Self::reduce`] for a reducing function: returns the reduction, the item and the clauses.
    pub fn match_generator(expression: &Expression) -> Option<(Self, &Expression, &[Expression])> {
        let (reduction, [argument]) = Self::match_call(expression)? else {
            return None;
        };
        match argument.split() {
            (Kind::Comprehension(CollectionType::Generator), [item, clauses @ ..]) => {
                Some((reduction, item, clauses))
            }
            _ => None,
        }
    }

    /// Returns its value over an empty range.
    pub fn get_identity(self) -> Expression {
        create_constant(match self {
            Self::Concatenation => return create_node(Kind::Collection(CollectionType::List), []),
            Self::Minimum => Literal::Float(f64::INFINITY),
            Self::Maximum => Literal::Float(f64::NEG_INFINITY),
            Self::Sum => Literal::Int(0),
            Self::Product => Literal::Int(1),
            Self::Any => Literal::Bool(false),
            Self::All => Literal::Bool(true),
        })
    }

    /// Applies it to `item` over the comprehension `clauses`.
    pub fn reduce(self, item: Expression, clauses: &[Expression]) -> Expression {
        let kind = Kind::Comprehension(CollectionType::Generator);
        let generator = create_node(kind, [&[item], clauses].concat());
        match self.get_function_name() {
            Some(name) => create_call(name, [generator]),
            None => generator,
        }
    }

    /// Applies it to `operands`, without those that equal its identity.
    pub fn combine(self, operands: impl IntoIterator<Item = Expression>) -> Expression {
        let identity = self.get_identity();
        let mut flattened = Vec::new();
        for operand in operands.into_iter().filter(|operand| *operand != identity) {
            match self.split_operands(&operand) {
                Some(inner) => flattened.extend_from_slice(inner),
                None => flattened.push(operand),
            }
        }
        let operator = match self {
            _ if flattened.len() < 2 => return flattened.pop().unwrap_or(identity),
            Self::Minimum => return create_call("min", flattened),
            Self::Maximum => return create_call("max", flattened),
            Self::Any => return create_node(Kind::Or, flattened),
            Self::All => return create_node(Kind::And, flattened),
            Self::Product => BinaryOperator::Multiply,
            Self::Sum | Self::Concatenation => BinaryOperator::Add,
        };
        (flattened.into_iter())
            .reduce(|left, right| create_binary(operator, left, right))
            .unwrap_or(identity)
    }

    /// The inverse of [`Self::combine`].
    pub fn split_operands(self, expression: &Expression) -> Option<&[Expression]> {
        match (self, &expression.kind) {
            (Self::Sum | Self::Concatenation, Kind::Binary(BinaryOperator::Add))
            | (Self::Product, Kind::Binary(BinaryOperator::Multiply))
            | (Self::Any, Kind::Or)
            | (Self::All, Kind::And) => Some(&expression.operands),
            (Self::Minimum | Self::Maximum, _) => {
                let (reduction, arguments) = Self::match_call(expression)?;
                let is_plain = arguments.len() > 1 && arguments.iter().all(is_plain_argument);
                (reduction == self && is_plain).then_some(arguments)
            }
            _ => None,
        }
    }
}

pub fn is_plain_argument(argument: &Expression) -> bool {
    !matches!(argument.kind, Kind::Keyword(_) | Kind::Starred)
}
