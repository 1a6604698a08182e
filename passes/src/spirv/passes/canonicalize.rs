//! `spirv-canonicalize`: takes out what Clang writes and HLSL does not mean.
//!
//! `groupshared int total;` becomes `@total = addrspace(3) global i32 0`, although such memory starts
//! undefined, and Vulkan allows it no initial value. Hints for the optimiser go too, and traps.

use crate::ir::{Module, Opcode};
use crate::pipeline::diagnostic::Report;
use crate::spirv::model::space::WORKGROUP;
use crate::transform::remove_hints;

pub(crate) fn run(module: &Module<'_>, _: &mut Report) {
    remove_hints(module);
    for variable in module.variables() {
        if variable.ty().address_space() == Some(WORKGROUP)
            && variable.initializer().is_some_and(|it| it.is_zero())
        {
            variable.set_initializer(variable.value_type().undef());
        }
    }
    // Control flow can be given structure only if all of it leads to a `ret`.
    for block in module.definitions().flat_map(|it| it.blocks()) {
        let (end, result) = (block.terminator(), block.function().return_type());
        if end.opcode() == Opcode::Unreachable {
            module
                .before(end)
                .ret((!result.is_void()).then(|| result.undef()));
            end.erase();
        }
    }
}
