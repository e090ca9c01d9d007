//! A heatmap's measures, the sizes and places of its cells, and the order in which it is drawn.

use petgraph::graph::NodeIndex;

use super::scale::Scale;
use crate::Result;
use crate::canvas::{Font, Frame, Ink, Pen, Point, Ramp, Scene};
use crate::figure::drawing::CellBlock;
use crate::figure::{Moment, Room};
use crate::game::State;
use crate::lesson::measures::Measures;
use crate::lesson::table::Grid;
use crate::lesson::{LessonRef, Show};
use crate::solve::{Oracle, SolutionStep};
use crate::trace::Trace;

pub const AXIS: Font = Font::new(12.5).muted();
pub const CELL: Font = Font::new(14.0);
const CURRENT_CELL: Pen = Pen::stroke(Ink::Text, 3.0);
const READ_CELL: Pen = Pen::stroke(Ink::Hit, 2.6).dashed(4.0);
/// Drawn below [`READ_CELL`], which would otherwise have too little contrast on a dark cell.
const READ_CELL_HALO: Pen = Pen::stroke(Ink::Paper, 4.0);
/// The widest table that still has numbers in its cells.
const LABELLED: Room = Room {
    width: 1380.0,
    height: 1200.0,
};
/// The least sizes of a cell with a number in it, from the roomiest.
const CELLS: [Point; 3] = [(52.0, 40.0), (36.0, 30.0), (30.0, 28.0)];
/// The size of the numbers, and the air around them, as a last resort.
const TIGHT: (f32, f32) = (12.0, 16.0);
const TIGHT_CELL: Point = (30.0, 24.0);
/// The height of the axis above the cells.
const HEAD: f32 = 42.0;
/// Room for the last column's heading to stick out.
const MARGIN: f32 = 24.0;
const BAND_GAP: f32 = 12.0;
/// The most cells that are drawn one by one; more become one image.
pub const VECTOR_CELLS: usize = 700;
/// The room for hops below a row with numbers, and below one without.
const LANES: (f32, f32) = (18.0, 12.0);

pub struct Heatmap<'a> {
    pub lesson: LessonRef<'a>,
    pub trace: &'a Trace,
    pub grid: Grid<'a>,
    measures: Measures,
    pub scale: Scale<'a>,
    /// The text of each node's cell, if there is room for text.
    pub labels: Option<Vec<String>>,
    pub cell: Point,
    pub font: Font,
    /// The room for hops below each row; 0 if there are none.
    pub lane: f32,
    /// The top left corner of the cells.
    pub corner: Point,
    pub moment: Moment,
    /// How many columns stand side by side. The rest go on below them.
    band: usize,
}

impl<'a> Heatmap<'a> {
    pub fn new(lesson: LessonRef<'a>, show: Show, moment: Moment, grid: Grid<'a>) -> Result<Self> {
        let trace = lesson.trace()?;
        let measures = lesson.measures(trace, show)?;
        let scale = Scale::new(lesson, show, &measures);
        let mut game = lesson
            .as_game()
            .map(|lesson| (lesson, Oracle::by_recurrence(lesson.problem())));
        let label = |(node, measure): (&crate::trace::Node, &Option<i64>)| match (show, *measure) {
            _ if !grid.holds(node.state) => String::new(),
            (Show::Value, _) => scale.label(node.value),
            (_, None) => "–".to_owned(),
            (Show::Move, _) if let Some((lesson, oracle)) = &mut game => {
                lesson.best_labels(oracle, node.state)
            }
            (_, Some(measure)) => scale.label(measure),
        };
        let labels = (grid.columns * grid.rows <= VECTOR_CELLS).then(|| {
            trace
                .graph
                .node_weights()
                .zip(&measures)
                .map(label)
                .collect()
        });
        let corner = (gutter(grid), HEAD);
        Ok(Self {
            lesson,
            trace,
            grid,
            measures,
            scale,
            labels,
            cell: CELLS[0],
            font: CELL,
            lane: 0.0,
            corner,
            moment,
            band: grid.columns,
        })
    }

