//! What LLVM's scalarizer leaves of vectors.

use std::iter;

use super::replace;
use crate::ir::{Function, Instruction, Module, Opcode, Value};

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

fn inserted<'ir>(vector: Value<'ir>, lane: Value<'ir>) -> Option<Value<'ir>> {
    let lane = lane.as_u64()?;
    let earlier = |vector: &Value<'ir>| Some(vector.as_op(Opcode::InsertElement)?.operand(0));
    let skips = |vector: &Value<'ir>| {
        let insert = vector.as_op(Opcode::InsertElement);
        insert
            .and_then(|it| it.operand(2).as_u64())
            .is_some_and(|other| other != lane)
    };
    let source = iter::successors(Some(vector), earlier).find(|vector| !skips(vector))?;
    match source.as_op(Opcode::InsertElement) {
        Some(insert) => insert.operand(2).as_u64().map(|_| insert.operand(1)),
        None => source.const_member(lane),
    }
}
