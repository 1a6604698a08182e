//! Turning constant expressions into instructions.

use rustc_hash::FxHashMap;

use crate::ir::{Instruction, Module, Opcode};

/// Replaces each operand of `user` that is a constant expression with instructions.
/// Expressions inside constant vectors and aggregates stay.
pub(crate) fn expand_constant_expressions<'ir>(module: &Module<'ir>, user: Instruction<'ir>) {
    let mut pending = vec![user];
    while let Some(user) = pending.pop() {
        let incoming = (user.opcode() == Opcode::Phi).then(|| user.incoming());
        // A phi that names a block twice must have the same value for it both times.
        let mut built = FxHashMap::default();
        for (index, operand) in user.operands().enumerate() {
            if !operand.is_constant() || operand.operation().is_none() {
                continue;
            }
            let at = incoming
                .as_ref()
                .map_or(user, |it| it[index].1.terminator());
            let expanded = *built.entry((at, operand)).or_insert_with(|| {
                let expanded = module.before(at).expression_as_instruction(operand);
                pending.push(expanded);
                expanded
            });
            user.set_operand(index as u32, expanded.value());
        }
    }
}
