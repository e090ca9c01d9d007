//! The ways in which a program's arguments may encode a state, and whose turn it is.

use serde_json::Value;

use super::reference::{ReferenceState, ReferenceTable};
use crate::check::trace::Record;
use crate::game::Side;

/// How an argument `a` gives one coordinate of a state, in a row of `n` piles.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Encoding {
    Identity,
    /// `a + 1`: the last pile that is gone.
    PlusOne,
    /// `a − 1`: counted from 1, or one past the end.
    MinusOne,
    /// `n − a`: the number of piles that remain.
    RemainingCount,
    /// `n − 1 − a`: counted from the far end.
    Mirrored,
    /// `a / 2`: the longest move, 2M.
    Doubled,
    /// The first coordinate `+ a − 1`.
    Length,
    /// The first coordinate `+ a`.
    Offset,
    /// `a` is the list of remaining piles, and the coordinate is the index of its first or last element.
    SliceStart,
    SliceLast,
}

use Encoding::{
    Doubled, Identity, Length, MinusOne, Mirrored, Offset, PlusOne, RemainingCount, SliceLast,
    SliceStart,
};

const START_ENCODINGS: &[Encoding] = &[
    Identity,
    PlusOne,
    MinusOne,
    RemainingCount,
    Mirrored,
    SliceStart,
];
const END_ENCODINGS: &[Encoding] = &[
    Identity, MinusOne, PlusOne, Mirrored, Length, Offset, SliceLast,
];
/// For a coordinate that is not an index, and so cannot be relative to the row or to the first coordinate.
const LIMIT_ENCODINGS: &[Encoding] = &[Identity, Doubled];

#[derive(Clone, Copy, Debug)]
struct Coordinate {
    slot: usize,
    encoding: Encoding,
}

impl Coordinate {
    fn decode(self, record: &Record, piles: &[i64], first: i64) -> Option<i64> {
        let pile_count = piles.len() as i64;
        let get_argument = || {
            record
                .get_integer(self.slot)
                .filter(|value| value.abs() < 1 << 32)
        };
        let find_slice = || {
            let slice = record.get_argument(self.slot)?.as_array()?;
            let is_at = |&start: &usize| {
                slice
                    .iter()
                    .zip(&piles[start..])
                    .all(|(element, pile)| element == pile)
            };
            let start = (0..=piles.len().checked_sub(slice.len())?).rfind(is_at)?;
            Some((start as i64, (start + slice.len()) as i64 - 1))
        };
        Some(match self.encoding {
            Identity => get_argument()?,
            PlusOne => get_argument()? + 1,
            MinusOne => get_argument()? - 1,
            RemainingCount => pile_count - get_argument()?,
            Mirrored => pile_count - 1 - get_argument()?,
            Doubled => get_argument().filter(|limit| limit % 2 == 0)? / 2,
            Length => first + get_argument()? - 1,
            Offset => first + get_argument()?,
            SliceStart => find_slice()?.0,
            SliceLast => find_slice()?.1,
        })
    }
}

/// One coordinate for each argument of the game's own `dp`.
#[derive(Clone, Debug)]
pub struct ArgumentMapping(Vec<Coordinate>);

