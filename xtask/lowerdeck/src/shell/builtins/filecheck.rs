//! FileCheck, run in this process or handed to the caller.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::Path;

use lowerdeck_filecheck::command::{self, Host, Source};

use super::call::{Call, Failure, Outcome};
use crate::shell::names::{Builtin, is_filecheck};
use crate::shell::record::Mismatch;
use crate::shell::stage::{Action, Stage};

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

/// Brings external FileChecks inside too, where a handler can see them.
pub(in crate::shell) fn intercept(stages: &mut [Stage<'_>]) {
    for stage in stages
        .iter_mut()
        .filter(|stage| is_filecheck(&stage.args[0]))
    {
        stage.action = Action::Builtin(Builtin::FileCheck);
    }
}

pub(super) fn hand_over(call: &mut Call<'_, '_>, handler: &mut CheckHandler<'_>) -> Outcome {
    let input_file = command::parse(call.args)
        .ok()
        .and_then(|invocation| invocation.input_file);
    let input = call.read(input_file.as_deref().and_then(Path::to_str).unwrap_or("-"))?;
    let negated = call.stage.is_negated();
    handler(CheckCall {
        args: call.args,
        folder: &call.state.folder,
        input,
        negated,
    });
    if negated {
        Err(Failure::Exit(1))
    } else {
        Ok(())
    }
}

pub(super) fn check(call: &mut Call<'_, '_>) -> Outcome {
    let args = call.args;
    let mut host = CallHost {
        call,
        stdout: Vec::new(),
        stderr: Vec::new(),
    };
    let outcome = command::run(args, &mut host);
    let CallHost { stdout, stderr, .. } = host;
    call.print(&stdout)?;
    call.eprint(&stderr)?;
    let Some(failure) = outcome.failure else {
        return Ok(());
    };
    if !call.stage.is_negated() {
        call.mismatch = Mismatch::new(&failure, args, &call.state.folder);
    }
    Err(Failure::Exit(outcome.exit_code.into()))
}

struct CallHost<'c, 'a, 's> {
    call: &'c mut Call<'a, 's>,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

impl Host for CallHost<'_, '_, '_> {
    fn open(&mut self, path: &Path) -> io::Result<Source<'_>> {
        self.call.open(&path.to_string_lossy()).map(Source::from)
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
        self.call
            .stage
            .environment
            .get(OsStr::new("FILECHECK_OPTS"))
            .cloned()
    }
}
