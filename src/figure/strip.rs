//! The row of piles in one low line, which leaves out what does not fit.

use std::collections::BTreeSet;
use std::ops::Range;

use super::piles::{Bars, Holding};
use crate::canvas::{Font, Frame, Scene};
use crate::game::{Problem, State};
use crate::words::{grouped, number};

const SIZE: Font = Font::new(13.0);
const MORE: Font = Font::new(12.0);
/// The room for the dots where piles are left out.
const DOTS: f32 = 16.0;
const HEIGHT: f32 = 34.0;

/// The piles to keep in sight when a move takes `taken`, the most telling first.
pub(super) fn landmarks(problem: &Problem, state: State, taken: &Range<usize>) -> Vec<usize> {
    let front = problem.remaining(state).start;
    let last_move = problem
        .move_count(state)
        .checked_sub(1)
        .map(|choice| problem.play(state, choice).taken.start);
    let own = taken
        .clone()
        .next()
        .into_iter()
        .chain(taken.clone().next_back());
    own.chain([front])
        .chain(last_move)
        .chain((!taken.is_empty()).then_some(taken.end))
        .collect()
}

/// Who has each pile, on one board.
pub(super) type Holdings<'a> = &'a dyn Fn(usize) -> Holding;

/// The same piles in the same places, on any number of boards.
pub(super) struct Strip<'a> {
    piles: &'a [i64],
    boards: &'a [Holdings<'a>],
    pitch: f32,
    kept: BTreeSet<usize>,
}

impl<'a> Strip<'a> {
    /// It keeps as many piles as fit in `width`, of those nearest to the landmarks.
    pub fn new(
        piles: &'a [i64],
        boards: &'a [Holdings<'a>],
        landmarks: &[usize],
        width: f32,
    ) -> Self {
        let ends = [piles.iter().min(), piles.iter().max()].map(|pile| number(*pile.unwrap_or(&0)));
        let pitch = (SIZE.bold().widest(ends) + 8.0)
            .max((width / piles.len() as f32).clamp(26.0, 36.0))
            .floor();
        let mut strip = Self {
            piles,
            boards,
            pitch,
            kept: BTreeSet::new(),
        };
        if pitch * piles.len() as f32 <= width {
            strip.kept.extend(0..piles.len());
            return strip;
        }
        let around = |away: usize| {
            landmarks
                .iter()
                .flat_map(move |&at| [at + away, at.wrapping_sub(away)])
        };
        for at in (0..=piles.len())
            .flat_map(around)
            .filter(|&at| at < piles.len())
        {
            if strip.kept.insert(at) && strip.kept.len() > 1 && strip.width() > width {
                strip.kept.remove(&at);
                break;
            }
        }
        // A count that stands for one pile may take more room than the pile.
        for gap in Vec::from_iter(strip.gaps().filter(|gap| gap.len() == 1)) {
            if strip.kept.insert(gap.start) && strip.width() > width {
                strip.kept.remove(&gap.start);
            }
        }
        strip
    }

    fn width(&self) -> f32 {
        self.pitch * self.kept.len() as f32
            + self
                .gaps()
                .flat_map(|gap| self.gap_widths(&gap))
                .sum::<f32>()
    }

    /// The piles that are left out before each kept one, and after the last.
    fn gaps(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].into_iter().chain(self.kept.iter().map(|at| at + 1));
        starts
            .zip(self.kept.iter().copied().chain([self.piles.len()]))
            .map(|(start, end)| start..end)
    }

    /// Piles that are taken or within reach are counted, so that the picture adds up. These are the ones at
    /// the start of a gap that look alike.
    fn counted(&self, gap: &Range<usize>) -> usize {
        let looks = |pile: usize| self.boards.iter().map(move |board| board(pile));
        let is_told = |look| !matches!(look, Holding::Free | Holding::Gone);
        let run = gap
            .clone()
            .take_while(|&pile| looks(pile).any(is_told) && looks(pile).eq(looks(gap.start)));
        run.count()
    }

    /// The room for a gap's count, and for the dots that stand for the rest of it.
    fn gap_widths(&self, gap: &Range<usize>) -> [f32; 2] {
        let count = self.counted(gap);
        [
            if count > 0 {
                MORE.width(&more(count)) + 8.0
            } else {
                0.0
            },
            if count < gap.len() { DOTS } else { 0.0 },
        ]
    }

    pub fn draw(&self, board: usize) -> Scene {
        let holding = self.boards[board];
        let bars = Bars::new(self.piles, HEIGHT - 20.0);
        let ground = HEIGHT - 1.0 - bars.below();
        let mut scene = Scene::new(0.0, HEIGHT);
        for gap in self.gaps() {
            let [width, dots] = self.gap_widths(&gap);
            if width > 0.0 {
                let look = holding(gap.start);
                let bar = Frame::new(scene.width + 2.0, ground - 4.0, width - 4.0, 4.0);
                scene.rect(bar, 2.0, look.pen());
                let count = more(self.counted(&gap));
                scene.text((bar.centre().0, ground - 13.5), count, MORE.ink(look.ink()));
            }
            if dots > 0.0 {
                scene.text(
                    (scene.width + width + dots / 2.0, ground - 8.0),
                    "…",
                    MORE.muted(),
                );
            }
            scene.width += width + dots;
            let Some(&pile) = self.piles.get(gap.end) else {
                break;
            };
            let look = holding(gap.end);
            let x = scene.width + self.pitch / 2.0;
            bars.draw(&mut scene, pile, (x, ground), self.pitch - 5.0, look);
            let is_bold = matches!(look, Holding::Taken(_));
            scene.text(
                (x, (ground - bars.above(pile) - 9.5).round()),
                number(pile),
                Font {
                    is_bold,
                    ..SIZE.ink(look.ink())
                },
            );
            scene.width += self.pitch;
        }
        scene
    }
}

fn more(count: usize) -> String {
    format!("{} more", grouped(count as u64))
}
