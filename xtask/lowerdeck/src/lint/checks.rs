//! Check lines that no FileCheck obeys: mistyped ones, and those under an idle prefix.

use std::collections::BTreeSet;

use itertools::Itertools;

use lowerdeck_filecheck::lint::{self, Directive, Mistake, Suspect};

use super::finding::{Finding, Fix, Rule};
use super::readers::{Prefixes, Readers};
use crate::text::closest;

/// A prefix that holds one of these is switched off on purpose.
const DISABLED_MARKS: [&str; 4] = ["TODO", "FIXME", "DISABLED", "COM-"];

pub(super) fn check(readers: &Readers, text: &[u8]) -> Vec<Finding> {
    let found = readers.own.scan(text);
    let mistyped = |suspect: &Suspect| Finding {
        fix: fix(suspect),
        ..Finding::new(Rule::MistypedCheck, suspect.line, suspect)
    };
    let mut findings = Vec::from_iter(found.suspects.iter().map(mistyped));
    findings.extend(idle_prefixes(readers, &found.directives));
    // Other tests may share such a file, so its idle prefixes are no fault.
    for (path, (line, prefixes)) in &readers.others {
        let text = std::fs::read(path).unwrap_or_default();
        for suspect in prefixes.scan(&text).suspects {
            let message = format!("{}:{}: {suspect}", path.display(), suspect.line);
            findings.push(Finding::new(Rule::MistypedCheck, *line, message));
        }
    }
    findings
}

fn fix(suspect: &Suspect) -> Option<Fix> {
    let (old, new) = (suspect.found.clone(), suspect.suggestion.clone());
    let name = new.trim_end_matches(':');
    let is_ambiguous = match suspect.mistake {
        // `CHECK the result` may be a sentence, and `check: the result` too.
        Mistake::MissingColon => old == name && !name.contains('-'),
        Mistake::Case => old == new.to_lowercase() && !name.contains('-'),
        // `CHECK-DAG-SAME:` may mean either suffix, and `CHECK-COUNT:` any number.
        Mistake::Suffix => old.starts_with(&format!("{name}-")) || name.ends_with("<n>"),
        _ => false,
    };
    let column = suspect.column - 1;
    (!is_ambiguous).then_some(Fix { column, old, new })
}

impl Prefixes {
    fn scan(&self, text: &[u8]) -> lint::Scan {
        let (checks, comments) = (Vec::from_iter(&self.checks), Vec::from_iter(&self.comments));
        if comments.is_empty() {
            lint::scan(text, &checks, &["COM", "RUN"])
        } else {
            lint::scan(text, &checks, &comments)
        }
    }
}

fn idle_prefixes(readers: &Readers, directives: &[Directive]) -> Vec<Finding> {
    let is_idle = |directive: &&Directive| {
        !directive.active
            && !DISABLED_MARKS
                .iter()
                .any(|mark| directive.prefix.contains(mark))
            && !readers.may_enable(&directive.prefix)
    };
    let rule = if readers.own.checks.is_empty() {
        Rule::UnreadChecks
    } else {
        Rule::IdlePrefix
    };
    let idle = directives.iter().filter(is_idle);
    let counts = idle.clone().counts_by(|directive| &directive.prefix);
    let finding = |Directive { prefix, line, .. }: &Directive| {
        let message = idle_message(prefix, counts[prefix], &readers.own.checks);
        Finding::new(rule, *line, message)
    };
    idle.unique_by(|it| &it.prefix).map(finding).collect()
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
