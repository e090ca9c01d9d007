//! Lines between boxes that keep clear of the other boxes.

use rustc_hash::FxHashMap;

use super::{Frame, Ink, Pen, Point, Scene, Segment};

/// A route is tested for obstacles at least this often.
const SAMPLE_GAP: f32 = 5.0;
const CORNER: f32 = 12.0;

/// Frames found by where they are, so that a test for overlap looks at a few and not at all.
#[derive(Default)]
pub(crate) struct Obstacles(FxHashMap<(i32, i32), Vec<(Frame, usize)>>);

impl Obstacles {
    fn tile((x, y): Point) -> (i32, i32) {
        ((x / 64.0) as i32, (y / 64.0) as i32)
    }

    fn tiles(frame: Frame) -> impl Iterator<Item = (i32, i32)> {
        let first = Self::tile((frame.x, frame.y));
        let last = Self::tile((frame.right(), frame.bottom()));
        (first.0..=last.0).flat_map(move |x| (first.1..=last.1).map(move |y| (x, y)))
    }

    pub fn add(&mut self, frame: Frame) {
        self.add_owned(frame, usize::MAX);
    }

    fn add_owned(&mut self, frame: Frame, owner: usize) {
        Self::tiles(frame).for_each(|tile| self.0.entry(tile).or_default().push((frame, owner)));
    }

    /// A route, under a number by which [`Obstacles::owners`] names it.
    pub fn add_route(&mut self, route: &Route, owner: usize) {
        route
            .samples()
            .for_each(|point| self.add_owned(Frame::around(point, 3.0, 3.0), owner));
    }

    /// Whose the obstacles are that this frame overlaps, with repeats.
    pub fn owners(&self, frame: Frame) -> impl Iterator<Item = usize> {
        let near = Self::tiles(frame)
            .filter_map(|tile| self.0.get(&tile))
            .flatten();
        near.filter(move |(other, _)| other.overlaps(frame))
            .map(|&(_, owner)| owner)
    }

    pub fn overlap(&self, frame: Frame) -> bool {
        self.owners(frame).next().is_some()
    }

    /// Whether the route meets one that holds neither of its `ends`.
    pub fn block(&self, route: &Route, ends: [Point; 2]) -> bool {
        let is_other = |frame: &Frame| !ends.iter().any(|&end| frame.contains(end));
        route.samples().any(|point| {
            let mut near = self.0.get(&Self::tile(point)).into_iter().flatten();
            near.any(|(frame, _)| frame.contains(point) && is_other(frame))
        })
    }
}

fn between(from: Point, to: Point, share: f32) -> Point {
    (
        from.0 + (to.0 - from.0) * share,
        from.1 + (to.1 - from.1) * share,
    )
}

fn distance(from: Point, to: Point) -> f32 {
    (to.0 - from.0).hypot(to.1 - from.1)
}

#[derive(Clone, Copy)]
struct Cubic([Point; 4]);

impl Cubic {
    fn straight(from: Point, to: Point) -> Self {
        Self([0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0].map(|share| between(from, to, share)))
    }

    fn segment(self) -> Segment {
        let Self([start, first, second, end]) = self;
        if self.span() - distance(start, end) < 0.001 {
            Segment::Line(end)
        } else {
            Segment::Curve(first, second, end)
        }
    }

    /// No less than its length.
    fn span(self) -> f32 {
        self.0
            .windows(2)
            .map(|pair| distance(pair[0], pair[1]))
            .sum()
    }

    /// De Casteljau's construction with another share at each round gives the points of any part.
    fn blossom(self, shares: [f32; 3]) -> Point {
        let mut points = self.0;
        for (round, share) in shares.into_iter().enumerate() {
            for at in 0..3 - round {
                points[at] = between(points[at], points[at + 1], share);
            }
        }
        points[0]
    }

    fn at(self, share: f32) -> Point {
        self.blossom([share; 3])
    }

    fn part(self, from: f32, to: f32) -> Self {
        Self(
            [[from; 3], [from, from, to], [from, to, to], [to; 3]]
                .map(|shares| self.blossom(shares)),
        )
    }

    /// Where it crosses the frame's edge, between a share inside it and a share outside.
    fn leaves(self, frame: Frame, mut inside: f32, mut outside: f32) -> f32 {
        for _ in 0..12 {
            let middle = (inside + outside) / 2.0;
            *(if frame.contains(self.at(middle)) {
                &mut inside
            } else {
                &mut outside
            }) = middle;
        }
        outside
    }
}

/// One curve, or several end to end.
#[derive(Clone)]
pub(crate) struct Route(Vec<Cubic>);

impl Route {
    /// A start, two points that pull at it, and an end.
    pub fn curve(points: [Point; 4]) -> Self {
        Self(vec![Cubic(points)])
    }

    /// From the right of one frame to the left of the other, turning early so that it ends level.
    pub fn branching(from: Frame, to: Frame) -> Self {
        let start = (from.right(), from.centre().1);
        let end = (to.x, to.centre().1);
        Self::curve([
            start,
            (start.0 + 50.0, start.1),
            (start.0 + 10.0, end.1),
            end,
        ])
    }

