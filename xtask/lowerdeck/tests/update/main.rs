//! The updater, tested through the real program and the public API.

mod analysis;
mod assembly;
mod clang;
mod consent;
mod details;
mod faults;
mod format;
mod listings;
mod losses;
mod mir;
mod mlir;
mod ownership;
mod patterns;
mod placement;
mod properties;
mod repairs;
mod replay;
mod sharing;
mod substance;
#[allow(dead_code, reason = "the runner's tests use the rest")]
#[path = "../runner/support.rs"]
mod support;
mod tools;
mod workflow;
