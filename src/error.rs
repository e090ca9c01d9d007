use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::words::{grouped, quoted};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The least Jaro similarity at which a known name is suggested for an unknown one.
const MIN_SUGGESTION_SIMILARITY: f64 = 0.75;

/// Why a request was not carried out. Each message names the cause and, where there is one, the fix.
///
/// A `parameter` is the name of a flag without its dashes, or `piles`. [`Error::get_parameter`] returns the one at
/// fault. A message has parameters in backticks; see [`Error::worded`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter's value is malformed or out of range.
    #[error("{}", self.worded(|_| None))]
    InvalidValue {
        /// The parameter at fault.
        parameter: &'static str,
        /// Its value, formatted for the message.
        value: String,
        /// A description of the valid values.
        expected: String,
    },
    /// A parameter's value, or the work that it requires, exceeds a documented limit.
    #[error("{}", self.worded(|_| None))]
    LimitExceeded {
        /// The parameter at fault.
        parameter: &'static str,
        /// Its value, or a description of a long one.
        value: String,
        /// The maximum.
        limit: u64,
        /// What `limit` counts, such as `calls`.
        unit: String,
        /// How to stay within the limit, if that is not obvious.
        remedy: Option<String>,
    },
    /// A name is not among the choices.
    #[error("{}", self.worded(|_| None))]
    UnknownName {
        /// The parameter at fault.
        parameter: &'static str,
        /// What the name should refer to, such as `strategy`.
        kind: &'static str,
        /// The given name.
        value: String,
        /// The valid names.
        choices: Vec<String>,
    },
    /// A parameter's value cannot be used, for example with this game or with another parameter.
    #[error("{reason}")]
    Rejected {
        /// The parameter at fault.
        parameter: &'static str,
        /// The whole message.
        reason: String,
    },
    /// An item in a list of piles cannot be read.
    #[error("{}", self.worded(|_| None))]
    InvalidItem {
        /// Its index, from 0. The message counts from 1.
        index: usize,
        /// What is wrong with it.
        reason: String,
    },
    /// The piles have several interpretations, and a parameter that selects one is missing or invalid.
    #[error("{reason}; or {hint}")]
    AmbiguousInput {
        /// The parameter that selects an interpretation.
        parameter: &'static str,
        /// The ambiguity, and how to remove it from the input.
        reason: String,
        /// How to use `parameter` instead.
        hint: String,
    },
    /// One of the errors that have fields, at a location in a document or an input.
    #[error("{location}: {cause}")]
    Located {
        /// For example a file, a line or a case.
        location: String,
        /// The error there.
        cause: Box<Error>,
    },
    /// A model is outside the supported subset of Python, or fails or exceeds a limit while it runs.
    #[error("{}", self.worded(|_| None))]
    Model {
        /// The model's file, or its name in the catalogue.
        file: String,
        /// The line at fault, from 1.
        line: Option<u32>,
        /// The call that was being evaluated, such as `dp(3)`.
        state: Option<String>,
        /// What is wrong.
        reason: String,
    },
    /// The piles or a document cannot be read, or the game does not allow the piles.
    #[error("{0}")]
    Input(String),
    /// The request cannot be carried out, and no single parameter is at fault.
    #[error("{0}")]
    Usage(String),
    /// The work would exceed a documented limit, and no single parameter is at fault.
    #[error("{0}")]
    Limit(String),
    /// Writing would replace a file that stonetrace did not write.
    #[error("{} was not written by stonetrace, or has been edited since; nothing was changed. Write elsewhere, or pass `force` to replace it", .0.display())]
    Occupied(PathBuf),
    /// These files do not hold what their blocks ask for.
    #[error("these are stale; sync brings them up to date, or says what stands in its way:{}", .0.iter().map(|path| format!("\n  {}", path.display())).collect::<String>())]
    Stale(Vec<PathBuf>),
    /// A template does not parse or render.
    #[error("{0}")]
    Template(String),
    /// A figure cannot be drawn or encoded.
    #[error("cannot render the figure: {0}")]
    Render(String),
    /// A file or stream failed.
    #[error("{place}: {source}")]
    Io {
        /// The path, or the name of the stream.
        place: String,
        /// What the system reported.
        source: std::io::Error,
    },
}

impl Error {
    /// Whether the caller can correct this by changing the input or the options.
    pub fn is_refusal(&self) -> bool {
        !matches!(self, Self::Io { .. } | Self::Render(_) | Self::Stale(_))
    }

