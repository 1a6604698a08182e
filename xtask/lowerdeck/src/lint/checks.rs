//! Check lines that no FileCheck obeys: mistyped ones, and those under an idle prefix.

use std::collections::{BTreeMap, BTreeSet};

use lowerdeck_filecheck::lint::{self, Directive};

use super::readers::{Prefixes, Readers};
use crate::script::ScriptError;
use crate::text::closest;

/// A prefix that holds one of these is switched off on purpose.
const PARKED: [&str; 4] = ["TODO", "FIXME", "DISABLED", "COM-"];

pub(super) fn check(readers: &Readers, text: &[u8]) -> Vec<ScriptError> {
    let mut lints = Vec::new();
    let found = readers.own.scan(text);
    lints.extend(
        found
            .suspects
            .iter()
            .map(|suspect| ScriptError::at(suspect.line, suspect.to_string())),
    );
    lints.extend(idle_prefixes(readers, &found.directives));
    // Other tests may share such a file, so its idle prefixes are no fault.
    for (path, (line, prefixes)) in &readers.others {
        let suspects = std::fs::read(path)
            .map(|text| prefixes.scan(&text).suspects)
            .unwrap_or_default();
        lints.extend(suspects.iter().map(|suspect| {
            ScriptError::at(
                *line,
                format!("{}:{}: {suspect}", path.display(), suspect.line),
            )
        }));
    }
    lints
}

impl Prefixes {
    fn scan(&self, text: &[u8]) -> lint::Scan {
        let (checks, comments) = (Vec::from_iter(&self.checks), Vec::from_iter(&self.comments));
        let mut found = if comments.is_empty() {
            lint::scan(text, &checks, &["COM", "RUN"])
        } else {
            lint::scan(text, &checks, &comments)
        };
        // `xCHECK:` is the customary way to switch a line off.
        found
            .suspects
            .retain(|suspect| suspect.found.strip_prefix(['x', 'X']) != Some(&suspect.suggestion));
        found
    }
}

fn idle_prefixes(readers: &Readers, directives: &[Directive]) -> Vec<ScriptError> {
    let is_idle = |directive: &&Directive| {
        !directive.active
            && !PARKED.iter().any(|mark| directive.prefix.contains(mark))
            && !readers.may_enable(&directive.prefix)
    };
    let mut by_prefix = BTreeMap::<_, Vec<_>>::new();
    for directive in directives.iter().filter(is_idle) {
        by_prefix
            .entry(directive.prefix.as_str())
            .or_default()
            .push(directive);
    }
    by_prefix
        .into_iter()
        .map(|(prefix, group)| {
            ScriptError::at(
                group[0].line,
                idle_message(prefix, group.len(), &readers.own.checks),
            )
        })
        .collect()
}

fn idle_message(prefix: &str, count: usize, enabled: &BTreeSet<String>) -> String {
    let lines = match count {
        1 => "this line checks".into(),
        _ => format!("its {count} lines check"),
    };
    if enabled.is_empty() {
        return format!(
            "no FileCheck reads this file, so the prefix `{prefix}` is idle and {lines} nothing"
        );
    }
    let advice = closest(prefix, enabled.iter().map(String::as_str))
        .map(|enabled| format!("; did you mean `{enabled}`?"))
        .unwrap_or_default();
    format!("no RUN line enables the prefix `{prefix}`, so {lines} nothing{advice}")
}
