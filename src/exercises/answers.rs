//! The answers of an exercise that are one word or one number.

use crate::analysis::Comparison;
use crate::game::{Problem, Side};
use crate::solve::Method;
use crate::trace::Trace;

pub(super) const ANSWER_COUNT: usize = 6;

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct ShortAnswers {
    /// Each player's total on the call stack of the first memo hit, if there is one.
    pub before_hit: Option<[i64; 2]>,
    /// The first player's total and first move under perfect play.
    pub value: i64,
    pub first_move: String,
    /// The first player's total in the contest.
    pub played: i64,
    /// The 1-based move number and the loss of the first player's first mistake; 0 if there is none.
    pub mistake: usize,
    pub cost: i64,
}

impl ShortAnswers {
    pub fn new(problem: &Problem, comparison: &Comparison) -> Self {
        let Comparison {
            optimal, played, ..
        } = comparison;
        let mistake_index = played.first_mistake(Side::First);
        Self {
            before_hit: compute_totals_at_first_hit(problem),
            value: optimal.totals()[0],
            first_move: problem.move_name(optimal.turns[0].choice).label,
            played: played.totals()[0],
            mistake: mistake_index.map_or(0, |index| index + 1),
            cost: mistake_index.map_or(0, |index| played.turns[index].loss),
        }
    }

    /// Formats each answer for the table of keys.
    pub fn format_cells(&self) -> [String; ANSWER_COUNT] {
        [
            self.before_hit
                .map_or("none".into(), |totals| totals[0].to_string()),
            self.value.to_string(),
            self.first_move.clone(),
            self.played.to_string(),
            self.mistake.to_string(),
            self.cost.to_string(),
        ]
    }
}

fn compute_totals_at_first_hit(problem: &Problem) -> Option<[i64; 2]> {
    let trace = Trace::record(problem, Method::Memo).ok()?;
    let mut totals = [0; 2];
    for (caller, edge) in trace
        .stack(trace.first_hit()?[1])
        .filter_map(|call| trace.calls[call].caller)
    {
        let caller = &trace.calls[caller as usize];
        let step = problem.play(trace.graph[caller.node].state, trace.graph[edge].choice);
        totals[caller.mover().index()] += problem.gain(&step);
    }
    Some(totals)
}

/// Returns the number of occurrences of the most frequent answer.
pub(super) fn count_most_frequent<T: Ord>(answers: impl Iterator<Item = T>) -> usize {
    let mut answers: Vec<_> = answers.collect();
    answers.sort();
    answers
        .chunk_by(PartialEq::eq)
        .map(<[T]>::len)
        .max()
        .unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Contest;
    use crate::analysis::test_support::create_problem;

    #[test]
    fn cells_hold_the_optimal_and_the_played_results() {
        let problem = create_problem("stone-game-2", &[2, 7, 9, 4, 4]);
        let comparison = Comparison::new(&problem, &Contest::default()).unwrap();
        let cells = ShortAnswers::new(&problem, &comparison).format_cells();
        assert_eq!(cells[1..], ["10", "1", "9", "1", "1"]);
    }

    #[test]
    fn the_most_frequent_answer_need_not_be_contiguous() {
        assert_eq!(count_most_frequent([1, 2, 1, 3, 3, 1].into_iter()), 3);
    }
}
