//! What LLVM's scalarizer leaves of vectors.

use super::replace;
use crate::dxil::passes::scalarizer::inserted;
use crate::ir::{Function, Instruction, Module, Opcode};

/// Makes the lane of an `extractelement` or `insertelement` an `i32`.
pub(crate) fn narrow_index<'ir>(module: &Module<'ir>, instruction: Instruction<'ir>) {
    let last = instruction.operand_count() - 1;
    let (lane, int) = (instruction.operand(last), module.int(32));
    if lane.ty() != int {
        instruction.set_operand(last, module.before(instruction).resize(lane, int, false));
    }
}

/// Replaces the extraction of a lane with the value that was inserted there.
pub(super) fn fold_lanes(function: Function<'_>) {
    for extract in function.instructions() {
        if extract.opcode() == Opcode::ExtractElement
            && let Some(value) = inserted(extract.operand(0), extract.operand(1))
        {
            replace(extract, value);
        }
    }
}
