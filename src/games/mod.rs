//! The games that ship with stonetrace.

/// The Python, Java and Rust programs in a game's folder under `templates/games`.
macro_rules! listings {
    ($game:literal) => {
        vec![
            listings!($game, "Python", "py"),
            listings!($game, "Java", "java"),
            listings!($game, "Rust", "rs"),
        ]
    };
    ($game:literal, $language:literal, $ending:literal) => {
        crate::game::Listing {
            language: $language,
            memo: include_str!(concat!("../../templates/games/", $game, "/memo.", $ending))
                .to_owned(),
            table: include_str!(concat!("../../templates/games/", $game, "/table.", $ending))
                .to_owned(),
        }
    };
}

mod fast;
mod stone_game;
mod stone_game_2;
mod stone_game_3;

use std::sync::Arc;

pub use stone_game::StoneGame;
pub use stone_game_2::StoneGame2;
pub use stone_game_3::StoneGame3;

use crate::game::Game;
use crate::{Error, Result};

/// Every game, the default first, with the other names that it answers to.
fn registry() -> Vec<(Arc<dyn Game>, &'static [&'static str])> {
    vec![
        (Arc::new(StoneGame2::default()), &["1140", "stone-game-ii"]),
        (
            Arc::new(StoneGame),
            &[
                "877",
                "predict-the-winner",
                "486",
                "coins-in-a-line",
                "removal-game",
                "stone-game-1",
                "stone-game-i",
            ],
        ),
        (Arc::new(StoneGame3), &["1406", "stone-game-iii"]),
    ]
}

/// Every registered game under its standard rules, the default first.
pub fn all() -> Vec<Arc<dyn Game>> {
    registry().into_iter().map(|(game, _)| game).collect()
}

/// Returns a game's name in the spelling of the registry.
pub(crate) fn normalise_name(name: &str) -> String {
    name.trim().to_lowercase().replace([' ', '_'], "-")
}

/// The game of this name or alias (the default for `None`), varied by `factor` and `start_m`.
pub fn find(
    name: Option<&str>,
    factor: Option<usize>,
    start_m: Option<usize>,
) -> Result<Arc<dyn Game>> {
    let standard = StoneGame2::default();
    let given = name.unwrap_or(standard.about().id);
    let name = normalise_name(given);
    let ids: Vec<_> = all().iter().map(|game| game.about().id).collect();
    let (game, _) = registry()
        .into_iter()
        .find(|(game, aliases)| game.about().id == name || aliases.contains(&name.as_str()))
        .ok_or_else(|| Error::unknown("game", given, &ids))?;
    if factor.is_none() && start_m.is_none() {
        return Ok(game);
    }
    if game.about().id != standard.about().id {
        let title = game.about().title;
        return Err(Error::rejected(
            if factor.is_some() {
                "factor"
            } else {
                "start-m"
            },
            format!("`factor` and `start-m` vary Stone Game II, not {title}"),
        ));
    }
    let varied = StoneGame2::new(
        factor.unwrap_or(standard.factor),
        start_m.unwrap_or(standard.start_m),
    );
    Ok(Arc::new(varied?))
}
