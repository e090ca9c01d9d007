//! The tests that need Rust alone. `tests/tools` holds those that need other programs.

mod analysis;
mod claims;
mod commands;
mod conformance;
mod custom_games;
mod docs;
mod files;
mod input;
#[path = "../../build/join.rs"]
mod join;
mod model_evaluation;
mod model_input;
mod model_lesson;
mod output_hashes;
mod panels;
mod prose;
mod reference;
mod report;
mod rules;
mod support;
mod sync;
mod theory;
