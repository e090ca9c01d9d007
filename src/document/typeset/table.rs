//! Tables, with column widths chosen as in CSS's automatic table layout.

use super::{Column, TextBox};
use crate::canvas::{Font, Ink, Pen};
use crate::document::content::{Alignment, RowKind, Table};

pub fn get_row_font(font: Font, kind: RowKind) -> Font {
    match kind {
        RowKind::Header => font.muted(),
        RowKind::Body => font,
        RowKind::Emphasized => font.bold().ink(Ink::Optimal),
    }
}

impl Column {
    /// The space to the right of each cell, which is part of its column's width.
    pub fn get_cell_padding(self) -> f32 {
        self.font.size
    }

    /// Also returns the width of each column and the height of each row.
    pub(super) fn typeset_table(self, table: &Table) -> (TextBox, (Vec<f32>, Vec<f32>)) {
        let widths = self.compute_column_widths(table);
        let total_width = widths.iter().sum();
        let vertical_padding = self.font.size * 0.2;
        let mut output = TextBox::default();
        let mut heights = Vec::new();
        for row in &table.rows {
            let (top, mut left) = (output.scene.height, 0.0);
            for ((cell, width), alignment) in row.cells.iter().zip(&widths).zip(&table.alignments) {
                let column = self
                    .with_width(width - self.get_cell_padding())
                    .with_font(get_row_font(self.font, row.kind));
                output.place(
                    column.typeset_text(cell, *alignment),
                    (left, top + vertical_padding),
                );
                left += width;
            }
            let bottom = output
                .scene
                .height
                .max(top + vertical_padding + self.font.line_height())
                + vertical_padding
                + 1.0;
            output.scene.line(
                &[(0.0, bottom), (total_width, bottom)],
                Pen::stroke(Ink::Line, 1.0),
            );
            output.scene.height = bottom;
            heights.push(bottom - top);
        }
        output.scene.width = total_width;
        (output, (widths, heights))
    }

    /// The widths add up to the column's, unless the table is too wide even with every cell wrapped.
    pub fn compute_column_widths(self, table: &Table) -> Vec<f32> {
        let mut minima = vec![2.0 * self.get_cell_padding(); table.alignments.len()];
        let mut maxima = minima.clone();
        for row in &table.rows {
            let column = self.with_font(get_row_font(self.font, row.kind));
            for (index, cell) in row.cells.iter().enumerate() {
                minima[index] =
                    minima[index].max(column.measure_min_width(cell) + self.get_cell_padding());
                let unwrapped_width = column.typeset_text(cell, Alignment::Left).scene.width;
                maxima[index] = maxima[index]
                    .max(unwrapped_width + self.get_cell_padding())
                    .max(minima[index]);
            }
        }
        let [min_total, max_total] = [&minima, &maxima].map(|widths| widths.iter().sum::<f32>());
        if max_total <= self.width {
            return maxima
                .iter()
                .map(|width| width * self.width / max_total)
                .collect();
        }
        let share = ((self.width - min_total) / (max_total - min_total)).clamp(0.0, 1.0);
        minima
            .iter()
            .zip(maxima)
            .map(|(min, max)| min + share * (max - min))
            .collect()
    }
}
