//! Flags that several commands share. Each is defined once, so it means the same everywhere.

use std::fs::File;
use std::path::{Path, PathBuf};

use clap::Args;
use stonetrace::document::Look;
use stonetrace::lesson::Show;
use stonetrace::model::catalogue;
use stonetrace::request::Request;
use stonetrace::words::quoted;
use stonetrace::{Error, Result, figure, input, solve};

use super::choices::{self, one_of};

/// Flags that fill in part of a request.
pub trait Fill {
    fn fill(&self, request: &mut Request) -> Result<()>;
}

pub fn request(groups: &[&dyn Fill]) -> Result<Request> {
    let mut request = Request::default();
    groups
        .iter()
        .try_for_each(|group| group.fill(&mut request))?;
    Ok(request)
}

#[derive(Args)]
pub struct Piles {
    /// The piles, as in 2,7,9,4,4; or a model's input, as in "coins = [1, 3, 4], amount = 6"
    #[arg(conflicts_with = "file", value_name = "INPUT")]
    piles: Vec<String>,
    /// Read the input from a text, CSV or JSON file; - is standard input
    #[arg(short, long, value_name = "PATH")]
    file: Option<PathBuf>,
    /// Whether the first number is a count of the piles that follow
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    count_first: Option<bool>,
    /// Of several cases in the input, take this one, counted from 1
    #[arg(long, value_name = "K")]
    case: Option<usize>,
    #[command(flatten)]
    pub game: Game,
}

impl Piles {
    /// For the commands that have no default piles. A model has its example.
    pub fn required(&self) -> Result<&Self> {
        match self.piles.is_empty() && self.file.is_none() && !self.game.is_model() {
            true => Err(Error::Usage(
                "no piles; give some, as in 2,7,9,4,4, or use --file (- for standard input)".into(),
            )),
            false => Ok(self),
        }
    }
}

/// The text of a file, or for `-` of standard input.
pub fn read(path: &Path) -> Result<String> {
    if path.as_os_str() == "-" {
        return input::read_text(std::io::stdin().lock(), "standard input");
    }
    input::read_text(
        File::open(path).map_err(Error::at(path))?,
        &path.display().to_string(),
    )
}

