//! From paths to tests: configurations, discovery, and what a test depends on.

pub(crate) mod config;
pub(crate) mod discovery;
mod inputs;
pub(crate) mod select;
mod test;

pub use test::{Settings, Test};
