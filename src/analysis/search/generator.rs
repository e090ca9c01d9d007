//! Seeded random rows. Users store seeds, so the sequence that a seed gives must not change.

use std::ops::RangeInclusive;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::rows::{RowSet, Shape};

pub(crate) struct RowGenerator(Xoshiro256PlusPlus);

impl RowGenerator {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// Returns an independent generator for each `batch_index`.
    pub(super) fn for_batch(seed: u64, batch_index: u64) -> Self {
        Self::new(Self::new(seed).0.random::<u64>() ^ batch_index)
    }

    pub fn generate_row(&mut self, length: usize, pile_range: RangeInclusive<i64>) -> Vec<i64> {
        let mut piles = vec![0; length];
        self.fill_uniform(&mut piles, pile_range);
        piles
    }

    /// Returns an infinite sequence of rows with piles in `1..=max_stones`.
    pub fn generate_rows(
        mut self,
        length: usize,
        max_stones: i64,
    ) -> impl Iterator<Item = Vec<i64>> {
        std::iter::repeat_with(move || self.generate_row(length, 1..=max_stones))
    }

    /// Overwrites `piles` with a uniformly distributed element of `rows`.
    pub(super) fn sample_into(&mut self, rows: RowSet, piles: &mut [i64]) {
        match rows.shape {
            Shape::Any => self.fill_uniform(piles, 1..=rows.max_stones),
            Shape::Equal => piles.fill(self.0.random_range(1..=rows.max_stones)),
            Shape::Distinct => self.fill_distinct(piles, rows.max_stones),
            Shape::Rising => {
                self.fill_distinct(piles, rows.max_stones);
                piles.sort_unstable();
            }
            Shape::Falling => {
                self.fill_distinct(piles, rows.max_stones);
                piles.sort_unstable_by_key(|pile| -pile);
            }
        }
    }

    #[inline]
    fn fill_uniform(&mut self, piles: &mut [i64], pile_range: RangeInclusive<i64>) {
        piles.fill_with(|| self.0.random_range(pile_range.clone()));
    }

    fn fill_distinct(&mut self, piles: &mut [i64], max_stones: i64) {
        let indices = rand::seq::index::sample(&mut self.0, max_stones as usize, piles.len());
        for (pile, index) in piles.iter_mut().zip(indices) {
            *pile = index as i64 + 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn samples_belong_to_their_row_set() {
        for shape in Shape::ALL {
            let rows = RowSet {
                shape,
                length: 3,
                max_stones: 5,
            };
            let all_rows = rows.list_all();
            let mut piles = vec![0; 3];
            for batch_index in 0..20 {
                RowGenerator::for_batch(7, batch_index).sample_into(rows, &mut piles);
                assert!(all_rows.contains(&piles), "{shape:?}: {piles:?}");
            }
        }
    }
}
