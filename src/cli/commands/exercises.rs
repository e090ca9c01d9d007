//! The flags that `worksheet` and `quiz` share.

use std::sync::Arc;

use clap::Args;
use stonetrace::analysis::Contest;
use stonetrace::document::{Tasks, Variants};
use stonetrace::game::{Game, Problem};
use stonetrace::lesson::Lesson;
use stonetrace::{Error, Result};

use crate::cli::flags;

type SelectProblems = fn(&Variants, &Arc<dyn Game>, &Contest) -> Result<Vec<Problem>>;

#[derive(Args)]
pub struct Exercises {
    /// Write this many variants of equal difficulty
    #[arg(long, value_name = "N", help_heading = None)]
    pub variants: Option<usize>,
    /// The same seed gives the same rows
    #[arg(long, value_name = "S", default_value_t = 0, help_heading = None)]
    seed: u64,
    /// Piles run from 1 to this
    #[arg(long, value_name = "V", default_value_t = 9, help_heading = None)]
    max_stones: i64,
    /// The questions and their marks, as in move,greedy:2. There are value, move, greedy, mistake and cost; and on paper recurrence, table and tree
    #[arg(long, value_name = "LIST", help_heading = None)]
    questions: Option<String>,
    #[command(flatten)]
    piles: flags::Piles,
    #[command(flatten)]
    strategies: flags::Strategies,
    #[command(flatten)]
    names: flags::Names,
}

impl Exercises {
    /// A lesson for each variant, and the questions: the user's, or else the `usual` ones for those lessons.
    pub fn set(
        &self,
        select_problems: SelectProblems,
        usual: fn(&[Lesson]) -> Tasks,
    ) -> Result<(Vec<Lesson>, Tasks)> {
        let request = flags::request(&[&self.piles, &self.strategies, &self.names])?;
        let chosen = self.questions.as_deref().map(str::parse).transpose()?;
        let options = request.options()?;
        let variants = Variants {
            count: self.variants.unwrap_or(1),
            seed: self.seed,
            max_stones: self.max_stones,
        };
        let lessons = match (&request.piles, self.variants) {
            (Some(_), Some(_)) => {
                return Err(Error::Usage(
                    "--variants picks its own piles; give piles or --variants, not both".into(),
                ));
            }
            (Some(_), None) => vec![request.traced_lesson()?],
            (None, _) => {
                let problems = select_problems(&variants, &request.game()?, &options.contest)?;
                problems
                    .into_iter()
                    .map(|problem| Lesson::new(problem, options.clone()))
                    .collect::<Result<_>>()?
            }
        };
        let tasks = chosen.unwrap_or_else(|| usual(&lessons));
        Ok((lessons, tasks))
    }
}
