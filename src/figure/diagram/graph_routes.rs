//! How a graph's links get from card to card without passing behind a third.

use super::CARD_HEIGHT;
use crate::canvas::{Frame, Obstacles, Point, Route};

/// How far aside a link may be pulled, from straight to most curved.
const BOWS: [f32; 9] = [0.0, -34.0, 34.0, -68.0, 68.0, -102.0, 102.0, -136.0, 136.0];
/// The air that links and labels leave around a card.
const AIR: f32 = 5.0;

pub fn clearance(frames: &[Frame]) -> Obstacles {
    let mut cards = Obstacles::default();
    frames.iter().for_each(|frame| cards.add(frame.grown(AIR)));
    cards
}

/// How the cards stand.
#[derive(Clone, Copy, PartialEq)]
pub enum Arrangement {
    Layers,
    OneRow,
    Table,
}

pub struct Router<'a> {
    frames: &'a [Frame],
    arrangement: Arrangement,
    cards: Obstacles,
    /// From the top, the least frame around the cards of each row.
    rows: Vec<Frame>,
    /// From one column to the next.
    pitch: f32,
}

impl<'a> Router<'a> {
    pub fn new(frames: &'a [Frame], arrangement: Arrangement) -> Self {
        let mut sorted = frames.to_vec();
        sorted.sort_by(|a, b| a.x.total_cmp(&b.x));
        let steps = sorted.windows(2).map(|pair| pair[1].x - pair[0].x);
        let pitch = steps.filter(|&step| step > 1.0).fold(f32::MAX, f32::min);
        sorted.sort_by(|a, b| a.y.total_cmp(&b.y));
        let rows = sorted.chunk_by(|a, b| a.y == b.y);
        Self {
            frames,
            arrangement,
            cards: clearance(frames),
            rows: rows.map(|row| row[0].joined(row[row.len() - 1])).collect(),
            pitch,
        }
    }

    /// A link that `is_aside` is drawn only to show that two ways meet.
    pub fn route(&self, ends: [usize; 2], is_aside: bool) -> Route {
        let [from, to] = ends.map(|card| self.frames[card]);
        // It passes below the label of the other move into the same box, which would else seem to be its own.
        if is_aside && from.y == to.y {
            let level = from.bottom() - 4.0;
            return Route::through(&[(from.right(), level), (to.x, level)]);
        }
        let clear = |bows: &[f32]| Route::clear(from, to, &self.cards, bows);
        let length = ((to.x - from.x).abs() / self.pitch).round() as usize;
        match self.arrangement {
            Arrangement::Layers if to.x > from.right() => Some(Route::branching(from, to)),
            Arrangement::Layers => clear(&[0.0, -102.0 * (to.y - from.y).signum()]),
            // Links of even and of odd length arch to opposite sides.
            Arrangement::OneRow if length.is_multiple_of(2) => clear(&[122.0]),
            Arrangement::OneRow if length > 1 => clear(&[-150.0]),
            Arrangement::Table if from.y != to.y && from.x != to.x => {
                clear(&BOWS[..3]).or_else(|| Some(self.through_gaps(from, to)))
            }
            _ => clear(&BOWS),
        }
        .unwrap_or_else(|| self.along_lanes(from, to, (ends[0] % 5) as f32))
    }

    /// The straight line, squeezed into the nearest gap wherever it crosses a row of cards. Two links
    /// then meet only where their straight lines do, so none can be taken for another.
    fn through_gaps(&self, from: Frame, to: Frame) -> Route {
        let down = (to.y - from.y).signum();
        let inset = (to.x - from.x).signum() * (from.width / 2.0 - 3.0);
        let edge = |card: Frame, side: f32| {
            let (x, y) = card.centre();
            (x + side * inset, y + side * down * CARD_HEIGHT / 2.0)
        };
        let (start, end) = (edge(from, 1.0), edge(to, -1.0));
        let straight = |y: f32| start.0 + (end.0 - start.0) * (y - start.1) / (end.1 - start.1);
        let crossing = |row: &Frame| -> [Point; 2] {
            let middle = row.centre().1;
            let ends = [-down, down].map(|side| middle + side * (CARD_HEIGHT / 2.0 + 2.0 * AIR));
            let ends = ends.map(|y| (straight(y), y));
            let is_beside = ends.iter().all(|end| end.0 < row.x - AIR)
                || ends.iter().all(|end| end.0 > row.right() + AIR);
            let first_gap = from.centre().0 + self.pitch / 2.0;
            // Off the very middle, so that rounding does not choose between two gaps.
            let gap = first_gap
                + ((straight(middle) - first_gap) / self.pitch - 0.01).round() * self.pitch;
            let room = (self.pitch - from.width) / 2.0 - AIR - 3.0;
            let squeezed = |x: f32| gap + room * ((x - gap) / self.pitch).tanh();
            ends.map(|(x, y)| (if is_beside { x } else { squeezed(x) }, y))
        };
        let is_between =
            |row: &&Frame| (row.y - from.y) * down > 1.0 && (to.y - row.y) * down > 1.0;
        let mut points: Vec<_> = self
            .rows
            .iter()
            .filter(is_between)
            .flat_map(crossing)
            .collect();
        points.sort_by(|a, b| (a.1 * down).total_cmp(&(b.1 * down)));
        Route::through(&[&[start], &points[..], &[end]].concat())
    }

    /// The lanes between the cards are always free. Neighbours use different tracks of them.
    fn along_lanes(&self, from: Frame, to: Frame, track: f32) -> Route {
        let [(x, y), (_, level)] = [from, to].map(Frame::centre);
        if from.x == to.x {
            let lane = from.right() + 20.0 + 3.0 * track;
            return Route::through(&[
                (from.right(), y),
                (lane, y),
                (lane, level),
                (to.right(), level),
            ]);
        }
        let below = from.bottom()
            + if self.arrangement == Arrangement::Layers {
                14.0
            } else {
                20.0 + 8.0 * track
            };
        let before = to.x - 20.0 - 3.0 * track;
        Route::through(&[
            (x, from.bottom()),
            (x, below),
            (before, below),
            (before, level),
            (to.x, level),
        ])
    }
}
