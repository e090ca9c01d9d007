//! Every fact that any output shows, computed once.

mod any_lesson;
pub(crate) mod cost;
pub(crate) mod diagram;
mod graph;
pub(crate) mod listing;
pub(crate) mod measures;
mod model_lesson;
pub(crate) mod model_steps;
pub(crate) mod replay;
pub(crate) mod table;
mod tree;

use std::sync::OnceLock;

pub use any_lesson::{AnyLesson, LessonRef};
pub use diagram::Extent;
pub use measures::Show;
pub use model_lesson::ModelLesson;

use crate::analysis::{Comparison, Contest};
use crate::game::{Problem, Side};
use crate::solve::{Method, Notation, Solution, TableLayout};
use crate::trace::Trace;
use crate::words::{counted, is_unprintable, quoted, row};
use crate::{Error, Result};

const MAX_TITLE: usize = 120;
const MAX_NAME: usize = 24;

/// The choices that shape a lesson, apart from the game and its piles.
#[derive(Clone)]
pub struct Options {
    /// The method whose run is shown.
    pub method: Method,
    /// The game that is set beside perfect play.
    pub contest: Contest,
    /// The heading; by default, the game and its piles.
    pub title: Option<String>,
    /// The first and the second player's names.
    pub players: [String; 2],
}

impl Default for Options {
    fn default() -> Self {
        let players = ["Alice", "Bob"].map(String::from);
        Self {
            method: Method::default(),
            contest: Contest::default(),
            title: None,
            players,
        }
    }
}

/// The trace of each method, recorded when it is first needed.
#[derive(Default)]
struct TraceCache([OnceLock<Trace>; Method::ALL.len()]);

impl TraceCache {
    fn get_or_record(&self, problem: &impl Notation, method: Method) -> Result<&Trace> {
        let slot = &self.0[method as usize];
        if let Some(trace) = slot.get() {
            return Ok(trace);
        }
        let trace = Trace::record(problem, method)?;
        Ok(slot.get_or_init(|| trace))
    }
}

/// A game, solved and graded, from which every page and figure is made.
pub struct Lesson {
    problem: Problem,
    options: Options,
    comparison: Comparison,
    layout: TableLayout,
    solution: OnceLock<Solution>,
    traces: TraceCache,
    /// For each method, the strategy's move in each state of its trace.
    strategy_choices: [OnceLock<Vec<Option<usize>>>; 3],
    /// The address that opens it in a playground.
    pub(crate) playground: Option<String>,
}

impl Lesson {
    /// Solves the problem and plays the contest. A trace is recorded when one is first needed.
    pub fn new(problem: Problem, mut options: Options) -> Result<Self> {
        options.title = options
            .title
            .map(|title| normalise_text("title", "a title", &title, MAX_TITLE))
            .transpose()?;
        for name in &mut options.players {
            *name = normalise_text("players", "a name", name, MAX_NAME)?;
        }
        if options.players[0] == options.players[1] {
            let name = quoted(&options.players[0]);
            return Err(Error::rejected(
                "players",
                format!("both players are called {name}; give two different names"),
            ));
        }
        let comparison = Comparison::new(&problem, &options.contest)?;
        Ok(Self {
            layout: problem.get_layout().into_owned(),
            solution: OnceLock::new(),
            problem,
            options,
            comparison,
            traces: Default::default(),
            strategy_choices: Default::default(),
            playground: None,
        })
    }

    /// The same lesson on other piles, with the strategies but not the given moves.
    pub(crate) fn with_piles(&self, piles: Vec<i64>) -> Result<Self> {
        let contest = Contest {
            moves: Vec::new(),
            ..self.options.contest.clone()
        };
        let options = Options {
            contest,
            title: None,
            method: Method::Memo,
            players: self.options.players.clone(),
        };
        Self::new(self.problem.with_piles(piles)?, options)
    }

    /// Greedy against perfect play on other piles, between the same players.
    pub(crate) fn aside(&self, piles: Vec<i64>) -> Result<Self> {
        Self::new(
            self.problem.with_piles(piles)?,
            Options {
                players: self.options.players.clone(),
                ..Options::default()
            },
        )
    }

    /// The game and its piles.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The choices that it was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The contest beside perfect play.
    pub fn comparison(&self) -> &Comparison {
        &self.comparison
    }

    /// A side's name.
    pub fn player(&self, side: Side) -> &str {
        &self.options.players[side.index()]
    }

    /// The heading.
    pub fn title(&self) -> String {
        LessonRef::from(self).title()
    }

    /// `Stone Game II on 2, 7, 9, 4, 4`, or `on 100 piles` where the list would be long.
    pub fn subject(&self) -> String {
        let piles = self.problem.piles();
        let listed =
            Some(row(piles)).filter(|listed| piles.len() <= 10 && listed.chars().count() <= 40);
        let about = self.problem.about();
        format!(
            "{} on {}",
            about.title,
            listed.unwrap_or_else(|| counted(piles.len(), "pile"))
        )
    }

    /// The run of the chosen method.
    pub fn trace(&self) -> Result<&Trace> {
        self.trace_of(self.options.method)
    }

    /// The run of any method.
    pub fn trace_of(&self, method: Method) -> Result<&Trace> {
        self.traces.get_or_record(&self.problem, method)
    }

    /// Returns the states of perfect play. The move out of a base case that ends the game reads no cell.
    fn create_solution(&self) -> Solution {
        let turns = &self.comparison.optimal.turns;
        let last = turns
            .last()
            .filter(|turn| self.problem.base_case(turn.state).is_none());
        let steps = turns.iter().map(|turn| (turn.state, Some(turn.choice)));
        Solution::from_path(steps.chain(last.map(|turn| (turn.step.next, None))))
    }

    /// Whether the contest is a different game from the perfect one.
    pub(crate) fn lines_differ(&self) -> bool {
        let Comparison {
            optimal, played, ..
        } = &self.comparison;
        !optimal
            .turns
            .iter()
            .map(|turn| turn.choice)
            .eq(played.turns.iter().map(|turn| turn.choice))
    }
}

/// One line of text without the characters that XML forbids.
fn normalise_text(
    parameter: &'static str,
    what: &str,
    text: &str,
    max_length: usize,
) -> Result<String> {
    let is_gap = |letter: char| letter.is_whitespace() || is_unprintable(letter);
    let text = text
        .split(is_gap)
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    match text.chars().count() {
        0 => Err(Error::invalid_value(
            parameter,
            "empty",
            format!("{what} of 1 to {max_length} characters"),
        )),
        length if length > max_length => Err(Error::LimitExceeded {
            parameter,
            value: format!("{what} of {}", counted(length, "character")),
            limit: max_length as u64,
            unit: "characters".into(),
            remedy: None,
        }),
        _ => Ok(text),
    }
}
