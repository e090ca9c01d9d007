//! Stone Game II: a move takes the first X piles, 1 ≤ X ≤ 2M, and M becomes max(M, X).
//!
//! `dp(i,M) = max over X of suffix(i) − dp(i+X, max(M,X))` is the mover's total from pile `i` on.

use std::ops::Range;
use std::sync::Arc;

use super::fast;
use crate::game::{About, Axis, Game, Listing, Move, Row, Scoring, State, Values};
use crate::words::grouped;
use crate::{Error, Result};

const MAX_PILES: usize = 20_000;

/// Take up to 2M piles from the front.
#[derive(Clone, Copy, Debug)]
pub struct StoneGame2 {
    pub(super) factor: usize,
    pub(super) start_m: usize,
    /// Models the common bug of setting M = X, which the pitfalls chapter demonstrates.
    m_can_shrink: bool,
}

impl Default for StoneGame2 {
    fn default() -> Self {
        Self {
            factor: 2,
            start_m: 1,
            m_can_shrink: false,
        }
    }
}

impl StoneGame2 {
    /// The variant in which a move takes up to `factor` × M piles, and M starts at `start_m`.
    pub fn new(factor: usize, start_m: usize) -> Result<Self> {
        for (name, value) in [("factor", factor), ("start-m", start_m)] {
            if !(1..=MAX_PILES).contains(&value) {
                let most = grouped(MAX_PILES as u64);
                return Err(Error::invalid_value(
                    name,
                    value,
                    format!("a whole number from 1 to {most}"),
                ));
            }
        }
        Ok(Self {
            factor,
            start_m,
            m_can_shrink: false,
        })
    }
}

impl Game for StoneGame2 {
    fn about(&self) -> About {
        let axes = [
            Axis {
                name: "i",
                meaning: "piles already taken",
            },
            Axis {
                name: "M",
                meaning: "sets the reach",
            },
        ];
        About {
            negative_piles: false,
            max_piles: MAX_PILES,
            settings: vec![("factor", self.factor), ("start-m", self.start_m)],
            prose: include_str!("../../templates/games/stone-game-2/prose.txt"),
            ..About::new("stone-game-2", "Stone Game II", Scoring::Total, &axes)
        }
    }

    fn start(&self, _: usize) -> State {
        State(0, self.start_m)
    }

    fn remaining(&self, n: usize, State(i, _): State) -> Range<usize> {
        i..n
    }

    fn move_count(&self, n: usize, State(i, m): State) -> usize {
        (n - i).min(self.factor * m)
    }

    fn play(&self, _: usize, State(i, m): State, choice: usize) -> Move {
        let x = choice + 1;
        let next_m = if self.m_can_shrink { x } else { m.max(x) };
        Move {
            taken: i..i + x,
            next: State(i + x, next_m),
        }
    }

    /// No pile is negative, so no move gains more than the longest.
    fn richest_moves(&self, n: usize, state: State) -> Range<usize> {
        let count = self.move_count(n, state);
        count.saturating_sub(1)..count
    }

    fn is_base_case(&self, n: usize, State(i, m): State) -> bool {
        i + self.factor * m >= n
    }

    fn table_order(&self, n: usize) -> Box<dyn Iterator<Item = State>> {
        let every_m = self.start_m..=n.max(self.start_m);
        Box::new(
            (0..n)
                .rev()
                .flat_map(move |i| every_m.clone().map(move |m| State(i, m))),
        )
    }

    fn listings(&self) -> Vec<Listing> {
        let varied = |source: String| {
            source
                .replace("2 * m", &format!("{} * m", self.factor))
                .replace("START_M", &self.start_m.to_string())
        };
        let listings = listings!("stone-game-2").into_iter();
        listings
            .map(|listing| Listing {
                memo: varied(listing.memo),
                table: varied(listing.table),
                ..listing
            })
            .collect()
    }

    fn misreadings(&self) -> Vec<(&'static str, Arc<dyn Game>)> {
        vec![(
            "m_shrinks",
            Arc::new(Self {
                m_can_shrink: true,
                ..*self
            }),
        )]
    }

    fn precomputed(&self, row: &Row) -> Option<(&'static str, Vec<i64>)> {
        Some((
            "suffix(i)",
            (0..row.len()).map(|i| row.sum(i..row.len())).collect(),
        ))
    }

    fn fast_values(&self, row: &Row) -> Option<Box<dyn Values>> {
        (!self.m_can_shrink).then(|| fast::sliding_minima(row, self.factor, self.start_m))
    }

    fn fast_work(&self, n: usize) -> Option<(&'static str, u64)> {
        Some((
            "without the inner loop",
            fast::sliding_minima_cells(n, self.factor, self.start_m).max(1),
        ))
    }
}
