//! The script's data for a model.

use indexmap::IndexSet;

use super::{ActionName, Moves, Numbering, Replay, States, list_view_columns, record_runs};
use crate::Result;
use crate::lesson::{LessonRef, ModelLesson};
use crate::model::Literal;
use crate::solve::{NO_VALUE, Notation, Recurrence};

impl Replay {
    /// With `has_views`, it also explains the cells of the heatmaps.
    pub fn from_model(lesson: &ModelLesson, has_views: bool) -> Result<Self> {
        let problem = lesson.get_problem();
        let numbering = Numbering::new(problem.iter_states().collect());
        let (mut states, mut moves) = (States::default(), Moves::default());
        let (mut names, mut forms) = (IndexSet::new(), IndexSet::new());
        for state in problem.iter_states() {
            states.value.0.push(problem.get_code(state));
            states
                .is_base_case
                .0
                .push((problem.count_actions(state) == 0).into());
            states.first_move.0.push(moves.value.0.len() as i64);
            for action in 0..problem.count_actions(state) {
                let value = problem.get_action_code(state, action);
                let is_best = problem.is_best_action(state, action);
                let name = ActionName {
                    label: problem.format_label(state, action),
                    object: String::new(),
                    action: problem.format_action(state, action),
                };
                moves.name.0.push(names.insert_full(name).0 as i64);
                moves
                    .form
                    .0
                    .push(forms.insert_full(problem.get_form(state, action)).0 as i64);
                moves.value.0.push(value);
                moves.loss.0.push((!is_best).into());
                moves.first_call.0.push(moves.to.0.len() as i64);
                moves.to.0.extend(
                    problem
                        .create_transition(state, action)
                        .subproblems
                        .iter()
                        .map(|subproblem| subproblem.0 as i64),
                );
            }
        }
        states.first_move.0.push(moves.value.0.len() as i64);
        moves.first_call.0.push(moves.to.0.len() as i64);
        let special_values = problem
            .list_special_codes()
            .into_iter()
            .map(|code| (code, problem.format_value(code)));
        let failure_values = problem
            .list_special_codes()
            .into_iter()
            .filter(|&code| {
                let value = problem.decode_value(code);
                value.is_infinite() || value == Literal::Bool(false)
            })
            .collect();
        let lesson = LessonRef::from(lesson);
        Ok(Self {
            state_names: problem
                .iter_states()
                .map(|state| problem.format_state(state))
                .collect(),
            value_names: special_values
                .chain([(NO_VALUE, problem.format_value(NO_VALUE))])
                .collect(),
            failure_values,
            move_names: names.into_iter().collect(),
            forms: forms.into_iter().map(str::to_owned).collect(),
            views: if has_views {
                list_view_columns(lesson, &numbering)?
            } else {
                Default::default()
            },
            runs: record_runs(lesson)
                .into_iter()
                .map(|recording| recording.into_run(lesson, &numbering))
                .collect(),
            states,
            moves,
            ..Self::default()
        })
    }
}
