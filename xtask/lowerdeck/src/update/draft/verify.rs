//! Runs FileCheck on new text before anyone writes it.

use std::ptr;

use itertools::Itertools;
use lowerdeck_filecheck::{CheckFile, Failure, directive};

use super::context::Context;
use super::writer::Written;
use crate::update::collect::Output;
use crate::update::error::{Cause, Error, Severity, Warning};
use crate::update::formats::llvm_ir::syntax::without_comment;

const REPORT_LINES: usize = 30;

/// Why new text does not pass. Most are never shown, so the report is made on request.
pub(super) struct Rejection<'a> {
    output: &'a Output,
    /// `None` if new text reads as a directive of a hand-written prefix, as `[[ERR:%.*]]` does.
    failure: Option<Failure>,
}

/// Checks every output that is read under a generated prefix. Failures among the checks that
/// `--function` left out were there before, and only earn a warning.
pub(super) fn verify<'a>(
    new: &Written,
    old: &str,
    context: &Context<'a>,
) -> Result<Vec<Warning>, Rejection<'a>> {
    let mut warnings = Vec::new();
    for output in &context.collected.outputs {
        let reject = |failure| Err(Rejection { output, failure });
        if !context.generates_for(output) {
            // Hand-written checks may use `@LINE`, which no longer fits the output of the old text.
            // So only make sure that they gain no directive.
            let count = |text| directive::count(text, &output.prefixes());
            if count(&new.text) > count(old) {
                return reject(None);
            }
            continue;
        }
        let checks = CheckFile::named("<updated test>", &new.text, &output.options);
        let Err(failure) = checks.and_then(|checks| checks.check(&output.bytes)) else {
            continue;
        };
        if !failure.is_mismatch() || !new.all_kept(failure.errors().iter().map(|it| it.line)) {
            return reject(Some(failure));
        }
        let message = "the checks of other functions still fail on this RUN line";
        warnings.push(Severity::Remark.at(output.line, message));
    }
    Ok(warnings)
}

impl Rejection<'_> {
    /// An error that says what to change in the `old` text.
    pub(super) fn explain(self, old: &str, context: &Context<'_>) -> Error {
        let Self { output, failure } = self;
        let Some(failure) = failure.map(|failure| failure.to_string()) else {
            let report = "some of their text reads as a directive of its prefix".to_owned();
            let help = "give this RUN line another prefix";
            return Cause::Fails { report, help }.at(output.line);
        };
        let report = failure.lines().take(REPORT_LINES).join("\n");
        let headline = report.lines().next().unwrap_or_default();
        let checks_after_code = |line: &str| {
            let code = without_comment(line);
            !code.is_empty() && directive::count(&line[code.len()..], &output.prefixes()) > 0
        };
        let is_generated = context.runs.iter().any(|run| ptr::eq(run.output, output));
        let help = if !is_generated {
            "give this RUN line a prefix of its own, with `--check-prefix`"
        } else if output.options.match_full_lines || output.options.strict_whitespace {
            "generated checks do not suit `--match-full-lines` or `--strict-whitespace`; drop them"
        } else if old.lines().any(checks_after_code) {
            "a check that shares its line with IR is not replaced; delete it"
        } else if headline.contains("no check strings") {
            "drop the prefix, or give FileCheck `--allow-unused-prefixes`"
        } else if headline.contains("-LABEL:") {
            "if the tool reorders functions, use `--include-generated-funcs`"
        } else {
            "fix or remove the failing check if it is hand-written; else see whether \
             FileCheck's flags, a filter or `--function` rule it out"
        };
        Cause::Fails { report, help }.at(output.line)
    }
}
