//! The passages that need no trace.

use std::collections::BTreeMap;

use tera::{Context, context};

use super::game_prose::GameProse;
use super::{Passages, Script, Text, markup};
use crate::game::{Scoring, Side};
use crate::grading::Grading;
use crate::lesson::Lesson;
use crate::{Error, Result, words};

/// A lesson's passages that need no trace: the rules, both results and each mistake.
pub struct Verdict {
    facts: Context,
    passages: Passages,
    code: BTreeMap<String, Vec<String>>,
    perfect: Vec<Text>,
    contest: Vec<Text>,
    mistakes: Vec<Vec<Text>>,
}

impl Verdict {
    /// Grades the lesson and renders the passages.
    pub fn new(lesson: &Lesson) -> Result<Self> {
        let mut facts = create_game_context(lesson);
        let GameProse { passages, code } = GameProse::render(lesson.problem(), &facts)?;
        facts.insert("own", &passages);
        facts.extend(Context::from_serialize(&Grading::new(lesson)).map_err(Error::template)?);
        let passages = Passages::render(&[Script::Verdict], &facts)?;
        let mistakes = (0..lesson.comparison().mistakes.len())
            .map(|index| passages.get_paragraphs(&format!("mistake_{index}")));
        Ok(Self {
            perfect: passages.get_paragraphs("perfect")?,
            contest: passages.get_paragraphs("contest")?,
            mistakes: mistakes.collect::<Result<_>>()?,
            facts,
            passages,
            code,
        })
    }

    /// The result of perfect play.
    pub fn perfect(&self) -> &[Text] {
        &self.perfect
    }

    /// Who played whom, how it ended, and how that compares with perfect play.
    pub fn contest(&self) -> &[Text] {
        &self.contest
    }

    /// One of the comparison's mistakes: the move, the better one, the reply and the cause.
    pub fn mistake(&self, index: usize) -> &[Text] {
        self.mistakes.get(index).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn get_passages(&self) -> &Passages {
        &self.passages
    }

    /// Returns its own passages, and those of `scripts` rendered with `extra_facts` added to its facts.
    pub(crate) fn render_passages(
        &self,
        scripts: &[Script],
        extra_facts: Context,
    ) -> Result<Passages> {
        let mut facts = self.facts.clone();
        facts.extend(extra_facts);
        let mut passages = self.passages.clone();
        passages.extend(Passages::render(scripts, &facts)?);
        Ok(passages)
    }

    /// Returns the game's Python listing with this `name`, if there is one.
    pub(crate) fn get_code(&self, name: &str) -> Option<&[String]> {
        self.code.get(name).map(Vec::as_slice)
    }

    pub(super) fn render(&self, script: Script, extra_facts: Context) -> Result<String> {
        let mut facts = self.facts.clone();
        facts.extend(extra_facts);
        script.render(&facts)
    }
}

/// The game, its piles and its players.
fn create_game_context(lesson: &Lesson) -> Context {
    let problem = lesson.problem();
    let about = problem.about();
    let player = BTreeMap::from(
        Side::BOTH.map(|side| (side, markup::mark_player(side, lesson.player(side)))),
    );
    context! {
        game => about,
        settings => &about.settings.iter().copied().collect::<BTreeMap<_, _>>(),
        unit => about.scoring.unit(),
        is_total => &(about.scoring == Scoring::Total),
        is_shared => &(about.scoring != Scoring::Points),
        n => &problem.piles().len(),
        piles => &words::row(problem.piles()),
        total => &problem.stones_left(problem.start()),
        start => &problem.state_name(problem.start()),
        first => &player[&Side::First],
        second => &player[&Side::Second],
        player => &player,
    }
}
