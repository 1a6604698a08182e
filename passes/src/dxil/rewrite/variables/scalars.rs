//! Reading, writing and initialising the scalars of a reshaped object.

use super::SHARED;
use crate::ir::{Builder, Instruction, Type, Value};
use crate::memory::{Access, Cell, MemoryError, Storage};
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

/// An object, as the target of one access.
pub(super) struct Scalars<'ir> {
    base: Value<'ir>,
    stored: Type<'ir>,
    /// The access that is being replaced.
    like: Instruction<'ir>,
    /// For an atomic, nothing is read: the pointers and their types are only noted here.
    probed: Option<Vec<(Value<'ir>, Type<'ir>)>>,
}

pub(super) struct Slot<'ir> {
    pointer: Value<'ir>,
    seen: Type<'ir>,
    stored: Type<'ir>,
}

impl<'ir> Scalars<'ir> {
    pub(super) fn new(access: &Access<'_, 'ir>, stored: Type<'ir>) -> Self {
        Self {
            base: access.place.object,
            stored,
            like: access.at,
            probed: None,
        }
    }

    /// An atomic cannot be split or converted, so it stays, and only gets a new pointer.
    pub(super) fn redirect_atomic(mut self, access: &Access<'_, 'ir>) -> Result<(), BadObject> {
        let at = access.at;
        self.probed = Some(Vec::new());
        access.load(&mut self, at.accessed_type())?;
        let (Some(&[(pointer, ty)]), Some(index)) = (self.probed.as_deref(), at.pointer_index())
        else {
            return Err(BadObject::Atomic);
        };
        let in_branch = pointer
            .as_instruction()
            .is_some_and(|it| it.block() != at.block());
        if ty != at.accessed_type() || in_branch {
            return Err(BadObject::Atomic);
        }
        at.set_operand(index, pointer);
        Ok(())
    }
}

impl<'ir> Storage<'ir> for Scalars<'ir> {
    type Slot = Slot<'ir>;
    type Error = BadObject;

    fn locate(&mut self, b: &Builder<'_, 'ir>, cell: Cell<'_, 'ir>) -> Slot<'ir> {
        let step = |ty: Type<'ir>, index: &Value<'ir>| ty.member(index.as_u64().unwrap_or(0));
        let stored = cell
            .path
            .iter()
            .try_fold(self.stored, step)
            .unwrap_or(cell.ty);
        let indices = [&[b.i32(0)], cell.path].concat();
        let pointer = match cell.path {
            [] => self.base,
            // Folded, this would be the variable itself, which points to another type.
            path if path.iter().all(|index| index.is_zero()) => b
                .gep_instruction(self.stored, self.base, &indices, true)
                .value(),
            _ => b.gep(self.stored, self.base, &indices, true),
        };
        Slot {
            pointer,
            seen: cell.ty,
            stored,
        }
    }

    fn read(&mut self, b: &Builder<'_, 'ir>, slot: &Slot<'ir>) -> Result<Value<'ir>, BadObject> {
        if let Some(probed) = &mut self.probed {
            probed.push((slot.pointer, slot.stored));
            return Ok(slot.seen.poison());
        }
        let load = b.load(slot.stored, slot.pointer);
        load.set_volatile(self.like.is_volatile());
        Ok(convert(b, load.value(), slot.seen))
    }

    fn write(
        &mut self,
        b: &Builder<'_, 'ir>,
        slot: &Slot<'ir>,
        value: Value<'ir>,
    ) -> Result<(), BadObject> {
        let store = b.store(convert(b, value, slot.stored), slot.pointer);
        store.set_volatile(self.like.is_volatile());
        Ok(())
    }

    fn write_part(
        &mut self,
        b: &Builder<'_, 'ir>,
        slot: &Slot<'ir>,
        keep: Value<'ir>,
        bits: Value<'ir>,
    ) -> Result<(), BadObject> {
        if self.base.ty().address_space() == Some(SHARED) {
            return Err(BadObject::PartOfShared);
        }
        self.write_unshared_part(b, slot, keep, bits)
    }
}
