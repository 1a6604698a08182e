//! Runs one test and judges it.

pub(crate) mod control;
pub(crate) mod execute;
pub(crate) mod outcome;
mod permit;
pub(crate) mod render;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use crate::lint;
use crate::run::control::{Control, Stop};
use crate::run::outcome::{Outcome, Verdict};
use crate::script::Script;
use crate::script::directives::ScriptError;
use crate::shell::record::Halt;
use crate::suite::Test;

impl Test {
    /// Runs the test on this thread. No process that it starts in its process groups outlives the call.
    pub fn run(&self) -> Outcome {
        self.run_with(&Control::default())
    }

    /// Like [`Test::run`], for a caller that may stop the test from another thread.
    pub fn run_with(&self, control: &Control) -> Outcome {
        let start = Instant::now();
        let outcome = unless_it_panics(|| self.judge(control)).unwrap_or_else(|error| {
            control.end_processes();
            Outcome {
                error: Some(error),
                ..Outcome::new(Verdict::Unresolved)
            }
        });
        Outcome {
            elapsed: start.elapsed(),
            ..outcome
        }
    }

    fn judge(&self, control: &Control) -> Result<Outcome, ScriptError> {
        control.start_clock(self.config.timeout);
        let text = self.read()?;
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
        Ok(Outcome { lints, ..outcome })
    }
}

/// A fault of the runner or of the built-in FileCheck fails one test, and not the run.
fn unless_it_panics<T>(work: impl FnOnce() -> Result<T, ScriptError>) -> Result<T, ScriptError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        Err(ScriptError::new(format!(
            "lowerdeck panicked: {}",
            message.unwrap_or("no message")
        )))
    })
}

/// Runs the script until it passes or has no retry left.
fn attempt(script: &Script<'_>, control: &Control) -> Outcome {
    let config = &script.test.config;
    let retries = script
        .directives
        .retries
        .or(config.lit.as_ref().map(|lit| lit.retries))
        .unwrap_or(0);
    let _permit = permit::wait(script, control);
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
            Some(_) if script.expects_failure => Verdict::ExpectedFailure,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error() {
        let error = unless_it_panics::<()>(|| panic!("oops")).unwrap_err();
        assert_eq!(error.message, "lowerdeck panicked: oops");
    }
}
