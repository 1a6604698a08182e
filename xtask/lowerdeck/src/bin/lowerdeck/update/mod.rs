//! `lowerdeck update`, and the `--update` of `lowerdeck test`.

mod review;
mod session;

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, ensure};
use lowerdeck::update::{Flags, Reach};
use lowerdeck::{Scheduler, Test};

use self::session::{Mode, Session};
use crate::suite::SuiteArgs;

const EXAMPLES: &str = "\
Examples:
  lowerdeck update tests/new.ll            Write a test's checks, in place of any that it has
  lowerdeck update tests/                  Refresh generated tests; leave hand-written ones alone
  lowerdeck update tests/ --check          Fail if any generated checks are stale
  lowerdeck update tests/ --review         Look at each diff before it is written
  lowerdeck update tests/new.ll --check-globals all --filter 'call|ret'

Put paths first: some flags take any number of values.
The exit status is 1 if a test could not be updated or `--check` found one stale, and 2 for any other error.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, disable_version_flag = true)]
pub(crate) struct Args {
    /// Write nothing, print the diff, and fail if generated checks are stale
    #[arg(long, group = "mode")]
    check: bool,
    /// Write nothing, and print the diff
    #[arg(long, group = "mode")]
    diff: bool,
    /// Show each diff, and ask before writing it
    #[arg(long, group = "mode")]
    review: bool,
    /// Also name the tests that are up to date or left alone
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    suite: SuiteArgs,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    ensure!(
        !args.review || io::stdin().is_terminal(),
        "`--review` needs a terminal; `--diff` shows the same"
    );
    let (mode, reach) = match args {
        Args { check: true, .. } => (Mode::Check, Reach::New),
        Args { diff: true, .. } => (Mode::Diff, Reach::New),
        Args { review: true, .. } => (Mode::Review, Reach::Failing),
        _ => (Mode::Write, Reach::New),
    };
    let tests = args.suite.discover()?;
    let real = |path: &Path| path.canonicalize().ok();
    let (paths, _) = args.suite.paths_and_filters();
    let given = HashSet::<_>::from_iter(paths.iter().filter_map(|path| real(path)));
    let is_given = |path: &&Path| real(path).is_some_and(|path| given.contains(&path));
    let named = tests.iter().map(Test::path).filter(is_given);

    lowerdeck::catch_interrupts()?;
    let mut session = Session {
        mode,
        verbose: args.verbose,
        named: Arc::new(named.map(Path::to_owned).collect()),
        ..Session::default()
    };
    session.update(&tests, args.flags.clone(), reach, args.suite.scheduler())?;
    session.summarize(&args.suite.presentation().command)?;
    Ok(u8::from(session.has_failed()).into())
}

/// Updates those of `failing` whose checks are generated, and says whether any changed.
pub(crate) fn refresh(failing: &[Test], scheduler: Scheduler) -> io::Result<bool> {
    let mut session = Session::default();
    session.update(failing, Flags::default(), Reach::Generated, scheduler)?;
    Ok(session.tally.changed > 0)
}
