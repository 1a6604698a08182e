//! One pass of the updater: from a test's text and its tools' output to new text.

use rustc_hash::FxHashSet;

use super::blocks::Generator;
use super::layout::{Dropped, Layout, Rules, defined_at};
use super::losses;
use super::prefixes::{Run, shared_prefixes_first};
use super::repairs::{Repair, Repairs};
use super::writer::{Writer, Written};
use crate::update::captures::Names;
use crate::update::error::{Error, Warning};
use crate::update::existing::OldChecks;
use crate::update::existing::check::{self as directive, Kind};
use crate::update::existing::source::{ANYTHING, NOTHING, Role, Source, UNUSED_HEADING};
use crate::update::formats::lines::Lister;
use crate::update::options::Flags;
use crate::update::options::note;
use crate::update::text::Whereabouts;

/// Everything that the new text depends on, apart from the old text.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub runs: &'a [Run<'a>],
    /// The prefixes of all the test's FileCheck commands, hand-written ones too.
    pub all_prefixes: &'a [&'a str],
    /// Prefixes that an `%if` switches off here. Other machines need their checks as they are.
    pub dormant: &'a [String],
    pub flags: &'a Flags,
    /// The flags for the note, which may lack a `--function`.
    pub recorded: &'a Flags,
    pub whereabouts: &'a Whereabouts,
    /// The note names this tool and not LLVM's script, and listings are closed at both ends.
    pub ours: bool,
}

pub(crate) struct Draft {
    pub written: Written,
    pub warnings: Vec<Warning>,
    /// Another pass is known to give the same text, and need not be made.
    pub is_final: bool,
}

pub(crate) fn rewrite<'a>(
    old: &'a OldChecks<'a, 'a>,
    inputs: &Inputs<'a>,
    repairs: Repairs,
) -> Result<Draft, Error> {
    let &Inputs {
        flags, whereabouts, ..
    } = inputs;
    let careful = repairs.has(Repair::ShareWithCare);
    let runs = if careful {
        shared_prefixes_first(inputs.runs)
    } else {
        inputs.runs.to_vec()
    };
    let ir_runs: Vec<_> = runs
        .iter()
        .filter(|run| run.module.is_some())
        .cloned()
        .collect();
    if ir_runs.is_empty() && flags.function.is_some() {
        return Err(Error::FunctionOfListing);
    }
    let guarded = if repairs.has(Repair::SeparateNames) {
        inputs.all_prefixes
    } else {
        &[]
    };

    let mut out = Writer::new(old.source.marker, guarded);
    out.comment(&note::write(inputs.recorded, inputs.ours));
    let generator = Generator::new(
        &ir_runs,
        flags,
        repairs,
        old,
        whereabouts,
        names_avoiding(guarded),
    );
    let mut layout = Layout::new(
        old,
        generator,
        out,
        flags.clone(),
        rules(old, &runs, inputs, repairs),
    );
    layout.walk()?;
    let lister = Lister {
        flags,
        repairs,
        old,
        whereabouts,
        closed: inputs.ours,
    };
    let listed = lister.write(
        &runs,
        || names_avoiding(inputs.all_prefixes),
        &mut layout.out,
    )?;

    let mut prefixes: Vec<_> = runs
        .iter()
        .flat_map(|run| run.prefixes.iter().copied())
        .collect();
    require_checks(&layout, flags, &prefixes)?;
    let warnings = losses::warnings(&layout, &runs);
    prefixes.retain(|prefix| !layout.generator.has_used(prefix) && !listed.contains(prefix));
    let dormant = inputs.dormant.iter().map(String::as_str);
    prefixes.extend(dormant.filter(|prefix| old.lists_as_unused(prefix)));
    if !layout.flags.no_generate_body_for_unused_prefixes {
        write_unused(prefixes, inputs.ours, &mut layout.out);
    }
    let is_final = repairs == Repairs::NONE && listed.is_empty() && only_swaps_blocks(&layout);
    Ok(Draft {
        written: layout.out.finish(),
        warnings,
        is_final,
    })
}

/// Whether the format is the same as before, and each line that is gone was generated and has its
/// successor in the same place. The user's lines then meet the same rules again.
fn only_swaps_blocks(layout: &Layout<'_>) -> bool {
    let old = layout.old;
    let same_note =
        old.source.lines.first().map(|line| line.text) == layout.out.text().lines().next();
    let has_successor = |dropped: &Dropped| {
        let function = dropped.function.map(|function| &layout.functions[function]);
        old.is_generated(dropped.index)
            && function.is_none_or(|name| layout.generator.has_checked(name))
    };
    // Of a name that is defined twice, as `split-file` allows, only the first place gets blocks.
    let distinct =
        || layout.functions.iter().collect::<FxHashSet<_>>().len() == layout.functions.len();
    layout.dropped.is_empty()
        || (same_note && distinct() && layout.dropped.iter().all(has_successor))
}

/// FileCheck would read the definition `[[A:` as a directive of the prefix `A`.
fn names_avoiding(prefixes: &[&str]) -> Names {
    let mut names = Names::default();
    for prefix in prefixes {
        let name = names.intern(prefix);
        names.reserve(name);
    }
    names
}

fn rules<'a>(
    old: &OldChecks<'_, '_>,
    runs: &[Run<'a>],
    inputs: &Inputs<'a>,
    repairs: Repairs,
) -> Rules<'a> {
    let prefixes = |ir: bool| {
        let runs = runs.iter().filter(|run| run.module.is_some() == ir);
        runs.flat_map(|run| run.prefixes.iter().copied())
            .collect::<Vec<_>>()
    };
    let (ir_prefixes, mut listing_prefixes) = (prefixes(true), prefixes(false));
    listing_prefixes.retain(|prefix| !ir_prefixes.contains(prefix));
    let lines = &old.source.lines;
    Rules {
        ir_prefixes,
        listing_prefixes,
        converts_listings: !lines
            .iter()
            .any(|line| matches!(line.role, Role::Listing(_))),
        dormant: inputs.dormant,
        at_end: inputs.flags.include_generated_funcs || is_another_language(old.source),
        evicts: repairs.has(Repair::Evict),
    }
}

/// Such a source has no `define` lines to put checks under.
pub(crate) fn is_another_language(source: &Source<'_>) -> bool {
    let lines = &source.lines;
    source.marker != ";" && !(0..lines.len()).any(|index| defined_at(&lines[index..]).is_some())
}

/// Refuses to make a test that passes whatever its tools print.
fn require_checks(layout: &Layout<'_>, flags: &Flags, prefixes: &[&str]) -> Result<(), Error> {
    if let Some(name) = &flags.function {
        let defined = layout.functions.iter().any(|function| function == name);
        if !defined && !layout.generator.has_checked(name) {
            return Err(Error::NoSuchFunction(name.clone()));
        }
    }
    if directive::any_of(layout.out.text(), prefixes) {
        Ok(())
    } else {
        Err(Error::NothingChecked)
    }
}

fn write_unused(mut prefixes: Vec<&str>, ours: bool, out: &mut Writer<'_>) {
    prefixes.sort_unstable();
    prefixes.dedup();
    if !prefixes.is_empty() {
        out.heading(UNUSED_HEADING);
    }
    let (kind, pattern) = if ours {
        (Kind::Not, NOTHING)
    } else {
        (Kind::Plain, ANYTHING)
    };
    for prefix in prefixes {
        out.check(prefix, kind, 1, pattern);
    }
}
