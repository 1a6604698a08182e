//! Check lines that no FileCheck obeys: mistyped ones, and those under an idle prefix.

use std::collections::{BTreeMap, BTreeSet};

use lowerdeck_filecheck::lint::{self, Directive, Mistake, Suspect};

use super::finding::{Finding, Fix, Rule};
use super::readers::{Prefixes, Readers};
use crate::text::closest;

/// A prefix that holds one of these is switched off on purpose.
const PARKED: [&str; 4] = ["TODO", "FIXME", "DISABLED", "COM-"];

pub(super) fn check(readers: &Readers, text: &[u8]) -> Vec<Finding> {
    let found = readers.own.scan(text);
    let mistyped = |suspect: &Suspect| Finding {
        fix: fix(suspect),
        ..Finding::new(Rule::MistypedCheck, suspect.line, suspect)
    };
    let mut lints = Vec::from_iter(found.suspects.iter().map(mistyped));
    lints.extend(idle_prefixes(readers, &found.directives));
    // Other tests may share such a file, so its idle prefixes are no fault.
    for (path, (line, prefixes)) in &readers.others {
        let suspects = std::fs::read(path)
            .map(|text| prefixes.scan(&text).suspects)
            .unwrap_or_default();
        lints.extend(suspects.iter().map(|suspect| {
            Finding::new(
                Rule::MistypedCheck,
                *line,
                format!("{}:{}: {suspect}", path.display(), suspect.line),
            )
        }));
    }
    lints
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

fn idle_prefixes(readers: &Readers, directives: &[Directive]) -> Vec<Finding> {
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
    let rule = if readers.own.checks.is_empty() {
        Rule::UnreadChecks
    } else {
        Rule::IdlePrefix
    };
    by_prefix
        .into_iter()
        .map(|(prefix, group)| {
            Finding::new(
                rule,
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
