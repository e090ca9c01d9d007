//! Inputs and accessors for the tests of figures.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::Scene;
use crate::canvas::{Point, Shape};
use crate::game::Problem;
use crate::games;
use crate::lesson::{Lesson, Options};

/// The seed is fixed, and `FUZZ` multiplies `case_count`.
pub fn create_config(case_count: u32) -> Config {
    Config {
        cases: case_count * std::env::var("FUZZ").map_or(1, |factor| factor.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1140),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Generates the id of any game, and 1 to 60 piles of up to 1, 3 or 9 digits.
pub fn generate_input() -> impl Strategy<Value = (&'static str, Vec<i64>)> {
    let game_ids: Vec<_> = games::all().iter().map(|game| game.about().id).collect();
    let piles = (select(vec![9i64, 999, 999_999_999]), select(vec![8, 60]))
        .prop_flat_map(|(max_pile, max_count)| vec(0..=max_pile, 1..=max_count));
    (select(game_ids), piles)
}

pub fn create_lesson((game_id, piles): (&str, Vec<i64>), options: Options) -> Lesson {
    let game = games::find(Some(game_id), None, None).unwrap();
    Lesson::new(Problem::new(game, piles).unwrap(), options).unwrap()
}

pub fn list_texts(scene: &Scene) -> impl Iterator<Item = (Point, &str)> {
    scene.shapes.iter().filter_map(|shape| match shape {
        Shape::Text { at, text, .. } => Some((*at, text.as_str())),
        _ => None,
    })
}
