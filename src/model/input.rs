//! Text to a model's arguments: a JSON object, assignments, a CSV table, or bare values.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::schema::{InputSchema, Parameter, Shape};
use super::{Literal, parser};
use crate::words::quoted;
use crate::{Error, Result, input};

type Arguments = Vec<(String, Literal)>;

/// A line that begins with one of these ends an example that is pasted from a judge.
const RESULT_LABELS: [&str; 3] = ["Output", "Explanation", "Expected"];

pub(super) fn read_arguments(
    text: &str,
    schema: &InputSchema,
    count_first: Option<bool>,
) -> Result<Arguments> {
    let reader = Reader {
        schema,
        count_first,
    };
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    // A Markdown fence, or the `sep=;` line that tells Excel the delimiter. An empty line keeps the line numbers.
    let is_wrapper = |line: &str| {
        line.starts_with("```") && !line[3..].contains('`')
            || ["sep=,", "sep=;", "sep=\t"].contains(&line)
    };
    let lines = text
        .split('\n')
        .map(|line| if is_wrapper(line) { "" } else { line });
    let text = lines.collect::<Vec<_>>().join("\n");
    // Typographic quotes and dashes are replaced only if that is needed, because a string may hold them.
    reader.read(&text).or_else(|error| {
        let tidied = input::tidied(&text).replace('\u{a0}', " ");
        if tidied == text {
            Err(error)
        } else {
            reader.read(&tidied)
        }
    })
}

struct Reader<'a> {
    schema: &'a InputSchema,
    count_first: Option<bool>,
}

