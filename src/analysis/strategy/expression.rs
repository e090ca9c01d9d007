//! The expression language of rules: its parser and its evaluator.

use winnow::ascii::{float, space0};
use winnow::combinator::{Infix, Prefix, alt, delimited, expression, opt, preceded, separated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::take_while;

type ParseResult<T> = Result<T, EmptyError>;
type Operation = fn(f64, f64) -> f64;

/// How an operation treats a value of the form `aK + b`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OperationKind {
    Additive,
    Product,
    Quotient,
    /// The result is one of the operands, or its negation.
    Selection,
    Comparison,
}

/// A bound on a value `aK + b`, where a and b are integers and K is the size of one pile.
#[derive(Clone, Copy)]
pub(super) struct LinearBound {
    /// Whether a may be non-zero.
    pub depends_on_pile: bool,
    /// |a| and |b| are at most `max(magnitude, 1)`.
    pub magnitude: f64,
}

/// Up to this magnitude, an `f64` represents `aK + b` exactly for any pile size K.
const MAX_EXACT_MAGNITUDE: f64 = 1e6;

const COMPARISONS: [(&str, Operation); 6] = [
    ("<=", |a, b| f64::from(a <= b)),
    (">=", |a, b| f64::from(a >= b)),
    ("==", |a, b| f64::from(a == b)),
    ("!=", |a, b| f64::from(a != b)),
    ("<", |a, b| f64::from(a < b)),
    (">", |a, b| f64::from(a > b)),
];
pub(super) const FUNCTIONS: [&str; 3] = ["min", "max", "abs"];

#[derive(Clone)]
pub(super) enum Expression {
    Number(f64),
    /// An index into the `variables` given to `parse`.
    Variable(usize),
    Binary(OperationKind, Operation, Box<[Self; 2]>),
}

impl Expression {
    /// The error is a message for the user.
    pub fn parse(text: &str, variables: &[&str]) -> Result<Self, String> {
        match text.matches('(').count().cmp(&text.matches(')').count()) {
            std::cmp::Ordering::Less => return Err("a closing bracket has no opening one".into()),
            std::cmp::Ordering::Greater => return Err("a bracket is never closed".into()),
            std::cmp::Ordering::Equal => {}
        }
        let mut grammar = Grammar {
            variables,
            error_message: None,
        };
        let parsed = (|rest: &mut &str| grammar.parse_comparison(rest)).parse(text);
        match (
            parsed.map_err(|error| text[error.offset()..].trim()),
            grammar.error_message,
        ) {
            (_, Some(error_message)) => Err(error_message.into()),
            (Ok(expression), None) => Ok(expression),
            (Err(""), None) => Err("unexpected end of input".into()),
            (Err(rest), None) => Err(format!(
                "it cannot be read from {} on",
                crate::words::quoted(rest)
            )),
        }
    }

    /// A non-finite operand makes the result NaN, so that `min` or a comparison cannot hide a division by zero.
    pub fn evaluate(&self, variables: &[f64]) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Variable(index) => variables[*index],
            Self::Binary(_, operation, operands) => {
                match operands
                    .each_ref()
                    .map(|operand| operand.evaluate(variables))
                {
                    [a, b] if a.is_finite() && b.is_finite() => operation(a, b),
                    _ => f64::NAN,
                }
            }
        }
    }

    pub fn uses_variable(&self, variable: usize) -> bool {
        match self {
            Self::Number(_) => false,
            Self::Variable(index) => *index == variable,
            Self::Binary(.., operands) => operands
                .iter()
                .any(|operand| operand.uses_variable(variable)),
        }
    }

    /// Returns a K above which the order of any two values is constant, or `None` unless the expression is linear in K.
    pub fn get_stability_threshold(&self, variables: &[LinearBound]) -> Option<i64> {
        let mut max_magnitude = 0.0;
        self.compute_bound(variables, &mut max_magnitude)?;
        (max_magnitude <= MAX_EXACT_MAGNITUDE).then_some(2 * max_magnitude as i64)
    }

    /// Also raises `max_magnitude` to the magnitude of each subexpression.
    fn compute_bound(
        &self,
        variables: &[LinearBound],
        max_magnitude: &mut f64,
    ) -> Option<LinearBound> {
        let bound = match self {
            Self::Number(number) => LinearBound {
                depends_on_pile: false,
                magnitude: Some(number.abs()).filter(|number| number.fract() == 0.0)?,
            },
            Self::Variable(index) => variables[*index],
            Self::Binary(kind, _, operands) => {
                let a = operands[0].compute_bound(variables, max_magnitude)?;
                let b = operands[1].compute_bound(variables, max_magnitude)?;
                let depends_on_pile =
                    (a.depends_on_pile || b.depends_on_pile) && *kind != OperationKind::Comparison;
                let magnitude = match kind {
                    OperationKind::Additive => a.magnitude + b.magnitude,
                    OperationKind::Product if !(a.depends_on_pile && b.depends_on_pile) => {
                        a.magnitude * b.magnitude
                    }
                    OperationKind::Selection => a.magnitude.max(b.magnitude),
                    OperationKind::Comparison => 1.0,
                    OperationKind::Product | OperationKind::Quotient => return None,
                };
                LinearBound {
                    depends_on_pile,
                    magnitude,
                }
            }
        };
        *max_magnitude = max_magnitude.max(bound.magnitude);
        Some(bound)
    }

    fn combine(self, kind: OperationKind, operation: Operation, other: Self) -> Self {
        Self::Binary(kind, operation, Box::new([self, other]))
    }
}

