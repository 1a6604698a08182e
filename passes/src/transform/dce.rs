//! `dxil-dce` and `spirv-dce`: remove the code that has no effect, before resources are bound.
//!
//! At `-Od`, Clang creates a handle for every resource in the file, and at `-O3` only for those in
//! use. With the dead handles gone, both builds bind alike, and an unused resource overlaps nothing.

use super::remove_dead_code;
use crate::ir::{Global, Instruction, Linkage, Module, Opcode, Session, Type, Value};
use crate::pipeline::diagnostic::Report;

pub(crate) fn run(session: &mut Session<'_, '_>, _: &mut Report) {
    session.edit(|module| {
        for function in module.definitions() {
            module.remove_dead_blocks_afterwards(function);
        }
    });
    session.edit(|module| {
        // A store that goes may have been all that needed a load from another variable.
        loop {
            module.definitions().for_each(remove_dead_code);
            if !remove_unread_variables(module) {
                break;
            }
        }
    });
}

/// Tells whether there were any stores to them.
fn remove_unread_variables(module: &Module<'_>) -> bool {
    let mut changed = false;
    for variable in module
        .variables()
        .into_iter()
        .filter(|&it| is_never_read(it))
    {
        for store in Vec::from_iter(variable.live_users().filter_map(Value::as_instruction)) {
            store.erase();
            changed = true;
        }
        variable.erase();
    }
    changed
}

fn is_never_read(variable: Global<'_>) -> bool {
    let is_private =
        variable.linkage() != Linkage::External && variable.ty().address_space() == Some(0);
    let only_writes = |store: Instruction<'_>| {
        is_private
            && !store.is_volatile()
            && !store.accessed_type().contains(Type::is_pointer)
            && !store.operand(0).is_expression()
    };
    !variable.name().starts_with("llvm.")
        && variable
            .live_users()
            .all(|user| user.as_op(Opcode::Store).is_some_and(only_writes))
}