impl Reader<'_> {
    fn read(&self, text: &str) -> Result<Arguments> {
        let required: Vec<_> = self
            .schema
            .parameters
            .iter()
            .filter(|parameter| !parameter.is_optional)
            .collect();
        let code = remove_remarks(text);
        if let Some(arguments) = self.read_object(&code)? {
            return Ok(arguments);
        }
        let assignments = self.split_assignments(&code);
        if !assignments.is_empty() {
            return assignments
                .into_iter()
                .map(|(name, value)| Ok((name.to_owned(), self.read_value(name, value)?)))
                .collect();
        }
        let is_single_row = matches!(required[..], [Parameter { shape: Shape::List { item, .. }, .. }] if item.is_numeric());
        if let Some(arguments) = self.read_table(text).filter(|_| !is_single_row) {
            return arguments;
        }
        // A judge's test case has one value on each line.
        let values: Vec<_> = match required.len() {
            1 => vec![if is_single_row && !code.starts_with('[') {
                text
            } else {
                &code
            }],
            _ => code
                .lines()
                .filter(|line| !line.trim().is_empty())
                .collect(),
        };
        if values.len() != required.len() {
            return Err(Error::rejected(
                "input",
                format!(
                    "the input {} does not name its parameters; write it as in {}",
                    quoted(text.trim()),
                    self.schema.format_usage()
                ),
            ));
        }
        required
            .iter()
            .zip(values)
            .map(|(parameter, value)| {
                Ok((
                    parameter.name.clone(),
                    self.read_value(&parameter.name, value)?,
                ))
            })
            .collect()
    }

    fn find_parameter(&self, name: &str) -> Option<&Parameter> {
        self.schema
            .parameters
            .iter()
            .find(|parameter| parameter.name == name)
    }

    /// Returns `None` unless `text` is meant as an object with a key for each parameter.
    fn read_object(&self, text: &str) -> Result<Option<Arguments>> {
        if !text
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with(['"', '\'', '}']))
        {
            return Ok(None);
        }
        let object = serde_json::from_str(text).or_else(|cause| {
            parse_python_literal(text).ok_or_else(|| {
                Error::rejected("input", format!("the input is not valid JSON: {cause}"))
            })
        })?;
        let Literal::Dict(entries) = object else {
            return Ok(None);
        };
        let convert_entry = |(key, value)| {
            if let Literal::Str(name) = key {
                Some((name, value))
            } else {
                None
            }
        };
        Ok(entries.into_iter().map(convert_entry).collect())
    }

    /// Finds each `NAME =`, and each `NAME:` of a parameter, outside brackets and strings.
    fn split_assignments<'t>(&self, text: &'t str) -> Vec<(&'t str, &'t str)> {
        let mut names = Vec::new();
        for (index, character) in iter_unquoted(text)
            .filter(|&(_, _, depth)| depth == 0)
            .map(|(index, character, _)| (index, character))
        {
            if character == '=' || character == ':' {
                let before = text[..index].trim_end();
                let start = before
                    .trim_end_matches(|character: char| {
                        character.is_alphanumeric() || character == '_'
                    })
                    .len();
                let name = &before[start..];
                if character == '=' && !name.is_empty() || self.find_parameter(name).is_some() {
                    names.push((start, name, index + 1));
                }
            }
        }
        // Digits before the first name would be a value that no parameter receives.
        if names.first().is_some_and(|&(start, ..)| {
            text[..start]
                .lines()
                .last()
                .is_some_and(|line| line.contains(char::is_numeric))
        }) {
            return Vec::new();
        }
        let ends = names
            .iter()
            .skip(1)
            .map(|&(start, ..)| start)
            .chain([text.len()]);
        let is_separator = |character: char| character.is_whitespace() || ",;".contains(character);
        names
            .iter()
            .zip(ends)
            .map(|(&(_, name, start), end)| {
                (
                    name,
                    text[start..end.max(start)].trim_end_matches(is_separator),
                )
            })
            .collect()
    }

    fn read_value(&self, name: &str, text: &str) -> Result<Literal> {
        let shape = self
            .find_parameter(name)
            .map_or(&Shape::Unknown, |parameter| &parameter.shape);
        let trimmed = text.trim();
        let is_bracketed = trimmed.starts_with(['[', '(', '{', '"', '\'']);
        let is_row = match shape {
            Shape::List { item, .. } => item.is_numeric() || **item == Shape::Unknown,
            _ => *shape == Shape::Unknown && trimmed.contains([',', ' ', '\n']),
        };
        // Text in typographic quotes is read once those are replaced.
        if *shape == Shape::Text && !is_bracketed && !trimmed.starts_with(['“', '‘']) {
            return Ok(Literal::Str(trimmed.to_owned()));
        }
        let literal = (is_bracketed || !is_row).then(|| {
            serde_json::from_str(trimmed)
                .ok()
                .or_else(|| parse_python_literal(trimmed))
        });
        match literal
            .flatten()
            .filter(|literal| !matches!(literal, Literal::Tuple(_)) || is_bracketed)
        {
            Some(Literal::Set(_)) | None if is_row => {
                let piles =
                    input::parse(text, self.count_first).map_err(|error| error.within(name))?;
                Ok(Literal::List(piles.into_iter().map(Literal::Int).collect()))
            }
            Some(literal) => Ok(literal),
            None => {
                let expected = if shape.is_numeric() {
                    "one number of up to 64 bits, with no separators"
                } else {
                    "a number, a string in quotes or a list in brackets"
                };
                Err(Error::rejected(
                    "input",
                    format!("{name} is {}; expected {expected}", quoted(trimmed)),
                ))
            }
        }
    }

    /// Reads a table with a column for each parameter. Returns `None` if no line names a parameter.
    fn read_table(&self, text: &str) -> Option<Result<Arguments>> {
        let find_name = |cell: &str| {
            self.schema
                .list_names()
                .into_iter()
                .find(|name| name.eq_ignore_ascii_case(cell.trim_matches([' ', '"'])))
        };
        let (header_index, header) = text.lines().enumerate().find(|(_, line)| {
            line.split([',', ';', '\t'])
                .any(|cell| find_name(cell).is_some())
        })?;
        let delimiter = [b'\t', b';']
            .into_iter()
            .find(|&delimiter| header.as_bytes().contains(&delimiter))
            .unwrap_or(b',');
        let body = text
            .split_inclusive('\n')
            .skip(header_index)
            .collect::<String>();
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(body.as_bytes());
        let rows: Vec<_> = reader
            .records()
            .flatten()
            .filter(|row| row.iter().any(|cell| !cell.is_empty()))
            .collect();
        let (header, rows) = rows.split_first()?;
        let read_table = || {
            for (index, row) in rows.iter().enumerate() {
                if let Some(fault) = find_row_fault(row, header.len(), delimiter) {
                    return Err(Error::rejected(
                        "input",
                        format!("row {} of the table {fault}", index + 1),
                    ));
                }
            }
            // A column that is no parameter, such as the items' names, is ignored.
            let columns = header
                .iter()
                .enumerate()
                .filter_map(|(index, cell)| Some((index, find_name(cell)?)));
            columns
                .map(|(index, name)| {
                    Ok((
                        name.to_owned(),
                        self.read_column(
                            name,
                            rows.iter()
                                .map(|row| row.get(index).unwrap_or(""))
                                .collect(),
                        )?,
                    ))
                })
                .collect()
        };
        Some(read_table())
    }

    fn read_column(&self, name: &str, mut cells: Vec<&str>) -> Result<Literal> {
        cells.truncate(
            cells
                .iter()
                .rposition(|cell| !cell.is_empty())
                .map_or(0, |index| index + 1),
        );
        let create_error =
            |reason: String| Error::rejected("input", format!("the column {name} {reason}"));
        let item_shape = match self.find_parameter(name).map(|parameter| &parameter.shape) {
            Some(Shape::List { item, .. }) => &**item,
            Some(Shape::Unknown) if cells.len() != 1 => &Shape::Unknown,
            _ if !cells.is_empty() && cells.iter().all(|cell| *cell == cells[0]) => {
                return self.read_value(name, cells[0]);
            }
            _ => return Err(create_error("must hold one value".into())),
        };
        let read_cell = |(index, cell): (usize, &str)| match serde_json::from_str(cell) {
            _ if *item_shape == Shape::Text => Ok(Literal::Str(cell.to_owned())),
            Ok(literal) => Ok(literal),
            Err(_) => Err(create_error(format!(
                "has {} in row {}; expected a number",
                quoted(cell),
                index + 1
            ))),
        };
        cells
            .into_iter()
            .enumerate()
            .map(read_cell)
            .collect::<Result<_>>()
            .map(Literal::List)
    }
}

