use std::path::PathBuf;

use clap::Args;
use stonetrace::markdown::Document;
use stonetrace::{Error, Result};

use crate::cli::{flags, terminal};

#[derive(Args)]
#[command(
    after_help = "A block is TOML in a comment, with an end marker below it:\n\n  <!-- stonetrace\n  piles = [2, 7, 9, 4, 4]\n  \
    panel = \"tree\"\n  -->\n  <!-- /stonetrace -->\n\nExamples:\n  stonetrace sync README.md docs\n  stonetrace sync --check docs"
)]
pub struct Sync {
    /// Markdown, MDX, Quarto or R Markdown files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing; name what is stale, and exit 1 if anything is
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    force: flags::Force,
}

impl Sync {
    pub fn run(self) -> Result<()> {
        let documents = Document::read_all(&self.paths)?;
        for remark in documents.iter().flat_map(Document::list_notices) {
            terminal::remark(terminal::NOTICE, "note", &remark);
        }
        let stale: Vec<_> = documents
            .iter()
            .flat_map(Document::list_stale_files)
            .collect();
        if self.check {
            return if stale.is_empty() {
                Ok(())
            } else {
                Err(Error::Stale(stale))
            };
        }
        Document::write_all(&documents, self.force.force)?;
        let verb = |path: &PathBuf| if path.exists() { "updated" } else { "removed" };
        terminal::print(|out| {
            stale
                .iter()
                .try_for_each(|path| writeln!(out, "{} {}", verb(path), path.display()))
        })
    }
}
