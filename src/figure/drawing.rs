//! A figure's body with its title, legend and notes.

use super::Room;
use crate::canvas::{Font, Frame, Ink, Pen, Ramp, Scene};
use crate::lesson::LessonRef;

pub(super) const TITLE: Font = Font::new(18.0).bold().start();
pub(super) const BESIDE_GAP: f32 = 40.0;
const SMALL: Font = Font::new(13.0).muted().start();
const FOOT_GAP: f32 = 10.0;
const KEY_WIDTH: f32 = 26.0;
const KEY_HEIGHT: f32 = 22.0;
/// Titles, legends and notes may be this wide even above a narrower body.
const LEAST_WIDTH: f32 = 500.0;

/// A figure, before it is written in any format.
#[derive(Clone, Debug)]
pub(crate) struct Drawing {
    /// Its heading.
    pub title: String,
    /// What it hides, and anything else that a reader must know to read it rightly.
    pub notes: Vec<String>,
    pub(crate) body: Scene,
    /// A second body, which stands to the right of the first where there is room.
    pub(crate) beside: Option<Scene>,
    /// What lies over the left of the body, and stays in sight where a page scrolls the rest.
    pub(crate) pinned: Option<Scene>,
    pub(crate) legend: Vec<(Key, String)>,
    /// Where the cells of a table are, for a page that explains the one under the pointer.
    pub(crate) cells: Vec<CellBlock>,
    /// How far across the body its subject is, for a page that can show only a part.
    pub(crate) focus: f32,
}

/// Some whole columns of a table.
#[derive(Clone, Debug)]
pub(crate) struct CellBlock {
    pub frame: Frame,
    /// The room between one row and the next.
    pub lane: f32,
    pub columns: std::ops::Range<usize>,
    /// `None` if it has all the rows.
    pub rows: Option<std::ops::Range<usize>>,
}

/// A sample of a mark, in a legend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Key {
    Box(f32, Pen),
    Line(Pen),
    /// One line on top of another.
    Lines([Pen; 2]),
    Arrow(Pen),
    Ring(Pen),
    /// A cell with its corner cut off.
    Notched,
    Hatched,
    Dot,
}

impl Drawing {
    pub(crate) fn new(title: String, mut body: Scene, description: String) -> Self {
        body.description = description;
        Self {
            title,
            notes: Vec::new(),
            body,
            beside: None,
            pinned: None,
            legend: Vec::new(),
            cells: Vec::new(),
            focus: 0.0,
        }
    }

    pub(crate) fn key(&mut self, key: Key, meaning: impl Into<String>) {
        self.legend.push((key, meaning.into()));
    }

    fn width(&self) -> f32 {
        self.body.width
            + self
                .beside
                .as_ref()
                .map_or(0.0, |beside| BESIDE_GAP + beside.width)
    }

    /// The width of its legend and its notes.
    fn measure(&self) -> f32 {
        self.width().clamp(LEAST_WIDTH, 1100.0)
    }

    /// Its legend above its notes.
    fn foot(&self) -> Scene {
        let mut foot = if self.legend.is_empty() {
            Scene::default()
        } else {
            legend(&self.legend, self.measure())
        };
        if !self.notes.is_empty() {
            foot.stack(
                text_block(&self.notes.join(" "), SMALL, self.measure()),
                2.0,
            );
        }
        foot
    }

    /// How much taller [`Drawing::with_notes`] is than the body.
    pub(super) fn foot_height(&self) -> f32 {
        Some(self.foot().height)
            .filter(|&height| height > 0.0)
            .map_or(0.0, |height| height + FOOT_GAP)
    }

    pub(crate) fn fits(&self, room: Room) -> bool {
        let height = self
            .body
            .height
            .max(self.beside.as_ref().map_or(0.0, |beside| beside.height));
        self.width() <= room.width && height + self.foot_height() <= room.height
    }

    /// The whole figure, to stand by itself.
    pub fn into_scene(self) -> Scene {
        let mut whole = text_block(&self.title, TITLE, self.measure().max(720.0));
        let title = self.title.clone();
        let figure = self.with_notes();
        whole.description = format!("{title}. {}", figure.description);
        whole.stack(figure, 14.0);
        whole.padded(20.0)
    }

