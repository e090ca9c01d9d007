//! Line charts: the lead move by move, the work against length, and a survey's failure rates.

use plotters::prelude::{BindKeyPoints, ChartBuilder, Color};

use super::drawing::text_block;
use super::{Drawing, Key, OPTIMAL, PLAYED, Room};
use crate::Result;
use crate::analysis::{Family, SurveyResult};
use crate::canvas::{Font, Frame, Ink, Obstacles, Pen, Point, Route, Scene, plot, ticks};
use crate::game::Side;
use crate::lesson::Lesson;
use crate::words::{grouped, number, signed};

const AXIS: Font = Font::new(12.5).muted();
const SIZE: Point = (620.0, 290.0);
/// Coordinates are whole numbers, so fractions are kept in thousandths.
const FINE: i64 = 1000;
/// A longer game is drawn through this many of its moves.
const MOST_POINTS: usize = 600;
/// Series that stand for neither player: each differs from the next in ink and in dash.
const SERIES: [Pen; 8] = [
    Pen::stroke(Ink::Played, 2.5).dashed(7.0),
    Pen::stroke(Ink::Text, 2.5),
    Pen::stroke(Ink::Hit, 2.5).dashed(2.5),
    Pen::stroke(Ink::Optimal, 2.5).dashed(13.0),
    Pen::stroke(Ink::Muted, 1.3),
    Pen::stroke(Ink::Played, 1.3).dashed(2.5),
    Pen::stroke(Ink::Hit, 4.0),
    Pen::stroke(Ink::Muted, 4.0).dashed(7.0),
];

/// The lines of plain recursion, the memo, the table and a faster way, in inks that no line of play has.
const METHODS: [Pen; 4] = [
    Pen::stroke(Ink::Text, 2.5).dashed(7.0),
    Pen::stroke(Ink::Hit, 3.0),
    Pen::stroke(Ink::Muted, 2.5).dashed(2.5),
    Pen::stroke(Ink::Text, 1.3),
];
const RING: Pen = Pen::stroke(Ink::Text, 1.5);

type Datum = (i64, i64);

struct Chart<'a> {
    titles: [&'a str; 2],
    /// The least and the greatest y, and the ticks between them.
    y: (i64, i64, Vec<i64>),
    y_label: &'a dyn Fn(i64) -> String,
    series: Vec<(String, Pen, Vec<Datum>)>,
    /// Points to call out, each with its text.
    flags: Vec<(Datum, String)>,
    /// Points to ring, and what that means.
    rings: (Vec<Datum>, &'a str),
}

impl Chart<'_> {
    fn draw(&self, title: String, description: String, room: Room) -> Result<Drawing> {
        let heights = (0..8).map(|less| SIZE.1 - 20.0 * less as f32);
        room.first_fit(heights, |height| {
            let (body, unplaced) = self.plotted(room.width, height)?;
            let mut drawing = Drawing {
                notes: unplaced,
                ..Drawing::new(title.clone(), body, description.clone())
            };
            self.series
                .iter()
                .for_each(|(name, pen, _)| drawing.key(Key::Line(*pen), name));
            if !self.rings.0.is_empty() {
                drawing.key(Key::Ring(RING), self.rings.1);
            }
            Ok(drawing)
        })
    }

    /// The chart, and in sentences the flags that it has no room for.
    fn plotted(&self, most_width: f32, height: f32) -> Result<(Scene, Vec<String>)> {
        let xs = || {
            self.series
                .iter()
                .flat_map(|(.., points)| points)
                .map(|point| point.0)
        };
        let (left, right) = (xs().min().unwrap_or(0), xs().max().unwrap_or(0));
        let gutter = AXIS.widest(self.y.2.iter().map(|&tick| (self.y_label)(tick))) + 14.0;
        let across = SIZE.0.min(most_width.floor() - gutter.ceil());
        let mut scene = Scene::new(across + gutter, height);
        let title = text_block(self.titles[1], AXIS.start(), scene.width);
        let x_ticks = ticks(
            left..right,
            (across / (AXIS.width(&grouped(right as u64)) + 30.0)) as usize,
        );
        let (lines, flags, rings) = plot(&mut scene, |area| {
            let mut chart = ChartBuilder::on(area)
                .margin_top(title.height as u32 + 14)
                .margin_right(20)
                .x_label_area_size(46)
                .y_label_area_size(gutter as u32)
                .build_cartesian_2d(
                    (left..right.max(left + 1)).with_key_points(x_ticks),
                    (self.y.0..self.y.1).with_key_points(self.y.2.clone()),
                )?;
            chart
                .configure_mesh()
                .disable_x_mesh()
                .bold_line_style(Ink::Wash.plotted())
                .light_line_style(plotters::style::TRANSPARENT)
                .axis_style(Ink::Line.plotted().stroke_width(1))
                .label_style(AXIS.plotted())
                .x_label_formatter(&|&x| grouped(x as u64))
                .y_label_formatter(&|&y| (self.y_label)(y))
                .draw()?;
            let pixel = |point: &(i64, i64)| {
                let (x, y) = chart.backend_coord(point);
                (x as f32, y as f32)
            };
            let lines: Vec<Vec<Point>> = self
                .series
                .iter()
                .map(|(.., points)| points.iter().map(pixel).collect())
                .collect();
            Ok((
                lines,
                self.flags
                    .iter()
                    .map(|(point, _)| pixel(point))
                    .collect::<Vec<_>>(),
                self.rings.0.iter().map(pixel).collect::<Vec<_>>(),
            ))
        })?;
        let plot = Frame::new(
            gutter + 2.0,
            title.height + 4.0,
            across - 2.0,
            height - title.height - 52.0,
        );
        scene.place(title, (0.0, 0.0), 1.0);
        scene.text((gutter + across / 2.0, height - 9.0), self.titles[0], AXIS);
        for ((_, pen, _), points) in self.series.iter().zip(&lines) {
            scene.line(points, *pen);
            for &point in points.iter().filter(|_| points.len() <= 12) {
                scene.rect(
                    Frame::around(point, 6.0, 6.0),
                    3.0,
                    Pen::fill(pen.stroke.unwrap_or(Ink::Text)),
                );
            }
        }
        rings
            .into_iter()
            .for_each(|point| scene.rect(Frame::around(point, 14.0, 14.0), 7.0, RING));
        let mut obstacles = Obstacles::default();
        let stretches = lines
            .iter()
            .filter(|_| !flags.is_empty())
            .flat_map(|points| points.windows(2));
        stretches.for_each(|ends| obstacles.add_route(&Route::through(ends), 0));
        flags
            .iter()
            .for_each(|&point| obstacles.add(Frame::around(point, 16.0, 16.0)));
        let mut unplaced = Vec::new();
        for (((number, _), text), point) in self.flags.iter().zip(flags) {
            scene.rect(
                Frame::around(point, 12.0, 12.0),
                6.0,
                Pen::stroke(Ink::Played, 2.0).filled(Ink::Paper),
            );
            let font = AXIS.bold().ink(Ink::Played);
            match beside(point, font.width(text) + 4.0, plot, &obstacles) {
                Some(frame) => {
                    scene.text(frame.centre(), text, font);
                    obstacles.add(frame);
                }
                None => unplaced.push(format!("At move {number}, {text}.")),
            }
        }
        Ok((scene, unplaced))
    }
}