impl Fill for Piles {
    fn fill(&self, request: &mut Request) -> Result<()> {
        let is_file_name = |word: &&String| {
            word.contains(char::is_alphabetic) && word.contains('.') && Path::new(word).is_file()
        };
        if let Some(path) = self.piles.iter().find(is_file_name) {
            return Err(Error::Usage(format!(
                "{} is a file; to read piles from it, use --file",
                quoted(path)
            )));
        }
        request.piles = match &self.file {
            Some(path) => Some(read(path)?),
            None => (!self.piles.is_empty()).then(|| self.piles.join(" ")),
        };
        request.count_first = self.count_first;
        request.case = self.case;
        self.game.fill(request)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Problem")]
pub struct Game {
    /// stone-game-2 (1140; the default), stone-game (877, predict-the-winner, 486, coins-in-a-line,
    /// removal-game), stone-game-3 (1406), a model from `stonetrace problems`, or a FILE.py of your own
    #[arg(short = 'g', long = "problem", visible_alias = "game", value_name = "PROBLEM", value_parser = choices::games(), hide_possible_values = true)]
    game: Option<String>,
    /// A model's entry point, where the file has several
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Stone Game II: a move takes up to K × M piles [default: 2]
    #[arg(long, value_name = "K")]
    factor: Option<usize>,
    /// Stone Game II: the first M [default: 1]
    #[arg(long, value_name = "M")]
    start_m: Option<usize>,
}

impl Game {
    /// No built-in name has a dot or a slash.
    fn get_path(&self) -> Option<&Path> {
        self.game
            .as_deref()
            .filter(|name| name.contains(['.', '/', '\\']))
            .map(Path::new)
    }

    pub fn is_model(&self) -> bool {
        self.get_path().is_some()
            || self
                .game
                .as_deref()
                .and_then(catalogue::find_source)
                .is_some()
    }
}

impl Fill for Game {
    fn fill(&self, request: &mut Request) -> Result<()> {
        request.source = self.get_path().map(read).transpose()?;
        request.function.clone_from(&self.function);
        (request.game, request.factor, request.start_m) =
            (self.game.clone(), self.factor, self.start_m);
        Ok(())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Solver")]
pub struct Method {
    /// memo (the default), plain (no memo) or table (bottom-up)
    #[arg(long, value_parser = one_of(solve::Method::ALL, solve::Method::name), ignore_case = true, hide_possible_values = true)]
    method: Option<String>,
}

impl Fill for Method {
    fn fill(&self, request: &mut Request) -> Result<()> {
        request.method.clone_from(&self.method);
        Ok(())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Strategies")]
pub struct Strategies {
    /// The first player's strategy: most-stones (greedy; the default), optimal, most-piles,
    /// fewest-piles, best-average, lookahead:K or parity
    #[arg(short, long, value_parser = choices::strategies(), hide_possible_values = true)]
    pub strategy: Option<String>,
    /// Your own strategy: it plays the move on which this is highest. Variables: gain, taken, left,
    /// piles_left, replies, reply_gain
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub rule: Option<String>,
    /// The second player's strategy; rule:EXPR gives it a rule [default: optimal]
    #[arg(long, value_name = "STRATEGY", value_parser = choices::strategies(), hide_possible_values = true)]
    opponent: Option<String>,
}

impl Fill for Strategies {
    fn fill(&self, request: &mut Request) -> Result<()> {
        (request.strategy, request.rule, request.opponent) = (
            self.strategy.clone(),
            self.rule.clone(),
            self.opponent.clone(),
        );
        Ok(())
    }
}

#[derive(Args)]
pub struct Play {
    #[command(flatten)]
    pub strategies: Strategies,
    /// A line of play for both sides, as in 2,1,2 or L,R; a short one is finished optimally
    #[arg(long, help_heading = "Strategies")]
    moves: Option<String>,
}

impl Fill for Play {
    fn fill(&self, request: &mut Request) -> Result<()> {
        request.moves.clone_from(&self.moves);
        self.strategies.fill(request)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Names")]
pub struct Names {
    /// The heading [default: the game and its piles]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The two players [default: Alice,Bob]
    #[arg(long, value_name = "FIRST,SECOND")]
    players: Option<String>,
}

impl Fill for Names {
    fn fill(&self, request: &mut Request) -> Result<()> {
        (request.title, request.players) = (self.title.clone(), self.players.clone());
        Ok(())
    }
}

/// Everything that shapes a lesson.
#[derive(Args)]
pub struct Lesson {
    #[command(flatten)]
    piles: Piles,
    #[command(flatten)]
    method: Method,
    #[command(flatten)]
    contest: Play,
    #[command(flatten)]
    names: Names,
}

impl Fill for Lesson {
    fn fill(&self, request: &mut Request) -> Result<()> {
        [
            &self.piles as &dyn Fill,
            &self.method,
            &self.contest,
            &self.names,
        ]
        .iter()
        .try_for_each(|group| group.fill(request))
    }
}

#[derive(Args)]
#[command(next_help_heading = "Tree and graph")]
pub struct Extent {
    /// Draw everything up to this many moves from the start
    #[arg(long, value_name = "N")]
    depth: Option<usize>,
    /// Fold nothing (up to 5,000 boxes)
    #[arg(long)]
    full: bool,
}

impl Fill for Extent {
    fn fill(&self, request: &mut Request) -> Result<()> {
        (request.depth, request.full) = (self.depth, self.full);
        Ok(())
    }
}

#[derive(Args)]
pub struct Playground {
    /// Add a link that opens these piles in the playground at this address
    #[arg(long, value_name = "URL", help_heading = None)]
    playground: Option<String>,
}

impl Fill for Playground {
    fn fill(&self, request: &mut Request) -> Result<()> {
        request.playground.clone_from(&self.playground);
        Ok(())
    }
}

#[derive(Args)]
pub struct Force {
    /// Replace what stonetrace did not write, or what has been edited since
    #[arg(long, help_heading = None)]
    pub force: bool,
}

#[derive(Args)]
pub struct Json {
    /// Print JSON
    #[arg(long, help_heading = None)]
    pub json: bool,
}

#[derive(Args)]
pub struct Templates {
    /// A folder with your course's head.html, header.html, footer.html or colours.toml
    #[arg(long, value_name = "DIR", help_heading = None)]
    templates: Option<PathBuf>,
}

impl Templates {
    pub fn look(&self) -> Result<Look> {
        self.templates
            .as_deref()
            .map_or_else(|| Ok(Look::default()), Look::read)
    }
}

#[derive(Args)]
pub struct Theme {
    /// The colours; print is black and white [default: light]
    #[arg(long, help_heading = None, value_parser = one_of(figure::Theme::ALL, figure::Theme::name), ignore_case = true)]
    theme: Option<String>,
}

impl Fill for Theme {
    fn fill(&self, request: &mut Request) -> Result<()> {
        request.theme.clone_from(&self.theme);
        Ok(())
    }
}

#[derive(Args)]
pub struct Steps {
    /// These steps of the solver: A..B (both included) or all; for slides also a list, as 1..3,24..26
    #[arg(long, value_name = "A..B", help_heading = None)]
    steps: Option<String>,
}

impl Fill for Steps {
    fn fill(&self, request: &mut Request) -> Result<()> {
        request.steps.clone_from(&self.steps);
        Ok(())
    }
}

/// Which part of a figure to show.
#[derive(Args)]
pub struct View {
    /// What a heatmap shows [default: value]
    #[arg(long, help_heading = None, value_parser = one_of(Show::ALL, Show::name), ignore_case = true)]
    show: Option<String>,
    /// The moment after this many steps of the solver
    #[arg(long, value_name = "N", help_heading = None)]
    step: Option<usize>,
    #[command(flatten)]
    steps: Steps,
    #[command(flatten)]
    extent: Extent,
}

impl Fill for View {
    fn fill(&self, request: &mut Request) -> Result<()> {
        (request.show, request.step) = (self.show.clone(), self.step);
        self.steps
            .fill(request)
            .and_then(|()| self.extent.fill(request))
    }
}
