//! FileCheck, run in this process or handed to the caller.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lowerdeck_filecheck::command::{self, Host, Source};

use super::call::{Call, Failure, Outcome};
use crate::shell::record::Mismatch;
use crate::shell::stage::{Action, Stage};
use crate::shell::streams::Input;
use crate::text::program_name;

/// A FileCheck stage that a script has reached.
#[derive(Debug)]
pub struct CheckCall<'a> {
    /// FileCheck's arguments, without its name.
    pub args: &'a [String],
    /// The folder that relative paths among the arguments start from.
    pub folder: &'a Path,
    /// All that it would check: its standard input, or its `--input-file`.
    pub input: Vec<u8>,
    /// Whether `not` or `!` stands before it.
    pub negated: bool,
}

/// Receives FileCheck stages in place of FileCheck.
pub(crate) type CheckHandler<'h> = dyn FnMut(CheckCall<'_>) + 'h;

/// Whether `program` is FileCheck, however a suite spells it: `/usr/bin/FileCheck-22`, or
/// `filecheck` for the one in Python.
pub(crate) fn is_filecheck(program: &str) -> bool {
    let name = program_name(program);
    let (stem, version) = name.split_once('-').unwrap_or((name, ""));
    stem == "FileCheck" || stem == "filecheck" && version.bytes().all(|byte| byte.is_ascii_digit())
}

/// Makes external FileChecks built-in ones, so that a handler gets those too.
pub(in crate::shell) fn intercept(stages: &mut [Stage<'_>]) {
    for stage in stages.iter_mut().filter(|stage| stage.is_check()) {
        stage.action = Action::Builtin(check);
    }
}

pub(super) fn call_handler(call: &mut Call<'_>, handler: &mut CheckHandler<'_>) -> Outcome {
    let input_file = command::parse(call.args).ok().and_then(|it| it.input_file);
    let input = call.read(input_file.as_deref().and_then(Path::to_str).unwrap_or("-"))?;
    let negated = call.stage.is_negated();
    handler(CheckCall {
        args: call.args,
        folder: &call.state.folder,
        input,
        negated,
    });
    Err(Failure::Exit(negated.into()))
}

pub(super) fn check(call: &mut Call<'_>) -> Outcome {
    let stdin = std::mem::take(&mut call.stdin);
    let session = Session::run(call.stage, &call.state.folder, stdin);
    call.print(&session.stdout)?;
    call.eprint(&session.stderr)?;
    call.mismatch = session.mismatch;
    Err(Failure::Exit(session.exit_code.into()))
}

/// One run of the built-in FileCheck.
#[derive(Default)]
pub(in crate::shell) struct Session {
    folder: PathBuf,
    options: Option<OsString>,
    stdin: Input,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    exit_code: u8,
    /// Unless the check passed, or was meant to fail.
    pub(in crate::shell) mismatch: Option<Mismatch>,
}

impl Session {
    pub(in crate::shell) fn run(stage: &Stage<'_>, folder: &Path, stdin: Input) -> Self {
        let mut session = Self {
            folder: folder.to_owned(),
            options: stage.environment.get(OsStr::new("FILECHECK_OPTS")).cloned(),
            stdin,
            ..Self::default()
        };
        let args = &stage.args[1..];
        let outcome = command::run(args, &mut session);
        session.exit_code = outcome.exit_code;
        let failure = outcome.failure.filter(|_| !stage.is_negated());
        session.mismatch = failure.and_then(|failure| {
            Some(Mismatch {
                check_file: folder.join(command::parse(args).ok()?.check_file?),
                errors: failure.errors(),
                diff: failure.diff(),
                hints: failure.hints(),
            })
        });
        session
    }
}

impl Host for Session {
    fn open(&mut self, path: &Path) -> io::Result<Source<'_>> {
        Ok(self.stdin.take_or_open(&self.folder, path)?.into())
    }

    fn stdin(&mut self) -> io::Result<Source<'_>> {
        self.open(Path::new("-"))
    }

    fn stdout(&mut self) -> &mut dyn Write {
        &mut self.stdout
    }

    fn stderr(&mut self) -> &mut dyn Write {
        &mut self.stderr
    }

    fn filecheck_opts(&self) -> Option<OsString> {
        self.options.clone()
    }
}
