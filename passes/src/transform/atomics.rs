//! What is left to do of an `atomicrmw` or a `cmpxchg`, once the old value has been read.

use super::Replacements;
use crate::ir::{Builder, Instruction, IntPredicate, Opcode, Value};

/// Builds the value that `atomic` leaves in memory that held `old`.
pub(crate) fn new_value<'ir>(
    b: &Builder<'_, 'ir>,
    atomic: Instruction<'ir>,
    old: Value<'ir>,
) -> Value<'ir> {
    match atomic.opcode() {
        Opcode::AtomicRmw => b.rmw_result(atomic, old),
        _ => b.select(succeeded(b, atomic, old), atomic.operand(2), old),
    }
}

/// Replaces `atomic`, which found `old`. A `cmpxchg` must have been strong.
pub(crate) fn replace<'ir>(
    b: &Builder<'_, 'ir>,
    atomic: Instruction<'ir>,
    old: Value<'ir>,
    replacements: &mut Replacements<'ir>,
) {
    if atomic.opcode() != Opcode::CmpXchg {
        return replacements.replace(atomic, old);
    }
    let fields = [old, succeeded(b, atomic, old)];
    for user in atomic.users_that(Opcode::ExtractValue) {
        replacements.replace(user, fields[user.indices()[0] as usize]);
    }
    replacements.replace(atomic, b.aggregate(atomic.ty(), &fields));
}

fn succeeded<'ir>(b: &Builder<'_, 'ir>, cmpxchg: Instruction<'ir>, old: Value<'ir>) -> Value<'ir> {
    b.icmp(IntPredicate::Eq, old, cmpxchg.operand(1))
}
