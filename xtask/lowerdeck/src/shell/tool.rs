//! Offers LLVM's test tools as programs, to scripts that run in an external shell.

use std::io;
use std::rc::Rc;

use super::builtins::{TOOLS, UTILITIES};
use super::pipeline::Shell;
use super::redirect::{Streams, Target};
use super::stage::Stage;
use super::state::{ShellSettings, State};
use crate::run::control::Control;
use crate::syntax::Command;
use crate::text::program_name;
use crate::unix::child::Status;
use crate::unix::files::standard_streams;
use crate::unix::temp_dir::TempDir;

/// If this process was started under the name `FileCheck`, `not`, `count` or `split-file`, does
/// that tool's work and returns its exit status. See [`Options::tool_program`](crate::Options).
///
/// # Errors
///
/// The command cannot be started.
pub fn run_as_tool() -> io::Result<Option<u8>> {
    let mut words = Vec::from_iter(std::env::args_os().map(|word| word.display().to_string()));
    let name = words.first().map(|path| program_name(path));
    let Some(tool) = TOOLS.into_iter().find(|&tool| Some(tool) == name) else {
        return Ok(None);
    };
    words[0] = tool.into();
    // The runner sees only this process's stderr, so that is where the diff has to go.
    if tool == "FileCheck" {
        words.insert(1, "--diff".into());
    }
    let command = Command::of(words);
    let settings = ShellSettings {
        external: UTILITIES.map(String::from).into(),
        follows_lit: true,
        ..ShellSettings::default()
    };
    let state = State::new(std::env::current_dir()?, std::env::vars_os().collect());
    let mut stage = Stage::prepare(&command, true, &state, &settings).map_err(io::Error::other)?;
    let [stdin, stdout, stderr] = standard_streams()?;
    stage.streams = Streams {
        stdin: Some(stdin),
        stdout: Target::File(Rc::new(stdout), "stdout".into()),
        stderr: Target::File(Rc::new(stderr), "stderr".into()),
    };
    let mut shell = Shell {
        state,
        settings: &settings,
        control: &Control::default(),
        temp_dir: &TempDir::new(),
    };
    let mut records = Vec::new();
    let result = shell.run_stages(&mut [stage], &mut records, None);
    result.map_err(io::Error::other)?;
    Ok(Some(match records.pop() {
        Some(record) if record.succeeded => 0,
        Some(record) if record.status == Status::Exit(2) => 2,
        _ => 1,
    }))
}
