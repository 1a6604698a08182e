//! Giving variables types that SPIR-V has, with the same layout.

use crate::ir::{DataLayout, Module, Opcode, Type, TypeKind};
use crate::memory::{Pieces, is_composite};

/// Turns `alloca T, N` into an alloca of an array, and the long vectors that variables hold,
/// alone or in arrays, into arrays.
pub(super) fn retype(module: &Module<'_>) {
    let layout = module.layout();
    for old in module
        .instructions()
        .filter(|it| it.opcode() == Opcode::Alloca)
    {
        let ty = match old.operand(0).as_u64() {
            Some(count @ 2..) => old.allocated_type().array(count),
            _ => old.allocated_type(),
        };
        let ty = without_long_vectors(layout, ty).unwrap_or(ty);
        if ty != old.allocated_type() && old.operand(0).is_constant() && ty.has_fixed_size() {
            let b = module.before(old);
            let new = b.alloca(ty);
            new.set_alignment(old.alignment());
            new.take_name(old.value());
            if new.ty() == old.ty() {
                old.replace_and_erase(new.value());
            }
            new.erase_if_dead();
        }
    }
    for old in module.variables() {
        let (Some(ty), Some(value)) = (
            without_long_vectors(layout, old.value_type()),
            old.initializer(),
        ) else {
            continue;
        };
        let converted = match value {
            _ if value.is_undefined() => Ok(ty.undef()),
            _ if value.is_zero() => Ok(ty.zero()),
            _ => Pieces::of(layout, value).and_then(|bytes| bytes.value(&module.folder(), 0, ty)),
        };
        if let Ok(value) = converted {
            let new = module.add_variable("", ty, old.ty().address_space().unwrap_or(0));
            new.copy_properties(old);
            new.set_initializer(value);
            new.take_name(old.value());
            old.replace_uses_with(new.value());
            old.erase();
        }
    }
}

/// The new array also covers the padding after the vector.
fn without_long_vectors<'ir>(layout: DataLayout<'ir>, mut ty: Type<'ir>) -> Option<Type<'ir>> {
    let mut lengths = Vec::new();
    while let TypeKind::Array { element, length } = ty.kind() {
        lengths.push(length);
        ty = element;
    }
    let lane = Some(ty.scalar()).filter(|_| ty.is_vector() && is_composite(ty))?;
    let size = lane.bits().filter(|it| [8, 16, 32, 64].contains(it))? / 8;
    let row = lane.array(layout.alloc_size(ty) / u64::from(size));
    Some(lengths.into_iter().rfold(row, Type::array))
}
