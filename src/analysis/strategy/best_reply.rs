//! The best response to a known opponent strategy: over all moves, or over a strategy's ties only.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::builtin::BuiltinStrategy;
use super::position::StrategyContext;
use super::{Guarantee, Position, Strategy, compute_lead_threshold};
use crate::Result;
use crate::analysis::Contest;
use crate::game::{Move, Problem, Side, State};
use crate::solve::{BestValue, Oracle, compute_transition_value};

/// The cost of evaluating and storing one move, in position evaluations.
const MOVE_EFFORT: usize = 40;

/// The values of one row's states when the opponent's moves are fixed.
#[derive(Clone, Default)]
pub(super) struct ResponseTable {
    /// The responder's lead in each state in which it moves; `None` if no sequence of allowed moves ends the game.
    leads: FxHashMap<State, Option<i64>>,
    /// For each state in which the opponent moves.
    replies: FxHashMap<State, Reply>,
}

#[derive(Clone, Copy)]
enum Reply {
    Move { gain: i64, next: State },
    GameOver { opponent_lead: i64 },
}

impl ResponseTable {
    pub fn clear(&mut self) {
        self.leads.clear();
        self.replies.clear();
    }

    /// Evaluates `position.state` and every state that can follow it. `list_choices` returns the responder's allowed
    /// moves in a state, and `choose_reply` the opponent's move.
    fn solve(
        &mut self,
        position: &mut Position,
        mut list_choices: impl FnMut(&mut Position, State) -> Result<Vec<usize>>,
        mut choose_reply: impl FnMut(&mut Position, State) -> Result<usize>,
    ) -> Result<()> {
        let problem = position.problem;
        let create_entry = |state| (problem.remaining(state).len(), state);
        // Descending pile count is a topological order, and is the access order that the fast solvers cache for.
        let mut queue = BTreeSet::from([create_entry(position.state)]);
        let mut expanded = Vec::new();
        while let Some((_, state)) = queue.pop_last() {
            if self.leads.contains_key(&state) {
                continue;
            }
            if problem.move_count(state) == 0 {
                self.leads
                    .insert(state, Some(problem.compute_terminal_lead(state)));
                continue;
            }
            let choices = list_choices(position, state)?;
            position.add_effort(MOVE_EFFORT * choices.len())?;
            for &choice in &choices {
                let successor = problem.play(state, choice).next;
                if let Reply::Move { next, .. } =
                    self.find_reply(position, successor, &mut choose_reply)?
                {
                    queue.insert(create_entry(next));
                }
            }
            expanded.push((state, choices));
        }
        for (state, choices) in expanded.into_iter().rev() {
            let BestValue(lead) = choices
                .into_iter()
                .filter_map(|choice| self.get_operands(problem, &problem.play(state, choice)))
                .collect();
            self.leads.insert(state, lead);
        }
        Ok(())
    }

    /// Returns the opponent's move in `state`, and caches it.
    fn find_reply(
        &mut self,
        position: &mut Position,
        state: State,
        mut choose_reply: impl FnMut(&mut Position, State) -> Result<usize>,
    ) -> Result<Reply> {
        if let Some(&reply) = self.replies.get(&state) {
            return Ok(reply);
        }
        let problem = position.problem;
        let reply = match problem.move_count(state) {
            0 => Reply::GameOver {
                opponent_lead: problem.compute_terminal_lead(state),
            },
            move_count => {
                position.add_effort(move_count)?;
                let step = problem.play(state, choose_reply(position, state)?);
                Reply::Move {
                    gain: problem.gain(&step),
                    next: step.next,
                }
            }
        };
        self.replies.insert(state, reply);
        Ok(reply)
    }

    /// Returns the gain of the responder's move `step`, and the opponent's lead after it.
    fn get_operands(&self, problem: &Problem, step: &Move) -> Option<(i64, i64)> {
        let opponent_lead = match self.replies[&step.next] {
            Reply::Move { gain, next } => compute_transition_value(gain, self.leads[&next]?),
            Reply::GameOver { opponent_lead } => opponent_lead,
        };
        Some((problem.gain(step), opponent_lead))
    }
}

