//! The model files that ship with stonetrace.

use crate::games::normalise_name;

macro_rules! entries {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../templates/models/", $name, ".py")))),*] };
}

/// The name and the source of each model.
pub const ENTRIES: [(&str, &str); 3] = entries!("coin-change", "matrix-chain", "subtraction-game");

/// Returns the entry of this name, in any spelling of it.
pub fn find_source(name: &str) -> Option<(&'static str, &'static str)> {
    let name = normalise_name(name);
    ENTRIES.into_iter().find(|(other, _)| *other == name)
}
