//! The colour scale of a heatmap, and its legend.

use crate::canvas::{Font, Frame, Ink, Pen, Ramp, Scene, Shape};
use crate::lesson::measures::Measures;
use crate::lesson::{LessonRef, Show};
use crate::words::number;

const TICK: Font = Font::new(12.0).muted();
const BAR_WIDTH: f32 = 170.0;
/// Up to this many different levels get a swatch each, in place of a bar.
const SWATCHES: i64 = 6;

pub(super) struct Scale<'a> {
    lesson: LessonRef<'a>,
    show: Show,
    ramp: Ramp,
    least: i64,
    most: i64,
}

impl<'a> Scale<'a> {
    pub fn new(lesson: LessonRef<'a>, show: Show, measures: &Measures) -> Self {
        let known = || measures.iter().flatten().copied();
        let least = known().min().unwrap_or(0);
        let most = known().max().unwrap_or(0);
        let reach = least.abs().max(most.abs());
        let (ramp, least, most) = match show {
            Show::Lead => (Ramp::Diverging, -reach, reach),
            Show::Regret => (Ramp::Loss, 0, most),
            _ => (Ramp::Rising, least, most),
        };
        Self {
            lesson,
            show,
            ramp,
            least,
            most,
        }
    }

    /// The inks of a cell and of its text.
    pub fn inks(&self, measure: i64) -> (Ink, Ink) {
        let level = match self.most - self.least {
            0 if self.ramp == Ramp::Diverging => 128,
            0 => 0,
            // The least loss must not look like none.
            span if self.ramp == Ramp::Loss && measure > 0 => {
                (70 + 185 * i128::from(measure) / i128::from(span)) as u8
            }
            span => (255 * i128::from(measure - self.least) / i128::from(span)) as u8,
        };
        (Ink::Heat(self.ramp, level), Ink::OnHeat(self.ramp, level))
    }

    pub fn label(&self, measure: i64) -> String {
        match (self.show, self.lesson) {
            (Show::Move, LessonRef::Game(lesson)) => {
                lesson.problem().move_name(measure as usize).label
            }
            (Show::Move, LessonRef::Model(lesson)) => lesson
                .list_best_labels()
                .0
                .get(measure as usize)
                .cloned()
                .unwrap_or_default(),
            (Show::Value, lesson) => lesson.get_recurrence().format_value(measure),
            _ => number(measure),
        }
    }

    pub fn legend(&self, caption: &str) -> Scene {
        let span = self.most - self.least;
        let mut scene = Scene::new(TICK.width(caption) + 12.0, 32.0);
        scene.text((0.0, 7.0), caption, TICK.start());
        // No loss at all has a colour apart from the scale of losses.
        let apart = match self.ramp {
            _ if span < SWATCHES => self.least..self.most + 1,
            Ramp::Loss => 0..1,
            _ => self.least..self.least,
        };
        let pitch = TICK
            .widest(apart.clone().map(|measure| self.label(measure)))
            .max(22.0)
            + 8.0;
        for measure in apart.clone() {
            let swatch = Frame::new(scene.width, 1.0, pitch - 2.0, 12.0);
            scene.rect(swatch, 0.0, Pen::fill(self.inks(measure).0));
            scene.text((swatch.centre().0, 24.0), self.label(measure), TICK);
            scene.width += pitch;
        }
        if apart.end > self.most {
            return scene;
        }
        let (left, least, span) = (scene.width, apart.end, self.most - apart.end);
        let ends = [least, self.most].map(|measure| self.label(measure));
        let width = (BAR_WIDTH - pitch * apart.count() as f32).max(2.0 * TICK.widest(&ends) + 40.0);
        let at = |step: i64| least + (i128::from(span) * i128::from(step) / 63) as i64;
        let cells: Vec<_> = (0..64).map(|step| Some(self.inks(at(step)).0)).collect();
        scene.shapes.push(Shape::Raster {
            frame: Frame::new(left, 1.0, width, 12.0),
            columns: cells.len(),
            cells,
        });
        scene.text((left, 24.0), &ends[0], TICK.start());
        scene.text((left + width, 24.0), &ends[1], TICK.end());
        if self.ramp == Ramp::Diverging {
            scene.text((left + width / 2.0, 24.0), "0", TICK);
        }
        scene.width += width;
        scene
    }
}
