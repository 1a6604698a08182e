//! Choosing an object's scalars by how it is accessed, which need not be how it was declared.
//!
//! To LLVM a variable is only bytes. A `{ i16, i32 }` whose first word is stored whole has data in
//! its padding, and in a `{ [4 x float], i32 }` a variable index into the array may lead to the last
//! field. Such a variable becomes a flat array of words, in which every byte has a place.

use itertools::Itertools;

use super::Object;
use crate::dxil::model::types::{bytes_as_words, has_native_16_bit, is_shared, is_storable};
use crate::ir::{DataLayout, Instruction, Module, Opcode, Type};
use crate::memory::{Coverage, Offset, Place};

/// `ty`, which has the layout of `object`, or else an array of scalars that suit its accesses.
pub(crate) fn fitted<'ir>(module: &Module<'ir>, object: &Object<'ir>, ty: Type<'ir>) -> Type<'ir> {
    let (layout, accesses) = (module.layout(), &object.accesses);
    let mut scalars = accesses.iter().map(|(at, _)| at.accessed_type().scalar());
    if accesses.is_empty() || scalars.any(|it| it.bits().is_none()) {
        return ty;
    }
    let granularity = accesses
        .iter()
        .map(|(at, offset)| granularity(layout, *at, offset))
        .fold(8, u64::min);
    let declared = if granularity >= 4 {
        bytes_as_words(module, ty)
    } else {
        ty
    };
    match cell(module, object, ty, granularity).filter(|_| !suits(module, object, ty, declared)) {
        Some(cell) if cell != ty.element_or_self() => {
            cell.array(layout.alloc_size(ty).div_ceil(layout.alloc_size(cell)))
        }
        _ => declared,
    }
}

/// Whether the accesses can be made to the scalars of `view`, which is `ty` but for its bytes.
fn suits<'ir>(module: &Module<'ir>, object: &Object<'ir>, ty: Type<'ir>, view: Type<'ir>) -> bool {
    let (layout, own) = (module.layout(), ty.element_or_self());
    let is_shared = is_shared(object.base);
    // A narrower integer would be widened, and groupshared memory is scarce.
    let narrowest = if has_native_16_bit(module) { 16 } else { 32 };
    let is_narrow = |it: Type<'ir>| it.is_int() && it.bits() < Some(narrowest);
    if own == module.int(8) || own.bits() > Some(64) || is_shared && view.contains(is_narrow) {
        return false;
    }
    object.accesses.iter().all(|(at, offset)| {
        let place = Place::new(object.base, view, offset.clone());
        let accessed = at.accessed_type();
        match place.coverage(layout, layout.store_size(accessed), at.alignment()) {
            Coverage::Irregular => false,
            _ if at.is_atomic() && is_shared => !is_storable(own) || own == accessed,
            // Threads that change different parts of one scalar would undo each other's stores.
            Coverage::PartsOfScalars => !(is_shared && at.opcode() == Opcode::Store),
            Coverage::WholeScalars => true,
        }
    })
}

/// The element for a flat array. There is none if atomics disagree about it.
fn cell<'ir>(
    module: &Module<'ir>,
    object: &Object<'ir>,
    ty: Type<'ir>,
    granularity: u64,
) -> Option<Type<'ir>> {
    let is_shared = is_shared(object.base);
    let accesses = object.accesses.iter().map(|(at, _)| at);
    let atomics = accesses.clone().filter(|at| is_shared && at.is_atomic());
    match atomics.map(|at| at.accessed_type()).all_equal_value() {
        Err(None) => {}
        atomic => return atomic.ok(),
    }
    let (long, short) = (module.int(64), module.int(16));
    let has_shorts = has_native_16_bit(module);
    let mut scalars = accesses.map(|at| at.accessed_type().scalar());
    Some(match scalars.all_equal_value() {
        // The optimiser copies any eight bytes as an `i64`, which not every device has.
        Ok(only) if only == long && !ty.contains(|it| it == long) => module.int(32),
        Ok(only)
            if is_storable(only)
                && granularity == module.layout().store_size(only)
                && (only != short || has_shorts || !is_shared) =>
        {
            only
        }
        _ if !is_shared || granularity == 2 && has_shorts => {
            module.int(8 * granularity.min(4) as u32)
        }
        _ => module.int(32),
    })
}

/// The largest unit of up to eight bytes that `access` touches only whole.
fn granularity<'ir>(
    layout: DataLayout<'ir>,
    access: Instruction<'ir>,
    offset: &Offset<'ir>,
) -> u64 {
    let stated = offset.as_constant().map_or(access.alignment(), |_| 1);
    let start = offset.alignment(8).max(stated);
    let size = layout.store_size(access.accessed_type().scalar()) as i64;
    Offset::bytes(size).alignment(start.min(8)).into()
}
