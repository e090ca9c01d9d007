//! File output. Every write is atomic, and a checksum protects the files that the user created or edited.

pub(crate) mod checksum;
mod deck;
mod file;
mod folder;

pub use deck::write_deck;
pub(crate) use file::StagedFile;
pub use file::write_file;
pub use folder::{Folder, Retention};

pub use crate::markdown::lecture::Lecture;
