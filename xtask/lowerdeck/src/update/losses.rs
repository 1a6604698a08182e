//! What a pass leaves unchecked that the user may have expected it to check.

use rustc_hash::FxHashSet;

use super::directive::{Check, Kind};
use super::error::Warning;
use super::layout::{Dropped, Layout};
use super::old::{ATTRIBUTES_COMMENT, Owner};
use super::source::Line;

pub(super) fn warnings(layout: &Layout<'_>) -> Vec<Warning> {
    let mut warnings = lost_checks(layout);
    warnings.extend(layout.rules.dormant.iter().map(|prefix| Warning {
        line: None,
        message: format!("an `%if` switches off the prefix {prefix} here, so it is not updated"),
    }));
    // Otherwise the user has chosen which functions go unchecked.
    if layout.flags.function.is_none() && layout.old.source.flag_changes.is_empty() {
        warnings.extend(unchecked_functions(layout));
    }
    warnings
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
    // A check that was added beside a generated block says something that the block does not.
    let gets_first_block = |name: &str| {
        let mut blocks = old.blocks_of(name);
        layout.generator.has_checked(name)
            && !blocks.any(|block| block.generated && block.prefix == check.prefix)
    };
    let in_block = check.kind == Kind::Label
        || (layout.flags.filters.is_empty() && !is_beyond_a_body(check.pattern));
    !check.kind.is_hand_written() && in_block && function.is_some_and(|name| gets_first_block(name))
}

/// Whether the pattern is for a global or a comment.
fn is_beyond_a_body(pattern: &str) -> bool {
    let starts = [
        "@",
        "!",
        ";",
        "declare",
        "attributes",
        "target",
        ATTRIBUTES_COMMENT,
    ];
    starts.iter().any(|start| pattern.starts_with(start)) || pattern.contains("= !")
}

/// Names the functions that only the output has, which the format does not check unless asked to,
/// and those that only the test has.
fn unchecked_functions(layout: &Layout<'_>) -> Vec<Warning> {
    let defined = layout.functions.iter().map(|name| (&**name, true));
    let printed = layout.generator.printed().map(|name| (name, false));
    let mut seen = FxHashSet::default();
    let unchecked = defined
        .chain(printed)
        .filter(|(name, _)| !layout.generator.has_checked(name) && seen.insert(*name));
    let warning = |(name, is_defined)| Warning {
        line: None,
        message: if is_defined {
            format!("@{name} is not in the output, so it has no checks")
        } else {
            format!("@{name} is new in the output; `--include-generated-funcs` would check it")
        },
    };
    unchecked.map(warning).collect()
}
