//! `dxil-promote-locals`: turns local variables into values, which makes bindings constants.
//!
//! Unoptimised code keeps even a register's number in an alloca: `handlefrombinding(0, load %register,
//! ...)`. After `sroa` that is `handlefrombinding(0, 3, ...)`, which can be given a record.

use crate::dxil::model::resources::{FROM_BINDING, FROM_IMPLICIT_BINDING};
use crate::ir::{Instruction, Module, Opcode, Session, TypeKind};
use crate::pipeline::diagnostic::Report;

/// Promoting a variable that holds a pointer can make the variable that it points to promotable.
/// Front ends nest such references a few deep; what is left after this stays in memory.
const MAX_ROUNDS: usize = 8;

pub(crate) fn run(session: &mut Session<'_, '_>, _: &mut Report) {
    if !session.edit(|module| count_locals(module) > 0 || has_computed_binding(module)) {
        return;
    }
    let mut before = usize::MAX;
    for _ in 0..MAX_ROUNDS {
        session.require("sroa,instsimplify");
        let (locals, indirect) = session.edit(|it| (count_locals(it), stores_pointers(it)));
        if !indirect || locals >= before {
            break;
        }
        before = locals;
    }
    session.edit(|module| {
        for phi in module
            .instructions()
            .filter(|it| it.opcode() == Opcode::Phi)
        {
            if phi.ty().kind() == TypeKind::Target {
                wrap_in_struct(module, phi);
            }
        }
    });
}

fn count_locals(module: &Module<'_>) -> usize {
    let instructions = module.instructions();
    instructions
        .filter(|it| it.opcode() == Opcode::Alloca)
        .count()
}

fn stores_pointers(module: &Module<'_>) -> bool {
    let mut instructions = module.instructions();
    instructions.any(|it| it.opcode() == Opcode::Store && it.accessed_type().is_pointer())
}

fn has_computed_binding(module: &Module<'_>) -> bool {
    [FROM_BINDING, FROM_IMPLICIT_BINDING]
        .into_iter()
        .flat_map(|name| module.intrinsic_calls(name))
        .any(|call| !call.all_args().take(3).all(|number| number.is_constant()))
}

/// `sroa` makes phis of handles, which LLVM's verifier rejects. It accepts a phi of a struct that
/// holds one, and `dxil-forward-handle-accesses` sees through that.
fn wrap_in_struct<'ir>(module: &Module<'ir>, phi: Instruction<'ir>) {
    let ty = module.literal_struct(&[phi.ty()], false);
    let wrapped = phi.map_phi(module, ty, |b, handle| {
        b.insert_value(ty.poison(), handle, 0)
    });
    let b = module.after_phis(phi.block());
    phi.replace_and_erase(b.extract_value(wrapped, 0));
}
