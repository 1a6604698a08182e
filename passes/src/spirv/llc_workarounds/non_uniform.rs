//! Indices that differ within a wave.
//!
//! `llc` decorates everything that is computed from a `nonuniformindex`, and crashes if that leads to a
//! phi. So the mark goes right at each handle that needs it, and what is read through such a handle
//! passes through a volatile variable, where `llc` loses track of it.

use crate::ir::{Call, Module, Opcode, Value};
use crate::spirv::model::{HANDLES, creators, is_handle};
use crate::transform::handles::{INDEX_OPERAND, non_uniform};

pub(crate) fn mark_at_handles(module: &Module<'_>) {
    let marks = module.intrinsic_calls(HANDLES.non_uniform_index);
    let varying = non_uniform::dependents(module, HANDLES, &marks, true);
    let mut handles = creators(module);
    handles.retain(|it| {
        it.arg_count() > INDEX_OPERAND && varying.contains(&it.operand(INDEX_OPERAND))
    });
    marks
        .into_iter()
        .for_each(|mark| mark.replace_and_erase(mark.operand(0)));
    for creator in handles {
        HANDLES.mark_non_uniform(module, *creator);
        if creator.function().blocks().nth(1).is_some()
            && !creator.operand(INDEX_OPERAND).is_constant()
        {
            hide_results(module, creator);
        }
    }
}

fn hide_results<'ir>(module: &Module<'ir>, creator: Call<'ir>) {
    let mut pending = creator.users();
    while let Some(user) = pending.pop() {
        if user.ty().is_pointer() || is_handle(user.ty()) {
            pending.extend(user.users());
        } else if let Some(read) = user
            .as_instruction()
            .filter(|it| it.is_used() && !is_only_stored(it.value()))
            && let Some(next) = read.next()
        {
            let (slot, b) = (
                module.at_start(read.function()).alloca(read.ty()).value(),
                module.before(next),
            );
            let (store, load) = (b.store(read.ty().poison(), slot), b.load(read.ty(), slot));
            read.replace_uses_with(load.value());
            store.set_operand(0, read.value());
            [store, load]
                .into_iter()
                .for_each(|it| it.set_volatile(true));
        }
    }
}

/// A value that is only stored leads nowhere.
fn is_only_stored(read: Value<'_>) -> bool {
    read.only_user()
        .and_then(|it| it.as_op(Opcode::Store))
        .is_some_and(|it| it.operand(0) == read)
}
