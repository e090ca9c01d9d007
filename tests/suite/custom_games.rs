//! A game whose final state has a value of its own.

use std::ops::Range;
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use stonetrace::analysis::{Comparison, Contest, Survey, parse_strategy};
use stonetrace::game::{About, Axis, Game, Move, Problem, Row, Scoring, State};

use crate::support::seeded;

const BONUS: i64 = 5;

/// A move takes one or two piles. The player who is then left without a move scores `BONUS`.
struct BonusGame;

impl Game for BonusGame {
    fn about(&self) -> About {
        let axis = Axis {
            name: "i",
            meaning: "piles taken",
        };
        About::new("bonus", "Bonus", Scoring::Points, &[axis])
    }
    fn start(&self, _: usize) -> State {
        State(0, 0)
    }
    fn remaining(&self, n: usize, state: State) -> Range<usize> {
        state.0..n
    }
    fn move_count(&self, n: usize, state: State) -> usize {
        (n - state.0).min(2)
    }
    fn play(&self, _: usize, State(i, _): State, choice: usize) -> Move {
        Move {
            taken: i..i + choice + 1,
            next: State(i + choice + 1, 0),
        }
    }
    fn is_base_case(&self, n: usize, state: State) -> bool {
        state.0 == n
    }
    fn base_value(&self, _: &Row, _: State) -> i64 {
        BONUS
    }
    fn table_order(&self, n: usize) -> Box<dyn Iterator<Item = State>> {
        Box::new((0..=n).rev().map(|i| State(i, 0)))
    }
}

/// The lead of the player to move, by brute force. A player who `is_limited` always takes one pile.
fn compute_lead(piles: &[i64], is_limited: [bool; 2]) -> i64 {
    let max_count = if is_limited[0] { 1 } else { 2 };
    let evaluate = |count| {
        piles[..count].iter().sum::<i64>()
            - compute_lead(&piles[count..], [is_limited[1], is_limited[0]])
    };
    (1..=piles.len().min(max_count))
        .map(evaluate)
        .max()
        .unwrap_or(BONUS)
}

fn create_contest(first: &str, second: &str) -> Contest {
    Contest {
        strategy: parse_strategy(first).unwrap(),
        opponent: parse_strategy(second).unwrap(),
        moves: Vec::new(),
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn playouts_include_the_terminal_value(piles in vec(0i64..6, 1..=8)) {
        let problem = Problem::new(Arc::new(BonusGame), piles.clone()).unwrap();
        let play = |first, second| Comparison::new(&problem, &create_contest(first, second)).unwrap().played;
        let optimal = play("optimal", "optimal");
        prop_assert_eq!(optimal.margin(), compute_lead(&piles, [false, false]));
        prop_assert_eq!(optimal.totals().iter().sum::<i64>(), piles.iter().sum::<i64>() + BONUS);
        prop_assert_eq!(play("lookahead:10", "optimal").margin(), optimal.margin());
        prop_assert_eq!(play("best-reply", "fewest-piles").margin(), compute_lead(&piles, [false, true]));
    }
}

#[test]
fn a_survey_finds_no_fault_in_perfect_play() {
    let survey = Survey {
        lengths: 1..=4,
        max_stones: 3,
        sampling: None,
    };
    let game: Arc<dyn Game> = Arc::new(BonusGame);
    let results = survey
        .run(&game, &[create_contest("optimal", "optimal")], |_| ())
        .unwrap();
    assert_eq!(
        Vec::from_iter(results.iter().map(|result| result.suboptimal)),
        [0; 4]
    );
}
