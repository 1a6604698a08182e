//! Runs RUN lines: lit's internal shell, and `bash` for suites that ask for it.

mod background;
pub(crate) mod bash;
mod bitcode;
mod builtins;
mod glob;
mod halt;
mod pipeline;
mod prefix;
mod programs;
pub(crate) mod record;
mod redirect;
mod replay;
mod stage;
mod state;
mod streams;
pub(crate) mod tool;

pub use builtins::filecheck::CheckCall;
pub(crate) use builtins::filecheck::is_filecheck;
pub(crate) use builtins::replaceable;
pub(crate) use halt::Halt;
pub(crate) use pipeline::Shell;
pub(crate) use prefix::{command_words, unwrap_command};
pub(crate) use state::{Environment, ShellSettings, State, find_program, prepend_to_path};
