//! The settings in an address, and the form that edits them. The server and the playground share both.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{DEFAULT_PILES, Request};
use crate::analysis::{Strategy, find_failing_row, list_league_strategies};
use crate::document::Field;
use crate::game::Game;
use crate::lesson::Lesson;

use crate::solve::{Method, count_calls};
use crate::words::{counted, quoted};
use crate::{Error, Result, games};

/// Enough for 500 piles of Stone Game, and computed within a second.
const MAX_CALLS: usize = 400_000;

/// Stands for a line end in a field of one line.
const LINE_END: &str = "↵";

const FIELDS: [(&str, &str); 11] = [
    ("piles", "Piles"),
    ("game", "Game"),
    ("strategy", "Strategy"),
    ("rule", "Your own rule"),
    ("opponent", "Opponent"),
    ("moves", "Your own moves"),
    ("factor", "Factor"),
    ("start-m", "First M"),
    ("method", "Method"),
    ("players", "Players"),
    ("title", "Title"),
];

const INTEGER_FIELDS: [&str; 2] = ["factor", "start-m"];

/// What an empty field shows: an example, or its default.
const HINTS: [(&str, &str); 7] = [
    ("piles", "as in 2,7,9,4,4"),
    ("rule", "as in gain - reply_gain"),
    ("moves", "as in 2,1,2 or L,R"),
    ("factor", "the 2 of 2M"),
    ("start-m", "1"),
    ("players", "Alice,Bob"),
    ("title", "the game and its piles"),
];

/// The fields that are filled in, by name.
#[derive(Clone)]
pub struct Settings(BTreeMap<String, String>);

impl Settings {
    pub fn parse(query: &str) -> Self {
        let pairs: Vec<(String, String)> = serde_urlencoded::from_str(query).unwrap_or_default();
        let is_kept = |(name, value): &(String, String)| {
            FIELDS.iter().any(|field| field.0 == name)
                && (name == "piles" || !value.trim().is_empty())
        };
        let mut settings: BTreeMap<_, _> = pairs.into_iter().filter(is_kept).collect();
        settings
            .entry("piles".into())
            .and_modify(|piles| *piles = piles.replace(LINE_END, "\n"));
        let game = games::find(settings.get("game").map(String::as_str), None, None).ok();
        // The menu knows a game by one name only.
        if let Some((name, game)) = settings.get_mut("game").zip(game.as_ref()) {
            *name = game.about().id.into();
        }
        let format_example =
            |game: Arc<dyn Game>| crate::words::typed(&game.get_example_piles(), ",");
        settings
            .entry("piles".into())
            .or_insert_with(|| game.map_or(DEFAULT_PILES.into(), format_example));
        Self(settings)
    }

    pub fn of(request: &Request) -> Result<Self> {
        let request = Request {
            piles: Some(crate::words::typed(request.problem()?.piles(), " ")),
            ..request.clone()
        };
        Ok(Self::parse(
            &serde_urlencoded::to_string(request).map_err(Error::render)?,
        ))
    }

