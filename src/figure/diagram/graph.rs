//! The state graph.

use super::graph_layout::{Layout, MOST_UPRIGHT, arrangement, lay_out};
use super::graph_routes::{Arrangement, clearance};
use super::{draw_card, draw_focus, explain, graph_labels, head_size, pens};
use crate::Result;
use crate::canvas::{Ink, Pen};
use crate::figure::{Drawing, Key, Moment, Room};
use crate::lesson::diagram::{Diagram, Fold};
use crate::lesson::{Extent, LessonRef};
use crate::words::counted;

/// The pens of a best move and of a worse one. In a dense graph they are paler, so that its lines of play show.
const SPARSE: [Pen; 2] = [Pen::stroke(Ink::Text, 1.6), Pen::stroke(Ink::Muted, 1.1)];
const DENSE: [Pen; 2] = [Pen::stroke(Ink::Muted, 1.4), Pen::stroke(Ink::Line, 1.1)];

pub(crate) fn graph(
    lesson: LessonRef,
    extent: Extent,
    moment: Moment,
    room: Room,
) -> Result<Drawing> {
    // A table of states is too wide for a narrow room, unless the user has asked for it.
    let is_table =
        lesson.get_layout().rows.is_some() && lesson.trace()?.stats.states > MOST_UPRIGHT;
    let is_skipped = room.is_narrow() && extent.is_free() && is_table;
    let folds = Fold::narrowing(extent).skip(usize::from(is_skipped));
    room.first_fit(folds, |fold| {
        Ok(drawing(lesson, lesson.graph(fold)?, moment, room))
    })
}

fn drawing(lesson: LessonRef, mut diagram: Diagram, moment: Moment, room: Room) -> Drawing {
    let arrangement = arrangement(lesson, &diagram, room);
    if arrangement == Arrangement::Layers {
        diagram.thin_out();
    } else {
        // Each has an arch of its own, like any other link.
        diagram
            .graph
            .edge_weights_mut()
            .for_each(|link| link.is_aside = false);
    }
    let (diagram, graph) = (&diagram, &diagram.graph);
    let Layout {
        mut scene,
        page,
        frames,
        routes,
    } = lay_out(lesson, diagram, arrangement, room);
    let mut obstacles = clearance(&frames);
    // Below the links, so that it hides no arrowhead.
    graph
        .node_weights()
        .zip(&frames)
        .for_each(|(card, &frame)| draw_focus(&mut scene, card, frame, moment));
    let mut links: Vec<_> = graph.edge_weights().zip(routes).collect();
    let [best, worse] = if links.len() > graph_labels::LABEL_ALL_UP_TO {
        DENSE
    } else {
        SPARSE
    };
    links.sort_by_key(|(link, _)| (link.marks.optimal, link.marks.played, link.is_best));
    for (link, route) in &links {
        obstacles.add(route.head(head_size(&pens(link, Moment::default(), best))));
        if moment.has_seen(link.tried) {
            let pens = pens(
                link,
                moment,
                if link.is_best && moment.is_final() {
                    best
                } else {
                    worse
                },
            );
            scene.arrow(route, &pens, head_size(&pens));
        }
    }
    let labels = graph_labels::place(&links, arrangement, obstacles, page);
    for ((link, _), label) in links.iter().zip(&labels) {
        if let Some(label) = label.as_ref().filter(|_| moment.has_seen(link.weighed)) {
            label.draw(&mut scene, link, moment);
        }
    }
    let unlabelled = (links.iter().zip(&labels))
        .filter(|((link, _), label)| {
            !link.arithmetic.is_empty() && !label.as_ref().is_some_and(|label| label.has_arithmetic)
        })
        .count();
    for (card, &frame) in graph
        .node_weights()
        .zip(&frames)
        .filter(|(card, _)| moment.has_seen(card.began))
    {
        draw_card(&mut scene, card, frame, moment);
    }
    let terms = lesson.get_terms();
    let description = format!(
        "A graph of {} joined by {}.",
        counted(graph.node_count(), "state"),
        counted(links.len(), terms.link)
    );
    let mut drawing = Drawing::new(
        format!("{}: the state graph", lesson.title()),
        scene,
        description,
    );
    drawing.focus = frames[0].centre().0;
    explain(&mut drawing, lesson, diagram, "state");
    for (is_best, pen, meaning) in [
        (true, best, format!("best {} from its state", terms.action)),
        (
            false,
            worse,
            format!(
                "{}{}",
                if links.iter().any(|(link, _)| link.is_best) {
                    "other "
                } else {
                    ""
                },
                terms.action
            ),
        ),
    ] {
        if links
            .iter()
            .any(|(link, _)| link.is_best == is_best && !link.marks.any())
        {
            drawing.key(Key::Line(pen), meaning);
        }
    }
    if unlabelled > 0 {
        drawing.notes.push(format!(
            "For room, the arithmetic of {} is left out.",
            counted(unlabelled, terms.action)
        ));
    }
    drawing
}
