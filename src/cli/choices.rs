//! The values that a flag takes, so that help and completions offer them.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, PossibleValuesParser, StringValueParser, TypedValueParser};
use stonetrace::{analysis, games, model};

/// One of the library's enums, by name. With `ignore_case`, as the library reads it.
pub fn one_of<T>(
    all: impl IntoIterator<Item = T>,
    name: fn(T) -> &'static str,
) -> PossibleValuesParser {
    PossibleValuesParser::new(all.into_iter().map(name))
}

/// Offers some values and lets any through, for a flag that also takes aliases or an expression.
#[derive(Clone)]
pub struct Offered(Vec<String>);

pub fn games() -> Offered {
    Offered(
        games::all()
            .iter()
            .map(|game| game.about().id)
            .chain(model::catalogue::ENTRIES.map(|(name, _)| name))
            .map(str::to_owned)
            .collect(),
    )
}

pub fn strategies() -> Offered {
    let strategies = analysis::list_league_strategies();
    let names = strategies.iter().map(|strategy| strategy.name());
    let aliases = strategies
        .iter()
        .filter_map(|strategy| strategy.get_alias());
    Offered(names.chain(aliases.map(str::to_owned)).collect())
}

impl TypedValueParser for Offered {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, flag, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}
