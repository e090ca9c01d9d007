//! The whole row, with who gets each pile.

use super::piles::{Bracket, Holding, stacks};
use super::{Drawing, Key, Room};
use crate::analysis::ParityPartition;
use crate::canvas::Ink;
use crate::game::Side;
use crate::lesson::Lesson;
use crate::words::{amount, counted, number, row};

/// The room to leave for a legend and a note.
const FOOT: f32 = 30.0;

fn drawing(
    lesson: &Lesson,
    title: &str,
    look: impl Fn(usize) -> Holding,
    brackets: &[Bracket],
    room: Room,
) -> Drawing {
    let piles = lesson.problem().piles();
    let (body, hidden) = stacks(piles, look, brackets, room.less(0.0, FOOT));
    let mut drawing = Drawing::new(
        format!("{}: {title}", lesson.title()),
        body,
        format!("The piles {}.", row(piles)),
    );
    drawing.notes.extend(
        (hidden > 0).then(|| format!("For room, {} are not drawn.", counted(hidden, "pile"))),
    );
    drawing
}

/// The piles before anyone has moved.
pub(crate) fn untouched(lesson: &Lesson, room: Room) -> Drawing {
    drawing(lesson, "the piles", |_| Holding::Free, &[], room)
}

/// The piles as perfect play shares them out.
pub(crate) fn board(lesson: &Lesson, room: Room) -> Drawing {
    let problem = lesson.problem();
    let line = &lesson.comparison().optimal;
    let mut looks = vec![Holding::Free; problem.piles().len()];
    let mut brackets = Vec::new();
    for (at, turn) in line.turns.iter().enumerate() {
        looks[turn.step.taken.clone()].fill(Holding::Taken(turn.mover));
        let labels = vec![
            format!("{}. {}", at + 1, lesson.player(turn.mover)),
            format!("{}.", at + 1),
            (at + 1).to_string(),
        ];
        brackets.push(Bracket {
            piles: turn.step.taken.clone(),
            labels,
            ink: Ink::player(turn.mover),
        });
    }
    let mut drawing = drawing(
        lesson,
        "perfect play",
        |pile| looks[pile],
        &brackets,
        room.less(0.0, 2.0 * FOOT),
    );
    for (side, total) in Side::BOTH.into_iter().zip(line.totals()) {
        let share = format!(
            "{}: {}",
            lesson.player(side),
            amount(total, problem.about().scoring.unit())
        );
        drawing.body.description += &format!(" {share}.");
        drawing.key(Key::Box(3.0, Holding::Taken(side).pen()), share);
    }
    drawing.notes.insert(
        0,
        "Piles are counted from 0; the brackets number the moves.".into(),
    );
    drawing
}

/// The piles in two groups, of which the first player can make sure of either.
pub(crate) fn split(lesson: &Lesson, split: &ParityPartition, room: Room) -> Drawing {
    let holding = |group: usize| {
        Holding::Taken(if group == split.chosen {
            Side::First
        } else {
            Side::Second
        })
    };
    let mut drawing = drawing(
        lesson,
        &split.names.join(" and "),
        |pile| holding((split.group_of)(pile)),
        &[],
        room.less(0.0, 2.0 * FOOT),
    );
    for (group, name) in split.names.into_iter().enumerate() {
        drawing.key(
            Key::Box(3.0, holding(group).pen()),
            format!("{name}: {}", number(split.sums[group])),
        );
    }
    drawing
}
