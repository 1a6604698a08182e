//! What a built-in command is given, and how it fails.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::run::control::Control;
use crate::shell::halt::Halt;
use crate::shell::record::{Mismatch, StageRecord};
use crate::shell::redirect::Target;
use crate::shell::stage::Stage;
use crate::shell::state::State;
use crate::shell::streams::{Excerpt, Input, Output};
use crate::unix::child::Status;

#[derive(Debug)]
pub(in crate::shell) enum Failure {
    /// With this exit status, which may be 0. The command has printed its own messages.
    Exit(i32),
    /// The arguments are wrong. For a part of the shell, that ends the test.
    Usage(String),
    /// Printed to stderr, with exit status 1.
    Error(String),
    /// Ends the test.
    Halt(Halt),
}

pub(in crate::shell) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub(super) fn usage<T>(message: impl Into<String>) -> Outcome<T> {
        Err(Self::Usage(message.into()))
    }

    /// For `map_err`: an error about the file `name`.
    pub(super) fn about(name: impl std::fmt::Display) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Error(format!("{name}: {cause}"))
    }
}

/// One run of a built-in command.
#[derive(Debug)]
pub(in crate::shell) struct Call<'a> {
    pub(super) stage: &'a Stage<'a>,
    /// Without the command's name.
    pub(super) args: &'a [String],
    pub(super) state: &'a mut State,
    /// Whether it is the only stage of its pipeline.
    pub(super) is_alone: bool,
    pub(super) redirects_stdin_or_stderr: bool,
    pub(super) mismatch: Option<Mismatch>,
    pub(super) stdin: Input,
    output: &'a mut Output,
    errors: Excerpt,
    control: &'a Control,
}

impl<'a> Call<'a> {
    pub(in crate::shell) fn new(
        stage: &'a mut Stage<'_>,
        is_alone: bool,
        piped: Input,
        output: &'a mut Output,
        state: &'a mut State,
        control: &'a Control,
    ) -> Self {
        let redirects_stdin_or_stderr =
            stage.streams.stdin.is_some() || !matches!(stage.streams.stderr, Target::Stderr);
        let stdin = stage.streams.stdin.take().map_or(piped, Input::File);
        let (args, errors) = (&stage.args[1..], Excerpt::default());
        Self {
            stage,
            args,
            state,
            is_alone,
            redirects_stdin_or_stderr,
            mismatch: None,
            stdin,
            output,
            errors,
            control,
        }
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.state.folder.join(name)
    }

    /// Opens a file, or stdin for `-`.
    pub(super) fn open(&mut self, name: &str) -> io::Result<Input> {
        self.stdin.take_or_open(&self.state.folder, name.as_ref())
    }

    pub(super) fn read(&mut self, name: &str) -> Outcome<Vec<u8>> {
        self.open(name)
            .and_then(Input::into_bytes)
            .map_err(Failure::about(name))
    }

    /// Hands a file to `consume` piece by piece, for as long as the test may run.
    pub(super) fn stream(
        &mut self,
        name: &str,
        mut consume: impl FnMut(&mut Self, &[u8]) -> Outcome,
    ) -> Outcome {
        let mut input = self.open(name).map_err(Failure::about(name))?;
        let mut buffer = [0; 1 << 16];
        loop {
            if let Some(stop) = self.control.stop() {
                return Err(Failure::Halt(Halt::Stopped(stop)));
            }
            match io::Read::read(&mut input, &mut buffer).map_err(Failure::about(name))? {
                0 => return Ok(()),
                length => consume(self, &buffer[..length])?,
            }
        }
    }

    pub(super) fn print(&mut self, bytes: &[u8]) -> Outcome {
        self.write(&self.stage.streams.stdout, bytes)
    }

    pub(super) fn eprint(&mut self, bytes: &[u8]) -> Outcome {
        self.write(&self.stage.streams.stderr, bytes)
    }

    fn write(&mut self, target: &Target, bytes: &[u8]) -> Outcome {
        match target {
            Target::Stdout => self
                .output
                .push(bytes)
                .map_err(|it| Failure::Halt(it.into()))?,
            Target::Stderr => self.errors.push(bytes),
            Target::File(file, path) => (&**file)
                .write_all(bytes)
                .map_err(Failure::about(path.display()))?,
        }
        Ok(())
    }

    pub(super) fn finish(self, code: i32) -> StageRecord {
        let (mismatch, stderr) = (self.mismatch, self.errors.into_text());
        StageRecord {
            mismatch,
            ..self.stage.record(Status::Exit(code), stderr)
        }
    }
}
