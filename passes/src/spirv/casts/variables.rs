//! Giving variables the types that SPIR-V has for them, with the same layout.

use crate::ir::{DataLayout, Module, Opcode, Type, TypeKind};
use crate::transform::is_long_vector;
use crate::transform::variables::Variable;

/// Turns `alloca T, N` into an alloca of an array, and the long vectors that variables hold,
/// alone or in arrays, into arrays.
pub(super) fn retype(module: &Module<'_>) {
    for old in Variable::all(module)
        .into_iter()
        .filter(|it| it.ty.has_fixed_size())
    {
        let ty = without_long_vectors(module.layout(), old.ty).unwrap_or(old.ty);
        let is_counted = old
            .base
            .as_op(Opcode::Alloca)
            .is_some_and(|it| it.allocated_type() != old.ty);
        if (ty != old.ty || is_counted)
            && let Ok(new) = old.redeclare(module, ty, ty)
        {
            new.take_name(old.base);
            old.replace_and_erase(new);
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
    let lane = Some(ty.scalar()).filter(|_| is_long_vector(ty))?;
    let size = lane.bits().filter(|it| [8, 16, 32, 64].contains(it))? / 8;
    let row = lane.array(layout.alloc_size(ty) / u64::from(size));
    Some(lengths.into_iter().rfold(row, Type::array))
}
