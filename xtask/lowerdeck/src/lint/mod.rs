//! Finds the ways in which a test checks less than it seems to.

mod checks;
mod finding;
mod keywords;
mod readers;
mod undeclared;
mod wiring;

use std::borrow::Cow;
use std::io;

use bstr::ByteSlice;
pub use finding::{Finding, Rule};
pub(crate) use readers::Readers;

use crate::run::scheduler::Abort;
use crate::script::directives::{line_ending, numbered_lines};
use crate::script::{Script, ScriptError, conditional};
use crate::suite::Test;
use crate::unix::files::replace_file;

pub(crate) fn findings(test: &Test) -> Vec<Finding> {
    if !test.has_run_lines() {
        return Vec::new();
    }
    match test
        .read()
        .and_then(|text| Ok(check(&test.script(&text)?, &text)))
    {
        Ok(findings) => findings,
        Err(_) if test.config.lint_allow.contains(&Rule::Malformed) => Vec::new(),
        Err(ScriptError { line, message }) => {
            vec![Finding::new(Rule::Malformed, line.unwrap_or(0), message)]
        }
    }
}

impl From<Abort> for Finding {
    fn from(abort: Abort) -> Self {
        Self::new(Rule::Malformed, 0, abort)
    }
}

/// Rewrites the test's file with those of its `findings` mended that [can be](Finding::is_fixable).
///
/// # Errors
///
/// The file cannot be read or replaced, or it has been edited since.
pub fn fix(test: &Test, findings: &[Finding]) -> io::Result<()> {
    let text = std::fs::read(&test.path)?;
    let mut lines = Vec::from_iter(numbered_lines(&text).map(|(_, line)| line.to_vec()));
    let fixes = findings
        .iter()
        .filter_map(|it| it.line.zip(it.fix.as_ref()));
    for (number, fix) in fixes {
        let range = fix.column..fix.column + fix.old.len();
        let is_unchanged =
            |line: &&mut Vec<u8>| line.get(range.clone()) == Some(fix.old.as_bytes());
        let line = lines.get_mut(number - 1).filter(is_unchanged);
        line.ok_or_else(|| io::Error::other("it was edited meanwhile; run lint again"))?
            .splice(range, fix.new.bytes());
    }
    replace_file(&test.path, &lines.join(&line_ending(&text)))
}

pub(crate) fn check(script: &Script<'_>, text: &[u8]) -> Vec<Finding> {
    let conditions = conditions_of_ifs(script);
    let readers = Readers::find(script, &conditions);
    let is_prefix = |word: &str| readers.iter().any(|it| it.may_enable(word));
    let mut findings = keywords::check(text, is_prefix);
    findings.extend(undeclared::check(script, &conditions));
    if let Some(readers) = readers {
        let found = checks::check(&readers, &with_line_feeds(text));
        findings.extend(readers.miswired.into_iter().chain(found));
    }
    if findings.is_empty() {
        return findings;
    }
    findings.sort_by_key(|lint| lint.line);
    // One typo can break several rules. A lost verdict is a mistake of its own, which an allowed
    // finding on its line must not hide.
    findings.dedup_by_key(|lint| (lint.line, lint.rule == Rule::LostVerdict));
    let lines = Vec::from_iter(numbered_lines(text).map(|(_, line)| line));
    findings.retain_mut(|lint| {
        let mut up_to = lines[..lint.line.unwrap_or(0)].iter().rev();
        let source = up_to.next().copied().unwrap_or_default();
        lint.source = source.trim().as_bstr().to_string();
        let is_allowed = up_to.next().is_some_and(|above| allows(above, lint.rule));
        !is_allowed && !script.test.config.lint_allow.contains(&lint.rule)
    });
    findings
}

/// Whether `line` has a `lint: allow(...)` that names `rule`.
fn allows(line: &[u8], rule: Rule) -> bool {
    let (_, rest) = line.split_once_str("lint: allow(").unwrap_or_default();
    let (names, _) = rest.split_once_str(")").unwrap_or_default();
    names
        .split_str(",")
        .any(|name| name.trim() == rule.to_string().as_bytes())
}

/// FileCheck's scanner counts only LF.
fn with_line_feeds(text: &[u8]) -> Cow<'_, [u8]> {
    match line_ending(text) {
        b'\n' => text.into(),
        ending => text.replace([ending], "\n").into(),
    }
}

/// The condition of each `%if`, with its line.
fn conditions_of_ifs(script: &Script<'_>) -> Vec<(usize, String)> {
    let mut conditions = Vec::new();
    let steps = script.directives.steps.iter();
    for step in steps.filter(|step| step.text.contains("%if ")) {
        // A malformed `%if` is reported when the script is expanded.
        _ = conditional::resolve(&step.text.replace("%%", ""), &mut |condition| {
            conditions.push((step.line, condition.to_owned()));
            Ok(true)
        });
    }
    conditions
}
