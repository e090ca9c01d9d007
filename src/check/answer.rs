//! The forms in which a program may give its answer.

use std::str::FromStr;

use serde::Serialize;
use serde_json::Value;

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AnswerFormat {
    /// The first player's total.
    Total,
    Lead,
    /// `Alice`, `Bob` or `Tie`.
    Winner,
    /// Whether the first player wins.
    Wins,
    WinsOrTies,
}

impl AnswerFormat {
    /// The values of `--answer`.
    pub const SELECTABLE: [Self; 3] = [Self::Total, Self::Lead, Self::Winner];

    pub fn name(self) -> &'static str {
        match self {
            Self::Total => "total",
            Self::Lead => "lead",
            Self::Winner => "winner",
            Self::Wins => "wins",
            Self::WinsOrTies => "wins-or-ties",
        }
    }

    pub(super) fn is_boolean(self) -> bool {
        matches!(self, Self::Wins | Self::WinsOrTies)
    }

    /// Returns the answer when the first player leads by `lead`, and the row holds `stone_count` stones.
    pub(super) fn create_answer(self, lead: i64, stone_count: i64) -> Value {
        match self {
            Self::Total => ((stone_count + lead) / 2).into(),
            Self::Lead => lead.into(),
            Self::Winner => match lead {
                1.. => "Alice".into(),
                0 => "Tie".into(),
                _ => "Bob".into(),
            },
            Self::Wins => (lead > 0).into(),
            Self::WinsOrTies => (lead >= 0).into(),
        }
    }

    /// A script's answer is the last word that it prints, so prompts and debugging output are ignored.
    pub(super) fn parse_output(self, output: &str) -> Value {
        let mut words = output.split([' ', '\t', '\r', '\n', ':', '=']);
        let Some(word) = words.rfind(|word| !word.is_empty()) else {
            return Value::Null;
        };
        let lead = parse_winner(word).filter(|_| self == Self::Winner);
        lead.map(|lead| self.create_answer(lead, 0))
            .or_else(|| serde_json::from_str(&word.to_lowercase()).ok())
            .unwrap_or_else(|| word.into())
    }

    /// Whether the judge would accept `actual`. It takes 10.0 for 10, and converts a number to a boolean.
    pub(super) fn accepts(self, actual: &Value, expected: &Value) -> bool {
        match actual.as_f64() {
            Some(number) if self.is_boolean() => expected.as_bool() == Some(number != 0.0),
            Some(number) => expected.as_f64() == Some(number),
            None => actual == expected,
        }
    }
}

/// Returns the sign of the first player's lead, if `word` names the winner.
pub(super) fn parse_winner(word: &str) -> Option<i64> {
    match word
        .trim_matches(['"', '\'', '.', '!'])
        .to_lowercase()
        .as_str()
    {
        "alice" | "first" => Some(1),
        "bob" | "second" => Some(-1),
        "tie" | "draw" => Some(0),
        _ => None,
    }
}

impl FromStr for AnswerFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        crate::named("answer", name, &Self::SELECTABLE, Self::name)
    }
}
