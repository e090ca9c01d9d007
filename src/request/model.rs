//! The part of a request that concerns a model.

use super::{Request, parsed};
use crate::lesson::ModelLesson;
use crate::model::{Input, Model, ModelProblem, catalogue};
use crate::{Error, Result};

impl Request {
    /// Returns the model's name and source, or `None` if the problem is a game on a row.
    pub(super) fn find_model_source(&self) -> Option<(&str, &str)> {
        let name = self.game.as_deref().unwrap_or_default();
        let source = self.source.as_deref();
        source
            .map(|source| (name, source))
            .or_else(|| catalogue::find_source(name))
    }

    /// Compiles the model and reads its input. Returns `None` if the problem is a game on a row.
    pub fn load_model(&self) -> Result<Option<(Model, Input)>> {
        let Some((name, source)) = self.find_model_source() else {
            return Ok(None);
        };
        let game_settings = [
            ("case", self.case.is_some()),
            ("factor", self.factor.is_some()),
            ("start-m", self.start_m.is_some()),
            ("strategy", self.strategy.is_some()),
            ("rule", self.rule.is_some()),
            ("opponent", self.opponent.is_some()),
            ("moves", self.moves.is_some()),
            ("players", self.players.is_some()),
            ("playground", self.playground.is_some()),
        ];
        if let Some((parameter, _)) = game_settings.into_iter().find(|&(_, is_set)| is_set) {
            return Err(Error::rejected(
                parameter,
                format!("`{parameter}` is for the games on a row of piles, and not for a model"),
            ));
        }
        let model = Model::parse(name, source, self.function.as_deref())?;
        let input = model.read_input(self.piles.as_deref(), self.count_first)?;
        Ok(Some((model, input)))
    }

    /// Creates the lesson of the model. Returns `None` if the problem is a game on a row.
    pub fn create_model_lesson(&self) -> Result<Option<ModelLesson>> {
        let create_lesson = |(model, input)| {
            ModelLesson::new(
                ModelProblem::new(&model, input)?,
                parsed(&self.method)?,
                self.title.as_deref(),
            )
        };
        self.load_model()?.map(create_lesson).transpose()
    }
}
