//! The commands that run inside the runner.

mod call;
mod diff;
mod environment;
pub(super) mod filecheck;
mod files;
mod flags;
mod split_file;
mod text;

pub(super) use call::Call;
use call::{Failure, Outcome};
use filecheck::CheckHandler;
pub(super) use text::stream_endless_cats;

use super::halt::Halt;
use super::record::StageRecord;
use super::redirect::Target;
use super::state::ShellSettings;

pub(super) type Builtin = fn(&mut Call<'_>) -> Outcome;

/// The built-in commands that LLVM installs as programs.
pub(super) const TOOLS: [&str; 4] = ["FileCheck", "not", "count", "split-file"];
/// The built-in commands that every system has as programs.
pub(super) const UTILITIES: [&str; 6] = ["cat", "diff", "echo", "env", "mkdir", "rm"];

/// The built-in commands that a program from `PATH` can replace.
pub(crate) fn replaceable() -> Vec<&'static str> {
    [&TOOLS[..], &UTILITIES].concat()
}

pub(super) fn named(name: &str) -> Option<Builtin> {
    Some(match name {
        "FileCheck" => filecheck::check,
        "count" => text::count,
        "split-file" => split_file::split_file,
        "cat" => text::cat,
        "diff" => diff::diff,
        "env" => environment::env,
        "echo" => text::echo,
        "mkdir" => files::mkdir,
        "rm" => files::rm,
        ":" => |_| Ok(()),
        "cd" => environment::cd,
        "pushd" => environment::pushd,
        "popd" => environment::popd,
        "export" => environment::export,
        "umask" => environment::umask,
        "ulimit" => environment::ulimit,
        _ => return None,
    })
}

/// Whether lit runs a built-in command within its shell, as against as a program. Such a command
/// must be alone in its pipeline, and misusing it ends the test.
pub(super) fn is_part_of_shell(name: &str, is_alone: bool) -> bool {
    let is_program = TOOLS.contains(&name) || ["cat", "diff", "env"].contains(&name);
    !is_program && (is_alone || name != "echo")
}

/// Runs `builtin`. A `handler` takes the place of FileCheck.
pub(super) fn run(
    builtin: Builtin,
    mut call: Call<'_>,
    settings: &ShellSettings,
    handler: Option<&mut CheckHandler<'_>>,
) -> Result<StageRecord, Halt> {
    let outcome = match handler.filter(|_| call.stage.is_check()) {
        Some(handler) => filecheck::call_handler(&mut call, handler),
        None => builtin(&mut call),
    };
    let name = call.stage.args[0].clone();
    if !settings.follows_lit
        && let Some(message) = hidden_misuse(&call, &outcome)
    {
        return Err(Halt::NegatedMisuse(name, message));
    }
    let (code, message) = match outcome {
        Ok(()) => (0, None),
        Err(Failure::Exit(code)) => (code, None),
        Err(Failure::Usage(message)) if is_part_of_shell(&name, call.is_alone) => {
            return Err(Halt::Misuse(name, message));
        }
        Err(Failure::Usage(message)) => (2, Some(message)),
        Err(Failure::Error(message)) => (1, Some(message)),
        Err(Failure::Halt(halt)) => return Err(halt),
    };
    if let Some(message) = message {
        // If stderr cannot be written, the exit status still shows the failure.
        _ = call.eprint(format!("{name}: {message}\n").as_bytes());
    }
    Ok(call.finish(code))
}

/// The usage error that `not` would turn into a pass, unless the test reads the command's stderr.
fn hidden_misuse(call: &Call<'_>, outcome: &Outcome) -> Option<String> {
    if !call.stage.is_negated() || !matches!(call.stage.streams.stderr, Target::Stderr) {
        return None;
    }
    match outcome {
        Err(Failure::Usage(message)) => Some(message.clone()),
        Err(_) if call.stage.is_check() => {
            let error = lowerdeck_filecheck::command::parse(call.args).err()?;
            let message = error.to_string();
            let first = message.lines().next()?;
            Some(first.trim_start_matches("FileCheck: ").to_owned())
        }
        _ => None,
    }
}
