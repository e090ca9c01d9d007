//! The searches against plain enumeration, and what they say of ties, replies and families against brute force.

use std::collections::BTreeMap;
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use stonetrace::analysis::{
    Comparison, Contest, Failure, Family, Population, Sampling, Search, Shape, Survey,
    parse_strategy,
};
use stonetrace::chapters::greedy::{GreedyChapter, HypothesisStatus};
use stonetrace::game::{Game, Problem};
use stonetrace::games;

use crate::reference::{Position, rows};
use crate::support::{lesson, seeded, succeed};

/// The moves that a player may make, the one that it prefers first.
type Habit = fn(Position) -> Vec<usize>;

fn highest(position: Position, score: impl Fn(usize) -> i64) -> Vec<usize> {
    let choices = 0..position.moves().len();
    let best = choices.clone().map(&score).max();
    choices
        .filter(|&choice| Some(score(choice)) == best)
        .collect()
}

const GREEDY: Habit = |position| highest(position, |choice| position.moves()[choice].1);
const HABITS: [(&str, Habit); 4] = [
    ("optimal", |position| {
        highest(position, |choice| position.worth(choice))
    }),
    ("greedy", GREEDY),
    ("fewest-piles", |position| {
        highest(position, |choice| -(position.taken(choice).len() as i64))
    }),
    ("rule:gain - 2 * taken", |position| {
        highest(position, |choice| {
            position.moves()[choice].1 - 2 * position.taken(choice).len() as i64
        })
    }),
];

/// The mover's lead if it makes the best of the first `spread` moves that its habit allows.
fn lead(position: Position, own: Habit, other: Habit, spread: usize) -> i64 {
    let outcome = |choice: usize| {
        let (_, gain, next) = position.moves()[choice].clone();
        let reply = other(next)
            .first()
            .map(|&reply| next.moves()[reply].clone());
        gain + reply.map_or(0, |(_, gain, after)| lead(after, own, other, spread) - gain)
    };
    own(position)
        .into_iter()
        .take(spread)
        .map(outcome)
        .max()
        .unwrap_or(0)
}

fn contest(first: &str, second: &str) -> Contest {
    Contest {
        strategy: parse_strategy(first).unwrap(),
        opponent: parse_strategy(second).unwrap(),
        moves: Vec::new(),
    }
}

fn has_shape(row: &[i64], shape: Shape) -> bool {
    match shape {
        Shape::Any => true,
        Shape::Falling => row.is_sorted_by(|a, b| a > b),
        Shape::Rising => row.is_sorted_by(|a, b| a < b),
        Shape::Equal => row.is_sorted_by(|a, b| a == b),
        Shape::Distinct => (0..row.len()).all(|at| !row[..at].contains(&row[at])),
    }
}

fn smallest_first(length: usize, most: i64, shape: Shape) -> Vec<Vec<i64>> {
    let mut rows: Vec<_> = rows(length, most)
        .into_iter()
        .filter(|row| has_shape(row, shape))
        .collect();
    rows.sort_by_key(|row| row.iter().sum::<i64>());
    rows
}

fn game(at: usize) -> Arc<dyn Game> {
    games::all()[at].clone()
}

