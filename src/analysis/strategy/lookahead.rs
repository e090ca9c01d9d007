//! Depth-limited negamax.

use super::{Position, Strategy, compute_lead_threshold};
use crate::game::{Move, State};
use crate::solve::{BestValue, compute_transition_value};
use crate::words::{counted, quoted};
use crate::{Error, Result};

/// Also bounds the recursion depth of `search_lead`.
const MAX_DEPTH: usize = 64;
/// The cost of one cache lookup, in position evaluations.
const LOOKUP_EFFORT: usize = 24;
/// The cache is cleared when full; `MAX_EFFORT` bounds the recomputation.
const MAX_CACHE_SIZE: usize = 900_000;

/// Maximises the lead over the next `depth` moves, counting both players' moves.
pub(super) struct Lookahead {
    pub depth: usize,
}

impl Lookahead {
    pub fn parse(depth: &str) -> Result<Self> {
        match depth.trim().parse() {
            Ok(depth @ 1..=MAX_DEPTH) => Ok(Self { depth }),
            _ => Err(Error::invalid_value(
                "strategy",
                quoted(&format!("lookahead:{depth}")),
                format!(
                    "lookahead:K with K from 1 to the limit of {MAX_DEPTH}, or optimal for unlimited depth"
                ),
            )),
        }
    }
}

impl Strategy for Lookahead {
    fn name(&self) -> String {
        format!("lookahead:{}", self.depth)
    }

    fn habit(&self) -> String {
        format!(
            "takes the move with the best lead {} ahead",
            counted(self.depth, "move")
        )
    }

    fn get_stability_threshold(&self, _pile_count: usize, other_sum: i64) -> Option<i64> {
        Some(compute_lead_threshold(other_sum))
    }

    fn choose(&self, position: &mut Position) -> Result<usize> {
        position.best_by(|position, step| {
            let (gain, reply) = search_move(position, step, self.depth)?;
            Ok(compute_transition_value(gain, reply))
        })
    }
}

/// Returns the gain of `step`, and the opponent's lead over the following `depth - 1` moves.
fn search_move(position: &mut Position, step: &Move, depth: usize) -> Result<(i64, i64)> {
    Ok((
        position.problem.gain(step),
        search_lead(position, step.next, depth - 1)?,
    ))
}

/// Returns the mover's lead over the next `depth` moves from `state`.
fn search_lead(position: &mut Position, state: State, depth: usize) -> Result<i64> {
    let problem = position.problem;
    if depth == 0 {
        return Ok(0);
    }
    if problem.move_count(state) == 0 {
        return Ok(problem.compute_terminal_lead(state));
    }
    // Depth 1 is cheaper to recompute than to look up.
    if depth == 1 {
        return position.compute_max_gain(state);
    }
    if let Some(&lead) = position.context.lookahead_cache.get(&(state, depth)) {
        return Ok(lead);
    }
    let moves = problem.moves(state);
    let lookup_count = if depth > 2 { moves.len() + 2 } else { 1 };
    position.add_effort(LOOKUP_EFFORT * lookup_count)?;
    let BestValue(lead) = moves
        .map(|step| search_move(position, &step, depth))
        .collect::<Result<_>>()?;
    let lead = lead.unwrap_or(0);
    let cache = &mut position.context.lookahead_cache;
    if cache.len() == MAX_CACHE_SIZE {
        cache.clear();
    }
    cache.insert((state, depth), lead);
    Ok(lead)
}

#[cfg(test)]
mod tests {
    use crate::analysis::test_support::{create_problem, list_moves};

    #[test]
    fn depth_one_is_greedy_and_full_depth_is_optimal() {
        for game in ["stone-game", "stone-game-2", "stone-game-3"] {
            let problem = create_problem(game, &[2, 7, 9, 4, 4, 3, 6, 1, 8]);
            let play = |strategy| list_moves(&problem, strategy, "optimal");
            assert_eq!(play("lookahead:1"), play("greedy"));
            assert_eq!(play("lookahead:9"), play("optimal"));
        }
    }
}
