//! Giving variables the places and the types that SPIR-V has for them, with the same layout.

use rustc_hash::FxHashMap;

use crate::ir::{DataLayout, Function, Module, Opcode, Type, TypeKind};
use crate::memory::Pieces;
use crate::transform::is_composite;

/// Moves allocas to the entry block, where any phi can name them. One in a loop stays, since it
/// makes a new object each time.
pub(super) fn hoist_allocas<'ir>(module: &Module<'ir>, function: Function<'ir>) {
    let blocks: Vec<_> = function.blocks().collect();
    let positions: FxHashMap<_, _> = blocks.iter().copied().zip(0..).collect();
    // A loop through a block needs a branch from there or later to there or earlier.
    let mut earliest_target = usize::MAX;
    for (position, block) in blocks.iter().enumerate().skip(1).rev() {
        let targets = block.successors().map(|it| positions[&it]);
        earliest_target = targets.fold(earliest_target, usize::min);
        if earliest_target <= position {
            continue;
        }
        for old in block.instructions().into_iter().rev() {
            if old.opcode() == Opcode::Alloca && old.operand(0).is_constant() {
                let new = module.at_start(function).copy(old);
                new.take_name(old.value());
                old.replace_and_erase(new.value());
            }
        }
    }
}

/// Turns `alloca T, N` into an alloca of an array, and the long vectors that variables hold,
/// alone or in arrays, into arrays.
pub(super) fn retype(module: &Module<'_>) {
    retype_allocas(module);
    retype_globals(module);
}

fn retype_allocas(module: &Module<'_>) {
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
}

fn retype_globals(module: &Module<'_>) {
    let layout = module.layout();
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
