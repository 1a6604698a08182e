//! Runs one test and judges it.

pub(crate) mod annotation;
mod changes;
pub(crate) mod control;
pub(crate) mod execute;
mod in_lit;
pub(crate) mod outcome;
pub(crate) mod paths;
mod permit;
pub(crate) mod render;
pub(crate) mod scheduler;

use std::ops::ControlFlow;
use std::time::Instant;

use crate::lint;
use crate::run::control::{Control, Stop};
use crate::run::outcome::{Outcome, Verdict};
use crate::run::scheduler::Scheduler;
use crate::script::ScriptError;
use crate::script::{Script, Skip};
use crate::shell::Halt;
use crate::suite::Test;

pub(crate) fn alone(test: &Test) -> Outcome {
    let mut outcome = Outcome::new(Verdict::Skipped);
    let started = Scheduler::default().run(std::slice::from_ref(test), as_job, |_, result| {
        outcome = result.unwrap_or_else(Outcome::from);
        ControlFlow::Continue(())
    });
    started.map_or_else(|cause| ScriptError::new(cause).into(), |()| outcome)
}

pub(crate) fn as_job(test: &Test, control: &Control) -> Outcome {
    let start = Instant::now();
    let mut outcome = judge(test, control).unwrap_or_else(Outcome::from);
    outcome.elapsed = start.elapsed();
    outcome
}

fn judge(test: &Test, control: &Control) -> Result<Outcome, ScriptError> {
    let text = test.read()?;
    let script = test.script(&text);
    let lints = Vec::from_iter(script.iter().flat_map(|script| lint::check(script, &text)));
    let mut outcome = match test.config.lit.as_ref().filter(|lit| lit.needs_python()) {
        Some(lit) => in_lit::run(test, lit, control)?,
        None => attempt(&script?, control),
    };
    let is_fatal = !lints.is_empty() && test.config.lint_is_fatal;
    if is_fatal && !outcome.verdict.is_failure() && outcome.verdict != Verdict::Skipped {
        outcome = Outcome::new(Verdict::Fail);
    }
    outcome.is_stale = outcome.fails_own_checks(test) && test.has_generated_checks(&text);
    Ok(Outcome { lints, ..outcome })
}

/// Runs the script until it passes or has no retry left.
fn attempt(script: &Script<'_>, control: &Control) -> Outcome {
    if script.skip.is_some() {
        return Outcome {
            skip: script.skip.clone(),
            ..Outcome::new(Verdict::Unsupported)
        };
    }
    let config = &script.test.config;
    if script.expects_failure && config.options.exclude_xfail {
        return Outcome {
            skip: Some(Skip::ExpectedFailure),
            ..Outcome::new(Verdict::Skipped)
        };
    }
    if config.options.no_execute {
        return Outcome::new(Verdict::Pass);
    }
    let retries = script.directives.retries.or(config.extras.retries);
    let retries = retries.or(config.options.retries).unwrap_or(0);
    let _permit = permit::wait(script.test, script.uses_output_folder(), control);
    let mut failures = 0;
    loop {
        control.start_clock(config.timeout);
        let transcript = script.execute(control, None);
        let verdict = match &transcript.halt {
            None if failures > 0 => Verdict::FlakyPass,
            None if script.expects_failure => Verdict::UnexpectedPass,
            None => Verdict::Pass,
            Some(Halt::Stopped(stop)) => Verdict::from(*stop),
            Some(_) if control.stop() == Some(Stop::Cancelled) => Verdict::Skipped,
            Some(_) if failures < retries => {
                failures += 1;
                continue;
            }
            // XFAIL is about what the commands do, and does not excuse one that never ran.
            Some(Halt::Failed) if script.expects_failure => Verdict::ExpectedFailure,
            Some(halt)
                if script.expects_failure && config.lit.is_some() && halt.is_failure_in_lit() =>
            {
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
