//! The commands that run inside the runner.

mod call;
mod diff;
pub(super) mod filecheck;
mod files;
mod session;
mod split_file;
mod text;

pub(super) use call::Call;
use call::{Failure, Outcome};
use filecheck::CheckHandler;
pub(super) use text::stream_endless_cats;

use super::record::{Halt, StageRecord};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// Part of the shell: it stands alone on its pipeline.
    Shell,
    /// Stands in for a program.
    Tool,
    /// Part of the shell when it stands alone, and a tool in a pipeline.
    Both,
}

#[derive(Debug)]
pub(super) struct Builtin {
    name: &'static str,
    kind: Kind,
    function: fn(&mut Call<'_, '_>) -> Outcome,
}

const fn builtin(
    name: &'static str,
    kind: Kind,
    function: fn(&mut Call<'_, '_>) -> Outcome,
) -> Builtin {
    Builtin {
        name,
        kind,
        function,
    }
}

static BUILTINS: [Builtin; 16] = [
    builtin("FileCheck", Kind::Tool, filecheck::check),
    builtin("count", Kind::Tool, text::count),
    builtin("split-file", Kind::Tool, split_file::split_file),
    builtin("cat", Kind::Tool, text::cat),
    builtin("diff", Kind::Tool, diff::diff),
    builtin("env", Kind::Tool, session::env),
    builtin("echo", Kind::Both, text::echo),
    builtin("mkdir", Kind::Shell, files::mkdir),
    builtin("rm", Kind::Shell, files::rm),
    builtin(":", Kind::Shell, |_| Ok(())),
    builtin("cd", Kind::Shell, session::cd),
    builtin("pushd", Kind::Shell, session::pushd),
    builtin("popd", Kind::Shell, session::popd),
    builtin("export", Kind::Shell, session::export),
    builtin("umask", Kind::Shell, session::umask),
    builtin("ulimit", Kind::Shell, session::ulimit),
];

/// The built-in commands that also exist as programs.
const REPLACEABLE: [&str; 10] = [
    "FileCheck",
    "not",
    "count",
    "split-file",
    "cat",
    "diff",
    "echo",
    "env",
    "mkdir",
    "rm",
];

/// Accepts the name of a built-in command that a program from `PATH` can replace.
///
/// # Errors
///
/// A sentence that lists those names.
pub fn replaceable_builtin(name: &str) -> Result<String, String> {
    if REPLACEABLE.contains(&name) {
        return Ok(name.to_owned());
    }
    Err(format!(
        "`{name}` is not one of the built-in commands {}",
        REPLACEABLE.join(", ")
    ))
}

pub(super) fn find(name: &str) -> Option<&'static Builtin> {
    BUILTINS.iter().find(|builtin| builtin.name == name)
}

impl Builtin {
    pub(super) fn is_part_of_shell(&self, is_alone: bool) -> bool {
        self.kind == Kind::Shell || self.kind == Kind::Both && is_alone
    }

    pub(super) fn run(
        &self,
        mut call: Call<'_, '_>,
        check_handler: Option<&mut CheckHandler<'_>>,
    ) -> Result<StageRecord, Halt> {
        let outcome = match check_handler.filter(|_| self.name == "FileCheck") {
            Some(handler) => filecheck::hand_over(&mut call, handler),
            None => (self.function)(&mut call),
        };
        let (code, message) = match outcome {
            Ok(()) => (0, None),
            Err(Failure::Exit(code)) => (code, None),
            Err(Failure::Usage(message)) if self.kind == Kind::Tool => (2, Some(message)),
            Err(Failure::Usage(message)) => {
                return Err(format!("'{}': {message}", self.name).into());
            }
            Err(Failure::Error(message)) => (1, Some(message)),
            Err(Failure::Halt(halt)) => return Err(halt),
        };
        if let Some(message) = message {
            // The exit status still tells, should stderr be unwritable.
            _ = call.eprint(format!("{}: {message}\n", self.name).as_bytes());
        }
        Ok(call.finish(code))
    }
}
