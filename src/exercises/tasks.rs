//! The questions that a worksheet or a quiz can ask, and their marks.

use std::str::FromStr;

use super::answers::{ShortAnswers, count_most_frequent};
use crate::lesson::Lesson;
use crate::words::quoted;
use crate::{Error, Result};

const MAX_MARKS: u32 = 100;

/// One kind of question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Task {
    /// Write the recurrence.
    Recurrence,
    /// Fill in the table.
    Table,
    /// Mark the optimal line in the call tree, and say what is taken on the way to the first memo hit.
    Tree,
    /// The first player's total under perfect play.
    Value,
    /// The best first move.
    Move,
    /// The first player's total with the strategy.
    Greedy,
    /// The number of the strategy's first mistake.
    Mistake,
    /// What that mistake costs.
    Cost,
}

impl Task {
    /// Every kind. The last six have short answers.
    pub const ALL: [Self; 8] = [
        Self::Recurrence,
        Self::Table,
        Self::Tree,
        Self::Value,
        Self::Move,
        Self::Greedy,
        Self::Mistake,
        Self::Cost,
    ];

    /// The name on the command line, in a quiz and in `keys.csv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Recurrence => "recurrence",
            Self::Table => "table",
            Self::Tree => "tree",
            Self::Value => "value",
            Self::Move => "move",
            Self::Greedy => "greedy",
            Self::Mistake => "mistake",
            Self::Cost => "cost",
        }
    }

    /// Its answer for a lesson, if that is one word or one number.
    pub fn short_answer(self, lesson: &Lesson) -> Option<String> {
        let [before_hit, value, first_move, played, mistake, cost] =
            ShortAnswers::new(lesson.problem(), lesson.comparison()).format_cells();
        match self {
            Self::Recurrence | Self::Table => None,
            Self::Tree => Some(before_hit),
            Self::Value => Some(value),
            Self::Move => Some(first_move),
            Self::Greedy => Some(played),
            Self::Mistake => Some(mistake),
            Self::Cost => Some(cost),
        }
    }

    /// Whether its short answer is all of it, so that a machine can mark it.
    pub(crate) fn is_self_marking(self) -> bool {
        !matches!(self, Self::Recurrence | Self::Table | Self::Tree)
    }

    /// False for the best first move when only one move is legal. Moodle rejects a question with one option.
    pub(crate) fn has_several_options(self, lesson: &Lesson) -> bool {
        self != Self::Move || lesson.problem().move_count(lesson.problem().start()) > 1
    }

    /// Whether a student must be told how the strategies play.
    pub(crate) fn is_about_contest(self) -> bool {
        matches!(self, Self::Greedy | Self::Mistake | Self::Cost)
    }

    fn with_default_marks(self) -> (Self, u32) {
        let marks = match self {
            Self::Table => 4,
            Self::Recurrence | Self::Tree | Self::Greedy => 2,
            Self::Value | Self::Move | Self::Mistake | Self::Cost => 1,
        };
        (self, marks)
    }
}

/// Questions in order, each with its marks. It parses from `table:4,greedy,mistake:2`.
#[derive(Clone, Debug)]
pub struct Tasks(pub Vec<(Task, u32)>);

impl Tasks {
    /// The usual worksheet for these variants. The table holds the value, so that is not asked for again.
    pub fn for_sheets(lessons: &[Lesson]) -> Self {
        let defaults = [
            Task::Recurrence,
            Task::Table,
            Task::Move,
            Task::Greedy,
            Task::Mistake,
            Task::Cost,
            Task::Tree,
        ];
        Self::select_varying(&defaults, lessons)
    }

    /// The usual quiz for these variants.
    pub fn for_quiz(lessons: &[Lesson]) -> Self {
        let self_marking =
            Vec::from_iter(Task::ALL.into_iter().filter(|task| task.is_self_marking()));
        let mut tasks = Self::select_varying(&self_marking, lessons);
        tasks.0.retain(|(task, _)| {
            lessons
                .iter()
                .all(|lesson| task.has_several_options(lesson))
        });
        tasks
    }

    /// Omits each task whose short answer is the same in more than two thirds of three or more `lessons`.
    fn select_varying(tasks: &[Task], lessons: &[Lesson]) -> Self {
        let count_most_common_answer = |task: Task| {
            count_most_frequent(
                lessons
                    .iter()
                    .filter_map(|lesson| task.short_answer(lesson)),
            )
        };
        let varies_enough = |&task: &Task| {
            lessons.len() < 3 || 3 * count_most_common_answer(task) <= 2 * lessons.len()
        };
        Self(
            tasks
                .iter()
                .copied()
                .filter(varies_enough)
                .map(Task::with_default_marks)
                .collect(),
        )
    }
}

impl FromStr for Tasks {
    type Err = Error;

    fn from_str(list: &str) -> Result<Self> {
        let mut tasks = Vec::new();
        for entry in list.split([',', ' ']).filter(|entry| !entry.is_empty()) {
            let (name, marks) = entry
                .split_once([':', '='])
                .map_or((entry, None), |(name, marks)| (name, Some(marks)));
            let (task, default_marks) = crate::named("question", name, &Task::ALL, Task::name)
                .map_err(|error| error.with_parameter("questions"))?
                .with_default_marks();
            let marks = marks
                .map_or(Some(default_marks), |marks| marks.parse().ok())
                .filter(|marks| (1..=MAX_MARKS).contains(marks));
            let marks = marks.ok_or_else(|| {
                Error::invalid_value(
                    "questions",
                    quoted(list),
                    format!("whole marks from 1 to {MAX_MARKS} in {}", quoted(entry)),
                )
            })?;
            if tasks.iter().any(|&(earlier, _)| earlier == task) {
                return Err(Error::rejected(
                    "questions",
                    format!("`questions` names {} twice", task.name()),
                ));
            }
            tasks.push((task, marks));
        }
        if tasks.is_empty() {
            Err(Error::invalid_value(
                "questions",
                "empty",
                "a list such as table:4,greedy:2",
            ))
        } else {
            Ok(Self(tasks))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    use crate::game::Problem;
    use crate::games;
    use crate::lesson::Options;

    #[test]
    fn each_task_has_its_own_short_answer() {
        let game = games::find(None, None, None).unwrap();
        let problem = Problem::new(game, vec![2, 7, 9, 4, 4]).unwrap();
        let lesson = Lesson::new(problem, Options::default()).unwrap();
        let answers = Task::ALL.map(|task| task.short_answer(&lesson));
        let expected = [
            None,
            None,
            Some("none"),
            Some("10"),
            Some("1"),
            Some("9"),
            Some("1"),
            Some("1"),
        ];
        assert_eq!(answers, expected.map(|answer| answer.map(str::to_owned)));
    }

    #[test]
    fn a_list_gives_marks_or_uses_the_defaults() {
        let tasks: Tasks = "table, greedy:5".parse().unwrap();
        assert_eq!(tasks.0, [(Task::Table, 4), (Task::Greedy, 5)]);
        for list in ["", "tabel", "table:0", "table:101", "table,table"] {
            assert_eq!(
                list.parse::<Tasks>().unwrap_err().get_parameter(),
                Some("questions"),
                "{list}"
            );
        }
    }
}
