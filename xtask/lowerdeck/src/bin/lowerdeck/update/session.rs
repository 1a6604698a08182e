//! Writes or shows each test's new text, and tells the user.

use std::collections::HashSet;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use lowerdeck::update::{Change, Flags, Plan, Reach, Reason, Refusal, would_refresh};
use lowerdeck::{Annotation, Control, Scheduler, Test, printable, short_path};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::report::github;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Mode {
    #[default]
    Write,
    Check,
    Diff,
    Review,
    /// The reviewer wants to be asked only about changes that check less.
    ReviewLosses,
    /// The reviewer has seen enough.
    Quit,
}

/// Acts on each test's plan, tells the user, and keeps count.
#[derive(Default)]
pub(super) struct Session {
    mode: Mode,
    verbose: bool,
    /// The real paths of the files on the command line.
    named: HashSet<PathBuf>,
    changed: usize,
    current: usize,
    left: usize,
    /// Those of `left` whose checks are generated, and so may be stale.
    unknown: usize,
    failed: usize,
}

impl Session {
    pub(super) fn new(mode: Mode, verbose: bool, named: HashSet<PathBuf>) -> Self {
        Self {
            mode,
            verbose,
            named,
            ..Self::default()
        }
    }

    pub(super) fn has_changed(&self) -> bool {
        self.changed > 0
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failed > 0 || self.found_stale() || lowerdeck::is_interrupted()
    }

    fn found_stale(&self) -> bool {
        self.mode == Mode::Check && self.has_changed()
    }

    fn is_named(&self, test: &Test) -> bool {
        let real = test.path().canonicalize();
        real.is_ok_and(|path| self.named.contains(&path))
    }

    /// Takes on the tests within `reach`, and those that are named.
    pub(super) fn update(
        &mut self,
        tests: &[Test],
        flags: &Flags,
        reach: Reach,
        scheduler: Scheduler,
    ) -> io::Result<()> {
        // Hand-written checks cannot be stale, so `--check` has no business converting them.
        let converts = |test: &&Test| self.mode != Mode::Check && self.is_named(test);
        let converted: HashSet<_> = tests
            .iter()
            .filter(converts)
            .map(|test| test.path().to_owned())
            .collect();
        let flags = flags.clone();
        let reviews = self.mode == Mode::Review;
        let plan = move |test: &Test, control: &Control| {
            let reach = if converted.contains(test.path()) {
                Reach::All
            } else {
                reach
            };
            let reach = if reviews && reach == Reach::New {
                Reach::Failing
            } else {
                reach
            };
            test.plan_update_with(&flags, reach, control)
        };
        let mut printed = Ok(());
        let scheduler = Scheduler {
            in_order: true,
            ..scheduler
        };
        scheduler.run(tests, plan, |index, plan| {
            if lowerdeck::is_interrupted() {
                return ControlFlow::Break(());
            }
            printed = match plan {
                Ok(plan) => self.act(&tests[index], plan),
                Err(abort) => self.fail(&error(&tests[index], abort.to_string()), ""),
            };
            if printed.is_err() || self.mode == Mode::Quit {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        printed
    }

    fn act(&mut self, test: &Test, plan: Result<Plan, Refusal>) -> io::Result<()> {
        match plan {
            Err(Refusal { headline, details }) => self.fail(&headline, &details),
            Ok(Plan::Leave(reason)) => {
                self.left += 1;
                let is_generated = matches!(reason, Reason::OtherScript(_)) || would_refresh(test);
                self.unknown += usize::from(is_generated);
                let is_withheld = is_generated && reason == Reason::ExpectedFailure;
                if self.verbose || is_withheld || self.is_named(test) {
                    say(self.word_for_left(), test, &format!(": {reason}"))
                } else {
                    Ok(())
                }
            }
            Ok(Plan::Change(change)) if self.mode == Mode::Write || !change.is_cosmetic() => {
                self.offer(test, change)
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

    fn offer(&mut self, test: &Test, mut change: Change) -> io::Result<()> {
        let is_lossless = change.losses().is_empty();
        let mode = match self.mode {
            Mode::ReviewLosses if is_lossless => Mode::Write,
            Mode::ReviewLosses => Mode::Review,
            mode => mode,
        };
        if mode != Mode::Write {
            anstream::stdout().write_all(change.diff().as_bytes())?;
        }
        warn(change.warnings());
        warn(change.losses());
        if mode == Mode::Review {
            change.accept_losses();
        }
        match mode {
            Mode::Write if !is_lossless => self.fail(
                &error(
                    test,
                    "the test would check less than before, so it stays as it is".to_owned(),
                ),
                "help: if that is right, name the file to `update`, or use `update --review`",
            ),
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
                Some("a" | "all") => self.mode = Mode::ReviewLosses,
                Some("q" | "quit") | None => self.mode = Mode::Quit,
                Some(_) => continue,
            }
            return Ok(self.mode != Mode::Quit);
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

    /// Under `--check`, a test that is passed over must not read as one that is up to date.
    fn word_for_left(&self) -> &'static str {
        if self.mode == Mode::Check {
            "not checked"
        } else {
            "left alone"
        }
    }

    pub(super) fn summarize(&self, command: &str) -> io::Result<()> {
        let changed = match self.mode {
            Mode::Check => "stale",
            Mode::Diff => "to update",
            _ => "updated",
        };
        let checks = self.mode == Mode::Check;
        let unknown = if checks { self.unknown } else { 0 };
        let others = [
            (self.current, "up to date"),
            (
                self.left - unknown,
                if checks {
                    "not generated"
                } else {
                    "left alone"
                },
            ),
            (self.failed, "failed"),
            (unknown, "generated but could not be checked"),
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
        if self.found_stale() {
            writeln!(
                stdout,
                "Run `{command} update` on the same paths to refresh the stale checks."
            )?;
        }
        writeln!(stdout, "{} {changed}{others}{interrupted}", self.changed)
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
