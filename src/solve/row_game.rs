//! A game on a row as a recurrence.

use std::borrow::Cow;

use smallvec::smallvec;

use super::{
    Cells, MAX_CALLS, Method, Notation, Objective, Recurrence, TableAxis, TableLayout, Transition,
};
use crate::Error;
use crate::game::{Move, Problem, Scoring, State};
use crate::words::{counted, number, subtraction};

/// Returns a move's value, given the opponent's value after it.
#[inline]
pub(crate) fn compute_transition_value(immediate_term: i64, opponent_value: i64) -> i64 {
    immediate_term - opponent_value
}

/// For a total, the immediate term is all the stones that remain. For a lead, it is the move's own score.
#[inline]
pub(crate) fn compute_immediate_term(problem: &Problem, state: State, step: &Move) -> i64 {
    match problem.about().scoring {
        Scoring::Total => problem.stones_left(state),
        Scoring::Lead | Scoring::Points => problem.gain(step),
    }
}

impl Recurrence for Problem {
    fn get_initial_state(&self) -> State {
        self.start()
    }

    #[inline]
    fn evaluate_base_case(&self, state: State) -> Option<i64> {
        self.base_case(state)
    }

    fn is_base_case_memoised(&self) -> bool {
        false
    }

    #[inline]
    fn get_objective(&self, _: State) -> Objective {
        Objective::Negamax(self.about().scoring)
    }

    #[inline]
    fn count_actions(&self, state: State) -> usize {
        self.move_count(state)
    }

    #[inline]
    fn count_subproblems(&self, state: State) -> usize {
        if self.game().is_base_case(self.piles().len(), state) {
            0
        } else {
            self.move_count(state)
        }
    }

    #[inline]
    fn create_transition(&self, state: State, action: usize) -> Transition {
        let step = self.play(state, action);
        Transition {
            reward: self.gain(&step),
            immediate_term: compute_immediate_term(self, state, &step),
            subproblems: smallvec![step.next],
        }
    }

    #[inline]
    fn evaluate_transition(
        &self,
        _: State,
        _: usize,
        transition: &Transition,
        last_value: i64,
    ) -> i64 {
        compute_transition_value(transition.immediate_term, last_value)
    }

    #[inline]
    fn evaluate_state(&self, _: State, best: i64) -> i64 {
        best
    }

    fn iter_table_states(&self) -> Box<dyn Iterator<Item = State> + '_> {
        self.game().table_order(self.piles().len())
    }
}

impl Notation for Problem {
    fn format_state(&self, state: State) -> String {
        self.state_name(state)
    }

    fn format_value(&self, value: i64) -> String {
        number(value)
    }

    fn is_finite(&self, _: i64) -> bool {
        true
    }

    fn is_best(&self, _: State, _: usize, value: i64, state_value: i64) -> bool {
        value == state_value
    }

    fn format_label(&self, _: State, action: usize) -> String {
        self.move_name(action).label
    }

    fn format_action(&self, state: State, action: usize) -> String {
        format!("take {}", self.format_label(state, action))
    }

    fn format_arithmetic(
        &self,
        state: State,
        action: usize,
        last_value: i64,
        value: i64,
    ) -> String {
        subtraction(
            compute_immediate_term(self, state, &self.play(state, action)),
            last_value,
            value,
        )
    }

    fn create_limit_error(&self, method: Method) -> Error {
        let instead = if method == Method::Memo {
            ""
        } else {
            "the memo, "
        };
        Error::LimitExceeded {
            parameter: "piles",
            value: format!("a row of {}", counted(self.piles().len(), "pile")),
            limit: MAX_CALLS as u64,
            unit: format!("traced calls with the {} method", method.name()),
            remedy: Some(format!(
                "use {instead}fewer piles, or only solve or compare, which with no `method` keeps no trace"
            )),
        }
    }

    fn get_layout(&self) -> Cow<'_, TableLayout> {
        let about = self.about();
        let create_axis = |index: usize| {
            let axis = about.axes.get(index)?;
            Some(TableAxis {
                title: format!("{}: {}", axis.name, axis.meaning),
                ..TableAxis::default()
            })
        };
        let is_transposed = about.first_axis_down;
        Cow::Owned(TableLayout {
            columns: create_axis(is_transposed.into()).unwrap_or_default(),
            rows: create_axis((!is_transposed).into()),
            cells: Cells::Arguments { is_transposed },
            ..TableLayout::default()
        })
    }
}
