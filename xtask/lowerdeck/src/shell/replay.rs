//! Gives a diff to the failure of an external FileCheck, by repeating its check in this process.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;

use lowerdeck_filecheck::command::{self, Host, Source};

use super::record::{Mismatch, StageRecord};
use super::stage::Stage;
use super::streams::Input;

/// What an external FileCheck is about to read.
pub(super) struct Replay<'a> {
    args: Vec<String>,
    options: Option<OsString>,
    folder: &'a Path,
    stdin: Input,
    /// The program's own messages are the ones to show.
    discard: io::Sink,
}

impl<'a> Replay<'a> {
    /// `None` unless `stage` is an external FileCheck whose input can be read twice.
    pub(super) fn prepare(stage: &Stage<'_>, piped: &Input, folder: &'a Path) -> Option<Self> {
        if !stage.is_external_check() {
            return None;
        }
        let stdin = match (&stage.streams.stdin, piped) {
            (Some(file), _) | (None, Input::File(file)) => {
                file.metadata().ok().filter(|file| file.is_file())?;
                Input::File(file.try_clone().ok()?)
            }
            (None, Input::Bytes(bytes)) => Input::Bytes(bytes.clone()),
        };
        Some(Self {
            args: stage.args[1..].to_vec(),
            options: stage.environment.get(OsStr::new("FILECHECK_OPTS")).cloned(),
            folder,
            stdin,
            discard: io::sink(),
        })
    }

    /// The diff, if the program has failed and we fail on the line that it names first.
    pub(super) fn explain(mut self, record: &StageRecord) -> Option<Mismatch> {
        if record.succeeded {
            return None;
        }
        let (their_place, _) = record
            .stderr
            .lines()
            .find_map(|line| line.split_once("error: "))?;
        let args = std::mem::take(&mut self.args);
        let failure = command::run(&args, &mut self).failure?;
        let mismatch = Mismatch::new(&failure, &args, self.folder)?;
        let place = match mismatch.errors.first()?.line {
            Some(line) => format!(":{line}"),
            None => "command line:1".into(),
        };
        // Only the column may follow.
        let (start, _) = their_place.rsplit_once(": ")?.0.rsplit_once(':')?;
        start.ends_with(&place).then_some(mismatch)
    }
}

impl Host for Replay<'_> {
    fn open(&mut self, path: &Path) -> io::Result<Source<'_>> {
        // A FIFO or a device would not give the same text again.
        let path = self.folder.join(path);
        if path.starts_with("/dev") || !path.is_file() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        File::open(path).map(Source::from)
    }

    fn stdin(&mut self) -> io::Result<Source<'_>> {
        if let Input::File(file) = &mut self.stdin {
            file.rewind()?;
        }
        Ok(std::mem::take(&mut self.stdin).into())
    }

    fn stdout(&mut self) -> &mut dyn Write {
        &mut self.discard
    }

    fn stderr(&mut self) -> &mut dyn Write {
        &mut self.discard
    }

    fn filecheck_opts(&self) -> Option<OsString> {
        self.options.clone()
    }
}
