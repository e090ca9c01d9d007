//! `{"piles": [...]}`.

use serde_json::{Map, Value};

use super::settings::Setting;
use super::text::without_comments;
use super::{has_digit, list, names_piles};
use crate::{Error, Result};

/// `None` if the text is not meant as a JSON object.
pub fn piles(text: &str, settings: &mut Vec<Setting>) -> Option<Result<Vec<i64>>> {
    let (title, object) = text.split_at(text.find('{')?);
    let first_key = object[1..].trim_start().strip_prefix('"')?;
    let is_object = !list::is_numeric(first_key)
        && !has_digit(&without_comments(title))
        && !title.contains(['=', '[']);
    is_object.then(|| read(object, settings))
}

fn read(text: &str, settings: &mut Vec<Setting>) -> Result<Vec<i64>> {
    let mut fields: Map<_, _> = serde_json::from_str(text)
        .map_err(|cause| Error::Input(format!("the JSON is broken: {cause}")))?;
    collect_settings(&fields, settings);
    let is_named = fields.keys().any(|key| names_piles(key));
    let holds_numbers = |text: &str| {
        list::words(&text.replace(|letter: char| !letter.is_numeric(), " ")).count() > 1
    };
    let could_be_list = |field: &Value| {
        field
            .as_str()
            .map_or(field.is_array() || field.is_object(), holds_numbers)
    };
    fields.retain(|key, value| names_piles(key) == is_named && could_be_list(value));
    // serde_json keeps only the last of two fields with one name.
    let uses = |key: &str| {
        text.split(&format!("{key:?}"))
            .skip(1)
            .filter(|rest| rest.trim_start().starts_with(':'))
            .count()
    };
    let pile = |(index, item): (usize, &Value)| {
        list::pile(&item.to_string()).map_err(|reason| Error::InvalidItem { index, reason })
    };
    match fields
        .iter()
        .next()
        .filter(|(key, _)| fields.len() == 1 && uses(key) <= 1)
    {
        Some((_, Value::Array(items))) => items.iter().enumerate().map(pile).collect(),
        Some((_, Value::String(row))) => list::piles(row, 1),
        _ => Err(Error::Input(
            "the JSON object needs exactly one list named \"piles\"".into(),
        )),
    }
}

/// Settings may be grouped in an object of their own.
fn collect_settings(fields: &Map<String, Value>, settings: &mut Vec<Setting>) {
    for (key, value) in fields {
        match value {
            Value::Object(inner) => {
                let name = inner.get("name").or(inner.get("id"));
                settings.extend(name.and_then(|name| Setting::new(key, &name.to_string())));
                collect_settings(inner, settings);
            }
            Value::Array(_) => {}
            scalar => settings.extend(Setting::new(key, &scalar.to_string())),
        }
    }
}
