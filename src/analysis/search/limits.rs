//! The limits that searches and surveys share.

use crate::game::MAX_PILE;
use crate::words::grouped;
use crate::{Error, Result};

/// The maximum number of games in a search or a survey.
pub const MAX_GAMES: u64 = 1_000_000_000;

pub(crate) fn validate_max_stones(max_stones: i64) -> Result<()> {
    if (1..=MAX_PILE).contains(&max_stones) {
        return Ok(());
    }
    Err(Error::invalid_value(
        "max-stones",
        max_stones,
        format!(
            "a whole number from 1 to {}",
            grouped(MAX_PILE.unsigned_abs())
        ),
    ))
}

/// `game_count` may be saturated. `remedy` names the settings that reduce it.
pub(super) fn validate_game_count(max_stones: i64, game_count: u64, remedy: &str) -> Result<()> {
    if game_count <= MAX_GAMES {
        return Ok(());
    }
    let qualifier = if game_count == u64::MAX {
        "at least "
    } else {
        ""
    };
    Err(Error::LimitExceeded {
        parameter: "max-stones",
        value: format!(
            "{max_stones} ({qualifier}{} games at these lengths)",
            grouped(game_count)
        ),
        limit: MAX_GAMES,
        unit: "games".into(),
        remedy: Some(remedy.to_owned()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_are_inclusive() {
        let results =
            [0, 1, MAX_PILE, MAX_PILE + 1].map(|value| validate_max_stones(value).is_ok());
        assert_eq!(results, [false, true, true, false]);
        assert!(validate_game_count(9, MAX_GAMES, "").is_ok());
        let message = validate_game_count(9, MAX_GAMES + 1, "")
            .unwrap_err()
            .to_string();
        assert!(message.contains("(1,000,000,001 games"), "{message}");
    }
}
