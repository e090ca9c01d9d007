//! The page on a checked program.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Serialize;
use tera::context;

use super::html::Html;
use super::live::packed;
use super::look::{Course, Themes};
use super::script;
use super::shell::{self, Shell, templates};
use crate::Result;
use crate::check::{AxisLabel, CheckedProgram, Diagnosis, GradedRecord, Language, RecordKind};
use crate::figure::{Figure, Motif, Picture};
use crate::game::Side;
use crate::lesson::Lesson;
use crate::lesson::listing::{commented_tokens, token_letters};
use crate::messages::{Review, Text};
use crate::outline::Block;
use crate::solve;

pub(super) static SHELL: LazyLock<Shell> = LazyLock::new(|| {
    Shell::new(templates!("page": "document.html", "controls.html", "review.html", "class.html"))
});

pub(super) fn create_styles() -> String {
    shell::styles(Themes::default(), true)
        + &shell::squeezed(include_str!("../../templates/css/review.css"))
}

pub(super) fn render_review(
    name: &str,
    checked: &CheckedProgram,
    review: &Review,
) -> Result<String> {
    let report = &checked.report;
    let words = |texts: Vec<Text>| texts.into_iter().map(Block::Text).collect::<Vec<_>>();
    let game = |lesson: &Lesson| {
        let mut blocks = words(review.passages.get_paragraphs("perfect")?);
        blocks.push(
            Picture {
                lesson: lesson.into(),
                motif: Motif::Figure(Figure::Board.into()),
            }
            .into(),
        );
        blocks.extend(words(review.passages.get_paragraphs("overlooked")?));
        Html::of(&blocks)
    };
    let comment = if checked.language == Some(Language::Python) {
        "#"
    } else {
        "//"
    };
    let lines: Vec<_> = checked
        .source
        .lines()
        .map(|line| {
            line.replace('\t', "    ")
                .replace(crate::words::is_unprintable, " ")
        })
        .collect();
    let tokens: Vec<_> = lines
        .iter()
        .map(|line| commented_tokens(line, &[comment]))
        .collect();
    let pieces = |line: &Vec<(_, &str)>| {
        line.iter()
            .map(|&(token, text)| (crate::lesson::listing::Token::name(token), text.to_owned()))
            .collect::<Vec<_>>()
    };
    let diagnosis = report
        .diagnosis
        .as_ref()
        .filter(|diagnosis| !diagnosis.records.is_empty());
    let data = diagnosis.map(|diagnosis| {
        let data = Data {
            calls: &diagnosis.records,
            first: report.get_first_error().and_then(|error| error.index),
            is_table: diagnosis.is_table,
            sides: if diagnosis.is_table {
                Vec::new()
            } else {
                list_caller_sides(&diagnosis.records)
            },
            kinds: solve::Kind::ALL.map(solve::Kind::name),
            events: events(&diagnosis.records),
            lines: &lines,
            tokens: tokens.iter().map(|line| token_letters(line)).collect(),
        };
        packed(|out| Ok(serde_json::to_writer(out, &data)?))
    });
    let heading = |key: &str| review.passages.get_line(&format!("{key}_heading"));
    SHELL.render("review.html", &context! {
        name => name,
        subject => report.assignment.game.about().title,
        headline => &review.format_headline()?,
        finding => &Html::of(&words(review.list_paragraphs()?))?,
        headings => &["source", "calls", "tables", "game"].into_iter().map(heading).collect::<Result<Vec<_>>>()?,
        source => &tokens.iter().map(pieces).collect::<Vec<_>>(),
        marked => &report.get_line(),
        printed => report.output.trim_end(),
        is_table => &diagnosis.is_some_and(|diagnosis| diagnosis.is_table),
        tables => &diagnosis.and_then(Tables::new),
        game => &review.lesson.as_ref().filter(|_| report.fault.is_none() && report.slowness.is_none()).map(game).transpose()?,
        script => &data.as_ref().map(|_| script::REVIEW),
        data => &data.transpose()?,
        styles => &create_styles(),
        course => &Course::default(),
    })
}

/// What the page's script is given.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    calls: &'a [GradedRecord],
    first: Option<usize>,
    is_table: bool,
    /// For each call, the index of the side whose move led to it. Empty for a table.
    sides: Vec<usize>,
    kinds: [&'static str; 9],
    events: String,
    lines: &'a [String],
    tokens: Vec<String>,
}

fn list_caller_sides(calls: &[GradedRecord]) -> Vec<usize> {
    let mut sides: Vec<Side> = Vec::new();
    for call in calls {
        // A root counts as the second player's, so that its moves are the first player's.
        sides.push(
            call.parent
                .map_or(Side::Second, |parent| sides[parent].other()),
        );
    }
    sides.into_iter().map(Side::index).collect()
}

/// The run in the letters of the solver's own: each call begins, and is answered once those below it are.
fn events(calls: &[GradedRecord]) -> String {
    let mut events = String::new();
    let mut open: Vec<usize> = Vec::new();
    for at in 0..=calls.len() {
        let parent = calls.get(at).and_then(|call| call.parent);
        while let Some(done) = open.pop_if(|top| Some(*top) != parent) {
            let answer = match calls[done].kind {
                RecordKind::Hit | RecordKind::Read => solve::Kind::Hit,
                _ if done + 1 == at => solve::Kind::Base,
                _ => solve::Kind::Store,
            };
            events.push(answer.letter());
        }
        let begin = if parent.is_some() {
            solve::Kind::Try
        } else {
            solve::Kind::Visit
        };
        events.extend((at < calls.len()).then(|| begin.letter()));
        open.push(at);
    }
    events
}

/// The program's values by their arguments. Where calls share a cell, it shows the first wrong one.
#[derive(Serialize)]
struct Tables<'a> {
    columns: Vec<&'a str>,
    rows: Vec<(&'a str, Vec<Option<Cell<'a>>>)>,
}

/// A call, and its number.
type Cell<'a> = (usize, &'a GradedRecord);

impl<'a> Tables<'a> {
    fn new(diagnosis: &'a Diagnosis) -> Option<Self> {
        let mut cells: BTreeMap<[&AxisLabel; 2], Cell> = BTreeMap::new();
        for (at, call) in diagnosis.records.iter().enumerate() {
            let Some(place) = &call.position else {
                continue;
            };
            let shown = cells.entry(place.each_ref()).or_insert((at, call));
            if call.is_wrong && !shown.1.is_wrong {
                *shown = (at, call);
            }
        }
        let [columns, rows] =
            [0, 1].map(|axis| BTreeSet::from_iter(cells.keys().map(|place| place[axis])));
        let row = |row: &'a AxisLabel| {
            let cell = |&column: &&'a AxisLabel| cells.get(&[column, row]).copied();
            (row.1.as_str(), columns.iter().map(cell).collect())
        };
        columns.first()?;
        Some(Self {
            rows: rows.into_iter().map(row).collect(),
            columns: columns.iter().map(|column| column.1.as_str()).collect(),
        })
    }
}
