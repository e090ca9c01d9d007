//! Python's arithmetic on 64-bit integers and floats.

use super::{Fault, Result, Value};
use crate::model::Literal;
use crate::model::ir::BinaryOperator;

/// Every integer up to this magnitude is exact as a float.
const MAX_EXACT_FLOAT: u64 = 1 << 53;

/// Returns `None` if the result is not an integer, overflows or is an error.
#[inline(always)]
pub(super) fn compute_integers(operator: BinaryOperator, left: i64, right: i64) -> Option<i64> {
    match operator {
        BinaryOperator::Add => left.checked_add(right),
        BinaryOperator::Subtract => left.checked_sub(right),
        BinaryOperator::Multiply => left.checked_mul(right),
        BinaryOperator::Minimum => Some(left.min(right)),
        BinaryOperator::Maximum => Some(left.max(right)),
        BinaryOperator::BitAnd => Some(left & right),
        BinaryOperator::BitOr => Some(left | right),
        BinaryOperator::BitXor => Some(left ^ right),
        // A sum of residues is usually below the modulus, or below twice the modulus.
        BinaryOperator::Modulo if 0 <= left && left / 2 < right => {
            Some(left - std::hint::select_unpredictable(left < right, 0, right))
        }
        // Python rounds the quotient down, so the remainder has the sign of the divisor.
        BinaryOperator::Modulo => left.checked_rem(right).map(|remainder| {
            remainder
                + if is_truncated(remainder, right) {
                    right
                } else {
                    0
                }
        }),
        BinaryOperator::FloorDivide => {
            Some(left.checked_div(right)? - i64::from(is_truncated(left % right, right)))
        }
        BinaryOperator::ShiftLeft if left == 0 && right >= 0 => Some(0),
        BinaryOperator::ShiftLeft => left
            .checked_shl(u32::try_from(right).ok()?)
            .filter(|shifted| shifted >> right == left),
        BinaryOperator::ShiftRight => (right >= 0).then(|| left >> right.min(63)),
        BinaryOperator::Power if right > 0 && left.unsigned_abs() <= 1 => {
            Some(left.pow(2 - (right % 2) as u32))
        }
        BinaryOperator::Power => left.checked_pow(u32::try_from(right).ok()?),
        BinaryOperator::Divide => None,
    }
}

#[inline(always)]
fn is_truncated(remainder: i64, divisor: i64) -> bool {
    remainder != 0 && (remainder < 0) != (divisor < 0)
}

pub(super) fn to_float(value: Value) -> Option<f64> {
    match value {
        Value::Float(value) => Some(value),
        _ => value.to_integer().map(|value| value as f64),
    }
}

pub(super) fn create_float(value: f64) -> Result {
    if value.is_nan() {
        Err(Fault::new(
            "the result is not a real number, as in inf - inf or 0 * inf",
        ))
    } else {
        Ok(Value::Float(value))
    }
}

/// `value` must have no fractional part, or be meant to lose it.
pub(super) fn truncate_float(value: f64) -> Result {
    match value.abs() < -(i64::MIN as f64) {
        true => Ok(Value::Int(value as i64)),
        false => Err(Fault::overflow(format!("converting {value:?}"))),
    }
}

/// Returns `None` unless both operands are numbers. `operator` must not be `Minimum` or `Maximum`.
pub(super) fn compute_numbers(
    operator: BinaryOperator,
    left: Value,
    right: Value,
) -> Option<Result> {
    let (left_float, right_float) = (to_float(left)?, to_float(right)?);
    let is_division = matches!(
        operator,
        BinaryOperator::Divide | BinaryOperator::FloorDivide | BinaryOperator::Modulo
    );
    if is_division && right_float == 0.0
        || operator == BinaryOperator::Power && left_float == 0.0 && right_float < 0.0
    {
        return Some(Err(Fault::new("division by zero")));
    }
    let Some((left_integer, right_integer)) = left.to_integer().zip(right.to_integer()) else {
        return compute_floats(operator, left_float, right_float);
    };
    let is_bitwise = matches!(
        operator,
        BinaryOperator::BitAnd | BinaryOperator::BitOr | BinaryOperator::BitXor
    );
    let describe = || format!("{left_integer} {} {right_integer}", operator.get_symbol());
    Some(
        match (
            compute_integers(operator, left_integer, right_integer),
            operator,
        ) {
            (Some(result), _)
                if is_bitwise && matches!((left, right), (Value::Bool(_), Value::Bool(_))) =>
            {
                Ok(Value::Bool(result != 0))
            }
            (Some(result), _) => Ok(Value::Int(result)),
            (None, BinaryOperator::Divide)
                if left_integer
                    .unsigned_abs()
                    .max(right_integer.unsigned_abs())
                    > MAX_EXACT_FLOAT =>
            {
                Err(Fault::unsupported(format!(
                    "{}, on an integer of more than 53 bits,",
                    describe()
                )))
            }
            (None, BinaryOperator::Divide) => Ok(Value::Float(left_float / right_float)),
            (None, BinaryOperator::Power) if right_integer < 0 => {
                create_float(left_float.powf(right_float))
            }
            (None, BinaryOperator::ShiftLeft | BinaryOperator::ShiftRight) if right_integer < 0 => {
                Err(Fault::new(format!(
                    "{} has a negative shift count",
                    describe()
                )))
            }
            (None, _) => Err(Fault::overflow(describe())),
        },
    )
}

