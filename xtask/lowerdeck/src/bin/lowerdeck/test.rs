//! `lowerdeck test`.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lowerdeck::{Outcome, Scheduler, Test};

use crate::history::History;
use crate::listing::ListingArgs;
use crate::lit_flags::ExecutionArgs;
use crate::report::{Report, ReportArgs};
use crate::select::Selection;
use crate::suite::{SuiteArgs, seconds};

const EXAMPLES: &str = "\
Examples:
  lowerdeck test tests/                    Run every test below a folder
  lowerdeck test tests/add.ll -a           Show each command of one test, and its output
  lowerdeck test tests/ --filter 'load|store' --watch
  lowerdeck test tests/ --num-shards 4 --run-shard 1 --xunit-xml-output results.xml

More flags can stand in the environment variable LIT_OPTS.
The exit status is 0 if no test failed, 1 if one did or the run was interrupted, and 2 for any other error.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, infer_long_args = true)]
pub(crate) struct Args {
    /// Stop after this many failures
    #[arg(long, value_name = "N")]
    max_failures: Option<NonZeroUsize>,
    /// Keep running, and rerun the tests that a change to a file or a program touches
    #[arg(long)]
    watch: bool,
    /// Stop after this long, and skip the tests that are left
    #[arg(long, value_name = "SECONDS", value_parser = positive_seconds)]
    max_time: Option<Duration>,
    /// Exit with 0 even if tests fail
    #[arg(long)]
    ignore_fail: bool,
    /// Do not remember which tests failed or were slow
    #[arg(long)]
    skip_test_time_recording: bool,
    /// Refresh the generated checks of the tests that fail, and run again
    #[arg(long, alias = "update-tests")]
    update: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    pub(crate) suite: SuiteArgs,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    listing: ListingArgs,
    #[command(flatten)]
    execution: ExecutionArgs,
}

fn positive_seconds(text: &str) -> Result<Duration> {
    let time = seconds(text)?;
    ensure!(!time.is_zero(), "no test would run");
    Ok(time)
}

impl Args {
    /// Runs `tests`, again after an update if that is asked for, and returns those that failed.
    pub(crate) fn run_tests(&self, tests: Vec<Test>, history: &mut History) -> Result<Vec<Test>> {
        let failed = run_once(self, tests.clone(), history)?;
        if self.update && crate::update::refresh(&failed, self.suite.scheduler())? {
            return run_once(self, tests, history);
        }
        Ok(failed)
    }

    pub(crate) fn select(&self, history: &mut History) -> Result<Vec<Test>> {
        let tests = self.suite.discover_with(self.execution.options())?;
        self.selection.apply(tests, history)
    }
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let mut history = History::default();
    let tests = args.select(&mut history)?;
    if args.listing.print(&tests)? {
        return Ok(ExitCode::SUCCESS);
    }
    lowerdeck::catch_interrupts()?;
    if args.watch {
        return crate::watch::run(args, tests, &mut history);
    }
    let has_failed = !args.run_tests(tests, &mut history)?.is_empty() && !args.ignore_fail;
    Ok(u8::from(has_failed || lowerdeck::is_interrupted()).into())
}

fn run_once(args: &Args, mut tests: Vec<Test>, history: &mut History) -> Result<Vec<Test>> {
    args.selection.order(&mut tests, history);
    let mut report = Report::new(&args.report, args.suite.presentation(), &tests);
    let (mut failed, mut printed) = (Vec::new(), Ok(()));
    let finished = |index: usize, result: Result<_, _>| {
        let outcome = result.unwrap_or_else(Outcome::from);
        history.record(&tests[index], &outcome);
        if outcome.verdict.is_failure() {
            failed.push(tests[index].clone());
        }
        printed = report.add(index, outcome);
        let max_failures = args.max_failures.map_or(usize::MAX, NonZeroUsize::get);
        if printed.is_err() || failed.len() >= max_failures {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    };
    let scheduler = Scheduler {
        max_time: args.max_time,
        ..args.suite.scheduler()
    };
    let started = scheduler.run(&tests, Test::run_with, finished);
    started.context("cannot start a thread")?;
    if !args.skip_test_time_recording {
        history.save();
    }
    report.finish()?;
    printed?;
    Ok(failed)
}
