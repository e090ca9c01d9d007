//! Plays a contest on many rows, to find or to count those on which a strategy fails.

pub(super) mod exhaustive;
pub(super) mod family;
pub(super) mod generator;
pub(super) mod limits;
pub(super) mod random;
pub(super) mod rows;
pub(super) mod shrink;
mod simulator;
pub(super) mod statistics;
pub(super) mod survey;
