use std::path::PathBuf;

use clap::Args;
use stonetrace::document::{Deck, DeckFiles};
use stonetrace::figure::Format;
use stonetrace::host::{self, Lecture};
use stonetrace::{Error, Result};

use crate::cli::choices::one_of;
use crate::cli::{flags, terminal};

#[derive(Args)]
#[command(
    after_help = "Without piles, it tells the story of the game's example.\n\nExamples:\n  stonetrace slides -o deck.pdf\n  \
    stonetrace slides 2,7,9,4,4,3,6,1 --steps 1..3,60..66 --skip pitfalls -o deck.pptx\n  \
    stonetrace slides -o lecture.md\n  stonetrace slides --from lecture.md -o deck.html"
)]
pub struct Slides {
    #[arg(short, long, value_name = "FILE", help = format!("The file to write: .{}", Deck::endings().collect::<Vec<_>>().join(", .")))]
    output: PathBuf,
    /// Build this Markdown deck, which names its own piles
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Keep only these sections
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = one_of(Deck::SECTIONS, |id| id), ignore_case = true)]
    only: Vec<String>,
    /// Leave these sections out
    #[arg(long, value_name = "ID", value_delimiter = ',', value_parser = one_of(Deck::SECTIONS, |id| id), ignore_case = true)]
    skip: Vec<String>,
    /// A PDF with three slides to a page, and without the questions for the class
    #[arg(long)]
    handout: bool,
    #[command(flatten)]
    steps: flags::Steps,
    #[command(flatten)]
    theme: flags::Theme,
    #[command(flatten)]
    templates: flags::Templates,
    #[command(flatten)]
    force: flags::Force,
    #[command(flatten)]
    lesson: flags::Lesson,
}

impl Slides {
    pub fn run(self) -> Result<()> {
        let request = flags::request(&[&self.lesson, &self.steps])?;
        let theme = flags::request(&[&self.theme])?.theme()?;
        let look = self.templates.look()?;
        let files = match &self.from {
            Some(_) if request != Default::default() => {
                return Err(Error::Usage("the blocks of a Markdown deck name their own piles, game and steps; give those there, and not beside --from".into()));
            }
            Some(path) => {
                let lecture = Lecture::read(path, theme)?;
                let deck = lecture.deck(&look)?;
                let print_notice = |notice: &String| {
                    terminal::remark(
                        terminal::NOTICE,
                        "note",
                        &format!("{}: {notice}", path.display()),
                    )
                };
                deck.list_notices().iter().for_each(print_notice);
                let files = self
                    .export(deck)
                    .map_err(|error| error.within(&path.to_string_lossy()))?;
                files.notices.iter().for_each(print_notice);
                files
            }
            None => {
                let lesson = request.traced_lesson()?;
                self.export(Deck::new(
                    &lesson,
                    request.step_ranges(&lesson)?,
                    theme,
                    &look,
                )?)?
            }
        };
        host::write_deck(&self.output, files, self.force.force)
    }

    fn export(&self, mut deck: Deck) -> Result<DeckFiles> {
        let contains =
            |ids: &[String], id: &str| ids.iter().any(|other| other.eq_ignore_ascii_case(id));
        deck.keep(|id| {
            (self.only.is_empty() || contains(&self.only, id)) && !contains(&self.skip, id)
        });
        match (self.handout, Format::ending(&self.output).as_str()) {
            (true, "pdf") => deck.handout().map(DeckFiles::from),
            (true, _) => Err(Error::Usage("a handout's file must end in .pdf".into())),
            (false, _) => deck.export(&self.output),
        }
    }
}
