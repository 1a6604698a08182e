//! The commands that run inside the runner.

mod call;
mod diff;
pub(super) mod filecheck;
mod files;
mod flags;
mod session;
mod split_file;
mod text;

pub(super) use call::Call;
use call::Failure;
use filecheck::CheckHandler;
pub(super) use text::stream_endless_cats;

use super::names::Builtin;
use super::record::{Halt, StageRecord};

/// Runs `builtin`. A `handler` takes the place of FileCheck.
pub(super) fn run(
    builtin: Builtin,
    mut call: Call<'_, '_>,
    handler: Option<&mut CheckHandler<'_>>,
) -> Result<StageRecord, Halt> {
    let outcome = match builtin {
        Builtin::FileCheck => match handler {
            Some(handler) => filecheck::hand_over(&mut call, handler),
            None => filecheck::check(&mut call),
        },
        Builtin::Count => text::count(&mut call),
        Builtin::SplitFile => split_file::split_file(&mut call),
        Builtin::Cat => text::cat(&mut call),
        Builtin::Diff => diff::diff(&mut call),
        Builtin::Env => session::env(&mut call),
        Builtin::Echo => text::echo(&mut call),
        Builtin::Mkdir => files::mkdir(&mut call),
        Builtin::Rm => files::rm(&mut call),
        Builtin::Colon => Ok(()),
        Builtin::Cd => session::cd(&mut call),
        Builtin::Pushd => session::pushd(&mut call),
        Builtin::Popd => session::popd(&mut call),
        Builtin::Export => session::export(&mut call),
        Builtin::Umask => session::umask(&mut call),
        Builtin::Ulimit => session::ulimit(&mut call),
    };
    let name = &call.stage.args[0];
    let (code, message) = match outcome {
        Ok(()) => (0, None),
        Err(Failure::Exit(code)) => (code, None),
        Err(Failure::Usage(message)) if builtin.is_part_of_shell(call.is_alone) => {
            return Err(format!("'{name}': {message}").into());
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
