//! Settings of the game that are written in an input, such as `M = 2`. They must agree with the game being played.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::game::{About, Game};
use crate::games::{self, StoneGame2};
use crate::pattern::compile_regex;
use crate::words::quoted;
use crate::{Error, Result};

/// `NAME = VALUE` at the start of a line or after punctuation, or a line of the two cells `NAME,VALUE`.
static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"(?:^|[,;(])([\w\s"'*-]+)(?::=|[:=]|<-)([^,;)]+)|^([\w "-]+)[,;\t]([^,;\t:=]+)[,;\s]*$"#;
    compile_regex(pattern)
});

pub struct Setting {
    /// The flag that has the same meaning.
    flag: &'static str,
    name: String,
    value: String,
}

impl Setting {
    /// Returns `None` unless `name` is one of the game's settings.
    pub fn new(name: &str, value: &str) -> Option<Self> {
        let trim = |text: &str| {
            text.trim_matches(|character: char| {
                character.is_whitespace() || "\"'*.".contains(character)
            })
            .to_owned()
        };
        let (name, value) = (trim(name), trim(value));
        let lowercase = name.to_lowercase();
        // The last word allows for a declaration, as in `int M = 2`.
        let last_word = lowercase.rsplit([' ', '_', '-']).next().unwrap_or("");
        let is_game = || games::find(Some(&value), None, None).is_ok();
        let flag = match (lowercase.as_str(), last_word) {
            (_, "m" | "startm") => "start-m",
            (_, "factor") | ("k", _) => "factor",
            // `Game: 3` and `Problem: warm-up` are titles.
            ("game", _) if is_game() || value.parse::<u32>().is_err() => "game",
            ("problem", _) if is_game() => "game",
            _ => return None,
        };
        (!value.is_empty() && value != "null").then_some(Self { flag, name, value })
    }

    pub fn find_all(line: &str) -> Vec<Self> {
        let assignments = ASSIGNMENT.captures_iter(line.trim());
        let settings = assignments.filter_map(|captures| {
            let mut groups = captures.iter().skip(1).flatten();
            Self::new(groups.next()?.as_str(), groups.next()?.as_str())
        });
        settings.collect()
    }

    pub fn check_against(&self, game: &About) -> Result<()> {
        let default = StoneGame2::default();
        let get_value = |settings: &[(&str, usize)]| {
            settings
                .iter()
                .find(|(name, _)| *name == self.flag)
                .map(|&(_, value)| value)
        };
        let (is_same, actual) = match self.flag {
            "game" => (
                games::find(Some(&self.value), None, None)
                    .is_ok_and(|named| named.about().id == game.id),
                game.id.to_owned(),
            ),
            _ => {
                // A game without the setting agrees with the default, which changes nothing.
                let actual = get_value(&game.settings)
                    .or(get_value(&default.about().settings))
                    .unwrap_or(0);
                (self.value.parse() == Ok(actual as f64), actual.to_string())
            }
        };
        if is_same {
            return Ok(());
        }
        let Self { flag, name, value } = self;
        let conflict = match *flag == "game" || get_value(&game.settings).is_some() {
            true => format!("`{flag}` is {actual}; set `{flag}` to the same"),
            false => format!("{} has no `{flag}`; choose another `game`", game.title),
        };
        Err(Error::Input(format!(
            "the input sets {} to {}, but {conflict}, or delete it from the input",
            quoted(name),
            quoted(value)
        )))
    }
}
