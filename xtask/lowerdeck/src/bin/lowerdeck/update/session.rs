//! Writes or shows each test's new text, and tells the user.

use std::collections::HashSet;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use lowerdeck::update::{Change, Flags, Plan, Reach, Reason, is_generated};
use lowerdeck::{Annotation, Control, Keyboard, Scheduler, Test, is_interrupted};

use super::review::{self, Answer};
use crate::report::github;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Mode {
    #[default]
    Write,
    Check,
    Diff,
    Review,
}

/// Acts on each test's plan, tells the user, and keeps count.
#[derive(Default)]
pub(super) struct Session {
    pub mode: Mode,
    pub verbose: bool,
    /// The paths of the tests that the command line names.
    pub named: Arc<HashSet<PathBuf>>,
    pub tally: Tally,
}

#[derive(Default)]
pub(super) struct Tally {
    pub changed: usize,
    current: usize,
    left: usize,
    /// Generated tests that `--check` had to pass over, and that may be stale.
    unknown: usize,
    failed: usize,
}

impl Session {
    pub(super) fn has_failed(&self) -> bool {
        self.tally.failed > 0 || self.found_stale() || is_interrupted()
    }

    fn found_stale(&self) -> bool {
        self.mode == Mode::Check && self.tally.changed > 0
    }

    /// Takes on the tests within `reach`, and those that are named.
    pub(super) fn update(
        &mut self,
        tests: &[Test],
        flags: Flags,
        reach: Reach,
        mut scheduler: Scheduler,
    ) -> io::Result<()> {
        let (mode, named) = (self.mode, self.named.clone());
        let plan = move |test: &Test, control: &Control| {
            // Hand-written checks cannot be stale, so `--check` has no business converting them.
            let converts = mode != Mode::Check && named.contains(test.path());
            test.plan_update_with(&flags, if converts { Reach::All } else { reach }, control)
        };
        let (mut printed, mut to_review) = (Ok(()), Vec::new());
        scheduler.in_order = true;
        scheduler.run(tests, plan, |index, plan| {
            printed = match plan {
                _ if is_interrupted() => return ControlFlow::Break(()),
                Ok(Ok(Plan::Change(change))) if mode == Mode::Review && !change.is_cosmetic() => {
                    to_review.push((&tests[index], change));
                    Ok(())
                }
                Ok(Ok(plan)) => self.act(&tests[index], plan),
                Ok(Err(refusal)) => self.fail(&refusal.headline, &refusal.details),
                Err(abort) => self.fail(&error(&tests[index], abort), ""),
            };
            match printed.is_err() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        })?;
        printed?;
        self.review(to_review)
    }

