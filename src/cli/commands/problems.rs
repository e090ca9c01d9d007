use std::path::PathBuf;

use anstyle::Style;
use clap::Args;
use serde::Serialize;
use stonetrace::model::{Model, catalogue};
use stonetrace::words::{quoted, row};
use stonetrace::{Error, Result, analysis, games, host};

use crate::cli::{flags, terminal};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  stonetrace problems\n  stonetrace problems coin-change -o coins.py"
)]
pub struct Problems {
    /// Print this model's source, in place of the list
    #[arg(value_name = "NAME", conflicts_with = "json")]
    name: Option<String>,
    /// Write the source to this file
    #[arg(short, long, value_name = "FILE", requires = "name")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: flags::Force,
    #[command(flatten)]
    json: flags::Json,
}

#[derive(Serialize)]
struct Entry {
    problem: String,
    title: String,
    parameters: Vec<String>,
    strategies: Vec<String>,
    example: String,
}

impl Problems {
    pub fn run(self) -> Result<()> {
        let Some(name) = &self.name else {
            return print_entries(&list_entries()?, self.json.json);
        };
        let names = catalogue::ENTRIES.map(|(name, _)| name).join(", ");
        let (_, source) = catalogue::find_source(name).ok_or_else(|| {
            Error::Usage(format!(
                "{} has no model file; the models are {names}",
                quoted(name)
            ))
        })?;
        match &self.output {
            Some(path) => host::write_file(path, source.as_bytes(), self.force.force),
            None => terminal::emit(|output| output.write_all(source.as_bytes())),
        }
    }
}

fn list_entries() -> Result<Vec<Entry>> {
    let strategies: Vec<_> = analysis::list_league_strategies()
        .iter()
        .map(|strategy| strategy.name())
        .collect();
    let games = games::all().into_iter().map(|game| {
        Ok(Entry {
            problem: game.about().id.into(),
            title: game.about().title.into(),
            parameters: vec!["piles".into()],
            strategies: strategies.clone(),
            example: format!(
                "piles = [{}]",
                row(&game.get_example_piles()).replace('−', "-")
            ),
        })
    });
    let models = catalogue::ENTRIES.into_iter().map(|(name, source)| {
        let model = Model::parse(name, source, None)?;
        Ok(Entry {
            problem: name.into(),
            title: model.get_title(),
            parameters: model
                .get_schema()
                .list_names()
                .into_iter()
                .map(String::from)
                .collect(),
            strategies: Vec::new(),
            example: model.get_schema().get_example()?.format_abridged(),
        })
    });
    games.chain(models).collect()
}

fn print_entries(entries: &[Entry], is_json: bool) -> Result<()> {
    if is_json {
        return terminal::print_json(&entries);
    }
    let create_row = |entry: &Entry| {
        (
            Style::new(),
            vec![
                entry.problem.clone(),
                entry.title.clone(),
                entry.example.clone(),
            ],
        )
    };
    terminal::print(|output| {
        terminal::table(
            output,
            &["Problem", "Title", "Parameters, with the example"],
            entries.iter().map(create_row).collect(),
        )?;
        writeln!(
            output,
            "The games' strategies: {}.",
            entries[0].strategies.join(", ")
        )
    })
}
