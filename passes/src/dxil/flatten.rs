//! `dxil-flatten-arrays`: arrays get one dimension, and each access one typed GEP.

use super::objects::{self, Object, Rebuild, SHARED};
use super::types::{self, bytes_as_words, is_storable};
use crate::ir::{Module, Opcode, Type, TypeKind};
use crate::report::Report;

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let objects = objects::collect(module, report, |_| true);
    let mut rebuild = Rebuild::new(module, report);
    for object in objects {
        let flat = flattened(module, object.ty);
        if object.escapes && flat != object.ty {
            rebuild.relabel(&object, flat, ".1dim");
        } else {
            let ty = fitted(module, &object, flat);
            rebuild.reshape(object, ty, ty, ".1dim");
        }
    }
    rebuild.finish();
}

fn flattened<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> Type<'ir> {
    types::map(module, ty, &|outer| match outer.kind() {
        TypeKind::Array { element, length } => match element.kind() {
            TypeKind::Array {
                element,
                length: inner,
            } => length
                .checked_mul(inner)
                .map_or(outer, |all| element.array(all)),
            _ => outer,
        },
        _ => outer,
    })
}

/// `flat`, with scalars that suit the way in which the object is really accessed.
fn fitted<'ir>(module: &Module<'ir>, object: &Object<'ir>, flat: Type<'ir>) -> Type<'ir> {
    let layout = module.layout();
    let scalars = || {
        object
            .accesses
            .iter()
            .map(|(at, _)| at.accessed_type().scalar())
    };
    let Some(first) = scalars()
        .next()
        .filter(|_| scalars().all(|it| it.bits().is_some()))
    else {
        return flat;
    };
    // The largest unit that no access splits.
    let grain = object.accesses.iter().fold(8, |grain, (at, offset)| {
        let size = layout.store_size(at.accessed_type().scalar());
        let start = offset
            .alignment(8)
            .max(offset.as_constant().map_or(at.alignment(), |_| 1));
        1u64 << (grain | size | u64::from(start)).trailing_zeros()
    });
    let own = match flat.kind() {
        TypeKind::Array { element, .. } => element,
        _ => flat,
    };
    let (is_blob, size) = (
        own == module.int(8) || own.bits() > Some(64),
        layout.alloc_size(flat),
    );
    if !is_blob && !is_storable(own) {
        return if grain >= 4 {
            bytes_as_words(module, flat)
        } else {
            flat
        };
    }
    let own_size = layout.store_size(own);
    let is_uniform = is_storable(first) && scalars().all(|it| it == first);
    let atomic = object.accesses.iter().find(|(at, _)| at.is_atomic());
    let stores = object
        .accesses
        .iter()
        .any(|(at, _)| at.opcode() == Opcode::Store);
    let would_race = stores && grain < own_size && object.base.ty().address_space() == Some(SHARED);
    let cell = match atomic {
        Some((atomic, _)) => atomic.accessed_type(),
        None if is_blob && is_uniform && grain == layout.store_size(first) => first,
        None if is_blob || would_race => module.int(8 * grain.min(4) as u32),
        None => own,
    };
    match cell == own {
        true => flat,
        false => cell.array(size.div_ceil(layout.alloc_size(cell))),
    }
}
