//! The `FileCheck` program.

#![allow(non_snake_case, reason = "the program has LLVM's name")]

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, IsTerminal, Stderr, Stdout, Write};
use std::path::Path;
use std::process::ExitCode;

use lowerdeck_filecheck::command::{self, Host, Source};

struct Process {
    stdout: Stdout,
    stderr: Stderr,
}

impl Host for Process {
    fn open(&mut self, path: &Path) -> io::Result<Source<'_>> {
        File::open(path).map(Source::from)
    }

    #[cfg(unix)]
    fn stdin(&mut self) -> io::Result<Source<'_>> {
        // As a file it can tell its size, if it has one.
        let descriptor = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()?;
        Ok(File::from(descriptor).into())
    }

    #[cfg(not(unix))]
    fn stdin(&mut self) -> io::Result<Source<'_>> {
        Ok(Source::from_reader(io::stdin()))
    }

    fn stdout(&mut self) -> &mut dyn Write {
        &mut self.stdout
    }

    fn stderr(&mut self) -> &mut dyn Write {
        &mut self.stderr
    }

    fn filecheck_opts(&self) -> Option<OsString> {
        env::var_os("FILECHECK_OPTS")
    }

    fn color(&self) -> bool {
        self.stderr.is_terminal()
            && env::var_os("TERM").is_some_and(|term| term != "dumb")
            && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    }
}

fn main() -> ExitCode {
    let args: Vec<_> = env::args_os().skip(1).collect();
    let (stdout, stderr) = (io::stdout(), io::stderr());
    let outcome = command::run(&args, &mut Process { stdout, stderr });
    outcome.exit_code.into()
}
