//! `lowerdeck reduce`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;

use crate::report::print_error;
use crate::suite::SuiteArgs;

const EXAMPLES: &str = "\
Examples:
  lowerdeck reduce tests/crash.ll              Write tests/crash.reduced.ll
  lowerdeck reduce tests/crash.ll -o small.ll

The exit status is 1 if the test cannot be reduced, and 2 for any other error.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Write the new test here, in place of any file that exists [default: beside the old one]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    suite: SuiteArgs,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    let tests = args.suite.discover()?;
    let [test] = &tests[..] else {
        bail!("name one test to reduce; this names {}", tests.len());
    };
    let marked = test.path().with_extension("reduced");
    let beside = marked.with_added_extension(test.path().extension().unwrap_or_default());
    let current = std::env::current_dir()?;
    let beside = beside.strip_prefix(current).unwrap_or(&beside);
    ensure!(
        args.output.is_some() || !beside.exists(),
        "{} exists; remove it, or name another file with -o",
        beside.display()
    );
    lowerdeck::catch_interrupts()?;
    let spinner = ProgressBar::new_spinner().with_message("reducing");
    spinner.enable_steady_tick(Duration::from_millis(100));
    let result = lowerdeck::reduce(test, |lines| {
        spinner.set_message(format!("{lines} lines left"))
    });
    spinner.finish_and_clear();
    let reduction = match result.with_context(|| test.short_path()) {
        Ok(reduction) => reduction,
        Err(error) => {
            print_error(&error);
            return Ok(ExitCode::FAILURE);
        }
    };
    let path = args.output.as_deref().unwrap_or(beside);
    lowerdeck::replace_file(path, reduction.text.as_bytes())
        .with_context(|| format!("cannot write {}", path.display()))?;
    let (path, lines) = (path.display(), reduction.text.lines().count());
    let mut stdout = std::io::stdout();
    writeln!(
        stdout,
        "wrote {path}, of {lines} lines, which fails in the same way:"
    )?;
    writeln!(stdout, "  {}", reduction.failure)?;
    Ok(ExitCode::SUCCESS)
}