    /// From the edge of one frame to the edge of the other, pulled `bow` units aside: upwards if negative.
    pub fn bowed(from: Frame, to: Frame, bow: f32) -> Self {
        let (start, end) = (from.centre(), to.centre());
        let length = distance(start, end);
        let normal = ((start.1 - end.1) / length, (end.0 - start.0) / length);
        let pulled = |share| {
            let point = between(start, end, share);
            (point.0 + normal.0 * bow, point.1 + normal.1 * bow)
        };
        let inset = ((40.0 + bow.abs()) / length).min(0.3);
        let curve = Cubic([start, pulled(inset), pulled(1.0 - inset), end]);
        Self(vec![curve.part(
            curve.leaves(from, 0.0, 0.5),
            curve.leaves(to, 1.0, 0.5),
        )])
    }

    /// The first of these bows that meets no obstacle.
    pub fn clear(from: Frame, to: Frame, obstacles: &Obstacles, bows: &[f32]) -> Option<Self> {
        let mut routes = bows.iter().map(|&bow| Self::bowed(from, to, bow));
        routes.find(|route| !obstacles.block(route, [from.centre(), to.centre()]))
    }

    /// Straight from point to point, with round corners.
    pub fn through(points: &[Point]) -> Self {
        let near = |corner: Point, other: Point| {
            between(corner, other, (CORNER / distance(corner, other)).min(0.4))
        };
        let mut pieces = Vec::new();
        let mut from = points[0];
        for turn in points.windows(3) {
            let before = near(turn[1], turn[0]);
            pieces.push(Cubic::straight(from, before));
            from = near(turn[1], turn[2]);
            pieces.push(Cubic([before, turn[1], turn[1], from]));
        }
        pieces.push(Cubic::straight(from, points[points.len() - 1]));
        Self(pieces)
    }

    /// Like [`Frame::transposed`].
    pub fn transpose(&mut self) {
        let points = self.0.iter_mut().flat_map(|piece| &mut piece.0);
        points.for_each(|point| *point = (point.1, point.0));
    }

    /// A point along its longest piece.
    pub fn at(&self, share: f32) -> Point {
        let longest = self.0.iter().max_by(|a, b| a.span().total_cmp(&b.span()));
        longest.unwrap_or(&self.0[0]).at(share)
    }

    pub fn lowest(&self) -> f32 {
        self.0
            .iter()
            .flat_map(|piece| [0.0, 0.25, 0.5, 0.75].map(|share| piece.at(share).1))
            .fold(0.0, f32::max)
    }

    fn samples(&self) -> impl Iterator<Item = Point> {
        self.0.iter().flat_map(|&piece| {
            let count = (piece.span() / SAMPLE_GAP).ceil().max(1.0);
            (0..=count as usize).map(move |sample| piece.at(sample as f32 / count))
        })
    }

    /// The last piece, without this much of its end.
    fn short_of_end(&self, short: f32) -> Cubic {
        let last = self.0[self.0.len() - 1];
        last.part(
            0.0,
            last.leaves(Frame::around(last.0[3], 2.0 * short, 2.0 * short), 1.0, 0.0),
        )
    }

    fn end(&self) -> Point {
        self.0[self.0.len() - 1].0[3]
    }

    /// What an arrowhead of this size covers.
    pub fn head(&self, size: f32) -> Frame {
        Frame::around(self.short_of_end(size * 0.45).0[3], size + 2.0, size + 2.0)
    }
}

impl Scene {
    pub(crate) fn arrow(&mut self, route: &Route, pens: &[Pen], head: f32) {
        self.arrows(std::slice::from_ref(route), pens, head);
    }

    /// Routes in each of these pens, from the bottom up, with heads in the ink of the last.
    pub(crate) fn arrows(&mut self, routes: &[Route], pens: &[Pen], head: f32) {
        let ends = routes.iter().map(|route| route.short_of_end(head * 0.7));
        let ends: Vec<_> = routes.iter().zip(ends).collect();
        for &pen in pens {
            for (Route(pieces), last) in &ends {
                let segments = pieces[..pieces.len() - 1].iter().chain([last]);
                let segments = segments.map(|piece| piece.segment()).collect();
                self.path(pieces[0].0[0], segments, pen);
            }
        }
        let has_rim = pens.first().and_then(|pen| pen.stroke) == Some(Ink::Paper);
        for (route, Cubic([.., neck])) in ends.iter().filter(|_| has_rim) {
            let tip = between(*neck, route.end(), 1.0 + 2.5 / (head * 0.7));
            self.arrowhead(*neck, tip, head + 4.0, Ink::Paper);
        }
        let ink = pens.last().and_then(|pen| pen.stroke).unwrap_or(Ink::Line);
        for (route, Cubic([.., neck])) in &ends {
            self.arrowhead(*neck, route.end(), head, ink);
        }
    }
}
