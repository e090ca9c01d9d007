//! What a user asks for, as text. Flags, doc blocks and the server's form all fill in a [`Request`].

mod form;
mod model;

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

pub(crate) use self::form::Settings;
use crate::analysis::{Contest, Rule, parse_strategy, parse_strategy_list};
use crate::document::{Embed, Panel};
use crate::figure::{Figure, Spec, Theme, parse_steps};
use crate::game::{Game, Problem};
use crate::lesson::{AnyLesson, Extent, Lesson, LessonRef, Options};
use crate::model::catalogue;
use crate::trace::Trace;
use crate::words::{counted, quoted};
use crate::{Error, Result, games, input};

/// The example piles of the default game. [`Game::get_example_piles`] gives those of any game.
pub const DEFAULT_PILES: &str = "2,7,9,4,4";

/// Each field mirrors the flag of the same name; `None` is that flag's default.
///
/// ```
/// use stonetrace::request::Request;
///
/// let request = Request { piles: Some("1 2 3 4 5 100".into()), ..Request::default() };
/// assert_eq!(request.lesson()?.comparison().optimal.totals(), [104, 11]);
/// # Ok::<(), stonetrace::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Request {
    /// The piles, in any form that [`input::parse`] reads.
    /// For a model, it is the input.
    #[serde(deserialize_with = "text_or_list", alias = "input")]
    pub piles: Option<String>,
    /// Whether the first number counts the rest.
    pub count_first: Option<bool>,
    /// Which of several cases in the piles to take, counted from 1.
    pub case: Option<usize>,
    /// A game's name or alias, a model's name in the catalogue, or the name of the file in `source`.
    #[serde(deserialize_with = "text_or_list", alias = "problem")]
    pub game: Option<String>,
    /// The text of a model file. A request never reads a file itself.
    #[serde(skip)]
    pub source: Option<String>,
    /// A model's entry point.
    pub function: Option<String>,
    /// In place of the 2 of Stone Game II.
    pub factor: Option<usize>,
    /// The first M of Stone Game II.
    #[serde(alias = "start_m")]
    pub start_m: Option<usize>,
    /// `memo`, `plain` or `table`.
    pub method: Option<String>,
    /// The first player's strategy.
    pub strategy: Option<String>,
    /// An expression to use as the first player's strategy.
    pub rule: Option<String>,
    /// The second player's strategy.
    pub opponent: Option<String>,
    /// A line of play, as move labels.
    #[serde(deserialize_with = "text_or_list")]
    pub moves: Option<String>,
    /// The heading.
    pub title: Option<String>,
    /// Two names with a comma between them.
    #[serde(deserialize_with = "text_or_list")]
    pub players: Option<String>,
    /// What a heatmap shows.
    pub show: Option<String>,
    /// How many moves deep a tree or a graph is drawn.
    pub depth: Option<usize>,
    /// Whether a tree or a graph is drawn whole.
    pub full: bool,
    /// One step of the solver.
    pub step: Option<usize>,
    /// A range of steps: `3..9` or `all`.
    #[serde(deserialize_with = "text_or_list")]
    pub steps: Option<String>,
    /// `light`, `dark` or `print`.
    pub theme: Option<String>,
    /// What an embed shows.
    pub panel: Option<String>,
    /// The number of the move that the `mistake` panel shows.
    #[serde(rename = "move")]
    pub mistake: Option<usize>,
    /// Whether a stepper offers code; by default it does.
    pub code: Option<bool>,
    /// Whether `sync` writes HTML with its script, in place of images and prose.
    pub live: bool,
    /// The address of the folder with the shared script and styles, for a live block.
    pub assets: Option<String>,
    /// The address of a playground, to which a page or an embed then links.
    pub playground: Option<String>,
}

