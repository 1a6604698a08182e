//! `lowerdeck update`, and the `--update` of `lowerdeck test`.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use lowerdeck::update::{Change, Flags, Plan, Reach, Refusal};
use lowerdeck::{Annotation, Test, printable, short_path};
use rayon::prelude::*;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::report::github;
use crate::strays::Strays;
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

/// Tests are planned this many at a time, so that reports keep their order and memory is bounded.
const BATCH: usize = 128;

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

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Write,
    Check,
    Diff,
    Review,
    /// The reviewer has seen enough.
    Quit,
}

/// Acts on each test's plan, tells the user, and keeps count.
#[derive(Default)]
struct Session {
    mode: Mode,
    verbose: bool,
    changed: usize,
    current: usize,
    left: usize,
    failed: usize,
}

pub(crate) fn run(args: &Args) -> Result<ExitCode> {
    ensure!(
        !args.review || io::stdin().is_terminal(),
        "`--review` needs a terminal; `--diff` shows the same"
    );
    let modes = [
        (args.check, Mode::Check),
        (args.diff, Mode::Diff),
        (args.review, Mode::Review),
    ];
    let mode = modes
        .into_iter()
        .find_map(|(on, mode)| on.then_some(mode))
        .unwrap_or_default();
    let tests = args.suite.discover()?;
    let files = args
        .suite
        .paths_and_filters()
        .0
        .into_iter()
        .filter(|path| path.is_file());
    let named: HashSet<_> = files.filter_map(|path| path.canonicalize().ok()).collect();
    // Hand-written checks cannot be stale, so `--check` has no business converting them.
    let is_named = |test: &Test| {
        !args.check
            && test
                .path()
                .canonicalize()
                .is_ok_and(|path| named.contains(&path))
    };

    lowerdeck::catch_interrupts()?;
    let mut session = Session {
        mode,
        verbose: args.verbose,
        ..Session::default()
    };
    session.update(&tests, &args.flags, |test| {
        if is_named(test) {
            Reach::All
        } else {
            Reach::New
        }
    })?;
    session.summarize(&args.suite.presentation().command)?;
    let is_stale = args.check && session.changed > 0;
    Ok(
        if session.failed > 0 || is_stale || lowerdeck::is_interrupted() {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        },
    )
}

/// Updates those of `failing` whose checks are generated, and says whether any changed.
pub(crate) fn refresh(failing: &[Test]) -> io::Result<bool> {
    let mut session = Session::default();
    session.update(failing, &Flags::default(), |_| Reach::Generated)?;
    Ok(session.changed > 0)
}

impl Session {
    fn update(
        &mut self,
        tests: &[Test],
        flags: &Flags,
        reach: impl Fn(&Test) -> Reach + Sync,
    ) -> io::Result<()> {
        let mut strays = Strays::adopt();
        for batch in tests.chunks(BATCH) {
            let plan = |test: &Test| {
                (!lowerdeck::is_interrupted()).then(|| test.plan_update(flags, reach(test)))
            };
            let plans: Vec<_> = batch.par_iter().map(plan).collect();
            strays.sweep(None, Vec::new);
            for (test, plan) in batch.iter().zip(plans) {
                match plan.filter(|_| self.mode != Mode::Quit && !lowerdeck::is_interrupted()) {
                    Some(plan) => self.act(test, plan, reach(test) == Reach::All)?,
                    None => return Ok(()),
                }
            }
        }
        Ok(())
    }

    fn act(&mut self, test: &Test, plan: Result<Plan, Refusal>, is_named: bool) -> io::Result<()> {
        match plan {
            Err(Refusal { headline, details }) => self.fail(&headline, &details),
            Ok(Plan::Leave(reason)) => {
                self.left += 1;
                if is_named || self.verbose {
                    say("left alone", test, &format!(": {reason}"))
                } else {
                    Ok(())
                }
            }
            Ok(Plan::Change(change)) if self.mode == Mode::Write || !change.is_cosmetic() => {
                self.offer(test, &change)
            }
            Ok(plan) => {
                if let Plan::Current(warnings) = &plan {
                    warn(warnings);
                }
                self.current += 1;
                if self.verbose {
                    say("up to date", test, "")
                } else {
                    Ok(())
                }
            }
        }
    }

