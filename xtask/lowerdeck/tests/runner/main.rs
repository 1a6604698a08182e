//! The runner, tested through the real program and the public API.

mod against_lit;
mod api;
mod config;
mod faults;
mod flags;
mod language;
mod lint;
mod lit_config;
mod lit_flags;
mod lit_python;
mod lit_shell;
mod output;
mod properties;
mod reduce;
mod support;
