//! Where each state is in the table.

use crate::game::State;

/// The columns, the rows and the slices of a recurrence's table.
#[derive(Clone, Debug, Default)]
pub struct TableLayout {
    pub(crate) columns: TableAxis,
    /// `None` if the table is one row.
    pub(crate) rows: Option<TableAxis>,
    /// With more than two axes, the name of each combination of the others. Slices stand side by side, each with
    /// all of `columns`.
    pub(crate) slice_names: Vec<String>,
    /// Whether it is one column, with a row for each state.
    pub(crate) is_list: bool,
    pub(crate) cells: Cells,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TableAxis {
    /// The argument's name, then optionally `: ` and its meaning.
    pub title: String,
    /// The argument at coordinate 0, if the axis has consecutive integers.
    pub start: i64,
    /// Otherwise, the label of each coordinate. The columns of a table with slices always have labels.
    pub labels: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Cells {
    /// A state's two numbers are its column and its row, or with `is_transposed` its row and its column.
    Arguments { is_transposed: bool },
    /// The column and the row of each `State(index, 0)`, if it has a cell.
    Indexed(Vec<Option<(u32, u32)>>),
}

impl Default for Cells {
    fn default() -> Self {
        Self::Indexed(Vec::new())
    }
}

impl TableAxis {
    pub fn format_label(&self, coordinate: usize) -> String {
        match self.labels.len() {
            0 => crate::words::number(self.start + coordinate as i64),
            count => self.labels[coordinate % count].clone(),
        }
    }
}

impl TableLayout {
    /// Returns the column and the row of `state`. The entry point of a model has no cell.
    #[inline]
    pub(crate) fn locate(&self, state: State) -> Option<(usize, usize)> {
        match &self.cells {
            Cells::Arguments {
                is_transposed: false,
            } => Some((state.0, state.1)),
            Cells::Arguments {
                is_transposed: true,
            } => Some((state.1, state.0)),
            Cells::Indexed(cells) => {
                cells[state.0].map(|(column, row)| (column as usize, row as usize))
            }
        }
    }

    /// Returns the number of columns in one slice, if there are slices.
    pub(crate) fn get_slice_width(&self) -> Option<usize> {
        (!self.slice_names.is_empty()).then_some(self.columns.labels.len())
    }
}
