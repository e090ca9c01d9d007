//! A Python value outside the evaluator: an input, a state's argument or a result.

use std::cmp::Ordering;
use std::fmt;

use serde::{Serialize, Serializer};

use crate::words::{abridged, is_unprintable};

/// A value that a model reads or returns. It displays as Python source.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// `None`, which is `null` in JSON.
    None,
    /// `True` or `False`.
    Bool(bool),
    /// An integer of up to 64 bits.
    Int(i64),
    /// A float, which may be infinite but is never NaN.
    Float(f64),
    /// A string.
    Str(String),
    /// A list.
    List(Vec<Literal>),
    /// A tuple.
    Tuple(Vec<Literal>),
    /// A set or a frozenset.
    Set(Vec<Literal>),
    /// The keys and values of a dict, in insertion order.
    Dict(Vec<(Literal, Literal)>),
}

impl Literal {
    /// Whether it is `inf` or `-inf`, which as a result means that there is no solution.
    pub fn is_infinite(&self) -> bool {
        matches!(self, Self::Float(value) if value.is_infinite())
    }

    /// Whether it is a float that a lesson shows with fewer digits than it has.
    pub(crate) fn is_rounded(&self) -> bool {
        matches!(*self, Self::Float(value) if value.is_finite() && format_float(value).parse() != Ok(value))
    }

    /// Returns the items of a list, a tuple or a set.
    pub fn get_items(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => Some(items),
            _ => None,
        }
    }

    /// Returns the value of an integer or a boolean.
    pub(crate) fn to_integer(&self) -> Option<i64> {
        match *self {
            Self::Bool(value) => Some(value.into()),
            Self::Int(value) => Some(value),
            _ => None,
        }
    }

    /// A total order that agrees with Python's wherever Python can compare the two.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let get_rank = |literal: &Self| match literal {
            Self::None => 0,
            Self::Bool(_) | Self::Int(_) | Self::Float(_) => 1,
            Self::Str(_) => 2,
            Self::List(_) | Self::Tuple(_) | Self::Set(_) => 3,
            Self::Dict(_) => 4,
        };
        match (self, other, self.to_integer(), other.to_integer()) {
            (_, _, Some(left), Some(right)) => left.cmp(&right),
            (_, Self::Float(right), Some(left), _) => compare_integer_to_float(left, *right),
            (Self::Float(_), _, _, Some(_)) => other.compare(self).reverse(),
            (Self::Float(left), Self::Float(right), ..) => (left + 0.0).total_cmp(&(right + 0.0)),
            (Self::Str(left), Self::Str(right), ..) => left.cmp(right),
            (Self::Dict(_), Self::Dict(_), ..) => self.to_string().cmp(&other.to_string()),
            _ => match self.get_items().zip(other.get_items()) {
                Some((left, right)) => (left.iter().zip(right))
                    .map(|(left, right)| left.compare(right))
                    .find(|ordering| ordering.is_ne())
                    .unwrap_or(left.len().cmp(&right.len())),
                None => get_rank(self).cmp(&get_rank(other)),
            },
        }
    }

    /// Formats it for a figure or a sentence: with `∞` and a true minus sign, and with long values abridged.
    pub fn format_abridged(&self) -> String {
        const MAX_ITEMS: usize = 12;
        const MAX_CHARACTERS: usize = 32;
        let join = |items: &[Self]| abridged(items, MAX_ITEMS, Self::format_abridged);
        match self {
            Self::Int(value) => crate::words::number(*value),
            Self::Float(value) => format_float(*value).replace('-', "−"),
            Self::Str(text) if text.chars().count() > MAX_CHARACTERS => {
                let start: String = text.chars().take(MAX_CHARACTERS - 1).collect();
                Self::Str(start + "…").to_string()
            }
            Self::List(items) => format!("[{}]", join(items)),
            Self::Tuple(items) if items.len() == 1 => format!("({},)", join(items)),
            Self::Tuple(items) => format!("({})", join(items)),
            Self::Set(items) => format!("{{{}}}", join(items)),
            Self::Dict(entries) => {
                let format_entry = |(key, value): &(Self, Self)| {
                    format!("{}: {}", key.format_abridged(), value.format_abridged())
                };
                format!("{{{}}}", abridged(entries, MAX_ITEMS, format_entry))
            }
            Self::None | Self::Bool(_) | Self::Str(_) => self.to_string(),
        }
    }
}

