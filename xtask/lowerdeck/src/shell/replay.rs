//! Gives a diff to the failure of an external FileCheck, by repeating its check in this process.

use std::io::Seek;
use std::path::Path;

use lowerdeck_filecheck::command;

use super::builtins::filecheck::Session;
use super::record::{Mismatch, StageRecord};
use super::stage::Stage;
use super::streams::Input;
use crate::unix::child::Status;

/// A copy of what `stage` is about to read, if it is an external FileCheck that can read it twice.
pub(super) fn copy_input(stage: &Stage<'_>, piped: &Input) -> Option<Input> {
    match (&stage.streams.stdin, piped) {
        _ if !stage.is_external_check() => None,
        (Some(file), _) | (None, Input::File(file)) => {
            file.metadata().ok().filter(|file| file.is_file())?;
            file.try_clone().ok().map(Input::File)
        }
        (None, Input::Bytes(bytes)) => Some(Input::Bytes(bytes.clone())),
    }
}

/// The diff, if the program has failed and the built-in FileCheck fails first on the same line.
pub(super) fn explain(
    stage: &Stage<'_>,
    mut stdin: Input,
    folder: &Path,
    record: &StageRecord,
) -> Option<Mismatch> {
    if record.succeeded {
        return None;
    }
    let invocation = command::parse(&stage.args[1..]).ok()?;
    // A FIFO or a device would not give the same text again.
    let mut files = invocation.check_file.iter().chain(&invocation.input_file);
    if files.any(|file| file.starts_with("/dev") || !folder.join(file).is_file()) {
        return None;
    }
    if let Input::File(file) = &mut stdin {
        file.rewind().ok()?;
    }
    let mismatch = Session::run(stage, folder, stdin).mismatch?;
    let our_line = mismatch.errors.first()?.line;
    let mut messages = record.stderr.lines().chain(record.stdout.lines());
    let their_place = messages.find_map(|line| Some(line.split_once(": error: ")?.0));
    let agrees = |place: &str| match our_line {
        // A column may follow.
        Some(line) => place.split(':').nth(1) == Some(&line.to_string()),
        None => place.starts_with("command line:"),
    };
    let name_and_place = their_place.and_then(|place| place.rsplit('/').next());
    // The FileChecks in Python do not always name a place.
    let is_same = name_and_place.map_or(record.status == Status::Exit(1), agrees);
    is_same.then_some(mismatch)
}
