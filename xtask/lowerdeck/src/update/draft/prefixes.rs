//! Which prefix checks what, when RUN lines share some.
//!
//! With `--check-prefixes=CHECK,A` and `--check-prefixes=CHECK,B`, a function that both runs print
//! alike gets one block, under `CHECK`. Otherwise each run falls back on its next prefix.

use std::cmp::Reverse;

use crate::update::error::{Cause, Error, Result};
use crate::update::formats::Run;

/// Puts the prefixes that more runs share first, as LLVM's scripts expect their users to.
pub(super) fn shared_first<'a>(runs: &[Run<'a>]) -> Vec<Run<'a>> {
    let readers = |prefix: &&str| runs.iter().filter(|run| run.has(prefix)).count();
    let mut sorted = runs.to_vec();
    for run in &mut sorted {
        run.prefixes.sort_by_key(|prefix| Reverse(readers(prefix)));
    }
    sorted
}

/// The first run with `prefix` that does not agree.
pub(crate) fn first_to_differ<'a>(
    runs: &'a [Run<'a>],
    prefix: &str,
    agrees: impl Fn(&'a Run<'a>) -> bool,
) -> Option<&'a Run<'a>> {
    runs.iter().find(|run| run.has(prefix) && !agrees(run))
}

pub(crate) fn conflict(run: &Run<'_>, other: &Run<'_>, prefix: &str, subject: &str) -> Error {
    let (other, prefix, subject) = (other.output.line, prefix.into(), subject.into());
    Cause::Conflict {
        other,
        prefix,
        subject,
    }
    .at(run.output.line)
}

/// For each run that prints the subject, the first of its prefixes on which all runs agree. Each
/// prefix is returned once, with the first run that chose it.
pub(super) fn choose<'a>(
    runs: &'a [Run<'a>],
    subject: &str,
    prints: impl Fn(&Run<'a>) -> bool,
    agree: impl Fn(&Run<'a>, &Run<'a>) -> bool,
) -> Result<Vec<(&'a str, &'a Run<'a>)>> {
    let mut chosen: Vec<(&str, &Run<'_>)> = Vec::new();
    'runs: for run in runs.iter().filter(|run| prints(run)) {
        let mut last_conflict = None;
        for &prefix in &run.prefixes {
            if chosen.iter().any(|(earlier, _)| *earlier == prefix) {
                continue 'runs;
            }
            let Some(other) = first_to_differ(runs, prefix, |other| agree(run, other)) else {
                chosen.push((prefix, run));
                continue 'runs;
            };
            last_conflict = Some((other, prefix));
        }
        if let Some((other, prefix)) = last_conflict {
            return Err(conflict(run, other, prefix, subject));
        }
    }
    Ok(chosen)
}