    /// Sizes the cells. Their numbers stay if the table fits with them, whole or cut into bands.
    pub fn fitted(mut self, room: Room) -> Self {
        let Grid {
            columns,
            rows,
            wraps,
            ..
        } = self.grid;
        let across = room.width.min(LABELLED.width) - self.corner.0 - MARGIN;
        let widest = self
            .labels
            .as_ref()
            .map(|labels| CELL.widest(labels).max(get_heading_width(self.grid)));
        let has_hops = self.is_one_row()
            && self.lesson.has_solution()
            && !self.moment.is_blank
            && !self.is_raster();
        let lanes = if has_hops { LANES } else { (0.0, 0.0) };
        let layout =
            |bands: usize, (least, height): Point, (size, air): (f32, f32)| {
                let width = (widest? * size / CELL.size + air).max(least).ceil();
                let band = columns.div_ceil(bands);
                let tall = bands as f32 * (HEAD + rows as f32 * (height + lanes.0) + BAND_GAP)
                    - BAND_GAP
                    + 2.0;
                (band as f32 * width <= across && tall <= room.height.min(LABELLED.height))
                    .then_some(((width, height), band, Font::new(size)))
            };
        let sizes = CELLS[usize::from(columns > 12)..]
            .iter()
            .map(|&cell| (cell, (CELL.size, 18.0)));
        let sizes = sizes.chain([(CELLS[2], TIGHT), (TIGHT_CELL, TIGHT)]);
        let mut layouts = (1..=if wraps || self.grid.layout.get_slice_width().is_some() {
            1
        } else {
            4
        })
            .flat_map(|bands| sizes.clone().map(move |size| (bands, size)));
        if let Some(found) = layouts.find_map(|(bands, (cell, text))| layout(bands, cell, text)) {
            (self.cell, self.band, self.font) = found;
            self.lane = lanes.0;
            return self;
        }
        let side = |room: f32| {
            if room >= 4.0 {
                room.floor().min(30.0)
            } else {
                room
            }
        };
        let width = across.min(760.0) / columns as f32;
        let tallest = (room.height - HEAD - 2.0).clamp(40.0, 760.0) / rows as f32;
        if width >= lanes.1 && tallest >= 2.0 * lanes.1 {
            self.lane = lanes.1;
        }
        self.cell = (
            side(width),
            side(
                width
                    .max(300.0 / rows as f32 - self.lane)
                    .min(tallest - self.lane),
            ),
        );
        self.labels = None;
        self
    }

    /// Sizes the cells of a window. They keep their numbers and stay in one band, even if that exceeds `room`.
    pub fn fit_window(mut self, room: Room) -> Self {
        let labels = self.labels.clone();
        let widest = CELL
            .widest(labels.iter().flatten())
            .max(get_heading_width(self.grid));
        self = self.fitted(room);
        if self.labels.is_none() || self.band < self.grid.columns {
            self.cell = (get_tight_width(widest), TIGHT_CELL.1);
            (self.labels, self.font) = (labels, Font::new(TIGHT.0));
            (self.band, self.lane) = (self.grid.columns, 0.0);
        }
        self
    }

    /// The table, and where its cells are.
    pub fn body(&mut self) -> Result<(Scene, Vec<CellBlock>)> {
        let whole = self.grid;
        let mut body = Scene::default();
        let mut blocks = Vec::new();
        for first in (0..whole.columns).step_by(self.band) {
            let columns = first..whole.columns.min(first + self.band);
            self.grid = whole.part(columns.clone());
            let band = self.one_band()?;
            let top = if first == 0 {
                0.0
            } else {
                body.height + BAND_GAP
            };
            let frame = self
                .frame((0, 0))
                .joined(self.frame((columns.len() - 1, whole.rows - 1)));
            blocks.push(CellBlock {
                frame: Frame {
                    y: frame.y + top,
                    ..frame
                },
                lane: self.lane,
                columns,
                rows: None,
            });
            body.stack(band, BAND_GAP);
        }
        self.grid = whole;
        Ok((body, blocks))
    }

    fn one_band(&self) -> Result<Scene> {
        let mut body = self.plotted()?;
        if self.is_raster() {
            self.draw_image(&mut body)
        } else {
            self.draw_marks(&mut body)
        }
        self.draw_gaps(&mut body);
        for (node, pen) in [
            (self.moment.read_node, READ_CELL_HALO),
            (self.moment.read_node, READ_CELL),
            (self.moment.node, CURRENT_CELL),
        ] {
            // Each band holds only some of the cells.
            if let Some(node) = node.filter(|&node| self.grid.holds(self.trace.graph[node].state)) {
                body.rect(self.frame(self.place(node)), 2.0, pen);
            }
        }
        match (
            self.has_line() && self.lesson.has_solution() && self.moment.is_final(),
            self.is_one_row(),
        ) {
            (true, true) => self.draw_hops(&mut body),
            (true, false) => self.draw_line(&mut body),
            (false, _) => {}
        }
        self.draw_labels(&mut body);
        Ok(body)
    }

