//! Features that no configuration knows, and that are therefore never present.

use std::iter::chain;

use super::{Finding, Rule};
use crate::script::Script;
use crate::script::directives::{Directive, Keyword};
use crate::script::features;
use crate::text;

pub(super) fn check(script: &Script<'_>, conditions_of_ifs: &[(usize, String)]) -> Vec<Finding> {
    let config = &script.test.config;
    // Any name in `XFAIL` or `UNSUPPORTED` may be part of another machine's triple.
    let is_feature =
        |it: &&Directive| it.keyword == Keyword::Requires || config.extras.triple.is_none();
    let listed = script.directives.conditions.iter().filter(is_feature);
    let in_ifs = conditions_of_ifs.iter().map(|(line, text)| (*line, text));
    let conditions = listed.map(|it| (it.line, &it.text)).chain(in_ifs);
    let known = || chain(&config.features, &*config.declared_features).map(String::as_str);
    let mut findings = Vec::new();
    for (line, condition) in conditions {
        for name in features::names(condition) {
            if known().any(|known| known == name) || config.lit.is_some() && is_computed(name) {
                continue;
            }
            let advice = match text::closest(name, known()) {
                Some(known) => format!("; did you mean `{known}`?"),
                None if config.lit.is_none() => {
                    "; list it under [features] in lowerdeck.toml".into()
                }
                None => String::new(),
            };
            let message = format!("nothing declares the feature `{name}`{advice}");
            findings.push(Finding::new(Rule::UnknownFeature, line, message));
        }
    }
    findings
}

/// Whether LLVM's configurations build such a name from parts, so that it stands in no file.
fn is_computed(name: &str) -> bool {
    let starts = ["system-", "target-", "host-"];
    name.contains('=')
        || name.ends_with("-registered-target")
        || starts.iter().any(|start| name.starts_with(start))
}
