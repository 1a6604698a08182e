//! What a pass leaves unchecked that the user may have expected it to check.

use rustc_hash::FxHashSet;

use super::directive::{Check, Kind};
use super::error::Warning;
use super::layout::{Dropped, Layout};
use super::old::Owner;
use super::source::Line;

pub(super) fn warnings(layout: &Layout<'_>) -> Vec<Warning> {
    [lost_checks(layout), unchecked_functions(layout)].concat()
}

/// Names each hand-written check that is gone and that no new check stands in for.
fn lost_checks(layout: &Layout<'_>) -> Vec<Warning> {
    let lines = &layout.old.source.lines;
    let lost = layout.dropped.iter().filter_map(|dropped| {
        let line = &lines[dropped.index];
        line.check()
            .filter(|check| !is_replaced(layout, dropped, check))
            .map(|check| (line, check))
    });
    let mut lost: Vec<_> = lost.collect();
    if !lost.is_empty() {
        let new_checks = layout.out.text().lines().filter_map(Check::parse);
        let new_patterns: FxHashSet<_> = new_checks.map(|check| check.pattern).collect();
        lost.retain(|(_, check)| {
            check.kind.is_hand_written() || !new_patterns.contains(check.pattern)
        });
    }
    let warning = |line: &Line<'_>| Warning {
        line: Some(line.number),
        message: format!("removed a hand-written check: {}", line.text.trim_start()),
    };
    lost.into_iter().map(|(line, _)| warning(line)).collect()
}

fn is_replaced(layout: &Layout<'_>, dropped: &Dropped, check: &Check<'_>) -> bool {
    let old = layout.old;
    if old.is_generated(dropped.index) {
        return !check.kind.is_hand_written();
    }
    let function = match old.owners[dropped.index] {
        Owner::Block(block) => Some(&old.blocks[block].function),
        _ => dropped.function.map(|function| &layout.functions[function]),
    };
    let starts = ["@", "!", "declare", "attributes", "target"];
    let of_a_global = check.kind != Kind::Label
        && (starts.iter().any(|it| check.pattern.starts_with(it)) || check.pattern.contains("= !"));
    let covered = !of_a_global && function.is_some_and(|name| layout.generator.has_checked(name));
    !check.kind.is_hand_written() && covered
}

/// Names the functions that only the output has, which the format does not check unless asked to.
fn unchecked_functions(layout: &Layout<'_>) -> Vec<Warning> {
    let mut seen: FxHashSet<&str> = layout.functions.iter().map(|name| &**name).collect();
    let whole_file = layout.flags.function.is_none() && layout.old.source.flag_changes.is_empty();
    let new = layout
        .generator
        .printed()
        .filter(|name| whole_file && seen.insert(name));
    let warning = |name| Warning {
        line: None,
        message: format!(
            "@{name} is new in the output; `--include-generated-funcs` would check it"
        ),
    };
    new.filter(|name| !layout.generator.has_checked(name))
        .map(warning)
        .collect()
}
