//! Typed buffers, whose texels can only be read and written whole.

use super::error::CastError;
use crate::ir::{AttributePlace, Builder, Instruction, Module, Opcode, Type, Value};
use crate::memory::{Access, Cell, Offset, Pieces, Place};
use crate::spirv::model::{as_getpointer, texel_lane};

pub(super) struct Texel<'ir> {
    pointer: Value<'ir>,
    lane: Type<'ir>,
    /// The handle does not tell, but Clang marks how many bytes the pointer has behind it.
    lanes: Option<u32>,
}

impl<'ir> Texel<'ir> {
    pub(super) fn of(module: &Module<'ir>, pointer: Value<'ir>) -> Option<Self> {
        let call = as_getpointer(pointer)?;
        let lane = texel_lane(call.operand(0).ty()).filter(|it| it.bits() >= Some(8))?;
        let size = call.attribute_value(AttributePlace::Return, "dereferenceable");
        let lanes = size.map(|size| (size / module.layout().store_size(lane)).clamp(1, 4) as u32);
        Some(Self {
            pointer,
            lane,
            lanes,
        })
    }

    fn ty(&self) -> Type<'ir> {
        match self.lanes.unwrap_or(4) {
            1 => self.lane,
            lanes => self.lane.vector(lanes),
        }
    }

    pub(super) fn place(&self, offset: Offset<'ir>) -> Place<'ir> {
        Place::new(self.pointer, self.ty(), offset)
    }

    /// `llc` can read the first lanes of a texel. Writing them would spoil the others.
    pub(super) fn is_legal(&self, access: Instruction<'ir>, pointer: Value<'ir>) -> bool {
        let ty = access.accessed_type();
        let is_whole = self.lanes.is_none() || ty == self.ty();
        pointer == self.pointer
            && ty.scalar() == self.lane
            && ty.member_count() <= 4
            && (is_whole || access.opcode() == Opcode::Load)
    }

    pub(super) fn read(&self, b: &Builder<'_, 'ir>, cell: &Cell<'_, 'ir>) -> Value<'ir> {
        cell.extract(b, b.load(self.ty(), self.pointer).value())
    }

    pub(super) fn write(&self, access: &Access<'_, 'ir>) -> Result<(), CastError> {
        let (store, b, ty) = (access.at, access.module.before(access.at), self.ty());
        if store.is_atomic() {
            return Err(CastError::NoAtomicForm("texel".to_owned()));
        }
        let length = b.layout().store_size(store.accessed_type());
        access.place.clamp(b.layout(), length)?;
        // HLSL defines a store to part of a texel as a load and a store of all of it.
        let texel = match length < b.layout().store_size(ty) {
            true => access.store_into(b.load(ty, self.pointer).value())?,
            false => Pieces::of(b.layout(), store.operand(0))?.value(&b, 0, ty)?,
        };
        b.store(texel, self.pointer)
            .set_volatile(store.is_volatile());
        Ok(())
    }
}
