//! `atomicrmw` and `cmpxchg`.

use super::error::CastError;
use super::storage::{Memory, Slot, has_atomic_masks};
use crate::ir::{Builder, IntPredicate, Opcode, RmwOperation, Value};
use crate::memory::{Access, Cell, Storage, from_bits, to_bits};
use crate::transform::Replacements;

pub(super) fn legalize<'ir>(
    access: &Access<'_, 'ir>,
    mut memory: Memory<'ir>,
    replacements: &mut Replacements<'ir>,
) -> Result<(), CastError> {
    let (original, ty) = (access.at, access.at.accessed_type());
    let (is_shared, b) = (memory.is_shared(), access.module.before(original));
    let old = match is_shared {
        true => access.load(&mut Exchange(&mut memory), ty)?,
        false => access.load(&mut memory, ty)?,
    };
    if original.opcode() == Opcode::AtomicRmw {
        if !is_shared {
            access.store(&mut memory, b.rmw_result(original, old))?;
        }
        replacements.replace(original, old);
        return Ok(());
    }
    let equal = b.icmp(IntPredicate::Eq, old, original.operand(1));
    if !is_shared {
        access.store(&mut memory, b.select(equal, original.operand(2), old))?;
    }
    for user in original
        .users()
        .into_iter()
        .filter_map(|it| it.as_op(Opcode::ExtractValue))
    {
        replacements.replace(user, [old, equal][user.indices()[0] as usize]);
    }
    let pair = b.insert_value(b.insert_value(original.ty().poison(), old, 0), equal, 1);
    replacements.replace(original, pair);
    Ok(())
}

/// Shared memory, where reading a cell performs the original operation on it.
struct Exchange<'a, 'ir>(&'a mut Memory<'ir>);

impl<'ir> Storage<'ir> for Exchange<'_, 'ir> {
    type Slot = Slot<'ir>;
    type Error = CastError;

    fn is_atomic(&self) -> bool {
        true
    }

    fn locate(&mut self, b: &Builder<'_, 'ir>, cell: Cell<'_, 'ir>) -> Slot<'ir> {
        self.0.locate(b, cell)
    }

    fn read(&mut self, b: &Builder<'_, 'ir>, slot: &Slot<'ir>) -> Result<Value<'ir>, CastError> {
        let original = self.0.original;
        if slot.ty == original.accessed_type() {
            let copy = b.copy(original);
            copy.set_operand(0, slot.pointer);
            if original.opcode() == Opcode::AtomicRmw {
                return Ok(copy.value());
            }
            // Success is told from the old value, so it must not fail by chance.
            copy.make_strong();
            return Ok(b.extract_value(copy.value(), 0));
        }
        let no_form = || CastError::NoAtomicForm(slot.ty.to_string());
        let operation = original.rmw_operation().ok_or_else(no_form)?;
        let bits = to_bits(b, original.operand(1))?;
        let operand = match operation {
            RmwOperation::Exchange if slot.ty.bits() == bits.ty().bits() => {
                from_bits(b, bits, slot.ty)
            }
            RmwOperation::Exchange => return Err(no_form()),
            _ if !has_atomic_masks(slot.ty) => return Err(no_form()),
            // Bitwise operations can leave the neighbouring bytes as they are.
            RmwOperation::And => not(b, widen(b, not(b, bits), slot)),
            RmwOperation::Or | RmwOperation::Xor => widen(b, bits, slot),
        };
        Ok(self
            .0
            .finish(b.atomic_rmw(operation, slot.pointer, operand, ""), slot)
            .value())
    }

    fn write(
        &mut self,
        b: &Builder<'_, 'ir>,
        slot: &Slot<'ir>,
        value: Value<'ir>,
    ) -> Result<(), CastError> {
        self.0.write(b, slot, value)
    }
}

fn not<'ir>(b: &Builder<'_, 'ir>, bits: Value<'ir>) -> Value<'ir> {
    b.xor(bits, bits.ty().const_int(-1))
}

/// `bits` at their place in an `i32` cell.
fn widen<'ir>(b: &Builder<'_, 'ir>, bits: Value<'ir>, slot: &Slot<'ir>) -> Value<'ir> {
    b.shl(
        b.zext(bits, slot.ty),
        b.shl(slot.start.build(b, 1, slot.ty), b.i32(3)),
    )
}
