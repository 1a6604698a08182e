//! Rewriting the types of objects and resources.

use super::metadata::has_module_flag;
use super::target::Target;
use crate::ir::{DataLayout, Module, Type, TypeKind};
use crate::memory::member;
use crate::pipeline::diagnostic::Problem;

const MAX_DEPTH: usize = 256;
const MAX_FIELDS: usize = 1 << 16;

/// A type that the recursive functions here must not be given.
#[derive(Debug, thiserror::Error)]
#[error("a type nests deeper than the limit of {MAX_DEPTH}, or has more than {MAX_FIELDS} fields")]
pub(crate) struct TooComplex;

impl Problem for TooComplex {}

/// Named structs can nest without limit, and double in size at each level.
pub(crate) fn check_complexity(ty: Type<'_>) -> Result<(), TooComplex> {
    let (mut pending, mut visited) = (vec![(ty, 0)], 0);
    while let Some((ty, depth)) = pending.pop() {
        visited += 1;
        if depth > MAX_DEPTH || visited > MAX_FIELDS {
            return Err(TooComplex);
        }
        if ty.is_aggregate() {
            pending.extend(ty.subtypes().into_iter().map(|inner| (inner, depth + 1)));
        }
    }
    Ok(())
}

/// Rebuilds `ty` from the inside out, passing each array, struct and leaf through `change`.
pub(crate) fn map<'ir>(
    module: &Module<'ir>,
    ty: Type<'ir>,
    change: &dyn Fn(Type<'ir>) -> Type<'ir>,
) -> Type<'ir> {
    change(match ty.kind() {
        TypeKind::Array { element, length } => map(module, element, change).array(length),
        TypeKind::Struct => {
            let old = ty.subtypes();
            let new: Vec<_> = old.iter().map(|&it| map(module, it, change)).collect();
            if new == old {
                ty
            } else {
                module.literal_struct(&new, ty.is_packed())
            }
        }
        _ => ty,
    })
}

/// Whether `new`, made from `old` by [`map`], keeps every element and field where it was.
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
    let words = map(module, ty, &|it| match it.kind() {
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
