use std::ops::Range;

/// The largest size of a pile, either side of zero.
pub const MAX_PILE: i64 = 1_000_000_000;

/// Piles, with the sum of any stretch of them at hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    piles: Vec<i64>,
    sums_before: Vec<i64>,
}

impl Row {
    pub(crate) fn new(piles: Vec<i64>) -> Self {
        let mut row = Self {
            sums_before: vec![0; piles.len() + 1],
            piles,
        };
        row.change(|_| ());
        row
    }

    /// Edits the piles in place, so that a search allocates nothing for each row.
    pub(crate) fn change<T>(&mut self, edit: impl FnOnce(&mut [i64]) -> T) -> T {
        let outcome = edit(&mut self.piles);
        let mut sum = 0;
        for (pile, before_next) in self.piles.iter().zip(&mut self.sums_before[1..]) {
            sum += pile;
            *before_next = sum;
        }
        outcome
    }

    /// The piles, from left to right.
    pub fn piles(&self) -> &[i64] {
        &self.piles
    }

    /// How many piles there are.
    #[expect(clippy::len_without_is_empty, reason = "a row is never empty")]
    pub fn len(&self) -> usize {
        self.piles.len()
    }

    /// The stones in these piles.
    #[inline]
    pub fn sum(&self, piles: Range<usize>) -> i64 {
        self.sums_before[piles.end] - self.sums_before[piles.start]
    }
}
