//! What every registered game must satisfy.

use std::collections::HashSet;
use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use stonetrace::analysis::Playout;
use stonetrace::game::{Game, Problem, Scoring, State};
use stonetrace::games::{self, StoneGame, StoneGame2};
use stonetrace::request::Request;
use stonetrace::solve::{self, Event, Method, Oracle};
use stonetrace::trace::{Trace, TraceFile};

use crate::reference::Position;
use crate::support::{lesson, long_row, seeded};

fn problem(game: &Arc<dyn Game>, piles: &[i64]) -> Problem {
    let allowed = |&pile: &i64| {
        if game.about().negative_piles {
            pile
        } else {
            pile.abs()
        }
    };
    Problem::new(game.clone(), piles.iter().map(allowed).collect()).unwrap()
}

fn check_against_brute_force(problem: &Problem, reference: Position) {
    let value = if problem.about().scoring == Scoring::Total {
        reference.total()
    } else {
        reference.lead()
    };
    for method in Method::ALL {
        assert_eq!(solve::run(problem, method, |_| ()), value, "{method:?}");
    }
    let line = Playout::optimal(&mut Oracle::new(problem)).unwrap();
    assert_eq!(
        (line.labels(problem), line.totals()[0]),
        (reference.line(), reference.total())
    );
}

