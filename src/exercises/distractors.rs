//! The wrong options for the first player's total. Each is the result of a real mistake.

use std::sync::Arc;

use serde::Serialize;

use crate::Result;
use crate::analysis::{BuiltinStrategy, Contest, Position, Strategy, parse_strategy};
use crate::game::{Problem, Scoring, Side};
use crate::lesson::Lesson;
use crate::solve::Oracle;

const DISTRACTOR_COUNT: usize = 4;

#[derive(Serialize)]
pub(crate) struct Distractor {
    pub total: i64,
    #[serde(flatten)]
    source: DistractorSource,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum DistractorSource {
    Strategy,
    /// Perfect play under the misread rules with this key.
    Misreading {
        key: &'static str,
    },
    BothGreedy,
    GreedyOpponent,
    HelpfulOpponent,
    /// The sum of this many of the largest piles.
    LargestPiles {
        count: usize,
    },
    AllPiles,
    OpponentsTotal,
    Lead,
    /// Perfect play, except at the move with this number, counted from 1.
    Deviation {
        mover: Side,
        number: usize,
        move_name: String,
    },
}

/// Returns totals below and above the correct one. How many are below depends on a hash of the piles, so that the
/// correct option's rank is no clue.
pub(super) fn select_distractors(lesson: &Lesson) -> Result<Vec<Distractor>> {
    let correct = lesson.comparison().optimal.totals()[0];
    let (mut lower, mut higher): (Vec<Distractor>, Vec<Distractor>) = (Vec::new(), Vec::new());
    for candidate in list_candidates(lesson)?
        .into_iter()
        .filter(|candidate| candidate.total != correct)
    {
        let group = if candidate.total < correct {
            &mut lower
        } else {
            &mut higher
        };
        if group.iter().all(|earlier| earlier.total != candidate.total) {
            group.push(candidate);
        }
    }
    let hash = twox_hash::XxHash3_64::oneshot(
        crate::words::typed(lesson.problem().piles(), " ").as_bytes(),
    );
    // At least one is lower, because the strategy's own total is always offered.
    let preferred_lower_count = 1 + (hash % DISTRACTOR_COUNT as u64) as usize;
    higher.truncate(DISTRACTOR_COUNT - preferred_lower_count.min(lower.len()));
    // A shortage of higher totals is made up only as far as is needed for three options.
    lower.truncate(preferred_lower_count.max(2usize.saturating_sub(higher.len())));
    lower.extend(higher);
    Ok(lower)
}

/// The most instructive mistakes come first.
fn list_candidates(lesson: &Lesson) -> Result<Vec<Distractor>> {
    let problem = lesson.problem();
    let optimal = &lesson.comparison().optimal;
    let play =
        |problem: &Problem, strategy: Arc<dyn Strategy>, opponent: Arc<dyn Strategy>, moves| {
            let line = Contest {
                strategy,
                opponent,
                moves,
            }
            .play(&mut Oracle::new(problem));
            line.map(|line| line.totals()[0])
        };
    let [perfect, greedy] = [BuiltinStrategy::Optimal, BuiltinStrategy::MostStones].map(Arc::new);
    let best_reply = parse_strategy("best-reply")?;
    let mut totals = vec![(
        lesson.comparison().played.totals()[0],
        DistractorSource::Strategy,
    )];
    for (key, game) in problem.game().misreadings() {
        let misread = Problem::new(game, problem.piles().to_vec())?;
        totals.push((
            play(&misread, perfect.clone(), perfect.clone(), Vec::new())?,
            DistractorSource::Misreading { key },
        ));
    }
    totals.extend([
        (
            play(problem, greedy.clone(), greedy.clone(), Vec::new())?,
            DistractorSource::BothGreedy,
        ),
        (
            play(problem, best_reply.clone(), greedy, Vec::new())?,
            DistractorSource::GreedyOpponent,
        ),
        (optimal.totals()[1], DistractorSource::OpponentsTotal),
    ]);
    let labels = optimal.labels(problem);
    for (index, turn) in optimal.turns.iter().enumerate() {
        for choice in 0..problem.move_count(turn.state) {
            let name = problem.move_name(choice);
            let moves = [&labels[..index], &[name.label]].concat();
            let source = DistractorSource::Deviation {
                mover: turn.mover,
                number: index + 1,
                move_name: name.object,
            };
            let total = play(problem, perfect.clone(), perfect.clone(), moves)?;
            // In a game of points, a tied move can change the total.
            if !turn.ties.contains(&choice) {
                totals.push((total, source));
            }
        }
    }
    totals.extend([
        (
            play(problem, best_reply, Arc::new(WorstMove), Vec::new())?,
            DistractorSource::HelpfulOpponent,
        ),
        (optimal.margin(), DistractorSource::Lead),
    ]);
    let mut descending = problem.piles().to_vec();
    descending.sort_unstable_by(|a, b| b.cmp(a));
    let count = optimal
        .turns_of(Side::First)
        .map(|(_, turn)| turn.step.taken.len())
        .sum();
    if problem.about().scoring != Scoring::Points {
        totals.extend([
            (
                descending[..count].iter().sum(),
                DistractorSource::LargestPiles { count },
            ),
            (descending.iter().sum(), DistractorSource::AllPiles),
        ]);
    }
    Ok(totals
        .into_iter()
        .map(|(total, source)| Distractor { total, source })
        .collect())
}

/// The opponent that a program assumes if it takes a maximum where it should take a minimum.
struct WorstMove;

impl Strategy for WorstMove {
    fn name(&self) -> String {
        "worst-move".into()
    }

    fn habit(&self) -> String {
        "makes a worst move".into()
    }

    fn choose(&self, position: &mut Position) -> Result<usize> {
        let worst = position
            .oracle
            .candidates(position.state)
            .min_by_key(|candidate| candidate.value);
        Ok(worst.map_or(0, |candidate| candidate.choice))
    }
}
