//! `atomicrmw` and `cmpxchg`.

use super::error::CastError;
use super::storage::{Memory, has_atomic_masks};
use crate::ir::{Builder, IntPredicate, Opcode, RmwOperation, Value};
use crate::memory::{Access, Cell, from_bits, to_bits};
use crate::transform::Replacements;

pub(super) fn legalize<'ir>(
    access: &Access<'_, 'ir>,
    memory: Memory<'ir>,
    replacements: &mut Replacements<'ir>,
) -> Result<(), CastError> {
    let original = access.at;
    let store = |value| access.store(value, |b, cell, update| memory.write(b, cell, update));
    let (is_shared, b) = (memory.is_shared(), access.module.before(original));
    let old = match is_shared {
        true => access.load(|b, cell| perform(&memory, b, cell))?,
        false => access.load(|b, cell| memory.read(b, cell))?,
    };
    if original.opcode() == Opcode::AtomicRmw {
        if !is_shared {
            store(b.rmw_result(original, old))?;
        }
        replacements.replace(original, old);
        return Ok(());
    }
    let equal = b.icmp(IntPredicate::Eq, old, original.operand(1));
    if !is_shared {
        store(b.select(equal, original.operand(2), old))?;
    }
    for user in original.users_that(Opcode::ExtractValue) {
        replacements.replace(user, [old, equal][user.indices()[0] as usize]);
    }
    let pair = b.insert_value(b.insert_value(original.ty().poison(), old, 0), equal, 1);
    replacements.replace(original, pair);
    Ok(())
}

/// Performs the original operation on a cell of shared memory, and returns what was there.
fn perform<'ir>(
    memory: &Memory<'ir>,
    b: &Builder<'_, 'ir>,
    cell: &Cell<'_, 'ir>,
) -> Result<Value<'ir>, CastError> {
    let (original, pointer, ty) = (memory.original, memory.pointer(b, cell.path), cell.ty);
    if ty == original.accessed_type() {
        let copy = b.copy(original);
        copy.set_operand(0, pointer);
        if original.opcode() == Opcode::AtomicRmw {
            return Ok(copy.value());
        }
        // Success is told from the old value, so it must not fail by chance.
        copy.make_strong();
        return Ok(b.extract_value(copy.value(), 0));
    }
    let no_form = || CastError::NoAtomicForm(ty.to_string());
    let operation = original.rmw_operation().ok_or_else(no_form)?;
    let bits = to_bits(b, original.operand(1))?;
    let not = |bits: Value<'ir>| b.xor(bits, bits.ty().const_int(-1));
    let placed = |bits| {
        b.shl(
            b.zext(bits, ty),
            b.shl(cell.start.build(b, 1, ty), b.i32(3)),
        )
    };
    let operand = match operation {
        RmwOperation::Exchange if ty.bits() == bits.ty().bits() => from_bits(b, bits, ty),
        RmwOperation::Exchange => return Err(no_form()),
        _ if !has_atomic_masks(ty) => return Err(no_form()),
        // Bitwise operations can leave the neighbouring bytes as they are.
        RmwOperation::And => not(placed(not(bits))),
        RmwOperation::Or | RmwOperation::Xor => placed(bits),
    };
    Ok(memory.finish(b.atomic_rmw(operation, pointer, operand, ""), cell))
}
