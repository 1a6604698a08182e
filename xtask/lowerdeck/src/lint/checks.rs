//! Check lines that no FileCheck obeys: mistyped ones, and those under an idle prefix.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;
use lowerdeck_filecheck::lint::{self, Directive};

use super::readers::{Prefixes, Readers};
use crate::script::directives::ScriptError;
use crate::text::closest;

/// A prefix that holds one of these is switched off on purpose.
const PARKED: [&str; 4] = ["TODO", "FIXME", "DISABLED", "COM-"];
/// With any digits after them, these start a remark or a RUN line that is switched off.
const REMARKS: [&str; 14] = [
    "PR", "GH", "CVE", "ISSUE", "SEE", "REF", "SOURCE", "EXAMPLE", "STEP", "CASE", "LICENSE",
    "XUN", "RUNX", "NOTES",
];

pub(super) fn check(readers: &Readers, text: &[u8]) -> Vec<ScriptError> {
    let mut lints = Vec::new();
    let found = readers.own.scan(text);
    lints.extend(
        found
            .suspects
            .iter()
            .map(|suspect| ScriptError::at(suspect.line, suspect.to_string())),
    );
    lints.extend(idle_prefixes(readers, &found.directives, text));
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
        let or = |names: &'_ BTreeSet<String>, default: &[&str]| match names.len() {
            0 => default.iter().map(|&name| name.to_owned()).collect(),
            _ => Vec::from_iter(names.iter().cloned()),
        };
        let mut found = lint::scan(
            text,
            &or(&self.checks, &[]),
            &or(&self.comments, &["COM", "RUN"]),
        );
        // `xCHECK:` is the customary way to switch a line off.
        found
            .suspects
            .retain(|suspect| suspect.found.strip_prefix(['x', 'X']) != Some(&suspect.suggestion));
        found
    }
}

fn idle_prefixes(readers: &Readers, directives: &[Directive], text: &[u8]) -> Vec<ScriptError> {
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
    if by_prefix.is_empty() {
        return Vec::new();
    }
    let lines: Vec<_> = text.lines().collect();
    by_prefix
        .into_iter()
        .filter(|(_, group)| {
            group
                .iter()
                .any(|directive| is_check(directive, lines[directive.line - 1]))
        })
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

/// Whether `directive`, which stands on `line`, was meant as one.
fn is_check(directive: &Directive, line: &[u8]) -> bool {
    let (before, rest) = line.split_at(directive.column - 1);
    let (_, after_colon) = rest.split_once_str(":").unwrap_or_default();
    let stem = directive
        .prefix
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
    let is_in_string = before.split_str("\"").count() % 2 == 0;
    // As in `[[#ID:]]` and `TL;DR:`, where no comment starts.
    let is_in_word = before.ends_with(b"[[#")
        || matches!(before, [.., letter, b';' | b'#'] if letter.is_ascii_alphanumeric());
    let is_remark = REMARKS.contains(&stem) || is_prose(after_colon);
    !is_in_string
        && !is_in_word
        && (!directive.suffix.is_empty() || directive.prefix.contains("CHECK") || !is_remark)
}

/// Whether the text after `WORD:` reads as a remark, and not as a pattern.
fn is_prose(text: &[u8]) -> bool {
    let words = text.fields().count();
    let has_code = text.find_byteset(b"%@={}[]!").is_some();
    words == 0
        || text.contains_str("://")
        || !has_code && (words >= 4 || text.trim_ascii_end().ends_with(b"."))
}
