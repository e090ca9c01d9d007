//! The call tree as an indented list, for an upright room: a row for each call, in the order made.

use super::tree_layout::{NOTE, PLAIN, Tree};
use super::{LABEL, NAME, draw_focus, look_at, pens, value_text};
use crate::canvas::{Frame, Scene};
use crate::lesson::diagram::Card;

pub const ROW: f32 = 25.5;
/// The room for a count of folded calls, below its call.
const NOTE_ROW: f32 = 16.0;

impl Tree<'_> {
    /// If it `names_movers`, each move says whose it is.
    pub fn indented(&self, indent: f32, names_movers: bool) -> Scene {
        let mut scene = Scene::default();
        let mut tops = vec![0.0; self.cards.len()];
        let mut waiting = vec![0];
        while let Some(at) = waiting.pop() {
            tops[at] = scene.height + 1.0;
            scene.height += ROW + self.cards[at].note.as_ref().map_or(0.0, |_| NOTE_ROW);
            waiting.extend(self.children[at].iter().rev());
        }
        let name = |card: &Card| match value_text(card, self.moment) {
            value if value.is_empty() || card.outcome.is_none() => card.name.clone(),
            value => format!("{} = {value}", card.name),
        };
        let frame = |at: usize| {
            let card = self.cards[at];
            let width = NAME.width(&name(card)) + 18.0;
            Frame::new(1.0 + card.depth as f32 * indent, tops[at], width, ROW - 5.0)
        };
        for at in self.visible() {
            let (card, here) = (self.cards[at], frame(at));
            let y = here.centre().1;
            let (radius, pen) = look_at(card, self.moment);
            draw_focus(&mut scene, card, here.grown(-3.0), self.moment);
            scene.rect(here, radius.min(here.height / 2.0), pen);
            scene.text(here.centre(), name(card), NAME);
            let mut right = here.right();
            if let Some((parent, link)) = self.links[at] {
                let x = frame(parent).x + (indent / 3.0).round();
                for pen in pens(link, self.moment, PLAIN) {
                    scene.line(&[(x, frame(parent).bottom()), (x, y), (here.x, y)], pen);
                }
                let depth = self.cards[parent].depth;
                let mover = self.mover(depth).1;
                let action = match self
                    .side(depth)
                    .zip(self.lesson.as_game())
                    .filter(|_| names_movers && !link.label.is_empty())
                {
                    Some((side, lesson)) => format!("{} takes {}", lesson.player(side), link.label),
                    None => link.action.clone(),
                };
                let arithmetic = if self.moment.has_seen(link.weighed) {
                    self.arithmetic(link)
                } else {
                    ""
                };
                for (text, font) in [(&*action, mover), (arithmetic, LABEL.muted())] {
                    scene.text((right + 8.0, y), text, font.start());
                    right += 8.0 + font.width(text);
                }
            }
            let note = card.note.as_deref().unwrap_or_default();
            scene.text((here.x + indent, here.bottom() + 10.0), note, NOTE.start());
            scene.width = scene
                .width
                .max(right.max(here.x + indent + NOTE.width(note)) + 2.0);
        }
        scene
    }
}
