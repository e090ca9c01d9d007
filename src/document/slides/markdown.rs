//! The source of a generated deck, for a lecturer to edit: Marp's Markdown, with a block for each figure.

use super::slide::{BodyPart, Slide};
use super::{DeckFiles, Presentation};
use crate::analysis::Contest;
use crate::document::content::{Element, Inline, RichText, RowKind, Table};
use crate::figure::{Motif, Picture};
use crate::lesson::{Options, Show};
use crate::outline::{Role, Snippet};
use crate::{Error, Result};

/// The value of `stonetrace` in the front matter.
pub(crate) const FORMAT_VERSION: u32 = 2;
/// Begins a table row that is emphasized.
pub(crate) const ROW_MARKER: &str = "★ ";
/// What a note cannot contain inside a comment, and the replacement for each.
pub(crate) const NOTE_ESCAPES: [(&str, &str); 3] =
    [("&", "&amp;"), ("-->", "--&gt;"), ("<!--", "&lt;!--")];

pub(super) fn write(presentation: &Presentation) -> Result<DeckFiles> {
    if presentation
        .slides
        .iter()
        .any(|layout| layout.slide.content.line.is_some())
    {
        return Err(Error::Usage(
            "this deck is Markdown already; write .html, .pdf, .pptx or .tex".into(),
        ));
    }
    let slides: Vec<_> = presentation
        .slides
        .iter()
        .map(|layout| write_slide(layout.slide))
        .collect();
    let front_matter = format!("marp: true\npaginate: true\nstonetrace: {FORMAT_VERSION}");
    Ok(format!(
        "---\n{front_matter}\n---\n\n{}\n",
        slides.join("\n\n---\n\n")
    )
    .into_bytes()
    .into())
}

fn write_slide(Slide { content, figures }: &Slide) -> String {
    let class = format!(
        "{}{}",
        content.section,
        if content.is_question { " question" } else { "" }
    );
    let mut parts =
        Vec::from_iter((!class.is_empty()).then(|| format!("<!-- _class: {class} -->")));
    parts.push(format!(
        "{} {}",
        if class.is_empty() { "#" } else { "##" },
        write_text(&content.heading)
    ));
    parts.extend(
        content
            .body
            .iter()
            .flat_map(BodyPart::get_elements)
            .filter_map(write_element),
    );
    for figure in figures {
        parts.push(format!(
            "```stonetrace\n{}\n```",
            list_settings(&figure.picture).join("\n")
        ));
    }
    if !content.notes.is_empty() {
        let notes = NOTE_ESCAPES
            .iter()
            .fold(content.notes.join("\n\n"), |notes, (text, escape)| {
                notes.replace(text, escape)
            });
        parts.push(format!("<!--\n{notes}\n-->"));
    }
    parts.join("\n\n")
}

/// `None` for the elements that no generated slide has.
fn write_element(element: &Element) -> Option<String> {
    Some(match element {
        Element::Paragraph(text, _) => write_text(text),
        Element::Math(math) => format!("$$\n{}\n$$", math.formula.source),
        Element::Code(code) => {
            let write_snippet = |Snippet { role, lines }: &Snippet| {
                let prefix = match role {
                    Role::Plain | Role::Python => "",
                    Role::Wrong => "- ",
                    Role::Right => "+ ",
                };
                lines
                    .iter()
                    .map(|line| format!("{prefix}{line}\n"))
                    .collect::<String>()
            };
            let language = if code.snippets[0].role == Role::Plain {
                "python"
            } else {
                "diff"
            };
            format!(
                "```{language}\n{}```",
                code.snippets.iter().map(write_snippet).collect::<String>()
            )
        }
        Element::Table(table) => write_table(table),
        Element::Heading(..) | Element::List(_) | Element::Quote(_) | Element::Rule => return None,
    })
}

