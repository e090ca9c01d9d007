//! What the value that a program computes for a state may mean.

use serde::Serialize;
use serde_json::Value;

use super::reference::ReferenceState;
use crate::check::AnswerFormat;
use crate::check::trace::Record;
use crate::game::Side;

/// The player whom a value is about.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Perspective {
    Mover,
    Opponent,
    First,
    Second,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Total,
    Lead,
    /// That player's total, and then the other's.
    Pair,
    WinsOrTies,
    Wins,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ValueMeaning {
    pub perspective: Perspective,
    pub measure: Measure,
    /// The slots that hold the score so far, each with the sign with which the value includes it.
    pub accumulators: Vec<(usize, i64)>,
}

impl ValueMeaning {
    /// Returns every meaning that values like `example` can have, the simplest first.
    pub(super) fn list_all(example: &Value, knows_turn: bool, spare_slots: &[usize]) -> Vec<Self> {
        let measures: &[_] = match example {
            Value::Array(_) => &[Measure::Pair],
            Value::Bool(_) => &[Measure::WinsOrTies, Measure::Wins],
            _ => &[Measure::Total, Measure::Lead],
        };
        let perspectives = match knows_turn {
            true => [Perspective::First, Perspective::Second],
            false => [Perspective::Mover, Perspective::Opponent],
        };
        // Who wins depends on the score so far, so a boolean needs an accumulator.
        let mut accumulator_sets = Vec::from_iter((!example.is_boolean()).then(Vec::new));
        accumulator_sets.extend(
            spare_slots
                .iter()
                .flat_map(|&slot| [vec![(slot, 1)], vec![(slot, -1)]]),
        );
        for &own in spare_slots {
            let others = spare_slots.iter().filter(|&&other| other != own);
            accumulator_sets.extend(others.map(|&other| vec![(own, 1), (other, -1)]));
        }
        let mut meanings = Vec::new();
        for accumulators in accumulator_sets {
            for perspective in perspectives {
                meanings.extend(measures.iter().map(|&measure| Self {
                    perspective,
                    measure,
                    accumulators: accumulators.clone(),
                }));
            }
        }
        meanings
    }

    pub(super) fn has_usual_perspective(&self) -> bool {
        matches!(self.perspective, Perspective::Mover | Perspective::First)
    }

    /// Whether the value of the initial state is, unchanged, an answer in `format`.
    pub(super) fn matches_format(&self, format: AnswerFormat) -> bool {
        match self.measure {
            Measure::Total | Measure::Pair => format == AnswerFormat::Total,
            Measure::Lead => format == AnswerFormat::Lead,
            Measure::WinsOrTies | Measure::Wins => true,
        }
    }

    /// Whether the score so far, if there is one, grows by `gain` from the first of `calls` to the second.
    pub(super) fn accumulates_gain(&self, calls: [&Record; 2], mover: Side, gain: i64) -> bool {
        let [Some(before), Some(after)] = calls.map(|call| self.read_accumulators(call)) else {
            return false;
        };
        let sign = self.get_sign(mover);
        match self.measure {
            _ if self.accumulators.is_empty() => true,
            Measure::Total => after == before + sign.max(0) * gain,
            _ => -self.get_sign(mover.other()) * after == sign * before + gain,
        }
    }

    /// Returns the factor that converts between the mover's lead and the lead from this perspective.
    fn get_sign(&self, mover: Side) -> i64 {
        match self.perspective {
            Perspective::Mover => 1,
            Perspective::Opponent => -1,
            Perspective::First => mover.lead(1),
            Perspective::Second => -mover.lead(1),
        }
    }

    fn read_accumulators(&self, record: &Record) -> Option<i64> {
        let read_term =
            |&(slot, sign): &(usize, i64)| Some(sign * read_score(record.get_argument(slot)?)?);
        self.accumulators.iter().map(read_term).sum()
    }

    /// Returns the value that `record` should have.
    pub(super) fn compute_expected(
        &self,
        record: &Record,
        state: &ReferenceState,
        mover: Side,
    ) -> Option<Value> {
        let lead = self.get_sign(mover) * state.lead;
        let total = (state.stones + lead) / 2;
        let accumulated = self.read_accumulators(record)?;
        Some(match self.measure {
            Measure::Total => (accumulated + total).into(),
            Measure::Lead => (accumulated + lead).into(),
            Measure::Pair => {
                // `accumulated` is this player's score so far minus the other's.
                let own = self
                    .accumulators
                    .first()
                    .map_or(Some(0), |&(slot, _)| record.get_integer(slot))?;
                [own + total, own - accumulated + state.stones - total].into()
            }
            Measure::WinsOrTies => (accumulated + lead >= 0).into(),
            Measure::Wins => (accumulated + lead > 0).into(),
        })
    }

    /// Returns the mover's lead on `stones` stones, if the value of `record` times `sign` were correct.
    pub(super) fn decode_lead(
        &self,
        record: &Record,
        sign: i64,
        stones: i64,
        mover: Side,
    ) -> Option<i64> {
        let value = sign * read_score(&record.value)? - self.read_accumulators(record)?;
        let lead = if self.measure == Measure::Total {
            2 * value - stones
        } else {
            value
        };
        Some(self.get_sign(mover) * lead)
    }
}

/// Returns a number, or the difference of a pair.
pub(super) fn read_score(value: &Value) -> Option<i64> {
    match value.as_array().map(Vec::as_slice) {
        Some([own, other]) => Some(read_integer(own)? - read_integer(other)?),
        _ => read_integer(value),
    }
}

/// Returns an integer that is small enough to add to others. The program may have computed it as a float.
pub(super) fn read_integer(value: &Value) -> Option<i64> {
    let number = value
        .as_f64()
        .filter(|number| number.fract() == 0.0 && number.abs() < 1e15)?;
    Some(number as i64)
}

pub fn is_same_value(actual: &Value, expected: &Value) -> bool {
    actual == expected
        || read_integer(actual).is_some() && read_integer(actual) == read_integer(expected)
}
