//! The `table` section of a model: the heatmaps, the bottom-up order, and the reconstruction of a solution.

use serde::Serialize;

use super::format_row_label;
use crate::Result;
use crate::chapters::pictures::{create_figure, create_heatmap_views};
use crate::chapters::rows::select_rows;
use crate::figure::Figure;
use crate::lesson::{LessonRef, ModelLesson};
use crate::model::{StateKind, TableOrder};
use crate::outline::Draft;
use crate::solve::Notation;

#[derive(Serialize)]
pub(super) struct TableFacts {
    /// `grid`, `slices` or `list`.
    layout: &'static str,
    cell_count: usize,
    order: TableOrder,
    solution: SolutionFacts,
}

#[derive(Serialize)]
struct SolutionFacts {
    is_path: bool,
    /// `None` stands for rows that are left out.
    rows: Vec<Option<SolutionRow>>,
}

#[derive(Serialize)]
struct SolutionRow {
    state: String,
    label: String,
    evaluation: String,
}

impl TableFacts {
    pub fn new(lesson: &ModelLesson) -> Self {
        let (problem, solution) = (lesson.get_problem(), lesson.get_solution());
        let layout = problem.get_table_layout();
        let actions: Vec<_> = solution.iter_actions().collect();
        let create_row = |index: usize| {
            let (state, action) = actions[index];
            SolutionRow {
                state: problem.format_state(state),
                label: format_row_label(problem, state, action),
                evaluation: problem.format_evaluation(state, action),
            }
        };
        Self {
            layout: match layout.get_slice_width() {
                Some(_) => "slices",
                None if layout.is_list => "list",
                None => "grid",
            },
            cell_count: problem
                .iter_states()
                .filter(|&state| problem.get_kind(state) != StateKind::Entry)
                .count(),
            order: problem.get_table_order().clone(),
            solution: SolutionFacts {
                is_path: solution.is_path(),
                rows: select_rows(actions.len())
                    .map(|index| index.map(create_row))
                    .collect(),
            },
        }
    }

    pub fn write<'a>(&self, draft: &mut Draft<'a>, lesson: &'a ModelLesson) -> Result<()> {
        let lesson = LessonRef::from(lesson);
        if self.cell_count > 0 {
            draft.begin_section("table")?;
            draft.add_text("table")?;
            draft.add(create_heatmap_views(draft, lesson, lesson.list_heatmaps())?);
        }
        if lesson.has_solution() {
            draft.begin_subsection("solution")?;
            draft.add_text("solution")?;
            draft.add_table("solution_table", Vec::new())?;
            if !self.solution.is_path {
                draft.add(create_figure(lesson, Figure::Board));
            }
        }
        draft.add_text("answer")
    }
}
