//! A user-defined heuristic: an expression that scores each legal move.

use super::expression::{Expression, FUNCTIONS, LinearBound};
use super::{Position, Strategy};
use crate::game::Move;
use crate::words::{counted, quoted, row};
use crate::{Error, Result};

const MAX_LENGTH: usize = 300;
/// The cost of evaluating an expression, in position evaluations.
const EVALUATION_EFFORT: usize = 10;

#[derive(Clone, Copy)]
enum Variable {
    Gain,
    PilesTaken,
    StonesLeft,
    PilesLeft,
    ReplyCount,
    ReplyGain,
}

impl Variable {
    const ALL: [Self; 6] = [
        Self::Gain,
        Self::PilesTaken,
        Self::StonesLeft,
        Self::PilesLeft,
        Self::ReplyCount,
        Self::ReplyGain,
    ];

    /// Returns the name and the definition.
    const fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Gain => ("gain", "stones that the move gains"),
            Self::PilesTaken => ("taken", "piles that it takes"),
            Self::StonesLeft => ("left", "stones left after it"),
            Self::PilesLeft => ("piles_left", "piles left after it"),
            Self::ReplyCount => ("replies", "how many moves the opponent then has"),
            Self::ReplyGain => (
                "reply_gain",
                "the most that the opponent's next move can gain (0 if there is none)",
            ),
        }
    }

    fn evaluate(self, position: &mut Position, step: &Move) -> Result<f64> {
        let problem = position.problem;
        Ok(match self {
            Self::Gain => problem.gain(step) as f64,
            Self::PilesTaken => step.taken.len() as f64,
            Self::StonesLeft => problem.stones_left(step.next) as f64,
            Self::PilesLeft => problem.remaining(step.next).len() as f64,
            Self::ReplyCount => problem.move_count(step.next) as f64,
            Self::ReplyGain => position.compute_max_gain(step.next)? as f64,
        })
    }

    fn get_bound(self, pile_count: usize, other_sum: i64) -> LinearBound {
        match self {
            Self::PilesTaken | Self::PilesLeft | Self::ReplyCount => LinearBound {
                depends_on_pile: false,
                magnitude: pile_count as f64,
            },
            Self::Gain | Self::StonesLeft | Self::ReplyGain => LinearBound {
                depends_on_pile: true,
                magnitude: other_sum as f64,
            },
        }
    }
}

/// The variables of a rule, each with its definition.
pub const RULE_VARIABLES: [(&str, &str); Variable::ALL.len()] = {
    let mut variables = [("", ""); Variable::ALL.len()];
    let mut index = 0;
    while index < variables.len() {
        variables[index] = Variable::ALL[index].describe();
        index += 1;
    }
    variables
};

/// Plays the first move on which an expression over [`RULE_VARIABLES`] is highest.
pub struct Rule {
    text: String,
    expression: Expression,
    /// The index in `Variable::ALL` of each variable that it uses.
    variables: Vec<usize>,
}

impl Rule {
    /// Checks the expression's length, syntax and variables.
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > MAX_LENGTH {
            return Err(Error::LimitExceeded {
                parameter: "rule",
                value: format!("{} long", counted(text.len(), "character")),
                limit: MAX_LENGTH as u64,
                unit: "characters".into(),
                remedy: None,
            });
        }
        let text = text
            .replace('−', "-")
            .replace('×', "*")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let create_syntax_error = |cause: &str| {
            Error::rejected(
                "rule",
                format!(
                    "the rule {} is not an expression: {cause}. An example is \"gain - reply_gain\"",
                    quoted(&text)
                ),
            )
        };
        let is_allowed = |character: &char| {
            character.is_ascii_alphanumeric() || " _.,()+-*/<>=!".contains(*character)
        };
        if let Some(unexpected) = text.chars().find(|character| !is_allowed(character)) {
            return Err(create_syntax_error(&format!(
                "{} has no meaning here",
                quoted(&unexpected.to_string())
            )));
        }
        let names = RULE_VARIABLES.map(|(name, _)| name);
        let words =
            text.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
        for word in words.filter(|word| word.starts_with(|first: char| !first.is_ascii_digit())) {
            if !names.contains(&word) && !FUNCTIONS.contains(&word) {
                return Err(
                    Error::unknown("name", word, &[&names[..], &FUNCTIONS].concat())
                        .with_parameter("rule"),
                );
            }
        }
        let expression =
            Expression::parse(&text, &names).map_err(|cause| create_syntax_error(&cause))?;
        let variables = (0..names.len())
            .filter(|&variable| expression.uses_variable(variable))
            .collect();
        Ok(Self {
            text,
            expression,
            variables,
        })
    }

    fn score_move(&self, position: &mut Position, step: &Move) -> Result<f64> {
        let problem = position.problem;
        position.add_effort(EVALUATION_EFFORT)?;
        let mut values = [0.0; Variable::ALL.len()];
        for &index in &self.variables {
            values[index] = Variable::ALL[index].evaluate(position, step)?;
        }
        let score = self.expression.evaluate(&values);
        if score.is_finite() {
            return Ok(score);
        }
        let format_binding =
            |&variable: &usize| format!(", {} = {}", RULE_VARIABLES[variable].0, values[variable]);
        let bindings: String = self.variables.iter().map(format_binding).collect();
        Err(Error::rejected(
            "rule",
            format!(
                "the rule {} divides by zero or overflows on the piles {} in {}{bindings}; guard a \
             divisor, as in gain / max(left, 1)",
                quoted(&self.text),
                row(problem.piles()),
                problem.state_name(position.state),
            ),
        ))
    }
}

impl Strategy for Rule {
    fn name(&self) -> String {
        format!("rule:{}", self.text)
    }

    fn nickname(&self) -> String {
        "the rule".to_owned()
    }

    fn habit(&self) -> String {
        format!("takes the move on which “{}” is highest", self.text)
    }

    fn glossary(&self) -> Vec<(&'static str, &'static str)> {
        self.variables
            .iter()
            .map(|&variable| RULE_VARIABLES[variable])
            .collect()
    }

    fn get_stability_threshold(&self, pile_count: usize, other_sum: i64) -> Option<i64> {
        let bounds = Variable::ALL.map(|variable| variable.get_bound(pile_count, other_sum));
        self.expression.get_stability_threshold(&bounds)
    }

    fn choose(&self, position: &mut Position) -> Result<usize> {
        position.best_by(|position, step| self.score_move(position, step))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::StrategyContext;
    use crate::analysis::test_support::create_problem;
    use crate::solve::Oracle;

    #[test]
    fn each_variable_has_its_documented_value() {
        let problem = create_problem("stone-game-3", &[1, 2, 4, 8, 16, 32]);
        let (oracle, context) = (&mut Oracle::new(&problem), &mut StrategyContext::default());
        let position = &mut Position::new(oracle, context, problem.start(), None);
        let step = problem.play(problem.start(), 0);
        let values = [
            "gain",
            "taken",
            "left",
            "piles_left",
            "replies",
            "reply_gain",
        ]
        .map(|name| {
            Rule::parse(name)
                .unwrap()
                .score_move(position, &step)
                .unwrap()
        });
        assert_eq!(values, [1.0, 1.0, 62.0, 5.0, 3.0, 14.0]);
    }
}
