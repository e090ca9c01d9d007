//! A heatmap's axes, and its cells drawn one by one.

use petgraph::graph::NodeIndex;
use plotters::prelude::{BindKeyPoints, ChartBuilder, Color, Rectangle};

use super::table::{AXIS, Heatmap};
use crate::Result;
use crate::canvas::{Frame, Ink, Pen, Scene, plot, ticks};
use crate::figure::drawing::{dot, notch, orient_row_title};
use crate::lesson::table::Gap;
use crate::solve::TableAxis;

impl Heatmap<'_> {
    /// The axes and the cells. Coordinates are multiplied, so that a cell's centre is a whole number.
    pub fn plotted(&self) -> Result<Scene> {
        let grid = self.grid;
        let size = (
            self.cell.0 * grid.columns as f32,
            (self.cell.1 + self.lane) * grid.rows as f32,
        );
        let half = self.cell.1.ceil() as i64;
        let pitch = 2 * (half + self.lane as i64);
        let [across, down] = self.list_axis_titles();
        let mut scene = Scene::new(
            self.corner.0 + size.0.round() + 1.0,
            self.corner.1 + size.1.round() + 1.0,
        );
        let offsets = |axis: Option<&TableAxis>,
                       first: usize,
                       count: usize,
                       gap: Gap,
                       room: f32|
         -> Vec<i64> {
            // Across a gap or among labels, an argument cannot be inferred from its neighbours.
            if gap.length > 0 {
                return (0..count as i64).collect();
            }
            if axis.is_some_and(|axis| !axis.labels.is_empty()) {
                return (0..count as i64)
                    .step_by(if self.labels.is_some() {
                        1
                    } else {
                        (count as f32 / room).ceil().max(1.0) as usize
                    })
                    .collect();
            }
            let first = first as i64 + axis.map_or(0, |axis| axis.start);
            let round = ticks(first..first + count as i64 - 1, room as usize);
            round.into_iter().map(|argument| argument - first).collect()
        };
        let tick_width =
            AXIS.width(grid.column_name(grid.columns - 1).trim_start_matches('+')) + 12.0;
        let columns = offsets(
            Some(&grid.layout.columns).filter(|_| !grid.wraps),
            grid.column_argument(0),
            grid.columns,
            grid.gaps[0],
            size.0 / tick_width.max(if grid.wraps { 44.0 } else { 26.0 }),
        );
        let columns = columns.iter().map(|column| 2 * column + 1).collect();
        let rows = offsets(
            grid.layout.rows.as_ref(),
            if grid.wraps { 0 } else { grid.origin[1] },
            grid.rows,
            grid.gaps[1],
            size.1 / 22.0,
        );
        let rows = rows
            .into_iter()
            .filter(|_| self.has_row_axis())
            .map(|row| -(pitch * row + half))
            .collect();
        plot(&mut scene, |area| {
            let mut chart = ChartBuilder::on(area)
                .top_x_label_area_size(self.corner.1 as u32)
                .y_label_area_size(self.corner.0 as u32)
                .build_cartesian_2d(
                    (0..2 * grid.columns as i64).with_key_points(columns),
                    (-pitch * grid.rows as i64..0).with_key_points(rows),
                )?;
            chart
                .configure_mesh()
                .disable_mesh()
                .set_all_tick_mark_size(4)
                .axis_style(plotters::style::TRANSPARENT)
                .label_style(AXIS.plotted())
                .x_label_formatter(&|&x| grid.column_name(x as usize / 2))
                .y_label_formatter(&|&y| {
                    grid.format_row_name((-y / pitch) as usize)
                        .unwrap_or_default()
                })
                .draw()?;
            let cell = |(node, (ink, _)): (NodeIndex, (Ink, Ink))| {
                let (x, y) = (
                    2 * self.place(node).0 as i64,
                    -pitch * self.place(node).1 as i64,
                );
                let mut cell =
                    Rectangle::new([(x, y), (x + 2, y - 2 * half)], ink.plotted().filled());
                cell.set_margin(1, 1, 1, 1);
                cell
            };
            // Cells of one colour stand together, which makes the SVG shorter.
            let mut filled: Vec<_> = self.filled().take_while(|_| !self.is_raster()).collect();
            filled.sort_by_key(|&(_, (ink, _))| ink);
            chart.draw_series(filled.into_iter().map(cell)).map(drop)
        })?;
        scene.width = scene.width.max(self.corner.0 + AXIS.width(&across)) + tick_width / 2.0;
        scene.text((self.corner.0, 9.0), across, AXIS.start());
        // Beside a low table, the axis has room for its letter only.
        let down = if AXIS.width(&down) < scene.height {
            &down
        } else {
            down.split(':').next().unwrap_or("")
        };
        let length = AXIS.width(down);

        scene.text(
            (
                8.0,
                (self.corner.1 + size.1 / 2.0).min(scene.height - length / 2.0),
            ),
            down,
            orient_row_title(self.lesson, down, AXIS),
        );
        Ok(scene)
    }

    /// Takes the row numbers and the titles out of a table, on paper that hides the cells which pass under it.
    /// The cells end at `foot`.
    pub fn row_axes(&self, table: &mut Scene, foot: f32) -> Scene {
        let [across, _] = self.list_axis_titles();
        let mut axes = Scene::new(self.corner.0 + AXIS.width(&across), table.height);
        if self.has_row_axis() {
            // The heading of a narrow first column sticks out to its left.
            let heading = AXIS.width(&self.grid.column_name(0));
            let edge = self.corner.0 - ((heading - self.cell.0) / 2.0).max(3.0);
            axes.rect(
                Frame::new(-4.0, -4.0, edge + 4.0, table.height + 8.0),
                0.0,
                Pen::fill(Ink::Paper),
            );
            let rim = Frame::new(edge - 5.0, self.corner.1, 3.0, foot - self.corner.1);
            axes.rect(rim, 0.0, Pen::stroke(Ink::Paper, 4.0));
        }
        axes.place(table.take_texts(self.corner.0), (0.0, 0.0), 1.0);
        axes
    }

    /// A slice's name stands before the title of its columns.
    fn list_axis_titles(&self) -> [String; 2] {
        let [across, down] = self.grid.axis_titles();
        [
            self.grid
                .get_slice_name()
                .map_or(across.clone(), |name| format!("{name}; {across} across")),
            down,
        ]
    }

    fn has_row_axis(&self) -> bool {
        !self.is_one_row() || self.grid.wraps
    }

    /// Notches on the base cases, dots where no state is, and outlines where a value is still to come.
    pub fn draw_marks(&self, scene: &mut Scene) {
        let mut is_state = vec![false; self.grid.columns * self.grid.rows];
        for node in self.nodes() {
            let (column, row) = self.place(node);
            is_state[row * self.grid.columns + column] = true;
            if !self.moment.has_seen(self.trace.answered(node)) {
                scene.rect(
                    self.frame((column, row)).grown(-1.5),
                    0.0,
                    Pen::stroke(Ink::Line, 1.0),
                );
            }
        }
        for at in (0..is_state.len()).filter(|&at| !is_state[at] && !self.grid.wraps) {
            dot(
                scene,
                self.frame((at % self.grid.columns, at / self.grid.columns)),
            );
        }
        for (node, (_, ink)) in self
            .filled()
            .filter(|&(node, _)| self.trace.graph[node].is_base_case)
        {
            let inset = if self.is_outlined(node) { -3.5 } else { -2.0 };
            notch(scene, self.frame(self.place(node)).grown(inset), ink);
        }
    }

    /// Draws a double line, through the axis too, where columns or rows are left out.
    pub fn draw_gaps(&self, scene: &mut Scene) {
        let [column_gap, row_gap] = self.grid.gaps;
        let start = self.frame((column_gap.index, row_gap.index));
        let end = self.frame((self.grid.columns, self.grid.rows));
        let (left, top) = (self.corner.0 - 22.0, self.corner.1 - 20.0);
        for (gap, points) in [
            (column_gap, [(start.x, top), (start.x, end.y)]),
            (row_gap, [(left, start.y), (end.x, start.y)]),
        ] {
            if gap.length > 0 {
                scene.line(&points, Pen::stroke(Ink::Muted, 4.5));
                scene.line(&points, Pen::stroke(Ink::Paper, 2.5));
            }
        }
    }

    pub fn draw_labels(&self, scene: &mut Scene) {
        let Some(labels) = &self.labels else { return };
        for (node, (_, ink)) in self.filled() {
            scene.text(
                self.frame(self.place(node)).centre(),
                &labels[node.index()],
                self.font.ink(ink),
            );
        }
    }
}
