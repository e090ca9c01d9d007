use proptest::collection::vec;
use proptest::prelude::*;
use stonetrace::analysis::{
    Comparison, Contest, Failure, Sampling, Search, Survey, list_league_strategies, parse_strategy,
};
use stonetrace::game::{Problem, Side};
use stonetrace::games;
use stonetrace::request::Request;

use crate::reference::{Position, rows};
use crate::support::{request, seeded};

fn contest(first: &str, second: &str) -> Contest {
    Contest {
        strategy: parse_strategy(first).unwrap(),
        opponent: parse_strategy(second).unwrap(),
        moves: Vec::new(),
    }
}

fn problems(piles: &[i64]) -> Vec<Problem> {
    games::all()
        .into_iter()
        .filter_map(|game| Problem::new(game, piles.to_vec()).ok())
        .collect()
}

fn moves(problem: &Problem, first: &str) -> Vec<String> {
    Comparison::new(problem, &contest(first, "optimal"))
        .unwrap()
        .played
        .labels(problem)
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn losses_add_up_to_the_distance_from_perfect_play(piles in vec(-1i64..10, 1..=10), first in 0usize..8, second in 0usize..5) {
        for problem in problems(&piles) {
            let contest = Contest { strategy: list_league_strategies()[first].clone(), opponent: list_league_strategies()[second].clone(), moves: Vec::new() };
            if contest.strategy.can_play(&problem, problem.start()) {
                let played = Comparison::new(&problem, &contest).unwrap().played;
                let perfect = Position::new(problem.about().id, &piles).total();
                prop_assert_eq!(played.totals()[0], perfect - played.lost_by(Side::First) + played.lost_by(Side::Second));
                prop_assert!(played.turns.iter().all(|turn| turn.loss >= 0));
            }
        }
    }

    #[test]
    fn optimal_never_loses_a_stone(piles in vec(-1i64..10, 1..=10), second in 0usize..5) {
        for problem in problems(&piles) {
            let played = Comparison::new(&problem, &contest("optimal", &list_league_strategies()[second].name())).unwrap().played;
            prop_assert_eq!(played.lost_by(Side::First), 0);
            prop_assert!(played.totals()[0] >= Position::new(problem.about().id, &piles).total());
        }
    }

    #[test]
    fn parity_never_loses_a_game(pairs in vec([-9i64..30, -9i64..30], 1..=8), second in 0usize..5) {
        let problem = Problem::new(games::find(Some("877"), None, None).unwrap(), pairs.concat()).unwrap();
        let played = Comparison::new(&problem, &contest("parity", &list_league_strategies()[second].name())).unwrap().played;
        let sums = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<i64>());
        prop_assert_eq!(played.margin(), (sums[0] - sums[1]).abs());
    }

    #[test]
    fn strategies_that_mean_the_same_play_the_same(piles in vec(0i64..10, 1..=10)) {
        let twins = [
            ("lookahead:1", "greedy"), ("lookahead:10", "optimal"), ("rule:gain", "most-stones"), ("rule:-left", "most-stones"),
            ("rule:gain/taken", "best-average"), ("rule:gain - reply_gain", "lookahead:2"), ("rule:-taken", "fewest-piles"),
            ("rule:0 - piles_left - 1 - 1", "most-piles"), ("rule:max(gain, -1) * 2 - gain", "greedy"), ("rule:-gain * -2", "greedy"),
        ];
        for (problem, (one, other)) in problems(&piles).iter().flat_map(|problem| twins.map(|twin| (problem, twin))) {
            prop_assert_eq!(moves(problem, one), moves(problem, other), "{}", one);
        }
    }

    #[test]
    fn any_moves_are_played_as_given_or_refused(moves in "([0-4LRlr,; \\[\\]-]|left|é){0,9}", game in "(877|1140|1406)") {
        match (Request { moves: Some(moves.clone()), ..request(&game, "2,7,9,4,4") }).lesson() {
            Err(error) => prop_assert!(error.is_refusal()),
            Ok(lesson) => {
                let first = moves.chars().find(|letter| letter.is_alphanumeric()).unwrap().to_ascii_uppercase();
                prop_assert_eq!(&lesson.comparison().played.labels(lesson.problem())[0], &first.to_string());
            }
        }
    }

    #[test]
    fn any_steps_are_within_the_run_or_refused(text in "([0-9]{1,2}|99999999999999999999|\\.\\.|[-=, ]|all|é){0,4}") {
        let steps = stonetrace::figure::parse_steps(&text, 26);
        prop_assert!(steps.map_or_else(|error| error.is_refusal(), |steps| !steps.is_empty() && *steps.end() <= 26));
    }

    #[test]
    fn any_rule_is_played_or_refused(rule in "(gain|left|taken|min|max|abs|[0-9.]|[-+*/^(),<=! ]){0,12}") {
        let outcome = Request { rule: Some(rule), ..request("1140", "2,7,9,4,4") }.lesson();
        prop_assert!(outcome.map_or_else(|error| error.is_refusal(), |lesson| lesson.comparison().played.totals().iter().sum::<i64>() == 26));
    }
}

