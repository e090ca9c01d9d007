//! Stone Game, one interval length at a time. Only every `STRIDE`th length is kept. Any other value
//! lies in a small triangle above a kept length, which is worked out again when play enters it.

use super::{Cell, vectorised};
use crate::game::{Row, State, Values};

const STRIDE: usize = 128;

pub struct Table<T> {
    piles: Vec<T>,
    /// `kept[k][i]` is `dp(i, i + k × STRIDE)`.
    kept: Vec<Vec<T>>,
    /// The last two triangles: a move at the edge of one asks about the next as well.
    triangles: [Triangle<T>; 2],
}

/// `rows[extra][i − first]` is `dp(i, i + level × STRIDE + extra)`.
#[derive(Default)]
struct Triangle<T> {
    level: usize,
    first: usize,
    rows: Vec<Vec<T>>,
}

impl<T: Cell> Table<T> {
    pub fn new(row: &Row) -> Self {
        let piles: Vec<T> = row.piles().iter().map(|&pile| T::narrowed(pile)).collect();
        let mut kept = vec![piles.clone()];
        let mut shorter = piles.clone();
        let mut longer = piles.clone();
        for span in 1..piles.len() {
            longer.truncate(piles.len() - span);
            lengthen(&shorter, &mut longer, &piles, span);
            std::mem::swap(&mut shorter, &mut longer);
            if span % STRIDE == 0 {
                kept.push(shorter.clone());
            }
        }
        Self {
            piles,
            kept,
            triangles: Default::default(),
        }
    }

    /// The triangle under `dp(i,j)`, one cell wider on each side so that it holds the state's siblings.
    fn triangle(&self, State(i, j): State) -> Triangle<T> {
        let level = (j - i) / STRIDE;
        let first = i.saturating_sub(1);
        let last = (j + 1).min(self.piles.len() - 1);
        let mut rows = vec![self.kept[level][first..=last - level * STRIDE].to_vec()];
        for span in level * STRIDE + 1..=j - i {
            let shorter = &rows[rows.len() - 1];
            let mut longer = shorter[1..].to_vec();
            lengthen(shorter, &mut longer, &self.piles[first..], span);
            rows.push(longer);
        }
        Triangle { level, first, rows }
    }
}

/// From the values of `dp(i, i + span − 1)` to those of `dp(i, i + span)`.
fn lengthen<T: Cell>(shorter: &[T], longer: &mut [T], piles: &[T], span: usize) {
    let count = longer.len();
    let lefts = &piles[..count];
    let rights = &piles[span..][..count];
    let without_left = &shorter[1..=count];
    let without_right = &shorter[..count];
    vectorised(
        #[inline(always)]
        || {
            let take_left = lefts
                .iter()
                .zip(without_left)
                .map(|(&pile, &rest)| pile - rest);
            let take_right = rights
                .iter()
                .zip(without_right)
                .map(|(&pile, &rest)| pile - rest);
            for (cell, (left, right)) in longer.iter_mut().zip(take_left.zip(take_right)) {
                *cell = left.max(right);
            }
        },
    );
}

impl<T: Cell> Triangle<T> {
    fn get(&self, State(i, j): State) -> Option<T> {
        let row = self.rows.get((j - i).checked_sub(self.level * STRIDE)?)?;
        row.get(i.checked_sub(self.first)?).copied()
    }
}

impl<T: Cell> Values for Table<T> {
    fn value(&mut self, state: State) -> i64 {
        if let Some(value) = self
            .triangles
            .iter()
            .find_map(|triangle| triangle.get(state))
        {
            return value.into();
        }
        self.triangles.swap(0, 1);
        self.triangles[0] = self.triangle(state);
        self.triangles[0]
            .get(state)
            .expect("a triangle holds the state that it was made for")
            .into()
    }
}
