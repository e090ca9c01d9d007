//! A strategy of your own, graded, broken and surveyed like the built-in ones.
//!
//! `cargo run --example custom_strategy`

use std::sync::Arc;

use stonetrace::analysis::{Contest, Failure, Position, Search, Strategy, Survey};
use stonetrace::games;

/// Leave the opponent as few replies as possible, and among such moves gain the most.
struct Smother;

impl Strategy for Smother {
    fn name(&self) -> String {
        "smother".into()
    }

    fn habit(&self) -> String {
        "leaves the fewest replies".into()
    }

    fn choose(&self, position: &mut Position) -> stonetrace::Result<usize> {
        let problem = position.problem;
        position.best_by(|_, step| {
            Ok((
                std::cmp::Reverse(problem.move_count(step.next)),
                problem.gain(step),
            ))
        })
    }
}

fn main() -> stonetrace::Result<()> {
    let game = games::find(None, None, None)?;
    let contest = Contest {
        strategy: Arc::new(Smother),
        ..Contest::default()
    };
    if let Some(piles) = Search::new(Failure::Flipped, 9).run(&game, &contest)? {
        println!("It first throws away a win on {piles:?}.");
    }
    let survey = Survey {
        lengths: 5..=5,
        max_stones: 9,
        sampling: None,
    };
    for tally in survey.run(&game, &[contest, Contest::default()], |_| ())? {
        println!(
            "{} falls short in {} of {} games.",
            tally.strategy, tally.suboptimal, tally.games
        );
    }
    Ok(())
}