impl Request {
    /// The game, without piles.
    pub fn game(&self) -> Result<Arc<dyn Game>> {
        let name = self.game.as_deref();
        if let Some(name) = name.filter(|name| {
            self.source.is_some() || name.ends_with(".py") || catalogue::find_source(name).is_some()
        }) {
            let reason = format!(
                "{} is a model, and this takes only the games on a row of piles; solve, trace, draw, explain and embed take a model",
                quoted(name)
            );
            return Err(Error::rejected("game", reason));
        }
        if self.function.is_some() {
            return Err(Error::rejected(
                "function",
                "`function` is for a model only",
            ));
        }
        games::find(name, self.factor, self.start_m).map_err(|mut error| {
            if let Error::UnknownName { choices, .. } = &mut error {
                choices.extend(catalogue::ENTRIES.map(|(name, _)| name.to_owned()));
            }
            error
        })
    }

    /// The game and its piles.
    pub fn problem(&self) -> Result<Problem> {
        Problem::new(self.game()?, choose(self.cases()?, self.case)?)
    }

    /// The game with the piles of each case, or of the one that was chosen.
    pub fn problems(&self) -> Result<Vec<Problem>> {
        if self.case.is_some() {
            return Ok(vec![self.problem()?]);
        }
        let game = self.game()?;
        let cases = self.cases()?;
        let is_one = cases.len() == 1;
        let problem = |(number, piles): (usize, Vec<i64>)| match Problem::new(game.clone(), piles) {
            Err(error) if !is_one => Err(error.within(&format!("case {number}"))),
            outcome => outcome,
        };
        (1..).zip(cases).map(problem).collect()
    }

    fn cases(&self) -> Result<Vec<Vec<i64>>> {
        let game = self.game()?;
        match &self.piles {
            Some(piles) => input::read_cases(piles, self.count_first, &*game),
            None => Ok(vec![game.get_example_piles()]),
        }
    }

    /// Who plays how.
    pub fn contest(&self) -> Result<Contest> {
        let mut contest = Contest::default();
        match (&self.strategy, &self.rule) {
            (Some(_), Some(_)) => {
                return Err(Error::rejected(
                    "rule",
                    "give `strategy` or `rule`, not both",
                ));
            }
            (Some(name), None) => {
                contest.strategy =
                    parse_strategy(name).map_err(|error| error.with_parameter("strategy"))?
            }
            (None, Some(rule)) => contest.strategy = Arc::new(Rule::parse(rule)?),
            (None, None) => {}
        }
        if let Some(name) = &self.opponent {
            contest.opponent =
                parse_strategy(name).map_err(|error| error.with_parameter("opponent"))?;
        }
        if let Some(moves) = &self.moves {
            if self.strategy.is_some() || self.rule.is_some() || self.opponent.is_some() {
                return Err(Error::rejected(
                    "moves",
                    "moves are for both sides, so they go without a strategy, a rule or an opponent",
                ));
            }
            contest.moves = move_labels(moves)?;
        }
        Ok(contest)
    }

    /// One contest for each strategy in a list or in `all`, and one for the rule.
    pub fn contests(&self) -> Result<Vec<Contest>> {
        let standard = Self {
            strategy: self.strategy.as_ref().map(|_| "optimal".into()),
            rule: None,
            ..self.clone()
        };
        let standard = standard.contest()?;
        let mut entrants = self
            .strategy
            .as_deref()
            .map_or(Ok(Vec::new()), parse_strategy_list)?;
        if let Some(rule) = &self.rule {
            entrants.push(Arc::new(Rule::parse(rule)?));
        }
        if entrants.is_empty() {
            return Ok(vec![standard]);
        }
        Ok(entrants
            .into_iter()
            .map(|strategy| Contest {
                strategy,
                ..standard.clone()
            })
            .collect())
    }

    /// Everything but the game and its piles.
    pub fn options(&self) -> Result<Options> {
        let mut options = Options {
            method: parsed(&self.method)?,
            contest: self.contest()?,
            title: self.title.clone(),
            ..Options::default()
        };
        if let Some(players) = &self.players {
            let names: Vec<_> = players.split(',').map(str::to_owned).collect();
            options.players = names.try_into().map_err(|_| {
                Error::invalid_value(
                    "players",
                    quoted(players),
                    "two names with a comma between them",
                )
            })?;
        }
        Ok(options)
    }

    /// The whole lesson.
    pub fn lesson(&self) -> Result<Lesson> {
        let options = self.options()?;
        self.linked(Lesson::new(self.problem()?, options)?)
    }

