//! Features that no configuration knows, and that therefore never turn up.

use super::{Finding, Rule};
use crate::script::Script;
use crate::script::directives::Keyword;
use crate::script::features;
use crate::text;

pub(super) fn check(script: &Script<'_>, conditions_of_ifs: &[(usize, String)]) -> Vec<Finding> {
    let config = &script.test.config;
    let listed = script
        .directives
        .conditions
        .iter()
        // Any name may be part of another machine's triple.
        .filter(|item| {
            item.keyword == Keyword::Requires
                || config.lit.as_ref().is_none_or(|lit| lit.triple.is_none())
        })
        .map(|item| (item.line, &item.text));
    let conditions = listed.chain(
        conditions_of_ifs
            .iter()
            .map(|(line, condition)| (*line, condition)),
    );
    let known = || {
        config
            .features
            .iter()
            .chain(&*config.declared_features)
            .map(String::as_str)
    };
    let mut lints = Vec::new();
    for (line, condition) in conditions {
        let names =
            features::evaluate(condition, &config.features).map(|evaluation| evaluation.names);
        for name in names.unwrap_or_default() {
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
            lints.push(Finding::new(
                Rule::UnknownFeature,
                line,
                format!("nothing declares the feature `{name}`{advice}"),
            ));
        }
    }
    lints
}

/// Whether LLVM's configurations build such a name from parts, so that it stands in no file.
fn is_computed(name: &str) -> bool {
    name.contains('=')
        || name.ends_with("-registered-target")
        || ["system-", "target-", "host-"]
            .iter()
            .any(|start| name.starts_with(start))
}
