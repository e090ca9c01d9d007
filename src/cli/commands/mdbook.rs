use std::io::IsTerminal;

use clap::{Args, Subcommand};
use stonetrace::{Error, Result, markdown};

use crate::cli::terminal;

#[derive(Args)]
#[command(
    after_help = "Examples:\n  In book.toml:\n    [preprocessor.stonetrace]\n    command = \"stonetrace mdbook\""
)]
pub struct Mdbook {
    #[command(subcommand)]
    question: Option<Question>,
}

#[derive(Subcommand)]
enum Question {
    /// Exit 0, since every renderer is supported
    Supports {
        /// The renderer that mdBook asks about
        renderer: String,
    },
}

impl Mdbook {
    pub fn run(self) -> Result<()> {
        match self.question {
            Some(Question::Supports { .. }) => Ok(()),
            None if std::io::stdin().is_terminal() => Err(Error::Usage(
                "mdBook runs this command itself; see --help".into(),
            )),
            None => markdown::preprocess(std::io::stdin().lock())
                .and_then(|book| terminal::emit(|out| out.write_all(book.as_bytes()))),
        }
    }
}
