//! A game's own passages and code, from [`About::prose`](crate::game::About::prose).

use std::collections::BTreeMap;

use tera::Context;

use super::engine::Script;
use super::markup;
use crate::game::Problem;
use crate::{Error, Result};

const KEYS: [&str; 13] = [
    "rules",
    "tie",
    "standing",
    "state",
    "idea",
    "recurrence",
    "precomputed",
    "base_case",
    "bound",
    "bound_short",
    "fast",
    "code_minimax",
    "code_folded",
];
const PITFALL_KEYS: [&str; 6] = [
    "greedy",
    "turn_not_in_key",
    "other_scoring",
    "wrong_order",
    "zero_best",
    "zero_unknown",
];

#[derive(Default)]
pub(super) struct GameProse {
    pub passages: BTreeMap<String, String>,
    /// The lines under each key that begins `code_`, by the rest of the key.
    pub code: BTreeMap<String, Vec<String>>,
}

impl GameProse {
    pub fn render(problem: &Problem, facts: &Context) -> Result<Self> {
        let source = markup::encode_markup(problem.about().prose);
        let rendered = Script::Verdict
            .get_template()
            .render_str(&source, facts, false)
            .map_err(Error::template)?;
        let misreadings = problem.game().misreadings();
        let is_known = |key: &str| {
            let pitfall = key
                .trim_start_matches("code_")
                .trim_end_matches("_heading")
                .trim_end_matches("_short");
            KEYS.contains(&key)
                || PITFALL_KEYS.contains(&pitfall)
                || misreadings.iter().any(|(name, _)| *name == pitfall)
        };
        let mut prose = Self::default();
        for (key, text) in markup::split_passages(&rendered) {
            match key.strip_prefix("code_") {
                _ if !is_known(key) => return Err(Error::unknown("passage", key, &KEYS)),
                Some(name) => drop(prose.code.insert(
                    name.to_owned(),
                    text.trim().lines().map(str::to_owned).collect(),
                )),
                None => drop(
                    prose
                        .passages
                        .insert(key.to_owned(), markup::collapse_whitespace(text)),
                ),
            }
        }
        Ok(prose)
    }
}
