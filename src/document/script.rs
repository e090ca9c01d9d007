//! The scripts that pages carry. `build/scripts.rs` says what each is made of.

macro_rules! script {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name, ".js"))
    };
}

/// The live parts.
pub(super) const LIVE: &str = script!("live");
/// The same, deflated, for a page that holds them itself.
pub(super) const PACKED_LIVE: &str = script!("packed-live");
/// What an embed needs to open, and to follow the page around it.
pub(super) const HOST: &str = script!("host");
pub(super) const DECK: &str = script!("deck");
#[cfg(feature = "cli")]
pub(super) const REVIEW: &str = script!("review");
pub(super) const PLAYGROUND: &str = script!("playground");
pub(super) const WORKER: &str = script!("worker");
