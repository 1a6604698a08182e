//! Choosing an object's scalars by how it is accessed, which need not be how it was declared.

use super::{Object, SHARED};
use crate::dxil::model::types::{bytes_as_words, is_storable};
use crate::ir::{DataLayout, Instruction, Module, Opcode, Type, TypeKind};
use crate::memory::{Offset, scalars};

/// `ty`, which has the layout of `object`, or else an array of scalars that suit its accesses.
pub(crate) fn fitted<'ir>(module: &Module<'ir>, object: &Object<'ir>, ty: Type<'ir>) -> Type<'ir> {
    let (layout, accesses) = (module.layout(), &object.accesses);
    let accessed = || accesses.iter().map(|(at, _)| at.accessed_type().scalar());
    let Some(first) = accessed()
        .next()
        .filter(|_| accessed().all(|it| it.bits().is_some()))
    else {
        return ty;
    };
    let granularity = accesses
        .iter()
        .map(|(at, offset)| granularity(layout, *at, offset))
        .fold(8, u64::min);
    let own = element_of(ty);
    let is_bytes = own == module.int(8) || own.bits() > Some(64);
    let is_uniform = is_storable(first) && accessed().all(|it| it == first);
    // Threads that change different parts of one scalar would undo each other's stores.
    let would_race = object.base.ty().address_space() == Some(SHARED)
        && accesses.iter().any(|(at, offset)| {
            at.opcode() == Opcode::Store && may_split_scalar(layout, ty, *at, offset)
        });
    let cell = match accesses.iter().find(|(at, _)| at.is_atomic()) {
        Some((atomic, _)) if is_bytes || is_storable(own) => atomic.accessed_type(),
        None if is_bytes && is_uniform && granularity == layout.store_size(first) => first,
        None if is_bytes || would_race => module.int(8 * granularity.min(4) as u32),
        _ if granularity >= 4 => return bytes_as_words(module, ty),
        _ => return ty,
    };
    match cell == own {
        true => ty,
        false => cell.array(layout.alloc_size(ty).div_ceil(layout.alloc_size(cell))),
    }
}

fn element_of(ty: Type<'_>) -> Type<'_> {
    match ty.kind() {
        TypeKind::Array { element, .. } => element,
        _ => ty,
    }
}

/// The largest unit of up to eight bytes that `access` touches only whole.
fn granularity<'ir>(
    layout: DataLayout<'ir>,
    access: Instruction<'ir>,
    offset: &Offset<'ir>,
) -> u64 {
    let stated = offset.as_constant().map_or(access.alignment(), |_| 1);
    let start = offset.alignment(8).max(stated);
    let size = Offset::bytes(
        layout
            .store_size(access.accessed_type().scalar())
            .cast_signed(),
    );
    size.alignment(start.min(8)).into()
}

/// Whether `access` may touch only some bytes of one of the scalars of `ty`.
fn may_split_scalar<'ir>(
    layout: DataLayout<'ir>,
    ty: Type<'ir>,
    access: Instruction<'ir>,
    offset: &Offset<'ir>,
) -> bool {
    let stride = layout.alloc_size(element_of(ty)).cast_signed().max(1);
    if offset.step() % stride != 0 {
        let granularity = granularity(layout, access, offset);
        return ty.contains(|it| it.bits().is_some() && layout.store_size(it) != granularity);
    }
    let start = offset.constant.rem_euclid(stride).cast_unsigned();
    let end = start.saturating_add(layout.store_size(access.accessed_type()));
    let is_inside_scalar =
        |edge: u64| scalars(layout, ty, edge..edge.saturating_add(1)).any(|it| it.offset < edge);
    is_inside_scalar(start) || is_inside_scalar(end)
}