fn bounds(shape: Shape) -> (usize, i64) {
    if shape == Shape::Any { (5, 3) } else { (5, 5) }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn each_search_agrees_with_enumeration(at in 0usize..3, own in 1usize..4, other in 0usize..4, shape in 0usize..5, is_strict: bool, flips: bool) {
        let shape = Shape::ALL[shape];
        let (longest, most) = bounds(shape);
        let failing = |row: Vec<i64>| {
            let position = Position::new(game(at).about().id, &row);
            let played = lead(position, HABITS[own].1, HABITS[other].1, if is_strict { 99 } else { 1 });
            let perfect = position.lead();
            (if flips { perfect > 0 && played < 0 } else { played < perfect }).then_some((row, (perfect - played) / 2))
        };
        let expected: Vec<_> = (1..=longest).flat_map(|length| smallest_first(length, most, shape)).filter_map(failing).collect();
        let mut search = Search::new(if flips { Failure::Flipped } else { Failure::Suboptimal }, most);
        (search.max_piles, search.shape, search.is_strict) = (Some(longest), shape, is_strict);
        let contest = contest(HABITS[own].0, HABITS[other].0);
        let first: Vec<_> = expected.iter().take(25).map(|(row, _)| row.clone()).collect();
        prop_assert_eq!(search.find_smallest(&game(at), &contest, 25, |_| ()).unwrap(), first);
        prop_assert_eq!(search.find_worst(&game(at), &contest, |_| ()).unwrap(), expected.into_iter().min_by_key(|(_, loss)| -loss));
    }

    #[test]
    fn a_survey_agrees_with_enumeration(at in 0usize..3, own in 1usize..4, other in 0usize..4, shape in 0usize..5) {
        let shape = Shape::ALL[shape];
        let (length, max_stones) = bounds(shape);
        let contest = contest(HABITS[own].0, HABITS[other].0);
        let survey = Survey { lengths: length..=length, max_stones, sampling: None };
        let tally = survey.run(Population { game: &game(at), shape }, std::slice::from_ref(&contest), |_| ()).unwrap().remove(0);
        let all = smallest_first(length, max_stones, shape);
        let loss = |row: &[i64], spread| {
            let position = Position::new(game(at).about().id, row);
            (position.lead() - lead(position, HABITS[own].1, HABITS[other].1, spread)).max(0) / 2
        };
        let failed: Vec<_> = all.iter().filter(|row| loss(row, 1) > 0).collect();
        let mut mistakes = BTreeMap::new();
        for &row in &failed {
            let played = Comparison::new(&Problem::new(game(at), row.clone()).unwrap(), &contest).unwrap().played;
            prop_assert_eq!(played.by_tie_break, Some(loss(row, 99) == 0));
            *mistakes.entry(played.turns.iter().step_by(2).position(|turn| turn.loss > 0).unwrap() * 2 + 1).or_insert(0) += 1;
        }
        let by_tie_break = failed.iter().filter(|row| loss(row, 99) == 0).count();
        prop_assert_eq!([tally.games, tally.suboptimal, tally.by_tie_break], [all.len(), failed.len(), by_tie_break].map(|count| count as u64));
        prop_assert_eq!(tally.worst_piles.as_ref(), failed.into_iter().min_by_key(|row| -loss(row, 1)));
        prop_assert_eq!((tally.first_mistakes, tally.loss_on_equal_piles), (mistakes, Some(loss(&vec![1; length], 1))));

        let sampled = Survey { sampling: Some(Sampling { samples: 50, seed: 1 }), ..survey };
        let worst = sampled.run(Population { game: &game(at), shape }, &[contest], |_| ()).unwrap().remove(0).worst_piles;
        prop_assert!(worst.is_none_or(|row| all.contains(&row)));
    }

    #[test]
    fn best_reply_gets_the_most_that_any_line_gets(piles in vec(0i64..10, 1..=9), at in 0usize..3, other in 0usize..4) {
        let any: Habit = |position| (0..position.moves().len()).collect();
        let problem = Problem::new(game(at), piles.clone()).unwrap();
        let position = Position::new(problem.about().id, &piles);
        let margin = |first, second| Comparison::new(&problem, &contest(first, second)).unwrap().played.margin();
        let (name, habit) = HABITS[other];
        prop_assert_eq!(margin("best-reply", name), lead(position, any, habit, 99));
        let (_, gain, next) = position.moves()[habit(position)[0]].clone();
        prop_assert_eq!(margin(name, "best-reply"), gain - lead(next, any, habit, 99));
        prop_assert_eq!(margin("best-reply", "best-reply"), position.lead());
    }

    #[test]
    fn a_family_holds_at_any_size(at in 0usize..3, own in 0usize..6, other in 0usize..2, near in 0i64..40, far in 0i64..999_000_000) {
        let names = ["greedy", "best-average", "lookahead:2", "rule:gain - 30 * replies", "rule:min(gain, 25) - taken", "rule:(gain > 17) - taken"];
        let contest = contest(names[own], HABITS[other].0);
        let Some(family) = Family::smallest(&game(at), &contest).unwrap() else { return Ok(()) };
        for size in [family.least + near, family.least + far] {
            let row = family.row(size);
            let played = Comparison::new(&Problem::new(game(at), row.clone()).unwrap(), &contest).unwrap().played;
            prop_assert_eq!([played.totals()[0], Position::new(game(at).about().id, &row).total()], [family.gets, size + family.perfect_plus]);
        }
    }
}

#[test]
fn greedy_has_a_family_in_every_game_and_a_rule_that_is_not_linear_has_none() {
    let family = |at, name| Family::smallest(&game(at), &contest(name, "optimal")).unwrap();
    let patterns: Vec<_> = (0..3)
        .map(|at| family(at, "greedy").unwrap().pattern())
        .collect();
    assert!(
        ["1, 1, 1, K", "1, 1, K, 2", "1, 1, 1, 1, K"]
            .iter()
            .all(|known| patterns.contains(&known.to_string()))
    );
    for name in [
        "rule:gain / 1000000",
        "rule:gain * gain",
        "rule:0.5 * gain",
        "optimal",
        "best-reply",
    ] {
        assert_eq!(family(0, name), None, "{name}");
    }
}

#[test]
fn more_room_only_adds_rows() {
    for shape in Shape::ALL {
        let bounds = |most| {
            let mut search = Search::new(Failure::Suboptimal, most);
            search.shape = shape;
            BTreeMap::from_iter(search.list_bounds())
        };
        for pair in [1, 2, 9, 10, 100, 5_000, 1_000_000_000].windows(2) {
            let wider = bounds(pair[1]);
            assert!(
                bounds(pair[0])
                    .iter()
                    .all(|(length, most)| wider[length] >= *most)
            );
        }
    }
    let found = succeed(
        std::path::Path::new("."),
        &["find", "--max-stones", "20", "--json"],
    );
    assert!(found.contains(r#""piles":[1,1,1,2]"#));
}

#[test]
fn the_lesson_s_counterexamples_are_strict_and_it_claims_no_more_than_it_found() {
    for game in games::all() {
        let id = game.about().id;
        let chapter = GreedyChapter::new(&lesson(id, "4,4"));
        let fails = |row: &[i64]| {
            lead(Position::new(id, row), GREEDY, HABITS[0].1, 99) < Position::new(id, row).lead()
        };
        assert!(fails(&chapter.counterexample.unwrap().piles));
        for hypothesis in chapter.theory.unwrap().hypotheses {
            match hypothesis.status {
                HypothesisStatus::Refuted { piles } => {
                    assert!(has_shape(&piles, hypothesis.shape) && fails(&piles))
                }
                HypothesisStatus::Proved => {
                    assert_eq!((id, hypothesis.shape), ("stone-game", Shape::Equal))
                }
                _ => assert!(
                    !smallest_first(5, 6, hypothesis.shape)
                        .iter()
                        .any(|row| fails(row))
                ),
            }
        }
    }
}
