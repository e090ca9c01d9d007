//! Counts and enumerates the rows of one shape and length.

use std::ops::{ControlFlow, RangeInclusive};
use std::str::FromStr;

use crate::{Error, Result};

/// A constraint on the order of the piles in a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// No constraint.
    #[default]
    Any,
    /// Strictly decreasing.
    Falling,
    /// Strictly increasing.
    Rising,
    /// All piles are equal.
    Equal,
    /// No two piles are equal.
    Distinct,
}

impl Shape {
    /// Every shape.
    pub const ALL: [Self; 5] = [
        Self::Any,
        Self::Falling,
        Self::Rising,
        Self::Equal,
        Self::Distinct,
    ];

    /// The name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Falling => "falling",
            Self::Rising => "rising",
            Self::Equal => "equal",
            Self::Distinct => "distinct",
        }
    }

    /// The noun phrase for one row of this shape.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Any => "row",
            Self::Falling => "falling row",
            Self::Rising => "rising row",
            Self::Equal => "row of equal piles",
            Self::Distinct => "row of distinct piles",
        }
    }
}

impl FromStr for Shape {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        crate::named("shape", name, &Self::ALL, Self::name)
    }
}

/// The rows of `shape` and `length` with piles in `1..=max_stones`.
#[derive(Clone, Copy)]
pub(crate) struct RowSet {
    pub shape: Shape,
    pub length: usize,
    pub max_stones: i64,
}

impl RowSet {
    /// Saturates at `u64::MAX`.
    pub fn count_rows(self) -> u64 {
        let size_count = self.max_stones.unsigned_abs();
        let length = self.length as u64;
        let row_count = match self.shape {
            Shape::Any => {
                Some(size_count.saturating_pow(u32::try_from(length).unwrap_or(u32::MAX)))
            }
            Shape::Equal => Some(size_count),
            _ if length > size_count => Some(0),
            Shape::Distinct => (size_count - length + 1..=size_count).try_fold(1, u64::checked_mul),
            Shape::Falling | Shape::Rising => compute_binomial(size_count, length),
        };
        row_count.unwrap_or(u64::MAX)
    }

    /// Returns a range that contains the sum of every row.
    pub(super) fn get_sum_range(self) -> RangeInclusive<i64> {
        self.get_partial_sum_range(self.length as i64)
    }

    /// Returns a range that contains the sum of any `pile_count` piles of a row.
    fn get_partial_sum_range(self, pile_count: i64) -> RangeInclusive<i64> {
        let offset = match self.shape {
            Shape::Any | Shape::Equal => 0,
            Shape::Falling | Shape::Rising | Shape::Distinct => pile_count * (pile_count - 1) / 2,
        };
        pile_count + offset..=pile_count * self.max_stones - offset
    }

    /// Visits the rows whose piles add up to `sum`, in lexicographic order.
    pub(super) fn visit_with_sum<T>(
        self,
        sum: i64,
        visit: &mut impl FnMut(&[i64]) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        self.visit_extensions(&mut Vec::with_capacity(self.length), sum, visit)
    }

    fn visit_extensions<T>(
        self,
        prefix: &mut Vec<i64>,
        remaining_sum: i64,
        visit: &mut impl FnMut(&[i64]) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        if prefix.len() == self.length {
            return visit(prefix);
        }
        let remaining_count = (self.length - prefix.len()) as i64;
        let suffix_sums = self.get_partial_sum_range(remaining_count - 1);
        let mut min = (remaining_sum - suffix_sums.end()).max(1);
        let mut max = (remaining_sum - suffix_sums.start()).min(self.max_stones);
        // The next pile, if the remaining piles were an arithmetic progression with this `difference`.
        let compute_first_term = |difference: i64| {
            (remaining_sum - difference * remaining_count * (remaining_count - 1) / 2)
                .div_euclid(remaining_count)
        };
        match self.shape {
            Shape::Falling => {
                min = min.max(compute_first_term(-1));
                max = prefix.last().map_or(max, |last| max.min(last - 1));
            }
            Shape::Rising => {
                min = prefix.last().map_or(min, |last| min.max(last + 1));
                max = max.min(compute_first_term(1));
            }
            Shape::Equal if remaining_sum % remaining_count != 0 => {
                return ControlFlow::Continue(());
            }
            Shape::Equal => (min, max) = (compute_first_term(0), compute_first_term(0)),
            Shape::Any | Shape::Distinct => {}
        }
        for pile in min..=max {
            if self.shape != Shape::Distinct || !prefix.contains(&pile) {
                prefix.push(pile);
                self.visit_extensions(prefix, remaining_sum - pile, visit)?;
                prefix.pop();
            }
        }
        ControlFlow::Continue(())
    }

    /// Returns every row, ordered by sum and then lexicographically.
    pub(super) fn list_all(self) -> Vec<Vec<i64>> {
        let mut rows = Vec::new();
        for sum in self.get_sum_range() {
            let _: ControlFlow<()> = self.visit_with_sum(sum, &mut |piles| {
                rows.push(piles.to_vec());
                ControlFlow::Continue(())
            });
        }
        rows
    }
}

/// Returns `n` choose `k` for `k <= n`, or `None` on overflow.
fn compute_binomial(n: u64, k: u64) -> Option<u64> {
    (0..k.min(n - k)).try_fold(1, |product: u64, index| {
        u64::try_from(u128::from(product) * u128::from(n - index) / u128::from(index + 1)).ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_enumeration_is_ordered_and_has_the_counted_size() {
        for (shape, expected_count) in Shape::ALL.into_iter().zip([1296, 15, 15, 6, 360]) {
            let rows = RowSet {
                shape,
                length: 4,
                max_stones: 6,
            };
            let all_rows = rows.list_all();
            assert_eq!(
                [rows.count_rows(), all_rows.len() as u64],
                [expected_count; 2]
            );
            assert!(all_rows.is_sorted_by(|a, b| (a.iter().sum::<i64>(), a) < (b.iter().sum(), b)));
        }
    }

    #[test]
    fn the_count_saturates() {
        for shape in [Shape::Any, Shape::Rising, Shape::Distinct] {
            assert_eq!(
                RowSet {
                    shape,
                    length: 64,
                    max_stones: 1_000
                }
                .count_rows(),
                u64::MAX
            );
        }
    }
}
