//! Rewriting the types of objects and resources.

use super::metadata::has_module_flag;
use super::target::Target;
use crate::ir::{DataLayout, Module, Type, TypeKind, Value};
use crate::memory::member;
use crate::transform::types::map_type;

/// The address space of `groupshared`.
pub(crate) const SHARED: u32 = 3;

pub(crate) fn is_shared(pointer: Value<'_>) -> bool {
    pointer.ty().address_space() == Some(SHARED)
}

/// Whether `new`, made from `old` by [`map_type`], keeps every element and field where it was.
pub(crate) fn same_layout<'ir>(layout: DataLayout<'ir>, old: Type<'ir>, new: Type<'ir>) -> bool {
    let keeps = |index| {
        let (old, new) = (member(layout, old, index), member(layout, new, index));
        old.offset == new.offset && same_layout(layout, old.ty, new.ty)
    };
    old == new
        || layout.alloc_size(old) == layout.alloc_size(new)
            && match old.kind() {
                TypeKind::Struct => (0..old.member_count()).all(keeps),
                TypeKind::Vector { element, .. } if element.bits() < Some(8) => false,
                _ if old.member_count() == new.member_count() && old.member_count() > 0 => keeps(1),
                _ => true,
            }
}

/// `ty` with words in place of arrays of bytes, which is how front ends spell padding and blobs.
pub(crate) fn bytes_as_words<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> Type<'ir> {
    let words = map_type(module, ty, &|it| match it.kind() {
        TypeKind::Array { element, length } if element == module.int(8) && length % 4 == 0 => {
            module.int(32).array(length / 4)
        }
        _ => it,
    });
    if same_layout(module.layout(), ty, words) {
        words
    } else {
        ty
    }
}

/// Whether `i16` and `half` have exactly 16 bits. Otherwise DXIL takes them for minimum-precision
/// types, which may be computed in 32 bits, and take four bytes in a buffer.
pub(crate) fn has_native_16_bit(module: &Module<'_>) -> bool {
    Target::of(module).is_ok_and(|target| target.at_least(2))
        && has_module_flag(module, "dx.nativelowprec")
}

/// Whether DXIL has values of the integer or floating-point type `ty`.
pub(crate) fn is_legal_scalar(ty: Type<'_>) -> bool {
    matches!(ty.bits(), Some(1 | 16 | 32 | 64))
}

/// Whether memory and buffers can hold `ty` as it is.
pub(crate) fn is_storable(ty: Type<'_>) -> bool {
    matches!(ty.bits(), Some(16 | 32 | 64))
}