    fn review(&mut self, changes: Vec<(&Test, Change)>) -> io::Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let keyboard =
            Keyboard::new().ok_or_else(|| io::Error::other("`--review` needs a terminal"))?;
        let (total, mut stale) = (changes.len(), Vec::new());
        let (mut accepts_all, mut has_quit) = (false, is_interrupted());
        for (number, (test, mut change)) in (1..).zip(changes) {
            let answer = if has_quit {
                Answer::Quit
            } else if accepts_all && change.losses().is_empty() {
                warn(change.warnings());
                Answer::Yes
            } else {
                show(&change)?;
                review::ask(&keyboard, number, total)?
            };
            accepts_all |= answer == Answer::All;
            has_quit |= answer == Answer::Quit;
            if matches!(answer, Answer::Yes | Answer::All) {
                change.accept_losses();
                self.write(test, &change)?;
            } else {
                stale.push(test);
            }
        }
        self.tally.left += stale.len();
        stale
            .into_iter()
            .try_for_each(|test| say("still stale", test, ""))
    }

    fn act(&mut self, test: &Test, plan: Plan) -> io::Result<()> {
        match plan {
            Plan::Leave(reason) => return self.leave(test, &reason),
            Plan::Change(change) if self.mode == Mode::Write || !change.is_cosmetic() => {
                return self.offer(test, change);
            }
            Plan::Change(_) => {}
            Plan::Current(warnings) => warn(&warnings),
        }
        self.tally.current += 1;
        if self.verbose {
            say("up to date", test, "")?;
        }
        Ok(())
    }

    fn leave(&mut self, test: &Test, reason: &Reason) -> io::Result<()> {
        let (checks, is_generated) = (self.mode == Mode::Check, is_generated(test));
        match checks && is_generated {
            true => self.tally.unknown += 1,
            false => self.tally.left += 1,
        }
        let is_withheld = is_generated && *reason == Reason::ExpectedFailure;
        if self.verbose || is_withheld || self.named.contains(test.path()) {
            let verdict = if checks { "not checked" } else { "left alone" };
            say(verdict, test, &format!(": {reason}"))?;
        }
        Ok(())
    }

    fn offer(&mut self, test: &Test, change: Change) -> io::Result<()> {
        if self.mode != Mode::Write {
            show(&change)?;
            self.tally.changed += 1;
            return match self.mode {
                Mode::Check => annotate(&error(test, "the generated checks are stale")),
                _ => Ok(()),
            };
        }
        warn(change.warnings());
        warn(change.losses());
        if change.losses().is_empty() {
            return self.write(test, &change);
        }
        let message = "the test would check less than before, so it stays as it is";
        let help = "help: if that is right, name the file to `update`, or use `update --review`";
        self.fail(&error(test, message), help)
    }

    fn write(&mut self, test: &Test, change: &Change) -> io::Result<()> {
        if let Err(cause) = change.write() {
            return self.fail(&error(test, format!("cannot write the file: {cause}")), "");
        }
        self.tally.changed += 1;
        say("updated", test, "")
    }

    fn fail(&mut self, headline: &Annotation, details: &str) -> io::Result<()> {
        self.tally.failed += 1;
        let details = String::from_iter(details.lines().map(|it| format!("  {it}\n")));
        _ = write!(anstream::stderr(), "{}\n{details}", headline.render());
        annotate(headline)
    }

    pub(super) fn summarize(&self, command: &str) -> io::Result<()> {
        let (changed, left) = match self.mode {
            Mode::Check => ("stale", "not generated"),
            Mode::Diff => ("to update", "left alone"),
            Mode::Write | Mode::Review => ("updated", "left alone"),
        };
        let mut stdout = io::stdout().lock();
        if self.found_stale() {
            let advice = "on the same paths to refresh the stale checks";
            writeln!(stdout, "Run `{command} update` {advice}.")?;
        }
        write!(stdout, "{} {changed}", self.tally.changed)?;
        let others = [
            (self.tally.current, "up to date"),
            (self.tally.left, left),
            (self.tally.failed, "failed"),
            (self.tally.unknown, "generated but could not be checked"),
        ];
        for (count, words) in others.into_iter().filter(|&(count, _)| count > 0) {
            write!(stdout, ", {count} {words}")?;
        }
        if is_interrupted() {
            write!(stdout, "; interrupted")?;
        }
        writeln!(stdout)
    }
}

fn show(change: &Change) -> io::Result<()> {
    anstream::stdout().write_all(change.diff().as_bytes())?;
    warn(change.warnings());
    warn(change.losses());
    Ok(())
}

fn say(verdict: &str, test: &Test, rest: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{verdict}: {}{rest}", test.short_path())
}

fn warn(warnings: &[Annotation]) {
    for warning in warnings {
        _ = writeln!(anstream::stderr(), "{}", warning.render());
    }
}

fn error(test: &Test, message: impl ToString) -> Annotation {
    Annotation {
        path: test.path().to_owned(),
        line: None,
        message: message.to_string(),
        is_error: true,
    }
}

fn annotate(annotation: &Annotation) -> io::Result<()> {
    if github::is_active() {
        let command = github::command(annotation, "lowerdeck update");
        writeln!(io::stdout(), "{command}")?;
    }
    Ok(())
}
