//! Stone Game VII, which stonetrace does not ship: remove the left or the right pile, and score
//! the piles that remain.
//!
//! `cargo run --example custom_game -- DIR` writes its report and slides.

use std::ops::Range;
use std::sync::Arc;

use stonetrace::analysis::{Contest, Failure, Search};
use stonetrace::document::{self, Deck, Look, Output};
use stonetrace::game::{About, Axis, Game, Move, MoveName, Problem, Row, Scoring, State};
use stonetrace::host::Folder;
use stonetrace::lesson::{Extent, Lesson, Options};

struct StoneGame7;

const PROSE: &str = "## rules
{{ first }} and {{ second }} take turns removing the left or the right pile. A move scores all the stones that remain.
## base_case
removing the last pile scores nothing";

impl Game for StoneGame7 {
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
        let about = About::new("stone-game-7", "Stone Game VII", Scoring::Points, &axes);
        About {
            first_axis_down: true,
            prose: PROSE,
            ..about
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
        let (pile, next) = if choice == 0 {
            (i, State(i + 1, j))
        } else {
            (j, State(i, j - 1))
        };
        Move {
            taken: pile..pile + 1,
            next,
        }
    }
    fn gain(&self, row: &Row, step: &Move) -> i64 {
        row.sum(self.remaining(row.len(), step.next))
    }
    fn is_base_case(&self, _: usize, State(i, j): State) -> bool {
        i >= j
    }
    fn base_value(&self, _: &Row, _: State) -> i64 {
        0
    }
    fn table_order(&self, n: usize) -> Box<dyn Iterator<Item = State>> {
        Box::new(
            (0..n)
                .rev()
                .flat_map(move |i| (i..n).map(move |j| State(i, j))),
        )
    }
    fn move_name(&self, choice: usize) -> MoveName {
        MoveName::end(choice)
    }
}

fn main() -> stonetrace::Result<()> {
    let (game, look): (Arc<dyn Game>, _) = (Arc::new(StoneGame7), Look::default());
    let lesson = Lesson::new(
        Problem::new(game.clone(), vec![7, 90, 5, 1, 100, 10, 10, 2])?,
        Options::default(),
    )?;
    println!(
        "Perfect play leads by {}.",
        lesson.comparison().optimal.margin()
    );
    let smallest = Search::new(Failure::Suboptimal, 9).run(&game, &Contest::default())?;
    println!("Greedy first fails on {:?}.", smallest.unwrap_or_default());

    let mut files = document::report(&lesson, Extent::default(), &look)?;
    files.push(Output::new("slides.html", || {
        Deck::new(&lesson, None, Default::default(), &look)?.html()
    }));
    let folder = std::env::args().nth(1).unwrap_or("report".into());
    Folder {
        path: folder.as_ref(),
        job: "example",
        force: false,
    }
    .write(files, || ())
}