    pub fn query(&self) -> String {
        // A comma needs no escape, and people read these addresses.
        serde_urlencoded::to_string(&self.0)
            .unwrap_or_default()
            .replace("%2C", ",")
    }

    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut settings = self.clone();
        settings.0.insert(name.into(), value.into());
        Self::parse(&settings.query())
    }

    /// A menu always sends something, so what was typed wins, and the menu then says so.
    fn overriding(&self, menu: &str) -> Option<&'static str> {
        let typed: &[_] = match menu {
            "strategy" => &["moves", "rule"],
            "opponent" => &["moves"],
            _ => &[],
        };
        typed
            .iter()
            .copied()
            .find(|&name| self.0.contains_key(name))
    }

    fn request(&self) -> Result<Request> {
        for name in INTEGER_FIELDS {
            if let Some(value) = self
                .0
                .get(name)
                .filter(|value| value.parse::<usize>().is_err())
            {
                return Err(Error::invalid_value(name, quoted(value), "a whole number"));
            }
        }
        let mut request: Request =
            serde_urlencoded::from_str(&self.query()).map_err(Error::render)?;
        request.strategy = request
            .strategy
            .filter(|_| self.overriding("strategy").is_none());
        request.opponent = request
            .opponent
            .filter(|_| self.overriding("opponent").is_none());
        Ok(request)
    }

    pub fn create_lesson(&self) -> Result<Lesson> {
        let request = self.request()?;
        let (problem, options) = (request.problem()?, request.options()?);
        let exceeds_limit = |method| count_calls(&problem, method, MAX_CALLS).is_none();
        let row = format!("a row of {}", counted(problem.piles().len(), "pile"));
        let (parameter, value, remedy) = if exceeds_limit(Method::Memo) {
            ("piles", row, "use fewer piles")
        } else if exceeds_limit(options.method) {
            (
                "method",
                format!("{} on {row}", options.method.name()),
                "choose memo, or use fewer piles",
            )
        } else {
            return Lesson::new(problem, options);
        };
        Err(Error::LimitExceeded {
            parameter,
            value,
            limit: MAX_CALLS as u64,
            unit: "calls for this page".into(),
            remedy: Some(remedy.into()),
        })
    }

    /// Returns the field that `error` is shown beside: that of its parameter if the form has it, and otherwise `piles`.
    fn select_error_field(&self, error: &Error) -> &'static str {
        match error.get_parameter() {
            Some(parameter) if get_label(parameter).is_some() => {
                self.overriding(parameter).unwrap_or(parameter)
            }
            _ => "piles",
        }
    }

    /// Returns the same settings on a random row on which the strategy fails.
    pub fn with_failing_row(&self, seed: u64) -> Result<Self> {
        let settings = self.with("moves", "");
        let request = settings.request()?;
        let piles = find_failing_row(&request.game()?, &request.contest()?, seed)?;
        Ok(settings.with("piles", &crate::words::typed(&piles, " ")))
    }

    /// The address at which a playground opens with these settings. It is safe in HTML and in Markdown.
    pub fn link(&self, playground: &str) -> Result<String> {
        let address = playground.trim().split('#').next().unwrap_or("");
        let scheme = address
            .split_once(':')
            .map(|(scheme, _)| scheme.to_lowercase())
            .filter(|scheme| !scheme.contains(['/', '?']));
        if address.is_empty()
            || scheme.is_some_and(|scheme| !["http", "https", "file"].contains(&scheme.as_str()))
        {
            return Err(Error::invalid_value(
                "playground",
                quoted(playground),
                "the address of a page, as in https://example.org/stones/",
            ));
        }
        let encoded =
            |byte: u8| match byte.is_ascii_alphanumeric() || b"-._~:/?=&%+,;@".contains(&byte) {
                true => char::from(byte).to_string(),
                false => format!("%{byte:02X}"),
            };
        Ok(format!(
            "{}#{}",
            address.bytes().map(encoded).collect::<String>(),
            self.query()
        ))
    }

    pub fn form(&self, error: Option<&Error>) -> Vec<Field> {
        let strategies = |first: &str| {
            let choice = |strategy: &Arc<dyn Strategy>| (strategy.name(), strategy.nickname());
            let mut choices: Vec<_> = list_league_strategies().iter().map(choice).collect();
            choices.sort_by_key(|(name, _)| name != first);
            choices
        };
        let field = |&(name, label): &(&'static str, &'static str)| {
            let mut choices: Vec<(String, String)> = match name {
                "game" => games::all()
                    .iter()
                    .map(|game| (game.about().id.into(), game.about().title.into()))
                    .collect(),
                "strategy" => strategies("most-stones"),
                "opponent" => strategies("optimal"),
                "method" => [Method::Memo, Method::Plain, Method::Table]
                    .map(|method| (method.name().into(), method.name().into()))
                    .into(),
                _ => Vec::new(),
            };
            let value = self
                .0
                .get(name)
                .map_or(String::new(), |value| value.replace('\n', LINE_END));
            if let Some(typed) = self.overriding(name) {
                // The menu keeps its value, which applies again once the other field is cleared.
                choices = vec![(
                    value.clone(),
                    format!("{}, below", get_label(typed).unwrap_or_default()),
                )];
            }
            if !choices.is_empty()
                && !value.is_empty()
                && choices.iter().all(|(known, _)| *known != value)
            {
                choices.push((value.clone(), value.clone()));
            }
            let error = error
                .filter(|error| self.select_error_field(error) == name)
                .map(format_error);
            let is_overriding = self.overriding("strategy") == Some(name);
            Field {
                name,
                label,
                hint: HINTS
                    .iter()
                    .find(|hint| hint.0 == name)
                    .map_or("", |hint| hint.1),
                value,
                choices,
                is_overriding,
                error,
            }
        };
        FIELDS.iter().map(field).collect()
    }
}

