//! `dxil-verify`: checks that a module is legal DXIL, and changes nothing.
//!
//! A container's digest tells the runtime that Microsoft's validator has accepted it, so this pass
//! stands in for that validator, on all that our passes can emit. LLVM's verifier is no help: it
//! accepts `fneg` and `udiv i32 %x, 0`, a megabyte of `groupshared` memory, and flags that deny
//! what the code does.
//!
//! A message ends with the validator's name for the rule, as in `[Sm.MaxTGSMSize]`.

mod control_flow;
mod entry_points;
mod globals;
mod instructions;
mod metadata;
mod ops;
mod pointers;
mod resources;
mod root_signature;
mod textures;
mod types;

use crate::dxil::model::shader_info::ShaderInfo;
use crate::ir::Module;
use crate::pipeline::diagnostic::Report;
use crate::transform::CallGraph;
use crate::transform::legal_calls::check_calls;

/// The help for what 16-bit types can do only if they are not minimum-precision types.
const NATIVE_MODE: &str = "the module flag dx.nativelowprec, which -enable-16bit-types sets, makes \
                           16-bit types native from shader model 6.2";

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    verified(module, report);
}

/// The module's interface, if the module is legal.
pub(crate) fn verified<'ir>(module: &Module<'ir>, report: &mut Report) -> Option<ShaderInfo<'ir>> {
    let info = ShaderInfo::from_dxil(module, report)?;
    let mut types = types::Types::default();
    globals::check(module, &info, &mut types, report);
    check_calls(
        &CallGraph::of(module, module.definitions()),
        |name| info.target.provides(name),
        report,
    );
    instructions::check(module, &info, &mut types, report);
    module
        .definitions()
        .for_each(|function| control_flow::check(function, report));
    metadata::check(module, &info, report);
    resources::check(module, &info, &mut types, report);
    entry_points::check(&info, report);
    report.diagnostics.is_empty().then_some(info)
}