    /// Returns the parameter at fault, if there is a single one.
    pub fn get_parameter(&self) -> Option<&'static str> {
        match self {
            Self::InvalidValue { parameter, .. }
            | Self::LimitExceeded { parameter, .. }
            | Self::UnknownName { parameter, .. }
            | Self::Rejected { parameter, .. }
            | Self::AmbiguousInput { parameter, .. } => Some(parameter),
            Self::InvalidItem { .. } => Some("piles"),
            Self::Model { .. } => Some("problem"),
            Self::Located { cause, .. } => cause.get_parameter(),
            _ => None,
        }
    }

    /// Returns the message, with each parameter replaced by what `name` returns for it: a flag, for example, or the
    /// label of a field. A parameter for which it returns `None` stays in backticks.
    pub fn worded(&self, name: impl Fn(&str) -> Option<String>) -> String {
        self.format_message(&name)
    }

    /// The `value` fields hold users' text, so backticks in them are not replaced.
    fn format_message(&self, get_name: &dyn Fn(&str) -> Option<String>) -> String {
        let format_parameter =
            |parameter| get_name(parameter).unwrap_or_else(|| format!("`{parameter}`"));
        match self {
            Self::InvalidValue {
                parameter,
                value,
                expected,
            } => format!(
                "{} is {value}; expected {}",
                format_parameter(parameter),
                replace_parameters(expected, get_name)
            ),
            Self::LimitExceeded {
                parameter,
                value,
                limit,
                unit,
                remedy,
            } => {
                let mut message = format!(
                    "{} is {value}, which exceeds the limit of {} {unit}",
                    format_parameter(parameter),
                    grouped(*limit)
                );
                if let Some(remedy) = remedy {
                    message.extend(["; ", &replace_parameters(remedy, get_name)]);
                }
                message
            }
            Self::UnknownName {
                kind,
                value,
                choices,
                ..
            } => {
                let suggestion = match find_nearest_name(value, choices) {
                    Some(name) => format!("did you mean {name}? The"),
                    None => "the".to_owned(),
                };
                format!(
                    "unknown {kind} {}; {suggestion} choices are {}",
                    quoted(value),
                    choices.join(", ")
                )
            }
            Self::InvalidItem { index, reason } => format!("at item {}, {reason}", index + 1),
            Self::Model {
                file,
                line,
                state,
                reason,
            } => format!(
                "{file}{}{}: {}",
                line.map_or(String::new(), |line| format!(", line {line}")),
                state
                    .as_ref()
                    .map_or(String::new(), |state| format!(", in {state}")),
                replace_parameters(reason, get_name)
            ),
            Self::Located { location, cause } => {
                format!("{location}: {}", cause.format_message(get_name))
            }
            _ => replace_parameters(&self.to_string(), get_name),
        }
    }

    /// Names the file in an I/O error, for use with `map_err`.
    #[doc(hidden)]
    pub fn at(path: impl AsRef<Path>) -> impl Fn(std::io::Error) -> Self {
        move |source| Self::Io {
            place: path.as_ref().display().to_string(),
            source,
        }
    }

    /// Prefixes the message with the `location` of its cause in a document or an input.
    #[doc(hidden)]
    pub fn within(self, location: &str) -> Self {
        match self {
            Self::Input(cause) => Self::Input(format!("{location}: {cause}")),
            Self::Usage(cause) => Self::Usage(format!("{location}: {cause}")),
            Self::Limit(cause) => Self::Limit(format!("{location}: {cause}")),
            // These name their own file, or have no location.
            Self::Occupied(_)
            | Self::Stale(_)
            | Self::Template(_)
            | Self::Render(_)
            | Self::Io { .. } => self,
            _ => Self::Located {
                location: location.to_owned(),
                cause: Box::new(self),
            },
        }
    }

    /// Attributes the error to `name`, for code that serves several parameters, as a strategy's parser does.
    pub(crate) fn with_parameter(mut self, name: &'static str) -> Self {
        match &mut self {
            Self::InvalidValue { parameter, .. }
            | Self::LimitExceeded { parameter, .. }
            | Self::UnknownName { parameter, .. }
            | Self::Rejected { parameter, .. } => *parameter = name,
            Self::Usage(reason) => return Self::rejected(name, std::mem::take(reason)),
            _ => {}
        }
        self
    }

    /// Creates an [`Error::InvalidValue`].
    #[doc(hidden)]
    pub fn invalid_value(
        parameter: &'static str,
        value: impl Display,
        expected: impl Into<String>,
    ) -> Self {
        Self::InvalidValue {
            parameter,
            value: value.to_string(),
            expected: expected.into(),
        }
    }

    /// Creates an [`Error::Rejected`].
    #[doc(hidden)]
    pub fn rejected(parameter: &'static str, reason: impl Into<String>) -> Self {
        Self::Rejected {
            parameter,
            reason: reason.into(),
        }
    }

    pub(crate) fn template(cause: tera::Error) -> Self {
        Self::Template(cause.to_string())
    }

    pub(crate) fn render(cause: impl std::fmt::Display) -> Self {
        Self::Render(cause.to_string())
    }

    /// Creates an [`Error::UnknownName`] whose parameter is `kind`.
    pub(crate) fn unknown(kind: &'static str, value: &str, choices: &[&str]) -> Self {
        Self::UnknownName {
            parameter: kind,
            kind,
            value: value.to_owned(),
            choices: choices.iter().map(|&name| name.to_owned()).collect(),
        }
    }
}

