use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;
use stonetrace::Result;
use stonetrace::document::Variants;
use stonetrace::document::{self, Audience, Output, Paper, Tasks};
use stonetrace::host::{Folder, Retention};
use stonetrace::words::counted;

use super::exercises::Exercises;
use crate::cli::choices::one_of;
use crate::cli::{flags, terminal};

#[derive(Args)]
#[command(
    after_help = "Without piles, it picks a row on which the strategy fails and the memo is hit.\n\n\
    Examples:\n  stonetrace worksheet 2,7,9,4,4,3,6,1 -o homework --paper letter\n  \
    stonetrace worksheet --variants 30 --seed 7 -o exam"
)]
pub struct Worksheet {
    /// The folder to write
    #[arg(short, long, value_name = "DIR", default_value = "worksheet")]
    output: PathBuf,
    /// The size of the paper
    #[arg(long, default_value = "a4", value_parser = one_of(Paper::ALL, Paper::name), ignore_case = true)]
    paper: String,
    #[command(flatten)]
    templates: flags::Templates,
    #[command(flatten)]
    force: flags::Force,
    #[command(flatten)]
    exercises: Exercises,
}

impl Worksheet {
    pub fn run(self) -> Result<()> {
        let paper: Paper = self.paper.parse()?;
        let look = &self.templates.look()?;
        let (lessons, tasks) = &self.exercises.set(Variants::problems, Tasks::for_sheets)?;
        let is_series = self.exercises.variants.is_some();
        let series = |audience| {
            let sheet = |(at, lesson): (usize, _)| {
                document::Worksheet::new(
                    tasks,
                    lesson,
                    audience,
                    is_series.then_some(at + 1),
                    paper,
                    look,
                )
            };
            lessons
                .par_iter()
                .enumerate()
                .map(sheet)
                .collect::<Result<Vec<_>>>()
        };
        let both = [
            ("sheet", series(Audience::Student)?),
            ("key", series(Audience::Teacher)?),
        ];
        let mut outputs = Vec::new();
        let digits = lessons.len().to_string().len().max(2);
        for (stem, sheets) in &both {
            if is_series && cfg!(feature = "export") {
                outputs.push(Output::new(format!("{stem}s.pdf"), || {
                    document::Worksheet::joined_pdf(sheets)
                }));
            }
            for (number, sheet) in (1..).zip(sheets) {
                let name = if is_series {
                    format!("{stem}-{number:0digits$}")
                } else {
                    (*stem).to_owned()
                };
                outputs.push(Output::new(format!("{name}.html"), || sheet.html()));
                if cfg!(feature = "export") {
                    outputs.push(Output::new(format!("{name}.pdf"), || sheet.pdf()));
                }
            }
        }
        outputs.extend(
            is_series.then(|| Output::new("keys.csv", || document::keys_csv(lessons, tasks))),
        );
        let bar = terminal::progress(outputs.len() as u64, "files");
        Folder {
            path: &self.output,
            job: "worksheet",
            force: self.force.force,
        }
        .write_with(
            Retention::ReplaceSeriesProtecting("key"),
            || Ok(outputs),
            || bar.inc(1),
        )?;
        drop(bar);
        terminal::print(|out| {
            writeln!(
                out,
                "Wrote {} to {}. Hand out sheet*, and keep key*.",
                counted(lessons.len(), "worksheet"),
                self.output.display()
            )
        })
    }
}
