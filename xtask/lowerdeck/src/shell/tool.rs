//! Offers LLVM's test tools as programs, to scripts that run in an external shell.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::rc::Rc;

use super::names::UTILITIES;
use super::pipeline::Shell;
use super::record::Status;
use super::redirect::{Streams, Target};
use super::stage::Stage;
use super::state::{ShellSettings, State};
use crate::run::control::Control;
use crate::shell::temp_dir::TempDir;
use crate::syntax::{Command, Word};

/// Runs a command line that starts with one of [`TOOLS`](crate::TOOLS), on this process's own streams, folder
/// and environment, and returns its exit status.
///
/// # Errors
///
/// The command cannot be started.
pub fn run_tool(words: impl IntoIterator<Item = String>) -> io::Result<u8> {
    let mut words = Vec::from_iter(words);
    // The runner sees only this process's stderr, so that is where the diff has to go.
    if words.first().is_some_and(|name| name == "FileCheck") {
        words.insert(1, "--diff".into());
    }
    let words = words
        .into_iter()
        .map(|text| Word { text, glob: None })
        .collect();
    let command = Command {
        words,
        redirects: Vec::new(),
        text: String::new(),
        substitution: None,
    };
    let external = UTILITIES.map(String::from).into();
    let settings = ShellSettings {
        external,
        follows_lit: true,
        ..ShellSettings::default()
    };
    let state = State::new(std::env::current_dir()?, std::env::vars_os().collect());

    let mut stage = Stage::prepare(&command, true, &state, &settings).map_err(io::Error::other)?;
    let file = |stream: BorrowedFd<'_>| stream.try_clone_to_owned().map(File::from);
    stage.streams = Streams {
        stdin: Some(file(io::stdin().as_fd())?),
        stdout: Target::File(Rc::new(file(io::stdout().as_fd())?), "stdout".into()),
        stderr: Target::File(Rc::new(file(io::stderr().as_fd())?), "stderr".into()),
    };
    let mut shell = Shell {
        state,
        settings: &settings,
        control: &Control::default(),
        temp_dir: &TempDir::new(),
    };
    let mut records = Vec::new();
    shell
        .run_stages(&mut [stage], &mut records, None)
        .map_err(io::Error::other)?;
    Ok(match records.pop() {
        Some(record) if record.succeeded => 0,
        Some(record) if record.status == Status::Exit(2) => 2,
        _ => 1,
    })
}
