//! The writers: each turns an outline into one format.

pub(crate) mod content;
mod fragment;
mod html;
mod live;
mod look;
mod markdown;
mod minify;
mod package;
mod page;
mod panel;
mod playground;
mod quiz;
mod report;
#[cfg(feature = "cli")]
mod review;
#[cfg(feature = "cli")]
#[allow(missing_docs, reason = "hidden: public only for the command")]
mod review_index;
mod script;
mod shell;
pub(crate) mod slides;
mod typeset;
mod worksheet;

pub use crate::exercises::{Task, Tasks, Variants};
pub use fragment::Assets;
pub(crate) use fragment::{data_address, image_styles};
pub(crate) use html::PLAYGROUND_LINK;
pub use look::Look;
pub use page::page;
#[cfg(feature = "cli")]
pub(crate) use page::served_page;
pub(crate) use page::{Article, Field, form};
pub(crate) use panel::MAX_STILL_STEPS;
pub use panel::{Embed, Panel};
pub(crate) use playground::{challenge, playground};
pub use quiz::Quiz;
pub use report::{Output, report};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use review_index::{ReviewIndex, Submission};
pub use slides::{Deck, DeckFiles};
pub use worksheet::{Audience, Paper, Worksheet, keys_csv};
