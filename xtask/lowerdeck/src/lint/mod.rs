//! Finds the ways in which a test checks less than it seems to.

mod checks;
mod keywords;
mod readers;
mod undeclared;
mod wiring;

use std::borrow::Cow;

use bstr::ByteSlice;
pub(crate) use readers::Readers;

use crate::run::outcome::Annotation;
use crate::script::Script;
use crate::script::ScriptError;
use crate::script::conditional;
use crate::script::directives::line_ending;
use crate::suite::Test;

pub(crate) fn annotations(test: &Test) -> Vec<Annotation> {
    if !test.has_run_lines() {
        return Vec::new();
    }
    let found = test
        .read()
        .and_then(|text| Ok(check(&test.script(&text)?, &text)));
    let annotate = |problem| Annotation::in_test(test, &problem, true);
    Vec::from_iter(
        found
            .unwrap_or_else(|error| vec![error])
            .into_iter()
            .map(annotate),
    )
}

pub(crate) fn check(script: &Script<'_>, text: &[u8]) -> Vec<ScriptError> {
    let conditions = conditions_of_ifs(script);
    let readers = Readers::find(script, &conditions);
    let is_prefix = |word: &str| {
        readers
            .as_ref()
            .is_some_and(|readers| readers.may_enable(word))
    };
    let mut lints = keywords::check(text, is_prefix);
    lints.extend(undeclared::check(script, &conditions));
    if let Some(readers) = readers {
        let found = checks::check(&readers, &with_line_feeds(text));
        lints.extend(readers.miswired.into_iter().chain(found));
    }
    lints.sort_by_key(|lint| lint.line);
    // One typo can break several rules.
    lints.dedup_by_key(|lint| lint.line);
    lints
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
    for step in script
        .directives
        .steps
        .iter()
        .filter(|step| step.text.contains("%if "))
    {
        // Reading the script reports a malformed one, where it counts.
        _ = conditional::resolve(&step.text.replace("%%", ""), &mut |condition| {
            conditions.push((step.line, condition.to_owned()));
            Ok(true)
        });
    }
    conditions
}
