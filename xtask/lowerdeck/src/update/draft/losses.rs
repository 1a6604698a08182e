//! What a pass leaves unchecked that the user may have expected it to check.

use rustc_hash::FxHashSet;

use super::layout::{Dropped, Layout};
use super::prefixes::Run;
use crate::update::error::{Severity, Warning};
use crate::update::existing::check::{Check, Kind};
use crate::update::existing::source::ANY_TEXT;
use crate::update::existing::{ATTRIBUTES_COMMENT, Owner};

pub(crate) fn warnings(layout: &Layout<'_>, runs: &[Run<'_>]) -> Vec<Warning> {
    let mut warnings = lost_checks(layout);
    let lost = lost_functions(layout, runs);
    warnings.extend(layout.rules.dormant.iter().map(|prefix| {
        let message =
            format!("an `%if` switches off the prefix {prefix} here, so it is not updated");
        Warning::new(None, message)
    }));
    // Otherwise the user has chosen which functions go unchecked.
    if layout.flags.function.is_none() && layout.old.source.flag_changes.is_empty() {
        warnings.extend(unchecked_functions(layout, &lost));
    }
    warnings.extend(lost.into_iter().map(|(name, line)| Warning {
        line: Some(line),
        message: format!("@{name} is not in the output of this RUN line, so its checks go"),
        severity: Severity::Loss,
    }));
    warnings
}

/// Each function whose generated checks go because a run no longer prints it, with the RUN line.
fn lost_functions<'a>(layout: &'a Layout<'_>, runs: &[Run<'_>]) -> Vec<(&'a str, usize)> {
    let mut lost = Vec::new();
    for dropped in &layout.dropped {
        let Owner::Block(block) = layout.old.owners[dropped.index] else {
            continue;
        };
        let block = &layout.old.blocks[block];
        // The block of a function that the user has renamed or copied goes by its new name.
        let name = dropped
            .function
            .map_or(&block.function, |it| &layout.functions[it]);
        let lacks_it =
            |run: &&Run<'_>| run.has(block.prefix) && layout.generator.is_missing(name, run);
        if let Some(run) = runs.iter().find(lacks_it).filter(|_| block.generated) {
            lost.push((&**name, run.line));
        }
    }
    lost.dedup();
    lost
}

/// Names each hand-written check that is gone.
fn lost_checks(layout: &Layout<'_>) -> Vec<Warning> {
    let lines = &layout.old.source.lines;
    let lost = layout.dropped.iter().filter_map(|dropped| {
        let check = lines[dropped.index].check()?;
        (!is_generated(layout, dropped, check)).then_some((dropped, check))
    });
    let lost: Vec<_> = lost.collect();
    if lost.is_empty() {
        return Vec::new();
    }
    let new_checks = layout.out.text().lines().filter_map(Check::parse);
    let new_patterns: FxHashSet<_> = new_checks.map(|check| check.pattern).collect();
    let warning = |(dropped, check): (&Dropped, &Check<'_>)| {
        let line = &lines[dropped.index];
        let is_covered = !check.kind.is_hand_written()
            && (new_patterns.contains(check.pattern) || is_replaced(layout, dropped, check));
        Warning {
            line: Some(line.number),
            message: format!("this hand-written check goes: {}", line.text.trim_start()),
            severity: if is_covered {
                Severity::Conversion
            } else {
                Severity::Loss
            },
        }
    };
    lost.into_iter().map(warning).collect()
}

/// Whether the updater wrote the check, and no person put it among generated ones.
fn is_generated(layout: &Layout<'_>, dropped: &Dropped, check: &Check<'_>) -> bool {
    let has_form = match check.kind {
        Kind::Plain => {
            check.padded
                || check.pattern.starts_with(ATTRIBUTES_COMMENT)
                || layout.old.owners[dropped.index] == Owner::Globals
        }
        kind => !kind.is_hand_written() || check.pattern == ANY_TEXT,
    };
    has_form && layout.old.is_generated(dropped.index)
}

fn is_replaced(layout: &Layout<'_>, dropped: &Dropped, check: &Check<'_>) -> bool {
    let old = layout.old;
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
    in_block && function.is_some_and(|name| gets_first_block(name))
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
fn unchecked_functions(layout: &Layout<'_>, lost: &[(&str, usize)]) -> Vec<Warning> {
    let defined = layout.functions.iter().map(|name| (&**name, true));
    let printed = layout.generator.printed().map(|name| (name, false));
    let mut seen: FxHashSet<_> = lost.iter().map(|(name, _)| *name).collect();
    let unchecked = defined
        .chain(printed)
        .filter(|(name, _)| !layout.generator.has_checked(name) && seen.insert(*name));
    let warning = |(name, is_defined)| {
        let message = if is_defined {
            format!("@{name} is not in the output, so it has no checks")
        } else {
            format!("@{name} is new in the output; `--include-generated-funcs` would check it")
        };
        Warning::new(None, message)
    };
    unchecked.map(warning).collect()
}
