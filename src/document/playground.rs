//! The playground's one file, and its challenge.

use std::num::NonZero;

use base64::Engine;
use serde::Serialize;
use tera::{Context, context};

use super::html::Html;
use super::look::{Course, Themes};
use super::page::FORM_RULES;
use super::script;
use super::shell::{self, Shell, templates};
use crate::exercises::Challenge;
use crate::lesson::Lesson;
use crate::messages::{Script, Verdict};
use crate::outline::{Block, Table};
use crate::{Error, Result};

/// The page around a built engine.
pub(crate) fn playground(engine: &[u8], form: &str) -> Result<String> {
    // The engine is compressed once and sent to every visitor, so size matters more than time.
    let options = zopfli::Options {
        iteration_count: NonZero::<u64>::MIN,
        ..Default::default()
    };
    let mut deflated = Vec::new();
    zopfli::compress(options, zopfli::Format::Zlib, engine, &mut deflated)
        .map_err(Error::render)?;
    let rules = [
        FORM_RULES,
        include_str!("../../templates/css/playground.css"),
    ]
    .concat();
    let parts = context! {
        styles => &(shell::styles(Themes::default(), true) + &shell::squeezed(&rules)),
        course => &Course::default(),
        form => form,
        engine => &base64::engine::general_purpose::STANDARD.encode(deflated),
        worker => script::WORKER,
        script => script::PLAYGROUND,
    };
    Shell::new(templates!("page": "document.html", "playground.html"))
        .render("playground.html", &parts)
}

/// The challenge as HTML.
#[derive(Serialize)]
pub(crate) struct Posed {
    /// The task, and how the lesson's row stands.
    standing: String,
    /// The row beside the smallest, which the reader must ask to see.
    beside: String,
    is_solved: bool,
}

pub(crate) fn challenge(lesson: &Lesson, challenge: &Challenge) -> Result<Posed> {
    let facts = Context::from_serialize(challenge).map_err(Error::template)?;
    let say = Verdict::new(lesson)?.render_passages(&[Script::Challenge], facts)?;
    let words = |key| Ok::<_, Error>(say.get_paragraphs(key)?.into_iter().map(Block::Text));
    let rows = say.get_rows("beside")?;
    let table = (!rows.is_empty()).then(|| Block::Table(Table::headed(rows, Vec::new())));
    let standing: Vec<_> = words("task")?.chain(words("standing")?).collect();
    let beside: Vec<_> = table.into_iter().chain(words("bounds")?).collect();
    Ok(Posed {
        standing: Html::of(&standing)?,
        beside: Html::of(&beside)?,
        is_solved: challenge.is_solved(),
    })
}
