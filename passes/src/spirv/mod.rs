//! Preparing a module for `llc`'s SPIR-V back end.

mod casts;
mod expansions;
mod handles;
mod layout;
mod llc_workarounds;
mod model;
pub(crate) mod passes;
pub(crate) mod pipeline;
