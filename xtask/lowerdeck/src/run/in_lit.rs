//! Runs a test in lit's own Python, for a format or a change to lit that only lit can honour.

use std::collections::BTreeMap;

use super::control::{Control, Stop};
use super::execute::test_variables;
use super::outcome::{Outcome, Verdict};
use super::permit;
use crate::script::Skip;
use crate::suite::Test;
use crate::suite::config::LitSettings;

pub(super) fn run(test: &Test, lit: &LitSettings, control: &Control) -> Outcome {
    let _permit = permit::wait(test, true, control);
    control.start_clock(test.config.timeout);
    let temp_dir = control.take_temp_dir();
    let folder = match temp_dir.create() {
        Ok(folder) => folder,
        Err(message) => return Outcome::with_message(Verdict::Unresolved, message),
    };
    let variables =
        test_variables(test, folder).map(|(name, value)| (name, value.display().to_string()));
    let result = lit.handle.run(
        test.relative_path(),
        &BTreeMap::from_iter(variables),
        control,
    );
    control.return_temp_dir(temp_dir);
    let result = match (result, control.stop()) {
        (Ok(result), _) => result,
        (Err(_), Some(Stop::Cancelled)) => return Outcome::new(Verdict::Skipped),
        (Err(_), Some(Stop::TimedOut)) => {
            let message = format!("timed out after {} s", test.config.timeout.as_secs_f64());
            return Outcome::with_message(Verdict::Timeout, message);
        }
        (Err(error), None) => return Outcome::with_message(Verdict::Unresolved, error.to_string()),
    };
    // A format may have codes of its own.
    let verdict = Verdict::ALL
        .into_iter()
        .find(|verdict| verdict.code() == result.code);
    let verdict = verdict.unwrap_or(if result.is_failure {
        Verdict::Fail
    } else {
        Verdict::Pass
    });
    let reason = || {
        result
            .output
            .lines()
            .next()
            .unwrap_or("unsupported")
            .to_owned()
    };
    Outcome {
        skip: verdict.is_skip().then(|| Skip::Lit(reason())),
        lit_output: result.output,
        ..Outcome::new(verdict)
    }
}
