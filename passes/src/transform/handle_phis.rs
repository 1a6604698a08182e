//! Phis of DXIL's handles, which Clang and `sroa` write and LLVM's verifier rejects.
//!
//! It accepts a phi of a struct that holds one, and `dxil-forward-handle-accesses` sees through that.

use crate::ir::{Module, Opcode, TypeKind};

/// Turns each `phi target(...)` into a `phi { target(...) }` and an `extractvalue`.
pub(crate) fn wrap_handle_phis(module: &Module<'_>) {
    for phi in module.instructions_with(Opcode::Phi) {
        if phi.ty().kind() == TypeKind::Target {
            let ty = module.literal_struct(&[phi.ty()], false);
            let wrapped = phi.map_phi(module, ty, |b, handle| {
                b.insert_value(ty.poison(), handle, 0)
            });
            phi.replace_keeping_name(module.in_place_of(phi).extract_value(wrapped, 0));
        }
    }
}
