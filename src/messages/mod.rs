//! Formats a lesson's facts as text. The templates are in `templates/prose`, and every output format shares them.

#[cfg(feature = "cli")]
#[allow(missing_docs, reason = "hidden: public only for the command")]
mod check;
mod engine;
mod game_prose;
mod markup;
pub(crate) mod model;
mod steps;
mod verdict;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use check::Review;
pub(crate) use engine::{Script, create_engine};
pub(crate) use markup::Passages;
pub use markup::{Span, Text};
pub(crate) use steps::CaptionTemplates;
pub use steps::Narrator;
pub use verdict::Verdict;
