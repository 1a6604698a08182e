//! `dxil-inline`: leaves no call to a function of the module.
//!
//! Handles and pointers can be traced to their resources only within one function.

use super::call_graph::CallGraph;
use super::target::{Stage, Target, entry_points, is_entry_point};
use crate::ir::{AttributePlace, Linkage, Module, Session};
use crate::report::{Problem, Report};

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

pub(crate) fn run(session: &Session<'_, '_>, report: &mut Report) {
    if session.edit(|module| mark_calls(module, report)) && report.diagnostics.is_empty() {
        session.require("always-inline", &[]);
    }
}

/// Marks every call for LLVM's inliner, and tells whether there is any.
fn mark_calls(module: &Module<'_>, report: &mut Report) -> bool {
    let target = match Target::of(module) {
        Ok(target) => target,
        Err(problem) => {
            report.error(problem);
            return false;
        }
    };
    if target.stage != Stage::Library {
        keep_only_entry_points(module, report);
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
            || function.users().iter().any(|user| user.is_constant())
    });
    let graph = CallGraph::of(roots, target, report);
    if graph.copied > MOST_INSTRUCTIONS {
        report.error(CannotInline::TooLarge);
    }
    // The inliner would also work on functions that nothing calls, which were not counted.
    for helper in helpers.into_iter().filter(|it| !graph.reaches(*it)) {
        helper.replace_uses_with(helper.ty().poison());
        helper.erase();
    }
    let always = module.attribute("alwaysinline", 0);
    for call in &graph.calls {
        call.remove_attribute(AttributePlace::Function, module.attribute("noinline", 0));
        call.add_attribute(AttributePlace::Function, always);
    }
    !graph.calls.is_empty()
}

/// Outside a library nothing is exported, whatever its linkage says.
fn keep_only_entry_points(module: &Module<'_>, report: &mut Report) {
    if entry_points(module).is_empty() {
        report.error(CannotInline::NoEntryPoint);
    }
    for variable in module.variables() {
        if matches!(&*variable.name(), "llvm.used" | "llvm.compiler.used") {
            variable.erase();
        }
    }
    for function in module.functions() {
        if !function.is_declaration() && !is_entry_point(function) {
            function.set_linkage(Linkage::Internal);
        }
    }
}
