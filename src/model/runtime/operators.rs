//! Unary and binary operators on any values. The interpreter has fast paths for integers.

use super::arithmetic::{compute_numbers, truncate_float};
use super::value::{MapType, SequenceType};
use super::{Fault, Heap, Result, Value};
use crate::model::ir::{BinaryOperator, UnaryOperator};

impl Heap {
    pub fn compute_unary(&mut self, operator: UnaryOperator, operand: Value) -> Result {
        let operand = self.resolve(operand);
        let negate = |value: i64| {
            value
                .checked_neg()
                .map(Value::Int)
                .ok_or_else(|| Fault::overflow(format!("-({value})")))
        };
        match (operator, operand, operand.to_integer()) {
            (UnaryOperator::Not, ..) => Ok(Value::Bool(!self.is_true(operand)?)),
            (UnaryOperator::ToBoolean, ..) => Ok(Value::Bool(self.is_true(operand)?)),
            (UnaryOperator::Negate, _, Some(value)) => negate(value),
            (UnaryOperator::Absolute, _, Some(value)) if value < 0 => negate(value),
            (UnaryOperator::Absolute | UnaryOperator::ToInteger, _, Some(value)) => {
                Ok(Value::Int(value))
            }
            (UnaryOperator::Invert, _, Some(value)) => Ok(Value::Int(!value)),
            (UnaryOperator::Negate, Value::Float(value), _) => Ok(Value::Float(-value)),
            (UnaryOperator::Absolute, Value::Float(value), _) => Ok(Value::Float(value.abs())),
            (UnaryOperator::ToInteger, Value::Float(value), _) => truncate_float(value),
            (UnaryOperator::ToInteger, Value::Char(digit @ '0'..='9'), _) => {
                Ok(Value::Int(i64::from(digit as u8 - b'0')))
            }
            (UnaryOperator::ToInteger, ..) => self.parse_integer(operand, 10),
            _ => Err(self.create_type_fault("a number", operand)),
        }
    }

    pub(super) fn parse_integer(&self, text: Value, radix: u32) -> Result {
        (i64::from_str_radix(self.get_text(text)?.trim_ascii(), radix).map(Value::Int)).map_err(
            |_| {
                Fault::new(format!(
                    "int() cannot read {} as an integer of up to 64 bits",
                    self.describe(text)
                ))
            },
        )
    }

    pub fn compute_binary(
        &mut self,
        operator: BinaryOperator,
        left: Value,
        right: Value,
    ) -> Result {
        let (left, right) = (self.resolve(left), self.resolve(right));
        match operator {
            // On a tie, Python's min and max return the first argument.
            BinaryOperator::Minimum => {
                return Ok(if self.compare(right, left)?.is_lt() {
                    right
                } else {
                    left
                });
            }
            BinaryOperator::Maximum => {
                return Ok(if self.compare(right, left)?.is_gt() {
                    right
                } else {
                    left
                });
            }
            _ => {}
        }
        if let Some(result) = compute_numbers(operator, left, right) {
            return result;
        }
        let get_sequence = |value| {
            self.get_sequence(value)
                .filter(|(sequence_type, _)| *sequence_type != SequenceType::Range)
        };
        let (sequence_type, items) = match (operator, get_sequence(&left), get_sequence(&right)) {
            (
                BinaryOperator::Add,
                Some((left_type, left_items)),
                Some((right_type, right_items)),
            ) if left_type == right_type => {
                self.check_capacity(left_items.len() + right_items.len())?;
                (left_type, [left_items, right_items].concat())
            }
            (BinaryOperator::Multiply, Some((sequence_type, items)), None) => {
                (sequence_type, self.repeat_items(items, right)?)
            }
            (BinaryOperator::Multiply, None, Some((sequence_type, items))) => {
                (sequence_type, self.repeat_items(items, left)?)
            }
            _ => return self.combine_sets(operator, left, right),
        };
        self.create_sequence(sequence_type, items)
    }

    fn repeat_items(&self, items: &[Value], count: Value) -> Result<Vec<Value>> {
        let count = usize::try_from(self.get_integer(count)?.max(0)).unwrap_or(usize::MAX);
        self.check_capacity(items.len().saturating_mul(count))?;
        Ok(if items.is_empty() {
            Vec::new()
        } else {
            items.repeat(count)
        })
    }

    fn combine_sets(&mut self, operator: BinaryOperator, left: Value, right: Value) -> Result {
        let get_set = |value| {
            self.get_map(value)
                .filter(|(map_type, _)| map_type.is_set())
        };
        let fault = || self.create_operand_fault(operator.get_symbol(), left, right);
        let ((map_type, left_entries), (_, right_entries)) =
            get_set(left).zip(get_set(right)).ok_or_else(fault)?;
        // Whether the result has the items that are only in `left`, in both, and only in `right`.
        let (keeps_left, keeps_both, keeps_right) = match operator {
            BinaryOperator::BitOr => (true, true, true),
            BinaryOperator::BitAnd => (false, true, false),
            BinaryOperator::BitXor => (true, false, true),
            BinaryOperator::Subtract => (true, false, false),
            _ => return Err(fault()),
        };
        let mut items = Vec::new();
        for &key in left_entries.keys() {
            let is_kept = if self.find_entry(right, key)?.is_some() {
                keeps_both
            } else {
                keeps_left
            };
            items.extend(is_kept.then_some((key, Value::None)));
        }
        for &key in right_entries.keys().filter(|_| keeps_right) {
            items.extend(
                self.find_entry(left, key)?
                    .is_none()
                    .then_some((key, Value::None)),
            );
        }
        self.create_map(map_type, items)
    }

    /// Performs an augmented assignment on a mutable collection. Returns `false` if `target` is not one.
    pub(super) fn update_in_place(
        &mut self,
        operator: BinaryOperator,
        target: Value,
        right: Value,
    ) -> Result<bool> {
        let (target, right) = (self.resolve(target), self.resolve(right));
        let is_list = self
            .get_sequence(&target)
            .is_some_and(|(sequence_type, _)| sequence_type.is_mutable());
        if !is_list && !matches!(self.get_map(target), Some((MapType::Set, _))) {
            return Ok(false);
        }
        self.has_side_effect = true;
        if is_list && operator == BinaryOperator::Add {
            return self.extend_list(target, right).map(|()| true);
        }
        if let (Value::Object(handle), Value::Object(result)) =
            (target, self.compute_binary(operator, target, right)?)
        {
            self.objects.swap(handle, result);
        }
        Ok(true)
    }

    pub(super) fn extend_list(&mut self, list: Value, iterable: Value) -> Result<()> {
        let items = self.list_items(&iterable, false)?.into_owned();
        self.note_growth(items.len())?;
        self.get_list_mut(list)?.extend(items);
        Ok(())
    }
}
