//! `lowerdeck lint`.

use std::io::Write;
use std::ops::ControlFlow;
use std::process::ExitCode;

use anyhow::Result;
use lowerdeck::{Control, Outcome, Scheduler, Test};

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
    let lint = |test: &Test, _: &Control| test.lint();
    scheduler.run(&tests, lint, |index, result| {
        let aborted = |abort| Outcome::from(abort).annotations(&tests[index]);
        found.extend(result.unwrap_or_else(aborted));
        ControlFlow::Continue(())
    })?;
    let mut stdout = anstream::stdout().lock();
    for annotation in &found {
        writeln!(stdout, "{}", annotation.render())?;
        if github::is_active() {
            writeln!(stdout, "{}", github::command(annotation, "lowerdeck lint"))?;
        }
    }
    writeln!(stdout, "{} checked, {} to fix", tests.len(), found.len())?;
    Ok(u8::from(!found.is_empty()).into())
}
