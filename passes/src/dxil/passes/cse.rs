//! `dxil-cse`: computes and loads each value once.
//!
//! Reading `a` and `b` from `cbuffer { float a, b; }` loads row 0 twice, and LLVM's `early-cse` would
//! keep both loads if a store lay between them. Nothing can change a cbuffer or an SRV while a shader
//! runs, so their loads are first marked as touching no memory.

use crate::dxil::model::resources::{Class, ResourceType};
use crate::ir::{AttributePlace, Function, Module, Opcode, Session};
use crate::pipeline::diagnostic::Report;

pub(crate) fn run(session: &mut Session<'_, '_>, _: &mut Report) {
    if session.edit(mark_loads) > 1 {
        session.require("early-cse");
    }
}

/// Returns the number of loads.
fn mark_loads(module: &Module<'_>) -> usize {
    let mut loads = module.instructions_with(Opcode::Load).take(2).count();
    let callees = module.intrinsics(|name| name.starts_with("llvm.dx.resource.load."));
    for call in callees.flat_map(Function::calls) {
        loads += 1;
        if ResourceType::of(call.operand(0).ty()).is_some_and(|it| it.class != Class::Uav) {
            call.add_attribute(AttributePlace::Function, module.memory_attribute(false));
        }
    }
    loads
}
