//! The sections of a model's lesson. A section that does not apply is left out.

mod memo;
mod recurrence;
mod table;

use serde::Serialize;
use tera::{Context, context};

use self::memo::MemoFacts;
use self::recurrence::RecurrenceFacts;
use self::table::TableFacts;
use super::pictures::create_figure;
use super::solver;
use crate::figure::Figure;
use crate::lesson::listing::list_source_lines;
use crate::lesson::{LessonRef, ModelLesson};
use crate::messages::model::{describe_answer, mark_docstring};
use crate::messages::{Narrator, Passages, Script};
use crate::model::ModelProblem;
use crate::outline::{Block, Draft, Medium, Outline, Role, Snippet, Widget};
use crate::solve::Method;
use crate::{Error, Result};

#[derive(Serialize)]
struct Facts {
    #[serde(flatten)]
    problem: ProblemFacts,
    #[serde(flatten)]
    recurrence: RecurrenceFacts,
    #[serde(flatten)]
    table: TableFacts,
    #[serde(flatten)]
    memo: MemoFacts,
}

#[derive(Serialize)]
struct ProblemFacts {
    task: Option<String>,
    /// The entry point's name and parameters.
    entry: String,
    parameters: Vec<String>,
    /// Each parameter as `NAME = VALUE`.
    input: Vec<String>,
    decorator: &'static str,
    /// The size of a bounded cache that holds fewer entries than this input has states.
    exceeded_cache_size: Option<usize>,
    has_rounded_value: bool,
}

impl ProblemFacts {
    fn new(problem: &ModelProblem) -> Self {
        let model = problem.get_model();
        let cache_line = model
            .get_memoised_function()
            .cache
            .and_then(|cache| model.get_source().lines().nth(cache.line as usize - 1));
        Self {
            task: model.get_task_description().map(mark_docstring),
            entry: model.get_entry_function().get_short_name().to_owned(),
            parameters: model
                .get_schema()
                .list_names()
                .into_iter()
                .map(str::to_owned)
                .collect(),
            input: problem
                .get_input()
                .list_formatted()
                .into_iter()
                .map(|(name, value)| format!("{name} = {value}"))
                .collect(),
            exceeded_cache_size: (model.get_memoised_function().cache)
                .and_then(|cache| cache.max_size)
                .filter(|&max_size| max_size < problem.iter_states().count()),
            has_rounded_value: problem
                .iter_states()
                .any(|state| problem.get_value(state).is_rounded()),
            decorator: if cache_line.is_some_and(|line| line.contains("lru_cache")) {
                "@lru_cache"
            } else {
                "@cache"
            },
        }
    }
}

pub(crate) fn create_outline(model_lesson: &ModelLesson) -> Result<Outline<'_>> {
    let (lesson, problem) = (LessonRef::from(model_lesson), model_lesson.get_problem());
    let trace = lesson.trace()?;
    let facts = Facts {
        problem: ProblemFacts::new(problem),
        recurrence: RecurrenceFacts::new(problem),
        table: TableFacts::new(model_lesson),
        memo: MemoFacts::new(model_lesson)?,
    };
    let mut context = Context::from_serialize(&facts).map_err(Error::template)?;
    context.extend(describe_answer(problem));
    context.extend(context! { method => &trace.method, steps => &trace.events.len() });
    let mut draft = Draft::new(
        Medium::Reading,
        Passages::render(&[Script::Model], &context)?,
    );
    draft.add_text("lede")?;
    let opening = draft.take_blocks();

    draft.begin_section("game")?;
    draft.add_text("task")?;
    draft.begin_subsection("source")?;
    draft.add_text("source")?;
    draft.add(Block::Code(vec![Snippet {
        role: Role::Python,
        lines: list_source_lines(problem.get_model(), Method::Memo),
    }]));

    facts.recurrence.write(&mut draft)?;

    draft.begin_section("solver")?;
    draft.add_text("solver")?;
    draft.add_widget(Widget::Stepper, Some("stepper"))?;
    draft.add(solver::list_steps(
        trace,
        &Narrator::for_lesson(lesson)?,
        &solver::select_steps(trace, Medium::Reading, &[])?,
    ));
    for figure in [Figure::Tree, Figure::Graph]
        .into_iter()
        .take(if trace.stats.states > 1 { 2 } else { 1 })
    {
        draft.begin_subsection(figure.name())?;
        draft.add_text(figure.name())?;
        draft.add(create_figure(lesson, figure));
    }

    facts.table.write(&mut draft, model_lesson)?;
    facts.memo.write(&mut draft, lesson)?;
    let (title, subject) = match lesson.get_custom_title() {
        Some(title) => (title.to_owned(), Some(lesson.format_subject())),
        None => (
            problem.get_model().get_title(),
            ModelLesson::format_short_input(problem.get_input()),
        ),
    };
    Ok(Outline {
        title,
        subject,
        opening,
        sections: draft.into_sections(),
    })
}

/// Returns an action's label for a table, which needs one in every row.
fn format_row_label(problem: &ModelProblem, state: crate::game::State, action: usize) -> String {
    use crate::solve::Notation;
    Some(problem.format_label(state, action))
        .filter(|label| !label.is_empty())
        .unwrap_or_else(|| "–".into())
}
