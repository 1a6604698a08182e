//! Runs a test in lit's own Python, for a format or a change to lit that only lit can honour.

use std::collections::BTreeMap;

use super::control::Control;
use super::execute::test_variables;
use super::outcome::{Outcome, Verdict};
use super::permit;
use crate::script::{ScriptError, Skip};
use crate::shell::Halt;
use crate::suite::Test;
use crate::suite::config::LitSettings;
use crate::unix::temp_dir::TempDir;

pub(super) fn run(
    test: &Test,
    lit: &LitSettings,
    control: &Control,
) -> Result<Outcome, ScriptError> {
    let _permit = permit::wait(test, true, control);
    control.start_clock(test.config.timeout);
    let temp_dir = TempDir::new();
    let folder = temp_dir.create().map_err(ScriptError::new)?;
    let variables =
        test_variables(test, folder).map(|(name, value)| (name, value.display().to_string()));
    let result = lit.run(test, &BTreeMap::from_iter(variables), control);
    if let (Err(_), Some(stop)) = (&result, control.stop()) {
        let mut outcome = Outcome::new(stop.into());
        outcome.transcript.halt = Some(Halt::Stopped(stop));
        return Ok(outcome);
    }
    let result = result.map_err(ScriptError::new)?;
    let mut known = Verdict::ALL.into_iter();
    let verdict = match known.find(|verdict| verdict.code() == result.code) {
        Some(verdict) => verdict,
        None if result.code == "EXCLUDED" => Verdict::Skipped,
        // A format may have codes of its own.
        None if result.is_failure => Verdict::Fail,
        None => Verdict::Pass,
    };
    let reason = result.output.lines().next().unwrap_or("unsupported");
    Ok(Outcome {
        skip: verdict.is_skip().then(|| Skip::Lit(reason.to_owned())),
        lit_output: result.output,
        ..Outcome::new(verdict)
    })
}
