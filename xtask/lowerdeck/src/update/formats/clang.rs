//! IR from Clang, in the format of `update_cc_test_checks.py`: the blocks of the IR format, each
//! above the line that has its function's name.
//!
//! ```text
//! // CHECK-LABEL: define dso_local void @idle(
//! // CHECK-SAME: ) #[[ATTR0:[0-9]+]] {
//! // CHECK-NEXT:  [[ENTRY:.*:]]
//! // CHECK-NEXT:    ret void
//! //
//! void idle(void) {}
//! ```

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::llvm_ir::{self, LlvmIr};
use super::{Format, Function, Module, NewBlock, Placement, Run, Site, SiteProblem};
use crate::update::collect::{Definition, Output, clang};
use crate::update::draft::{Context, Draft};
use crate::update::error::Result;
use crate::update::existing::Existing;
use crate::update::existing::source::{Line, Role, Source};
use crate::update::options::note::Origin;
use crate::update::options::{Flags, FormatName};

pub(crate) struct Clang;

impl Format for Clang {
    fn name(&self) -> FormatName {
        FormatName::Clang
    }

    fn claims(&self, output: &Output, _: &Flags) -> bool {
        output.producers.first().is_some_and(clang::emits_ir)
    }

    fn reads_comments(&self, _: &Output) -> bool {
        true
    }

    fn split<'a>(
        &self,
        output: &'a Output,
        source: &Source<'_>,
        flags: &Flags,
    ) -> Option<Module<'a>> {
        (source.marker == "//").then(|| LlvmIr.split(output, source, flags))?
    }

    fn agree(&self, one: &Function<'_>, other: &Function<'_>, flags: &Flags) -> bool {
        LlvmIr.agree(one, other, flags)
    }

    fn sites<'a>(&self, old: &Existing<'a>, context: &Context<'a>) -> Vec<Site<'a>> {
        let (runs, flags) = (&context.runs, &context.flags);
        let lines = old.source.lines.iter().enumerate();
        let own_lines = Vec::from_iter(lines.filter(|(_, it)| matches!(it.role, Role::Text)));
        let site = |definition: &'a Definition| {
            let name = symbol(&definition.symbol, runs, flags);
            // Only a new file gains the functions that LLVM's script overlooks. In a generated one,
            // they would come back as a change each time that the two take turns.
            let is_wanted = !definition.script_misses_it
                || old.source.origin == Origin::Unstated
                || old.blocks_of(&name).next().is_some();
            let (index, _) = own_lines.get(definition.line).filter(|_| is_wanted)?;
            let mut chosen = flags.functions.iter();
            let is_chosen =
                flags.functions.is_empty() || chosen.any(|it| it.is_match(&definition.name));
            Some(Site {
                is_skipped: !is_chosen,
                ..Site::above(name, *index)
            })
        };
        let mut sites = Vec::from_iter(context.collected.definitions.iter().filter_map(site));
        sites.sort_by_key(|site| site.lines.start);
        let mut seen = FxHashSet::default();
        sites.retain(|site| seen.insert((site.lines.start, site.name.clone())));
        sites
    }

    /// Clang prints a static or inline function after its first user.
    fn moves_to_end(&self, problem: SiteProblem) -> bool {
        problem != SiteProblem::MissesFunctions
    }

    fn removes_outside(&self, _: &Line<'_>, _: bool) -> bool {
        true
    }

    fn write_block<'a>(&self, block: &NewBlock<'_, 'a>, draft: &mut Draft<'a>) {
        llvm_ir::function::write(block, &[], draft);
    }

    fn write_globals(&self, place: Placement, flags: &Flags, draft: &mut Draft<'_>) -> Result<()> {
        LlvmIr.write_globals(place, flags, draft)
    }
}

/// The name in the IR of the function that the object file calls `mangled`.
fn symbol<'a>(mangled: &'a str, runs: &[Run<'_>], flags: &Flags) -> Cow<'a, str> {
    let is_printed = |name: &Cow<'_, str>| {
        let key = flags.function_key(name.clone());
        runs.iter().any(|run| run.function(&key).is_some())
    };
    // Darwin and 32-bit Windows add a `_`, unless the IR forbids that with a `\01`.
    let plain = mangled.strip_prefix('_').unwrap_or(mangled);
    let spellings = [
        mangled.into(),
        plain.into(),
        format!("\u{1}{mangled}").into(),
    ];
    spellings
        .into_iter()
        .find(is_printed)
        .unwrap_or(mangled.into())
}