    fn offer(&mut self, test: &Test, change: &Change) -> io::Result<()> {
        if self.mode != Mode::Write {
            anstream::stdout().write_all(change.diff().as_bytes())?;
        }
        warn(change.warnings());
        let mode = self.mode;
        match mode {
            Mode::Check | Mode::Diff => {
                self.changed += 1;
                let stale = error(test, "the generated checks are stale".to_owned());
                if self.mode == Mode::Check {
                    annotate(&stale)
                } else {
                    Ok(())
                }
            }
            Mode::Review if !self.ask()? => {
                self.left += 1;
                Ok(())
            }
            _ => match change.write() {
                Ok(()) => {
                    self.changed += 1;
                    say("updated", test, "")
                }
                Err(cause) => {
                    self.fail(&error(test, format!("cannot write the file: {cause}")), "")
                }
            },
        }
    }

    /// Whether the reviewer wants the change just shown.
    fn ask(&mut self) -> io::Result<bool> {
        loop {
            write!(
                io::stderr(),
                "Write this? [y]es, [n]o, [a]ll the rest too, [q]uit: "
            )?;
            let answer = read_answer()?.map(|answer| answer.trim().to_lowercase());
            match answer.as_deref() {
                Some("y" | "yes") => return Ok(true),
                Some("n" | "no") => return Ok(false),
                Some("a" | "all") => self.mode = Mode::Write,
                Some("q" | "quit") | None => self.mode = Mode::Quit,
                Some(_) => continue,
            }
            return Ok(self.mode == Mode::Write);
        }
    }

    fn fail(&mut self, headline: &Annotation, details: &str) -> io::Result<()> {
        self.failed += 1;
        let details: String = details
            .lines()
            .map(|line| format!("  {}\n", printable(line)))
            .collect();
        _ = write!(anstream::stderr(), "{}\n{details}", headline.render());
        annotate(headline)
    }

    fn summarize(&self, command: &str) -> io::Result<()> {
        let changed = match self.mode {
            Mode::Check => "stale",
            Mode::Diff => "to update",
            _ => "updated",
        };
        let others = [
            (self.current, "up to date"),
            (self.left, "left alone"),
            (self.failed, "failed"),
        ];
        let others = others.into_iter().filter(|(count, _)| *count > 0);
        let others: String = others
            .map(|(count, word)| format!(", {count} {word}"))
            .collect();
        let interrupted = if lowerdeck::is_interrupted() {
            "; interrupted"
        } else {
            ""
        };
        let mut stdout = io::stdout();
        writeln!(stdout, "{} {changed}{others}{interrupted}", self.changed)?;
        if self.mode == Mode::Check && self.changed > 0 {
            writeln!(
                stdout,
                "Run `{command} update` on the same paths to refresh the stale checks."
            )?;
        }
        Ok(())
    }
}

/// A line from the terminal, or `None` after Ctrl-D or Ctrl-C.
fn read_answer() -> io::Result<Option<String>> {
    let stdin = io::stdin();
    // Ctrl-C only sets a flag, which a blocking read would never look at.
    let tick = Timespec {
        tv_sec: 0,
        tv_nsec: 100_000_000,
    };
    while matches!(
        poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&tick)),
        Ok(0) | Err(rustix::io::Errno::INTR)
    ) {
        if lowerdeck::is_interrupted() {
            return Ok(None);
        }
    }
    let mut answer = String::new();
    Ok((stdin.read_line(&mut answer)? > 0).then_some(answer))
}

fn say(verdict: &str, test: &Test, rest: &str) -> io::Result<()> {
    let path = short_path(test.path()).display();
    writeln!(
        io::stdout(),
        "{}",
        printable(&format!("{verdict}: {path}{rest}"))
    )
}

fn warn(warnings: &[Annotation]) {
    for warning in warnings {
        _ = writeln!(anstream::stderr(), "{}", warning.render());
    }
}

fn error(test: &Test, message: String) -> Annotation {
    Annotation {
        path: test.path().to_owned(),
        line: None,
        message,
        is_error: true,
    }
}

fn annotate(annotation: &Annotation) -> io::Result<()> {
    if github::is_active() {
        writeln!(
            io::stdout(),
            "{}",
            github::command(annotation, "lowerdeck update")
        )
    } else {
        Ok(())
    }
}
