//! A document as sections of blocks, independent of its format. Chapters create it, and writers traverse it.

mod draft;

pub use draft::{Draft, Medium};

use crate::canvas::Ink;
use crate::figure::Picture;
use crate::math::Formula;
use crate::messages::Text;

pub struct Outline<'a> {
    pub title: String,
    /// The game and its piles, if the title is the user's own.
    pub subject: Option<String>,
    /// The blocks between the title and the first section.
    pub opening: Vec<Block<'a>>,
    pub sections: Vec<Section<'a>>,
}

pub struct Section<'a> {
    pub id: &'static str,
    pub heading: String,
    pub topics: Vec<Topic<'a>>,
}

/// A slide, or a group of paragraphs with their figure.
#[derive(Default)]
pub struct Topic<'a> {
    pub heading: Option<String>,
    pub blocks: Vec<Block<'a>>,
}

pub enum Block<'a> {
    Text(Text),
    /// Display formulas, one below the other.
    Formulas(Vec<Formula>),
    Code(Vec<Snippet>),
    Table(Table),
    Figure(CaptionedFigure<'a>),
    /// One figure in several ways, each with its name.
    Views(Vec<(&'static str, CaptionedFigure<'a>)>),
    /// Steps of the solver in words.
    Steps(Vec<Step>),
    /// A part that runs in a browser, and what introduces it there.
    Live(Widget, Vec<Text>),
    Question(Question<'a>),
    /// For the speaker.
    Note(Text),
}

pub struct CaptionedFigure<'a> {
    pub picture: Picture<'a>,
    pub caption: Vec<Text>,
    /// The same as a table, for a format whose images cannot be searched or read out.
    pub transcript: Option<Table>,
}

/// Lines of code.
#[derive(Clone)]
pub struct Snippet {
    pub role: Role,
    pub lines: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    /// A model's source.
    Python,
    Wrong,
    Right,
}

pub struct Table {
    pub head: Vec<Text>,
    pub rows: Vec<Vec<Text>>,
    /// The indices of the emphasised rows.
    pub marked: Vec<usize>,
}

pub struct Step {
    pub number: usize,
    pub depth: u32,
    pub caption: Text,
    /// How many steps are left out before it.
    pub skipped: usize,
}

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Widget {
    Stepper,
    Play,
    Replay,
}

pub struct Question<'a> {
    pub prompt: Text,
    /// The picture that is needed to answer it.
    pub shows: Option<Picture<'a>>,
    /// How many lines a written answer takes.
    pub lines: usize,
    pub answer: Vec<Block<'a>>,
    /// The options for automatic marking: the correct answers and the distractors.
    pub options: Vec<Answer>,
}

#[derive(serde::Serialize)]
pub struct Answer {
    pub text: String,
    pub is_right: bool,
    /// The mistake that leads to it.
    pub remark: String,
}

impl<'a> Question<'a> {
    pub fn new(prompt: Text, shows: Option<Picture<'a>>, answer: Vec<Block<'a>>) -> Self {
        Self {
            prompt,
            shows,
            lines: 0,
            answer,
            options: Vec::new(),
        }
    }
}

impl Table {
    /// The first of the rows is the head.
    pub fn headed(mut rows: Vec<Vec<Text>>, marked: Vec<usize>) -> Self {
        Self {
            head: rows.remove(0),
            rows,
            marked,
        }
    }
}

impl Snippet {
    pub fn plain(lines: Vec<String>) -> Self {
        Self {
            role: Role::Plain,
            lines,
        }
    }

    /// Wrong lines (`- `) beside right ones (`+ `), if every line is one or the other, and else a program.
    pub fn all(lines: &[String]) -> Vec<Self> {
        let marked = |(role, mark): (Role, &str)| {
            let lines = lines
                .iter()
                .filter_map(|line| line.strip_prefix(mark))
                .map(str::to_owned);
            Self {
                role,
                lines: lines.collect(),
            }
        };
        let pair = [(Role::Wrong, "- "), (Role::Right, "+ ")].map(marked);
        let is_pair = pair.iter().all(|snippet| !snippet.lines.is_empty())
            && pair[0].lines.len() + pair[1].lines.len() == lines.len();
        if is_pair {
            pair.into()
        } else {
            vec![Self::plain(lines.to_vec())]
        }
    }
}

impl<'a> From<Picture<'a>> for Block<'a> {
    fn from(picture: Picture<'a>) -> Self {
        Self::Figure(CaptionedFigure {
            picture,
            caption: Vec::new(),
            transcript: None,
        })
    }
}

impl Role {
    pub(crate) fn ink(self) -> Ink {
        if self == Self::Wrong {
            Ink::Played
        } else {
            Ink::Optimal
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Plain | Self::Python => "",
            Self::Wrong => "Wrong",
            Self::Right => "Right",
        }
    }
}
