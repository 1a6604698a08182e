//! `dxil-inline`: leaves no call to a function of the module.
//!
//! Handles and pointers can be traced to their resources only within one function.

use crate::dxil::model::call_graph::CallGraph;
use crate::dxil::model::target::{Stage, Target, entry_points, is_entry_point};
use crate::ir::{Linkage, Module};
use crate::pipeline::diagnostic::{Problem, Report};

/// Calls can multiply code exponentially, so it is counted before any is copied.
const MOST_INSTRUCTIONS: u64 = 4_000_000;

#[derive(Debug, thiserror::Error)]
enum CannotInline {
    #[error("the module has no entry point")]
    NoEntryPoint,
    #[error("inlining would copy more than the limit of {MOST_INSTRUCTIONS} instructions")]
    TooLarge,
}

impl Problem for CannotInline {
    fn help(&self) -> Option<String> {
        let attributes = r#""hlsl.shader"="compute" "hlsl.numthreads"="8,8,1""#;
        matches!(self, Self::NoEntryPoint)
            .then(|| format!("give one function attributes like {attributes}"))
    }
}

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let target = match Target::of(module) {
        Ok(target) => target,
        Err(problem) => return report.error(problem),
    };
    if target.stage != Stage::Library {
        keep_only_entry_points(module, report);
    }
    for variable in module.variables() {
        if matches!(&*variable.name(), "llvm.used" | "llvm.compiler.used") {
            variable.erase();
        }
    }
    // Or LLVM would take an entry point for dead code.
    for entry in entry_points(module) {
        entry.export();
    }
    let mut functions = module.functions();
    functions.retain(|function| !function.is_declaration());
    functions
        .iter()
        .for_each(|function| function.empty_dead_blocks());
    // A library's constructors are referred to by a constant, and never called.
    let (roots, helpers): (Vec<_>, Vec<_>) = functions.into_iter().partition(|&function| {
        is_entry_point(function)
            || function.linkage() == Linkage::External
            || function.has_live_users() && function.users().iter().any(|user| user.is_constant())
    });
    let graph = CallGraph::of(&roots, target, report);
    let growth = roots.iter().map(|&root| graph.growth(root));
    if growth.fold(0, u64::saturating_add) > MOST_INSTRUCTIONS {
        report.error(CannotInline::TooLarge);
    }
    if !report.diagnostics.is_empty() {
        return;
    }
    // Functions that nothing calls were not checked, so nothing may be inlined into them.
    for helper in helpers.into_iter().filter(|it| !graph.reaches(*it)) {
        helper.replace_uses_with(helper.ty().poison());
        helper.erase();
    }
    // In this order, code is copied only to where it stays.
    for function in graph.callers_first().filter(|it| it.is_used()) {
        module.inline_afterwards(function);
    }
}

/// Outside a library nothing is exported, whatever its linkage says.
fn keep_only_entry_points(module: &Module<'_>, report: &mut Report) {
    if entry_points(module).is_empty() {
        report.error(CannotInline::NoEntryPoint);
    }
    for function in module.functions() {
        if !function.is_declaration() && !is_entry_point(function) {
            function.set_linkage(Linkage::Internal);
        }
    }
}