fn write_table(table: &Table) -> String {
    let mut lines = Vec::new();
    for row in &table.rows {
        let marker = if row.kind == RowKind::Emphasized {
            ROW_MARKER
        } else {
            ""
        };
        lines.push(format!(
            "| {marker}{} |",
            row.cells
                .iter()
                .map(write_text)
                .collect::<Vec<_>>()
                .join(" | ")
        ));
        if row.kind == RowKind::Header {
            lines.push(format!("|{}", "---|".repeat(row.cells.len())));
        }
    }
    lines.join("\n")
}

fn write_text(text: &RichText) -> String {
    let write_inline = |inline: &Inline| match inline {
        Inline::Math(math, _) => format!(
            "${}$",
            math.formula.source.replace('|', "\\vert ").trim_end()
        ),
        Inline::Text(text, style) if !style.is_bold => escape_text(text),
        Inline::Text(name, _)
            if name.starts_with(char::is_alphanumeric) && name.ends_with(char::is_alphanumeric) =>
        {
            format!("**{}**", escape_text(name))
        }
        // Next to a letter, asterisks around punctuation are not emphasis.
        Inline::Text(name, _) => format!("<b>{}</b>", escape_text(name)),
        Inline::Image(..) | Inline::LineBreak => String::new(),
    };
    text.0.iter().map(write_inline).collect()
}

fn escape_text(text: &str) -> String {
    let mut output = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        // A colon or an at sign inside a word may be part of a link or an emoji's name.
        let is_inside_word = characters.peek().is_some_and(|next| !next.is_whitespace());
        if "\\`*_[]<>&|~$#".contains(character) || ":@".contains(character) && is_inside_word {
            output.push('\\');
        }
        output.push(character);
    }
    output
}

/// The lines of a block that draws this picture, with no setting that is the default.
fn list_settings(picture: &Picture) -> Vec<String> {
    let Some(lesson) = picture.lesson.as_game() else {
        return Vec::new();
    };
    let problem = lesson.problem();
    let Options {
        method,
        contest,
        players,
        ..
    } = lesson.options();
    let usual = Options::default();
    let text = |key: &str, value: &str| format!("{key} = {}", serde_json::Value::from(value));
    let (panel, detail) = match &picture.motif {
        Motif::Figure(spec) => (
            spec.figure.name(),
            (spec.show != Show::default()).then(|| text("show", spec.show.name())),
        ),
        Motif::Reach(mistake) => ("mistake", Some(format!("move = {}", mistake.turn + 1))),
        Motif::Moment { step, is_revealed } => (
            if *is_revealed { "step" } else { "question" },
            Some(format!("step = {step}")),
        ),
        Motif::Split(_) => ("parity", None),
        Motif::Family(_) => ("family", None),
        Motif::Routes(_) => ("hit", None),
        Motif::Piles | Motif::BlankTable | Motif::BlankTree | Motif::SolvedTree => ("piles", None),
    };
    let mut lines = vec![text("panel", panel)];
    lines.extend(detail);
    lines.push(format!("piles = {:?}", problem.piles()));
    lines.push(text("game", problem.about().id));
    let default_settings =
        crate::games::find(Some(problem.about().id), None, None).map(|game| game.about().settings);
    let changed = problem
        .about()
        .settings
        .iter()
        .filter(|own| !default_settings.iter().flatten().any(|usual| usual == *own));
    lines.extend(changed.map(|(key, value)| format!("{key} = {value}")));
    let names = |contest: &Contest| {
        [
            contest.strategy.name(),
            contest.opponent.name(),
            contest.moves.join(","),
        ]
    };
    let own = names(contest)
        .into_iter()
        .chain([method.name().into(), players.join(",")]);
    let usual = names(&usual.contest)
        .into_iter()
        .chain([usual.method.name().into(), usual.players.join(",")]);
    let keys = ["strategy", "opponent", "moves", "method", "players"];
    lines.extend(
        keys.into_iter()
            .zip(own.zip(usual))
            .filter(|(_, (own, usual))| own != usual)
            .map(|(key, (own, _))| text(key, &own)),
    );
    lines
}