/// Describes why a row of a table cannot be read as one item.
fn find_row_fault(row: &csv::StringRecord, column_count: usize, delimiter: u8) -> Option<String> {
    // Locales that separate cells by semicolons group digits by points.
    let is_ambiguous = |cell: &&str| {
        let has_one_group = cell
            .split_once('.')
            .is_some_and(|(_, digits)| digits.len() == 3);
        delimiter == b';'
            && has_one_group
            && cell.parse().is_ok_and(|value: f64| value.abs() >= 1.0)
    };
    let is_total = |cell: &str| {
        ["total", "totals", "sum"].contains(&cell.to_lowercase().trim_end_matches(':'))
    };
    if row.iter().skip(column_count).any(|cell| !cell.is_empty()) {
        Some("has more cells than its header".into())
    } else if row.get(0).is_some_and(is_total) && row.len() > 1 {
        Some("is a total, not an item; remove it".into())
    } else {
        let cell = row.iter().find(is_ambiguous)?;
        Some(format!(
            "has {}, whose point may separate thousands; write it without separators",
            quoted(cell)
        ))
    }
}

/// Iterates over the characters outside strings, each with its byte index and its depth in brackets.
fn iter_unquoted(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut quote, mut is_escaped, mut depth, mut previous) = (None, false, 0usize, ' ');
    text.char_indices().filter_map(move |(index, character)| {
        let follows_word = std::mem::replace(&mut previous, character).is_alphanumeric();
        match (quote, character) {
            (Some(_), _) if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(opening), _) if character != opening && character != '\n' => {}
            (Some(_), _) => quote = None,
            (None, '"' | '\'') if !follows_word => quote = Some(character),
            (None, '[' | '(' | '{') => depth += 1,
            (None, ']' | ')' | '}') => depth = depth.saturating_sub(1),
            (None, _) => return Some((index, character, depth)),
        }
        None
    })
}

