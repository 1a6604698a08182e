//! Where HLSL puts the members of a buffer, and where `llc` would.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::model::{buffer_contents, cbuffer_contents, creators, space};
use crate::ir::{Call, Module, Type, TypeKind};
use crate::memory::{Offset, is_padding, member};
use crate::transform::types::{check_complexity, map_type};
use crate::transform::variables::Variable;

/// `ty` with each member where HLSL has it in the address space `space`. `llc` follows the data
/// layout, which gives a 3-vector the room of four lanes, and Clang packs structs so tightly that a
/// `double` may be misaligned. Only in a cbuffer does Clang write the padding itself.
pub(super) fn laid_out<'ir>(module: &Module<'ir>, ty: Type<'ir>, space: u32) -> Type<'ir> {
    let aligned = |ty| {
        map_type(module, ty, &|it| match it.kind() {
            TypeKind::Vector { element, lanes } => element.array(lanes.into()),
            TypeKind::Struct => module.literal_struct(&it.subtypes(), false),
            _ => it,
        })
    };
    let size = |ty| module.layout().alloc_size(ty);
    map_type(module, ty, &|it| match it.kind() {
        TypeKind::Vector { element, lanes: 3 } => element.array(3),
        TypeKind::Struct
            if it.is_packed() && space != space::UNIFORM && size(aligned(it)) > size(it) =>
        {
            aligned(it)
        }
        _ => it,
    })
}

/// `ty` with fields in the gaps of each struct that holds an `i64`, which `llc` aligns to 4 bytes.
pub(super) fn with_fillers<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> Type<'ir> {
    let layout = module.layout();
    map_type(module, ty, &|it| {
        if it.kind() != TypeKind::Struct
            || it.is_packed()
            || !it.contains(|it| it == module.int(64))
        {
            return it;
        }
        let members = (0..it.member_count()).map(|index| member(layout, it, index));
        let starts = members
            .map(|it| (it.offset, Some(it.ty)))
            .chain([(layout.alloc_size(it), None)]);
        let (mut fields, mut end) = (Vec::new(), 0);
        for (start, field) in starts {
            if start > end {
                let unit = Offset::bytes((start | end).cast_signed()).alignment(4);
                fields.push(module.int(8 * unit).array((start - end) / u64::from(unit)));
            }
            fields.extend(field);
            end = start + field.map_or(0, |it| layout.alloc_size(it));
        }
        if fields.len() as u64 == it.member_count() {
            it
        } else {
            module.literal_struct(&fields, true)
        }
    })
}

/// Whether `llc` would lay `ty` out otherwise than HLSL does. It also gets those arrays in a cbuffer
/// wrong that have padding after all but their last element.
fn is_mislaid<'ir>(module: &Module<'ir>, ty: Type<'ir>, space: u32) -> bool {
    let is_padded_array = |ty: Type<'_>| matches!(ty.kind(), TypeKind::Array { element, .. } if element.is_aggregate() && element.subtypes().into_iter().any(is_padding));
    check_complexity(ty).is_ok()
        && ty.has_fixed_size()
        && (with_fillers(module, laid_out(module, ty, space)) != ty || ty.contains(is_padded_array))
}

/// The calls that create a handle of a buffer that [`is_mislaid`], and what that holds.
pub(super) fn mislaid_buffers<'ir>(module: &Module<'ir>) -> Vec<(Call<'ir>, Type<'ir>)> {
    let mut known = FxHashMap::default();
    let buffers = creators(module)
        .into_iter()
        .filter_map(|it| Some((it, buffer_contents(it.ty())?)));
    let is_mislaid = |&(creator, contents): &(Call<'ir>, Type<'ir>)| {
        *known
            .entry(creator.ty())
            .or_insert_with(|| is_mislaid(module, contents, space_of(creator.ty())))
    };
    buffers.filter(is_mislaid).collect()
}

pub(super) fn push_constants<'ir>(module: &Module<'ir>) -> impl Iterator<Item = Variable<'ir>> {
    let globals = module
        .variables()
        .into_iter()
        .filter(|it| it.ty().address_space() == Some(space::PUSH_CONSTANT));
    globals.filter_map(|it| Variable::at(it.value()))
}

/// Whether `ty` is a struct, and part of what some buffer holds.
pub(super) fn is_in_buffer<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> bool {
    let handles = creators(module).into_iter().map(|it| it.ty()).unique();
    let mut contents = handles.filter_map(buffer_contents);
    ty.kind() == TypeKind::Struct && contents.any(|it| it.contains(|it| it == ty))
}

pub(super) fn mislaid_push_constants<'ir>(module: &Module<'ir>) -> Vec<Variable<'ir>> {
    push_constants(module)
        .filter(|it| is_mislaid(module, it.ty, space::PUSH_CONSTANT))
        .collect()
}

/// The address space of the pointers into a buffer.
pub(super) fn space_of(handle: Type<'_>) -> u32 {
    cbuffer_contents(handle).map_or(space::STORAGE_BUFFER, |_| space::UNIFORM)
}
