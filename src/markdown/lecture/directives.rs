//! Marp's directives: YAML in the front matter or in a comment.

use serde_json::{Map, Value};

use crate::document::Deck;
use crate::document::content::Length;
use crate::document::slides::slide::Pagination;
use crate::words::quoted;

/// These apply to the whole deck.
const GLOBAL_KEYS: [&str; 6] = ["headingDivider", "lang", "math", "size", "style", "theme"];
/// These apply from their slide on, or after an underscore to their slide alone.
const LOCAL_KEYS: [&str; 11] = [
    "backgroundColor",
    "backgroundImage",
    "backgroundPosition",
    "backgroundRepeat",
    "backgroundSize",
    "class",
    "color",
    "footer",
    "header",
    "paginate",
    "transition",
];
/// Only the front matter has these. In a comment they begin a note.
const METADATA_KEYS: [&str; 5] = ["title", "description", "author", "keywords", "stonetrace"];

#[derive(Debug, PartialEq)]
pub enum Directive {
    /// The heading levels that begin a slide.
    HeadingDivider(Vec<u8>),
    Language(String),
    Title(String),
    FormatVersion(u32),
    /// The flag says whether it applies to one slide alone.
    Local(LocalDirective, bool),
    /// It is not applied, for this reason.
    Skipped(String),
    /// It asks for what a deck does anyway.
    Redundant,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LocalDirective {
    Class(Vec<String>),
    /// `None` restores the theme's.
    Color(Option<u32>),
    BackgroundColor(Option<u32>),
    BackgroundImage(Option<String>),
    /// As keywords of an image.
    BackgroundSize(String),
    Paginate(Pagination),
    Header(String),
    Footer(String),
}

/// The valid directives, and a message for each key that is not one.
#[derive(Debug, Default, PartialEq)]
pub struct ParsedDirectives {
    /// Each with its key.
    pub directives: Vec<(String, Directive)>,
    pub problems: Vec<(String, String)>,
}

/// Other tools keep their settings in the front matter too, so unknown keys are not problems there.
pub fn parse_front_matter(source: &str) -> Result<ParsedDirectives, String> {
    let mut mapping = parse_yaml(source)?;
    mapping.retain(|key, _| is_directive_key(key) || METADATA_KEYS.contains(&key.as_str()));
    Ok(convert_mapping(&mapping))
}

/// A comment with no valid directive is a note.
pub fn parse_comment(source: &str) -> ParsedDirectives {
    if !source.lines().any(|line| {
        line.split_once(':')
            .is_some_and(|(key, _)| is_directive_key(key.trim()))
    }) {
        return ParsedDirectives::default();
    }
    match parse_yaml(source) {
        Ok(mapping) if mapping.keys().any(|key| is_directive_key(key)) => convert_mapping(&mapping),
        Ok(_) => ParsedDirectives::default(),
        Err(_) => ParsedDirectives {
            directives: Vec::new(),
            problems: vec![(
                String::new(),
                "it is not valid YAML; give directives and notes separate comments".into(),
            )],
        },
    }
}

fn is_directive_key(key: &str) -> bool {
    GLOBAL_KEYS.contains(&key) || LOCAL_KEYS.contains(&key.strip_prefix('_').unwrap_or(key))
}

/// As in Marp, the value of a directive needs no quotes: `backgroundColor: #fff` is not a YAML comment.
fn parse_yaml(source: &str) -> Result<Map<String, Value>, String> {
    let indent = source
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_start_matches([' ', '\t']).len())
        .min();
    let quote_value = |line: &str| {
        let line = line.get(indent.unwrap_or(0)..).unwrap_or_default();
        match line
            .split_once(':')
            .map(|(key, value)| (key.trim_end(), value.trim()))
        {
            Some((key, value))
                if (is_directive_key(key) || METADATA_KEYS.contains(&key))
                    && !value.is_empty()
                    && !value.starts_with(['[', '"', '\'', '{', '|', '>']) =>
            {
                format!("{key}: {}\n", Value::from(value))
            }
            _ => format!("{line}\n"),
        }
    };
    let yaml: String = source.lines().map(quote_value).collect();
    serde_saphyr::from_str(&yaml).map_err(|cause| cause.without_snippet().to_string())
}

