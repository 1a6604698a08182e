//! Runs FileCheck on new text before anyone writes it.

use lowerdeck_filecheck::{CheckFile, Failure};

use super::error::{Error, Warning};
use super::feed::Feed;
use super::runs::Run;
use super::writer::Written;

const REPORT_LINES: usize = 30;

/// Why new text does not pass. Most are never shown, so the report is made on request.
pub(super) struct Rejection {
    line: usize,
    failure: Failure,
    /// The RUN line only shares a prefix with those that the checks were made from.
    bystander: bool,
}

/// Checks every feed that reads a generated prefix. Failures among the checks that `--function`
/// passed over were there before, and only earn a warning.
pub(super) fn verify(
    written: &Written,
    feeds: &[Feed],
    runs: &[Run<'_>],
) -> Result<Vec<Warning>, Rejection> {
    let mut warnings = Vec::new();
    for feed in feeds {
        let prefixes = feed.prefixes();
        if !runs
            .iter()
            .any(|run| prefixes.iter().any(|prefix| run.has(prefix)))
        {
            continue;
        }
        let checks = CheckFile::named("<updated test>", &written.text, &feed.options);
        let Err(failure) = checks.and_then(|checks| checks.check(&feed.input)) else {
            continue;
        };
        let errors = failure.errors();
        if failure.is_mismatch() && written.all_kept(errors.iter().map(|error| error.line)) {
            let message = "the checks of other functions still fail on this RUN line".to_owned();
            warnings.push(Warning {
                line: Some(feed.line),
                message,
            });
        } else {
            let bystander = !runs.iter().any(|run| run.line == feed.line);
            return Err(Rejection {
                line: feed.line,
                failure,
                bystander,
            });
        }
    }
    Ok(warnings)
}

impl From<Rejection> for Error {
    fn from(
        Rejection {
            line,
            failure,
            bystander,
        }: Rejection,
    ) -> Self {
        let report = failure.to_string();
        let help = if bystander {
            "give this RUN line a prefix of its own, with `--check-prefix`"
        } else if report
            .lines()
            .next()
            .is_some_and(|first| first.contains("-LABEL:"))
        {
            "if the tool reorders functions, use `--include-generated-funcs`"
        } else {
            "fix or remove the failing check if it is hand-written; else see whether FileCheck's \
             flags, a filter or `--function` rule it out"
        };
        let report = report
            .lines()
            .take(REPORT_LINES)
            .collect::<Vec<_>>()
            .join("\n");
        Self::Fails { line, report, help }
    }
}