fn get_label(field_name: &str) -> Option<String> {
    let (_, label) = FIELDS.iter().find(|(name, _)| *name == field_name)?;
    Some((*label).to_owned())
}

/// Formats `error` in terms of the form: parameters have their labels, and piles are counted from 0 as the bars are.
fn format_error(error: &Error) -> String {
    match error {
        Error::Located { location, cause } => format!("{location}: {}", format_error(cause)),
        Error::InvalidItem { index, reason } => format!("at index {index}, {reason}"),
        // The form has no field for the parameter in the hint.
        Error::AmbiguousInput { reason, .. } => reason.clone(),
        _ => error.worded(get_label),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn get_field(query: &str, name: &str) -> Field {
        let settings = Settings::parse(query);
        let fields = settings.form(settings.create_lesson().err().as_ref());
        fields.into_iter().find(|field| field.name == name).unwrap()
    }

    #[test]
    fn an_error_speaks_only_of_what_the_form_shows() {
        for (piles, expected) in [
            ("[1,2]%0A[3]", "the input holds 2 cases; keep only one"),
            (
                "2%0A7%0A9",
                "the first number is also how many numbers follow it; put the piles in brackets, without any count",
            ),
            ("2,x", "at index 1, \"x\" is not a number"),
            (
                "2,-7",
                "the pile at index 1 is -7, and Stone Game II has no negative piles; choose another Game",
            ),
        ] {
            assert_eq!(
                get_field(&format!("piles={piles}"), "piles").error.unwrap(),
                expected
            );
        }
    }

    #[test]
    fn an_error_is_shown_beside_the_field_at_fault() {
        let long_row = "1,".repeat(30);
        for (query, expected) in [
            ("piles=", "piles"),
            ("piles=2,x", "piles"),
            (&format!("piles={}", "1,".repeat(400)), "piles"),
            (&format!("piles={long_row}&method=plain"), "method"),
            ("method=fast", "method"),
            ("piles=x&game=chess", "game"),
            ("factor=x", "factor"),
            ("factor=0", "factor"),
            ("game=877&factor=3", "factor"),
            ("game=877&start-m=3", "start-m"),
            ("factor=3&start-m=0", "start-m"),
            ("strategy=x", "strategy"),
            ("strategy=parity&opponent=greedy", "strategy"),
            ("strategy=rule:gian", "strategy"),
            ("opponent=x", "opponent"),
            ("opponent=lookahead:0", "opponent"),
            ("opponent=rule:1/0", "opponent"),
            ("game=877&piles=1,2,3,4&opponent=parity", "opponent"),
            (
                "game=877&piles=1,2,3,4&strategy=best-reply&opponent=parity",
                "opponent",
            ),
            ("rule=gian", "rule"),
            ("rule=1/0&opponent=greedy", "rule"),
            ("moves=3", "moves"),
            ("moves=1&rule=gain", "moves"),
            ("players=Ada", "players"),
            ("players=Ada,Ada", "players"),
            ("players=Ada,", "players"),
            (&format!("title={}", "x".repeat(1000)), "title"),
        ] {
            let error = get_field(query, expected).error;
            assert!(
                error.as_ref().is_some_and(|message| !message.contains('`')),
                "{query}: {error:?}"
            );
        }
    }

    #[test]
    fn a_link_without_piles_opens_the_example_of_its_game() {
        for (query, expected) in [
            ("", "2,7,9,4,4"),
            ("game=877&moves=L,L,L,L,L", "2,9,4,7,6,1"),
            ("game=stone-game-3", "4,-1,3,2,7"),
            ("game=877&piles=2,7,9,4,4", "2,7,9,4,4"),
        ] {
            let field = get_field(query, "piles");
            assert_eq!(field.value, expected);
            assert!(Settings::parse(query).create_lesson().is_ok(), "{query}");
        }
    }

    #[test]
    fn a_rule_overrides_the_strategy_without_replacing_it() {
        let field = get_field("strategy=fewest-piles&rule=gain", "strategy");
        assert_eq!(
            field.choices,
            [("fewest-piles".into(), "Your own rule, below".into())]
        );
    }
}
