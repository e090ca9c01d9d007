//! The call tree: downwards while it is narrow, and left to right once that fits a screen better.
//! A link's label belongs to the column or row of the card that it leads to, so none can collide.

use petgraph::Direction::Incoming;
use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::{
    CARD_HEIGHT, LABEL, NAME, card_width, draw_card, draw_focus, halo, head_size, look_at, pens,
    tidy, value_text,
};
use crate::canvas::{Font, Frame, Ink, Pen, Point, Scene, Segment};
use crate::figure::{Moment, Room};
use crate::game::Side;
use crate::lesson::LessonRef;
use crate::lesson::diagram::{Card, Diagram, Link};

const SCREEN: Room = Room {
    width: 1210.0,
    height: 800.0,
};
pub const NOTE: Font = Font::new(12.0).muted();
const MOVER: Font = Font::new(12.0).bold();
pub const PLAIN: Pen = Pen::stroke(Ink::Muted, 1.1);
/// Between two levels: the height in which links fan out, and that of their last stretch, below the label.
const FAN_HEIGHT: f32 = 24.0;
const STEM_LENGTH: f32 = 14.0;
/// Room under a level for the count of folded calls.
const NOTE_HEIGHT: f32 = 20.0;
const ROW_HEIGHT: f32 = 35.0;
const BEND_WIDTH: f32 = 20.0;

pub(super) struct Tree<'a> {
    pub lesson: LessonRef<'a>,
    pub cards: Vec<&'a Card>,
    /// Each card's parent and the link from it.
    pub links: Vec<Option<(usize, &'a Link)>>,
    pub children: Vec<Vec<usize>>,
    levels: usize,
    first_turn: Option<usize>,
    pub moment: Moment,
    has_arithmetic: bool,
}

impl<'a> Tree<'a> {
    pub fn new(
        lesson: LessonRef<'a>,
        diagram: &'a Diagram,
        moment: Moment,
        has_arithmetic: bool,
    ) -> Self {
        let graph = &diagram.graph;
        let link = |card: NodeIndex| {
            graph
                .edges_directed(card, Incoming)
                .next()
                .map(|edge| (edge.source().index(), edge.weight()))
        };
        let mut children = vec![Vec::new(); graph.node_count()];
        graph
            .edge_references()
            .for_each(|edge| children[edge.source().index()].push(edge.target().index()));
        let levels = graph
            .node_weights()
            .map(|card| card.depth + 1)
            .max()
            .unwrap_or(1);
        Self {
            lesson,
            cards: graph.node_weights().collect(),
            links: graph.node_indices().map(link).collect(),
            children,
            levels,
            first_turn: diagram.first_turn,
            moment,
            has_arithmetic,
        }
    }

    /// Downwards, unless only left to right fits or nearly so; and how far across the root is.
    pub fn laid_out(&self, room: Room) -> (Scene, f32) {
        let room = if room.width.is_finite() { room } else { SCREEN };
        let downwards = self.downwards(room.width);
        if room.holds(&downwards.0) {
            return downwards;
        }
        std::cmp::max_by(downwards, (self.sideways(room.height), 0.0), |a, b| {
            room.scale_of(&a.0).total_cmp(&room.scale_of(&b.0))
        })
    }

