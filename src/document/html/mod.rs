//! Blocks as HTML.

use std::fmt::Write;

use rayon::prelude::*;

use super::live::Live;
use crate::Result;
use crate::canvas::svg::Escaped;
use crate::lesson::listing::{Token, tokenize_python, tokens};
use crate::math::Formula;
use crate::math::notation::{self, NotationToken};
use crate::messages::{Span, Text};
use crate::outline::{Block, Outline, Role, Section, Snippet, Step, Table};
use crate::words::counted;

pub(crate) const PLAYGROUND_LINK: &str = "Change these piles in the playground";
const DEEPEST_INDENT: u32 = 6;
/// A formula of more characters may not fit a phone's line.
const LONGEST_UNBROKEN: usize = 28;

/// Text is escaped as it goes in, and nothing else comes from a user.
#[derive(Default)]
pub(super) struct Html<'a> {
    pub out: String,
    /// `None` leaves the live parts out.
    pub live: Option<&'a Live>,
}

/// Writing to a `String` cannot fail.
macro_rules! put {
    ($html:expr, $($format:tt)*) => { write!($html.out, $($format)*).unwrap_or_default() };
}

mod figure;

impl Html<'_> {
    /// Blocks that stand by themselves, with no live part.
    pub fn of(blocks: &[Block]) -> Result<String> {
        let mut html = Html::default();
        html.blocks(blocks).map(|()| html.out)
    }

    /// Links to the sections, for a page that has an address of its own.
    pub fn contents(&mut self, outline: &Outline) {
        put!(self, r#"<nav class="contents" aria-label="Contents">"#);
        for section in &outline.sections {
            put!(
                self,
                r##"<a href="#{}">{}</a>"##,
                section.id,
                Escaped(&section.heading)
            );
        }
        put!(self, "</nav>\n");
    }

    pub fn link_to_playground(&mut self, address: Option<&str>) {
        address.iter().for_each(|address| {
            put!(
                self,
                r#"<p class="onward"><a href="{}" target="_blank">{PLAYGROUND_LINK}</a></p>"#,
                Escaped(address)
            )
        });
    }

    pub fn article(&mut self, outline: &Outline, playground: Option<&str>) -> Result<()> {
        put!(self, "<header>");
        if let Some(subject) = &outline.subject {
            put!(self, r#"<p class="subject">{}</p>"#, Escaped(subject));
        }
        // The piles in the default title move to the next line together.
        let parts = outline.title.split_once(" on ");
        match parts.filter(|_| outline.subject.is_none()) {
            Some((game, piles)) => put!(
                self,
                "<h1>{} on <span>{}</span>",
                Escaped(game),
                Escaped(piles)
            ),
            None => put!(self, "<h1>{}", Escaped(&outline.title)),
        }
        put!(self, r#"</h1><div class="lede">"#);
        self.blocks(&outline.opening)?;
        put!(self, "</div>");
        self.link_to_playground(playground);
        put!(self, "</header>\n");
        let live = self.live;
        let written = |section| {
            Self {
                live,
                out: String::new(),
            }
            .section(section)
        };
        self.out.extend(
            outline
                .sections
                .par_iter()
                .map(written)
                .collect::<Result<Vec<_>>>()?,
        );
        Ok(())
    }

    fn section(mut self, section: &Section) -> Result<String> {
        put!(
            self,
            r#"<section id="{}"><h2>{}</h2>"#,
            section.id,
            Escaped(&section.heading)
        );
        for topic in &section.topics {
            topic
                .heading
                .iter()
                .for_each(|heading| put!(self, "<h3>{}</h3>", Escaped(heading)));
            self.blocks(&topic.blocks)?;
        }
        Ok(self.out + "</section>\n")
    }

    pub fn blocks(&mut self, blocks: &[Block]) -> Result<()> {
        blocks
            .iter()
            .try_for_each(|block| self.block(block).map(|()| put!(self, "\n")))
    }

    fn write_code<'t>(&mut self, lines: impl IntoIterator<Item = Vec<(Token, &'t str)>>) {
        put!(self, r#"<pre tabindex="0"><code>"#);
        for pieces in lines {
            put!(self, "<span>");
            for (token, text) in pieces {
                match token {
                    Token::Plain => put!(self, "{}", Escaped(text)),
                    _ => put!(
                        self,
                        r#"<span class="{}">{}</span>"#,
                        token.name(),
                        Escaped(text)
                    ),
                }
            }
            // As a reference, it survives where the HTML is made one line.
            put!(self, "&#10;</span>");
        }
        put!(self, "</code></pre>");
    }

    fn block(&mut self, block: &Block) -> Result<()> {
        match block {
            Block::Text(text) | Block::Note(text) => self.paragraph("", text),
            Block::Formulas(formulas) => self.write_formulas(formulas),
            Block::Code(snippets) => match &snippets[..] {
                [
                    Snippet {
                        role: Role::Python,
                        lines,
                    },
                ] => {
                    put!(self, r#"<div class="listing program">"#);
                    self.write_code(tokenize_python(lines));
                    put!(self, "</div>");
                }
                _ => self.out += &write_listing(snippets, "", tokens),
            },
            Block::Table(table) => self.table(table),
            Block::Figure(exhibit) => self.figure(exhibit, None).map(drop)?,
            Block::Views(views) => self.views(views)?,
            Block::Steps(steps) => self.steps(steps),
            Block::Live(widget, words) => {
                if let Some(html) = self
                    .live
                    .map(|live| live.widget(*widget))
                    .transpose()?
                    .flatten()
                {
                    words
                        .iter()
                        .for_each(|text| self.paragraph(r#" class="live" hidden"#, text));
                    self.out += &html;
                }
            }
            Block::Question(_) => {}
        }
        Ok(())
    }

    pub fn paragraph(&mut self, attributes: &str, text: &Text) {
        put!(self, "<p{attributes}>");
        self.spans(text);
        put!(self, "</p>");
    }

    fn spans(&mut self, text: &Text) {
        for span in &text.0 {
            match span {
                Span::Plain(words) => put!(self, "{}", Escaped(words)),
                Span::First(name) => put!(self, r#"<span class="first">{}</span>"#, Escaped(name)),
                Span::Second(name) => {
                    put!(self, r#"<span class="second">{}</span>"#, Escaped(name))
                }
                Span::Strong(words) => put!(self, "<b>{}</b>", Escaped(words)),
                Span::Formula(notation) => put!(
                    self,
                    r#"<span class="formula{}">{}</span>"#,
                    if notation.chars().count() > LONGEST_UNBROKEN {
                        " long"
                    } else {
                        ""
                    },
                    Notation(notation)
                ),
            }
        }
    }

    fn write_formulas(&mut self, formulas: &[Formula]) {
        put!(
            self,
            r#"<div class="recurrence" tabindex="0" role="group" aria-label="Formulas">"#
        );
        formulas
            .iter()
            .for_each(|formula| put!(self, "<p>{}</p>", formula.to_mathml()));
        put!(self, "</div>");
    }

    fn table(&mut self, table: &Table) {
        let name = table
            .head
            .iter()
            .map(Text::to_string)
            .collect::<Vec<_>>()
            .join(", ");
        put!(
            self,
            r#"<div class="scrolls" tabindex="0" role="group" aria-label="{}"><table><tr>"#,
            Escaped(&name)
        );
        table
            .head
            .iter()
            .for_each(|cell| self.cell(r#"th scope="col""#, "th", cell));
        for (at, row) in table.rows.iter().enumerate() {
            put!(
                self,
                "</tr><tr{}>",
                if table.marked.contains(&at) {
                    r#" class="best""#
                } else {
                    ""
                }
            );
            row.iter().for_each(|cell| self.cell("td", "td", cell));
        }
        put!(self, "</tr></table></div>");
    }

    fn cell(&mut self, opening: &str, closing: &str, text: &Text) {
        put!(self, "<{opening}>");
        self.spans(text);
        put!(self, "</{closing}>");
    }

    fn steps(&mut self, steps: &[Step]) {
        put!(
            self,
            r#"<details class="account" open><summary>The steps in words</summary><ol class="steps">"#
        );
        for step in steps {
            put!(
                self,
                r#"<li value="{}" class="depth-{}">"#,
                step.number,
                step.depth.min(DEEPEST_INDENT)
            );
            if step.skipped > 0 {
                put!(
                    self,
                    r#"<span class="skipped">… after {} …</span>"#,
                    counted(step.skipped, "more step")
                );
            }
            self.spans(&step.caption);
            put!(self, "</li>");
        }
        put!(self, "</ol></details>");
    }
}

/// Lines of code, with these further attributes on the outer element.
pub(super) fn write_listing(
    snippets: &[Snippet],
    attributes: &str,
    tokenize: impl Fn(&str) -> Vec<(Token, &str)>,
) -> String {
    let mut html = Html::default();
    put!(html, r#"<div class="listing"{attributes}>"#);
    for Snippet { role, lines } in snippets {
        if !role.label().is_empty() {
            put!(
                html,
                r#"<b class="{}">{}</b>"#,
                role.label().to_lowercase(),
                role.label()
            );
        }
        html.write_code(lines.iter().map(|line| tokenize(line)));
    }
    html.out + "</div>"
}

/// Notation inside a sentence. It stays text, like the captions that the script fills in.
struct Notation<'a>(&'a str);

impl std::fmt::Display for Notation<'_> {
    fn fmt(&self, output: &mut std::fmt::Formatter) -> std::fmt::Result {
        notation::tokenize(self.0)
            .into_iter()
            .try_for_each(|token| match token {
                NotationToken::Variable(letter) => write!(output, "<var>{letter}</var>"),
                NotationToken::Word(text) | NotationToken::Symbol(text) => {
                    write!(output, "{}", Escaped(text))
                }
            })
    }
}
