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

use super::names::Builtin;
use super::record::{Halt, StageRecord};
use super::redirect::Target;
use super::state::ShellSettings;

/// Runs `builtin`. A `handler` takes the place of FileCheck.
pub(super) fn run(
    builtin: Builtin,
    mut call: Call<'_, '_>,
    settings: &ShellSettings,
    handler: Option<&mut CheckHandler<'_>>,
) -> Result<StageRecord, Halt> {
    let outcome = dispatch(builtin, &mut call, handler);
    let name = &call.stage.args[0];
    if !settings.follows_lit
        && let Some(message) = hidden_misuse(builtin, &call, &outcome)
    {
        return Err(format!("'{name}': {message}; `not` does not excuse that").into());
    }
    let (code, message) = match outcome {
        Ok(()) => (0, None),
        Err(Failure::Exit(code)) => (code, None),
        Err(Failure::Usage(message)) if builtin.is_part_of_shell(call.is_alone) => {
            return Err(Halt::BadCommand(format!("'{name}': {message}")));
        }
        Err(Failure::Usage(message)) => (2, Some(message)),
        Err(Failure::Error(message)) => (1, Some(message)),
        Err(Failure::Halt(halt)) => return Err(halt),
    };
    if let Some(message) = message {
        // The exit status still tells, should stderr be unwritable.
        _ = call.eprint(format!("{name}: {message}\n").as_bytes());
    }
    Ok(call.finish(code))
}

fn dispatch(
    builtin: Builtin,
    call: &mut Call<'_, '_>,
    handler: Option<&mut CheckHandler<'_>>,
) -> Outcome {
    match builtin {
        Builtin::FileCheck => match handler {
            Some(handler) => filecheck::hand_over(call, handler),
            None => filecheck::check(call),
        },
        Builtin::Count => text::count(call),
        Builtin::SplitFile => split_file::split_file(call),
        Builtin::Cat => text::cat(call),
        Builtin::Diff => diff::diff(call),
        Builtin::Env => environment::env(call),
        Builtin::Echo => text::echo(call),
        Builtin::Mkdir => files::mkdir(call),
        Builtin::Rm => files::rm(call),
        Builtin::Colon => Ok(()),
        Builtin::Cd => environment::cd(call),
        Builtin::Pushd => environment::pushd(call),
        Builtin::Popd => environment::popd(call),
        Builtin::Export => environment::export(call),
        Builtin::Umask => environment::umask(call),
        Builtin::Ulimit => environment::ulimit(call),
    }
}

/// What is wrong with the arguments of a command that has to fail, if no one reads its complaint.
fn hidden_misuse(builtin: Builtin, call: &Call<'_, '_>, outcome: &Outcome) -> Option<String> {
    if !call.stage.is_negated() || !matches!(call.stage.streams.stderr, Target::Stderr) {
        return None;
    }
    match outcome {
        Err(Failure::Usage(message)) => Some(message.clone()),
        Err(_) if builtin == Builtin::FileCheck => {
            let complaint = lowerdeck_filecheck::command::parse(call.args)
                .err()?
                .to_string();
            let first = complaint.lines().next()?;
            Some(first.trim_start_matches("FileCheck: ").to_owned())
        }
        _ => None,
    }
}
