//! The call tree and the state graph: what they have in common.

mod dot;
mod graph;
mod graph_labels;
mod graph_layout;
mod graph_routes;
mod tidy;
mod tree;
mod tree_layout;
mod tree_list;

pub use dot::dot;
pub(crate) use graph::graph;
pub(crate) use tree::{bare_tree, exercise, one_call, routes, solution, tree};

use super::{Drawing, Key, Moment, OPTIMAL, PLAYED};
use crate::canvas::{Font, Frame, Ink, Pen, Scene};
use crate::lesson::LessonRef;
use crate::lesson::diagram::{Card, Diagram, Link};
use crate::trace::Outcome;
use crate::words::counted;

const NAME: Font = Font::new(12.5);
const VALUE: Font = Font::new(15.0).bold();
const LABEL: Font = Font::new(12.0);
const BOTH: [Pen; 2] = [
    Pen {
        width: 7.0,
        ..PLAYED
    },
    OPTIMAL,
];
const CARD_HEIGHT: f32 = 42.0;

/// The corner radius and the pen of a card. The three differ in shape, line and fill.
pub(crate) fn look(outcome: Option<Outcome>) -> (f32, Pen) {
    match outcome {
        Some(Outcome::Expanded) => (7.0, Pen::stroke(Ink::Text, 1.3).filled(Ink::Paper)),
        Some(Outcome::BaseCase) => (0.0, Pen::stroke(Ink::Line, 1.0).filled(Ink::Wash)),
        Some(Outcome::MemoHit) => (
            21.0,
            Pen::stroke(Ink::Hit, 1.4).dashed(4.0).filled(Ink::HitWash),
        ),
        None => (7.0, Pen::stroke(Ink::Line, 1.0).dashed(2.0)),
    }
}

fn card_width(card: &Card) -> f32 {
    let padding = if card.outcome == Some(Outcome::MemoHit) {
        22.0
    } else {
        12.0
    };
    NAME.width(&card.name).max(VALUE.width(&card.value)) + padding
}

/// A card with its name above its value.
fn draw_card(scene: &mut Scene, card: &Card, frame: Frame, moment: Moment) {
    let (radius, pen) = look_at(card, moment);
    let (x, y) = frame.centre();
    scene.rect(frame, radius, pen);
    if card.outcome.is_none() {
        return scene.text((x, y), &card.name, NAME.muted());
    }
    scene.text((x, y - 9.5), &card.name, NAME);
    scene.text((x, y + 9.0), value_text(card, moment), VALUE);
}

/// How far the ring around the card that the solver is at stands out; 0 for any other card.
fn halo(card: &Card, moment: Moment) -> f32 {
    let has_ring = (card.is_marked || moment.focus == Some(card.began)) && card.outcome.is_some();
    if has_ring { 5.0 } else { 0.0 }
}

fn draw_focus(scene: &mut Scene, card: &Card, frame: Frame, moment: Moment) {
    if halo(card, moment) > 0.0 {
        let radius = look_at(card, moment).0 + 4.0;
        scene.rect(frame.grown(4.0), radius, Pen::stroke(Ink::Text, 2.5));
    }
}

fn value_text(card: &Card, moment: Moment) -> String {
    match moment.has_seen(card.answered) {
        true => card.value.clone(),
        false if moment.is_blank => String::new(),
        false => "?".to_owned(),
    }
}

/// Until a call is answered, nothing gives away how it will be.
fn look_at(card: &Card, moment: Moment) -> (f32, Pen) {
    look(card.outcome.map(|outcome| {
        if moment.has_seen(card.answered) {
            outcome
        } else {
            Outcome::Expanded
        }
    }))
}

/// The pens of a link, from the bottom up. Lines of play are marked only once the run is over.
fn pens(link: &Link, moment: Moment, plain: Pen) -> Vec<Pen> {
    match (
        link.marks.optimal && moment.is_final(),
        link.marks.played && moment.is_final(),
    ) {
        (true, true) => BOTH.into(),
        (true, false) => vec![OPTIMAL],
        (false, true) => vec![PLAYED],
        (false, false) => vec![plain],
    }
}

/// The size of the head of an arrow in these pens.
fn head_size(pens: &[Pen]) -> f32 {
    6.0 + 1.6 * pens[pens.len() - 1].width
}

/// The legend's entries and the notes that both figures need.
fn explain(drawing: &mut Drawing, lesson: LessonRef, diagram: &Diagram, noun: &str) {
    let terms = lesson.get_terms();
    let kinds = [
        (Outcome::Expanded, terms.expansion),
        (Outcome::BaseCase, "base case"),
        (Outcome::MemoHit, "memo hit"),
    ];
    for (outcome, meaning) in kinds {
        if diagram
            .graph
            .node_weights()
            .any(|card| card.outcome == Some(outcome))
        {
            let (radius, pen) = look(Some(outcome));
            drawing.key(
                Key::Box(if radius == 7.0 { 3.0 } else { radius }, pen),
                meaning,
            );
        }
    }
    if diagram.graph.edge_weights().any(|link| link.marks.optimal) {
        drawing.key(Key::Line(OPTIMAL), terms.solution);
    }
    if let Some(lesson) = lesson
        .as_game()
        .filter(|_| diagram.graph.edge_weights().any(|link| link.marks.played))
    {
        drawing.key(Key::Line(PLAYED), lesson.options().contest.description());
    }
    if diagram
        .graph
        .edge_weights()
        .any(|link| link.marks.optimal && link.marks.played)
    {
        drawing.key(Key::Lines(BOTH), "both");
    }
    drawing.notes.extend(fold_note(lesson, diagram, noun));
}

fn fold_note(lesson: LessonRef, diagram: &Diagram, noun: &str) -> Option<String> {
    let terms = lesson.get_terms();
    let shown = if diagram.is_folded && lesson.has_solution() {
        format!(
            "the start of the {} and the {}s beside it",
            terms.solution, terms.action
        )
    } else {
        format!("the first {}s", terms.action)
    };
    let cards = (diagram.hidden > 0).then(|| {
        format!(
            "This shows {shown}; {} folded.",
            counted(diagram.hidden, noun)
        )
    });
    let links = (diagram.hidden_links > 0).then(|| {
        format!(
            "It leaves out {} between the states drawn.",
            counted(diagram.hidden_links, terms.link)
        )
    });
    cards
        .into_iter()
        .chain(links)
        .reduce(|first, second| format!("{first} {second}"))
}
