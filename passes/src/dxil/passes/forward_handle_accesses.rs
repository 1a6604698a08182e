//! `dxil-forward-handle-accesses`: each use of a handle gets it straight from a call that creates it.
//!
//! DXIL cannot store a handle or choose between two, so `store %h, @Out` and a later `load @Out`
//! become just `%h`. [`crate::transform::handles`] has the method.

use crate::dxil::model::resources::{HANDLES, is_handle};
use crate::dxil::rewrite::memcpy;
use crate::dxil::rewrite::variables::{self, Rebuild};
use crate::ir::{Module, Opcode, Type};
use crate::pipeline::diagnostic::Report;
use crate::transform::types::map_type;

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    if HANDLES.are_carried(module) {
        memcpy::expand(module, report, |it| {
            it.in_variable().is_some_and(|it| holds_handle(it.ty))
        });
        HANDLES.forward(module, report);
    }
    if report.diagnostics.is_empty() {
        remove_handle_variables(module, report);
    }
}

fn holds_handle(ty: Type<'_>) -> bool {
    ty.contains(is_handle)
}

/// Removes the variables that held handles, unless codes are loaded from them.
fn remove_handle_variables(module: &Module<'_>, report: &mut Report) {
    let holders = variables::collect(module, report, holds_handle);
    let mut rebuild = Rebuild::new(module, report);
    for holder in holders.into_iter().filter(|it| !it.base.is_argument()) {
        let mut opcodes = holder.accesses.iter().map(|(at, _)| at.opcode());
        if !holder.escapes && opcodes.all(|it| it == Opcode::Store) {
            rebuild.remove(holder);
            continue;
        }
        let size = |ty| module.layout().alloc_size(ty) as u32;
        let ty = map_type(module, holder.ty, &|it| match is_handle(it) {
            true => module.int(8 * size(it)),
            false => it,
        });
        rebuild.relabel(&holder, ty, ".codes");
    }
    rebuild.finish();
}
