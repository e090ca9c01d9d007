//! The lesson of a model.

use std::sync::OnceLock;

use super::measures::Measures;
use super::{MAX_TITLE, TraceCache, normalise_text};
use crate::Result;
use crate::model::{Input, Model, ModelProblem};
use crate::solve::{Method, Solution};
use crate::trace::Trace;

/// A longer input is left out of the default title.
const MAX_TITLE_INPUT_CHARACTERS: usize = 48;

/// A model, solved on one input, from which its page and figures are made.
pub struct ModelLesson {
    problem: ModelProblem,
    solution: Solution,
    max_depth: OnceLock<usize>,
    pub(super) best_labels: OnceLock<(Vec<String>, Measures)>,
    pub(super) method: Method,
    pub(super) title: Option<String>,
    pub(super) traces: TraceCache,
}

impl ModelLesson {
    /// `method` is the one whose run is shown. The default `title` names the model and its input.
    pub fn new(problem: ModelProblem, method: Method, title: Option<&str>) -> Result<Self> {
        let title = title
            .map(|title| normalise_text("title", "a title", title, MAX_TITLE))
            .transpose()?;
        Trace::count_calls(&problem, method)?;
        Ok(Self {
            solution: problem.find_solution(),
            problem,
            method,
            title,
            max_depth: OnceLock::new(),
            best_labels: OnceLock::new(),
            traces: TraceCache::default(),
        })
    }

    /// Returns the model with its input.
    pub fn get_problem(&self) -> &ModelProblem {
        &self.problem
    }

    /// Returns the optimal solution that the lesson shows.
    pub fn get_solution(&self) -> &Solution {
        &self.solution
    }

    /// Returns the run of the chosen method.
    pub fn trace(&self) -> Result<&Trace> {
        self.traces.get_or_record(&self.problem, self.method)
    }

    /// Returns the greatest number of calls that are open at once.
    pub(super) fn get_max_depth(&self) -> Result<usize> {
        let calls = &self
            .traces
            .get_or_record(&self.problem, Method::Memo)?
            .calls;
        Ok(*self.max_depth.get_or_init(|| {
            calls
                .iter()
                .map(|call| call.depth as usize)
                .max()
                .unwrap_or(0)
        }))
    }

    /// Returns `title` on one line, or else a title such as `Coin change on coins = [1, 3, 4], amount = 6`.
    pub fn format_title(model: &Model, input: &Input, title: Option<&str>) -> Result<String> {
        title.map_or_else(
            || Ok(Self::format_subject(model, input)),
            |title| normalise_text("title", "a title", title, MAX_TITLE),
        )
    }

    pub(super) fn format_subject(model: &Model, input: &Input) -> String {
        match Self::format_short_input(input) {
            Some(input) => format!("{} on {input}", model.get_title()),
            None => model.get_title(),
        }
    }

    /// Returns `input` as text, unless it is empty or too long for a heading.
    pub(crate) fn format_short_input(input: &Input) -> Option<String> {
        Some(input.format_abridged())
            .filter(|text| (1..=MAX_TITLE_INPUT_CHARACTERS).contains(&text.chars().count()))
    }
}
