//! Stone Game III: a move takes the first one, two or three piles, which may be negative.
//!
//! `dp(i) = max over X of sum(p[i..i+X]) − dp(i+X)` is the mover's lead on the piles from `i` on.

use std::ops::Range;

use crate::game::{About, Axis, Game, Listing, Move, Scoring, State};

/// Take the first one, two or three piles.
#[derive(Clone, Copy, Debug)]
pub struct StoneGame3;

impl Game for StoneGame3 {
    fn about(&self) -> About {
        let axes = [Axis {
            name: "i",
            meaning: "piles already taken",
        }];
        About {
            max_piles: 1_000_000,
            prose: include_str!("../../templates/games/stone-game-3/prose.txt"),
            ..About::new("stone-game-3", "Stone Game III", Scoring::Lead, &axes)
        }
    }

    fn start(&self, _: usize) -> State {
        State(0, 0)
    }

    fn remaining(&self, n: usize, State(i, _): State) -> Range<usize> {
        i..n
    }

    fn move_count(&self, n: usize, State(i, _): State) -> usize {
        (n - i).min(3)
    }

    fn play(&self, _: usize, State(i, _): State, choice: usize) -> Move {
        Move {
            taken: i..i + choice + 1,
            next: State(i + choice + 1, 0),
        }
    }

    fn is_base_case(&self, n: usize, State(i, _): State) -> bool {
        i == n
    }

    fn table_order(&self, n: usize) -> Box<dyn Iterator<Item = State>> {
        Box::new((0..=n).rev().map(|i| State(i, 0)))
    }

    fn get_example_piles(&self) -> Vec<i64> {
        vec![4, -1, 3, 2, 7]
    }

    fn listings(&self) -> Vec<Listing> {
        listings!("stone-game-3")
    }
}
