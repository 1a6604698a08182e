//! Last touches to a function whose casts are gone.

use std::collections::BTreeSet;
use std::iter;

use crate::ir::{Function, LiveFunction, Module, Opcode, Value};

/// Makes each `trunc` stop at the widths to which its result may be extended again. `llc` turns
/// `zext (trunc x)` into a mask, and forgets to narrow an `x` that is wider than the result.
/// It finds such pairs across other instructions, so any `zext` in the function counts.
pub(crate) fn truncate_in_steps<'ir>(module: &Module<'ir>, function: Function<'ir>) {
    let instructions = function.instructions();
    let casts = |opcode| {
        let all = instructions.iter().filter(move |it| it.opcode() == opcode);
        all.filter_map(|&it| Some((it, it.operand(0).ty().bits()?, it.ty().bits()?)))
    };
    let extensions: BTreeSet<_> = casts(Opcode::ZExt)
        .map(|(_, from, to)| (from, to))
        .collect();
    for (mut trunc, from, mut to) in casts(Opcode::Trunc) {
        while let Some(&(_, stop)) = extensions.range((to, to)..(to, from)).next() {
            let step = module
                .before(trunc)
                .trunc(trunc.operand(0), module.int(stop));
            trunc.set_operand(0, step);
            let Some(step) = step.as_instruction() else {
                break;
            };
            (trunc, to) = (step, stop);
        }
    }
}

/// Takes each nested member out of its aggregate in one step. `llc` writes an undefined value for
/// an array that is extracted on the way.
pub(crate) fn extract_at_once<'ir>(module: &Module<'ir>, function: LiveFunction<'ir>) {
    let extraction = |value: Value<'ir>| value.as_op(Opcode::ExtractValue);
    for old in function.instructions() {
        if old.is_erased() {
            continue;
        }
        let steps = iter::successors(extraction(old.value()), |it| extraction(it.operand(0)));
        if let steps @ [_, .., first] = &Vec::from_iter(steps)[..] {
            let path = steps.iter().rev().flat_map(|it| it.indices()).copied();
            let new = module
                .before(old)
                .extract_path(first.operand(0), &Vec::from_iter(path));
            old.replace_keeping_name(new);
            steps[1].erase_if_dead();
        }
    }
}

/// Lists each block's predecessors as the parser would, so that even the comments in printed IR
/// are the same after a second run.
pub(crate) fn order_predecessors(function: Function<'_>) {
    for block in function.blocks() {
        let branch = block.terminator();
        for (index, operand) in branch.indexed_operands() {
            branch.set_operand(index, operand);
        }
    }
}
