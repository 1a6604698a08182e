//! One side of a benchmark: the commands, and how they are measured.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use anyhow::{Context, ensure};
use wait4::Wait4;

/// A hidden command of xtask. A child's peak memory includes its parent's at the fork, so programs
/// are measured from a fresh, small xtask.
pub(crate) const PEAK_MEMORY_COMMAND: &str = "peak-memory-of";

#[derive(Default)]
pub(super) struct Side {
    /// Programs with their arguments, which run one after the other.
    pub commands: Vec<Vec<OsString>>,
    pub folder: PathBuf,
    pub path: OsString,
    pub exit_code: i32,
    /// The files that the commands change, each with its text before each run.
    pub restore: Vec<(PathBuf, String)>,
    /// The program prints the nanoseconds that count, which leave out its start-up.
    pub times_itself: bool,
}

impl Side {
    pub(super) fn time(&self) -> anyhow::Result<Duration> {
        self.restore()?;
        if self.times_itself {
            let nanoseconds = self.printed_number(&self.commands[0])?;
            return Ok(Duration::from_nanos(nanoseconds));
        }
        let started = Instant::now();
        for words in &self.commands {
            let status = self.command(words).stdout(Stdio::null()).status()?;
            ensure!(
                status.code() == Some(self.exit_code),
                "{words:?} ended with {status}"
            );
        }
        Ok(started.elapsed())
    }

    /// The most bytes that any one process of the first command held.
    pub(super) fn peak_memory(&self) -> anyhow::Result<u64> {
        self.restore()?;
        let wrapper = [env::current_exe()?.into(), PEAK_MEMORY_COMMAND.into()];
        self.printed_number(&[&wrapper, &self.commands[0][..]].concat())
    }

    fn restore(&self) -> io::Result<()> {
        self.restore
            .iter()
            .try_for_each(|(path, text)| fs::write(path, text))
    }

    fn printed_number(&self, words: &[OsString]) -> anyhow::Result<u64> {
        let Output { status, stdout, .. } = self.command(words).output()?;
        ensure!(status.success(), "{words:?} ended with {status}");
        Ok(String::from_utf8(stdout)?.trim().parse()?)
    }

    fn command(&self, words: &[OsString]) -> Command {
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .current_dir(&self.folder)
            .env("PATH", &self.path);
        // Cargo adds its own folders, which every program would search for each library.
        command
            .env_remove("LD_LIBRARY_PATH")
            .stdin(Stdio::null())
            .stderr(Stdio::null());
        command
    }
}

pub(crate) fn print_peak_memory(words: &[OsString]) -> anyhow::Result<()> {
    let (program, args) = words.split_first().context("no command to measure")?;
    let usage = Command::new(program)
        .args(args)
        .stdout(Stdio::null())
        .spawn()?
        .wait4()?;
    Ok(writeln!(io::stdout(), "{}", usage.rusage.maxrss)?)
}
