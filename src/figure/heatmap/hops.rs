//! The optimal line of a table with one argument: hops in a lane below each row, where they cover no cell.

use super::table::Heatmap;
use crate::canvas::{Pen, Route, Scene};
use crate::figure::OPTIMAL;

impl Heatmap<'_> {
    pub fn draw_hops(&self, scene: &mut Scene) {
        let get_column = |state| Some(self.grid.layout.locate(state)?.0);
        let hops: Vec<_> = self
            .iter_solution_edges()
            .filter_map(|[from, to]| Some([get_column(from)?, get_column(to)?]))
            .collect();
        let columns = self.grid.columns;
        let (width, depth) = (self.cell.0, self.lane - 4.0);
        let aside = (width / 8.0).round();
        let mut routes = Vec::new();
        for row in 0..self.grid.rows {
            let first = self.grid.origin[0] + row * columns;
            let (left, floor) = (self.frame((0, row)).x, self.frame((0, row)).bottom());
            let right = left + columns as f32 * width;
            let middle = |stop: usize| left + (stop - first) as f32 * width + width / 2.0;
            for hop in &hops {
                let (near, far) = (hop[0].min(hop[1]), hop[0].max(hop[1]));
                if far < first || near >= first + columns {
                    continue;
                }
                // Two hops keep a little apart at a cell. Where a row is cut, a hop runs off its end.
                let start = (near >= first).then(|| middle(near) + aside);
                let end = (far < first + columns).then(|| middle(far) - aside);
                let (from, to) = (start.unwrap_or(left - 3.0), end.unwrap_or(right + 8.0));
                let is_cut = start.is_none() || end.is_none();
                let low = floor + if is_cut { 0.8 * depth } else { 1.2 * depth };
                let level = |foot: Option<f32>| foot.map_or(low, |_| floor);
                let pull = ((to - from) / 4.0).min(depth);
                let mut points = [
                    (from, level(start)),
                    (from + pull, low),
                    (to - pull, low),
                    (to, level(end)),
                ];
                if hop[0] == far {
                    points.reverse();
                }
                routes.push(Route::curve(points));
            }
        }
        let (width, head) = if width < 22.0 { (1.2, 5.0) } else { (1.8, 8.0) };
        scene.arrows(&routes, &[Pen { width, ..OPTIMAL }], head);
    }
}