/// The fast path must agree on every state, not only at the start.
fn check_fast_path(problem: &Problem) {
    let (trace, mut oracle) = (
        Trace::record(problem, Method::Memo).unwrap(),
        Oracle::new(problem),
    );
    for node in trace.graph.node_weights() {
        assert_eq!(oracle.value(node.state), node.value, "{:?}", node.state);
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn every_method_agrees_with_brute_force(piles in vec(-4i64..10, 1..=10)) {
        for game in games::all() {
            let problem = problem(&game, &piles);
            check_against_brute_force(&problem, Position::new(game.about().id, problem.piles()));
        }
    }

    #[test]
    fn variants_agree_with_brute_force(piles in vec(0i64..10, 1..=11), factor in 1usize..=4, m in 1usize..=12) {
        let problem = Problem::new(Arc::new(StoneGame2::new(factor, m).unwrap()), piles).unwrap();
        check_against_brute_force(&problem, Position { factor, m, ..Position::new("stone-game-2", problem.piles()) });
    }

    #[test]
    fn fast_paths_agree_with_the_traced_solver(
        piles in vec(-9i64..=9, 1..=75), scale in prop_oneof![Just(1), Just(111_111_111)], factor in 1usize..=5, m in 1usize..=5,
    ) {
        let piles: Vec<_> = piles.iter().map(|pile| pile * scale).collect();
        let varied: Arc<dyn Game> = Arc::new(StoneGame2::new(factor, m).unwrap());
        games::all().iter().chain([&varied]).for_each(|game| check_fast_path(&problem(game, &piles)));
    }

    #[test]
    fn a_state_that_play_cannot_reach_has_its_own_value(piles in vec(0i64..10, 1..=12), i in 0usize..14, m in 0usize..5, start_m in 1usize..3) {
        let problem = Problem::new(Arc::new(StoneGame2::new(2, start_m).unwrap()), piles.clone()).unwrap();
        let rest = Position { m, ..Position::new("stone-game-2", piles.get(i..).unwrap_or(&[])) };
        prop_assert_eq!(Oracle::new(&problem).value(State(i, m)), if m == 0 { 0 } else { rest.total() });
        let problem = Problem::new(Arc::new(StoneGame), piles.clone()).unwrap();
        let stretch = Position::new("stone-game", piles.get(m..=i).unwrap_or(&[]));
        prop_assert_eq!(Oracle::new(&problem).value(State(m, i)), stretch.lead());
    }

    #[test]
    fn the_counts_and_the_operands_add_up(piles in vec(-4i64..10, 1..=10)) {
        for (game, method) in games::all().iter().flat_map(|game| Method::ALL.map(|method| (game, method))) {
            let problem = problem(game, &piles);
            let trace = Trace::record(&problem, method).unwrap();
            let count = |test: fn(&Event<u32>) -> bool| trace.events.iter().filter(|event| test(event)).count();
            let stats = trace.stats;
            prop_assert_eq!(stats.calls, stats.base_cases + stats.memo_hits + stats.expanded);
            prop_assert_eq!(stats.memo_hits, count(|event| matches!(event, Event::MemoHit { .. })));
            prop_assert_eq!(stats.states, trace.events.iter().map(Event::state).collect::<HashSet<_>>().len());
            if method != Method::Table {
                prop_assert_eq!(stats.calls, count(|event| matches!(event, Event::Visit { .. })));
            }
            for edge in trace.graph.raw_edges() {
                let weight = &edge.weight;
                prop_assert_eq!((weight.reply, weight.value), (trace.graph[edge.target()].value, weight.offer - weight.reply));
            }
            for (at, event) in trace.events.iter().enumerate() {
                prop_assert_eq!(trace.calls[trace.frame_at(at)].node.index(), event.state() as usize);
            }
            let file = TraceFile::new(&problem, &trace);
            prop_assert_eq!(&serde_json::from_str::<TraceFile>(&serde_json::to_string(&file).unwrap()).unwrap(), &file);
        }
    }
}

#[test]
fn fast_paths_agree_on_rows_longer_than_their_blocks() {
    for (count, scale) in [(130, 1), (300, 10_000_000)] {
        let piles: Vec<_> = stonetrace::input::parse(&long_row(count), None)
            .unwrap()
            .iter()
            .map(|pile| (pile - 30) * scale)
            .collect();
        games::all()
            .iter()
            .for_each(|game| check_fast_path(&problem(game, &piles)));
    }
}

#[test]
fn known_counts() {
    let known = [
        ("1140", "2,7,9,4,4".to_owned(), (7, 0)),
        ("1140", "2,7,9,4,4,3,6,1".to_owned(), (21, 1)),
        ("1140", long_row(100), (20_885, 11_059)),
        ("877", "3,7,2,3".to_owned(), (13, 1)),
        ("1406", "1,2,3,7".to_owned(), (10, 3)),
    ];
    for (game, piles, counts) in known {
        let stats = lesson(game, &piles).trace().unwrap().stats;
        assert_eq!((stats.calls, stats.memo_hits), counts, "{game} {piles}");
    }
}

#[test]
fn fifty_thousand_nested_calls_fit_a_small_stack() {
    let deepest = || {
        lesson("stone-game-3", &long_row(50_000))
            .trace()
            .unwrap()
            .calls
            .iter()
            .map(|call| call.depth)
            .max()
    };
    let thread = std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(deepest)
        .unwrap();
    assert_eq!(thread.join().unwrap(), Some(50_000));
}

#[test]
fn greedy_fails_on_each_example() {
    let expected = [
        ("stone-game-2", vec![2, 7, 9, 4, 4], [9, 17], [10, 16], 0),
        ("stone-game", vec![2, 9, 4, 7, 6, 1], [12, 17], [17, 12], 6),
        ("stone-game-3", vec![4, -1, 3, 2, 7], [6, 9], [11, 4], 5),
    ];
    let summarise = |game: Arc<dyn Game>| {
        let id = game.about().id;
        let request = Request {
            game: Some(id.into()),
            ..Request::default()
        };
        let lesson = request.lesson().unwrap();
        let comparison = lesson.comparison();
        (
            id,
            lesson.problem().piles().to_vec(),
            comparison.played.totals(),
            comparison.optimal.totals(),
            lesson.trace().unwrap().stats.memo_hits,
        )
    };
    assert_eq!(
        Vec::from_iter(games::all().into_iter().map(summarise)),
        expected
    );
}
