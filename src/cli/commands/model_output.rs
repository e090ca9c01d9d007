//! A model's answer as a table and as JSON.

use std::io::{self, Write};

use anstyle::Style;
use serde::Serialize;
use stonetrace::model::{Answer, Choice, Input, Literal, Model};
use stonetrace::solve::Stats;

use crate::cli::terminal::{self, DIM};

/// The table lists this many choices.
pub const MAX_LISTED_CHOICES: usize = 50;
/// A solution that is a tree is indented up to this depth.
const MAX_INDENT_DEPTH: usize = 12;

#[derive(Serialize)]
pub struct AnswerJson<'a> {
    problem: &'a str,
    input: &'a Input,
    value: &'a Literal,
    /// Null if the solution is too large to list.
    choices: Option<&'a [Choice]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stats: Option<Stats>,
}

impl<'a> AnswerJson<'a> {
    pub fn new(
        model: &'a Model,
        input: &'a Input,
        answer: &'a Answer,
        stats: Option<Stats>,
    ) -> Self {
        let choices = (!answer.is_truncated).then_some(&answer.choices[..]);
        Self {
            problem: model.get_name(),
            input,
            value: &answer.value,
            choices,
            stats,
        }
    }
}

pub fn write_choices(output: &mut dyn Write, answer: &Answer) -> io::Result<()> {
    if answer.choices.is_empty() {
        return Ok(());
    }
    let is_tree = answer
        .choices
        .iter()
        .any(|choice| choice.subproblems.len() > 1);
    let create_row = |(index, choice): (usize, &Choice)| {
        let indent = "  ".repeat(if is_tree {
            choice.depth.min(MAX_INDENT_DEPTH)
        } else {
            0
        });
        let cells = [
            (index + 1).to_string(),
            indent + &choice.state,
            choice.value.format_abridged(),
            choice.label.clone(),
            choice.subproblems.join(", "),
        ];
        (Style::new(), cells.into())
    };
    terminal::table(
        output,
        &["#>", "State", "Value>", "Choice", "Subproblems"],
        answer.choices.iter().enumerate().map(create_row).collect(),
    )?;
    match answer.is_truncated {
        true => writeln!(
            output,
            "{DIM}The solution goes on; --json has every choice.{DIM:#}\n"
        ),
        false => Ok(()),
    }
}

pub fn format_result(value: &Literal) -> String {
    match value {
        _ if value.is_infinite() => format!(
            "There is no solution: the value is {}.",
            value.format_abridged()
        ),
        Literal::Int(_) => format!("The answer is {}.", value.format_abridged()),
        _ => format!("The answer is {value}."),
    }
}
