//! What a pile looks like, and the whole row at full size.

use std::ops::Range;

use super::Room;
use crate::canvas::{Font, Frame, Ink, Pen, Point, Scene};
use crate::game::Side;
use crate::words::number;

const SIZE: Font = Font::new(15.0).bold();
const SMALL: Font = Font::new(12.0);
const WIDEST: f32 = 900.0;
const MOST_ROWS: usize = 7;
const ROW_GAP: f32 = 8.0;
/// The room for the dots where rows are left out.
const DOTS: f32 = 20.0;
/// Even an empty pile is this tall, to show who has it.
const LEAST_BAR: f32 = 4.0;

/// Who has a pile. The first player's are solid and the second's outlined, so that print tells them apart.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holding {
    Free,
    Gone,
    Taken(Side),
    /// Within this player's reach.
    Reach(Side),
}

impl Holding {
    pub fn pen(self) -> Pen {
        match self {
            Self::Free => Pen::stroke(Ink::Muted, 1.0).filled(Ink::Wash),
            Self::Gone => Pen::stroke(Ink::Line, 1.0).dashed(2.0),
            Self::Taken(Side::First) => Pen::stroke(Ink::First, 1.0).filled(Ink::First),
            Self::Taken(Side::Second) => Pen::stroke(Ink::Second, 2.0).filled(Ink::SecondWash),
            Self::Reach(side) => Pen::stroke(Ink::player(side), 2.0).dashed(4.0),
        }
    }

    /// The ink of its number.
    pub fn ink(self) -> Ink {
        match self {
            Self::Free => Ink::Text,
            Self::Gone => Ink::Muted,
            Self::Taken(side) | Self::Reach(side) => Ink::player(side),
        }
    }
}

/// Every pile is a bar under its number. A negative one hangs below the ground.
pub(super) struct Bars {
    unit: f32,
    least: i64,
    most: i64,
}

impl Bars {
    /// For bars that span at most `height` between them.
    pub fn new(piles: &[i64], height: f32) -> Self {
        let least = piles.iter().copied().fold(0, i64::min);
        let most = piles.iter().copied().fold(0, i64::max);
        Self {
            unit: ((height - LEAST_BAR) / (most - least).max(1) as f32).min(18.0),
            least,
            most,
        }
    }

    pub fn above(&self, pile: i64) -> f32 {
        (LEAST_BAR + pile.max(0) as f32 * self.unit).round()
    }

    pub fn below(&self) -> f32 {
        (-self.least as f32 * self.unit).round()
    }

    pub fn draw(
        &self,
        scene: &mut Scene,
        pile: i64,
        (x, ground): Point,
        width: f32,
        holding: Holding,
    ) {
        let height = (LEAST_BAR + pile.abs() as f32 * self.unit).round();
        scene.rect(
            Frame::new(x - width / 2.0, ground - self.above(pile), width, height),
            3.0,
            holding.pen(),
        );
    }
}

/// A bracket under some piles. Its labels go from the fullest to the shortest.
pub(crate) struct Bracket {
    pub piles: Range<usize>,
    pub labels: Vec<String>,
    pub ink: Ink,
}

/// The piles in as many rows as there is room for, and how many had to be left out.
pub(crate) fn stacks(
    piles: &[i64],
    look: impl Fn(usize) -> Holding,
    brackets: &[Bracket],
    room: Room,
) -> (Scene, usize) {
    let width = room.width.min(WIDEST);
    let ends = [piles.iter().min(), piles.iter().max()].map(|pile| number(*pile.unwrap_or(&0)));
    let widest = SIZE.widest(ends).max(SMALL.width(&piles.len().to_string()));
    let pitch = (widest + 8.0)
        .max((width / piles.len() as f32).clamp(30.0, 76.0))
        .floor();
    let rows = piles.len().div_ceil(((width / pitch) as usize).max(1));
    let per_row = piles.len().div_ceil(rows);
    let labels = if brackets.is_empty() { 46.0 } else { 74.0 };
    let tallest = (room.height / rows as f32 - labels - ROW_GAP)
        .clamp(16.0, if rows == 1 { 120.0 } else { 44.0 });
    let bars = Bars::new(piles, tallest);
    let fitting = ((room.height + 1.0) / (tallest + labels + ROW_GAP)) as usize;
    let shown = if rows <= fitting.min(MOST_ROWS) {
        rows
    } else {
        (((room.height - DOTS) / (tallest + labels + ROW_GAP)) as usize).clamp(1, MOST_ROWS)
    };
    let ground = 22.0 + bars.above(bars.most);
    let foot = ground + bars.below();

    // Were some brackets to name their player and others not, that would seem to mean something.
    let is_roomy = brackets.iter().all(|bracket| {
        let room = bracket.piles.len() as f32 * pitch - 2.0;
        bracket
            .labels
            .first()
            .is_none_or(|label| SMALL.bold().width(label) <= room)
    });
    let draw_row = |row: usize| {
        let span = row * per_row..((row + 1) * per_row).min(piles.len());
        let mut line = Scene::new(pitch * span.len() as f32, foot + labels - 22.0);
        let left = |pile: usize| (pile - span.start) as f32 * pitch;
        let middle = |pile: usize| left(pile) + pitch / 2.0;
        line.line(
            &[(0.0, ground), (line.width, ground)],
            Pen::stroke(Ink::Line, 1.0),
        );
        // Shapes of a kind stand together, which makes the SVG shorter.
        for at in span.clone() {
            bars.draw(
                &mut line,
                piles[at],
                (middle(at), ground),
                (pitch - 8.0).min(46.0),
                look(at),
            );
        }
        for at in span.clone() {
            line.text(
                (middle(at), ground - bars.above(piles[at]) - 12.0),
                number(piles[at]),
                SIZE,
            );
        }
        for at in span.clone() {
            line.text((middle(at), foot + 13.0), at.to_string(), SMALL.muted());
        }
        for bracket in brackets
            .iter()
            .filter(|bracket| bracket.piles.start < span.end && bracket.piles.end > span.start)
        {
            let from = left(bracket.piles.start.max(span.start)) + 4.0;
            let to = left(bracket.piles.end.min(span.end)) - 4.0;
            bracket.draw(&mut line, from..to, foot + 24.0, is_roomy);
        }
        (line, span.len())
    };
    let mut scene = Scene::default();
    let mut hidden = piles.len();
    let last = (shown > 1).then_some(rows - 1);
    for row in (0..(shown - 1).max(1)).chain(last) {
        if Some(row) == last && shown < rows {
            let mut gap = Scene::new(40.0, DOTS - 4.0);
            gap.text((20.0, 6.0), "…", SIZE.muted());
            scene.stack(gap, 4.0);
        }
        let (line, count) = draw_row(row);
        scene.stack(line, ROW_GAP);
        hidden -= count;
    }
    (scene, hidden)
}

impl Bracket {
    fn draw(&self, scene: &mut Scene, Range { start, end }: Range<f32>, y: f32, is_roomy: bool) {
        let font = SMALL.bold().ink(self.ink);
        scene.line(
            &[(start, y), (start, y + 5.0), (end, y + 5.0), (end, y)],
            Pen::stroke(self.ink, 1.5),
        );
        let label = self
            .labels
            .iter()
            .skip(usize::from(!is_roomy && self.labels.len() > 1))
            .find(|label| font.width(label) <= end - start + 6.0);
        scene.text(
            ((start + end) / 2.0, y + 17.0),
            label.cloned().unwrap_or_default(),
            font,
        );
    }
}
