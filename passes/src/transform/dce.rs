//! `dxil-dce` and `spirv-dce`: remove the code that has no effect, before resources are bound.
//!
//! At `-Od`, Clang creates a handle for every resource in the file, and at `-O3` only for those in
//! use. With the dead handles gone, both builds bind alike, and an unused resource overlaps nothing.
//!
//! Here nothing reads `@copy`, so it goes, and with it the store, the load and the handle:
//!
//! ```llvm
//! %buffer = handlefrombinding(...)
//! %x = load i32, ptr getpointer(%buffer, 0)
//! store i32 %x, ptr @copy
//! ```

use super::remove_dead_code;
use super::variables::Variable;
use crate::ir::{Instruction, Linkage, Module, Opcode, Session, Type};
use crate::pipeline::diagnostic::Report;

pub(crate) fn run(session: &mut Session<'_, '_>, _: &mut Report) {
    session.edit(|module| {
        for function in module.definitions() {
            module.remove_dead_blocks_afterwards(function);
        }
    });
    session.edit(remove_unused);
}

/// Removes the instructions and the global variables that can have no effect.
pub(crate) fn remove_unused(module: &Module<'_>) {
    let is_library = module.triple().ends_with("library");
    // A store that goes may have been all that needed a load from another variable.
    let mut changed = true;
    while changed {
        module.definitions().for_each(remove_dead_code);
        changed = false;
        for global in module.shader_variables() {
            // A thread's own variables are in address space 0 in DXIL, and 10 in SPIR-V.
            let is_private = global.linkage() != Linkage::External
                && matches!(global.ty().address_space(), Some(0 | 10));
            if is_library && global.is_exported() {
                continue;
            }
            if global.is_dead() {
                global.erase();
            } else if is_private {
                changed |= Variable::at(global.value()).is_some_and(remove_unread);
            }
        }
    }
}

/// Removes `variable` and the stores to it, if it has no other use. Tells whether it did.
pub(crate) fn remove_unread(variable: Variable<'_>) -> bool {
    let (mut pending, mut writes) = (vec![variable.base], Vec::new());
    while let Some(pointer) = pending.pop() {
        for user in pointer.users() {
            if user.operation() == Some(Opcode::Gep) {
                pending.push(user);
            } else if let Some(write) = user.as_instruction().filter(|&it| only_writes(it)) {
                writes.push(write);
            } else {
                return false;
            }
        }
    }
    writes.into_iter().for_each(Instruction::erase);
    variable.replace_and_erase(variable.base.ty().poison());
    true
}

fn only_writes(user: Instruction<'_>) -> bool {
    user.marks_lifetime()
        || user.opcode() == Opcode::Store
            && !user.is_volatile()
            && !user.accessed_type().contains(Type::is_pointer)
            && !user.operand(0).is_expression()
}