/// Replaces each name in backticks for which `get_name` returns a replacement.
fn replace_parameters(text: &str, get_name: &dyn Fn(&str) -> Option<String>) -> String {
    let mut replaced = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('`') {
        let (name, after) = after
            .split_once('`')
            .and_then(|(parameter, rest)| Some((get_name(parameter)?, rest)))
            .unwrap_or(("`".into(), after));
        replaced.extend([before, &name]);
        rest = after;
    }
    replaced + rest
}

/// Returns the first of the `choices` that are most similar to `value`, if it is similar enough to suggest.
fn find_nearest_name<'a>(value: &str, choices: &'a [String]) -> Option<&'a String> {
    let compute_similarity = |name: &String| strsim::jaro(value, name);
    choices
        .iter()
        .rev()
        .max_by(|a, b| compute_similarity(a).total_cmp(&compute_similarity(b)))
        .filter(|name| compute_similarity(name) > MIN_SUGGESTION_SIMILARITY)
}

/// Checks that `count` is from 1 to `limit`.
pub(crate) fn check_count(
    parameter: &'static str,
    count: usize,
    limit: usize,
    unit: &str,
) -> Result<()> {
    if count == 0 {
        let expected = format!(
            "a whole number from 1 to the limit of {}",
            grouped(limit as u64)
        );
        return Err(Error::invalid_value(parameter, count, expected));
    }
    if count > limit {
        return Err(Error::LimitExceeded {
            parameter,
            value: count.to_string(),
            limit: limit as u64,
            unit: unit.to_owned(),
            remedy: None,
        });
    }
    Ok(())
}

/// The one of `all` that has this name, in any case.
pub(crate) fn named<T: Copy>(
    kind: &'static str,
    given: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Result<T> {
    let names: Vec<_> = all.iter().map(|&item| name(item)).collect();
    let found = names
        .iter()
        .position(|name| name.eq_ignore_ascii_case(given.trim()));
    found
        .map(|index| all[index])
        .ok_or_else(|| Error::unknown(kind, given, &names))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_flag(parameter: &str) -> Option<String> {
        ["title", "game"]
            .contains(&parameter)
            .then(|| format!("--{parameter}"))
    }

    #[test]
    fn worded_replaces_parameters_but_not_the_value() {
        let error = Error::invalid_value("title", "`game`", "the name of the `game`, not `other`");
        assert_eq!(
            error.worded(format_flag),
            "--title is `game`; expected the name of the --game, not `other`"
        );
        assert_eq!(
            error.to_string(),
            "`title` is `game`; expected the name of the `game`, not `other`"
        );
    }

    #[test]
    fn a_location_keeps_the_parameter() {
        let error = Error::invalid_value("title", 0, "text")
            .within("line 3")
            .within("a.md");
        assert_eq!(error.get_parameter(), Some("title"));
        assert_eq!(
            error.worded(format_flag),
            "a.md: line 3: --title is 0; expected text"
        );
        assert!(error.is_refusal());
    }

    #[test]
    fn with_parameter_changes_the_attribution_but_not_the_reason() {
        for error in [
            Error::Usage("reason".into()),
            Error::unknown("strategy", "x", &["greedy"]),
        ] {
            let message = error.to_string();
            let error = error.with_parameter("opponent");
            assert_eq!(
                (error.get_parameter(), error.to_string()),
                (Some("opponent"), message)
            );
        }
        assert_eq!(
            Error::render("reason")
                .with_parameter("opponent")
                .get_parameter(),
            None
        );
    }

    #[test]
    fn only_a_similar_name_is_suggested() {
        let format_error = |value| Error::unknown("method", value, &["memo", "table"]).to_string();
        assert_eq!(
            format_error("tabel"),
            "unknown method \"tabel\"; did you mean table? The choices are memo, table"
        );
        assert_eq!(
            format_error("x"),
            "unknown method \"x\"; the choices are memo, table"
        );
    }

    #[test]
    fn check_count_accepts_1_to_the_limit() {
        let check = |count| check_count("count", count, 1000, "rows");
        assert!(check(1).is_ok() && check(1000).is_ok());
        assert!(matches!(check(0), Err(Error::InvalidValue { .. })));
        assert_eq!(
            check(1001).unwrap_err().to_string(),
            "`count` is 1001, which exceeds the limit of 1,000 rows"
        );
    }
}
