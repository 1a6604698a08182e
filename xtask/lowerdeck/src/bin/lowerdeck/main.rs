//! The `lowerdeck` program.

mod baseline;
mod history;
mod lint;
mod listing;
mod lit_flags;
mod reduce;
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
  lowerdeck reduce tests/crash.ll        Shrink a test that crashes
  lowerdeck completions zsh              Print completions for a shell";

/// Runs, lints and updates RUN-line test suites, in place of lit and update_test_checks.py.
#[derive(Parser)]
#[command(name = "lowerdeck", version, after_help = EXAMPLES, args_override_self = true, propagate_version = true)]
enum Command {
    /// Run tests
    Test(Box<test::Args>),
    /// Regenerate CHECK lines
    Update(Box<update::Args>),
    /// Report mistakes that make a test check less than it seems to
    Lint(lint::Args),
    /// Shrink the IR of a test in which a tool crashes or reports an error
    Reduce(reduce::Args),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

/// The exit status when the command line or a configuration is wrong, as with lit.
const USAGE_ERROR: u8 = 2;

/// The updater makes a string of each line of output, so allocation is much of its time.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        if error.downcast_ref().map(io::Error::kind) == Some(ErrorKind::BrokenPipe) {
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
        Command::Reduce(args) => reduce::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "lowerdeck", &mut script);
            io::stdout().write_all(&script)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

/// The command line. For `test`, as with lit, the flags in `LIT_OPTS` come last and so win, and
/// `@FILE` stands for the lines of that file.
fn arguments() -> Result<Vec<OsString>> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    if arguments.get(1).is_none_or(|command| command != "test") {
        return Ok(arguments);
    }
    let end = arguments.iter().position(|argument| argument == "--");
    let paths = arguments.split_off(end.unwrap_or(arguments.len()));
    let options = shlex::split(&std::env::var("LIT_OPTS").unwrap_or_default());
    let options = options.context("LIT_OPTS has a quote that is never closed")?;
    let mut expanded = Vec::new();
    arguments.extend(options.into_iter().map(OsString::from));
    for argument in arguments {
        let Some(file) = argument.to_str().and_then(|word| word.strip_prefix('@')) else {
            expanded.push(argument);
            continue;
        };
        let text = std::fs::read_to_string(file).with_context(|| format!("cannot read {file}"))?;
        let lines = text.trim_start_matches('\u{feff}').lines();
        expanded.extend(lines.filter(|line| !line.is_empty()).map(OsString::from));
    }
    Ok([expanded, paths].concat())
}
