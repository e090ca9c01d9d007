//! A part of the lesson, to stand inside someone else's document.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::html::{Html, PLAYGROUND_LINK};
use super::live::{Live, Parts};
use super::markdown::{COLUMN, Markdown, escaped};
use crate::analysis::{Family, ParityPartition};
use crate::canvas::Font;
use crate::canvas::svg::Escaped;
use crate::chapters::{self, Walkthrough};
use crate::figure::drawing::text_block;
use crate::figure::step::heading;
use crate::figure::{Figure, Motif, Picture, Scene, Spec, Theme, check_frames};
use crate::lesson::replay::{MAX_PLAYABLE_MOVES, playable_states};
use crate::lesson::{AnyLesson, Lesson, LessonRef};
use crate::messages::{Narrator, Span, Text, Verdict};
use crate::outline::{Block, Medium, Outline, Widget};
use crate::solve::Method;
use crate::words::counted;
use crate::{Error, Result};

/// Where a stepper cannot run, this many of its steps can stand as pictures.
pub(crate) const MAX_STILL_STEPS: usize = 40;

/// What an embed shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Panel {
    /// The whole walkthrough.
    Lesson,
    /// The solver, step by step.
    #[default]
    Stepper,
    /// A game against the solver.
    Play,
    /// One figure.
    Figure(Figure),
    /// The piles, before anyone has moved.
    Piles,
    /// What the opponent can reach after the mistake at this move, from 1; with `None`, after the first.
    Mistake(Option<usize>),
    /// The even and the odd positions.
    Parity,
    /// The first memo hit, with both of its calls.
    Hit,
    /// A family of rows on which the strategy's loss has no bound.
    Family,
    /// A question about a step of the solver, with what is known before that step.
    Question,
}

impl Panel {
    /// Every panel.
    pub fn all() -> Vec<Self> {
        [Self::Lesson, Self::Stepper, Self::Play]
            .into_iter()
            .chain(Figure::ALL.map(Self::Figure))
            .chain([
                Self::Piles,
                Self::Mistake(None),
                Self::Parity,
                Self::Hit,
                Self::Family,
                Self::Question,
            ])
            .collect()
    }

    /// The name on the command line and in a block.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lesson => "lesson",
            Self::Stepper => "stepper",
            Self::Play => "play",
            Self::Figure(figure) => figure.name(),
            Self::Piles => "piles",
            Self::Mistake(_) => "mistake",
            Self::Parity => "parity",
            Self::Hit => "hit",
            Self::Family => "family",
            Self::Question => "question",
        }
    }

    /// Whether it needs the script of the live parts.
    pub fn is_live(self) -> bool {
        matches!(self, Self::Lesson | Self::Stepper | Self::Play)
    }
}

impl FromStr for Panel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        crate::named("panel", name, &Self::all(), Self::name)
    }
}

/// A panel of one lesson, with the choices that shape it.
pub struct Embed {
    /// The lesson.
    pub lesson: AnyLesson,
    /// The part of it to show.
    pub panel: Panel,
    /// For a figure, how to draw it; for a stepper, its `step` is the one to open at.
    pub spec: Spec,
    /// The steps that a stepper is held to.
    pub steps: Option<RangeInclusive<usize>>,
    /// Whether a stepper offers code.
    pub has_code: bool,
    /// `None` follows the host's light or dark.
    pub theme: Option<Theme>,
}

/// A picture, and for a step of the solver the caption or the question above it.
struct Still<'a> {
    caption: Option<Text>,
    picture: Picture<'a>,
}

impl Embed {
    /// Markdown with line feeds and none at its end. `store` is given each SVG file, and returns
    /// the address at which it will be found.
    pub fn markdown(&self, mut store: impl FnMut(String) -> String) -> Result<String> {
        let mut out = Markdown {
            paragraphs: Vec::new(),
            store: &mut store,
            theme: self.theme,
        };
        out.paragraphs.extend(
            self.lesson
                .to_ref()
                .get_custom_title()
                .map(|title| format!("**{}**", escaped(title))),
        );
        match self.panel {
            Panel::Lesson => self.with_outline(|outline| out.article(outline))?,
            _ => out.blocks(&self.blocks()?)?,
        }
        for Still { caption, picture } in self.stills(false)? {
            out.blocks(caption.map(Block::Text).as_slice())?;
            out.blocks(&[picture.into()])?;
        }
        out.paragraphs.extend(
            self.lesson
                .to_ref()
                .get_playground_link()
                .map(|address| format!("[{PLAYGROUND_LINK}]({address})")),
        );
        Ok(out.paragraphs.join("\n\n"))
    }

