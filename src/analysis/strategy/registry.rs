//! Strategies by name.

use std::sync::Arc;

use super::Strategy;
use super::best_reply::BestReply;
use super::builtin::BuiltinStrategy;
use super::lookahead::Lookahead;
use super::rule::Rule;
use crate::{Error, Result};

/// Returns the strategy called `name`: a built-in one, `lookahead:K` or `rule:EXPR`.
pub fn parse_strategy(name: &str) -> Result<Arc<dyn Strategy>> {
    let (prefix, argument) = match name.split_once(':') {
        Some((prefix, argument)) => (prefix, Some(argument)),
        None => (name, None),
    };
    let prefix = prefix.trim().to_lowercase().replace([' ', '_'], "-");
    match (prefix.as_str(), argument) {
        ("lookahead", depth) => return Ok(Arc::new(Lookahead::parse(depth.unwrap_or(""))?)),
        ("rule", Some(expression)) => return Ok(Arc::new(Rule::parse(expression)?)),
        _ => {}
    }
    let mut names = Vec::new();
    names.extend(list_builtins().map(|builtin| (builtin.name(), builtin)));
    names.extend(
        list_builtins().filter_map(|builtin| Some((builtin.get_alias()?.to_owned(), builtin))),
    );
    names.push((BestReply.name(), Arc::new(BestReply)));
    match names.iter().find(|(known_name, _)| *known_name == prefix) {
        Some((_, strategy)) if argument.is_none() => Ok(strategy.clone()),
        _ => {
            let mut known_names: Vec<_> = names.iter().map(|(name, _)| name.as_str()).collect();
            known_names.extend(["lookahead:K", "rule:EXPR"]);
            Err(Error::unknown("strategy", name, &known_names))
        }
    }
}

/// Parses a comma-separated list of strategies, or `all` for [`list_league_strategies`]. A comma inside parentheses
/// is part of a rule.
pub fn parse_strategy_list(list: &str) -> Result<Vec<Arc<dyn Strategy>>> {
    if list.trim().eq_ignore_ascii_case("all") {
        return Ok(list_league_strategies());
    }
    let mut depth = 0;
    let is_separator = |character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth <= 0
    };
    list.split(is_separator).map(parse_strategy).collect()
}

/// Returns the strategies that `all` selects.
pub fn list_league_strategies() -> Vec<Arc<dyn Strategy>> {
    let lookaheads = [2, 3].map(|depth| Arc::new(Lookahead { depth }) as Arc<dyn Strategy>);
    list_builtins().chain(lookaheads).collect()
}

fn list_builtins() -> impl Iterator<Item = Arc<dyn Strategy>> {
    BuiltinStrategy::ALL
        .into_iter()
        .map(|builtin| Arc::new(builtin) as Arc<dyn Strategy>)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_aliases_and_rules_are_parsed() {
        let strategies =
            parse_strategy_list("Greedy, best_reply,rule:max(gain,1),lookahead:4").unwrap();
        let names: Vec<_> = strategies.iter().map(|strategy| strategy.name()).collect();
        assert_eq!(
            names,
            [
                "most-stones",
                "best-reply",
                "rule:max(gain,1)",
                "lookahead:4"
            ]
        );
    }

    #[test]
    fn a_missing_or_unexpected_argument_is_an_error() {
        for name in ["greedy:2", "rule", "lookahead", "lookahead:65"] {
            assert!(parse_strategy(name).is_err(), "{name}");
        }
    }
}
