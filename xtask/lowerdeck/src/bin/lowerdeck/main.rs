//! The `lowerdeck` program.

mod history;
mod lint;
mod report;
mod select;
mod suite;
mod test;
mod update;
mod watch;

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};

const EXAMPLES: &str = "\
Examples:
  lowerdeck test tests/                  Run every test below a folder
  lowerdeck test tests/ --filter-failed  Run those that failed last time
  lowerdeck update tests/add.ll          Regenerate a test's CHECK lines
  lowerdeck lint tests/                  Find tests that check less than they seem to
  lowerdeck completions zsh              Print completions for a shell";

/// Runs, lints and updates RUN-line test suites, in place of lit and update_test_checks.py.
#[derive(Parser)]
#[command(name = "lowerdeck", version, after_help = EXAMPLES, args_override_self = true)]
enum Command {
    /// Run tests
    Test(Box<test::Args>),
    /// Regenerate CHECK lines
    Update(Box<update::Args>),
    /// Report mistakes that make a test check less than it seems to
    Lint(lint::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// The exit status when the command line or a configuration is wrong, as with lit.
const USAGE_ERROR: u8 = 2;

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
        {
            // What a shell reports for a program that SIGPIPE has ended.
            return ExitCode::from(141);
        }
        report::print_error(&error);
        ExitCode::from(USAGE_ERROR)
    })
}

fn run() -> Result<ExitCode> {
    if let Some(status) = lowerdeck::run_as_tool()? {
        return Ok(status.into());
    }
    match Command::parse_from(arguments()?) {
        Command::Test(args) => test::run(&args),
        Command::Update(args) => update::run(&args),
        Command::Lint(args) => lint::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "lowerdeck", &mut script);
            io::stdout().write_all(&script)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

/// The command line. As with lit, the flags in `LIT_OPTS` come last, and so win.
fn arguments() -> Result<Vec<OsString>> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    if arguments.get(1).is_some_and(|command| command == "test")
        && let Ok(options) = std::env::var("LIT_OPTS")
    {
        let words = shlex::split(&options).context("LIT_OPTS has a quote that is never closed")?;
        let end = arguments
            .iter()
            .position(|argument| argument == "--")
            .unwrap_or(arguments.len());
        arguments.splice(end..end, words.into_iter().map(OsString::from));
    }
    Ok(arguments)
}
