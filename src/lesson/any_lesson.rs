//! What the lesson of a game and that of a model have in common. The tree, the graph, the table and the stepper
//! are made from this alone.

use super::{Lesson, ModelLesson};
use crate::solve::{Method, Notation, Objective, Solution, TableLayout};
use crate::trace::Trace;
use crate::{Error, Result};

/// The lesson of any problem.
pub enum AnyLesson {
    /// That of a game on a row of piles.
    Game(Box<Lesson>),
    /// That of a model.
    Model(Box<ModelLesson>),
}

/// A reference to the lesson of any problem. Functions that take one also take `&Lesson` and `&ModelLesson`.
#[derive(Clone, Copy)]
pub enum LessonRef<'a> {
    /// That of a game on a row of piles.
    Game(&'a Lesson),
    /// That of a model.
    Model(&'a ModelLesson),
}

impl<'a> From<&'a Lesson> for LessonRef<'a> {
    fn from(lesson: &'a Lesson) -> Self {
        Self::Game(lesson)
    }
}

impl<'a> From<&'a ModelLesson> for LessonRef<'a> {
    fn from(lesson: &'a ModelLesson) -> Self {
        Self::Model(lesson)
    }
}

impl<'a> From<&'a AnyLesson> for LessonRef<'a> {
    fn from(lesson: &'a AnyLesson) -> Self {
        match lesson {
            AnyLesson::Game(lesson) => Self::Game(lesson),
            AnyLesson::Model(lesson) => Self::Model(lesson),
        }
    }
}

impl From<Lesson> for AnyLesson {
    fn from(lesson: Lesson) -> Self {
        Self::Game(Box::new(lesson))
    }
}

impl From<ModelLesson> for AnyLesson {
    fn from(lesson: ModelLesson) -> Self {
        Self::Model(Box::new(lesson))
    }
}

impl AnyLesson {
    /// Borrows it.
    pub fn to_ref(&self) -> LessonRef<'_> {
        self.into()
    }
}

/// The words that figures use for the parts of a recurrence.
pub(crate) struct Terms {
    pub action: &'static str,
    /// What an edge of the state graph stands for.
    pub link: &'static str,
    /// What a call that is not answered at once does.
    pub expansion: &'static str,
    pub solution: &'static str,
}

const GAME_TERMS: Terms = Terms {
    action: "move",
    link: "move",
    expansion: "tries its moves",
    solution: "optimal line",
};
const MODEL_TERMS: Terms = Terms {
    action: "choice",
    link: "call",
    expansion: "makes recursive calls",
    solution: "optimal solution",
};

impl<'a> LessonRef<'a> {
    /// Returns the heading.
    pub fn title(self) -> String {
        self.get_custom_title()
            .map_or_else(|| self.format_subject(), str::to_owned)
    }

    /// Returns the run of the chosen method.
    pub fn trace(self) -> Result<&'a Trace> {
        self.trace_of(self.get_method())
    }

    /// Returns the run of any method.
    pub fn trace_of(self, method: Method) -> Result<&'a Trace> {
        match self {
            Self::Game(lesson) => lesson.traces.get_or_record(&lesson.problem, method),
            Self::Model(lesson) => lesson.traces.get_or_record(lesson.get_problem(), method),
        }
    }

    /// Returns the run whose calls form the call tree. The table method makes no calls, so the memo's stand in.
    pub(crate) fn get_top_down_trace(self) -> Result<&'a Trace> {
        self.trace_of(if self.get_method() == Method::Plain {
            Method::Plain
        } else {
            Method::Memo
        })
    }

    pub(crate) fn get_method(self) -> Method {
        match self {
            Self::Game(lesson) => lesson.options.method,
            Self::Model(lesson) => lesson.method,
        }
    }

    pub(crate) fn get_custom_title(self) -> Option<&'a str> {
        match self {
            Self::Game(lesson) => lesson.options.title.as_deref(),
            Self::Model(lesson) => lesson.title.as_deref(),
        }
    }

    /// Returns the problem's name with its input.
    pub(crate) fn format_subject(self) -> String {
        match self {
            Self::Game(lesson) => lesson.subject(),
            Self::Model(lesson) => ModelLesson::format_subject(
                lesson.get_problem().get_model(),
                lesson.get_problem().get_input(),
            ),
        }
    }

    pub(crate) fn get_recurrence(self) -> &'a dyn Notation {
        match self {
            Self::Game(lesson) => &lesson.problem,
            Self::Model(lesson) => lesson.get_problem(),
        }
    }

    pub(crate) fn get_layout(self) -> &'a TableLayout {
        match self {
            Self::Game(lesson) => &lesson.layout,
            Self::Model(lesson) => lesson.get_problem().get_table_layout(),
        }
    }

    pub(crate) fn get_solution(self) -> &'a Solution {
        match self {
            Self::Game(lesson) => lesson.solution.get_or_init(|| lesson.create_solution()),
            Self::Model(lesson) => lesson.get_solution(),
        }
    }

    /// Whether figures mark a solution. A count has none, nor has an input that is infeasible.
    pub(crate) fn has_solution(self) -> bool {
        self.get_solution().iter_actions().next().is_some()
    }

    pub(crate) fn get_terms(self) -> Terms {
        match self {
            Self::Game(_) => GAME_TERMS,
            Self::Model(lesson) => match lesson.get_problem().get_common_objective() {
                Some(Objective::WinLose) | None => Terms {
                    solution: GAME_TERMS.solution,
                    ..MODEL_TERMS
                },
                Some(Objective::Minimize | Objective::Maximize) => MODEL_TERMS,
                Some(_) => Terms {
                    solution: "solution",
                    ..MODEL_TERMS
                },
            },
        }
    }

    /// Returns a bound on the depth of the recursion, which decides whether a figure is drawn whole.
    pub(crate) fn get_depth_bound(self) -> Result<usize> {
        Ok(match self {
            Self::Game(lesson) => lesson.problem.piles().len(),
            Self::Model(lesson) => lesson.get_max_depth()?,
        })
    }

    pub(crate) fn as_game(self) -> Option<&'a Lesson> {
        match self {
            Self::Game(lesson) => Some(lesson),
            Self::Model(_) => None,
        }
    }

    /// Returns the game's lesson, or an error that says that `feature` needs one.
    pub(crate) fn require_game(self, feature: impl std::fmt::Display) -> Result<&'a Lesson> {
        self.as_game().ok_or_else(|| {
            Error::Usage(format!(
                "{feature} is for the games on a row of piles, and not for a model"
            ))
        })
    }

    pub(crate) fn get_playground_link(self) -> Option<&'a str> {
        self.as_game()?.playground.as_deref()
    }
}
