//! The `table` chapter: the heatmaps, and the optimal line read from the table.

use serde::Serialize;

use super::idea::Term;
use super::pictures::{create_figure, create_heatmap_views};
use super::rows::select_rows;
use crate::Result;
use crate::figure::{Figure, Spec};
use crate::game::{Scoring, Side, State};
use crate::lesson::{Lesson, LessonRef, Show};
use crate::outline::Draft;
use crate::solve::Oracle;

/// The numbers of a larger table are illegible on a slide, so a talk shows only the cells of the optimal line.
const MAX_SLIDE_CELLS: usize = 40;

#[derive(Serialize)]
pub struct TableChapter {
    /// The cells from the initial state to a base case. `None` replaces omitted cells.
    pub optimal_path: Vec<Option<PathCell>>,
    pub regret: Option<Regret>,
}

/// A cell on the optimal line.
#[derive(Serialize)]
pub struct PathCell {
    pub mover: Side,
    pub cell: String,
    pub value: i64,
    /// The move that gave it its value; `None` for a base case.
    pub term: Option<Term>,
    /// In a base case, the optimal line's move if that does not end the game.
    pub continuing_move: Option<String>,
}

/// The number of states, and of those in which the strategy's move is suboptimal.
#[derive(Serialize)]
pub struct Regret {
    pub states: usize,
    pub wrong: usize,
}

impl TableChapter {
    pub fn new(lesson: &Lesson) -> Result<Self> {
        Ok(Self {
            optimal_path: PathCell::list_optimal_path(lesson),
            regret: Regret::from_lesson(lesson)?,
        })
    }

    pub(super) fn write<'a>(&'a self, draft: &mut Draft<'a>, lesson: &'a Lesson) -> Result<()> {
        let heatmap = |show| {
            create_figure(
                lesson,
                Spec {
                    show,
                    ..Figure::Heatmap.into()
                },
            )
        };
        draft.begin_section("table")?;
        draft.begin_slide("table")?;
        draft.add_detail("table")?;
        if draft.is_talk() {
            match lesson.trace()?.stats.states <= MAX_SLIDE_CELLS {
                true => draft.add(heatmap(Show::Value)),
                false => draft.add_table("reading_brief", Vec::new())?,
            }
            if self.regret.as_ref().is_some_and(|regret| regret.wrong > 0) {
                draft.begin_slide("regret")?;
                draft.add_detail("show_regret")?;
                draft.add(heatmap(Show::Regret));
            }
            return Ok(());
        }
        let is_shown = |show: &Show| match show {
            // Where the value is the lead, one heatmap shows both.
            Show::Lead => lesson.problem().about().scoring == Scoring::Total,
            Show::Regret => self.regret.is_some(),
            _ => true,
        };
        draft.add(create_heatmap_views(
            draft,
            lesson.into(),
            Show::ALL.into_iter().filter(is_shown),
        )?);
        draft.add_table("reading_table", Vec::new())?;
        draft.add(create_figure(lesson, Figure::Board));
        Ok(())
    }
}

impl PathCell {
    fn list_optimal_path(lesson: &Lesson) -> Vec<Option<Self>> {
        let problem = lesson.problem();
        let oracle = &mut Oracle::new(problem);
        let turns = &lesson.comparison().optimal.turns;
        let is_base = |state: State| problem.base_case(state).is_some();
        // A base case ends the path only if its move ends the game. A tied, shorter move may come first.
        let ends_in_base_case = turns.last().is_some_and(|turn| is_base(turn.state));
        let last = turns.len() - usize::from(ends_in_base_case);
        let mut create_cell = |turn_index: usize| {
            let state = turns
                .get(turn_index)
                .map_or_else(|| turns[turn_index - 1].step.next, |turn| turn.state);
            let value = oracle.value(state);
            let term = (turn_index < last && !is_base(state)).then(|| {
                Term::new(
                    problem,
                    &oracle.candidate(state, turns[turn_index].choice),
                    value,
                )
            });
            Self {
                mover: Side::after(turn_index),
                cell: problem.state_name(state),
                value,
                continuing_move: (turn_index < last && is_base(state))
                    .then(|| problem.move_name(turns[turn_index].choice).object),
                term,
            }
        };
        select_rows(last + 1)
            .map(|turn_index| turn_index.map(&mut create_cell))
            .collect()
    }
}

impl Regret {
    /// `None` where the lesson has no strategy that may go wrong.
    fn from_lesson(lesson: &Lesson) -> Result<Option<Self>> {
        if !lesson.options().contest.is_fallible(Side::First) {
            return Ok(None);
        }
        let losses = LessonRef::from(lesson).measures(lesson.trace()?, Show::Regret)?;
        let graded = losses.iter().flatten();
        Ok(Some(Self {
            states: graded.clone().count(),
            wrong: graded.filter(|&&loss| loss > 0).count(),
        }))
    }
}
