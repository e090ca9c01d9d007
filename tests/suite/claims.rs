//! Each kind of claim that the lesson can make, against brute force.

use std::ops::Range;

use proptest::collection::vec;
use proptest::prelude::*;
use stonetrace::analysis::{Contest, list_league_strategies};
use stonetrace::chapters::greedy::GreedyChapter;
use stonetrace::chapters::idea::IdeaChapter;
use stonetrace::chapters::memo::MemoChapter;
use stonetrace::chapters::pitfalls::{MutationEffect, PitfallsChapter};
use stonetrace::figure::{self, Figure, Spec, Theme};
use stonetrace::game::Problem;
use stonetrace::games;
use stonetrace::grading::{
    Cause, Grade, Grading, MistakeReport, MoveSource, OutcomeChange, PileRange, RelativeResult,
    SelectionReason, Ties,
};
use stonetrace::lesson::{Lesson, Options, Show};

use crate::reference::{Position, Run, rows};
use crate::support::seeded;

/// A move of the game as played, by brute force.
struct Made<'a> {
    before: Position<'a>,
    choice: usize,
    /// In lead, which is twice the cost in stones.
    loss: i64,
}

fn start(lesson: &Lesson) -> Position<'_> {
    Position::new(lesson.problem().about().id, lesson.problem().piles())
}

fn replayed(lesson: &Lesson) -> Vec<Made<'_>> {
    let mut position = start(lesson);
    let made = |label: String| {
        let before = position;
        let choice = before
            .moves()
            .iter()
            .position(|(known, ..)| *known == label)
            .unwrap();
        position = before.moves()[choice].2;
        Made {
            before,
            choice,
            loss: before.lead() - before.worth(choice),
        }
    };
    lesson
        .comparison()
        .played
        .labels(lesson.problem())
        .into_iter()
        .map(made)
        .collect()
}

/// Every game that takes these piles: between two strategies, or along the line that `picks` gives.
fn lessons(piles: &[i64], sides: [usize; 2], picks: &[usize]) -> Vec<Lesson> {
    let lesson = |game| {
        let problem = Problem::new(game, piles.to_vec()).ok()?;
        let mut position = Position::new(problem.about().id, piles);
        let mut moves = Vec::new();
        for pick in picks {
            let mut legal = position.moves();
            if !legal.is_empty() {
                let (label, _, next) = legal.swap_remove(pick % legal.len());
                moves.push(label);
                position = next;
            }
        }
        let contest = Contest {
            strategy: list_league_strategies()[sides[0]].clone(),
            opponent: list_league_strategies()[sides[1]].clone(),
            moves,
        };
        Lesson::new(
            problem,
            Options {
                contest,
                ..Options::default()
            },
        )
        .ok()
    };
    games::all().into_iter().filter_map(lesson).collect()
}

fn check_grade(lesson: &Lesson, grading: &Grading, made: &[Made]) {
    let lost = [0, 1].map(|side| {
        made.iter()
            .skip(side)
            .step_by(2)
            .map(|made| made.loss)
            .sum::<i64>()
    });
    let perfect = start(lesson).lead();
    let played = perfect - lost[0] + lost[1];
    assert_eq!(
        [grading.optimal.margin, grading.played.margin],
        [perfect, played]
    );
    let has_choice = made
        .iter()
        .step_by(2)
        .any(|made| made.before.moves().len() > 1);
    let expected = match lost {
        [0, 0] if !has_choice => Grade::Forced,
        [0, 0] => Grade::Optimal {
            by_other_moves: lesson.comparison().played.labels(lesson.problem())
                != start(lesson).line(),
        },
        [own, 0] => {
            let outcome_change = match (perfect.signum(), played.signum()) {
                (1, 1) => OutcomeChange::SmallerWin,
                (1, 0) => OutcomeChange::WinToTie,
                (1, _) => OutcomeChange::WinToLoss,
                (0, _) => OutcomeChange::TieToLoss,
                _ => OutcomeChange::GreaterLoss,
            };
            Grade::Suboptimal {
                loss: own / 2,
                outcome_change,
            }
        }
        _ if played < perfect => Grade::OpponentErred {
            relative_result: RelativeResult::Worse,
        },
        _ if played > perfect => Grade::OpponentErred {
            relative_result: RelativeResult::Better,
        },
        _ => Grade::OpponentErred {
            relative_result: RelativeResult::Same,
        },
    };
    assert_eq!(grading.grade, expected);
    match grading.source {
        MoveSource::Given { moves, is_whole } => assert_eq!(is_whole, moves == made.len()),
        MoveSource::Perfect => assert_eq!(lost, [0, 0]),
        MoveSource::Strategy => assert_eq!(lost[1], 0),
        MoveSource::Strategies => assert_ne!(lesson.options().contest.opponent.name(), "optimal"),
    }
    for (side, habit) in [&grading.strategy, &grading.opponent]
        .into_iter()
        .enumerate()
    {
        if matches!(habit.ties, Ties::Always { .. })
            && !matches!(grading.source, MoveSource::Given { .. })
        {
            assert!(
                made.iter()
                    .skip(side)
                    .step_by(2)
                    .all(|made| made.choice == 0)
            );
        }
    }
}

