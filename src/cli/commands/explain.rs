use std::path::{Path, PathBuf};

use clap::Args;
use stonetrace::figure::Figure;
use stonetrace::host::Folder;
use stonetrace::lesson::AnyLesson;
use stonetrace::messages::{Span, Text, Verdict};
use stonetrace::{Result, document};

use super::model_output::format_result;
use crate::cli::flags;
use crate::cli::terminal::{self, BOLD, NOTICE};

#[derive(Args)]
#[command(
    after_help = "Without an input, it explains the problem's example.\n\nExamples:\n  stonetrace explain --open\n  \
    stonetrace explain 3,7,2,3 --game stone-game -o week-7 --players Ada,Ben\n  \
    stonetrace explain \"coins = [1, 3, 4], amount = 6\" --problem coin-change"
)]
pub struct Explain {
    /// The folder to write
    #[arg(short, long, value_name = "DIR", default_value = "report")]
    output: PathBuf,
    /// Open the page in the browser
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    force: flags::Force,
    #[command(flatten)]
    playground: flags::Playground,
    #[command(flatten)]
    templates: flags::Templates,
    #[command(flatten)]
    lesson: flags::Lesson,
    #[command(flatten)]
    extent: flags::Extent,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let request = flags::request(&[&self.lesson, &self.extent, &self.playground])?;
        let lesson = request.create_any_lesson(Figure::Step)?;
        let folder = Folder {
            path: &self.output,
            job: "explain",
            force: self.force.force,
        };
        folder.write(
            document::report(&lesson, request.extent()?, &self.templates.look()?)?,
            || (),
        )?;
        let mut summary = Vec::new();
        match &lesson {
            AnyLesson::Game(lesson) => {
                let verdict = Verdict::new(lesson)?;
                summary.extend_from_slice(verdict.perfect());
                summary.extend_from_slice(verdict.contest());
            }
            AnyLesson::Model(lesson) => summary.push(Text(vec![Span::Plain(format_result(
                lesson.get_problem().get_answer(),
            ))])),
        }
        let page = self.output.join("index.html");
        terminal::print(|out| {
            writeln!(out, "{BOLD}{}{BOLD:#}\n", lesson.to_ref().title())?;
            terminal::paragraphs(out, &summary)?;
            writeln!(out, "The walkthrough is {BOLD}{}{BOLD:#}", page.display())
        })?;
        if self.open {
            open_in_browser(&page);
        }
        Ok(())
    }
}

/// The work is done by now, so a missing browser is worth a remark and no more.
pub fn open_in_browser(place: &Path) {
    if let Err(cause) = open::that_detached(place) {
        terminal::remark(NOTICE, "note", &format!("cannot open a browser: {cause}"));
    }
}
