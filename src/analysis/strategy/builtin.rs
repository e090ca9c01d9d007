//! The strategies that take no argument and do not search.

use std::cmp::{Ordering, Reverse};

use super::{
    Guarantee, Position, Strategy, compute_lead_threshold, create_unsupported_length_error,
};
use crate::analysis::ParityPartition;
use crate::game::{About, Problem, State};
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BuiltinStrategy {
    Optimal,
    MostStones,
    MostPiles,
    FewestPiles,
    BestAverage,
    Parity,
}

impl BuiltinStrategy {
    pub(super) const ALL: [Self; 6] = [
        Self::Optimal,
        Self::MostStones,
        Self::MostPiles,
        Self::FewestPiles,
        Self::BestAverage,
        Self::Parity,
    ];
}

impl Strategy for BuiltinStrategy {
    fn name(&self) -> String {
        match self {
            Self::Optimal => "optimal",
            Self::MostStones => "most-stones",
            Self::MostPiles => "most-piles",
            Self::FewestPiles => "fewest-piles",
            Self::BestAverage => "best-average",
            Self::Parity => "parity",
        }
        .to_owned()
    }

    fn habit(&self) -> String {
        match self {
            Self::Optimal => "plays a best move",
            Self::MostStones => "takes the move that gains the most right now",
            Self::MostPiles => "takes as many piles as the rules allow",
            Self::FewestPiles => "takes as few piles as the rules allow",
            Self::BestAverage => "takes the move that gains the most per pile",
            Self::Parity => {
                "takes from the even or the odd positions, whichever held more at the start (the even if neither did)"
            }
        }
        .to_owned()
    }

    fn get_alias(&self) -> Option<&'static str> {
        (*self == Self::MostStones).then_some("greedy")
    }

    fn conduct(&self) -> String {
        match self {
            Self::Optimal => "plays perfectly".to_owned(),
            Self::MostStones => "plays greedily".to_owned(),
            _ => format!("follows {}", self.name()),
        }
    }

    fn guarantee(&self) -> Option<Guarantee> {
        match self {
            Self::Optimal => Some(Guarantee::Perfect),
            Self::Parity => Some(Guarantee::NeverLoses),
            _ => None,
        }
    }

    fn get_stability_threshold(&self, pile_count: usize, other_sum: i64) -> Option<i64> {
        Some(match self {
            // `Ratio` multiplies each gain by the other move's pile count.
            Self::BestAverage => pile_count as i64 * other_sum,
            _ => compute_lead_threshold(other_sum),
        })
    }

    fn can_play(&self, problem: &Problem, state: State) -> bool {
        *self != Self::Parity
            || problem.about().has_parity_argument
                && problem.piles().len().is_multiple_of(2)
                && problem.remaining(state).len().is_multiple_of(2)
    }

    fn create_unsupported_error(&self, about: &About) -> Error {
        match self {
            Self::Parity if about.has_parity_argument => {
                Error::rejected("strategy", "parity needs an even number of piles")
            }
            Self::Parity => Error::rejected(
                "strategy",
                format!(
                    "parity is a strategy for Stone Game, and cannot play {}",
                    about.title
                ),
            ),
            _ => create_unsupported_length_error(&self.name()),
        }
    }

    fn choose(&self, position: &mut Position) -> Result<usize> {
        let Position { problem, state, .. } = *position;
        match self {
            Self::Optimal => Ok(position
                .oracle
                .best_moves(state)
                .next()
                .map_or(0, |best| best.choice)),
            Self::MostStones => position.best_by(|_, step| Ok(problem.gain(step))),
            Self::MostPiles => position.best_by(|_, step| Ok(step.taken.len())),
            Self::FewestPiles => position.best_by(|_, step| Ok(Reverse(step.taken.len()))),
            Self::BestAverage => {
                position.best_by(|_, step| Ok(Ratio(problem.gain(step), step.taken.len())))
            }
            Self::Parity if self.can_play(problem, state) => {
                let partition = ParityPartition::new(problem.piles());
                position.best_by(|_, step| {
                    Ok((partition.group_of)(step.taken.start) == partition.chosen)
                })
            }
            Self::Parity if self.can_play(problem, problem.start()) => Err(Error::rejected(
                "strategy",
                "parity is a strategy for the first player",
            )),
            Self::Parity => Err(self.create_unsupported_error(problem.about())),
        }
    }
}

/// A numerator and a positive denominator, compared exactly. As floats, different ratios could compare equal.
struct Ratio(i64, usize);

impl PartialEq for Ratio {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Ratio {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        (i128::from(self.0) * other.1 as i128).partial_cmp(&(i128::from(other.0) * self.1 as i128))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::test_support::{create_contest, create_problem};
    use crate::solve::Oracle;

    #[test]
    fn ratios_are_compared_exactly() {
        assert!(Ratio(2, 4) == Ratio(1, 2));
        assert!(Ratio(i64::MAX - 1, 3) < Ratio(i64::MAX, 3));
    }

    #[test]
    fn parity_reports_why_it_cannot_play() {
        for (game, piles, opponent, expected) in [
            (
                "stone-game-3",
                &[1, 2][..],
                "optimal",
                "cannot play Stone Game III",
            ),
            (
                "stone-game",
                &[1, 2, 3],
                "optimal",
                "an even number of piles",
            ),
            ("stone-game", &[1, 2], "parity", "for the first player"),
        ] {
            let problem = create_problem(game, piles);
            let result = create_contest("parity", opponent).play(&mut Oracle::new(&problem));
            assert!(
                result.unwrap_err().to_string().ends_with(expected),
                "{expected}"
            );
        }
    }
}
