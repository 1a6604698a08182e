//! What `scalarizer` does before LLVM's pass of that name runs.
//!
//! LLVM's pass keeps a vector wherever a bitcast changes the number of lanes. In a DXIL module,
//! such a cast becomes shifts between its lanes, which that pass then frees of their vectors.
//! What would crash that pass is folded away or refused.

use std::iter;

use super::intrinsic_expansion::{CannotExpand, MOST_LANES, check_signature};
use crate::dxil::model::ops::{Cause, Op, Shape, Unavailable};
use crate::dxil::model::target::Target;
use crate::dxil::rewrite::calls::replace;
use crate::ir::{Builder, Call, Instruction, Module, Opcode, Type, Value};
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
                replace(instruction, instruction.ty().poison());
            }
            Opcode::BitCast if is_dxil => split_cast(module, instruction),
            _ => {
                if let Some(call) = instruction.as_call() {
                    check_call(call, report);
                }
            }
        }
    }
}

/// Whether an `extractelement` asks for a constant lane that its vector does not have.
pub(super) fn misses_its_vector(extract: Instruction<'_>) -> bool {
    let (lanes, index) = (extract.operand(0).ty().lanes(), extract.operand(1));
    index.is_int_constant()
        && lanes.is_some_and(|lanes| index.as_u32().is_none_or(|it| it >= lanes))
}

/// The verifier lets wave intrinsics take structs, and others take lanes that do not pair up.
fn check_call(call: Call<'_>, report: &mut Report) {
    let ty = call.ty();
    let op = || Op::lowering(call.callee()?.intrinsic_name()?);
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

fn split_cast<'ir>(module: &Module<'ir>, cast: Instruction<'ir>) {
    let (from, to) = (cast.operand(0), cast.ty());
    if from.ty().lanes() != to.lanes()
        && let Some(value) = regroup(&module.before(cast), from, to)
    {
        let users = cast.users().into_iter();
        let extracts: Vec<_> = users
            .filter_map(|it| it.as_op(Opcode::ExtractElement))
            .collect();
        replace(cast, value);
        // LLVM's pass takes quadratic time over a long vector, of which often one bit is read.
        for extract in extracts
            .into_iter()
            .filter(|_| to.lanes() > Some(SHORT_VECTOR))
        {
            if let Some(lane) = inserted(value, extract.operand(1)) {
                replace(extract, lane);
            }
        }
        value.erase_if_dead();
    }
}

/// What a chain of `insertelement`s, which must not be a ring, has put in a constant `lane`.
pub(super) fn inserted<'ir>(vector: Value<'ir>, lane: Value<'ir>) -> Option<Value<'ir>> {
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

/// The type of a vector in `instruction` that has too many lanes to split.
pub(super) fn overlong_vector(instruction: Instruction<'_>) -> Option<Type<'_>> {
    let mut types = instruction
        .operands()
        .chain([instruction.value()])
        .map(Value::ty);
    types.find(|ty| ty.lanes() > Some(MOST_LANES))
}

/// The bits of `from` in the lanes of `to`, the first lane lowest. `None` unless both hold numbers.
pub(super) fn regroup<'ir>(
    b: &Builder<'_, 'ir>,
    from: Value<'ir>,
    to: Type<'ir>,
) -> Option<Value<'ir>> {
    let (from_bits, to_bits) = (from.ty().scalar().bits()?, to.scalar().bits()?);
    let sources: Vec<_> = match from.ty().lanes() {
        Some(count) => (0..count).map(|index| b.lane(from, index)).collect(),
        None => vec![from],
    };
    let sources: Vec<_> = sources
        .into_iter()
        .map(|it| b.bitcast(it, b.int(from_bits)))
        .collect();
    let (word, from_bits, to_bits) = (b.int(to_bits), i64::from(from_bits), i64::from(to_bits));
    let lane = |index: u32| {
        let start = i64::from(index) * to_bits;
        let overlapping = start / from_bits..=(start + to_bits - 1) / from_bits;
        let pieces =
            overlapping.map(|it| placed(b, sources[it as usize], it * from_bits - start, word));
        Some(b.bitcast(pieces.reduce(|low, high| b.or(low, high))?, to.scalar()))
    };
    match to.lanes() {
        Some(count) => Some(b.aggregate(to, &(0..count).map(lane).collect::<Option<Vec<_>>>()?)),
        None => lane(0),
    }
}

/// What falls within a `word` when `piece` starts at its bit `offset`, which may be negative.
fn placed<'ir>(
    b: &Builder<'_, 'ir>,
    piece: Value<'ir>,
    offset: i64,
    word: Type<'ir>,
) -> Value<'ir> {
    match offset {
        ..0 => b.resize(b.lshr(piece, piece.ty().const_int(-offset)), word, false),
        0 => b.resize(piece, word, false),
        1.. => b.shl(b.resize(piece, word, false), word.const_int(offset)),
    }
}
