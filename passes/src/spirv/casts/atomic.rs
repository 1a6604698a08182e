//! `atomicrmw` and `cmpxchg`.

use super::error::CastError;
use super::storage::{Memory, has_atomic_masks};
use crate::ir::{Builder, Opcode, RmwOperation, Value};
use crate::memory::{Access, Cell, from_bits, to_bits};
use crate::transform::{Replacements, atomics};

pub(super) fn legalize<'ir>(
    access: &Access<'_, 'ir>,
    memory: Memory<'ir>,
    replacements: &mut Replacements<'ir>,
) -> Result<(), CastError> {
    let (original, b) = (access.at, access.module.before(access.at));
    let old = match memory.is_shared() {
        true => access.load(|b, cell| perform(&memory, b, cell))?,
        false => access.load(|b, cell| memory.read(b, cell))?,
    };
    if !memory.is_shared() {
        let new = atomics::new_value(&b, original, old);
        access.store(new, |b, cell, update| memory.write(b, cell, update))?;
    }
    atomics::replace(&b, original, old, replacements);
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
        RmwOperation::And => b.not(placed(b.not(bits))),
        RmwOperation::Or | RmwOperation::Xor => placed(bits),
        _ => return Err(no_form()),
    };
    Ok(memory.finish(b.atomic_rmw(operation, pointer, operand, ""), cell))
}
