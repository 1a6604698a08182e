//! Reading, writing and initialising the scalars of a reshaped object.

use super::SHARED;
use crate::ir::{Builder, Opcode, Type, Value};
use crate::memory::{Access, Cell, MemoryError, Update};
use crate::pipeline::diagnostic::Problem;
use crate::transform::variables::convert;

#[derive(Debug, thiserror::Error)]
pub(super) enum BadObject {
    #[error("an atomic operation must match one scalar of its variable")]
    Atomic,
    #[error("the store writes part of a groupshared scalar that other threads may write too")]
    PartOfShared,
    #[error(transparent)]
    Memory(#[from] MemoryError),
}

impl Problem for BadObject {
    fn help(&self) -> Option<String> {
        match self {
            Self::Memory(error) => error.help(),
            _ => None,
        }
    }
}

/// Rebuilds `access` on a variable of type `stored`, and returns what a load gives.
pub(super) fn redirect<'ir>(
    access: &Access<'_, 'ir>,
    stored: Type<'ir>,
) -> Result<Option<Value<'ir>>, BadObject> {
    let (at, base) = (access.at, access.place.object);
    let load = |b: &Builder<'_, 'ir>, (pointer, ty), cell: &Cell<'_, 'ir>| {
        let load = b.load(ty, pointer);
        load.set_volatile(at.is_volatile());
        convert(b, load.value(), cell.ty)
    };
    if at.opcode() == Opcode::Load {
        return access
            .load(|b, cell| Ok(load(b, locate(b, base, stored, cell), cell)))
            .map(Some);
    }
    access.store(at.operand(0), |b, cell, update| {
        let ((pointer, ty), update) = (locate(b, base, stored, cell), update()?);
        if matches!(update, Update::Part { .. }) && base.ty().address_space() == Some(SHARED) {
            return Err(BadObject::PartOfShared);
        }

        let value = update.value(b, || load(b, (pointer, ty), cell));
        b.store(convert(b, value, ty), pointer)
            .set_volatile(at.is_volatile());
        Ok(())
    })?;
    Ok(None)
}

/// An atomic cannot be split or converted, so it stays, and only gets a new pointer.
pub(super) fn redirect_atomic<'ir>(
    access: &Access<'_, 'ir>,
    stored: Type<'ir>,
) -> Result<(), BadObject> {
    let (at, mut cells) = (access.at, Vec::new());
    access.load::<BadObject>(|b, cell| {
        cells.push(locate(b, access.place.object, stored, cell));
        Ok(cell.ty.poison())
    })?;
    let in_branch = |pointer: Value<'ir>| {
        pointer
            .as_instruction()
            .is_some_and(|it| it.block() != at.block())
    };
    match (&cells[..], at.pointer_index()) {
        (&[(pointer, ty)], Some(index)) if ty == at.accessed_type() && !in_branch(pointer) => {
            at.set_operand(index, pointer);
            Ok(())
        }
        _ => Err(BadObject::Atomic),
    }
}

/// A pointer to `cell` of the variable `base`, and the type that is stored there.
fn locate<'ir>(
    b: &Builder<'_, 'ir>,
    base: Value<'ir>,
    stored: Type<'ir>,
    cell: &Cell<'_, 'ir>,
) -> (Value<'ir>, Type<'ir>) {
    let step = |ty: Type<'ir>, index: &Value<'ir>| ty.member(index.as_u64().unwrap_or(0));
    let ty = cell.path.iter().try_fold(stored, step).unwrap_or(cell.ty);
    let indices = [&[b.i32(0)], cell.path].concat();
    let pointer = match cell.path {
        [] => base,
        // Folded, this would be the variable itself, which points to another type.
        path if path.iter().all(|index| index.is_zero()) => {
            b.gep_instruction(stored, base, &indices, true).value()
        }
        _ => b.gep(stored, base, &indices, true),
    };
    (pointer, ty)
}
