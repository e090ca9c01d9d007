//! Users' Markdown: the blocks that `sync` and the mdBook preprocessor fill, and the parser of lecture decks.

mod blocks;
mod dialect;
pub(crate) mod lecture;
mod mdbook;
mod sync;

#[doc(hidden)]
pub use mdbook::preprocess;
pub use sync::Document;
