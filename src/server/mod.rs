//! The two interactive front ends: the HTTP server of `serve`, and the playground's engine.

#[cfg(feature = "cli")]
mod http;
#[cfg(feature = "cli")]
mod local;
pub mod playground;

#[cfg(feature = "cli")]
pub use local::Server;
