//! Sizes, alignments and offsets.

use llvm_sys::target::*;

use super::ffi::handle;
use super::{Type, TypeKind};

handle! {
    /// A module's data layout. Its methods give bytes, and panic on a type that has no size.
    pub(crate) DataLayout(LLVMOpaqueTargetData)
}

impl<'ir> DataLayout<'ir> {
    /// The distance between two elements of an array of `ty`.
    pub(crate) fn alloc_size(self, ty: Type<'ir>) -> u64 {
        unsafe { LLVMABISizeOfType(self.raw(), sized(ty).raw()) }
    }

    /// How many bytes a store of `ty` may write.
    pub(crate) fn store_size(self, ty: Type<'ir>) -> u64 {
        unsafe { LLVMStoreSizeOfType(self.raw(), sized(ty).raw()) }
    }

    pub(crate) fn abi_alignment(self, ty: Type<'ir>) -> u32 {
        reported_alignment(unsafe { LLVMABIAlignmentOfType(self.raw(), sized(ty).raw()) })
    }

    pub(crate) fn field_offset(self, record: Type<'ir>, field: u32) -> u64 {
        assert!(record.kind() == TypeKind::Struct && u64::from(field) < record.member_count());
        unsafe { LLVMOffsetOfElement(self.raw(), sized(record).raw(), field) }
    }

    /// The last field of a struct that starts at or before `offset`.
    pub(crate) fn field_at(self, record: Type<'ir>, offset: u64) -> u32 {
        assert!(record.kind() == TypeKind::Struct && record.member_count() > 0);
        unsafe { LLVMElementAtOffset(self.raw(), sized(record).raw(), offset) }
    }
}

/// The C API reports an alignment of 2^32 or more as 0.
pub(super) fn reported_alignment(bytes: u32) -> u32 {
    if bytes == 0 { 1 << 31 } else { bytes }
}

#[track_caller]
fn sized(ty: Type<'_>) -> Type<'_> {
    assert!(ty.is_sized(), "{ty} has no size");
    ty
}
