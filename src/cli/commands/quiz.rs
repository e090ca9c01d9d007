use std::path::PathBuf;

use clap::Args;
use stonetrace::document::Variants;
use stonetrace::document::{self, Tasks};
use stonetrace::figure::Format;
use stonetrace::{Error, Result, host};

use super::exercises::Exercises;
use crate::cli::flags;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  stonetrace quiz --variants 30 --seed 7 -o moodle.xml\n  \
    stonetrace quiz --variants 30 --questions value:2,greedy --game stone-game -o canvas.zip"
)]
pub struct Quiz {
    /// The file to write: .xml for Moodle, or .zip for a QTI 1.2 package, which Canvas imports
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    force: flags::Force,
    #[command(flatten)]
    exercises: Exercises,
}

impl Quiz {
    pub fn run(self) -> Result<()> {
        let (lessons, tasks) = &self
            .exercises
            .set(Variants::select_quiz_problems, Tasks::for_quiz)?;
        let quiz = document::Quiz { lessons, tasks };
        let bank = match Format::ending(&self.output).as_str() {
            "xml" => quiz.moodle()?,
            "zip" => quiz.qti()?,
            _ => {
                return Err(Error::invalid_value(
                    "output",
                    self.output.display(),
                    "a name that ends in .xml for Moodle, or .zip for Canvas",
                ));
            }
        };
        host::write_file(&self.output, &bank, self.force.force)
    }
}
