//! Runs `llvm-reduce` with a function for its test.
//!
//! Its interestingness test must be a program, whose standard streams it closes. So that program is
//! a line of `sh` that writes the candidate's name to descriptor 4, and exits with the status that
//! it reads from descriptor 3. Both are pipes to this process.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::Command;

use super::ReduceError;
use crate::shell::find_program;
use crate::unix::child::{Process, Status};
use crate::{Test, is_interrupted};

const LAUNCHER: &str = r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null"#;
const ASK: &str = r#"echo "$0" >&4 && read status <&3 && exit "$status""#;

/// Offers `is_interesting` smaller and smaller versions of `module`.
pub(super) fn run(
    test: &Test,
    module: &str,
    mut is_interesting: impl FnMut(&str) -> Result<bool, ReduceError>,
) -> Result<(), ReduceError> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let find = |name| find_program(name, &test.config.shell.environment, folder);
    let program = find("llvm-reduce").or_else(|| find("llvm-reduce-22"));
    fs::write(folder.join("test.ll"), module)?;
    let ((names, their_output), (their_input, mut answers)) = (std::io::pipe()?, std::io::pipe()?);
    let (mut process, _group) = Process::start(
        Command::new("/bin/sh")
            .args(["-c", LAUNCHER, "sh"])
            .arg(program.ok_or(ReduceError::NoReducer)?)
            .args(["test.ll", "--test=/bin/sh"])
            .args(["--test-arg=-c", "--test-arg", ASK])
            .current_dir(folder)
            .env("TMPDIR", folder)
            .stdin(their_input)
            .stdout(their_output)
            .stderr(File::create(folder.join("log"))?),
    )?;
    for name in BufReader::new(names).lines() {
        let is_kept = is_interesting(&String::from_utf8_lossy(&fs::read(folder.join(name?))?))?;
        if is_interrupted() {
            return Err(ReduceError::Interrupted);
        }
        writeln!(answers, "{}", u8::from(!is_kept))?;
    }
    if process.wait()? == Status::Exit(0) {
        return Ok(());
    }
    let log = String::from_utf8_lossy(&fs::read(folder.join("log"))?).into_owned();
    // The log has a line for each step before the error.
    let last_step = log.rfind("\n*** ").unwrap_or(0);
    let log = log[last_step..].replace("test.ll", &test.short_path());
    Err(ReduceError::Reducer(log.trim().to_owned()))
}
