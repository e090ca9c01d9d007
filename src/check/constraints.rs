//! The inputs that a judge's problem allows.

use std::ops::RangeInclusive;

use crate::words::grouped;

#[derive(Clone, Debug)]
pub struct Constraints {
    pub max_pile_count: usize,
    pub pile_range: RangeInclusive<i64>,
    /// Whether the count is even and the total odd, so that the first player always wins.
    pub is_always_won: bool,
}

impl Constraints {
    pub(super) const fn new(max_pile_count: usize, pile_range: RangeInclusive<i64>) -> Self {
        Self {
            max_pile_count,
            pile_range,
            is_always_won: false,
        }
    }

    pub fn allows(&self, piles: &[i64]) -> bool {
        let has_parity = || piles.len().is_multiple_of(2) && piles.iter().sum::<i64>() % 2 != 0;
        (1..=self.max_pile_count).contains(&piles.len())
            && piles.iter().all(|pile| self.pile_range.contains(pile))
            && (!self.is_always_won || has_parity())
    }

    /// Returns the allowed row that is nearest to `piles`.
    pub(super) fn clamp_row(&self, mut piles: Vec<i64>) -> Vec<i64> {
        let (&min, &max) = (self.pile_range.start(), self.pile_range.end());
        piles.truncate(self.max_pile_count);
        if self.is_always_won && !piles.len().is_multiple_of(2) {
            piles.push(min);
        }
        for pile in &mut piles {
            *pile = (*pile).clamp(min, max);
        }
        if !self.allows(&piles) {
            piles[0] += if piles[0] < max { 1 } else { -1 };
        }
        piles
    }

    pub fn describe(&self) -> String {
        let format_pile = |pile: i64| {
            format!(
                "{}{}",
                if pile < 0 { "−" } else { "" },
                grouped(pile.unsigned_abs())
            )
        };
        format!(
            "1 to {} piles of {} to {}{}",
            grouped(self.max_pile_count as u64),
            format_pile(*self.pile_range.start()),
            format_pile(*self.pile_range.end()),
            if self.is_always_won {
                ", with an even count and an odd total"
            } else {
                ""
            }
        )
    }
}
