//! `spirv-inline`: leaves only the entry points, with every call inlined.
//!
//! `llc` breaks on a handle or on a member of a cbuffer in a second function, even one that nothing
//! calls. A module without an entry point keeps its external functions.
//!
//! Clang's entry point `@main` only fetches the thread's ids and calls the user's `@_Z4mainDv3_j`,
//! which may call helpers. Afterwards `@main` holds all their code, and they are gone.

use crate::ir::{AttributePlace, Linkage, Module};
use crate::pipeline::diagnostic::Report;
use crate::spirv::model::is_entry_point;
use crate::transform::inline_all;

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let is_shader = module.definitions().any(is_entry_point);
    for function in module.definitions() {
        if is_entry_point(function) {
            function.export();
        } else if is_shader || function.is_hidden() {
            function.set_linkage(Linkage::Internal);
        }
        // With it, `llc` keeps values in allocas, and crashes on some of those.
        function.remove_attribute(AttributePlace::Function, module.attribute("optnone", 0));
    }
    inline_all(
        module,
        |name| name.contains("__spirv_") || !is_shader,
        report,
    );
}
