//! `dxil-finalize-linkage`: only entry points and exports stay visible.
//!
//! `define hidden float @helper()` becomes `define internal float @helper()`, and goes if nothing
//! calls it.

use crate::dxil::model::target::is_entry_point;
use crate::ir::{Function, Linkage, Module, Value};
use crate::pipeline::diagnostic::Report;

pub(crate) fn run(module: &Module<'_>, _: &mut Report) {
    for variable in module.variables() {
        let unseen = variable.is_hidden() && !variable.is_declaration() && !variable.is_used();
        if unseen || variable.linkage() == Linkage::Private {
            variable.set_linkage(Linkage::Internal);
        }
    }
    let mut helpers = module.functions();
    helpers.retain(|&function| is_helper(function));
    for helper in &helpers {
        helper.set_linkage(Linkage::Internal);
    }
    while let Some(helper) = helpers.pop() {
        if !helper.is_erased() && !helper.is_used() {
            let operands = helper.walk().flat_map(|it| it.operands());
            let callees = operands.filter_map(Value::as_function);
            helpers.extend(callees.filter(|&callee| is_helper(callee)));
            helper.erase();
        }
    }
}

fn is_helper(function: Function<'_>) -> bool {
    let exported = function.has_plain_linkage() && !function.is_hidden()
        || function.string_attribute("hlsl.export").is_some();
    !(function.is_declaration() || exported || is_entry_point(function))
}
