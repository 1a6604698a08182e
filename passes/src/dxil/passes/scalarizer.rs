//! What `scalarizer` does before LLVM's pass of that name runs.
//!
//! LLVM's pass keeps a vector wherever a bitcast changes the number of lanes. In a DXIL module,
//! `bitcast <2 x i16> %v to i32` becomes `zext lane0 | zext lane1 << 16`, which that pass then frees
//! of its vector. What would crash that pass is folded away or refused.

use crate::dxil::model::ops::{Cause, Op, Shape, Unavailable, intrinsic_name, lanewise_intrinsics};
use crate::dxil::model::target::Target;
use crate::dxil::rewrite::expansions::check_signature;
use crate::transform::expansions::CannotExpand;
use crate::transform::lanes::{fold_extraction, misses_its_vector, overlong_vector, regroup};

use crate::ir::{Call, Instruction, Module, Opcode};
use crate::pipeline::diagnostic::Report;

/// Up to this many lanes, it is cheap to leave a chain of `insertelement`s to LLVM.
const SHORT_VECTOR: u32 = 4;

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let is_dxil = Target::of(module).is_ok();
    for instruction in module.instructions() {
        if let Some(long) = overlong_vector(instruction).filter(|_| is_dxil) {
            report.error_at(instruction, CannotExpand::Type(long.to_string()));
            continue;
        }
        match instruction.opcode() {
            Opcode::ExtractElement if misses_its_vector(instruction) => {
                instruction.discard();
            }
            Opcode::BitCast if is_dxil => split_cast(module, instruction),
            _ => {
                if let Some(call) = instruction.as_call() {
                    check_call(call, report);
                    split_newer_call(module, call);
                }
            }
        }
    }
}

/// The verifier lets wave intrinsics take structs, and others take lanes that do not pair up.
fn check_call(call: Call<'_>, report: &mut Report) {
    let ty = call.ty();
    let op = || Op::lowering(call.called_intrinsic()?);
    if ty.is_vector() {
        if let Err(problem) = check_signature(call) {
            report.error_at(call.instruction(), problem);
        }
    } else if ty.is_aggregate()
        && let Some(op) = op().filter(|op| op.class.result == Shape::T)
    {
        let cause = Cause::Overload {
            found: ty.to_string(),
            is_vector: false,
        };
        report.error_at(call.instruction(), Unavailable { op, cause });
    }
}

/// LLVM's pass splits only the intrinsics that it knows.
fn split_newer_call<'ir>(module: &Module<'ir>, call: Call<'ir>) {
    let callee = call
        .callee()
        .filter(|it| call.ty().is_vector() && it.intrinsic_name().is_none());
    let is_lanewise = |name: &&str| Op::lowering(name).is_some_and(|op| op.class.is_lanewise());
    let Some(name) = callee.and_then(intrinsic_name).filter(is_lanewise) else {
        return;
    };
    let (b, ty) = (
        module.before(*call).with_fast_math(call.fast_math()),
        call.ty(),
    );
    if call.arg_count() == 0 || call.all_args().any(|it| it.ty().lanes() != ty.lanes()) {
        return;
    }
    let lanes = (0..ty.member_count() as u32).map(|lane| {
        let args: Vec<_> = call.all_args().map(|it| b.lane(it, lane)).collect();
        b.call_newer_intrinsic(name, &[args[0].ty()], ty.scalar(), &args)
    });
    call.replace_keeping_name(b.aggregate(ty, &Vec::from_iter(lanes)));
}

fn split_cast<'ir>(module: &Module<'ir>, cast: Instruction<'ir>) {
    let (from, to) = (cast.operand(0), cast.ty());
    if from.ty().lanes() != to.lanes()
        && let Some(value) = regroup(&module.before(cast), from, to)
    {
        let extracts = cast.users_that(Opcode::ExtractElement);
        cast.replace_and_erase(value);
        // LLVM's pass takes quadratic time over a long vector, of which often one bit is read.
        if to.lanes() > Some(SHORT_VECTOR) {
            extracts.into_iter().for_each(fold_extraction);
        }
        value.erase_if_dead();
    }
}

/// The intrinsics whose calls on vectors mean the same call on each lane.
pub(crate) fn lanewise() -> Vec<&'static str> {
    lanewise_intrinsics().collect()
}
