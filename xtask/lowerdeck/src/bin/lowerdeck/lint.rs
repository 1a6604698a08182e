//! `lowerdeck lint`.

use std::io::Write;
use std::ops::ControlFlow;
use std::process::ExitCode;

use anyhow::Result;
use lowerdeck::{Outcome, Scheduler};

use crate::report::github;
use crate::suite::SuiteArgs;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  lowerdeck lint tests/\n  lowerdeck lint tests/new.ll")]
pub(crate) struct Args {
    #[command(flatten)]
    suite: SuiteArgs,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let tests = args.suite.discover()?;
    let scheduler = Scheduler {
        in_order: true,
        kill_orphans: false,
        ..args.suite.scheduler()
    };
    let mut found = Vec::new();
    scheduler.run(
        &tests,
        |test, _| test.lint(),
        |index, result| {
            found.extend(
                result.unwrap_or_else(|abort| Outcome::from(abort).annotations(&tests[index])),
            );
            ControlFlow::Continue(())
        },
    )?;
    let mut stdout = anstream::stdout().lock();
    for annotation in &found {
        writeln!(stdout, "{}", annotation.render())?;
        if github::is_active() {
            writeln!(stdout, "{}", github::command(annotation, "lowerdeck lint"))?;
        }
    }
    writeln!(stdout, "{} checked, {} to fix", tests.len(), found.len())?;
    Ok(if found.is_empty() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