/// A place for a label next to a point, inside the plot and clear of every line.
fn beside((x, y): Point, width: f32, plot: Frame, obstacles: &Obstacles) -> Option<Frame> {
    let centred = x.min(plot.right() - width / 2.0).max(plot.x + width / 2.0);
    let across = [centred, x + width / 2.0 + 4.0, x - width / 2.0 - 4.0];
    let mut places = [18.0, -18.0, 30.0]
        .into_iter()
        .flat_map(|down| across.map(|x| Frame::around((x, y + down), width, 16.0)));
    places.find(|&frame| plot.grown(1.0).encloses(frame) && !obstacles.overlap(frame))
}

/// The first player's final lead under perfect play, after each move of the contest.
pub(crate) fn lead(lesson: &Lesson, room: Room) -> Result<Drawing> {
    let comparison = lesson.comparison();
    let turns = &comparison.played.turns;
    let perfect = comparison.optimal.margin();
    let stride = turns.len().div_ceil(MOST_POINTS);
    let kept = (1..)
        .zip(turns)
        .filter(|&(number, _)| number % stride == 0 || number == turns.len());
    let points: Vec<_> = [(0, perfect)]
        .into_iter()
        .chain(kept.map(|(number, turn)| (number as i64, turn.outlook)))
        .collect();
    let (least, most) = points.iter().fold((0, 0), |(least, most), point| {
        (point.1.min(least), point.1.max(most))
    });
    let air = (most - least) / 4 + 1;
    let flag = |mistake: &crate::analysis::Mistake| {
        let turn = &turns[mistake.turn];
        let before = mistake
            .turn
            .checked_sub(1)
            .map_or(perfect, |earlier| turns[earlier].outlook);
        let mover = lesson.player(turn.mover);
        let change = signed(turn.outlook - before);
        (
            (mistake.turn as i64 + 1, turn.outlook),
            format!(
                "{mover} gives away {} (a swing of {change})",
                number(turn.loss)
            ),
        )
    };
    let y_title = format!(
        "final lead of {}, if play is perfect from here on",
        lesson.player(Side::First)
    );
    let chart = Chart {
        titles: ["moves played", &y_title],
        y: (
            least - air,
            most + air / 2,
            ticks(least - air..most + air / 2, 7),
        ),
        y_label: &signed,
        series: vec![
            (
                "perfect play".into(),
                OPTIMAL,
                vec![(0, perfect), (turns.len() as i64, perfect)],
            ),
            (lesson.options().contest.nickname(), PLAYED, points),
        ],
        flags: comparison.mistakes.iter().map(flag).collect(),
        rings: Default::default(),
    };
    let description = format!(
        "The lead goes from {} to {}.",
        signed(perfect),
        signed(comparison.played.margin())
    );
    chart.draw(
        format!("{}: the lead, move by move", lesson.title()),
        description,
        room,
    )
}

