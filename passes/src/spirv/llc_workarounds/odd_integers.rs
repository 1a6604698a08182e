//! Integers of widths that SPIR-V lacks, and the vectors of bits that are cast to and from them.
//!
//! `instcombine` tests a lane of a `bool4` as one of a `<128 x i1>`, and all four at once as an `i4`.
//! `llc` cannot compile the first, and computes the second in eight bits without wrapping.

use crate::ir::{Instruction, LiveFunction, Module, Opcode};
use crate::spirv::model::is_odd_integer;
use crate::transform::lanes::{fold_extractions, overlong_vector, regroup};
use crate::transform::narrow_integers::{self, Widths};
use crate::transform::{is_long_vector, long_integers, remove_dead_code};

pub(crate) fn remove<'ir>(module: &Module<'ir>, function: LiveFunction<'ir>) {
    let is_illegal_cast = |it: &Instruction<'ir>| {
        it.opcode() == Opcode::BitCast
            && [it.ty(), it.operand(0).ty()].into_iter().any(|ty| {
                is_odd_integer(ty)
                    || is_long_vector(ty)
                    || ty.is_vector() && ty.scalar().bits() == Some(1)
            })
            && overlong_vector(*it).is_none()
    };
    let mut instructions = function.walk();
    if !instructions.any(|it| is_odd_integer(it.ty()) || is_illegal_cast(&it)) {
        return;
    }
    for cast in function.instructions().into_iter().filter(is_illegal_cast) {
        if let Some(value) = regroup(&module.before(cast), cast.operand(0), cast.ty()) {
            cast.replace_keeping_name(value);
        }
    }
    fold_extractions(*function);
    remove_dead_code(*function);
    long_integers::split(module, function, 64);
    narrow_integers::widen(module, function, Widths { narrowest: 8 });
}