struct Grammar<'a> {
    variables: &'a [&'a str],
    /// A message that is more specific than the offset of the parse error.
    error_message: Option<&'static str>,
}

fn match_symbol<'a>(text: &'static str) -> impl Parser<&'a str, &'a str, EmptyError> {
    delimited(space0, text, space0)
}

fn parse_comparator(rest: &mut &str) -> Option<Operation> {
    let is_next = |&(text, _): &(&'static str, Operation)| {
        opt(match_symbol(text))
            .parse_next(rest)
            .is_ok_and(|found| found.is_some())
    };
    COMPARISONS
        .into_iter()
        .find(is_next)
        .map(|(_, operation)| operation)
}

impl Grammar<'_> {
    fn parse_comparison(&mut self, rest: &mut &str) -> ParseResult<Expression> {
        let left = self.parse_arithmetic(rest)?;
        let Some(operation) = parse_comparator(rest) else {
            return Ok(left);
        };
        let right = self.parse_arithmetic(rest)?;
        if parse_comparator(rest).is_some() {
            return self
                .fail_with("comparisons do not chain; write a < b < c as (a < b) * (b < c)");
        }
        Ok(left.combine(OperationKind::Comparison, operation, right))
    }

    fn parse_arithmetic(&mut self, rest: &mut &str) -> ParseResult<Expression> {
        type Sign<'a> = Prefix<&'a str, Expression, EmptyError>;
        type Operator<'a> = Infix<&'a str, Expression, EmptyError>;
        expression(|rest: &mut &str| self.parse_operand(rest))
            .prefix(alt((
                match_symbol("-").value::<Sign>(Prefix(5, |_, a| {
                    Ok(Expression::Number(0.0).combine(OperationKind::Additive, |a, b| a - b, a))
                })),
                match_symbol("+").value::<Sign>(Prefix(5, |_, a| Ok(a))),
            )))
            .infix(alt((
                match_symbol("+").value::<Operator>(Infix::Left(1, |_, a, b| {
                    Ok(a.combine(OperationKind::Additive, |a, b| a + b, b))
                })),
                match_symbol("-").value::<Operator>(Infix::Left(1, |_, a, b| {
                    Ok(a.combine(OperationKind::Additive, |a, b| a - b, b))
                })),
                match_symbol("*").value::<Operator>(Infix::Left(3, |_, a, b| {
                    Ok(a.combine(OperationKind::Product, |a, b| a * b, b))
                })),
                match_symbol("/").value::<Operator>(Infix::Left(3, |_, a, b| {
                    Ok(a.combine(OperationKind::Quotient, |a, b| a / b, b))
                })),
            )))
            .parse_next(rest)
    }

    fn parse_operand(&mut self, rest: &mut &str) -> ParseResult<Expression> {
        if rest.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
            return float.map(Expression::Number).parse_next(rest);
        }
        let name = preceded(space0, take_while(0.., ('a'..='z', '_'))).parse_next(rest)?;
        if let Some(index) = self.variables.iter().position(|known| *known == name) {
            return Ok(Expression::Variable(index));
        }
        let argument_list = separated(
            1..,
            |rest: &mut &str| self.parse_comparison(rest),
            match_symbol(","),
        );
        let mut arguments: Vec<_> =
            delimited(match_symbol("("), argument_list, match_symbol(")")).parse_next(rest)?;
        let first = arguments.remove(0);
        match (name, arguments.is_empty()) {
            ("", true) => Ok(first),
            ("abs", true) => Ok(first.combine(
                OperationKind::Selection,
                |a, _| a.abs(),
                Expression::Number(0.0),
            )),
            ("min", false) => Ok(arguments.into_iter().fold(first, |minimum, next| {
                minimum.combine(OperationKind::Selection, f64::min, next)
            })),
            ("max", false) => Ok(arguments.into_iter().fold(first, |maximum, next| {
                maximum.combine(OperationKind::Selection, f64::max, next)
            })),
            _ => self.fail_with(
                "min and max take two or more values, and abs and a plain bracket take one",
            ),
        }
    }

    fn fail_with(&mut self, cause: &'static str) -> ParseResult<Expression> {
        self.error_message = Some(cause);
        Err(EmptyError)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Expression {
        Expression::parse(text, &["x"]).unwrap()
    }

    #[test]
    fn operators_have_the_usual_precedence() {
        assert_eq!(
            parse("1 + 2 * -x - max(x, 1, 7) / 2").evaluate(&[3.0]),
            -8.5
        );
        assert_eq!(parse("abs(1 - x) >= 1 + 1").evaluate(&[3.0]), 1.0);
    }

    #[test]
    fn a_division_by_zero_propagates_through_min() {
        assert!(parse("min(1, 1 / x)").evaluate(&[0.0]).is_nan());
    }

    #[test]
    fn only_linear_expressions_have_a_stability_threshold() {
        let bounds = [LinearBound {
            depends_on_pile: true,
            magnitude: 5.0,
        }];
        let thresholds = ["3 * x + 1", "x * x", "x / 2", "x + 0.5"]
            .map(|text| parse(text).get_stability_threshold(&bounds));
        assert_eq!(thresholds, [Some(32), None, None, None]);
    }
}