/// Maximises its lead against the opponent's strategy. Against itself, it plays optimally.
pub(super) struct BestReply;

impl Strategy for BestReply {
    fn name(&self) -> String {
        "best-reply".into()
    }

    fn habit(&self) -> String {
        "takes the move that ends best against the other side's way of playing".into()
    }

    fn conduct(&self) -> String {
        "plays the best reply".into()
    }

    fn guarantee(&self) -> Option<Guarantee> {
        Some(Guarantee::NeverFallsShort)
    }

    fn get_stability_threshold(&self, _pile_count: usize, other_sum: i64) -> Option<i64> {
        Some(compute_lead_threshold(other_sum))
    }

    fn choose(&self, position: &mut Position) -> Result<usize> {
        let is_fallible =
            |opponent: &&dyn Strategy| opponent.guarantee() != Some(Guarantee::Perfect);
        let Some(opponent) = position.opponent.filter(is_fallible) else {
            return BuiltinStrategy::Optimal.choose(position);
        };
        let mut table = std::mem::take(&mut position.context.responses);
        table.solve(
            position,
            |position, state| Ok((0..position.problem.move_count(state)).collect()),
            |position, state| {
                position
                    .context
                    .choose_move(opponent, None, position.oracle, state)
                    .map_err(|error| error.with_parameter("opponent"))
            },
        )?;
        let choice = position.best_by(|position, step| {
            let operands = table.get_operands(position.problem, step);
            Ok(operands.map(|(gain, opponent_lead)| compute_transition_value(gain, opponent_lead)))
        });
        position.context.responses = table;
        choice
    }
}

/// Returns the first player's maximum final lead over all ways to break its strategy's ties. With
/// `optimal_moves_only`, it considers only optimal moves, and returns `None` if no such sequence ends the game.
pub(in crate::analysis) fn optimize_tie_breaks(
    contest: &Contest,
    oracle: &mut Oracle,
    context: &mut StrategyContext,
    optimal_moves_only: bool,
) -> Result<Option<i64>> {
    let start = oracle.problem().start();
    let mut table = ResponseTable::default();
    table.solve(
        &mut Position::new(oracle, context, start, None),
        |Position {
             oracle, context, ..
         },
         state| {
            let mut choices = vec![contest.choose_move(Side::First, context, oracle, state)?];
            choices.extend(&context.ties);
            choices.retain(|&choice| !optimal_moves_only || oracle.is_optimal(state, choice));
            Ok(choices)
        },
        |Position {
             oracle, context, ..
         },
         state| contest.choose_move(Side::Second, context, oracle, state),
    )?;
    Ok(table.leads[&start])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_support::{create_contest, create_problem};

    #[test]
    fn best_reply_exploits_a_weak_opponent() {
        let problem = create_problem("stone-game-3", &[1, 1, 1, 1, 1, 9]);
        let playout = create_contest("best-reply", "fewest-piles").play(&mut Oracle::new(&problem));
        assert_eq!(playout.unwrap().totals(), [13, 1]);
    }

    #[test]
    fn tie_breaks_are_limited_to_equally_scored_moves() {
        let compute_margin = |piles, optimal_moves_only| {
            let problem = create_problem("stone-game", piles);
            let (oracle, context) = (&mut Oracle::new(&problem), &mut StrategyContext::default());
            optimize_tie_breaks(&Contest::default(), oracle, context, optimal_moves_only).unwrap()
        };
        assert_eq!(compute_margin(&[1, 9, 1, 1], true), Some(8));
        assert_eq!(compute_margin(&[2, 9, 1, 1], false), Some(-7));
        assert_eq!(compute_margin(&[2, 9, 1, 1], true), None);
    }
}
