//! `spirv-canonicalize`: takes out what Clang writes and HLSL does not mean.
//!
//! `groupshared int total;` becomes `@total = addrspace(3) global i32 0`, although such memory starts
//! undefined, and Vulkan allows it no initial value. Hints for the optimiser go too, and traps.

use crate::ir::{Module, Opcode};
use crate::pipeline::diagnostic::Report;
use crate::spirv::model::space::WORKGROUP;
use crate::transform::control_flow::return_instead;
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
    for end in module.instructions_with(Opcode::Unreachable) {
        return_instead(module, end);
    }
}
