//! Runs RUN lines: lit's internal shell, and `bash` for suites that ask for it.

mod background;
pub(crate) mod bash;
mod bitcode;
mod builtins;
mod glob;
mod names;
mod pipeline;
mod process;
mod programs;
pub(crate) mod record;
mod redirect;
mod replay;
mod stage;
mod state;
mod streams;
pub(crate) mod temp_dir;
pub(crate) mod tool;

pub use builtins::filecheck::CheckCall;
pub(crate) use names::is_filecheck;
pub use names::{TOOLS, replaceable_builtin};
pub(crate) use pipeline::Shell;
pub(crate) use stage::unwrap_command;
pub(crate) use state::{Environment, ShellSettings, State, find_program, prepend_to_path};
