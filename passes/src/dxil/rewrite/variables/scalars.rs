//! Reading and writing the scalars of a reshaped object.

use crate::dxil::model::types::is_shared;
use crate::ir::{Builder, Opcode, RmwOperation, Type, Value};
use crate::memory::{Access, Cell, MemoryError, Update};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem};
use crate::transform::variables::convert;
use crate::transform::{Replacements, atomics};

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
    const KIND: DiagnosticKind = DiagnosticKind::Memory;

    fn help(&self) -> Option<String> {
        match self {
            Self::Memory(error) => error.help(),
            _ => None,
        }
    }
}

/// Rebuilds `access` on a variable of type `stored`.
pub(super) fn redirect<'ir>(
    access: &Access<'_, 'ir>,
    stored: Type<'ir>,
    replacements: &mut Replacements<'ir>,
) -> Result<(), BadObject> {
    let (at, base) = (access.at, access.place.object);
    let is_shared = is_shared(base);
    // No other thread can see any other memory, so there an atomic is a load and a store.
    if is_shared && at.is_atomic() {
        return redirect_atomic(access, stored);
    }
    let load_cell = |b: &Builder<'_, 'ir>, (pointer, ty), cell: &Cell<'_, 'ir>| {
        let load = b.load(ty, pointer);
        load.set_volatile(at.is_volatile());
        convert(b, load.value(), cell.ty)
    };
    let load = || {
        access.load::<BadObject>(|b, cell| Ok(load_cell(b, locate(b, base, stored, cell), cell)))
    };
    let store = |value| {
        access.store(value, |b, cell, update| {
            let (pointer, ty) = locate(b, base, stored, cell);
            match update()? {
                Update::Part { keep, bits } if is_shared => {
                    if !ty.is_int() || ty.bits() < Some(32) {
                        return Err(BadObject::PartOfShared);
                    }
                    for (operation, operand) in
                        [(RmwOperation::And, keep), (RmwOperation::Or, bits)]
                    {
                        b.atomic_rmw(operation, pointer, operand, "")
                            .set_volatile(at.is_volatile());
                    }
                }
                update => {
                    let value = update.value(b, || load_cell(b, (pointer, ty), cell));
                    b.store(convert(b, value, ty), pointer)
                        .set_volatile(at.is_volatile());
                }
            }
            Ok(())
        })
    };
    match at.opcode() {
        Opcode::Load => replacements.replace(at, load()?),
        Opcode::Store => {
            store(at.operand(0))?;
            replacements.erase(at);
        }
        _ => {
            let (b, old) = (access.module.before(at), load()?);
            store(atomics::new_value(&b, at, old))?;
            atomics::replace(&b, at, old, replacements);
        }
    }
    Ok(())
}

/// An atomic cannot be split or converted, so it stays, and only gets a new pointer.
fn redirect_atomic<'ir>(access: &Access<'_, 'ir>, stored: Type<'ir>) -> Result<(), BadObject> {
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
        // A parameter of no stated type points at its first scalar.
        &[index] if base.is_argument() && stored.member_count() == 0 => {
            b.gep(ty, base, &[index], true)
        }
        // Folded, this would be the variable itself, which points to another type.
        path if path.iter().all(|index| index.is_zero()) => {
            b.gep_instruction(stored, base, &indices, true).value()
        }
        _ => b.gep(stored, base, &indices, true),
    };
    (pointer, ty)
}
