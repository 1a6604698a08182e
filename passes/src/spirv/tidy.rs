//! Last touches to a function whose casts are gone.

use crate::ir::{Function, Module, Opcode};

/// Writes `zext (trunc x)` as a mask where `x` is wider than the result, as it is when part of a
/// wide scalar is read. `llc` does so itself, and forgets to narrow `x`.
pub(super) fn mask_narrowed_integers<'ir>(module: &Module<'ir>, function: Function<'ir>) {
    for zext in function.instructions() {
        let trunc = zext
            .as_op(Opcode::ZExt)
            .and_then(|it| it.operand(0).as_op(Opcode::Trunc));
        if let Some(trunc) = trunc.filter(|it| it.operand(0).ty().bits() > zext.ty().bits()) {
            let b = module.before(zext);
            let mask = b.zext(trunc.ty().const_int(-1), zext.ty());
            let masked = b.and(b.trunc(trunc.operand(0), zext.ty()), mask);
            if masked.as_instruction().is_some() {
                masked.take_name(zext.value());
            }
            zext.replace_and_erase(masked);
            trunc.erase_if_dead();
        }
    }
}

/// Lists each block's predecessors as the parser would, so that even the comments in printed IR
/// are the same after a second run.
pub(super) fn order_predecessors(function: Function<'_>) {
    for block in function.blocks() {
        let branch = block.terminator();
        for (index, operand) in (0..).zip(branch.operands()) {
            branch.set_operand(index, operand);
        }
    }
}
