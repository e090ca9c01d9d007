//! Untraced solvers for long rows. Property tests hold them to the traced solver.

mod intervals;
mod memory;
mod sliding_minima;

use std::ops::Sub;

use crate::game::{Row, Values};

/// A table cell. Narrow cells halve the memory and double the width of each vector instruction.
trait Cell: bytemuck::Pod + Ord + Default + Sub<Output = Self> + Into<i64> {
    const MAX: Self;
    fn narrowed(value: i64) -> Self;
}

impl Cell for i32 {
    const MAX: Self = i32::MAX;
    fn narrowed(value: i64) -> Self {
        value as i32
    }
}

impl Cell for i64 {
    const MAX: Self = i64::MAX;
    fn narrowed(value: i64) -> Self {
        value
    }
}

/// Runs a loop with the widest vector instructions that this processor turns out to have.
#[inline(always)]
fn vectorised(work: impl FnOnce()) {
    pulp::Arch::new().dispatch(work);
}

/// No total and no lead is further from zero than all the piles together.
fn fits_narrow_cells(row: &Row) -> bool {
    row.piles().iter().map(|pile| pile.abs()).sum::<i64>() <= i32::MAX.into()
}

pub fn intervals(row: &Row) -> Box<dyn Values> {
    if fits_narrow_cells(row) {
        Box::new(intervals::Table::<i32>::new(row))
    } else {
        Box::new(intervals::Table::<i64>::new(row))
    }
}

pub fn sliding_minima(row: &Row, factor: usize, start_m: usize) -> Box<dyn Values> {
    if fits_narrow_cells(row) {
        Box::new(sliding_minima::Table::<i32>::new(row, factor, start_m))
    } else {
        Box::new(sliding_minima::Table::<i64>::new(row, factor, start_m))
    }
}

pub fn sliding_minima_cells(n: usize, factor: usize, start_m: usize) -> u64 {
    sliding_minima::spans(n, factor, start_m)
        .iter()
        .map(|span| span.len() as u64)
        .sum()
}
