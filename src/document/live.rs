//! The parts of a page that run in the browser, and the data that their script reads.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::ops::RangeInclusive;

use base64::Engine;
use flate2::{Compression, write::ZlibEncoder};
use serde::Serialize;
use tera::context;

use super::shell;
use crate::lesson::cost::Work;
use crate::lesson::listing::Code;
use crate::lesson::replay::Replay;
use crate::lesson::{Lesson, LessonRef, ModelLesson};
use crate::messages::{CaptionTemplates, Verdict, model};
use crate::outline::Widget;
use crate::solve::{Kind, Method, Objective};
use crate::words::capitalised;
use crate::{Error, Result};

/// Which live parts a page has.
#[derive(Clone, Default)]
pub(super) struct Parts {
    pub has_stepper: bool,
    pub has_play: bool,
    pub has_code: bool,
    /// The step to open at, and the steps that the reader can reach.
    pub step: Option<usize>,
    pub steps: Option<RangeInclusive<usize>>,
}

/// What the templates need to lay the live parts out.
#[derive(Default, Serialize)]
pub(super) struct Live {
    /// The script's data: JSON, deflated, in base 64.
    #[serde(skip)]
    pub data: String,
    is_playable: bool,
    has_replay: bool,
    /// Whether it has piles and moves. A model has an input and choices.
    is_game: bool,
    /// Whether a state keeps a best value so far, as a sum does not.
    has_best: bool,
    input: String,
    players: [String; 2],
    languages: Vec<&'static str>,
    /// The methods that the reader can switch between.
    methods: Vec<&'static str>,
    /// The contest's name, and perfect play's.
    games: [String; 2],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    #[serde(flatten)]
    replay: &'a Replay,
    players: &'a [String],
    /// The operands of captions that are the same at every step.
    operands: BTreeMap<&'static str, String>,
    unit: &'static str,
    kinds: [&'static str; 9],
    method: Method,
    step: Option<usize>,
    steps: Option<[usize; 2]>,
    /// By method: its captions, its programs, and its count where it is too long to step through.
    phrases: BTreeMap<&'static str, CaptionTemplates>,
    code: BTreeMap<&'static str, Vec<Code>>,
    too_long: BTreeMap<&'static str, String>,
    say: CaptionTemplates,
}

impl<'a> Data<'a> {
    fn new(replay: &'a Replay, method: Method, parts: &Parts, say: CaptionTemplates) -> Self {
        Self {
            replay,
            players: &[],
            operands: BTreeMap::new(),
            unit: "",
            kinds: Kind::ALL.map(Kind::name),
            method,
            step: parts.step,
            steps: parts
                .steps
                .as_ref()
                .map(|steps| [*steps.start(), *steps.end()]),
            phrases: BTreeMap::new(),
            code: BTreeMap::new(),
            too_long: BTreeMap::new(),
            say,
        }
    }

    fn pack(&self) -> Result<String> {
        packed(|out| Ok(serde_json::to_writer(out, self)?))
    }
}

impl Parts {
    /// Returns the methods that the reader can choose. A range of steps belongs to the run of `chosen`.
    fn list_methods(&self, chosen: Method) -> impl Iterator<Item = Method> {
        Method::ALL
            .into_iter()
            .filter(move |&method| self.has_stepper && (self.steps.is_none() || method == chosen))
    }
}

impl Live {
    pub fn for_lesson(lesson: LessonRef, parts: &Parts) -> Result<Self> {
        match lesson {
            LessonRef::Game(lesson) => Self::new(lesson, &Verdict::new(lesson)?, parts),
            LessonRef::Model(lesson) => Self::from_model(lesson, parts),
        }
    }

    pub fn new(lesson: &Lesson, verdict: &Verdict, parts: &Parts) -> Result<Self> {
        let (problem, options) = (lesson.problem(), lesson.options());
        let replay = Replay::new(lesson, parts.has_stepper, parts.has_play)?;
        let listings = if parts.has_code {
            problem.game().listings()
        } else {
            Vec::new()
        };
        let mut data = Data {
            players: &options.players,
            unit: problem.about().scoring.unit(),
            ..Data::new(
                &replay,
                options.method,
                parts,
                verdict.render_play_templates()?,
            )
        };
        for method in parts.list_methods(options.method) {
            let name = method.name();
            if replay.runs.contains_key(name) {
                data.phrases
                    .insert(name, verdict.render_step_templates(method)?);
                data.code.insert(
                    name,
                    listings
                        .iter()
                        .map(|listing| Code::new(listing, method))
                        .collect(),
                );
            } else {
                data.too_long.insert(
                    name,
                    verdict.format_too_long_notice(method, Work::count(problem, method))?,
                );
            }
        }
        Ok(Self {
            data: data.pack()?,
            is_playable: replay.is_playable,
            has_replay: !replay.lines.is_empty(),
            is_game: true,
            has_best: true,
            input: String::new(),
            players: options.players.clone(),
            languages: listings.iter().map(|listing| listing.language).collect(),
            methods: parts
                .list_methods(options.method)
                .map(Method::name)
                .collect(),
            games: [
                capitalised(&options.contest.description()),
                "Perfect play".to_owned(),
            ],
        })
    }

    fn from_model(lesson: &ModelLesson, parts: &Parts) -> Result<Self> {
        let (problem, chosen) = (lesson.get_problem(), LessonRef::from(lesson).get_method());
        // Only the whole lesson has `has_play`, and it has the heatmaps.
        let replay = Replay::from_model(lesson, parts.has_play)?;
        let mut data = Data::new(&replay, chosen, parts, model::render_control_templates()?);
        data.operands.extend(model::list_constant_operands(problem));
        for method in parts.list_methods(chosen) {
            let name = method.name();
            if replay.runs.contains_key(name) {
                data.phrases
                    .insert(name, model::render_step_templates(problem, method, None)?);
                data.code.insert(
                    name,
                    parts
                        .has_code
                        .then(|| Code::from_model(problem.get_model(), method))
                        .into_iter()
                        .collect(),
                );
            } else {
                let mut passages =
                    model::render_step_templates(problem, method, Work::count(problem, method))?;
                data.too_long
                    .insert(name, passages.remove("too_long").unwrap_or_default());
            }
        }
        Ok(Self {
            data: data.pack()?,
            has_best: matches!(
                problem.get_common_objective(),
                None | Some(Objective::Minimize | Objective::Maximize)
            ),
            input: problem.get_input().format_abridged(),
            languages: parts.has_code.then_some("Python").into_iter().collect(),
            methods: parts.list_methods(chosen).map(Method::name).collect(),
            ..Self::default()
        })
    }

    /// Its HTML, unless the game is too large for it.
    pub fn widget(&self, widget: Widget) -> Result<Option<String>> {
        let is_there = match widget {
            Widget::Stepper => true,
            Widget::Play => self.is_playable,
            Widget::Replay => self.has_replay,
        };
        is_there
            .then(|| {
                shell::PAGES.render(
                    "widgets.html",
                    &context! { widget => &widget, live => self },
                )
            })
            .transpose()
    }
}

/// What `write` writes, deflated and in base 64, as `packed.js` reads it.
pub(super) fn packed(write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<String> {
    let mut out =
        BufWriter::with_capacity(1 << 16, ZlibEncoder::new(Vec::new(), Compression::new(3)));
    let deflated = write(&mut out)
        .and_then(|()| out.into_inner()?.finish())
        .map_err(Error::render)?;
    Ok(base64::engine::general_purpose::STANDARD.encode(deflated))
}