    fn linked(&self, mut lesson: Lesson) -> Result<Lesson> {
        let link = |address| Settings::of(self)?.link(address);
        lesson.playground = self.playground.as_deref().map(link).transpose()?;
        Ok(lesson)
    }

    /// The lesson, for an output that shows the solver's run. One that is too long to trace is
    /// refused before it is solved.
    pub fn traced_lesson(&self) -> Result<Lesson> {
        let options = self.options()?;
        let problem = self.problem()?;
        Trace::count_calls(&problem, options.method)?;
        self.linked(Lesson::new(problem, options)?)
    }

    /// The lesson that a figure is drawn from.
    pub fn lesson_for(&self, figure: Figure) -> Result<Lesson> {
        if figure.has_steps() {
            self.traced_lesson()
        } else {
            self.lesson()
        }
    }

    /// Like [`Request::lesson_for`], for a game or a model.
    pub fn create_any_lesson(&self, figure: Figure) -> Result<AnyLesson> {
        match self.create_model_lesson()? {
            Some(lesson) => Ok(lesson.into()),
            None => self.lesson_for(figure).map(AnyLesson::from),
        }
    }

    /// How much of a tree or a graph to draw.
    pub fn extent(&self) -> Result<Extent> {
        match (self.depth, self.full) {
            (Some(_), true) => Err(Error::rejected(
                "depth",
                "give a depth or ask for the full figure, not both",
            )),
            (Some(depth), false) => Ok(Extent::Depth(depth)),
            (None, true) => Ok(Extent::Full),
            (None, false) => Ok(Extent::default()),
        }
    }

    /// The colours.
    pub fn theme(&self) -> Result<Theme> {
        parsed(&self.theme)
    }

    /// The range of steps, checked against the lesson's run.
    pub fn steps<'a>(
        &self,
        lesson: impl Into<LessonRef<'a>>,
    ) -> Result<Option<RangeInclusive<usize>>> {
        let lesson = lesson.into();
        self.steps
            .as_deref()
            .map(|steps| parse_steps(steps, lesson.trace()?.events.len()))
            .transpose()
    }

    /// Like [`Request::steps`], for a list such as `1..3,24..26`.
    pub fn step_ranges(&self, lesson: &Lesson) -> Result<Vec<RangeInclusive<usize>>> {
        let ranges = self.steps.iter().flat_map(|steps| steps.split(','));
        ranges
            .map(|range| parse_steps(range, lesson.trace()?.events.len()))
            .collect()
    }

    /// A panel of the lesson.
    ///
    /// Blocks without `piles` were once drawn on [`DEFAULT_PILES`] in every game. One that is valid only
    /// there, such as a `mistake` that the game's example lacks, is still drawn on those piles.
    pub fn embed(&self) -> Result<Embed> {
        if self.find_model_source().is_some() {
            self.create_embed(Self::create_any_lesson)
        } else {
            self.create_game_embed()
        }
    }

    /// Like [`Request::embed`], but refuses a model. So a build that calls only this links no Python parser.
    pub(crate) fn create_game_embed(&self) -> Result<Embed> {
        let create_lesson =
            |request: &Self, figure| request.lesson_for(figure).map(AnyLesson::from);
        if self.piles.is_some() {
            return self.create_embed(create_lesson);
        }
        let create_checked = |request: &Self| {
            let embed = request.create_embed(create_lesson)?;
            embed.check_subject().map(|()| embed)
        };
        create_checked(self).or_else(|error| {
            let with_default_piles = Self {
                piles: Some(DEFAULT_PILES.into()),
                ..self.clone()
            };
            create_checked(&with_default_piles).map_err(|_| error)
        })
    }

    fn create_embed(&self, create_lesson: fn(&Self, Figure) -> Result<AnyLesson>) -> Result<Embed> {
        let panel = match (parsed(&self.panel)?, self.mistake) {
            (Panel::Mistake(_), number) => Panel::Mistake(number),
            (_, Some(_)) => {
                return Err(Error::rejected(
                    "move",
                    "move is for the mistake panel only",
                ));
            }
            (panel, None) => panel,
        };
        let figure = match panel {
            Panel::Figure(figure) => figure,
            Panel::Lesson | Panel::Stepper | Panel::Question => Figure::Step,
            _ => Figure::Board,
        };
        let spec = self.spec(figure)?;
        let lesson = create_lesson(self, figure)?;
        if !figure.has_steps() && (self.step.is_some() || self.steps.is_some()) {
            return Err(Error::rejected(
                if self.step.is_some() { "step" } else { "steps" },
                format!("the {} panel has no steps", panel.name()),
            ));
        }
        let steps = self.steps(&lesson)?;
        if let Some(step) = self.step {
            let within = steps
                .clone()
                .unwrap_or(0..=lesson.to_ref().trace()?.events.len());
            if !within.contains(&step) {
                return Err(Error::rejected(
                    "step",
                    format!(
                        "step {step} is not among the steps {}..{}",
                        within.start(),
                        within.end()
                    ),
                ));
            }
        }
        let theme = self.theme.as_ref().map(|_| self.theme()).transpose()?;
        Ok(Embed {
            lesson,
            panel,
            spec,
            steps,
            has_code: self.code.unwrap_or(true),
            theme,
        })
    }

    /// One figure, as asked for. An option that the figure would ignore is refused.
    pub fn spec(&self, figure: Figure) -> Result<Spec> {
        let spec = Spec {
            figure,
            show: parsed(&self.show)?,
            extent: self.extent()?,
            step: self.step,
        };
        if self.show.is_some() && figure != Figure::Heatmap {
            return Err(Error::rejected("show", "show is for the heatmap only"));
        }
        if spec.extent != Extent::default() && !matches!(figure, Figure::Tree | Figure::Graph) {
            return Err(Error::rejected(
                if self.full { "full" } else { "depth" },
                "depth and full are for the tree and the graph only",
            ));
        }
        Ok(spec)
    }
}