    /// The panel as HTML, and the data of its live parts.
    pub(super) fn body(&self) -> Result<(String, Option<String>)> {
        let lesson = self.lesson.to_ref();
        if self.panel == Panel::Play && playable_states(self.require_game()?.problem()).is_none() {
            return Err(Error::LimitExceeded {
                parameter: "piles",
                value: format!(
                    "a row of {}",
                    counted(self.require_game()?.problem().piles().len(), "pile")
                ),
                limit: MAX_PLAYABLE_MOVES as u64,
                unit: "legal moves for the play panel".into(),
                remedy: Some("use fewer piles".into()),
            });
        }
        let live = || Live::for_lesson(lesson, &self.parts());
        let live = self.panel.is_live().then(live).transpose()?;
        let mut html = Html {
            live: live.as_ref(),
            ..Html::default()
        };
        let playground = lesson.get_playground_link();
        if self.panel == Panel::Lesson {
            self.with_outline(|outline| html.article(outline, playground))?;
        } else {
            let title = lesson.get_custom_title();
            html.out
                .extend(title.map(|title| format!(r#"<p class="heading">{}</p>"#, Escaped(title))));
            html.blocks(&self.blocks()?)?;
            html.out += r#"<div class="still">"#;
            for Still { caption, picture } in self.stills(self.panel.is_live())? {
                html.blocks(caption.map(Block::Text).as_slice())?;
                html.add_column_figure(picture)?;
            }
            html.out += "</div>";
            html.link_to_playground(playground);
        }
        Ok((html.out, live.map(|live| live.data)))
    }

    /// The whole panel as one picture.
    pub(super) fn stand_in(&self) -> Result<Scene> {
        let Still { caption, picture } = self.create_still(self.last_step())?;
        let figure = picture.drawing(COLUMN)?.with_notes();
        let Some(caption) = caption else {
            return Ok(figure);
        };
        let mut scene = text_block(
            &caption.to_nonbreaking_string(),
            Font::new(15.0).start(),
            figure.width,
        );
        scene.description = format!("{caption} {}", figure.description);
        scene.stack(figure, 12.0);
        Ok(scene)
    }

    fn require_game(&self) -> Result<&Lesson> {
        self.lesson
            .to_ref()
            .require_game(format_args!("the {} panel", self.panel.name()))
    }

    /// Passes the whole walkthrough to `write`.
    fn with_outline(&self, write: impl FnOnce(&Outline) -> Result<()>) -> Result<()> {
        match self.lesson.to_ref() {
            LessonRef::Game(lesson) => {
                write(&Walkthrough::new(lesson)?.create_outline(Medium::Reading, &[])?)
            }
            LessonRef::Model(lesson) => write(&chapters::model::create_outline(lesson)?),
        }
    }

    fn parts(&self) -> Parts {
        Parts {
            has_stepper: matches!(self.panel, Panel::Lesson | Panel::Stepper),
            has_play: matches!(self.panel, Panel::Lesson | Panel::Play),
            has_code: self.has_code,
            step: self.spec.step,
            steps: self.steps.clone(),
        }
    }

    /// What stands above the panel's stills.
    fn blocks(&self) -> Result<Vec<Block<'_>>> {
        let live = |widget| Block::Live(widget, Vec::new());
        Ok(match self.panel {
            Panel::Figure(Figure::Greedy) => chapters::greedy::create_panel(
                self.require_game()?,
                &Verdict::new(self.require_game()?)?,
            )?,
            Panel::Play => chapters::game::create_panel(&Verdict::new(self.require_game()?)?)?
                .into_iter()
                .chain([live(Widget::Play)])
                .collect(),
            Panel::Stepper => vec![live(Widget::Stepper)],
            _ => Vec::new(),
        })
    }

    /// One picture, or one for each step of a range. Behind a live stepper, one is enough.
    fn stills(&self, is_behind: bool) -> Result<Vec<Still<'_>>> {
        Ok(match (&self.steps, self.panel) {
            (_, Panel::Lesson | Panel::Figure(Figure::Greedy)) => Vec::new(),
            (Some(steps), Panel::Stepper | Panel::Figure(_))
                if self.spec.step.is_none() && !is_behind =>
            {
                check_frames(steps, MAX_STILL_STEPS)?;
                steps
                    .clone()
                    .map(|step| self.create_still(Some(step)))
                    .collect::<Result<_>>()?
            }
            _ => vec![self.create_still(self.last_step())?],
        })
    }

    fn create_still(&self, step: Option<usize>) -> Result<Still<'_>> {
        let (lesson, picture) = (self.lesson.to_ref(), self.picture(step)?);
        let Motif::Moment { step, is_revealed } = picture.motif else {
            return Ok(Still {
                caption: None,
                picture,
            });
        };
        let narrator = Narrator::for_lesson(lesson)?;
        let (label, sentence) = if is_revealed {
            (
                heading(step, lesson.trace()?),
                narrator.format_caption(step),
            )
        } else {
            ("Question".to_owned(), narrator.format_question(step))
        };
        let label = Text(vec![
            Span::Strong(format!("{label}.")),
            Span::Plain(" ".into()),
        ]);
        Ok(Still {
            caption: Some(Text::concat([label, sentence])),
            picture,
        })
    }

