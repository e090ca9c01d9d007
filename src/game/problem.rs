use std::ops::Range;
use std::sync::Arc;

use super::{About, Game, MAX_PILE, Move, MoveName, Row, Scoring, State};
use crate::words::counted;
use crate::{Error, Result};

/// A game together with piles that it accepts.
#[derive(Clone)]
pub struct Problem {
    game: Arc<dyn Game>,
    about: About,
    pub(crate) row: Row,
}

impl Problem {
    /// Checks the piles against the game's rules and limits.
    pub fn new(game: Arc<dyn Game>, piles: Vec<i64>) -> Result<Self> {
        let about = game.about();
        if piles.is_empty() {
            return Err(Error::Input(
                "no piles: give at least one, as in 2,7,9,4,4".into(),
            ));
        }
        if piles.len() > about.max_piles {
            return Err(Error::LimitExceeded {
                parameter: "piles",
                value: format!("a row of {}", counted(piles.len(), "pile")),
                limit: about.max_piles as u64,
                unit: format!("piles for {}", about.title),
                remedy: Some("use a shorter row".into()),
            });
        }
        for (index, &pile) in piles.iter().enumerate() {
            if pile.unsigned_abs() > MAX_PILE.unsigned_abs() {
                return Err(Error::LimitExceeded {
                    parameter: "piles",
                    value: format!("a row with {pile} at index {index}"),
                    limit: MAX_PILE.unsigned_abs(),
                    unit: "in absolute value".into(),
                    remedy: None,
                });
            }
            if pile < 0 && !about.negative_piles {
                return Err(Error::Input(format!(
                    "the pile at index {index} is {pile}, and {} has no negative piles; choose another `game`",
                    about.title
                )));
            }
        }
        Ok(Self {
            game,
            about,
            row: Row::new(piles),
        })
    }

    /// The same game on other piles.
    pub fn with_piles(&self, piles: Vec<i64>) -> Result<Self> {
        Self::new(self.game.clone(), piles)
    }

    /// The rules.
    pub fn game(&self) -> &Arc<dyn Game> {
        &self.game
    }

    /// How the game presents itself.
    pub fn about(&self) -> &About {
        &self.about
    }

    /// The piles, from left to right.
    pub fn piles(&self) -> &[i64] {
        self.row.piles()
    }

    /// The state before the first move.
    pub fn start(&self) -> State {
        self.game.start(self.row.len())
    }

    /// The piles still in the row.
    pub fn remaining(&self, state: State) -> Range<usize> {
        self.game.remaining(self.row.len(), state)
    }

    /// The stones still in the row.
    pub fn stones_left(&self, state: State) -> i64 {
        self.row.sum(self.remaining(state))
    }

    /// How many moves are legal.
    pub fn move_count(&self, state: State) -> usize {
        self.game.move_count(self.row.len(), state)
    }

    /// The legal move number `choice`.
    pub fn play(&self, state: State, choice: usize) -> Move {
        self.game.play(self.row.len(), state, choice)
    }

    /// The legal moves, in move order.
    pub fn moves(&self, state: State) -> impl ExactSizeIterator<Item = Move> + '_ {
        (0..self.move_count(state)).map(move |choice| self.play(state, choice))
    }

    /// What a move scores.
    pub fn gain(&self, step: &Move) -> i64 {
        self.game.gain(&self.row, step)
    }

    /// What a move is called.
    pub fn move_name(&self, choice: usize) -> MoveName {
        self.game.move_name(choice)
    }

    /// The value of a base case, or `None` for any other state.
    pub fn base_case(&self, state: State) -> Option<i64> {
        self.game
            .is_base_case(self.row.len(), state)
            .then(|| self.game.base_value(&self.row, state))
    }

    /// What the player to move and the other player score in a state that has no move; zeros in any other state.
    pub fn compute_terminal_scores(&self, state: State) -> [i64; 2] {
        let value = (self.move_count(state) == 0).then(|| self.base_case(state));
        value
            .flatten()
            .map_or([0; 2], |value| [value, value - self.lead(state, value)])
    }

    /// The lead of the player to move in those scores.
    pub(crate) fn compute_terminal_lead(&self, state: State) -> i64 {
        let [own, other] = self.compute_terminal_scores(state);
        own - other
    }

    /// The arguments of `dp` in this state.
    pub fn arguments(&self, state: State) -> Vec<usize> {
        [state.0, state.1][..self.about.axes.len()].to_vec()
    }

    /// `dp(2,1)`.
    pub fn state_name(&self, state: State) -> String {
        match self.about.axes.len() {
            1 => format!("dp({})", state.0),
            _ => format!("dp({},{})", state.0, state.1),
        }
    }

    /// The mover's lead in a state of this value.
    pub fn lead(&self, state: State, value: i64) -> i64 {
        match self.about.scoring {
            Scoring::Total => 2 * value - self.stones_left(state),
            Scoring::Lead | Scoring::Points => value,
        }
    }
}
