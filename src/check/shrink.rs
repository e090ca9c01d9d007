//! Minimises the length and the pile magnitudes of a failing row.

use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::Constraints;
use crate::Result;
use crate::analysis::{Shrink, shrink};

/// Only a program that fails on nothing but very long rows takes this long.
const SHRINK_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Clone, Copy)]
pub(super) struct Deadline(Instant);

impl Deadline {
    pub fn new() -> Self {
        Self(Instant::now() + SHRINK_TIMEOUT)
    }

    pub fn has_passed(self) -> bool {
        Instant::now() > self.0
    }
}

/// The last row for which `fails` returns true is the smallest. Returns whether every candidate was tried.
pub(super) fn shrink_row(
    constraints: &Constraints,
    piles: Vec<i64>,
    deadline: Deadline,
    mut fails: impl FnMut(&[i64]) -> Result<bool>,
) -> Result<bool> {
    let mut tried_hashes = FxHashSet::default();
    let mut row = ConstrainedRow { constraints, piles };
    shrink(
        &mut row,
        || deadline.has_passed(),
        |candidate| {
            let hash = twox_hash::XxHash3_64::oneshot(bytemuck::cast_slice(&candidate.piles));
            Ok(tried_hashes.insert(hash) && fails(&candidate.piles)?)
        },
    )
}

struct ConstrainedRow<'a> {
    constraints: &'a Constraints,
    piles: Vec<i64>,
}

impl Shrink for ConstrainedRow<'_> {
    fn list_candidates(&self) -> impl Iterator<Item = Self> {
        let constraints = self.constraints;
        list_smaller_rows(constraints, &self.piles)
            .filter(|piles| constraints.allows(piles))
            .map(move |piles| Self { constraints, piles })
    }
}

/// Returns smaller rows, the largest reductions first. The last are each one step from `piles`.
fn list_smaller_rows<'a>(
    constraints: &'a Constraints,
    piles: &'a [i64],
) -> impl Iterator<Item = Vec<i64>> + 'a {
    let count = piles.len();
    let floor = 0.max(*constraints.pile_range.start());
    let scaled = [i64::MAX, 100, 10, 2].into_iter().map(move |divisor| {
        constraints.clamp_row(piles.iter().map(|pile| pile / divisor).collect())
    });
    let spans =
        std::iter::successors(Some(count / 2), |span| Some(span / 2)).take_while(|&span| span > 2);
    let shortened = spans
        .chain([2, 1])
        .filter(move |&span| span < count)
        .flat_map(move |span| {
            (0..=count - span)
                .step_by(if span > 2 { span } else { 1 })
                .map(move |start| {
                    constraints.clamp_row([&piles[..start], &piles[start + span..]].concat())
                })
        });
    let lowered = (0..count).flat_map(move |index| {
        let excess = piles[index] - floor;
        // A step of 2 keeps an odd total odd.
        let steps = [
            excess,
            excess - excess.signum(),
            excess / 2,
            excess / 4 * 2,
            2 * excess.signum(),
            excess.signum(),
        ];
        steps
            .into_iter()
            .filter(move |step| step.abs() <= excess.abs())
            .map(move |step| {
                let mut lower = piles.to_vec();
                lower[index] -= step;
                lower
            })
    });
    let get_size = |piles: &[i64]| {
        (
            piles.len(),
            piles.iter().map(|pile| pile.abs()).sum::<i64>(),
        )
    };
    shortened
        .chain(scaled)
        .chain(lowered)
        .filter(move |candidate| get_size(candidate) < get_size(piles))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shrinks_to_the_smallest_allowed_failing_row() {
        let mut smallest = Vec::new();
        let fails = |piles: &[i64]| {
            let is_failure = piles.len() >= 2 && piles[0] >= 40;
            if is_failure {
                smallest = piles.to_vec();
            }
            Ok(is_failure)
        };
        let constraints = Constraints::new(10, 1..=99);
        assert!(shrink_row(&constraints, vec![90, 7, 55, 3, 8], Deadline::new(), fails).unwrap());
        assert_eq!(smallest, [40, 1]);
    }
}
