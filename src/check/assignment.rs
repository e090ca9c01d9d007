//! What a program is asked: a game, the inputs that it must get right, the format of its answer, and what is called.

use std::sync::Arc;

use serde_json::Value;

use super::answer::parse_winner;
use super::{AnswerFormat, Constraints, Settings};
use crate::game::{Game, Problem};
use crate::solve::Oracle;
use crate::{Error, Result, games};

/// A problem as a judge sets it.
struct JudgeProblem {
    /// The entry point's name, and its other spellings.
    function_names: &'static [&'static str],
    /// The values of `--game` that choose this problem for a script. The game's other names choose the one without aliases.
    aliases: &'static [&'static str],
    game_id: &'static str,
    format: AnswerFormat,
    constraints: Constraints,
}

/// Where a class or a file defines several entry points, the first in this list is checked. `stoneGame` is the
/// last, because it is a likely name for a helper.
static JUDGE_PROBLEMS: [JudgeProblem; 5] = [
    JudgeProblem {
        function_names: &["stoneGameIII", "stoneGame3"],
        aliases: &[],
        game_id: "stone-game-3",
        format: AnswerFormat::Winner,
        constraints: Constraints::new(50_000, -1_000..=1_000),
    },
    JudgeProblem {
        function_names: &["stoneGameII", "stoneGame2"],
        aliases: &[],
        game_id: "stone-game-2",
        format: AnswerFormat::Total,
        constraints: Constraints::new(100, 1..=10_000),
    },
    JudgeProblem {
        function_names: &["predictTheWinner"],
        aliases: &["predict-the-winner", "486"],
        game_id: "stone-game",
        format: AnswerFormat::WinsOrTies,
        constraints: Constraints::new(20, 0..=10_000_000),
    },
    JudgeProblem {
        function_names: &["stoneGame"],
        aliases: &[],
        game_id: "stone-game",
        format: AnswerFormat::Wins,
        constraints: Constraints {
            is_always_won: true,
            ..Constraints::new(500, 1..=500)
        },
    },
    // Removal Game in the CSES problem set.
    JudgeProblem {
        function_names: &[],
        aliases: &["removal-game"],
        game_id: "stone-game",
        format: AnswerFormat::Total,
        constraints: Constraints::new(5_000, -1_000_000_000..=1_000_000_000),
    },
];

/// A function in a program's source.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    /// The enclosing classes, outermost first.
    pub classes: Vec<String>,
    /// Whether it is inside another function.
    pub is_local: bool,
}

impl Declaration {
    /// The judge calls a method of `Solution`, so that comes before a plain function, and both before other classes.
    fn get_precedence(&self) -> u8 {
        match self.classes.last() {
            _ if self.is_local => 3,
            Some(class) if class == "Solution" => 0,
            None => 1,
            Some(_) => 2,
        }
    }
}

#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub name: String,
    /// The class to instantiate, after those that enclose it. Empty for a plain function.
    pub classes: Vec<String>,
}

#[derive(Clone)]
pub struct Assignment {
    pub game: Arc<dyn Game>,
    pub format: AnswerFormat,
    pub constraints: Constraints,
    /// `None` for a script.
    pub entry_point: Option<EntryPoint>,
    /// Whether `--answer winner` allows both a name and a boolean.
    accepts_any_winner: bool,
}

impl Assignment {
    /// Chooses the entry point among `functions`. A program that has none is a script.
    pub(super) fn new(
        functions: &[Declaration],
        has_solution_class: bool,
        settings: &Settings,
    ) -> Result<Self> {
        let found = find_entry_point(functions, has_solution_class, settings)?;
        let (entry_point, function_problem) = found.unzip();
        let alias_problem = find_alias_problem(settings);
        let game_id = settings.game.as_ref().map(|game| game.about().id);
        let game_problem = JUDGE_PROBLEMS
            .iter()
            .find(|problem| problem.aliases.is_empty() && Some(problem.game_id) == game_id);
        let Some(problem) = function_problem.or(alias_problem).or(game_problem) else {
            return Err(Error::Usage(format!(
                "there is no entry point ({}); for a script that reads a count and a row, give `game` and `answer`",
                Self::list_entry_points()
            )));
        };
        let is_function = entry_point.is_some();
        if let Some(entry_point) = &entry_point
            && settings.format.is_none()
            && Self::has_stated_output(settings)
        {
            return Err(Error::Usage(format!(
                "{} returns a boolean, and this `game` asks for the total; give `answer` total, or `game` stone-game",
                entry_point.name
            )));
        }
        let format = match settings.format {
            // A boolean names the winner, and the judge's rule for a tie still applies.
            Some(AnswerFormat::Winner) if is_function && problem.format.is_boolean() => {
                problem.format
            }
            Some(format) => format,
            None if is_function || problem.format == AnswerFormat::Total => problem.format,
            // A guess between a lead and a total could fail a correct program.
            None => {
                return Err(Error::Usage(
                    "say what the script prints, with `answer` total, lead or winner".into(),
                ));
            }
        };
        let constraints = match is_function && format == problem.format {
            true => problem.constraints.clone(),
            false => Constraints {
                is_always_won: false,
                ..alias_problem.unwrap_or(problem).constraints.clone()
            },
        };
        Ok(Self {
            game: settings
                .game
                .clone()
                .map_or_else(|| games::find(Some(problem.game_id), None, None), Ok)?,
            format,
            constraints,
            entry_point,
            accepts_any_winner: settings.format == Some(AnswerFormat::Winner)
                && (!is_function || format.is_boolean()),
        })
    }

