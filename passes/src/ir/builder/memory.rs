//! Allocas, loads, stores and GEPs.

use llvm_sys::core::*;

use super::{Builder, UNNAMED};
use crate::ir::ffi::raw_parts;
use crate::ir::{Instruction, Type, Value};

impl<'ir> Builder<'_, 'ir> {
    #[track_caller]
    pub(crate) fn alloca(&self, ty: Type<'ir>) -> Instruction<'ir> {
        assert!(ty.is_sized());
        Instruction(self.build(|raw| unsafe { LLVMBuildAlloca(raw, ty.raw(), UNNAMED) }))
    }

    /// Loads a `ty`.
    #[track_caller]
    pub fn load(&self, ty: Type<'ir>, pointer: Value<'ir>) -> Instruction<'ir> {
        assert!(ty.is_sized() && pointer.ty().is_pointer());
        Instruction(
            self.build(|raw| unsafe { LLVMBuildLoad2(raw, ty.raw(), pointer.raw(), UNNAMED) }),
        )
    }

    /// Stores `value`.
    #[track_caller]
    pub fn store(&self, value: Value<'ir>, pointer: Value<'ir>) -> Instruction<'ir> {
        assert!(value.ty().is_sized() && pointer.ty().is_pointer());
        Instruction(self.build(|raw| unsafe { LLVMBuildStore(raw, value.raw(), pointer.raw()) }))
    }

    /// A GEP, which folds to a constant when its base and indices are constants.
    #[track_caller]
    pub(crate) fn gep(
        &self,
        source: Type<'ir>,
        base: Value<'ir>,
        indices: &[Value<'ir>],
        inbounds: bool,
    ) -> Value<'ir> {
        let member =
            |ty: Type<'ir>, index: &Value<'ir>| ty.member(index.as_u64().unwrap_or(u64::MAX));
        assert!(source.is_sized() && base.ty().scalar().is_pointer());
        assert!(indices.iter().all(|it| it.ty().scalar().is_int()));
        assert!(indices.iter().skip(1).try_fold(source, member).is_some());
        let (indices, count) = raw_parts(indices);
        let build = if inbounds {
            LLVMBuildInBoundsGEP2
        } else {
            LLVMBuildGEP2
        };
        self.build(|raw| unsafe { build(raw, source.raw(), base.raw(), indices, count, UNNAMED) })
    }

    /// A bitcast of `pointer` to its own type, which the builder would otherwise leave out.
    pub(crate) fn pointer_bitcast(&self, pointer: Value<'ir>) -> Value<'ir> {
        assert!(pointer.ty().is_pointer());
        let stand_in = pointer.ty().vector(1).poison();
        let cast = self.unfolded(stand_in, |vector| self.bitcast(vector, pointer.ty()));
        unsafe { LLVMSetOperand(cast.raw(), 0, pointer.raw()) };
        cast.value()
    }

    /// A GEP that stays an instruction, even on a global with all indices zero.
    pub(crate) fn gep_instruction(
        &self,
        source: Type<'ir>,
        base: Value<'ir>,
        indices: &[Value<'ir>],
        inbounds: bool,
    ) -> Instruction<'ir> {
        self.unfolded(base, |base| self.gep(source, base, indices, inbounds))
    }
}
