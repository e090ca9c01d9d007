//! A builder of the sections of an outline, for one medium.

use super::{Block, Question, Section, Snippet, Table, Topic, Widget};
use crate::Result;
use crate::figure::Picture;
use crate::math::{Formula, MathMode, notation};
use crate::messages::{Passages, Text};

#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    /// A page, which shows every passage.
    Reading,
    /// A deck, which shows summaries and has the details in its notes.
    Talk,
}

pub struct Draft<'a> {
    medium: Medium,
    pub passages: Passages,
    sections: Vec<Section<'a>>,
    /// The blocks of the topic that is being written.
    blocks: Vec<Block<'a>>,
    heading: Option<String>,
}

impl<'a> Draft<'a> {
    pub fn new(medium: Medium, passages: Passages) -> Self {
        Self {
            medium,
            passages,
            sections: Vec::new(),
            blocks: Vec::new(),
            heading: None,
        }
    }

    pub fn is_talk(&self) -> bool {
        self.medium == Medium::Talk
    }

    /// Removes and returns the blocks of the current topic.
    pub fn take_blocks(&mut self) -> Vec<Block<'a>> {
        std::mem::take(&mut self.blocks)
    }

    pub fn into_sections(mut self) -> Vec<Section<'a>> {
        self.end_topic();
        self.sections
    }

    fn end_topic(&mut self) {
        let topic = Topic {
            heading: self.heading.take(),
            blocks: self.take_blocks(),
        };
        if let Some(section) = self
            .sections
            .last_mut()
            .filter(|_| !topic.blocks.is_empty())
        {
            section.topics.push(topic);
        }
    }

    pub fn begin_section(&mut self, id: &'static str) -> Result<()> {
        self.end_topic();
        self.sections.push(Section {
            id,
            heading: self.passages.get_line(&format!("{id}_heading"))?,
            topics: Vec::new(),
        });
        Ok(())
    }

    pub fn begin_topic(&mut self, heading: String) {
        self.end_topic();
        self.heading = Some(heading);
    }

    /// Begins a topic that has a heading in every medium.
    pub fn begin_subsection(&mut self, key: &str) -> Result<()> {
        self.begin_topic(self.passages.get_line(&format!("{key}_heading"))?);
        Ok(())
    }

    /// Begins a slide in a talk, with the heading `{key}_title`. It has no effect on a page.
    pub fn begin_slide(&mut self, key: &str) -> Result<()> {
        if self.is_talk() {
            self.begin_topic(self.passages.get_line(&format!("{key}_title"))?);
        }
        Ok(())
    }

    pub fn add(&mut self, block: impl Into<Block<'a>>) {
        self.blocks.push(block.into());
    }

    /// Adds the passage `key` as text in every medium.
    pub fn add_text(&mut self, key: &str) -> Result<()> {
        self.blocks.extend(
            self.passages
                .get_paragraphs(key)?
                .into_iter()
                .map(Block::Text),
        );
        Ok(())
    }

    /// Adds the passage `key` as text on a page, and as a speaker's note in a talk.
    pub fn add_detail(&mut self, key: &str) -> Result<()> {
        let block = if self.is_talk() {
            Block::Note
        } else {
            Block::Text
        };
        self.blocks
            .extend(self.passages.get_paragraphs(key)?.into_iter().map(block));
        Ok(())
    }

    /// Adds the detail `key`, preceded in a talk by the passage `{key}_brief`.
    pub fn add_detail_with_summary(&mut self, key: &str) -> Result<()> {
        if self.is_talk() {
            self.add_text(&format!("{key}_brief"))?;
        }
        self.add_detail(key)
    }

    /// A passage whose paragraphs are display formulas.
    pub fn parse_formulas(&self, key: &str) -> Result<Block<'a>> {
        let parse_line = |line: &Text| {
            Formula::parse_standalone(
                &notation::convert_line_to_tex(&line.to_string()),
                MathMode::Display,
            )
        };
        let formulas: Result<_> = self
            .passages
            .get_paragraphs(key)?
            .iter()
            .map(parse_line)
            .collect();
        formulas
            .map(Block::Formulas)
            .map_err(|error| error.within(&format!("the passage {key}")))
    }

    pub fn add_table(&mut self, key: &str, marked: Vec<usize>) -> Result<()> {
        let rows = self.passages.get_rows(key)?;
        self.add(Block::Table(Table::headed(rows, marked)));
        Ok(())
    }

    pub fn add_code(&mut self, lines: Option<&[String]>) {
        self.blocks.extend(lines.map(Snippet::all).map(Block::Code));
    }

    /// Adds an interactive widget to a page, introduced by the passage `key`. It has no effect on a talk.
    pub fn add_widget(&mut self, widget: Widget, key: Option<&str>) -> Result<()> {
        if !self.is_talk() {
            self.add(Block::Live(
                widget,
                key.map_or(Ok(Vec::new()), |key| self.passages.get_paragraphs(key))?,
            ));
        }
        Ok(())
    }

    /// Adds a slide with the question `ask_{key}` to a talk. The passages in `answer` are the speaker's notes.
    pub fn add_question(&mut self, key: &str, shows: Picture<'a>, answer: &[&str]) -> Result<()> {
        if !self.is_talk() {
            return Ok(());
        }
        self.end_topic();
        answer.iter().try_for_each(|key| self.add_text(key))?;
        let answer = self.take_blocks();
        self.heading = Some(self.passages.get_line("ask")?);
        let prompt = Text::concat(self.passages.get_paragraphs(&format!("ask_{key}"))?);
        self.add(Block::Question(Question::new(prompt, Some(shows), answer)));
        self.end_topic();
        Ok(())
    }
}
