use std::path::PathBuf;

use clap::Args;
use stonetrace::document::{Assets, Panel};
use stonetrace::figure::Format;
use stonetrace::host::{self, Folder};
use stonetrace::{Error, Result};

use crate::cli::choices::one_of;
use crate::cli::{flags, terminal};

#[derive(Args)]
#[command(
    after_help = "Without an input, it shows the problem's example.\n\nExamples:\n  stonetrace embed --panel stepper --steps 1..12 --no-code\n  \
    stonetrace embed --panel play -o play.html\n  stonetrace embed --panel tree --assets /assets --write-assets site/assets"
)]
pub struct Embed {
    /// What to show [default: stepper]
    #[arg(short, long, value_parser = one_of(Panel::all(), Panel::name), ignore_case = true)]
    panel: Option<String>,
    /// Write a whole page for an iframe, in place of printing a fragment
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Leave the code out of the stepper
    #[arg(long)]
    no_code: bool,
    /// Link to stonetrace.js and stonetrace.css in the folder at this address, in place of inlining them
    #[arg(long, value_name = "URL")]
    assets: Option<String>,
    /// Write those two files into this folder
    #[arg(long, value_name = "DIR", requires = "assets")]
    write_assets: Option<PathBuf>,
    #[command(flatten)]
    theme: flags::Theme,
    #[command(flatten)]
    force: flags::Force,
    #[command(flatten)]
    playground: flags::Playground,
    #[command(flatten)]
    lesson: flags::Lesson,
    #[command(flatten)]
    view: flags::View,
}

impl Embed {
    pub fn run(self) -> Result<()> {
        if let Some(path) = self
            .output
            .as_ref()
            .filter(|path| !Format::ending(path).starts_with("htm"))
        {
            return Err(Error::invalid_value(
                "output",
                path.display(),
                "a name that ends in .html; `draw` writes pictures",
            ));
        }
        let mut request =
            flags::request(&[&self.lesson, &self.view, &self.theme, &self.playground])?;
        (request.panel, request.code) = (self.panel, Some(!self.no_code));
        let embed = request.embed()?;
        let force = self.force.force;
        let assets = self
            .assets
            .as_deref()
            .map_or(Assets::Inline, Assets::Shared);
        let html = match self.output {
            Some(_) => embed.frame_page(assets)?,
            None => embed.html(assets)?,
        };
        if let Some(path) = &self.write_assets {
            Folder {
                path,
                job: "assets",
                force,
            }
            .write(Assets::files(), || ())?;
        }
        match &self.output {
            Some(path) => host::write_file(path, html.as_bytes(), force),
            None => terminal::emit(|out| writeln!(out, "{html}")),
        }
    }
}
