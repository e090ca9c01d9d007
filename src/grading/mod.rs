//! The claims about a contest, compared with perfect play, as typed values. None of them needs a trace.

mod cause;
mod mistake;

use std::cmp::Ordering;

use serde::Serialize;

pub use self::cause::{Cause, PileRange};
pub use self::mistake::{MistakeReport, MoveEvaluation, Reply, SelectionReason};
use crate::analysis::{Guarantee, Playout, Strategy, Winner};
use crate::game::{Problem, Side};
use crate::lesson::Lesson;
use crate::words::abridged;

#[derive(Serialize)]
pub struct Grading {
    pub optimal: FinalScore,
    pub played: FinalScore,
    pub source: MoveSource,
    /// The strategies of the first and the second player. They do not apply if the moves are given.
    pub strategy: StrategyDescription,
    pub opponent: StrategyDescription,
    pub grade: Grade,
    /// Whether other tie-breaks would have reached the perfect score; `None` where that is not known.
    pub by_tie_break: Option<bool>,
    pub mistakes: Vec<MistakeReport>,
}

/// The result of a playout.
#[derive(Serialize)]
pub struct FinalScore {
    pub totals: [i64; 2],
    pub margin: i64,
    pub winner: Winner,
    /// The labels of its moves, abridged.
    pub moves: String,
    /// The total cost of each side's mistakes.
    pub lost: [i64; 2],
}

/// Where the moves come from.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum MoveSource {
    /// Perfect play finishes the game unless it `is_whole`.
    Given {
        moves: usize,
        is_whole: bool,
    },
    Perfect,
    /// A strategy that may be suboptimal, against perfect play.
    Strategy,
    /// The second player's strategy may be suboptimal too.
    Strategies,
}

#[derive(Serialize)]
pub struct StrategyDescription {
    pub nickname: String,
    pub conduct: String,
    pub habit: String,
    pub is_perfect: bool,
    pub ties: Ties,
}

/// How often, in this game, a strategy rated several moves highest. It then makes the first of them.
#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Ties {
    Never,
    /// `order` is the game's first two moves.
    Sometimes {
        order: [String; 2],
    },
    /// It rated all moves alike whenever it had a choice, and so always made this one.
    Always {
        object: String,
    },
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Grade {
    /// No move cost anything, and the first player never had a choice.
    Forced,
    /// No move cost anything.
    Optimal { by_other_moves: bool },
    /// Only the first player lost anything.
    Suboptimal {
        loss: i64,
        outcome_change: OutcomeChange,
    },
    /// The second player lost something.
    OpponentErred { relative_result: RelativeResult },
}

/// What the first player's mistakes do to the result.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OutcomeChange {
    WinToLoss,
    WinToTie,
    TieToLoss,
    SmallerWin,
    GreaterLoss,
}

/// The first player's result against that of perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum RelativeResult {
    Worse,
    Same,
    Better,
}

impl Grading {
    pub fn new(lesson: &Lesson) -> Self {
        let problem = lesson.problem();
        let comparison = lesson.comparison();
        let contest = &lesson.options().contest;
        let source = match (
            contest.moves.len(),
            Side::BOTH.map(|side| contest.is_fallible(side)),
        ) {
            (0, [_, true]) => MoveSource::Strategies,
            (0, [true, false]) => MoveSource::Strategy,
            (0, [false, false]) => MoveSource::Perfect,
            (moves, _) => MoveSource::Given {
                moves,
                is_whole: moves == comparison.played.turns.len(),
            },
        };
        let [strategy, opponent] = Side::BOTH.map(|side| {
            StrategyDescription::new(problem, contest.strategy_of(side), &comparison.played, side)
        });
        Self {
            optimal: FinalScore::new(problem, &comparison.optimal),
            played: FinalScore::new(problem, &comparison.played),
            source,
            strategy,
            opponent,
            grade: Grade::from_lesson(lesson),
            by_tie_break: comparison.played.by_tie_break,
            mistakes: comparison
                .mistakes
                .iter()
                .map(|mistake| MistakeReport::new(lesson, mistake))
                .collect(),
        }
    }
}

impl FinalScore {
    pub(crate) fn new(problem: &Problem, line: &Playout) -> Self {
        Self {
            totals: line.totals(),
            margin: line.margin(),
            winner: line.winner(),
            moves: abridged(&line.turns, 12, |turn| problem.move_name(turn.choice).label),
            lost: Side::BOTH.map(|side| line.lost_by(side)),
        }
    }
}

impl StrategyDescription {
    pub(crate) fn new(
        problem: &Problem,
        strategy: &dyn Strategy,
        line: &Playout,
        side: Side,
    ) -> Self {
        let mut turns = line.turns_of(side).map(|(_, turn)| turn);
        let ties = if turns.clone().all(|turn| turn.rated_equal == 0) {
            Ties::Never
        } else if turns.all(|turn| turn.rated_equal + 1 == problem.move_count(turn.state)) {
            Ties::Always {
                object: problem.move_name(0).object,
            }
        } else {
            Ties::Sometimes {
                order: [0, 1].map(|choice| problem.move_name(choice).object),
            }
        };
        Self {
            nickname: strategy.nickname(),
            conduct: strategy.conduct(),
            habit: strategy.habit(),
            is_perfect: strategy.guarantee() == Some(Guarantee::Perfect),
            ties,
        }
    }
}

impl Grade {
    pub(crate) fn from_lesson(lesson: &Lesson) -> Self {
        let optimal = &lesson.comparison().optimal;
        let played = &lesson.comparison().played;
        let is_forced = || {
            played
                .turns_of(Side::First)
                .all(|(_, turn)| lesson.problem().move_count(turn.state) == 1)
        };
        match Side::BOTH.map(|side| played.lost_by(side)) {
            [0, 0] if is_forced() => Self::Forced,
            [0, 0] => Self::Optimal {
                by_other_moves: lesson.lines_differ(),
            },
            [loss, 0] => Self::Suboptimal {
                loss,
                outcome_change: OutcomeChange::from_winners(optimal.winner(), played.winner()),
            },
            [own, others] => Self::OpponentErred {
                relative_result: match others.cmp(&own) {
                    Ordering::Less => RelativeResult::Worse,
                    Ordering::Equal => RelativeResult::Same,
                    Ordering::Greater => RelativeResult::Better,
                },
            },
        }
    }
}

impl OutcomeChange {
    fn from_winners(optimal: Winner, played: Winner) -> Self {
        match (optimal, played) {
            (Winner::First, Winner::First) => Self::SmallerWin,
            (Winner::First, Winner::Tie) => Self::WinToTie,
            (Winner::First, Winner::Second) => Self::WinToLoss,
            (Winner::Tie, _) => Self::TieToLoss,
            (Winner::Second, _) => Self::GreaterLoss,
        }
    }
}
