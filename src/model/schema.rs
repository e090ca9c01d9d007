//! A model's parameters, and an input that has been checked against them.

use serde::{Serialize, Serializer};

use super::Literal;
use super::structure::Structure;
use crate::words::{abridged, quoted};
use crate::{Error, Result};

/// A float of at least this magnitude may be a rounded integer.
const MAX_EXACT_FLOAT: f64 = (1u64 << 53) as f64;

/// What a parameter holds, as far as its annotation or its example shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Shape {
    #[default]
    Unknown,
    Number,
    /// Only an annotation shows this, because an integer example does not rule out a float.
    Integer,
    Text,
    List {
        item: Box<Shape>,
        is_tuple: bool,
    },
}

impl Shape {
    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Number | Self::Integer)
    }

    fn from_example(example: &Literal) -> Self {
        match example {
            Literal::Bool(_) | Literal::Int(_) | Literal::Float(_) => Self::Number,
            Literal::Str(_) => Self::Text,
            Literal::List(items) | Literal::Tuple(items) => {
                let first = items.first().map(Self::from_example).unwrap_or_default();
                let is_uniform = items.iter().all(|item| Self::from_example(item) == first);
                Self::List {
                    item: Box::new(if is_uniform { first } else { Self::Unknown }),
                    is_tuple: matches!(example, Literal::Tuple(_)),
                }
            }
            _ => Self::Unknown,
        }
    }

    fn from_annotation(annotation: &str) -> Self {
        let annotation = annotation
            .trim_matches(['"', '\'', ' '])
            .trim_start_matches("typing.");
        let (name, item) = annotation
            .strip_suffix(']')
            .and_then(|rest| rest.split_once('['))
            .unwrap_or((annotation, ""));
        match name {
            "int" => Self::Integer,
            "float" | "bool" => Self::Number,
            "str" => Self::Text,
            "list" | "List" | "Sequence" => Self::List {
                item: Self::from_annotation(item).into(),
                is_tuple: false,
            },
            "tuple" | "Tuple" => Self::List {
                item: Self::from_annotation(item.trim_end_matches(", ...")).into(),
                is_tuple: true,
            },
            _ => Self::Unknown,
        }
    }

    /// Converts lists to tuples where the shape has them, or with `is_hashed` everywhere. On a mismatch, returns the
    /// subscripts of the part at fault, the part, and what was expected.
    fn convert(
        &self,
        value: Literal,
        is_hashed: bool,
    ) -> std::result::Result<Literal, (String, Literal, &'static str)> {
        let was_tuple = matches!(value, Literal::Tuple(_));
        let (items, item_shape, is_tuple) = match (self, value) {
            (Self::List { item, is_tuple }, Literal::List(items) | Literal::Tuple(items)) => {
                (items, &**item, *is_tuple)
            }
            (Self::Unknown, Literal::List(items) | Literal::Tuple(items)) => {
                (items, self, was_tuple)
            }
            (Self::Unknown, value)
            | (Self::Integer, value @ (Literal::Bool(_) | Literal::Int(_)))
            | (Self::Number, value @ (Literal::Bool(_) | Literal::Int(_) | Literal::Float(_)))
            | (Self::Text, value @ Literal::Str(_)) => return Ok(value),
            // A spreadsheet may write 3 as 3.0.
            (Self::Integer, Literal::Float(value))
                if value.fract() == 0.0 && value.abs() < MAX_EXACT_FLOAT =>
            {
                return Ok(Literal::Int(value as i64));
            }
            (Self::Integer, value) => return Err((String::new(), value, "an integer")),
            (Self::Number, value) => return Err((String::new(), value, "a number")),
            (Self::Text, value) => return Err((String::new(), value, "a string in quotes")),
            (Self::List { .. }, value) => return Err((String::new(), value, "a list in brackets")),
        };
        let convert_item = |(index, item)| {
            item_shape
                .convert(item, is_hashed)
                .map_err(|(path, part, expected)| (format!("[{index}]{path}"), part, expected))
        };
        let is_number = |item: &Literal| matches!(item, Literal::Int(_) | Literal::Float(_));
        let items = match matches!(item_shape, Self::Number | Self::Unknown)
            && items.iter().all(is_number)
        {
            true => items,
            false => items
                .into_iter()
                .enumerate()
                .map(convert_item)
                .collect::<std::result::Result<_, _>>()?,
        };
        Ok(if is_tuple || is_hashed {
            Literal::Tuple(items)
        } else {
            Literal::List(items)
        })
    }
}

#[derive(Debug)]
pub(super) struct Parameter {
    pub name: String,
    pub shape: Shape,
    example: Option<Literal>,
    /// Where only some parameters have defaults, those are options and not an example.
    pub is_optional: bool,
}

/// The parameters of a model's entry point.
#[derive(Debug)]
pub struct InputSchema {
    pub(super) parameters: Vec<Parameter>,
    /// Whether the entry point is memoised, so that its arguments must be hashable.
    is_hashed: bool,
}

