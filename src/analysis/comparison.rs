//! A played game compared with perfect play.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::{Contest, Playout, Turn};
use crate::Result;
use crate::game::{Move, Problem, Side, State};
use crate::solve::{Candidate, Oracle};

/// A played game compared with perfect play.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// Perfect play by both sides. It shares its allocation with `played` if their moves are the same.
    pub optimal: Arc<Playout>,
    /// The contest.
    pub played: Arc<Playout>,
    /// Each side's first mistake and the one with the greatest loss, in the order played.
    pub mistakes: Vec<Mistake>,
}

/// A move with a loss, and an optimal alternative.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// The index of the turn.
    pub turn: usize,
    /// Every optimal move.
    pub best_choices: Vec<usize>,
    /// The outcome of the played move.
    pub played: MoveOutcome,
    /// The outcome of an optimal move: one that the mover's strategy scored equally, or else the first.
    pub better: MoveOutcome,
}

/// A move, and the opponent's options after it.
#[derive(Clone, Debug)]
pub struct MoveOutcome {
    /// The move and its value.
    pub candidate: Candidate,
    /// The piles that the opponent could take in one move, as disjoint ranges in ascending order.
    pub reach: Vec<Range<usize>>,
    /// The opponent's first optimal reply; `None` if the game is over.
    pub reply: Option<(usize, Move)>,
}

impl Comparison {
    /// Plays the contest and the perfect game.
    pub fn new(problem: &Problem, contest: &Contest) -> Result<Self> {
        let oracle = &mut Oracle::new(problem);
        let played = Arc::new(contest.play(oracle)?);
        let optimal = if played.is_canonical {
            played.clone()
        } else {
            Arc::new(Playout::optimal(oracle)?)
        };
        let mistakes = select_mistakes(&played)
            .into_iter()
            .map(|index| Mistake::new(oracle, index, &played.turns[index]))
            .collect();
        Ok(Self {
            optimal,
            played,
            mistakes,
        })
    }
}

/// Returns the indices of each side's first mistake, and of the first turn with the greatest loss.
fn select_mistakes(playout: &Playout) -> BTreeSet<usize> {
    let mut indices: BTreeSet<_> = Side::BOTH
        .into_iter()
        .filter_map(|side| playout.first_mistake(side))
        .collect();
    if !indices.is_empty() {
        let turns = &playout.turns;
        indices.extend((0..turns.len()).min_by_key(|&index| Reverse(turns[index].loss)));
    }
    indices
}

impl Mistake {
    fn new(oracle: &mut Oracle, turn_index: usize, turn: &Turn) -> Self {
        let best_choices: Vec<_> = oracle
            .best_moves(turn.state)
            .map(|best| best.choice)
            .collect();
        let better_choice = turn
            .better_tie
            .map_or(best_choices[0], |choice| choice as usize);
        Self {
            turn: turn_index,
            best_choices,
            played: MoveOutcome::new(oracle, turn.state, turn.choice),
            better: MoveOutcome::new(oracle, turn.state, better_choice),
        }
    }
}

impl MoveOutcome {
    fn new(oracle: &mut Oracle, state: State, choice: usize) -> Self {
        let candidate = oracle.candidate(state, choice);
        let next = candidate.step.next;
        let taken_ranges = oracle.problem().moves(next).map(|reply| reply.taken);
        Self {
            candidate,
            reach: merge_ranges(taken_ranges.collect()),
            reply: oracle
                .best_moves(next)
                .next()
                .map(|reply| (reply.choice, reply.step)),
        }
    }

    /// Whether the opponent could take the pile with index `pile` in one move.
    pub fn reaches(&self, pile: usize) -> bool {
        self.reach.iter().any(|range| range.contains(&pile))
    }
}

/// Sorts `ranges`, and merges those that overlap or are adjacent.
fn merge_ranges(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let is_connected = later.start <= earlier.end;
        if is_connected {
            earlier.end = earlier.end.max(later.end);
        }
        is_connected
    });
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_support::{create_contest, create_problem};

    #[test]
    fn a_perfect_game_is_stored_once() {
        let problem = create_problem("stone-game-2", &[2, 7, 9, 4, 4]);
        let comparison = Comparison::new(&problem, &create_contest("optimal", "optimal")).unwrap();
        assert!(Arc::ptr_eq(&comparison.optimal, &comparison.played));
        assert!(comparison.mistakes.is_empty());
    }

    #[test]
    fn overlapping_and_adjacent_ranges_are_merged() {
        assert_eq!(merge_ranges(vec![6..7, 0..3, 0..1, 3..4]), [0..4, 6..7]);
    }
}