/// Removes comments, a leading `Input:`, and everything from a result's label on.
fn remove_remarks(text: &str) -> String {
    let mut markers = ["#", "//", "Input:"].iter().chain(&RESULT_LABELS);
    if !markers.any(|marker| text.contains(marker)) {
        return text.trim().to_owned();
    }
    let text = text
        .split_once("Input:")
        .filter(|(before, _)| !before.contains(['=', '[', '{', '"']))
        .map_or(text, |(_, rest)| rest);
    let is_label = |index: usize| {
        RESULT_LABELS.iter().any(|label| {
            text[index..]
                .strip_prefix(label)
                .is_some_and(|rest| rest.starts_with([':', '\n']))
        })
    };
    let end = iter_unquoted(text).find(|&(index, character, depth)| {
        depth == 0 && character.is_ascii_uppercase() && is_label(index)
    });
    let lines = text[..end.map_or(text.len(), |(index, ..)| index)]
        .lines()
        .map(|line| {
            let comment = iter_unquoted(line).find(|&(index, character, _)| {
                // A string without quotes may hold either marker, as `a#b` does.
                let is_in_word = line[..index].ends_with(|previous: char| {
                    !previous.is_whitespace() && !",;])}\"'".contains(previous)
                });
                !is_in_word && (character == '#' || line[index..].starts_with("//"))
            });
            &line[..comment.map_or(line.len(), |(index, ..)| index)]
        });
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

fn parse_python_literal(text: &str) -> Option<Literal> {
    parser::parse_expression(text)?.to_literal()
}

impl<'de> Deserialize<'de> for Literal {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_any(LiteralVisitor)
    }
}

struct LiteralVisitor;

impl<'de> Visitor<'de> for LiteralVisitor {
    type Value = Literal;

    fn expecting(&self, output: &mut fmt::Formatter) -> fmt::Result {
        output.write_str("a JSON value whose numbers fit in 64 bits")
    }

    fn visit_unit<E>(self) -> std::result::Result<Literal, E> {
        Ok(Literal::None)
    }

    fn visit_bool<E>(self, value: bool) -> std::result::Result<Literal, E> {
        Ok(Literal::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> std::result::Result<Literal, E> {
        Ok(Literal::Int(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> std::result::Result<Literal, E> {
        i64::try_from(value)
            .map(Literal::Int)
            .map_err(|_| E::invalid_value(de::Unexpected::Unsigned(value), &self))
    }

    /// The parser rounds an integer of more than 64 bits to a float, so a float of that size is refused.
    fn visit_f64<E: de::Error>(self, value: f64) -> std::result::Result<Literal, E> {
        (value.abs() < i64::MAX as f64)
            .then_some(Literal::Float(value))
            .ok_or_else(|| E::invalid_value(de::Unexpected::Float(value), &self))
    }

    fn visit_str<E>(self, value: &str) -> std::result::Result<Literal, E> {
        Ok(Literal::Str(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> std::result::Result<Literal, A::Error> {
        let mut list = Vec::new();
        while let Some(item) = items.next_element()? {
            list.push(item);
        }
        Ok(Literal::List(list))
    }

    fn visit_map<A: MapAccess<'de>>(
        self,
        mut entries: A,
    ) -> std::result::Result<Literal, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose())
            .collect::<std::result::Result<_, _>>()
            .map(Literal::Dict)
    }
}
