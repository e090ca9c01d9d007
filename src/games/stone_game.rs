//! Stone Game, also known as Predict the Winner: a move takes the left or the right pile.
//!
//! `dp(i,j) = max(p[i] − dp(i+1,j), p[j] − dp(i,j−1))` is the mover's lead on piles `i..=j`.

use std::ops::Range;

use super::fast;
use crate::game::{About, Axis, Game, Listing, Move, MoveName, Row, Scoring, State, Values};

/// Take the left or the right pile.
#[derive(Clone, Copy, Debug)]
pub struct StoneGame;

impl Game for StoneGame {
    fn about(&self) -> About {
        let axes = [
            Axis {
                name: "i",
                meaning: "leftmost pile",
            },
            Axis {
                name: "j",
                meaning: "rightmost pile",
            },
        ];
        About {
            first_axis_down: true,
            has_parity_argument: true,
            max_piles: 20_000,
            prose: include_str!("../../templates/games/stone-game/prose.txt"),
            ..About::new("stone-game", "Stone Game", Scoring::Lead, &axes)
        }
    }

    fn start(&self, n: usize) -> State {
        State(0, n - 1)
    }

    fn remaining(&self, _: usize, State(i, j): State) -> Range<usize> {
        i..j + 1
    }

    fn move_count(&self, n: usize, state: State) -> usize {
        self.remaining(n, state).len().min(2)
    }

    fn play(&self, _: usize, State(i, j): State, choice: usize) -> Move {
        match choice {
            0 => Move {
                taken: i..i + 1,
                next: State(i + 1, j),
            },
            _ => Move {
                taken: j..j + 1,
                next: State(i, j - 1),
            },
        }
    }

    fn is_base_case(&self, _: usize, State(i, j): State) -> bool {
        i >= j
    }

    fn table_order(&self, n: usize) -> Box<dyn Iterator<Item = State>> {
        Box::new((0..n).flat_map(move |span| (0..n - span).map(move |i| State(i, i + span))))
    }

    fn move_name(&self, choice: usize) -> MoveName {
        MoveName::end(choice)
    }

    fn find_move(&self, _: usize, State(i, j): State, label: &str) -> Option<usize> {
        match label.to_lowercase().as_str() {
            "l" | "left" => Some(0),
            // The last pile is both ends at once.
            "r" | "right" => Some(usize::from(i < j)),
            _ => None,
        }
    }

    /// The count is even and the total odd, as the usual problem statement requires.
    fn get_example_piles(&self) -> Vec<i64> {
        vec![2, 9, 4, 7, 6, 1]
    }

    fn listings(&self) -> Vec<Listing> {
        listings!("stone-game")
    }

    fn fast_values(&self, row: &Row) -> Option<Box<dyn Values>> {
        Some(fast::intervals(row))
    }
}