fn convert_mapping(mapping: &Map<String, Value>) -> ParsedDirectives {
    let mut parsed = ParsedDirectives::default();
    for (key, value) in mapping {
        let text = convert_to_text(value);
        match convert_directive(key, text.trim(), value.is_array()) {
            Some(directive) => parsed.directives.push((key.clone(), directive)),
            None if is_directive_key(key) => parsed.problems.push((
                key.clone(),
                format!("{} is not a value of {key}", quoted(&text)),
            )),
            None => parsed
                .problems
                .push((key.clone(), format!("{} is not a directive", quoted(key)))),
        }
    }
    parsed
}

/// The items of a sequence are joined with spaces.
fn convert_to_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items
            .iter()
            .map(convert_to_text)
            .collect::<Vec<_>>()
            .join(" "),
        other => other.to_string(),
    }
}

/// `None` for an unknown key or an invalid value.
fn convert_directive(key: &str, value: &str, is_sequence: bool) -> Option<Directive> {
    let skip = |reason: &str| {
        Some(Directive::Skipped(format!(
            "the {} directive is skipped: {reason}",
            key.trim_start_matches('_')
        )))
    };
    let is_one_word = !value.contains(' ');
    let local = match (
        key.strip_prefix('_')
            .filter(|key| LOCAL_KEYS.contains(key))
            .unwrap_or(key),
        value,
    ) {
        ("headingDivider", _) => {
            return parse_heading_levels(value, is_sequence).map(Directive::HeadingDivider);
        }
        ("lang", _) if is_one_word => return Some(Directive::Language(value.into())),
        ("title", _) => return Some(Directive::Title(value.into())),
        ("stonetrace", _) => return value.parse().ok().map(Directive::FormatVersion),
        ("description" | "author" | "keywords", _)
        | ("math", "katex" | "mathjax" | "true")
        | ("size", "16:9")
        | ("theme", "default")
        | ("transition", "none")
        | ("backgroundPosition", "center")
        | ("backgroundRepeat", "no-repeat") => return Some(Directive::Redundant),
        ("size", _) if is_one_word => return skip("slides are 16:9"),
        ("theme", _) if is_one_word => return skip("colours come from --theme and --templates"),
        ("style", _) if value.is_empty() || value.contains(['{', '@']) => {
            return skip("CSS is not applied");
        }
        ("transition", _) if value.split(' ').count() <= 2 => {
            return skip("slides change without animation");
        }
        ("backgroundPosition" | "backgroundRepeat", _) => {
            return skip("a background is centred, and does not repeat");
        }
        ("backgroundImage", _) if value.contains("gradient(") => {
            return skip("gradients are not drawn");
        }
        ("backgroundImage", "" | "none") => LocalDirective::BackgroundImage(None),
        ("backgroundImage", _) => {
            let url = value
                .strip_prefix("url(")?
                .trim_end_matches(';')
                .strip_suffix(')')?;
            LocalDirective::BackgroundImage(Some(url.trim_matches(['"', '\'', ' ']).into()))
        }
        ("backgroundSize", _) => LocalDirective::BackgroundSize(convert_background_size(value)?),
        ("backgroundColor", _) => LocalDirective::BackgroundColor(parse_optional_color(value)?),
        ("color", _) => LocalDirective::Color(parse_optional_color(value)?),
        ("class", _) if is_prose(key, value) => return None,
        ("class", _) => LocalDirective::Class(
            value
                .split([' ', ','])
                .filter(|name| !name.is_empty())
                .map(str::to_owned)
                .collect(),
        ),
        ("header", _) => LocalDirective::Header(value.into()),
        ("footer", _) => LocalDirective::Footer(value.into()),
        ("paginate", _) => LocalDirective::Paginate(match value.to_lowercase().as_str() {
            "true" => Pagination::Shown,
            "false" | "" => Pagination::Hidden,
            "hold" => Pagination::Hold,
            "skip" => Pagination::Skip,
            _ => return None,
        }),
        _ => return None,
    };
    Some(Directive::Local(local, key.starts_with('_')))
}