fn check_mistake_report(lesson: &Lesson, report: &MistakeReport, made: &[Made]) {
    let at = report.number - 1;
    let Made {
        before,
        choice,
        loss,
    } = made[at];
    assert_eq!(
        (report.loss * 2, report.mover.index(), report.is_opening),
        (loss, at % 2, at < 2)
    );
    let mut earlier = made[..at].iter().rev();
    assert!(match report.selection_reason {
        SelectionReason::First => earlier.all(|made| made.loss == 0),
        SelectionReason::MoversFirst => earlier.skip(1).step_by(2).all(|made| made.loss == 0),
        SelectionReason::Costliest => made.iter().all(|other| other.loss <= loss),
    });
    let legal = before.moves();
    let is_named =
        |&other: &usize| lesson.problem().move_name(other).object == report.better.object;
    let better = (0..legal.len()).find(is_named).unwrap();
    assert_eq!(
        [report.played.lead, report.better.lead],
        [before.worth(choice), before.lead()]
    );
    assert_eq!(
        (before.worth(better), report.better.total),
        (before.lead(), before.total())
    );
    let contest = &lesson.options().contest;
    if contest.moves.is_empty()
        && [&contest.strategy, &contest.opponent][at % 2].name() == "most-stones"
    {
        let is_as_greedy = |other: usize| {
            legal[other].1 == legal[choice].1 && before.worth(other) == before.lead()
        };
        assert_eq!(report.by_tie_break, (0..legal.len()).any(is_as_greedy));
    }
    check_cause(
        lesson.problem().piles(),
        &report.cause,
        before,
        [choice, better],
    );
}

fn check_cause(row: &[i64], cause: &Cause, before: Position, choices: [usize; 2]) {
    let [after, instead] = choices.map(|choice| before.moves()[choice].2);
    let [played, better] = choices.map(|choice| before.taken(choice));
    let replies = |position: Position| {
        (0..position.moves().len())
            .map(|reply| position.taken(reply))
            .collect()
    };
    let [open, open_instead]: [Vec<Range<usize>>; 2] = [after, instead].map(replies);
    let reply = (0..open.len())
        .find(|&reply| after.worth(reply) == after.lead())
        .map_or(0..0, |at| open[at].clone());
    let positions = |pile_range: &PileRange| {
        assert_eq!(pile_range.piles, row[pile_range.first..=pile_range.last]);
        let alike = row
            .windows(pile_range.piles.len())
            .filter(|stretch| *stretch == pile_range.piles);
        assert_eq!(pile_range.has_duplicate, alike.count() > 1);
        pile_range.first..=pile_range.last
    };
    match cause {
        Cause::Widens {
            raised,
            reach,
            otherwise,
            reaches_end,
        } => {
            let longest = |replies: &[Range<usize>]| replies.iter().map(Range::len).max().unwrap();
            assert_eq!(
                [*reach, *otherwise],
                [longest(&open), longest(&open_instead)]
            );
            assert!(reply.len() > *otherwise && after.m > before.m.max(instead.m));
            assert_eq!(
                (*raised, *reaches_end),
                (Some(("M", after.m)), *reach == after.piles.len())
            );
        }
        Cause::Exposes { pile_range } => {
            let is_kept_away = |pile| {
                !open_instead
                    .iter()
                    .chain([&better])
                    .any(|taken| taken.contains(&pile))
            };
            assert!(positions(pile_range).all(|pile| reply.contains(&pile) && is_kept_away(pile)));
        }
        Cause::LeavesBehind { pile_range } => {
            assert!(
                positions(pile_range).all(|pile| reply.contains(&pile) && better.contains(&pile))
            )
        }
        Cause::TakesLoss { pile_range } => {
            assert!(
                positions(pile_range).all(|pile| played.contains(&pile) && !better.contains(&pile))
            );
            assert!(pile_range.piles.iter().sum::<i64>() < 0);
            assert!(row[played].iter().sum::<i64>() < row[better].iter().sum());
        }
        Cause::Later => {}
    }
}

