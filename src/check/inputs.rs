//! The inputs that a program is tried on. They are the same in every run.

use super::Constraints;
use crate::analysis::RowGenerator;

/// On longer rows, a program without a memo would be slow on every one.
pub(super) const MAX_SHORT_LENGTH: usize = 12;

/// Returns every row of up to `max_length` piles of the three values nearest to 0, shortest first.
pub(super) fn list_smallest_rows(
    constraints: &Constraints,
    max_length: u32,
) -> impl Iterator<Item = Vec<i64>> {
    let values: Vec<i64> = [0, 1, -1, 2, 3]
        .into_iter()
        .filter(|value| constraints.pile_range.contains(value))
        .take(3)
        .collect();
    let create_row = move |length: u32, number: usize| {
        (0..length)
            .rev()
            .map(|digit| values[number / 3usize.pow(digit) % 3])
            .collect::<Vec<_>>()
    };
    (1..=max_length)
        .flat_map(|length| (0..3usize.pow(length)).map(move |number| (length, number)))
        .map(move |(length, number)| create_row(length, number))
        .filter(|piles| constraints.allows(piles))
}

pub(super) struct InputGenerator<'a> {
    constraints: &'a Constraints,
    generator: RowGenerator,
}

impl<'a> InputGenerator<'a> {
    pub fn new(constraints: &'a Constraints, seed: u64) -> Self {
        Self {
            constraints,
            generator: RowGenerator::new(seed),
        }
    }

    pub fn generate_row(&mut self, length: usize, max_magnitude: i64) -> Vec<i64> {
        let allowed = &self.constraints.pile_range;
        let range = (-max_magnitude).max(*allowed.start())..=max_magnitude.min(*allowed.end());
        let piles = self.generator.generate_row(length, range);
        self.constraints.clamp_row(piles)
    }

    /// An endless series. Small piles give the close games in which a wrong lead changes the winner.
    pub fn generate_short_rows(mut self) -> impl Iterator<Item = Vec<i64>> {
        let magnitudes = [3, 9, 100, 5, i64::MAX].into_iter().cycle();
        magnitudes
            .zip((2..=MAX_SHORT_LENGTH).cycle())
            .map(move |(magnitude, length)| self.generate_row(length, magnitude))
    }
}

/// Returns lengths past [`MAX_SHORT_LENGTH`], in steps small enough to measure the growth of a slow program.
pub(super) fn list_long_lengths(max_length: usize) -> impl Iterator<Item = usize> {
    let get_next = move |&length: &usize| {
        let longer = match length {
            ..48 => length + 4,
            48..100 => length * 3 / 2,
            _ => length * 2,
        };
        (length < max_length).then_some(longer.min(max_length))
    };
    std::iter::successors(Some(MAX_SHORT_LENGTH), get_next).skip(1)
}

/// Returns a row of the pile nearest to 0, which defeats a memo that uses 0 for "unknown".
pub(super) fn create_flat_row(constraints: &Constraints, length: usize) -> Vec<i64> {
    constraints.clamp_row(vec![0; length])
}

/// Returns rows of the largest and the smallest piles, which overflow a sum or fall below an initial best value.
pub(super) fn list_extreme_rows(constraints: &Constraints, length: usize) -> [Vec<i64>; 3] {
    let [min, max] = [
        *constraints.pile_range.start(),
        *constraints.pile_range.end(),
    ];
    let alternating = (0..length - 1).map(|index| if index % 2 == 0 { min } else { max });
    [vec![max; length], vec![min; length], alternating.collect()]
        .map(|piles| constraints.clamp_row(piles))
}
