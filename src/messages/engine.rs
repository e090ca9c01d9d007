//! The prose templates. Parsing them takes much of the time of a small report, so each is parsed on first use.

use std::sync::LazyLock;

use serde::de::DeserializeOwned;
use tera::{Context, Kwargs, State, Tera, Value};

use super::markup;
use crate::{Error, Result, words};

#[derive(Clone, Copy)]
pub(crate) enum Script {
    Verdict,
    Story,
    Slides,
    Worksheet,
    Steps,
    Play,
    Challenge,
    Model,
    ModelSteps,
    ModelControls,
    #[cfg(feature = "cli")]
    Check,
}

/// Evaluates to a template in `templates/prose`, which is parsed on first use.
macro_rules! parse_once {
    ($file_name:literal) => {{
        static TEMPLATE: LazyLock<Tera> = LazyLock::new(|| {
            parse_template(include_str!(concat!("../../templates/prose/", $file_name)))
        });
        LazyLock::force(&TEMPLATE)
    }};
}

fn parse_template(source: &str) -> Tera {
    let mut tera = create_engine();
    tera.add_raw_template("prose", &markup::encode_markup(source))
        .expect("the tests render every built-in template");
    tera
}

impl Script {
    pub fn get_template(self) -> &'static Tera {
        match self {
            Self::Verdict => parse_once!("verdict.txt"),
            Self::Story => parse_once!("story.txt"),
            Self::Slides => parse_once!("slides.txt"),
            Self::Worksheet => parse_once!("worksheet.txt"),
            Self::Steps => parse_once!("steps.txt"),
            Self::Play => parse_once!("play.txt"),
            Self::Challenge => parse_once!("challenge.txt"),
            Self::Model => parse_once!("model.txt"),
            Self::ModelSteps => parse_once!("model_steps.txt"),
            Self::ModelControls => parse_once!("model_controls.txt"),
            #[cfg(feature = "cli")]
            Self::Check => parse_once!("check.txt"),
        }
    }

    pub(super) fn render(self, facts: &Context) -> Result<String> {
        self.get_template()
            .render("prose", facts)
            .map_err(Error::template)
    }
}

/// Returns a template engine with the filters that format numbers and rows.
pub(crate) fn create_engine() -> Tera {
    let mut tera = Tera::new();
    tera.register_filter("number", |value: i64, _: Kwargs, _: &State| {
        words::number(value)
    });
    tera.register_filter("signed", |value: i64, _: Kwargs, _: &State| {
        words::signed(value)
    });
    tera.register_filter("operand", |value: i64, _: Kwargs, _: &State| {
        words::operand(value)
    });
    tera.register_filter("grouped", |count: u64, _: Kwargs, _: &State| {
        words::grouped(count)
    });
    tera.register_filter("sentence", |text: &str, _: Kwargs, _: &State| {
        words::capitalised(text)
    });
    tera.register_filter("count", |count: usize, arguments: Kwargs, _: &State| {
        arguments
            .must_get::<&str>("of")
            .map(|noun| words::counted(count, noun))
    });
    tera.register_filter("amount", |value: i64, arguments: Kwargs, _: &State| {
        arguments
            .must_get::<&str>("of")
            .map(|noun| words::amount(value, noun))
    });
    tera.register_filter("score", |totals: Value, _: Kwargs, _: &State| {
        deserialize_value(totals).map(words::score)
    });
    tera.register_filter("row", |piles: Value, _: Kwargs, _: &State| {
        deserialize_value(piles).map(|piles: Vec<_>| words::row(&piles))
    });
    tera.register_filter("whole_row", |piles: Value, _: Kwargs, _: &State| {
        deserialize_value(piles).map(|piles: Vec<_>| words::whole_row(&piles))
    });
    tera
}

fn deserialize_value<T: DeserializeOwned>(value: Value) -> Result<T, tera::Error> {
    T::deserialize(value).map_err(tera::Error::message)
}
