//! Runs FileCheck on new text before anyone writes it.

use lowerdeck_filecheck::{CheckFile, Failure};

use super::directive;
use super::error::{Error, Warning};
use super::feed::Feed;
use super::runs::Run;
use super::writer::Written;

const REPORT_LINES: usize = 30;

/// Why new text does not pass. Most are never shown, so the report is made on request.
pub(super) struct Rejection {
    line: usize,
    cause: Cause,
}

enum Cause {
    Fails(Failure),
    /// The RUN line only shares a prefix with those that the checks were made from.
    FailsBystander(Failure),
    /// New text reads as a directive of a hand-written prefix, as `[[ERR:%.*]]` does.
    Intrudes,
}

pub(super) struct Verifier<'a> {
    /// The text before the update.
    pub original: &'a str,
    pub feeds: &'a [Feed],
    pub runs: &'a [Run<'a>],
}

impl Verifier<'_> {
    /// Checks every feed that reads a generated prefix. Failures among the checks that `--function`
    /// passed over were there before, and only earn a warning.
    pub(super) fn verify(&self, written: &Written) -> Result<Vec<Warning>, Rejection> {
        let mut warnings = Vec::new();
        for feed in self.feeds {
            let reject = |cause| {
                Err(Rejection {
                    line: feed.line,
                    cause,
                })
            };
            if !feed.reads_any_of(self.runs) {
                // Running these would mislead: they may count lines, as the tool did in the old text.
                let count = |text| directive::find(text, &feed.prefixes()).count();
                if count(&written.text) > count(self.original) {
                    return reject(Cause::Intrudes);
                }
                continue;
            }
            let checks = CheckFile::named("<updated test>", &written.text, &feed.options);
            let Err(failure) = checks.and_then(|checks| checks.check(&feed.input)) else {
                continue;
            };
            if failure.is_mismatch()
                && written.all_kept(failure.errors().iter().map(|error| error.line))
            {
                let message =
                    "the checks of other functions still fail on this RUN line".to_owned();
                warnings.push(Warning {
                    line: Some(feed.line),
                    message,
                });
            } else if self.runs.iter().any(|run| run.line == feed.line) {
                return reject(Cause::Fails(failure));
            } else {
                return reject(Cause::FailsBystander(failure));
            }
        }
        Ok(warnings)
    }
}

impl From<Rejection> for Error {
    fn from(Rejection { line, cause }: Rejection) -> Self {
        let report = match &cause {
            Cause::Fails(failure) | Cause::FailsBystander(failure) => failure.to_string(),
            Cause::Intrudes => "some of their text reads as a directive of its prefix".to_owned(),
        };
        let help = match cause {
            Cause::Intrudes => "give this RUN line another prefix",
            Cause::FailsBystander(_) => {
                "give this RUN line a prefix of its own, with `--check-prefix`"
            }
            Cause::Fails(_)
                if report
                    .lines()
                    .next()
                    .is_some_and(|it| it.contains("-LABEL:")) =>
            {
                "if the tool reorders functions, use `--include-generated-funcs`"
            }
            Cause::Fails(_) => {
                "fix or remove the failing check if it is hand-written; else see whether \
                 FileCheck's flags, a filter or `--function` rule it out"
            }
        };
        let report = report
            .lines()
            .take(REPORT_LINES)
            .collect::<Vec<_>>()
            .join("\n");
        Self::Fails { line, report, help }
    }
}
