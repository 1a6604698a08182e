//! Which typed GEPs can stand as access chains, and keeping them whole on the way through `llc`.
//!
//! To LLVM, `gep { [2 x i32], i32 }, @s, 0, 0, %i` with `%i = 2` is the second field. To SPIR-V it is
//! out of range. Unless `%i` is known to stay in its array, the GEP is taken apart into steps, which
//! are casts like any other.
//!
//! Above `-O0`, `llc` folds the constant indices of GEPs into byte offsets, and so brings the casts back.
//! It does not if the first index is `freeze i32 0`. That also tells a second run which GEPs are ours.
//! It would also turn a loop's counter into a pointer, unless the index is `or`ed with that zero.

use super::Language;
use crate::ir::{Function, Gep, Instruction, Module, Opcode, TypeKind, Value};
use crate::memory::upper_bound;
use crate::transform::control_flow::blocks_in_loops;
use crate::transform::variables::Variable;

fn is_frozen_zero(value: Value<'_>) -> bool {
    value
        .as_op(Opcode::Freeze)
        .is_some_and(|it| it.operand(0).is_zero())
}

/// Afterwards, each index of a typed GEP can be taken to stay in its array.
pub(super) fn split_unproven<'ir>(
    module: &Module<'ir>,
    function: Function<'ir>,
    language: Language,
) {
    for old in function.instructions_with(Opcode::Gep) {
        let gep = old.as_gep().filter(|_| old.ty().is_pointer());
        let Some(gep) = gep.filter(|it| it.indices.len() > 1) else {
            continue;
        };
        if is_frozen_zero(gep.indices[0]) {
            thaw(old);
        } else if !(language == Language::Hlsl && gep.inbounds || stays_in_arrays(&gep)) {
            split(module, old, &gep);
        }
    }
}

/// Undoes [`freeze_indices`].
fn thaw(gep: Instruction<'_>) {
    let zero = gep.operand(1);
    gep.set_operand(1, zero.ty().zero());
    for (number, index) in gep.indexed_operands() {
        if let Some(mask) = index.as_op(Opcode::Or).filter(|it| it.operand(1) == zero) {
            gep.set_operand(number, mask.operand(0));
            mask.erase_if_dead();
        }
    }
    zero.erase_if_dead();
}

fn stays_in_arrays(gep: &Gep<'_>) -> bool {
    // What leaves the outermost array leaves the object, which LLVM does not allow either.
    let mut is_outermost =
        gep.indices[0].is_zero() && Variable::at(gep.base).is_some_and(|it| it.ty == gep.source);
    let mut ty = gep.source;
    gep.indices[1..].iter().all(|&index| {
        let count = ty.member_count();
        let stays = is_outermost
            || count == 0
            || index.is_constant()
            || upper_bound(index).is_some_and(|it| it < count);
        let field = index.as_u64().filter(|_| ty.kind() == TypeKind::Struct);
        (ty, is_outermost) = (ty.member(field.unwrap_or(0)).unwrap_or(ty), false);
        stays
    })
}

fn split<'ir>(module: &Module<'ir>, old: Instruction<'ir>, gep: &Gep<'ir>) {
    let (b, mut ty) = (module.before(old), gep.source);
    let mut pointer = b.gep(ty, gep.base, &gep.indices[..1], false);
    for &index in &gep.indices[1..] {
        let field = index.as_u64().filter(|_| ty.kind() == TypeKind::Struct);
        let inner = ty.member(field.unwrap_or(0)).unwrap_or(ty);
        pointer = match field {
            Some(_) => b.gep(ty, pointer, &[b.i32(0), index], false),
            None => b.gep(inner, pointer, &[index], false),
        };
        ty = inner;
    }
    old.replace_keeping_name(pointer);
}

pub(super) fn freeze_indices<'ir>(module: &Module<'ir>, function: Function<'ir>) {
    let mut chains = function.instructions();
    chains.retain(|it| {
        it.opcode() == Opcode::Gep && it.operand_count() > 2 && it.operand(1).is_zero()
    });
    let first = function.walk().find(|it| it.opcode() != Opcode::Alloca);
    let Some(first) = first.filter(|_| !chains.is_empty()) else {
        return;
    };
    let (zero, in_loops) = (
        module.before(first).freeze(module.i32(0)),
        blocks_in_loops(function),
    );
    zero.set_name("zero");
    for gep in chains {
        if in_loops.contains(&gep.block()) {
            for (number, index) in gep
                .indexed_operands()
                .skip(2)
                .filter(|it| !it.1.is_constant())
            {
                let b = module.before(gep);
                gep.set_operand(number, b.or(b.resize(index, b.int(32), true), zero.value()));
            }
        }
        gep.set_operand(1, zero.value());
    }
}
