//! The part of a table that a figure draws, and the column and the row of each state in it.

use std::ops::Range;

use super::LessonRef;
use crate::game::State;
use crate::solve::TableLayout;
use crate::trace::Trace;

/// A table with one argument is one row up to this long, and wraps beyond.
const LONGEST_ROW: usize = 25;

/// Where states sit: columns and rows, counted from the least arguments that occur.
#[derive(Clone, Copy)]
pub(crate) struct Grid<'a> {
    pub layout: &'a TableLayout,
    pub columns: usize,
    pub rows: usize,
    /// The argument of the first column and of the first row.
    pub origin: [usize; 2],
    /// Whether one long row is cut into several.
    pub wraps: bool,
    /// For the columns and for the rows, the arguments that a window leaves out between two of them.
    pub gaps: [Gap; 2],
}

/// Consecutive columns or rows that are left out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Gap {
    /// How many columns or rows are drawn before them.
    pub index: usize,
    /// How many are left out; 0 if there is no gap.
    pub length: usize,
}

impl Gap {
    /// Returns the offset from the origin of the column or row that is drawn at `index`.
    fn get_offset(self, index: usize) -> usize {
        index + if index < self.index { 0 } else { self.length }
    }

    /// The inverse of [`Gap::get_offset`]; `None` inside the gap.
    fn get_index(self, offset: usize) -> Option<usize> {
        if offset < self.index {
            return Some(offset);
        }
        (offset.checked_sub(self.length)).filter(|&index| index >= self.index)
    }
}

/// Chooses `count` of the indices `0..total`, among them `current` and `other`, and returns the first with the gap.
/// It is the page of `current`, moved only as far as `other` requires, so that few steps move the cells.
fn choose_window(total: usize, count: usize, current: usize, other: usize) -> (usize, Gap) {
    let (low, high) = (current.min(other), current.max(other));
    if high - low >= count {
        let length = high - low + 1 - count;
        return (
            low,
            Gap {
                index: count / 2,
                length,
            },
        );
    }
    let page_start = (current / count * count).min(total - count);
    let start = page_start.clamp((high + 1).saturating_sub(count), low);
    (start, Gap::default())
}

impl<'a> Grid<'a> {
    /// A table with slices keeps all its columns, so that each slice is whole.
    pub fn new(layout: &'a TableLayout, states: impl Iterator<Item = State>) -> Self {
        let (mut min, mut max) = ([usize::MAX; 2], [0; 2]);
        for (column, row) in states.filter_map(|state| layout.locate(state)) {
            min = [min[0].min(column), min[1].min(row)];
            max = [max[0].max(column), max[1].max(row)];
        }
        if let Some(width) = layout.get_slice_width() {
            (min[0], max[0]) = (0, width * layout.slice_names.len() - 1);
        }
        Self {
            layout,
            columns: max[0] - min[0] + 1,
            rows: max[1] - min[1] + 1,
            origin: min,
            wraps: false,
            gaps: Default::default(),
        }
    }

    /// Cuts one long row into rows of a round length.
    pub fn wrapped(self) -> Self {
        if self.rows > 1 || self.columns <= LONGEST_ROW || !self.layout.columns.labels.is_empty() {
            return self;
        }
        let round = [10, 20, 50, 100, 200, 500, 1000];
        let columns = round
            .into_iter()
            .find(|width| width * width * 3 / 4 >= self.columns)
            .unwrap_or(2000);
        Self {
            columns,
            rows: self.columns.div_ceil(columns),
            wraps: true,
            ..self
        }
    }

