//! Strategies, graded playouts, and searches for the inputs on which a strategy fails.

mod comparison;
mod contest;
#[allow(
    missing_docs,
    reason = "hidden: public only for the tests of its claims"
)]
mod parity;
mod playout;
mod progress;
mod search;
mod strategy;
#[cfg(test)]
pub(crate) mod test_support;

pub use comparison::{Comparison, Mistake, MoveOutcome};
pub use contest::Contest;
#[doc(hidden)]
pub use parity::ParityPartition;
pub use playout::{Playout, Turn, Winner};
pub use search::exhaustive::{Failure, Proof, Search};
pub use search::family::Family;
pub(crate) use search::generator::RowGenerator;
pub use search::limits::MAX_GAMES;
pub(crate) use search::limits::validate_max_stones;
#[doc(hidden)]
pub use search::random::find_failing_row;
pub(crate) use search::rows::RowSet;
pub use search::rows::Shape;
pub(crate) use search::shrink::{Shrink, shrink};
pub use search::statistics::SurveyResult;
pub use search::survey::{Population, Sampling, Survey};
pub(crate) use strategy::builtin::BuiltinStrategy;
pub use strategy::position::Position;
pub(crate) use strategy::position::StrategyContext;
pub use strategy::registry::{list_league_strategies, parse_strategy, parse_strategy_list};
pub use strategy::rule::{RULE_VARIABLES, Rule};
pub use strategy::{Guarantee, Strategy};
