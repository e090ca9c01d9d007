//! Exercises, for paper and for a quiz alike: the game, and questions with their answers.

mod answers;
mod challenge;
mod distractors;
mod facts;
mod tasks;
mod variants;

use tera::Context;

pub(crate) use self::challenge::{Challenge, SmallestSolution};
use self::facts::Exercise;
pub use self::tasks::{Task, Tasks};
pub use self::variants::Variants;
use crate::chapters::idea::Term;
use crate::chapters::pictures::create_piles_picture;
use crate::figure::{Figure, Motif, Picture};
use crate::lesson::Lesson;
use crate::messages::{Script, Text, Verdict};
use crate::outline::{Answer, Block, Draft, Medium, Question, Table};
use crate::solve::Method;
use crate::words::{counted, number};
use crate::{Error, Result};

/// The maximum number of calls whose tree fits a page with space for the answers.
const MAX_CALLS: usize = 35;

pub struct Exercises<'a> {
    /// All that a student needs to know, and then the piles.
    pub setting: Vec<Block<'a>>,
    /// How the strategies play, for the questions that are about them.
    pub contest: Vec<Block<'a>>,
    pub questions: Vec<(Task, u32, Question<'a>)>,
}

/// The figures for students are drawn blank, so that their files contain no hidden answers.
pub fn create_exercises<'a>(lesson: &'a Lesson, tasks: &Tasks) -> Result<Exercises<'a>> {
    let calls = lesson.trace_of(Method::Memo)?.calls.len();
    if calls > MAX_CALLS {
        return Err(Error::LimitExceeded {
            parameter: "piles",
            value: format!("a row that takes {}", counted(calls, "call")),
            limit: MAX_CALLS as u64,
            unit: "calls for an exercise".into(),
            remedy: Some("use fewer piles".into()),
        });
    }
    let exercise = Exercise::new(lesson)?;
    let facts = Context::from_serialize(&exercise).map_err(Error::template)?;
    let draft = Draft::new(
        Medium::Reading,
        Verdict::new(lesson)?.render_passages(&[Script::Worksheet], facts)?,
    );
    let builder = QuestionBuilder {
        lesson,
        exercise,
        draft,
    };
    let needs_recurrence = tasks.0.iter().any(|(task, _)| !task.is_self_marking());
    let mut setting = builder.create_text_blocks("rules")?;
    setting.extend(if needs_recurrence {
        builder.create_text_blocks("meaning")?
    } else {
        Vec::new()
    });
    setting.extend(
        builder
            .create_text_blocks("row")?
            .into_iter()
            .chain([create_piles_picture(lesson).into()]),
    );
    let questions = tasks
        .0
        .iter()
        .map(|&(task, marks)| Ok((task, marks, builder.create_question(task)?)))
        .collect::<Result<_>>()?;
    Ok(Exercises {
        setting,
        contest: builder.create_text_blocks("habits")?,
        questions,
    })
}

struct QuestionBuilder<'a> {
    lesson: &'a Lesson,
    exercise: Exercise,
    draft: Draft<'a>,
}

impl<'a> QuestionBuilder<'a> {
    fn create_text_blocks(&self, key: &str) -> Result<Vec<Block<'a>>> {
        Ok(self
            .draft
            .passages
            .get_paragraphs(key)?
            .into_iter()
            .map(Block::Text)
            .collect())
    }

    fn create_question(&self, task: Task) -> Result<Question<'a>> {
        let picture = |motif| Picture {
            lesson: (self.lesson).into(),
            motif,
        };
        let figure = |figure: Figure| Block::from(picture(Motif::Figure(figure.into())));
        let prompt = Text::concat(
            self.draft
                .passages
                .get_paragraphs(&format!("{}_task", task.name()))?,
        );
        let mut question = Question {
            lines: 1,
            ..Question::new(
                prompt,
                None,
                self.create_text_blocks(&format!("{}_answer", task.name()))?,
            )
        };
        let number_answer = task.short_answer(self.lesson).map(|text| Answer {
            text,
            is_right: true,
            remark: String::new(),
        });
        match task {
            Task::Recurrence => {
                question.lines = 3;
                question
                    .answer
                    .push(self.draft.parse_formulas("recurrence")?);
            }
            Task::Table => {
                question.lines = 0;
                question.shows = Some(picture(Motif::BlankTable));
                question.answer.push(figure(Figure::Heatmap));
            }
            Task::Tree => {
                question.shows = Some(picture(Motif::BlankTree));
                question.answer.push(picture(Motif::SolvedTree).into());
            }
            Task::Value => {
                question.options = self.create_value_options()?;
                question.answer.push(figure(Figure::Board));
            }
            Task::Move => {
                let terms = &self.exercise.opening.terms;
                let option = |term: &Term| Answer {
                    text: format!("Take {}", term.object),
                    is_right: term.is_best,
                    remark: String::new(),
                };
                question.options = terms.iter().map(option).collect();
                let rows = self.draft.passages.get_rows("move_table")?;
                let marked = (0..terms.len()).filter(|&row| terms[row].is_best).collect();
                question
                    .answer
                    .push(Block::Table(Table::headed(rows, marked)));
            }
            Task::Greedy => {
                question.lines = 4;
                question.options.extend(number_answer);
                question.answer.push(figure(Figure::Greedy));
            }
            Task::Mistake => question.options.extend(number_answer),
            Task::Cost => {
                question.options.extend(number_answer);
                let explanation = self
                    .exercise
                    .first_mistake
                    .map(|index| self.create_text_blocks(&format!("mistake_{index}")));
                question
                    .answer
                    .extend(explanation.transpose()?.into_iter().flatten());
            }
        }
        Ok(question)
    }

    /// Returns the correct total and the distractors, in ascending order.
    fn create_value_options(&self) -> Result<Vec<Answer>> {
        let mut values = vec![(self.exercise.answers.value, String::new())];
        for (index, wrong) in self.exercise.wrong_values.iter().enumerate() {
            values.push((
                wrong.total,
                self.draft
                    .passages
                    .get_line(&format!("wrong_value_{index}"))?,
            ));
        }
        values.sort();
        let option = |(total, remark)| Answer {
            text: number(total).replace('−', "-"),
            is_right: total == self.exercise.answers.value,
            remark,
        };
        Ok(values.into_iter().map(option).collect())
    }
}