    /// Returns an error if the lesson lacks what the panel shows, such as a mistake.
    pub(crate) fn check_subject(&self) -> Result<()> {
        self.picture(self.last_step()).map(drop)
    }

    pub(crate) fn last_step(&self) -> Option<usize> {
        self.spec
            .step
            .or(self.steps.as_ref().map(|steps| *steps.end()))
    }

    pub(crate) fn picture(&self, step: Option<usize>) -> Result<Picture<'_>> {
        let lesson = self.lesson.to_ref();
        let lacks = |what: &str| Error::Usage(format!("there is no {what}"));
        let motif = match self.panel {
            Panel::Lesson if lesson.as_game().is_none() => Motif::Figure(Figure::Heatmap.into()),
            Panel::Lesson | Panel::Play | Panel::Piles => {
                self.require_game().map(|_| Motif::Piles)?
            }
            Panel::Stepper | Panel::Figure(Figure::Step) => Motif::Moment {
                step: step.unwrap_or(lesson.trace()?.events.len()),
                is_revealed: true,
            },
            Panel::Figure(_) => Motif::Figure(Spec { step, ..self.spec }),
            Panel::Question => Motif::Moment {
                step: step.ok_or_else(|| lacks("`step` to ask about"))?,
                is_revealed: false,
            },
            Panel::Parity if self.require_game()?.problem().about().has_parity_argument => {
                Motif::Split(ParityPartition::new(self.require_game()?.problem().piles()))
            }
            Panel::Parity => return Err(lacks("parity argument in this game")),
            Panel::Mistake(number) => {
                let mut mistakes = self.require_game()?.comparison().mistakes.iter();
                let mistake =
                    mistakes.find(|mistake| number.is_none_or(|number| number == mistake.turn + 1));
                Motif::Reach(mistake.ok_or_else(|| lacks("such mistake in this game: only each side's first and the costliest are drawn"))?)
            }
            Panel::Hit if lesson.as_game().is_none() => Motif::Routes(
                lesson
                    .trace_of(Method::Memo)?
                    .find_short_hit()
                    .ok_or_else(|| lacks("memo hit to draw on this input"))?,
            ),
            Panel::Hit => Motif::Routes(
                lesson
                    .trace_of(Method::Memo)?
                    .first_hit()
                    .ok_or_else(|| lacks("memo hit on these piles; use more"))?,
            ),
            Panel::Family => Motif::Family(
                Family::smallest(
                    self.require_game()?.problem().game(),
                    &self.require_game()?.options().contest,
                )?
                .ok_or_else(|| lacks("family known for this strategy"))?,
            ),
        };
        Ok(Picture { lesson, motif })
    }
}
