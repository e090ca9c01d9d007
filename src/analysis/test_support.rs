//! Constructors for unit tests.

use std::sync::Arc;

use super::{Contest, parse_strategy};
use crate::game::{Game, Problem};
use crate::solve::Oracle;

pub fn find_game(name: &str) -> Arc<dyn Game> {
    crate::games::find(Some(name), None, None).unwrap()
}

pub fn create_problem(game_name: &str, piles: &[i64]) -> Problem {
    Problem::new(find_game(game_name), piles.to_vec()).unwrap()
}

pub fn create_contest(strategy: &str, opponent: &str) -> Contest {
    Contest {
        strategy: parse_strategy(strategy).unwrap(),
        opponent: parse_strategy(opponent).unwrap(),
        moves: Vec::new(),
    }
}

/// Returns the label of each move of a game between two strategies.
pub fn list_moves(problem: &Problem, strategy: &str, opponent: &str) -> Vec<String> {
    let playout = create_contest(strategy, opponent).play(&mut Oracle::new(problem));
    playout.unwrap().labels(problem)
}
