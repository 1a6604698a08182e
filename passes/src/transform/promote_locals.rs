//! `dxil-promote-locals` and `spirv-promote-locals`: turn local variables into values, which makes
//! bindings constants.
//!
//! Unoptimised code keeps even a register's number in an alloca: `handlefrombinding(0, load %register,
//! ...)`. After `sroa` that is `handlefrombinding(0, 3, ...)`.

use super::wrap_handle_phis;
use crate::ir::{Function, Module, Opcode, Session};
use crate::pipeline::diagnostic::Report;

/// Promoting a variable that holds a pointer can make the variable that it points to promotable.
/// Front ends nest such references a few deep; what is left after this stays in memory.
const MAX_ROUNDS: usize = 8;

pub(crate) fn run(session: &mut Session<'_, '_>, _: &mut Report) {
    if !session.edit(|module| count_locals(module) > 0 || has_computed_binding(module)) {
        return;
    }
    for _ in 0..MAX_ROUNDS {
        let (before, has_references) = session.edit(|it| (count_locals(it), stores_pointers(it)));
        session.require("sroa,instsimplify");
        if !has_references || !(1..before).contains(&session.edit(count_locals)) {
            break;
        }
    }
    // `sroa` makes phis of handles.
    session.edit(wrap_handle_phis);
}

fn count_locals(module: &Module<'_>) -> usize {
    module.instructions_with(Opcode::Alloca).count()
}

fn stores_pointers(module: &Module<'_>) -> bool {
    let mut stores = module.instructions_with(Opcode::Store);
    stores.any(|it| it.accessed_type().is_pointer())
}

fn has_computed_binding(module: &Module<'_>) -> bool {
    let creates = |name: &str| name.contains(".resource.handlefrom");
    let mut calls = module.intrinsics(creates).flat_map(Function::calls);
    calls.any(|call| !call.all_args().take(3).all(|number| number.is_constant()))
}