fn margins(game: &str, row: &[i64]) -> (i64, i64) {
    (
        Position::new(game, row).lead(),
        Position::new(game, row).greedy_lead(),
    )
}

#[test]
fn find_is_minimal_against_plain_enumeration() {
    for (game, max_stones) in games::all()
        .iter()
        .flat_map(|game| [1, 2, 3, 4].map(|most| (game, most)))
    {
        for failure in [Failure::Suboptimal, Failure::Flipped] {
            let fails = |row: &Vec<i64>| match (failure, margins(game.about().id, row)) {
                (Failure::Suboptimal, (perfect, greedy)) => greedy < perfect,
                (Failure::Flipped, (perfect, greedy)) => perfect > 0 && greedy < 0,
            };
            let all = (1..=5).flat_map(|length| rows(length, max_stones));
            let smallest = all
                .filter(fails)
                .min_by_key(|row| (row.len(), row.iter().sum::<i64>(), row.clone()));
            let mut search = Search::new(failure, max_stones);
            search.max_piles = Some(5);
            assert_eq!(search.run(game, &Contest::default()).unwrap(), smallest);
        }
    }
}

#[test]
fn a_search_on_several_threads_finds_the_same_row() {
    let mut search = Search::new(Failure::Flipped, 20);
    search.max_piles = Some(4);
    assert_eq!(
        search.run(&games::all()[0], &Contest::default()).unwrap(),
        Some(vec![1, 1, 1, 2])
    );
}

#[test]
fn a_survey_counts_what_brute_force_counts() {
    for game in games::all() {
        let survey = Survey {
            lengths: 5..=5,
            max_stones: 5,
            sampling: None,
        };
        let tally = survey
            .run(&game, &[Contest::default()], |_| ())
            .unwrap()
            .remove(0);
        let all: Vec<_> = rows(5, 5)
            .iter()
            .map(|row| margins(game.about().id, row))
            .collect();
        let count = |test: fn(&&(i64, i64)) -> bool| all.iter().filter(test).count() as u64;
        assert_eq!(tally.games, 3125);
        assert_eq!(
            tally.suboptimal,
            count(|(perfect, greedy)| greedy < perfect)
        );
        assert_eq!(
            tally.flipped,
            count(|&&(perfect, greedy)| perfect > 0 && greedy < 0)
        );
        assert_eq!(
            tally.mean_loss,
            all.iter()
                .map(|(perfect, greedy)| (perfect - greedy) / 2)
                .sum::<i64>() as f64
                / 3125.0
        );
    }
}

#[test]
fn a_sample_depends_on_its_seed_and_not_on_the_threads() {
    let sample = |threads, seed| {
        let survey = Survey {
            lengths: 5..=6,
            max_stones: 9,
            sampling: Some(Sampling {
                samples: 9000,
                seed,
            }),
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            survey
                .run(&games::all()[0], &[Contest::default()], |_| ())
                .unwrap()
        })
    };
    assert_eq!(sample(1, 7), sample(5, 7));
    assert_ne!(sample(2, 7), sample(2, 8));
    // Of all 59,049 rows of five piles, greedy falls short on 44,469.
    assert!((sample(2, 7)[0].suboptimal as f64 / 9000.0 - 44_469.0 / 59_049.0).abs() < 0.02);
}