/// Rounds to six significant digits.
fn format_float(value: f64) -> String {
    match format!("{value:.5e}").parse::<f64>() {
        Ok(rounded) if rounded.is_finite() => format!("{rounded:?}"),
        _ if value > 0.0 => "∞".into(),
        _ => "-∞".into(),
    }
}

/// Compares exactly, as Python does, where converting `integer` to a float would round it.
#[inline]
pub(crate) fn compare_integer_to_float(integer: i64, float: f64) -> Ordering {
    // Rounding is monotonic, so only a tie can be wrong, and `float` is then a whole number.
    match (integer as f64).partial_cmp(&float) {
        Some(ordering) if ordering.is_ne() => ordering,
        _ => i128::from(integer).cmp(&(float as i128)),
    }
}

impl fmt::Display for Literal {
    fn fmt(&self, output: &mut fmt::Formatter) -> fmt::Result {
        let join = |items: &[Self]| abridged(items, usize::MAX, Self::to_string);
        match self {
            Self::None => output.write_str("None"),
            Self::Bool(value) => output.write_str(if *value { "True" } else { "False" }),
            Self::Int(value) => write!(output, "{value}"),
            Self::Float(value) => write!(output, "{value:?}"),
            Self::Str(text) => {
                output.write_str("\"")?;
                for character in text.chars() {
                    match character {
                        '"' | '\\' => write!(output, "\\{character}")?,
                        '\n' => output.write_str("\\n")?,
                        _ if is_unprintable(character) => {
                            write!(output, "\\u{:04x}", u32::from(character))?;
                        }
                        _ => write!(output, "{character}")?,
                    }
                }
                output.write_str("\"")
            }
            Self::List(items) => write!(output, "[{}]", join(items)),
            Self::Tuple(items) if items.len() == 1 => write!(output, "({},)", items[0]),
            Self::Tuple(items) => write!(output, "({})", join(items)),
            Self::Set(items) if items.is_empty() => output.write_str("set()"),
            Self::Set(items) => write!(output, "{{{}}}", join(items)),
            Self::Dict(entries) => {
                let format_entry = |(key, value): &(Self, Self)| format!("{key}: {value}");
                write!(
                    output,
                    "{{{}}}",
                    abridged(entries, usize::MAX, format_entry)
                )
            }
        }
    }
}

/// An infinite float becomes `null`, and a key that is not a string becomes its Python source.
impl Serialize for Literal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Int(value) => serializer.serialize_i64(*value),
            Self::Float(value) if value.is_finite() => serializer.serialize_f64(*value),
            Self::None | Self::Float(_) => serializer.serialize_none(),
            Self::Str(text) => serializer.serialize_str(text),
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => {
                serializer.collect_seq(items)
            }
            Self::Dict(entries) => {
                serializer.collect_map(entries.iter().map(|(key, value)| match key {
                    Self::Str(text) => (text.clone(), value),
                    _ => (key.to_string(), value),
                }))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_and_floats_compare_exactly() {
        let above_precision = (1 << 53) + 1;
        for (integer, float, expected) in [
            (above_precision, 2f64.powi(53), Ordering::Greater),
            (2, 2.0, Ordering::Equal),
            (-2, -2.5, Ordering::Greater),
            (0, 0.5, Ordering::Less),
            (i64::MAX, f64::INFINITY, Ordering::Less),
            (i64::MIN, f64::NEG_INFINITY, Ordering::Greater),
        ] {
            assert_eq!(
                compare_integer_to_float(integer, float),
                expected,
                "{integer}, {float}"
            );
        }
    }

    #[test]
    fn formatted_text_has_no_control_characters() {
        let literal = Literal::Tuple(vec![Literal::Str("a\u{3}\"\n".into())]);
        assert_eq!(literal.format_abridged(), r#"("a\u0003\"\n",)"#);
    }

    #[test]
    fn figures_show_infinity_and_rounded_floats() {
        let values = [f64::NEG_INFINITY, 0.1 + 0.2, 2.0].map(Literal::Float);
        assert_eq!(
            Literal::List(values.into()).format_abridged(),
            "[−∞, 0.3, 2.0]"
        );
    }
}