    /// Returns a part of the table that holds both states. It has up to `columns` by `rows` cells, and at least two
    /// along an axis on which the states differ. It stays within the slice of `current`, which must have a cell.
    pub fn get_window(self, [current, other]: [State; 2], columns: usize, rows: usize) -> Self {
        let whole = if let Some(width) = self.layout.get_slice_width() {
            let first = self.place(current).0 / width * width;
            self.part(first..first + width)
        } else if self.wraps {
            Self {
                columns: self.columns * self.rows,
                rows: 1,
                wraps: false,
                ..self
            }
        } else {
            self
        };
        let other = if whole.holds(other) { other } else { current };
        let (current, other) = (whole.place(current), whole.place(other));
        let columns = columns.clamp(1 + usize::from(current.0 != other.0), whole.columns);
        let rows = rows.clamp(1 + usize::from(current.1 != other.1), whole.rows);
        let (first_column, column_gap) = choose_window(whole.columns, columns, current.0, other.0);
        let (first_row, row_gap) = choose_window(whole.rows, rows, current.1, other.1);
        Self {
            columns,
            rows,
            origin: [whole.origin[0] + first_column, whole.origin[1] + first_row],
            gaps: [column_gap, row_gap],
            ..whole
        }
    }

    /// Some of its columns. If it has a gap, `columns` must start at 0.
    pub fn part(self, columns: Range<usize>) -> Self {
        Self {
            columns: columns.len(),
            origin: [self.origin[0] + columns.start, self.origin[1]],
            ..self
        }
    }

    /// Some of its rows.
    pub fn get_rows(self, rows: Range<usize>) -> Self {
        Self {
            rows: rows.len(),
            origin: [self.origin[0], self.origin[1] + rows.start],
            ..self
        }
    }

    /// Returns the column and the row of `state` before any wrapping; `None` before the origin or in a gap.
    fn find_cell(&self, state: State) -> Option<(usize, usize)> {
        let (across, down) = self.layout.locate(state)?;
        let get_index = |axis: usize, argument: usize| {
            self.gaps[axis].get_index(argument.checked_sub(self.origin[axis])?)
        };
        get_index(0, across).zip(get_index(1, down))
    }

    pub fn holds(&self, state: State) -> bool {
        let is_inside = |(column, row)| column < self.columns && row < self.rows;
        self.find_cell(state)
            .is_some_and(|cell| self.wraps || is_inside(cell))
    }

    pub fn place(&self, state: State) -> (usize, usize) {
        let (column, row) = self
            .find_cell(state)
            .expect("callers pass only states that the grid holds");
        if self.wraps {
            (column % self.columns, column / self.columns)
        } else {
            (column, row)
        }
    }

    /// The argument that a row stands for; in a wrapped table, that of its first cell.
    pub fn row_argument(&self, row: usize) -> usize {
        if self.wraps {
            self.origin[0] + row * self.columns
        } else {
            self.origin[1] + self.gaps[1].get_offset(row)
        }
    }

    /// The argument that a column stands for; in a wrapped table, what to add to the row's.
    pub fn column_argument(&self, column: usize) -> usize {
        if self.wraps {
            column
        } else {
            self.origin[0] + self.gaps[0].get_offset(column)
        }
    }

    pub fn column_name(&self, column: usize) -> String {
        if self.wraps {
            format!("+{column}")
        } else {
            self.layout
                .columns
                .format_label(self.column_argument(column))
        }
    }

    /// Returns the label of a row, or `None` if the table is one unwrapped row.
    pub fn format_row_name(&self, row: usize) -> Option<String> {
        let axis = if self.wraps {
            &self.layout.columns
        } else {
            self.layout.rows.as_ref()?
        };
        Some(axis.format_label(self.row_argument(row)))
    }

    /// Returns the name of the slice that its first column is in.
    pub fn get_slice_name(&self) -> Option<&'a str> {
        Some(&self.layout.slice_names[self.origin[0] / self.layout.get_slice_width()?])
    }

    /// What runs across, and what runs down.
    pub fn axis_titles(&self) -> [String; 2] {
        let across = &self.layout.columns.title;
        match &self.layout.rows {
            _ if self.wraps => [format!("{across} (row + column)"), String::new()],
            rows => [
                across.clone(),
                rows.as_ref()
                    .map_or(String::new(), |rows| rows.title.clone()),
            ],
        }
    }
}

impl<'a> LessonRef<'a> {
    pub(crate) fn grid(self, trace: &Trace) -> Grid<'a> {
        Grid::new(
            self.get_layout(),
            trace.graph.node_weights().map(|node| node.state),
        )
        .wrapped()
    }
}
