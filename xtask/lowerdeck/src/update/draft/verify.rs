//! Runs FileCheck on new text before anyone writes it.

use lowerdeck_filecheck::{CheckFile, Failure};

use super::prefixes::Run;
use super::writer::Written;
use crate::update::collect::output::Feed;
use crate::update::error::{Error, Warning};
use crate::update::existing::check as directive;
use crate::update::formats::llvm_ir::syntax::without_comment;

const REPORT_LINES: usize = 30;

/// Why new text does not pass. Most are never shown, so the report is made on request.
pub(crate) struct Rejection<'a> {
    feed: &'a Feed,
    cause: Cause,
}

enum Cause {
    Fails(Failure),
    /// The RUN line only shares a prefix with those that the checks were made from.
    FailsBystander(Failure),
    /// New text reads as a directive of a hand-written prefix, as `[[ERR:%.*]]` does.
    Intrudes,
}

pub(crate) struct Verifier<'a> {
    /// The text before the update.
    pub original: &'a str,
    pub feeds: &'a [Feed],
    pub runs: &'a [Run<'a>],
}

impl<'a> Verifier<'a> {
    /// Checks every feed that reads a generated prefix. Failures among the checks that `--function`
    /// passed over were there before, and only earn a warning.
    pub(crate) fn verify(&self, written: &Written) -> Result<Vec<Warning>, Rejection<'a>> {
        let mut warnings = Vec::new();
        for feed in self.feeds {
            let reject = |cause| Err(Rejection { feed, cause });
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
                let message = "the checks of other functions still fail on this RUN line";
                warnings.push(Warning::new(Some(feed.line), message));
            } else if self.runs.iter().any(|run| run.line == feed.line) {
                return reject(Cause::Fails(failure));
            } else {
                return reject(Cause::FailsBystander(failure));
            }
        }
        Ok(warnings)
    }

    /// The rejection as an error that says what to change.
    pub(crate) fn explain(&self, Rejection { feed, cause }: Rejection<'_>) -> Error {
        let (report, help) = match cause {
            Cause::Fails(failure) => {
                let report = failure.to_string();
                let help = self.advice(feed, report.lines().next().unwrap_or_default());
                (report, help)
            }
            Cause::FailsBystander(failure) => (
                failure.to_string(),
                "give this RUN line a prefix of its own, with `--check-prefix`",
            ),
            Cause::Intrudes => (
                "some of their text reads as a directive of its prefix".to_owned(),
                "give this RUN line another prefix",
            ),
        };
        let report: Vec<_> = report.lines().take(REPORT_LINES).collect();
        Error::Fails {
            line: feed.line,
            report: report.join("\n"),
            help,
        }
    }

    fn advice(&self, feed: &Feed, headline: &str) -> &'static str {
        let prefixes = feed.prefixes();
        let checks_after_code = |line: &str| {
            let code = without_comment(line);
            !code.is_empty() && directive::any_of(&line[code.len()..], &prefixes)
        };
        if feed.options.match_full_lines || feed.options.strict_whitespace {
            "generated checks do not suit `--match-full-lines` or `--strict-whitespace`; drop them"
        } else if self.original.lines().any(checks_after_code) {
            "a check that shares its line with IR is not replaced; delete it"
        } else if headline.contains("no check strings") {
            "drop the prefix, or give FileCheck `--allow-unused-prefixes`"
        } else if headline.contains("-LABEL:") {
            "if the tool reorders functions, use `--include-generated-funcs`"
        } else {
            "fix or remove the failing check if it is hand-written; else see whether \
             FileCheck's flags, a filter or `--function` rule it out"
        }
    }
}