/// Case number `case`, counted from 1. With `None`, there must be just one.
fn choose(mut cases: Vec<Vec<i64>>, case: Option<usize>) -> Result<Vec<i64>> {
    let count = cases.len();
    match case
        .or((count == 1).then_some(1))
        .filter(|case| (1..=count).contains(case))
    {
        Some(case) => Ok(cases.swap_remove(case - 1)),
        None => Err(Error::AmbiguousInput {
            parameter: "case",
            reason: format!("the input holds {}; keep only one", counted(count, "case")),
            hint: format!("choose one with `case`, from 1 to {count}"),
        }),
    }
}

fn parsed<T: FromStr<Err = Error> + Default>(name: &Option<String>) -> Result<T> {
    name.as_deref().map_or_else(|| Ok(T::default()), str::parse)
}

/// `2,1,2`, `[2, 1, 2]`, `L R L` or `LRL`.
fn move_labels(text: &str) -> Result<Vec<String>> {
    let is_wrapping = |letter: char| letter.is_whitespace() || "[](){}\"'".contains(letter);
    let mut labels = Vec::new();
    for cell in text
        .trim_matches(is_wrapping)
        .trim_end_matches([',', ';'])
        .split([',', ';'])
    {
        let before = labels.len();
        for word in cell.split(is_wrapping).filter(|word| !word.is_empty()) {
            match word.chars().all(|letter| "LRlr".contains(letter)) {
                true => labels.extend(word.chars().map(String::from)),
                false => labels.push(word.to_owned()),
            }
        }
        if labels.len() == before {
            return Err(Error::rejected(
                "moves",
                format!(
                    "move {} is missing; give moves as in 2,1,2 or L,R,L",
                    before + 1
                ),
            ));
        }
    }
    Ok(labels)
}

/// A doc block may write `piles = [2, 7]` or `piles = "2 7"`, and `game = 877` or `game = "877"`.
fn text_or_list<'de, D: Deserializer<'de>>(source: D) -> Result<Option<String>, D::Error> {
    fn text(value: &serde_json::Value) -> String {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    }
    let value = serde_json::Value::deserialize(source)?;
    Ok(Some(value.as_array().map_or_else(
        || text(&value),
        |items| items.iter().map(text).collect::<Vec<_>>().join(", "),
    )))
}
