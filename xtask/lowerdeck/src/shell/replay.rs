//! Gives a diff to the failure of an external FileCheck, by repeating its check in this process.

use std::io::Seek;
use std::path::Path;

use lowerdeck_filecheck::command;

use super::builtins::filecheck::Session;
use super::record::{Mismatch, StageRecord};
use super::stage::Stage;
use super::streams::Input;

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

/// The diff, if the program has failed and we fail on the line that it names first.
pub(super) fn explain(
    stage: &Stage<'_>,
    mut stdin: Input,
    folder: &Path,
    record: &StageRecord,
) -> Option<Mismatch> {
    let mut messages = record.stderr.lines().filter(|_| !record.succeeded);
    let (their_place, _) = messages.find_map(|line| line.split_once("error: "))?;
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
    let place = match mismatch.errors.first()?.line {
        Some(line) => format!(":{line}"),
        None => "command line:1".into(),
    };
    // Only the column may follow.
    let (start, _) = their_place.rsplit_once(": ")?.0.rsplit_once(':')?;
    start.ends_with(&place).then_some(mismatch)
}
