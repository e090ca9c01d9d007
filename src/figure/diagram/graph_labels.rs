//! The labels of a graph's links, each where it is plainly its own link's.

use super::graph_routes::Arrangement;
use super::{CARD_HEIGHT, LABEL};
use crate::canvas::{Frame, Ink, Obstacles, Pen, Point, Route, Scene};
use crate::figure::Moment;
use crate::lesson::diagram::Link;

/// Past this many links, only the best moves are labelled, and only the lines of play have their arithmetic.
pub const LABEL_ALL_UP_TO: usize = 90;
/// Where along its link a label may sit, in order of preference.
const SHARES: [f32; 9] = [0.5, 0.38, 0.62, 0.28, 0.7, 0.2, 0.77, 0.12, 0.84];
const BRANCH_SHARES: [f32; 9] = [0.83, 0.8, 0.77, 0.74, 0.7, 0.6, 0.5, 0.4, 0.3];

pub struct Label {
    frame: Frame,
    pub has_arithmetic: bool,
}

/// A place for each link's label, if there is one. The later links choose first, and `taken` is kept clear.
pub fn place(
    links: &[(&Link, Route)],
    arrangement: Arrangement,
    mut taken: Obstacles,
    page: Frame,
) -> Vec<Option<Label>> {
    let is_sparse = links.len() <= LABEL_ALL_UP_TO;
    let mut lines = Obstacles::default();
    for (at, (link, route)) in links.iter().enumerate() {
        if is_sparse || link.marks.any() {
            lines.add_route(route, at);
        }
    }
    let mut labels: Vec<_> = links.iter().map(|_| None).collect();
    for (at, (link, route)) in links.iter().enumerate().rev() {
        let is_roomy = (is_sparse || link.marks.any()) && !link.is_aside;
        if !(is_roomy || link.is_best || link.is_aside) {
            continue;
        }
        let shares = match (link.is_aside, arrangement) {
            (true, _) => BRANCH_SHARES.map(|share| 0.9 - share),
            (_, Arrangement::Layers) => BRANCH_SHARES,
            _ => SHARES,
        };
        let is_free = |label: &Label| page.encloses(label.frame) && !taken.overlap(label.frame);
        let covers = |label: &Label, other: &dyn Fn(usize) -> bool| {
            lines
                .owners(label.frame)
                .any(|owner| owner != at && other(owner))
        };
        let full = shares
            .iter()
            .filter(|_| is_roomy)
            .flat_map(|&share| with_arithmetic(link, route, share, arrangement));
        // A link between neighbours may be too short to hold even its move.
        let beside = [(14.0, 0.0), (-14.0, 0.0), (0.0, -16.0)].map(|shift| (0.5, shift));
        let spots = || {
            shares
                .iter()
                .map(|&share| (share, (0.0, 0.0)))
                .chain(beside)
        };
        let short = || spots().map(|(share, shift)| move_alone(link, route.at(share), shift));
        // Where links run together, a move alone may touch one that is on no line of play.
        labels[at] = full
            .chain(short())
            .find(|label| is_free(label) && !covers(label, &|_| true))
            .or_else(|| {
                short().find(|label| {
                    is_free(label)
                        && (link.marks.any() || !covers(label, &|other| links[other].0.marks.any()))
                })
            });
        labels[at]
            .iter()
            .for_each(|label| taken.add(label.frame.grown(1.0)));
    }
    labels
}

fn move_alone(link: &Link, (x, y): Point, (right, down): Point) -> Label {
    Label {
        frame: Frame::around(
            (x + right, y + down),
            LABEL.bold().width(&link.label) + 6.0,
            15.0,
        ),
        has_arithmetic: false,
    }
}

/// On the link, or beside a level stretch that no other link runs along. A row's arches stay whole.
fn with_arithmetic(
    link: &Link,
    route: &Route,
    share: f32,
    arrangement: Arrangement,
) -> impl Iterator<Item = Label> {
    let width = LABEL
        .width(&link.arithmetic)
        .max(LABEL.bold().width(&link.action));
    let [before, (x, y), after] = [-0.05, 0.0, 0.05].map(|away| route.at(share + away));
    let [start, end] = [0.0, 1.0].map(|share| route.at(share));
    let slope = ((after.1 - before.1) / (after.0 - before.0)).abs();
    let sag = 2.0 * y - before.1 - after.1;
    let outside = (19.0 + slope * width / 2.0) * if sag > 0.1 { 1.0 } else { -1.0 };
    let (across, down) = ((end.0 - start.0).abs(), (end.1 - start.1).abs());
    let shifts = match (arrangement, slope) {
        (Arrangement::OneRow, ..0.03) if sag.abs() > 0.5 => vec![outside, 0.0],
        // Between two boxes that are close, it can stand clear of both.
        (_, ..0.001) if across < width + 30.0 => vec![-(CARD_HEIGHT / 2.0 + 21.0), 0.0],
        (Arrangement::Layers, ..0.2) if down < 0.5 * across => vec![0.0, outside],
        _ => vec![0.0],
    };
    shifts.into_iter().map(move |shift| Label {
        frame: Frame::around(
            (x, y + shift),
            width + 6.0,
            if link.action.is_empty() || link.arithmetic.is_empty() {
                16.0
            } else {
                31.0
            },
        ),
        has_arithmetic: true,
    })
}

impl Label {
    pub fn draw(&self, scene: &mut Scene, link: &Link, moment: Moment) {
        let ink = match (
            moment.is_final(),
            link.marks.optimal,
            link.marks.played,
            link.is_best,
        ) {
            (true, true, ..) => Ink::Optimal,
            (true, _, true, _) => Ink::Played,
            (true, .., true) => Ink::Text,
            _ => Ink::Muted,
        };
        let (x, y) = self.frame.centre();
        scene.rect(self.frame, 4.0, Pen::fill(Ink::Paper));
        if self.has_arithmetic && link.action.is_empty() {
            scene.text((x, y), &link.arithmetic, LABEL.ink(ink));
        } else if self.has_arithmetic && !link.arithmetic.is_empty() {
            scene.text((x, y - 7.5), &link.action, LABEL.bold().ink(ink));
            scene.text((x, y + 7.5), &link.arithmetic, LABEL.ink(ink));
        } else {
            scene.text((x, y), &link.label, LABEL.bold().ink(ink));
        }
    }
}