/// What the strategy and perfect play get, as the family's pile grows.
pub(crate) fn family(lesson: &Lesson, family: &Family, room: Room) -> Result<Drawing> {
    let sizes = [family.least, family.least + family.least.max(18)];
    let top = sizes[1] + family.perfect_plus + 1;
    let name = lesson.options().contest.nickname();
    let y_title = format!(
        "{}s for {}",
        lesson.problem().about().scoring.unit(),
        lesson.player(Side::First)
    );
    let chart = Chart {
        titles: [&format!("K, in the row {}", family.pattern()), &y_title],
        y: (0, top, ticks(0..top, 6)),
        y_label: &number,
        series: vec![
            (
                "perfect play".into(),
                OPTIMAL,
                sizes.map(|size| (size, size + family.perfect_plus)).into(),
            ),
            (
                name.clone(),
                PLAYED,
                sizes.map(|size| (size, family.gets)).into(),
            ),
        ],
        flags: Vec::new(),
        rings: Default::default(),
    };
    let description = format!(
        "Perfect play rises with K, and {name} stays at {}.",
        family.gets
    );
    chart.draw(lesson.title(), description, room)
}

/// Each method's counted work against the number of piles, on a logarithmic axis.
pub(crate) fn cost(lesson: &Lesson, room: Room) -> Result<Drawing> {
    let growth = lesson.growth()?;
    let series = |method: usize| {
        let point = |work: &crate::lesson::cost::Work| {
            Some((
                work.piles as i64,
                (work.counts[method].1?.log10() * FINE as f64) as i64,
            ))
        };
        (
            growth[0].counts[method].0.to_owned(),
            METHODS[method],
            growth.iter().filter_map(point).collect::<Vec<_>>(),
        )
    };
    let series: Vec<_> = (0..growth[0].counts.len()).map(series).collect();
    let top = series
        .iter()
        .flat_map(|(.., points)| points)
        .map(|point| point.1 / FINE + 1)
        .max()
        .unwrap_or(1);
    let power = |y: i64| match (y / FINE) as u32 {
        power if top > 14 => format!("1e{power}"),
        power @ ..6 => grouped(10u64.pow(power)),
        power => {
            let name = ["million", "billion", "trillion"][power as usize / 3 - 2];
            format!("{} {name}", 10u64.pow(power % 3))
        }
    };
    let chart = Chart {
        titles: ["piles", "calls made or cells touched (in powers of ten)"],
        y: (
            0,
            top * FINE,
            ticks(0..top, 8)
                .into_iter()
                .map(|tick| tick * FINE)
                .collect(),
        ),
        y_label: &power,
        series,
        flags: Vec::new(),
        rings: Default::default(),
    };
    let last = &growth[growth.len() - 1];
    let counts: Vec<_> = last
        .counts
        .iter()
        .filter_map(|(name, count)| Some(format!("{name} {}", (*count)?)))
        .collect();
    let title = format!(
        "{}: the work of each method",
        lesson.problem().about().title
    );
    chart.draw(
        title,
        format!("At {} piles: {}.", last.piles, counts.join("; ")),
        room,
    )
}

/// The share of games in which each strategy scores below perfect play, against the number of piles.
pub fn survey(title: &str, results: &[SurveyResult]) -> Result<Scene> {
    let point =
        |result: &SurveyResult| (result.length as i64, (result.rate() * FINE as f64) as i64);
    let series = |(results, &pen): (&[SurveyResult], &Pen)| {
        (
            results[0].strategy.clone(),
            pen,
            results.iter().map(point).collect(),
        )
    };
    let chart = Chart {
        titles: [
            "piles",
            "games in which the strategy scores below perfect play",
        ],
        y: (0, FINE, (0..=4).map(|quarter| quarter * FINE / 4).collect()),
        y_label: &|y| format!("{}%", y / 10),
        series: results
            .chunk_by(|a, b| a.strategy == b.strategy)
            .zip(SERIES.iter().cycle())
            .map(series)
            .collect(),
        flags: Vec::new(),
        rings: (
            results
                .iter()
                .filter(|result| result.loss_on_equal_piles > Some(0))
                .map(point)
                .collect(),
            "at this length it fails even on equal piles",
        ),
    };
    chart
        .draw(
            title.to_owned(),
            "How often each strategy fails, for each length of row.".into(),
            Room::ANY,
        )
        .map(Drawing::into_scene)
}
