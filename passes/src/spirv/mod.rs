//! Preparing a module for `llc`'s SPIR-V back end.

mod llc_workarounds;
pub(crate) mod passes;
