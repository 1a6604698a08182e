//! `dxil-inline`: leaves no call to a function of the module.
//!
//! Handles and pointers can be traced to their resources only within one function: in
//! `@bump(ptr %counter)` nothing says what `%counter` points into, until the call is inlined.

use crate::dxil::model::target::{Stage, Target, entry_points, is_entry_point};
use crate::ir::{Linkage, Module};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};
use crate::transform::inline_all;

#[derive(Debug, thiserror::Error)]
#[error("the module has no entry point")]
struct NoEntryPoint;

impl Problem for NoEntryPoint {
    const KIND: DiagnosticKind = DiagnosticKind::Target;

    fn help(&self) -> Option<String> {
        let attributes = r#""hlsl.shader"="compute" "hlsl.numthreads"="8,8,1""#;
        Some(format!("give one function attributes like {attributes}"))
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
        // The validator lets a library export a variable only if the library does not use it.
        let stays_visible = target.stage == Stage::Library && !variable.is_used();
        if matches!(&*variable.name(), "llvm.used" | "llvm.compiler.used") {
            variable.erase();
        } else if !(stays_visible && variable.is_exported()
            || variable.is_declaration()
            || variable.name().starts_with("llvm."))
        {
            variable.set_linkage(Linkage::Internal);
        }
    }
    // Or LLVM would take an entry point for dead code.
    for entry in entry_points(module) {
        entry.export();
    }
    inline_all(module, |name| target.provides(name), report);
}

/// Outside a library nothing is exported, whatever its linkage says.
fn keep_only_entry_points(module: &Module<'_>, report: &mut Report) {
    if entry_points(module).is_empty() {
        report.error(NoEntryPoint);
    }
    for helper in module.definitions().filter(|&it| !is_entry_point(it)) {
        helper.set_linkage(Linkage::Internal);
    }
}