    /// Whether the states form one row, however that is cut.
    pub fn is_one_row(&self) -> bool {
        self.grid.wraps || self.grid.layout.rows.is_none()
    }

    /// Whether there is room to draw the optimal line.
    pub fn has_line(&self) -> bool {
        !self.is_one_row() || self.lane > 0.0
    }

    /// Returns the steps of the solution, for as long as the solver has met their states.
    pub fn get_solution_steps(&self) -> &'a [SolutionStep] {
        let steps = &self.lesson.get_solution().steps;
        let count = steps
            .iter()
            .take_while(|step| self.trace.node(step.state).is_some())
            .count();
        &steps[..if self.lesson.has_solution() { count } else { 0 }]
    }

    /// Iterates over the edges between those steps.
    pub fn iter_solution_edges(&self) -> impl Iterator<Item = [State; 2]> {
        self.lesson
            .get_solution()
            .iter_edges()
            .take(self.get_solution_steps().len().saturating_sub(1))
    }

    pub fn is_raster(&self) -> bool {
        self.grid.columns * self.grid.rows > VECTOR_CELLS
    }

    pub fn frame(&self, (column, row): (usize, usize)) -> Frame {
        let (x, y) = self.corner;
        let (width, height) = self.cell;
        Frame::new(
            x + column as f32 * width,
            y + row as f32 * (height + self.lane),
            width,
            height,
        )
    }

    pub fn place(&self, node: NodeIndex) -> (usize, usize) {
        self.grid.place(self.trace.graph[node].state)
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeIndex> {
        self.trace
            .graph
            .node_indices()
            .filter(|&node| self.grid.holds(self.trace.graph[node].state))
    }

    /// The states that have their values by now, each with the inks of its cell and its text.
    pub fn filled(&self) -> impl Iterator<Item = (NodeIndex, (Ink, Ink))> {
        let blank = (Ink::Heat(Ramp::Loss, 0), Ink::OnHeat(Ramp::Loss, 0));
        let known = self
            .nodes()
            .filter(|&node| self.moment.has_seen(self.trace.answered(node)));
        known.map(move |node| {
            (
                node,
                self.measures[node.index()].map_or(blank, |measure| self.scale.inks(measure)),
            )
        })
    }
}

/// The width of the axis to the left of the cells.
fn gutter(grid: Grid) -> f32 {
    let has_labels = grid
        .layout
        .rows
        .as_ref()
        .is_some_and(|rows| !rows.labels.is_empty());
    let rows = (0..grid.rows).filter(|&row| has_labels || row == 0 || row + 1 == grid.rows);
    let row_labels = AXIS
        .widest(rows.filter_map(|row| grid.format_row_name(row)))
        .ceil();
    match (&grid.layout.rows, grid.wraps) {
        (None, false) => 4.0,
        (Some(rows), _) if !rows.title.is_empty() => row_labels + 32.0,
        _ => row_labels + 12.0,
    }
}

/// Returns the width that a cell's label would need to be as wide as its column's, where every column has one.
fn get_heading_width(grid: Grid) -> f32 {
    let labels = &grid.layout.columns.labels;
    AXIS.widest(labels) - 8.0
}

/// Returns the minimum width of a cell whose label is `label_width` wide in the [`CELL`] font.
fn get_tight_width(label_width: f32) -> f32 {
    let (font_size, padding) = TIGHT;
    (label_width * font_size / CELL.size + padding)
        .max(TIGHT_CELL.0)
        .ceil()
}

/// The columns and rows of `grid` that fit a room, with values as wide as this.
pub fn window(grid: Grid, widest: f32, room: Room) -> (usize, usize) {
    let columns =
        (room.width - gutter(grid) - MARGIN) / get_tight_width(widest.max(get_heading_width(grid)));
    (
        (columns as usize).max(1),
        (((room.height - HEAD - 2.0) / TIGHT_CELL.1) as usize).max(1),
    )
}
