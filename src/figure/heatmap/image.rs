//! Cells too many to draw one by one, as one image.

use super::table::Heatmap;
use crate::canvas::{Ink, Pen, Scene, Shape};
use crate::figure::drawing::hatch;

/// In a table longer than this, several cells share a pixel.
const LONGEST_SIDE: usize = 1500;
/// The least distance across from one stroke of hatching to the next.
const HATCH_GAP: f32 = 9.0;

impl Heatmap<'_> {
    pub fn draw_image(&self, scene: &mut Scene) {
        let columns = self.grid.columns.min(LONGEST_SIDE);
        let rows = self.grid.rows.min(LONGEST_SIDE);
        let mut cells = vec![None; columns * rows];
        let mut base_cases = Vec::new();
        for (node, (ink, text)) in self.filled() {
            let (column, row) = self.place(node);
            let pixel = (
                column * columns / self.grid.columns,
                row * rows / self.grid.rows,
            );
            cells[pixel.1 * columns + pixel.0] = Some(ink);
            if self.trace.graph[node].is_base_case {
                base_cases.push((column + row, column, text));
            }
        }
        let last = (self.grid.columns - 1, self.grid.rows - 1);
        let frame = self.frame((0, 0)).joined(self.frame(last));
        scene.shapes.push(Shape::Raster {
            frame,
            columns,
            cells,
        });
        scene.rect(frame, 0.0, Pen::stroke(Ink::Line, 1.0));
        self.draw_hatching(scene, base_cases);
    }

    /// One stroke through each run of these cells, on some of the rising diagonals. A cell is its
    /// diagonal, its column, and the ink that shows on it.
    fn draw_hatching(&self, scene: &mut Scene, mut cells: Vec<(usize, usize, Ink)>) {
        let stride = (HATCH_GAP / self.cell.0).ceil() as usize;
        // So that a lone base case has its stroke.
        let phase = cells.first().map_or(0, |&(diagonal, ..)| diagonal % stride);
        cells.retain(|&(diagonal, ..)| diagonal % stride == phase);
        cells.sort_unstable();
        let frame =
            |&(diagonal, column, _): &(usize, usize, Ink)| self.frame((column, diagonal - column));
        for run in cells.chunk_by(|a, b| (a.0, a.1 + 1) == (b.0, b.1)) {
            let whole = frame(&run[0]).joined(frame(&run[run.len() - 1]));
            hatch(scene, whole, run[run.len() / 2].2);
        }
    }
}