impl ArgumentMapping {
    /// Returns every way to read `slots` as a state of `reference`, the simplest first.
    pub(super) fn list_all(slots: &[usize], reference: &ReferenceTable) -> Vec<Self> {
        let list_coordinates = |encodings: &'static [Encoding]| {
            encodings
                .iter()
                .flat_map(|&encoding| slots.iter().map(move |&slot| Coordinate { slot, encoding }))
        };
        if reference.problem.about().axes.len() == 1 {
            return list_coordinates(START_ENCODINGS)
                .map(|only| Self(vec![only]))
                .collect();
        }
        let second_encodings = if reference.is_second_coordinate_an_index() {
            END_ENCODINGS
        } else {
            LIMIT_ENCODINGS
        };
        list_coordinates(START_ENCODINGS)
            .flat_map(|first| list_coordinates(second_encodings).map(move |second| [first, second]))
            .filter(|[first, second]| (first.slot == second.slot) == (second.encoding == SliceLast))
            .map(|pair| Self(pair.into()))
            .collect()
    }

    pub(super) fn is_identity(&self) -> bool {
        self.0
            .iter()
            .all(|coordinate| coordinate.encoding == Identity)
    }

    pub fn list_slots(&self) -> Vec<usize> {
        self.0.iter().map(|coordinate| coordinate.slot).collect()
    }

    pub fn find_state<'a>(
        &self,
        record: &Record,
        reference: &'a ReferenceTable,
    ) -> Option<&'a ReferenceState> {
        let piles = reference.problem.piles();
        let first = self.0[0].decode(record, piles, 0)?;
        let second = self
            .0
            .get(1)
            .map_or(Some(0), |second| second.decode(record, piles, first))?;
        reference.get_by_coordinates(first, second)
    }

    /// Returns `record` with the arguments that encode `target`, if integers can do that.
    pub fn encode_state(
        &self,
        record: &Record,
        reference: &ReferenceTable,
        target: &ReferenceState,
    ) -> Option<Record> {
        let piles = reference.problem.piles();
        let mut encoded = record.clone();
        let coordinates = [target.state.0 as i64, target.state.1 as i64];
        for (coordinate, expected) in self.0.iter().zip(coordinates) {
            record.get_integer(coordinate.slot)?;
            (-1..=2 * (piles.len() as i64 + 1).max(expected)).find(|&argument| {
                encoded.arguments[coordinate.slot].1 = argument.into();
                coordinate.decode(&encoded, piles, coordinates[0]) == Some(expected)
            })?;
        }
        Some(encoded)
    }
}

/// How a program knows whose turn it is.
#[derive(Clone, Debug, PartialEq)]
pub enum TurnEncoding {
    /// It need not know, because its values are the current player's.
    Absent,
    /// This slot has the first value on the first player's turn, and otherwise the second.
    Flag(usize, [Value; 2]),
    /// This slot counts the turns, and has this parity on the first player's.
    Counter(usize, i64),
    /// The first player's function, and the second player's.
    Function([String; 2]),
    /// By something that the trace does not show, such as a global variable.
    Depth,
}

impl TurnEncoding {
    /// `slots` pairs each candidate slot with its first distinct values.
    pub(super) fn list_all(slots: &[(usize, Vec<&Value>)], records: &[Record]) -> Vec<Self> {
        let mut encodings = vec![Self::Absent];
        for (slot, values) in slots {
            match values[..] {
                [a, b] => encodings
                    .extend([[a, b], [b, a]].map(|pair| Self::Flag(*slot, pair.map(Value::clone)))),
                // A flag that the program fails to flip has only its first value.
                [Value::Bool(flag)] => {
                    encodings.push(Self::Flag(*slot, [(*flag).into(), (!flag).into()]))
                }
                [_] => {}
                _ if values.iter().all(|value| value.is_i64()) => {
                    encodings.extend([0, 1].map(|parity| Self::Counter(*slot, parity)))
                }
                _ => {}
            }
        }
        if let Some(first) = records.first().filter(|first| !first.is_cell()) {
            encodings.push(
                match records.iter().find(|other| other.name != first.name) {
                    Some(second) => Self::Function([first.name.clone(), second.name.clone()]),
                    None => Self::Depth,
                },
            );
        }
        encodings
    }

    pub fn get_slot(&self) -> Option<usize> {
        match *self {
            Self::Flag(slot, _) | Self::Counter(slot, _) => Some(slot),
            Self::Absent | Self::Function(_) | Self::Depth => None,
        }
    }

    /// Changes `record` so that it is the turn of `mover`, where a flag or a function's name says that.
    pub fn encode_mover(&self, record: &mut Record, mover: Side) {
        match self {
            Self::Flag(slot, values) => {
                if let Some((_, flag)) = record.arguments.get_mut(*slot) {
                    flag.clone_from(&values[mover.index()]);
                }
            }
            Self::Function(names) => record.name.clone_from(&names[mover.index()]),
            _ => {}
        }
    }

    pub fn find_mover(&self, record: &Record, depth: usize) -> Option<Side> {
        Some(Side::after(match self {
            Self::Absent | Self::Depth => depth,
            Self::Function(names) => names.iter().position(|name| *name == record.name)?,
            Self::Flag(slot, values) => values
                .iter()
                .position(|value| Some(value) == record.get_argument(*slot))?,
            Self::Counter(slot, parity) => {
                (record.get_integer(*slot)? ^ parity).rem_euclid(2) as usize
            }
        }))
    }
}
