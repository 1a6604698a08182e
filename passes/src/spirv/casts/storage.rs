//! How SPIR-V reaches, reads and writes one scalar of an object.

use super::error::CastError;
use super::objects::as_cbuffer_array;
use crate::ir::{Builder, DataLayout, Instruction, Opcode, RmwOperation, Type, Value};
use crate::memory::{BuildUpdate, Cell, Place, Update};
use crate::spirv::model::as_getpointer;
use crate::spirv::model::space::{UNSHARED, WORKGROUP};

/// The memory of one object, for the instruction that is being replaced.
pub(super) struct Memory<'ir> {
    pub original: Instruction<'ir>,
    /// The object, or the `getpointer` call that the original pointer came from.
    pub base: Value<'ir>,
    pub ty: Type<'ir>,
}

impl<'ir> Memory<'ir> {
    pub(super) fn is_shared(&self) -> bool {
        let space = self.base.ty().address_space().unwrap_or(0);
        as_getpointer(self.base).is_some() || !UNSHARED.contains(&space)
    }

    /// Whether a variable offset can lead to a scalar on which the access has no legal form.
    pub(super) fn may_refuse(&self, layout: DataLayout<'ir>, place: &Place<'ir>) -> bool {
        let (access, ty) = (self.original, self.original.accessed_type());
        let is_plain_load = access.opcode() == Opcode::Load && !access.is_atomic();
        if is_plain_load
            || !self.is_shared()
            || place.offset.as_constant().is_some()
            || !(ty.has_fixed_size() && place.ty.has_fixed_size())
        {
            return false;
        }
        let length = layout.store_size(ty);
        let granularity =
            (place.offset.clone() + length as i64).alignment(place.offset.alignment(8));
        let only_moves = matches!(access.opcode(), Opcode::Load | Opcode::Store)
            || access.rmw_operation() == Some(RmwOperation::Exchange);
        let refuses = |scalar: Type<'ir>| match layout.store_size(scalar) {
            size if !access.is_atomic() => size > granularity.into() && !has_atomic_masks(scalar),
            size if only_moves => size != length,
            _ => scalar != ty,
        };
        place.scalar_types(layout, length).into_iter().any(refuses)
    }

    /// Gives a new access what the original says about itself.
    pub(super) fn finish(&self, access: Instruction<'ir>, cell: &Cell<'_, 'ir>) -> Value<'ir> {
        access.set_alignment(cell.alignment);
        access.set_volatile(self.original.is_volatile());
        if self.original.is_atomic() && self.is_shared() {
            let size = cell
                .ty
                .bits()
                .map_or(1, |bits| bits.div_ceil(8).next_power_of_two());
            access.copy_ordering(self.original);
            access.set_alignment(cell.alignment.max(size));
        }
        access.value()
    }

    pub(super) fn read(
        &self,
        b: &Builder<'_, 'ir>,
        cell: &Cell<'_, 'ir>,
    ) -> Result<Value<'ir>, CastError> {
        Ok(self.finish(b.load(cell.ty, self.pointer(b, cell.path)), cell))
    }

    pub(super) fn write(
        &self,
        b: &Builder<'_, 'ir>,
        cell: &Cell<'_, 'ir>,
        update: &BuildUpdate<'_, 'ir>,
    ) -> Result<(), CastError> {
        let (pointer, update) = (self.pointer(b, cell.path), update()?);
        let (Update::Part { keep, bits }, true) = (update, self.is_shared()) else {
            let value = update.value(b, || self.finish(b.load(cell.ty, pointer), cell));
            self.finish(b.store(value, pointer), cell);
            return Ok(());
        };
        // Between the two steps below, an atomic load could see the cleared bits.
        if self.original.is_atomic() {
            return Err(CastError::NoAtomicForm(cell.ty.to_string()));
        }
        if !has_atomic_masks(cell.ty) {
            return Err(CastError::Race(cell.ty.to_string()));
        }
        let in_workgroup = pointer.ty().address_space() == Some(WORKGROUP);
        let scope = if in_workgroup { "workgroup" } else { "device" };
        for (operation, operand) in [(RmwOperation::And, keep), (RmwOperation::Or, bits)] {
            b.atomic_rmw(operation, pointer, operand, scope)
                .set_volatile(self.original.is_volatile());
        }
        Ok(())
    }

    /// A buffer's first index goes to `getpointer`, and any others to a GEP.
    pub(super) fn pointer(&self, b: &Builder<'_, 'ir>, path: &[Value<'ir>]) -> Value<'ir> {
        let (Some(call), Some((&first, rest))) = (as_getpointer(self.base), path.split_first())
        else {
            return access_chain(b, self.base, self.ty, path);
        };
        let first = b.trunc(first, b.int(32));
        let element = match call.callee() {
            Some(callee) if call.operand(1) != first => {
                b.call(callee, &[call.operand(0), first]).value()
            }
            _ => self.base,
        };
        access_chain(b, element, select(self.ty, first), rest)
    }
}

/// Whether an atomic `and` and `or` can change part of a `ty`. Vulkan's 64-bit atomics are beyond
/// `llc`, and it has no narrower ones.
pub(super) fn has_atomic_masks(ty: Type<'_>) -> bool {
    ty.is_int() && ty.bits() == Some(32)
}

fn select<'ir>(ty: Type<'ir>, index: Value<'ir>) -> Type<'ir> {
    ty.member(index.as_u64().unwrap_or(0))
        .expect("a cell's path follows its object's type")
}

/// One GEP, and another for each struct on the way that `llc` takes for an array.
fn access_chain<'ir>(
    b: &Builder<'_, 'ir>,
    mut base: Value<'ir>,
    mut source: Type<'ir>,
    path: &[Value<'ir>],
) -> Value<'ir> {
    let gep = |source, base, indices: &[_]| match indices {
        [_] => base,
        _ => b.gep_instruction(source, base, indices, true).value(),
    };
    let (mut ty, mut indices) = (source, vec![b.i32(0)]);
    for &index in path {
        match as_cbuffer_array(ty) {
            None => indices.push(index),
            Some(array) => {
                base = gep(source, base, &indices);
                (source, indices) = (array, vec![b.i32(0)]);
                if !index.is_zero() {
                    indices.extend([b.i32((array.member_count() - 1) as u32), b.i32(0)]);
                }
            }
        }
        ty = select(ty, index);
    }
    gep(source, base, &indices)
}