    /// Whether `settings` say what a script prints, directly or by naming a problem that has no entry point.
    pub(super) fn has_stated_output(settings: &Settings) -> bool {
        settings.format.is_some()
            || find_alias_problem(settings).is_some_and(|problem| problem.function_names.is_empty())
    }

    pub(super) fn list_entry_points() -> String {
        let names = JUDGE_PROBLEMS
            .iter()
            .filter_map(|problem| problem.function_names.first().copied());
        names.collect::<Vec<_>>().join(", ")
    }

    pub fn create_problem(&self, piles: &[i64]) -> Result<Problem> {
        Problem::new(self.game.clone(), piles.to_vec())
    }

    /// Returns the answer of a program that computes `value` for the initial state.
    pub(super) fn create_answer(&self, problem: &Problem, value: i64) -> Value {
        let start = problem.start();
        self.format
            .create_answer(problem.lead(start, value), problem.stones_left(start))
    }

    pub(super) fn compute_expected(&self, piles: &[i64]) -> Result<Value> {
        let problem = self.create_problem(piles)?;
        Ok(self.create_answer(&problem, Oracle::new(&problem).value(problem.start())))
    }

    pub(super) fn accepts(&self, actual: &Value, expected: &Value) -> bool {
        match (actual, expected) {
            // A script that says only whether the first player wins may give either value for a tie.
            (&Value::Bool(wins), Value::String(winner)) if self.accepts_any_winner => {
                parse_winner(winner) != Some(if wins { -1 } else { 1 })
            }
            (Value::String(winner), Value::Bool(_)) if self.accepts_any_winner => {
                parse_winner(winner)
                    .is_some_and(|lead| self.format.create_answer(lead, 0) == *expected)
            }
            _ => self.format.accepts(actual, expected),
        }
    }
}

fn find_alias_problem(settings: &Settings) -> Option<&'static JudgeProblem> {
    let alias = games::normalise_name(settings.game_name.as_deref()?);
    JUDGE_PROBLEMS
        .iter()
        .find(|problem| problem.aliases.contains(&alias.as_str()))
}

/// Names match in any case and with any underscores, but the nearest spelling is preferred.
fn find_entry_point(
    functions: &[Declaration],
    has_solution_class: bool,
    settings: &Settings,
) -> Result<Option<(EntryPoint, &'static JudgeProblem)>> {
    let mut candidates = Vec::new();
    for problem in &JUDGE_PROBLEMS {
        let is_entry_point = |function: &&Declaration| {
            let name = function.name.replace('_', "");
            problem
                .function_names
                .iter()
                .any(|expected| expected.eq_ignore_ascii_case(&name))
        };
        let mut matches: Vec<_> = functions.iter().filter(is_entry_point).collect();
        matches.sort_by_key(|function| {
            let name = function.name.as_str();
            (
                !problem.function_names.contains(&name),
                name.trim_matches('_') != name,
            )
        });
        candidates.extend(matches.into_iter().map(|function| (function, problem)));
    }
    candidates.sort_by_key(|(function, _)| function.get_precedence());
    if let (Some(game), Some(&(function, problem))) = (&settings.game, candidates.first()) {
        candidates.retain(|(_, problem)| problem.game_id == game.about().id);
        if candidates.is_empty() {
            let title = games::find(Some(problem.game_id), None, None)?
                .about()
                .title;
            return Err(Error::Usage(format!(
                "{} is the entry point of {title}, and `game` names {}",
                function.name,
                game.about().title
            )));
        }
    }
    let Some(&(function, problem)) = candidates.first() else {
        return Ok(None);
    };
    let mut classes = function.classes.clone();
    if function.get_precedence() >= 2 && has_solution_class {
        // `Solution` may inherit the method. If it does not, no other class may stand in for it.
        classes = vec!["Solution".to_owned()];
    } else if let Some((other, _)) = candidates.get(1)
        && [function, other]
            .iter()
            .all(|function| function.get_precedence() == 2)
        && other.classes != classes
    {
        return Err(Error::Usage(format!(
            "both {} and {} have an entry point; name the class to check Solution",
            classes.join("."),
            other.classes.join(".")
        )));
    }
    Ok(Some((
        EntryPoint {
            name: function.name.clone(),
            classes,
        },
        problem,
    )))
}