fn check_chapters(lesson: &Lesson) {
    let greedy = GreedyChapter::new(lesson);
    let idea = IdeaChapter::new(lesson).unwrap();
    let memo_chapter = MemoChapter::new(lesson).unwrap();
    let position = start(lesson);
    assert_eq!(idea.opening.value, position.value());
    for (choice, term) in idea.opening.terms.iter().enumerate() {
        assert_eq!(term.is_best, position.worth(choice) == position.lead());
        assert_eq!(term.offer - term.reply, term.value);
    }
    let memo = Run::of(position, true);
    assert_eq!(
        (
            memo_chapter.savings.stats.calls,
            memo_chapter.savings.stats.memo_hits
        ),
        (memo.calls, memo.hits.len())
    );
    assert_eq!(
        memo_chapter.savings.plain_calls,
        Some(stonetrace::words::grouped(
            Run::of(position, false).calls as u64
        ))
    );
    let hit = memo_chapter.hit.as_ref().unwrap();
    assert_eq!(hit.longer_piles.is_some(), memo.hits.is_empty());
    let longer = Run::of(
        Position::new(
            position.game,
            hit.longer_piles.as_deref().unwrap_or(position.piles),
        ),
        true,
    );
    let met = longer
        .met
        .iter()
        .find(|met| met.position.key() == longer.hits[0].key())
        .unwrap();
    assert_eq!(
        (hit.value, hit.saved_call_count),
        (met.position.value(), met.calls_below)
    );
    if let Some(weak_opponent) = &greedy.weak_opponent {
        assert!(weak_opponent.final_score.margin > position.lead() && weak_opponent.cost > 0);
    }
    if let Some(parity) = idea.parity.as_ref().and_then(|parity| parity.here.as_ref()) {
        assert!(
            2 * parity.lower_bound >= position.piles.iter().sum()
                && parity.lower_bound <= position.total()
        );
        assert_eq!(parity.is_best, parity.lower_bound == position.total());
    }
    if let Some(small) = &greedy.counterexample {
        let perfect = Position::new(position.game, &small.piles).lead();
        assert!(small.optimal.margin == perfect && small.played.margin < perfect);
        assert_eq!(small.is_flipped, perfect > 0 && small.played.margin < 0);
    }
}

