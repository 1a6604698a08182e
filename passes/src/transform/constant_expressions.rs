//! Turning constant expressions into instructions.

use crate::ir::{Instruction, Module};

/// Replaces each operand of `user` that is a constant expression with instructions.
/// Expressions inside constant vectors and aggregates stay.
pub(crate) fn expand_constant_expressions<'ir>(module: &Module<'ir>, user: Instruction<'ir>) {
    let mut pending = vec![user];
    while let Some(user) = pending.pop() {
        user.map_operands(module, |b, operand| {
            if !operand.is_expression() {
                return operand;
            }
            let expanded = b.expression_as_instruction(operand);
            pending.push(expanded);
            expanded.value()
        });
    }
}
