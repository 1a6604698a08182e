//! Runs one test and judges it.

pub(crate) mod control;
pub(crate) mod execute;
mod in_lit;
pub(crate) mod outcome;
mod permit;
pub(crate) mod render;
pub(crate) mod scheduler;

use std::ops::ControlFlow;
use std::time::Instant;

use crate::lint;
use crate::run::control::{Control, Stop};
use crate::run::outcome::{Outcome, Verdict};
use crate::run::scheduler::Scheduler;
use crate::script::Script;
use crate::script::directives::ScriptError;
use crate::shell::record::Halt;
use crate::suite::Test;

impl Test {
    /// Runs the test within its time limit. No process in its process groups outlives the call.
    pub fn run(&self) -> Outcome {
        let mut outcome = Outcome::new(Verdict::Skipped);
        let tests = std::slice::from_ref(self);
        let started = Scheduler::default().run(tests, Self::run_with, |_, result| {
            outcome = result.unwrap_or_else(Outcome::from);
            ControlFlow::Continue(())
        });
        match started {
            Ok(()) => outcome,
            Err(cause) => Outcome::with_message(Verdict::Unresolved, cause.to_string()),
        }
    }

    /// Runs the test on this thread, as a job of a [`Scheduler`].
    pub fn run_with(&self, control: &Control) -> Outcome {
        let start = Instant::now();
        let outcome = self.judge(control).unwrap_or_else(|error| Outcome {
            error: Some(error),
            ..Outcome::new(Verdict::Unresolved)
        });
        Outcome {
            elapsed: start.elapsed(),
            ..outcome
        }
    }

    fn judge(&self, control: &Control) -> Result<Outcome, ScriptError> {
        let text = self.read()?;
        if let Some(lit) = self.config.lit.as_ref().filter(|lit| lit.needs_python()) {
            let lints = self.script(&text).map(|script| lint::check(&script, &text));
            let lints = lints.unwrap_or_default();
            return Ok(Outcome {
                lints,
                ..in_lit::run(self, lit, control)
            });
        }
        let script = self.script_in(&text, control.take_temp_dir())?;
        let lints = lint::check(&script, &text);
        let mut outcome = match script.skip.clone() {
            Some(skip) => Outcome {
                skip: Some(skip),
                ..Outcome::new(Verdict::Unsupported)
            },
            None => attempt(&script, control),
        };
        if !lints.is_empty()
            && self.config.lint_is_fatal
            && !outcome.verdict.is_failure()
            && outcome.verdict != Verdict::Skipped
        {
            outcome = Outcome::new(Verdict::Fail);
        }
        control.return_temp_dir(script.temp_dir);
        let is_stale = outcome.fails_own_checks(self) && self.has_generated_checks(&text);
        Ok(Outcome {
            lints,
            is_stale,
            ..outcome
        })
    }
}

/// Runs the script until it passes or has no retry left.
fn attempt(script: &Script<'_>, control: &Control) -> Outcome {
    let config = &script.test.config;
    let retries = script
        .directives
        .retries
        .or(config.lit.as_ref().map(|lit| lit.retries))
        .unwrap_or(0);
    let _permit = permit::wait(script.test, script.uses_output_folder(), control);
    let mut failures = 0;
    loop {
        control.start_clock(config.timeout);
        let transcript = script.execute(control, None);
        let verdict = match transcript.halt {
            None if failures > 0 => Verdict::FlakyPass,
            None if script.expects_failure => Verdict::UnexpectedPass,
            None => Verdict::Pass,
            Some(Halt::Stopped(Stop::TimedOut)) => Verdict::Timeout,
            Some(Halt::Stopped(Stop::Cancelled)) => Verdict::Skipped,
            Some(_) if control.stop() == Some(Stop::Cancelled) => Verdict::Skipped,
            Some(_) if failures < retries => {
                failures += 1;
                continue;
            }
            // XFAIL is about what the commands do, and does not excuse one that never ran.
            Some(Halt::Failed) if script.expects_failure => Verdict::ExpectedFailure,
            Some(Halt::BadCommand(_)) if script.expects_failure && config.shell.follows_lit => {
                Verdict::ExpectedFailure
            }
            Some(_) => Verdict::Fail,
        };
        // In a lit suite, `%t` is elsewhere and always stays.
        let kept_folder = (verdict.is_failure() && config.lit.is_none())
            .then(|| script.temp_dir.keep().map(Into::into))
            .flatten();
        let error = (verdict == Verdict::UnexpectedPass)
            .then(|| ScriptError::new("the test passes, but XFAIL says that it fails"));
        return Outcome {
            error,
            transcript,
            kept_folder,
            ..Outcome::new(verdict)
        };
    }
}