impl InputSchema {
    pub(super) fn new(structure: &Structure, defaults: Vec<Option<Literal>>) -> Self {
        let has_example = defaults.iter().all(Option::is_some);
        let create_parameter = |(parameter, default): (&super::ir::Parameter, Option<Literal>)| {
            let is_optional = default.is_some() && !has_example;
            let argument = structure
                .example_call
                .iter()
                .flatten()
                .find(|(name, _)| *name == parameter.name && !has_example);
            let example = argument
                .map(|(_, value)| value.clone())
                .or(default.filter(|_| has_example));
            let shape = match parameter.annotation.as_deref().map(Shape::from_annotation) {
                None | Some(Shape::Unknown) => example
                    .as_ref()
                    .map(Shape::from_example)
                    .unwrap_or_default(),
                Some(shape) => shape,
            };
            Parameter {
                name: parameter.name.to_string(),
                shape,
                example,
                is_optional,
            }
        };
        Self {
            parameters: structure
                .entry
                .parameters
                .iter()
                .zip(defaults)
                .map(create_parameter)
                .collect(),
            is_hashed: structure.entry.cache.is_some(),
        }
    }

    /// Returns the parameters' names, in order.
    pub fn list_names(&self) -> Vec<&str> {
        self.parameters
            .iter()
            .map(|parameter| parameter.name.as_str())
            .collect()
    }

    /// Returns the input in the parameters' defaults, or else in a call that the file makes.
    pub fn get_example(&self) -> Result<Input> {
        if self
            .parameters
            .iter()
            .any(|parameter| parameter.example.is_none() && !parameter.is_optional)
        {
            return Err(Error::rejected(
                "input",
                format!(
                    "the model has no example, so it needs an input, as in {}; or give each parameter a default",
                    self.format_usage()
                ),
            ));
        }
        let arguments = self
            .parameters
            .iter()
            .filter_map(|parameter| Some((parameter.name.clone(), parameter.example.clone()?)));
        Ok(Input(arguments.collect()))
    }

    /// Returns a sample input, for a message.
    pub(super) fn format_usage(&self) -> String {
        let required = self
            .parameters
            .iter()
            .filter(|parameter| !parameter.is_optional);
        let format_parameter = |parameter: &Parameter| {
            format!(
                "{} = {}",
                parameter.name,
                parameter
                    .example
                    .as_ref()
                    .map_or("…".into(), format_argument)
            )
        };
        format!(
            "\"{}\"",
            required
                .map(format_parameter)
                .collect::<Vec<_>>()
                .join(", ")
        )
    }

    /// Checks that `arguments` names each parameter once, with a value of its shape.
    pub fn create_input(&self, mut arguments: Vec<(String, Literal)>) -> Result<Input> {
        let names = self.list_names();
        if let Some((name, _)) = arguments
            .iter()
            .find(|(name, _)| !names.contains(&name.as_str()))
        {
            return Err(match names.is_empty() {
                true => Error::rejected(
                    "input",
                    format!(
                        "the input sets {}, but the model has no parameters",
                        quoted(name)
                    ),
                ),
                false => Error::UnknownName {
                    parameter: "input",
                    kind: "parameter",
                    value: name.clone(),
                    choices: names.into_iter().map(String::from).collect(),
                },
            });
        }
        let mut input = Vec::new();
        for Parameter {
            name,
            shape,
            example,
            is_optional,
        } in &self.parameters
        {
            let mut values = arguments
                .extract_if(.., |(other, _)| other == name)
                .map(|(_, value)| value);
            let reason = match (values.next(), values.next()) {
                (Some(_), Some(_)) => format!("the input sets {name} twice; keep one case"),
                (None, _) if *is_optional => continue,
                (None, _) => format!(
                    "the input lacks {name}; give every parameter, as in {}",
                    self.format_usage()
                ),
                (Some(Literal::None), None) if *is_optional || *example == Some(Literal::None) => {
                    input.push((name.clone(), Literal::None));
                    continue;
                }
                (Some(value), None) => match shape.convert(value, self.is_hashed) {
                    Ok(value) => {
                        input.push((name.clone(), value));
                        continue;
                    }
                    Err((path, part, expected)) => format!(
                        "{name}{path} is {}; expected {expected}",
                        part.format_abridged()
                    ),
                },
            };
            return Err(Error::rejected("input", reason));
        }
        Ok(Input(input))
    }
}

/// Shows a tuple as a list, as a user would type it.
fn format_argument(value: &Literal) -> String {
    match value {
        Literal::List(items) | Literal::Tuple(items) => {
            format!("[{}]", abridged(items, 12, format_argument))
        }
        _ => value.format_abridged(),
    }
}

/// A value for each parameter of a model. It serialises as a JSON object.
#[derive(Clone, Debug, PartialEq)]
pub struct Input(Vec<(String, Literal)>);

impl Input {
    /// Returns the value of a parameter, unless it is left to its default.
    pub fn get(&self, name: &str) -> Option<&Literal> {
        self.iter()
            .find(|(other, _)| *other == name)
            .map(|(_, value)| value)
    }

    /// Iterates over the names and the values, in the order of the parameters.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Literal)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// Returns each parameter's name with its value as text, in which long lists are abridged.
    pub fn list_formatted(&self) -> Vec<(&str, String)> {
        self.iter()
            .map(|(name, value)| (name, format_argument(value)))
            .collect()
    }

    /// Returns, for example, `coins = [1, 3, 4], amount = 6`.
    pub fn format_abridged(&self) -> String {
        abridged(&self.list_formatted(), usize::MAX, |(name, value)| {
            format!("{name} = {value}")
        })
    }
}

impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