    /// Everything but the title, for a slide or a sheet that has its own.
    pub(crate) fn with_notes(self) -> Scene {
        let foot = self.foot();
        let mut scene = self.body;
        scene.place(self.pinned.unwrap_or_default(), (0.0, 0.0), 1.0);
        if let Some(beside) = self.beside {
            scene.description += &format!(" {}", beside.description);
            scene.adjoin(beside, BESIDE_GAP);
        }
        if foot.height > 0.0 {
            scene.stack(foot, FOOT_GAP);
        }
        scene
    }
}

impl Key {
    /// The mark by itself.
    pub(crate) fn sample(self) -> Scene {
        let mut scene = Scene::new(KEY_WIDTH + 2.0, KEY_HEIGHT);
        let y = KEY_HEIGHT / 2.0;
        let frame = Frame::new(1.0, y - 7.0, KEY_WIDTH, 14.0);
        match self {
            Self::Box(radius, pen) => scene.rect(frame, radius.min(7.0), pen),
            Self::Line(pen) => scene.line(&[(0.0, y), (KEY_WIDTH, y)], pen),
            Self::Lines(pens) => pens
                .into_iter()
                .for_each(|pen| scene.line(&[(0.0, y), (KEY_WIDTH, y)], pen)),
            Self::Arrow(pen) => scene.arrow(
                &crate::canvas::Route::through(&[(0.0, y), (KEY_WIDTH, y)]),
                &[pen],
                10.0,
            ),
            Self::Ring(pen) => scene.rect(Frame::around(frame.centre(), 14.0, 14.0), 7.0, pen),
            Self::Notched => {
                scene.rect(frame, 0.0, Pen::fill(Ink::Heat(Ramp::Rising, 64)));
                notch(&mut scene, frame.grown(-1.0), Ink::OnHeat(Ramp::Rising, 64));
            }
            Self::Hatched => {
                scene.rect(frame, 0.0, Pen::fill(Ink::Heat(Ramp::Rising, 64)));
                for left in [0.0, 6.0, 12.0] {
                    let part = Frame {
                        x: frame.x + left,
                        width: frame.height,
                        ..frame
                    };
                    hatch(&mut scene, part, Ink::OnHeat(Ramp::Rising, 64));
                }
            }
            Self::Dot => dot(&mut scene, frame),
        }
        scene
    }
}

pub(crate) fn text_block(text: &str, font: Font, width: f32) -> Scene {
    let mut block = Scene::new(font.width(text).min(width), 0.0);
    block.height = block.paragraph((0.0, 0.0), text, font, width);
    block
}

pub(crate) fn legend(keys: &[(Key, String)], width: f32) -> Scene {
    let mut scene = Scene::new(0.0, KEY_HEIGHT);
    let mut x = 0.0;
    for (key, meaning) in keys {
        let needed = KEY_WIDTH + 8.0 + SMALL.width(meaning);
        if x > 0.0 && x + needed > width {
            (x, scene.height) = (0.0, scene.height + KEY_HEIGHT);
        }
        let y = scene.height - KEY_HEIGHT / 2.0;
        scene.place(key.sample(), (x, scene.height - KEY_HEIGHT), 1.0);
        scene.text((x + KEY_WIDTH + 8.0, y), meaning, SMALL);
        scene.width = scene.width.max(x + needed);
        x += needed + 14.0;
    }
    scene
}

/// The mark of a base case in a table.
pub(crate) fn notch(scene: &mut Scene, cell: Frame, ink: Ink) {
    let x = cell.right();
    let y = cell.bottom();
    let size = (cell.height * 0.5).min(8.0);
    scene.line(&[(x, y), (x - size, y), (x, y - size)], Pen::fill(ink));
}

/// One stroke of the mark of base cases that are too small for a notch.
pub(crate) fn hatch(scene: &mut Scene, cells: Frame, ink: Ink) {
    let ends = [(cells.x, cells.bottom()), (cells.right(), cells.y)];
    scene.line(&ends, Pen::stroke(ink, 0.7));
}

/// The mark of a cell that the solver never reaches.
pub(crate) fn dot(scene: &mut Scene, cell: Frame) {
    scene.rect(
        Frame::around(cell.centre(), 2.0, 2.0),
        0.0,
        Pen::fill(Ink::Line),
    );
}

/// Returns `font` rotated for the title of a table's rows. A model's one-letter parameter stays upright, since a
/// rotated `i` reads as a dash.
pub(crate) fn orient_row_title(lesson: LessonRef, title: &str, font: Font) -> Font {
    if lesson.as_game().is_none() && title.chars().count() == 1 {
        font
    } else {
        font.turned()
    }
}