/// The number in each cell of a heatmap, in the order drawn, which is the same for every measure.
fn cells(lesson: &Lesson, show: Show) -> Vec<Option<i64>> {
    let svg = figure::scene(
        lesson,
        &Spec {
            show,
            ..Figure::Heatmap.into()
        },
    )
    .unwrap()
    .to_svg(&Theme::LIGHT)
    .unwrap();
    let number = |text: &str| {
        text.split(['>', '<'])
            .nth(1)
            .unwrap()
            .replace('−', "-")
            .parse()
            .ok()
    };
    let is_cell = |text: &&str| {
        ["#010101", "#fefefe"]
            .iter()
            .any(|ink| text.split('>').next().unwrap().contains(ink))
    };
    svg.split("<text").filter(is_cell).map(number).collect()
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn grades_and_causes_hold(
        piles in vec(prop_oneof![4 => 0i64..10, 1 => -9i64..0].boxed(), 1..=9),
        is_signed: bool,
        sides in [0usize..8, 0usize..5],
        picks in prop_oneof![Just(vec![]), vec(0usize..12, 1..=6)],
    ) {
        let piles: Vec<_> = piles.iter().map(|pile| if is_signed { *pile } else { pile.abs() }).collect();
        for lesson in lessons(&piles, sides, &picks) {
            let grading = Grading::new(&lesson);
            let made = replayed(&lesson);
            check_grade(&lesson, &grading, &made);
            grading.mistakes.iter().for_each(|report| check_mistake_report(&lesson, report, &made));
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn what_the_story_says_of_the_solver_holds(piles in vec(0i64..10, 1..=9), sides in [0usize..8, 0usize..5]) {
        for lesson in lessons(&piles, sides, &[]) {
            check_chapters(&lesson);
        }
    }

    #[test]
    fn heatmaps_show_the_visits_the_order_and_the_regret(piles in vec(0i64..10, 1..=9)) {
        for game in games::all() {
            let lesson = Lesson::new(Problem::new(game, piles.clone()).unwrap(), Options::default()).unwrap();
            let [value, visits, order, regret] = [Show::Value, Show::Visits, Show::Order, Show::Regret].map(|show| cells(&lesson, show));
            let mut drawn: Vec<_> = (0..value.len()).map(|at| [order[at], value[at], visits[at], regret[at]]).collect();
            drawn.sort_unstable();
            let run = Run::of(start(&lesson), true);
            let expected = (1..).zip(&run.met).map(|(selection_reason, met)| {
                let position = met.position;
                let legal = position.moves();
                let greedy = (0..legal.len()).min_by_key(|&choice| -legal[choice].1);
                let regret = greedy.map(|choice| (position.lead() - position.worth(choice)) / 2);
                [Some(selection_reason), Some(position.value()), Some(met.visits), regret]
            });
            prop_assert_eq!(drawn, expected.collect::<Vec<_>>());
        }
    }
}

#[test]
fn every_kind_of_cause_comes_up_and_holds() {
    let mut kinds = std::collections::HashSet::new();
    for piles in rows(5, 3) {
        let shifted: Vec<_> = piles.iter().map(|pile| pile * pile - 4).collect();
        for lesson in [&piles, &shifted]
            .into_iter()
            .flat_map(|piles| lessons(piles, [0, 0], &[1, 0, 2]))
        {
            for report in Grading::new(&lesson).mistakes {
                check_mistake_report(&lesson, &report, &replayed(&lesson));
                kinds.insert(std::mem::discriminant(&report.cause));
            }
        }
    }
    assert_eq!(kinds.len(), 5);
}

#[test]
fn the_test_rows_catch_greedy_and_every_harmful_pitfall() {
    for game in games::all() {
        let problem = Problem::new(game.clone(), vec![1, 2]).unwrap();
        let chapter =
            PitfallsChapter::new(&Lesson::new(problem, Options::default()).unwrap()).unwrap();
        for row in &chapter.tests {
            assert_eq!(
                row.value,
                Position::new(game.about().id, &row.piles).value()
            );
        }
        assert_eq!(chapter.pitfalls[0].key, "greedy");
        for pitfall in chapter
            .pitfalls
            .iter()
            .filter(|pitfall| matches!(pitfall.effect, MutationEffect::WrongValue { .. }))
        {
            let answer = |piles: &[i64]| {
                pitfall
                    .mutation
                    .compute_value(&Problem::new(game.clone(), piles.to_vec()).unwrap())
            };
            assert!(
                chapter
                    .tests
                    .iter()
                    .any(|row| answer(&row.piles).unwrap() != row.value),
                "{}",
                pitfall.key
            );
        }
    }
}