/// As in `class: ask them to vote`.
fn is_prose(key: &str, value: &str) -> bool {
    key == "class" && value.split(' ').count() > 2 && !value.split(' ').any(is_known_class)
}

pub fn is_known_class(name: &str) -> bool {
    Deck::SECTIONS.contains(&name) || ["question", "lead", "invert"].contains(&name)
}

/// A number stands for its level and all those above it.
fn parse_heading_levels(value: &str, is_sequence: bool) -> Option<Vec<u8>> {
    let parse_level = |level: &str| level.parse().ok().filter(|level| (1..=6).contains(level));
    match value {
        "false" => Some(Vec::new()),
        _ if is_sequence => value.split_whitespace().map(parse_level).collect(),
        _ => Some((1..=parse_level(value)?).collect()),
    }
}

fn convert_background_size(value: &str) -> Option<String> {
    if matches!(value, "cover" | "contain") {
        return Some(value.into());
    }
    let sides = ["w", "h"].into_iter().zip(value.split_whitespace());
    let keywords = sides.map(|(side, length)| {
        (length == "auto" || Length::parse(length).is_some()).then(|| format!(" {side}:{length}"))
    });
    Some(format!("auto{}", keywords.collect::<Option<String>>()?))
}

fn parse_optional_color(value: &str) -> Option<Option<u32>> {
    match value {
        "" | "default" | "initial" | "inherit" | "unset" | "transparent" => Some(None),
        _ => parse_color(value).map(Some),
    }
}

/// A CSS colour as `0xrrggbb`. A translucent one is blended with white.
pub fn parse_color(value: &str) -> Option<u32> {
    let [red, green, blue, alpha] = csscolorparser::parse(value.trim_end_matches(';'))
        .ok()?
        .to_rgba8()
        .map(u32::from);
    Some([red, green, blue].into_iter().fold(0, |color, channel| {
        color << 8 | ((channel * alpha + 255 * (255 - alpha)) / 255)
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_may_have_several_unquoted_directives() {
        let parsed = parse_comment(
            "\n  _paginate: false\n  _class: question lead\n  backgroundColor: #010203\n  footer: **a**: b\n",
        );
        let expected = [
            Directive::Local(
                LocalDirective::Class(vec!["question".into(), "lead".into()]),
                true,
            ),
            Directive::Local(LocalDirective::Paginate(Pagination::Hidden), true),
            Directive::Local(LocalDirective::BackgroundColor(Some(0x010203)), false),
            Directive::Local(LocalDirective::Footer("**a**: b".into()), false),
        ];
        assert_eq!(parsed.directives.len(), expected.len());
        assert!(
            expected
                .iter()
                .all(|directive| parsed.directives.iter().any(|(_, own)| own == directive)),
            "{parsed:?}"
        );
    }

    #[test]
    fn prose_that_begins_like_a_directive_is_a_note() {
        for note in [
            "style: keep it informal",
            "color: ask which is red",
            "math: go slowly",
            "size: about ten",
            "class: ask them to vote",
            "Remember: pause",
            "title: read it",
        ] {
            assert_eq!(parse_comment(note).directives, [], "{note}");
        }
    }

    #[test]
    fn heading_divider_takes_a_level_or_a_list() {
        for (source, levels) in [
            ("headingDivider: 2", vec![1, 2]),
            ("headingDivider: [1, 3]", vec![1, 3]),
            ("headingDivider: false", vec![]),
        ] {
            assert_eq!(
                parse_comment(source).directives,
                [("headingDivider".into(), Directive::HeadingDivider(levels))]
            );
        }
    }
}