    pub fn arithmetic(&self, link: &'a Link) -> &'a str {
        if self.has_arithmetic {
            &link.arithmetic
        } else {
            ""
        }
    }

    fn label_width(&self, at: usize) -> f32 {
        self.links[at].map_or(0.0, |(_, link)| {
            LABEL
                .width(self.arithmetic(link))
                .max(MOVER.width(&link.action))
        })
    }

    fn note_width(&self, at: usize) -> f32 {
        self.cards[at]
            .note
            .as_ref()
            .map_or(0.0, |note| NOTE.width(note))
    }

    /// The cards that have appeared, those on a line last so that their links lie on top.
    pub fn visible(&self) -> Vec<usize> {
        let mut visible: Vec<_> = (0..self.cards.len())
            .filter(|&at| self.moment.has_seen(self.cards[at].began))
            .collect();
        visible.sort_by_key(|&at| self.links[at].is_some_and(|(_, link)| link.marks.any()));
        visible
    }

    pub fn side(&self, depth: usize) -> Option<Side> {
        self.first_turn.map(|first| Side::after(first + depth))
    }

    pub fn mover(&self, depth: usize) -> (String, Font) {
        match self.side(depth).zip(self.lesson.as_game()) {
            Some((side, lesson)) => (
                format!("{} to move", lesson.player(side)),
                MOVER.ink(Ink::player(side)),
            ),
            None => (String::new(), MOVER),
        }
    }

    fn draw_label(&self, scene: &mut Scene, at: usize, (x, y): Point, spread: f32) {
        let Some((parent, link)) = self.links[at] else {
            return;
        };
        scene.text(
            (x, y - spread),
            &link.action,
            self.mover(self.cards[parent].depth).1,
        );
        if self.moment.has_seen(link.weighed) {
            let is_best = link.is_best && self.moment.has_seen(self.cards[parent].answered);
            scene.text(
                (x, y + spread),
                self.arithmetic(link),
                if is_best { LABEL } else { LABEL.muted() },
            );
        }
    }

    fn downwards(&self, most_width: f32) -> (Scene, f32) {
        let width = |at: usize| {
            card_width(self.cards[at])
                .max(self.label_width(at))
                .max(self.note_width(at))
                + 12.0
        };
        let sizes: Vec<_> = (0..self.cards.len()).map(width).collect();
        let (across, breadth) = tidy::layout(&self.children, &sizes, 0.5);
        // The moves have their players' colours, so the names beside the levels are the first to go.
        let gutter = Some(MOVER.widest((0..2).map(|depth| self.mover(depth).0)) + 8.0);
        let gutter = gutter.filter(|gutter| gutter + breadth <= most_width);
        let notes = if self.cards.iter().any(|card| card.note.is_some()) {
            NOTE_HEIGHT
        } else {
            0.0
        };
        let (label, spread) = if self.has_arithmetic {
            (32.0, 7.5)
        } else {
            (17.0, 0.0)
        };
        let level = |depth: usize| {
            26.0 + depth as f32 * (CARD_HEIGHT + notes + FAN_HEIGHT + label + STEM_LENGTH)
        };
        let centre = |at: usize| {
            (
                gutter.unwrap_or(0.0) + across[at],
                level(self.cards[at].depth),
            )
        };
        let mut scene = Scene::new(
            gutter.unwrap_or(0.0) + breadth,
            level(self.levels - 1) + CARD_HEIGHT / 2.0 + notes + 6.0,
        );
        for depth in (0..self.levels).filter(|_| gutter.is_some()) {
            let (mover, font) = self.mover(depth);
            scene.text((0.0, level(depth)), mover, font.start());
        }
        for at in self.visible() {
            let card = self.cards[at];
            let (x, y) = centre(at);
            if let Some((parent, link)) = self.links[at] {
                let above = self.cards[parent];
                let clear = above.note.as_ref().map_or(margin(above), |_| NOTE_HEIGHT);
                let from = (
                    centre(parent).0,
                    centre(parent).1 + CARD_HEIGHT / 2.0 + clear,
                );
                let fanned = y - CARD_HEIGHT / 2.0 - STEM_LENGTH - label;
                let top = y - CARD_HEIGHT / 2.0 - halo(card, self.moment);
                let middle = fanned - FAN_HEIGHT / 2.0;
                let pens = pens(link, self.moment, PLAIN);
                let head = head_size(&pens);
                let segments = [
                    Segment::Curve((from.0, middle), (x, middle), (x, fanned)),
                    Segment::Line((x, y - CARD_HEIGHT / 2.0 - margin(card) - head * 0.7)),
                ];
                pens.iter()
                    .for_each(|&pen| scene.path(from, segments.into(), pen));
                scene.arrowhead(
                    (x, fanned),
                    (x, top),
                    head,
                    pens[pens.len() - 1].stroke.unwrap_or(Ink::Line),
                );
                if card.outcome.is_some() {
                    // The line is masked only behind text. A model's link may lack either line of its label.
                    let is_weighed =
                        !self.arithmetic(link).is_empty() && self.moment.has_seen(link.weighed);
                    let mask_end = if is_weighed { label } else { 17.0 };
                    let mask_start = match (link.action.is_empty(), is_weighed) {
                        (false, _) => 0.0,
                        (true, true) => label - 17.0,
                        (true, false) => mask_end,
                    };
                    if mask_start < mask_end {
                        let mask =
                            Frame::new(x - 5.0, fanned + mask_start, 10.0, mask_end - mask_start);
                        scene.rect(mask, 0.0, Pen::fill(Ink::Paper));
                    }
                    self.draw_label(&mut scene, at, (x, fanned + label / 2.0), spread);
                }
            }
            let frame = Frame::around((x, y), card_width(card), CARD_HEIGHT);
            draw_focus(&mut scene, card, frame, self.moment);
            draw_card(&mut scene, card, frame, self.moment);
            scene.text(
                (x, y + CARD_HEIGHT / 2.0 + 12.0),
                card.note.clone().unwrap_or_default(),
                NOTE,
            );
        }
        (scene, centre(0).0)
    }

    fn sideways(&self, most_height: f32) -> Scene {
        let inline = |card: &Card, value: String| match card.outcome {
            Some(_) => format!("{} = {value}", card.name),
            None => card.name.clone(),
        };
        let size = |at: usize| {
            if self.cards[at].note.is_some() {
                ROW_HEIGHT + 16.0
            } else {
                ROW_HEIGHT
            }
        };
        let (across, breadth) = tidy::layout(
            &self.children,
            &(0..self.cards.len()).map(size).collect::<Vec<_>>(),
            0.0,
        );
        // Rows spread out where there is room.
        let spread = ((most_height - 26.0) / breadth).clamp(1.0, 1.5);
        let across: Vec<_> = across
            .into_iter()
            .map(|position| position * spread)
            .collect();
        // For each depth, the width of its labels and of its cards.
        let mut widths = vec![(0.0f32, 0.0f32); self.levels];
        for (at, card) in self.cards.iter().enumerate() {
            let text = NAME.width(&inline(card, card.value.clone())) + 10.0;
            let level = &mut widths[card.depth];
            *level = (
                level.0.max(self.label_width(at)),
                level.1.max(text).max(self.note_width(at)),
            );
        }
        let mut scene = Scene::new(6.0 - BEND_WIDTH - STEM_LENGTH, breadth * spread + 24.0);
        let mut lefts = Vec::new();
        for (depth, &(label, card)) in widths.iter().enumerate() {
            let (mover, font) = self.mover(depth);
            let left = scene.width + BEND_WIDTH + label + STEM_LENGTH;
            scene.width = left + card.max(font.width(&mover) - 4.0);
            scene.text((left, 8.0), mover, font.start());
            lefts.push(left);
        }
        scene.width += 6.0;
        let frame = |at: usize| {
            let depth = self.cards[at].depth;
            Frame::new(
                lefts[depth],
                21.0 + across[at] - 12.5,
                widths[depth].1,
                25.0,
            )
        };
        for at in self.visible() {
            let card = self.cards[at];
            let here = frame(at);
            let y = here.centre().1;
            if let Some((parent, link)) = self.links[at] {
                let tip = here.x - halo(card, self.moment);
                let from = (
                    frame(parent).right() + margin(self.cards[parent]),
                    frame(parent).centre().1,
                );
                let label = widths[card.depth].0;
                let bend = here.x - label - STEM_LENGTH;
                let middle = (from.0 + bend) / 2.0;
                let pens = pens(link, self.moment, PLAIN);
                let head = head_size(&pens);
                scene.arrowhead(
                    (bend, y),
                    (tip, y),
                    head,
                    pens[pens.len() - 1].stroke.unwrap_or(Ink::Line),
                );
                for pen in pens {
                    scene.path(
                        from,
                        vec![
                            Segment::Curve((middle, from.1), (middle, y), (bend, y)),
                            Segment::Line((here.x - margin(card) - head * 0.7, y)),
                        ],
                        pen,
                    );
                }
                self.draw_label(
                    &mut scene,
                    at,
                    (here.x - label / 2.0 - STEM_LENGTH, y),
                    10.5,
                );
            }
            let (radius, pen) = look_at(card, self.moment);
            draw_focus(&mut scene, card, here, self.moment);
            scene.rect(here, radius.min(here.height / 2.0), pen);
            scene.text(
                here.centre(),
                inline(card, value_text(card, self.moment)),
                NAME,
            );
            scene.text(
                (here.centre().0, y + 21.0),
                card.note.clone().unwrap_or_default(),
                NOTE,
            );
        }
        scene
    }
}

/// What a link's line keeps clear of at a card. Only its head makes way for a ring that comes and goes, so
/// that a frame of an animation redraws little.
fn margin(card: &Card) -> f32 {
    halo(card, Moment::default())
}
