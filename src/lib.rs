//! Explains game dynamic programming by showing it run.

pub mod analysis;
mod error;
pub mod game;
pub mod games;
pub mod input;
pub mod lesson;
pub mod prose;
pub mod solve;
pub mod trace;
pub mod words;

pub use error::{Error, Result};

/// The one of `all` that has this name, in any case.
fn named<T: Copy>(kind: &str, given: &str, all: &[T], name: fn(T) -> &'static str) -> Result<T> {
    let names: Vec<_> = all.iter().map(|&item| name(item)).collect();
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(given.trim()));
    found.map(|at| all[at]).ok_or_else(|| Error::unknown(kind, given, &names))
}
