//! A table that is drawn in several parts: one for each slice, or for each stretch of a list.

use super::table::VECTOR_CELLS;
use crate::figure::Moment;
use crate::lesson::LessonRef;
use crate::lesson::table::Grid;
use crate::trace::Trace;
use crate::words::{counted, grouped};

const MAX_SLICES: usize = 12;
/// Slices that are too large for numbers are drawn as images, and up to this many.
const MAX_IMAGE_SLICES: usize = 4;
const LIST_PART_LENGTH: usize = 16;
const MAX_LIST_PARTS: usize = 4;

/// Returns the parts to draw, in order, and a note if some are left out.
pub(super) fn split_grid<'a>(
    lesson: LessonRef<'a>,
    trace: &Trace,
    grid: Grid<'a>,
    moment: Moment,
) -> (Vec<Grid<'a>>, Option<String>) {
    let (parts, max_count): (Vec<_>, _) = match grid.layout.get_slice_width() {
        Some(width) => {
            let slices = (0..grid.columns)
                .step_by(width)
                .map(|first| grid.part(first..first + width));
            let slice_size = width * grid.rows;
            (
                slices.collect(),
                if slice_size > VECTOR_CELLS {
                    MAX_IMAGE_SLICES
                } else {
                    (2 * VECTOR_CELLS / slice_size).min(MAX_SLICES)
                },
            )
        }
        None if grid.layout.is_list => {
            let length = grid.rows.div_ceil(grid.rows.div_ceil(LIST_PART_LENGTH));
            (
                (0..grid.rows)
                    .step_by(length)
                    .map(|first| grid.get_rows(first..grid.rows.min(first + length)))
                    .collect(),
                MAX_LIST_PARTS,
            )
        }
        None => return (vec![grid], None),
    };
    // The parts of the current state and of the solution are kept first.
    let current = moment.node.map(|node| trace.graph[node].state);
    let states = current.into_iter().chain(
        lesson
            .get_solution()
            .steps
            .iter()
            .map(|step| step.state)
            .take(1_000),
    );
    let preferred = states.filter(|&state| grid.holds(state)).map(|state| {
        let (column, row) = grid.place(state);
        column / parts[0].columns + row / parts[0].rows
    });
    let mut kept = std::collections::BTreeSet::new();
    for index in preferred.chain(0..parts.len()) {
        if kept.len() < max_count {
            kept.insert(index);
        }
    }
    let shown: Vec<_> = kept.into_iter().map(|index| parts[index]).collect();
    let note = (shown.len() < parts.len()).then(|| match grid.layout.is_list {
        true => format!(
            "This shows {} of the {}.",
            shown.iter().map(|part| part.rows).sum::<usize>(),
            counted(grid.rows, "state")
        ),
        false => format!(
            "This shows {} of the {} slices.",
            shown.len(),
            grouped(parts.len() as u64)
        ),
    });
    (shown, note)
}
