use std::path::PathBuf;

use clap::Args;
use stonetrace::document::Output;
use stonetrace::host::Folder;
use stonetrace::server::playground;
use stonetrace::{Error, Result};

use crate::cli::{flags, terminal};

#[derive(Args)]
pub struct Playground {
    /// The library, built for WebAssembly
    engine: PathBuf,
    /// The folder to write index.html into
    #[arg(value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    force: flags::Force,
}

impl Playground {
    pub fn run(self) -> Result<()> {
        let engine = std::fs::read(&self.engine).map_err(Error::at(&self.engine))?;
        let folder = Folder {
            path: &self.output,
            job: "playground",
            force: self.force.force,
        };
        folder.write(
            vec![Output::new("index.html", || {
                playground::render_page(&engine)
            })],
            || (),
        )?;
        terminal::print(|out| {
            writeln!(
                out,
                "The playground is {}",
                self.output.join("index.html").display()
            )
        })
    }
}
