//! Stone Game II in O(n²).
//!
//! With factor K, `dp(i,M)` is `suffix(i)` minus the least of two windows: `dp(i+X, M)` for X ≤ M,
//! down its own column, and `dp(i+X, X)` for M < X ≤ KM, along a diagonal. Each window is cut at a
//! block boundary into two running minima, so there is no queue, and the diagonals vectorise.

use std::marker::PhantomData;
use std::ops::Range;

use super::memory::Memory;
use super::{Cell, vectorised};
use crate::game::{Row, State, Values};

/// For each M from `start_m` up, the `i` that play can reach and that are not base cases.
pub fn spans(n: usize, factor: usize, start_m: usize) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for m in start_m.. {
        // The soonest way to an M is one move of M piles from the least M that allows it.
        let from = m.div_ceil(factor).max(start_m);
        let first = match spans.get(from - start_m) {
            Some(earlier) => earlier.start + m,
            None if m == start_m => 0,
            None => break,
        };
        if first + factor * m >= n {
            break;
        }
        spans.push(first..n - factor * m);
    }
    spans
}

struct Column<'a, T> {
    m: usize,
    span: Range<usize>,
    cells: &'a mut [T],
}

pub struct Table<T> {
    start_m: usize,
    /// For each M, its first `i` and the offset of that cell.
    starts: Vec<(usize, usize)>,
    memory: Memory,
    cell: PhantomData<T>,
}

impl<T: Cell> Table<T> {
    pub fn new(row: &Row, factor: usize, start_m: usize) -> Self {
        let n = row.len();
        let suffix: Vec<T> = (0..=n).map(|i| T::narrowed(row.sum(i..n))).collect();
        let spans = spans(n, factor, start_m);
        let size = spans.iter().map(Range::len).sum::<usize>().max(1);
        let mut memory = super::memory::zeroed(size * size_of::<T>());
        let mut starts = Vec::new();
        let mut columns = Vec::new();
        let mut free: &mut [T] = &mut bytemuck::cast_slice_mut(&mut memory)[..size];
        for (m, span) in (start_m..).zip(spans) {
            starts.push((span.start, size - free.len()));
            let cells;
            (cells, free) = free.split_at_mut(span.len());
            columns.push(Column { m, span, cells });
        }
        let mut unsolved = columns.len();
        while unsolved > 0 {
            // Every M in a block reaches the block's top, so its diagonal splits there.
            let bottom = columns[unsolved - 1].m.div_ceil(factor).max(start_m) - start_m;
            let (below, solved) = columns.split_at_mut(unsolved);
            solve_block(&mut below[bottom..], solved, &suffix, factor);
            unsolved = bottom;
        }
        Self {
            start_m,
            starts,
            memory,
            cell: PhantomData,
        }
    }
}

fn solve_block<T: Cell>(
    block: &mut [Column<T>],
    solved: &[Column<T>],
    suffix: &[T],
    factor: usize,
) {
    let n = suffix.len() - 1;
    let mut least = vec![T::MAX; n];
    let mut above = solved.iter().peekable();
    for column in block.iter_mut() {
        let reach = factor * column.m;
        while let Some(next) = above.next_if(|next| next.m <= reach) {
            next.lower_diagonals(&mut least);
        }
        column.cells.copy_from_slice(&least[column.span.clone()]);
        // Of the moves that end in a base case, the longest leaves the opponent least.
        let first = n
            .saturating_sub(reach.saturating_mul(factor + 1))
            .max(column.span.start);
        lower(
            &mut column.cells[first - column.span.start..],
            &suffix[first + reach..],
        );
    }
    least.fill(T::MAX);
    for column in block.iter_mut().rev() {
        lower(column.cells, &least[column.span.clone()]);
        column.sweep(&suffix[column.span.start..]);
        column.lower_diagonals(&mut least);
    }
}

fn lower<T: Cell>(cells: &mut [T], bounds: &[T]) {
    vectorised(
        #[inline(always)]
        || {
            for (cell, &bound) in cells.iter_mut().zip(bounds) {
                *cell = bound.min(*cell);
            }
        },
    );
}

impl<T: Cell> Column<'_, T> {
    /// Lets `least[i]` account for the move of `m` piles from `i`.
    fn lower_diagonals(&self, least: &mut [T]) {
        // The first M is never reached by a move that raises M, so it lies on no diagonal.
        if let Some(first) = self.span.start.checked_sub(self.m) {
            lower(&mut least[first..], self.cells);
        }
    }

    /// Turns each cell from the least reply on its diagonal into its value, last cell first.
    fn sweep(&mut self, suffix: &[T]) {
        let m = self.m;
        let mut end = self.cells.len();
        // `beyond[k]` is the least of the k + 1 cells after the stretch: base cases, to begin with.
        let mut beyond = suffix[end..end + m].to_vec();
        while end > 0 {
            let start = end.saturating_sub(m);
            let stretch = &mut self.cells[start..end];
            lower(stretch, &beyond[m - (end - start)..]);
            let mut within = T::MAX;
            for (cell, &stones) in stretch.iter_mut().zip(&suffix[start..end]).rev() {
                *cell = stones - within.min(*cell);
                within = within.min(*cell);
            }
            let mut running = T::MAX;
            for (least, &cell) in beyond.iter_mut().zip(&*stretch) {
                running = running.min(cell);
                *least = running;
            }
            end = start;
        }
    }
}

impl<T: Cell> Values for Table<T> {
    fn holds(&self, State(i, m): State) -> bool {
        m.checked_sub(self.start_m)
            .and_then(|column| self.starts.get(column))
            .is_some_and(|&(first, _)| i >= first)
    }

    fn value(&mut self, State(i, m): State) -> i64 {
        let (first, offset) = self.starts[m - self.start_m];
        bytemuck::cast_slice::<_, T>(&self.memory)[offset + i - first].into()
    }
}
