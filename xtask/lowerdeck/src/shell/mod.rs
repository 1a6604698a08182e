//! Runs RUN lines: lit's internal shell, and `bash` for suites that ask for it.

pub(crate) mod bash;
mod builtins;
pub(crate) mod control;
mod explain;
mod glob;
pub(crate) mod interrupt;
mod names;
mod pipeline;
mod process;
mod pump;
pub(crate) mod record;
mod redirect;
pub(crate) mod scratch;
mod stage;
mod state;
mod streams;
pub(crate) mod tool;

pub use builtins::filecheck::CheckCall;
pub(crate) use names::is_filecheck;
pub use names::{TOOLS, replaceable_builtin};
pub(crate) use pipeline::Shell;
pub(crate) use stage::unwrap_command;
pub(crate) use state::{Environment, ShellSettings, State, find_program, prepend_to_path};
