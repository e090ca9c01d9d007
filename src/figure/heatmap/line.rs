//! The optimal line through a table with two arguments.

use petgraph::graph::NodeIndex;

use super::table::Heatmap;
use crate::canvas::{Frame, Ink, Obstacles, Pen, Route, Scene};
use crate::figure::OPTIMAL;
use crate::game::State;

/// A cell that the line passes, and the number in it.
type Stop = (Frame, Frame);

/// The line this wide, over a rim of paper that lets it show on any colour.
fn rimmed(width: f32) -> [Pen; 2] {
    [
        Pen::stroke(Ink::Paper, width + 3.0),
        Pen { width, ..OPTIMAL },
    ]
}

impl Heatmap<'_> {
    /// Whether a cell is too small to outline.
    fn is_tiny(&self) -> bool {
        self.cell.0.min(self.cell.1) < 22.0
    }

    pub fn is_outlined(&self, node: NodeIndex) -> bool {
        let state = self.trace.graph[node].state;
        self.lane == 0.0
            && !self.is_tiny()
            && self
                .get_solution_steps()
                .iter()
                .any(|step| step.state == state)
    }

    /// Arrows from number to number, or through tiny cells one line.
    pub fn draw_line(&self, scene: &mut Scene) {
        let get_cell = |state| {
            self.grid
                .holds(state)
                .then(|| self.frame(self.grid.place(state)))
        };
        let cells: Vec<_> = self
            .get_solution_steps()
            .iter()
            .filter_map(|step| get_cell(step.state))
            .collect();
        let is_split = self.grid.layout.get_slice_width().is_some();
        if self.is_tiny() && (is_split || !self.lesson.get_solution().is_path()) {
            let lines: Vec<_> = self
                .iter_solution_edges()
                .filter_map(|[from, to]| Some([get_cell(from)?.centre(), get_cell(to)?.centre()]))
                .collect();
            return rimmed(1.6)
                .into_iter()
                .for_each(|pen| lines.iter().for_each(|line| scene.line(line, pen)));
        }
        if self.is_tiny() {
            let centres: Vec<_> = cells.iter().map(|cell| cell.centre()).collect();
            if let [.., _, end] = centres[..] {
                for pen in rimmed(OPTIMAL.width) {
                    scene.line(&centres, pen);
                }
                let from = centres[centres.len().saturating_sub(4)];
                scene.arrowhead(from, end, 13.0, Ink::Optimal);
            }
            return;
        }
        for pen in rimmed(2.0) {
            cells
                .iter()
                .for_each(|cell| scene.rect(cell.grown(-0.5), 0.0, pen));
        }
        if self.grid.layout.is_list {
            return;
        }
        let mut numbers = Obstacles::default();
        self.nodes()
            .filter(|_| self.labels.is_some())
            .for_each(|node| numbers.add(self.stop(node).1));
        let edges = self
            .iter_solution_edges()
            .filter(|edge| !is_split || edge.iter().all(|&state| self.grid.holds(state)));
        let moves = edges.filter_map(|edge| self.ends(edge));
        let routes: Vec<_> = moves.map(|ends| self.route(ends, &numbers)).collect();
        let head = self
            .labels
            .as_ref()
            .map_or(self.cell.0, |_| self.cell.1 / 3.5);
        scene.arrows(&routes, &rimmed(2.2), head.min(9.0));
    }

    fn stop(&self, node: NodeIndex) -> Stop {
        let cell = self.frame(self.place(node));
        let (width, height) = self.labels.as_ref().map_or((1.0, 1.0), |labels| {
            let width = self.font.width(&labels[node.index()]) + 12.0;
            (
                width.min(cell.width - 11.0),
                (cell.height - 14.0).clamp(14.0, 20.0),
            )
        });
        (cell, Frame::around(cell.centre(), width, height))
    }

    /// Where a move starts and ends, if this part of the table has either. It leaves one part at the side,
    /// and enters the next, on the row that it leads to.
    fn ends(&self, states: [State; 2]) -> Option<[Stop; 2]> {
        let grid = self.grid;
        let row_of = |state| {
            grid.layout
                .locate(state)?
                .1
                .checked_sub(grid.origin[1])
                .filter(|&row| row < grid.rows)
        };
        let row = row_of(states[0]).and(row_of(states[1]))?;
        let nodes = states.map(|state| self.trace.node(state).filter(|_| grid.holds(state)));
        let side = |state| {
            let x = match grid
                .layout
                .locate(state)
                .is_some_and(|(column, _)| column < grid.origin[0])
            {
                true => self.corner.0 - 3.0,
                false => self.frame((grid.columns, row)).x + 12.0,
            };
            let edge = Frame {
                x,
                width: 0.0,
                ..self.frame((0, row))
            };
            (edge, Frame::around(edge.centre(), 2.0, 2.0))
        };
        nodes[0].or(nodes[1])?;
        Some([0, 1].map(|end| nodes[end].map_or_else(|| side(states[end]), |node| self.stop(node))))
    }

    /// Failing a clear curve, it goes down first, where most cells are empty, and then between two rows.
    fn route(&self, [(source, from), (goal, to)]: [Stop; 2], numbers: &Obstacles) -> Route {
        let bows = [0.0, -0.35, 0.35, -0.62, 0.62].map(|bow| bow * self.cell.1);
        let (x, y) = from.centre();
        let entry = [(goal.x - 6.0, goal.y), (to.x + 3.0, to.y + 2.0)];
        let down = |start: &[_]| Route::through(&[start, &entry].concat());
        let border = source.right();
        Route::clear(from, to, numbers, &bows)
            .or_else(|| {
                Some(down(&[(x, from.bottom()), (x, goal.y)]))
                    .filter(|route| goal.y > y && !numbers.block(route, [(x, y), to.centre()]))
            })
            .unwrap_or_else(|| down(&[(from.right(), y), (border, y), (border, goal.y)]))
    }
}