/// Returns `None` for a division by zero, and for any operator but `+`, `-`, `*` and `/`. The result may be NaN.
#[inline(always)]
pub(super) fn compute_basic_floats(operator: BinaryOperator, left: f64, right: f64) -> Option<f64> {
    match operator {
        BinaryOperator::Add => Some(left + right),
        BinaryOperator::Subtract => Some(left - right),
        BinaryOperator::Multiply => Some(left * right),
        BinaryOperator::Divide => (right != 0.0).then(|| left / right),
        _ => None,
    }
}

fn compute_floats(operator: BinaryOperator, left: f64, right: f64) -> Option<Result> {
    let is_remainder_truncated = || left % right != 0.0 && (left % right < 0.0) != (right < 0.0);
    Some(create_float(match operator {
        BinaryOperator::Modulo if left % right == 0.0 => 0f64.copysign(right),
        BinaryOperator::Modulo => left % right + if is_remainder_truncated() { right } else { 0.0 },
        BinaryOperator::FloorDivide => {
            let quotient = (left - left % right) / right - f64::from(is_remainder_truncated());
            (quotient.floor() + f64::from(quotient - quotient.floor() > 0.5)).copysign(left / right)
        }
        BinaryOperator::Power
            if left.is_finite() && right.is_finite() && left.powf(right).is_infinite() =>
        {
            return Some(Err(Fault::new(format!(
                "{left:?} ** {right:?} overflows a float"
            ))));
        }
        BinaryOperator::Power => left.powf(right),
        _ => compute_basic_floats(operator, left, right)?,
    }))
}

/// Computes an operation on two constants, if both are numbers and it succeeds.
pub fn fold_numbers(operator: BinaryOperator, left: &Literal, right: &Literal) -> Option<Literal> {
    let convert = |literal: &Literal| match *literal {
        Literal::Int(value) => Some(Value::Int(value)),
        Literal::Float(value) => Some(Value::Float(value)),
        _ => None,
    };
    match compute_numbers(operator, convert(left)?, convert(right)?)?.ok()? {
        Value::Int(value) => Some(Literal::Int(value)),
        Value::Float(value) => Some(Literal::Float(value)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_rounds_down_and_the_remainder_has_the_sign_of_the_divisor() {
        for left in -9..=9 {
            for right in (-4..=4).filter(|&right| right != 0) {
                let quotient = compute_integers(BinaryOperator::FloorDivide, left, right).unwrap();
                assert_eq!(quotient, (left as f64 / right as f64).floor() as i64);
                assert_eq!(
                    compute_integers(BinaryOperator::Modulo, left, right),
                    Some(left - quotient * right)
                );
            }
        }
    }

    #[test]
    fn overflow_has_no_result() {
        for (operator, left, right) in [
            (BinaryOperator::ShiftLeft, 1, 63),
            (BinaryOperator::ShiftLeft, 3, 64),
            (BinaryOperator::Power, 2, 63),
            (BinaryOperator::FloorDivide, i64::MIN, -1),
            (BinaryOperator::Add, i64::MAX, 1),
        ] {
            assert_eq!(
                compute_integers(operator, left, right),
                None,
                "{left} {operator:?} {right}"
            );
        }
        assert_eq!(
            compute_integers(BinaryOperator::ShiftLeft, -1, 63),
            Some(i64::MIN)
        );
    }
}
