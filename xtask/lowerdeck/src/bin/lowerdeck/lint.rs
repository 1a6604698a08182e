//! `lowerdeck lint`.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use lowerdeck::{Control, Finding, Rule, Scheduler, Test};

use crate::baseline::Baseline;
use crate::report::github;
use crate::suite::SuiteArgs;

const EXAMPLES: &str = "\
Examples:
  lowerdeck lint tests/
  lowerdeck lint tests/ --fix
  lowerdeck lint tests/ --baseline lint.txt --write-baseline   Accept what is there today
  lowerdeck lint tests/ --baseline lint.txt                    Fail only on what is new

In a test, the comment `lint: allow(RULE)` applies to the line after it.
The exit status is 1 if anything is left to fix, and 2 for any other error.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Mend the mistakes that can mean only one thing
    #[arg(long)]
    fix: bool,
    /// Do not report these rules
    #[arg(long, value_name = "RULES", value_delimiter = ',')]
    allow: Vec<Rule>,
    /// Do not report the findings that this file lists
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Put the findings of these tests into the baseline, and report none
    #[arg(long, requires = "baseline")]
    write_baseline: bool,
    #[command(flatten)]
    suite: SuiteArgs,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let baseline = args.baseline.as_deref();
    let baseline = baseline.map(|file| Baseline::read(file, args.write_baseline));
    let mut baseline = baseline.transpose()?;
    let tests = args.suite.discover()?;
    let mut stdout = anstream::stdout().lock();
    let (mut fixed, mut accepted, mut fixable, mut left) = (0, 0, 0, 0);
    for (test, mut findings) in tests.iter().zip(find(&tests, args.suite.scheduler())?) {
        findings.retain(|finding| !args.allow.contains(&finding.rule));
        let mendable = findings.iter().filter(|it| it.is_fixable()).count();
        if args.fix && mendable > 0 {
            lowerdeck::fix(test, &findings)
                .with_context(|| format!("cannot fix {}", test.short_path()))?;
            writeln!(stdout, "fixed: {}", test.short_path())?;
            fixed += mendable;
            findings = test.findings();
            findings.retain(|finding| !args.allow.contains(&finding.rule));
        }
        if let Some(baseline) = &mut baseline {
            if args.write_baseline {
                baseline.accept(test, &findings);
            }
            let before = findings.len();
            baseline.subtract(test, &mut findings);
            accepted += before - findings.len();
        }
        for finding in findings {
            let annotation = finding.annotation(test);
            writeln!(stdout, "{}", annotation.render())?;
            if github::is_active() {
                writeln!(stdout, "{}", github::command(&annotation, "lowerdeck lint"))?;
            }
            left += 1;
            fixable += usize::from(finding.is_fixable());
        }
    }
    if let Some(baseline) = baseline.filter(|_| args.write_baseline) {
        baseline.write()?;
    }
    write!(stdout, "{} checked, {left} to fix", tests.len())?;
    let counts = [
        (fixable, "of which --fix can mend"),
        (fixed, "fixed"),
        (accepted, "in the baseline"),
    ];
    for (count, words) in counts.into_iter().filter(|&(count, _)| count > 0) {
        write!(stdout, ", {count} {words}")?;
    }
    writeln!(stdout)?;
    Ok(u8::from(left > 0).into())
}

/// The findings of each test, in order.
fn find(tests: &[Test], scheduler: Scheduler) -> Result<Vec<Vec<Finding>>> {
    let scheduler = Scheduler {
        in_order: true,
        kill_orphans: false,
        ..scheduler
    };
    let mut found = Vec::new();
    let lint = |test: &Test, _: &Control| test.findings();
    scheduler.run(tests, lint, |_, result| {
        found.push(result.unwrap_or_else(|abort| vec![abort.into()]));
        ControlFlow::Continue(())
    })?;
    Ok(found)
}
