//! Operations on long vectors, such as matrices, that `llc` cannot compile whole.

use crate::ir::{Builder, Instruction, LiveFunction, Module, Opcode, Type, Value};
use crate::transform::is_long_vector;
use crate::transform::lanes::select_among;

/// Beyond this, an instruction for each lane is too much code.
const MAX_LANES: u32 = 64;

/// Intrinsics whose arguments and result have one type, and that treat each lane alone.
const LANEWISE: [&str; 23] = [
    "llvm.ceil",
    "llvm.cos",
    "llvm.exp",
    "llvm.exp2",
    "llvm.fabs",
    "llvm.floor",
    "llvm.fma",
    "llvm.fmuladd",
    "llvm.log",
    "llvm.log2",
    "llvm.maxnum",
    "llvm.minnum",
    "llvm.pow",
    "llvm.round",
    "llvm.roundeven",
    "llvm.sin",
    "llvm.smax",
    "llvm.smin",
    "llvm.sqrt",
    "llvm.tan",
    "llvm.trunc",
    "llvm.umax",
    "llvm.umin",
];

/// Rewrites each such operation in terms of constant lanes, so that the vector can be taken apart.
pub(crate) fn split<'ir>(module: &Module<'ir>, function: LiveFunction<'ir>) {
    for old in function.instructions() {
        let first = old.operands().next().map(Value::ty);
        let long = first.filter(|&it| is_long_vector(it) && it.scalar().bits().is_some());
        let Some(lanes @ ..=MAX_LANES) = long.and_then(Type::lanes) else {
            continue;
        };
        let b = module.before(old);
        let new = match old.opcode() {
            Opcode::ExtractElement | Opcode::InsertElement => select_lane(&b, old, lanes),
            Opcode::ShuffleVector if !is_long_vector(old.ty()) => Some(pick_lanes(&b, old, lanes)),
            _ if old.ty().lanes() != Some(lanes) => None,
            _ => (0..lanes)
                .map(|lane| one_lane(&b, old, lane))
                .collect::<Option<Vec<_>>>()
                .map(|members| b.aggregate(old.ty(), &members)),
        };
        if let Some(new) = new {
            old.replace_keeping_name(new);
        }
    }
}

/// A variable lane, which is how Clang indexes a matrix, as a select among constant ones.
fn select_lane<'ir>(b: &Builder<'_, 'ir>, old: Instruction<'ir>, lanes: u32) -> Option<Value<'ir>> {
    let index = old.operands().last().filter(|it| !it.is_constant())?;
    let (vector, index) = (old.operand(0), b.resize(index, b.int(32), false));
    let member = |lane| b.extract_member(vector, lane);
    Some(match old.opcode() {
        Opcode::ExtractElement => select_among(b, index, lanes, member),
        _ => (0..lanes).fold(vector.ty().poison(), |whole, lane| {
            let is_chosen = b.equals(index, lane);
            b.insert_member(
                whole,
                b.select(is_chosen, old.operand(1), member(lane)),
                lane,
            )
        }),
    })
}

/// A short vector, such as a row, that is shuffled out of long ones.
fn pick_lanes<'ir>(b: &Builder<'_, 'ir>, old: Instruction<'ir>, lanes: u32) -> Value<'ir> {
    let pick = |lane: Option<u32>| match lane {
        Some(lane) => b.extract_member(old.operand(lane / lanes), lane % lanes),
        None => old.ty().scalar().poison(),
    };
    let members = Vec::from_iter(old.shuffle_mask().into_iter().map(pick));
    b.aggregate(old.ty(), &members)
}

/// One lane of the result, if `old` treats each lane alone.
fn one_lane<'ir>(b: &Builder<'_, 'ir>, old: Instruction<'ir>, lane: u32) -> Option<Value<'ir>> {
    use Opcode::*;
    let operand = |index| b.extract_member(old.operand(index), lane);
    let ty = old.ty().scalar();
    let new = match old.opcode() {
        opcode @ (Trunc | ZExt | SExt | FpToUi | FpToSi | UiToFp | SiToFp | FpTrunc | FpExt
        | BitCast) => b.cast(opcode, operand(0), ty),
        opcode if opcode.is_binary() => b.binary(opcode, operand(0), operand(1)),
        FNeg => b.fneg(operand(0)),
        ICmp => b.icmp(old.int_predicate(), operand(0), operand(1)),
        FCmp => b.fcmp(old.float_predicate(), operand(0), operand(1)),
        _ => {
            let call = old.as_call()?;
            let name = call.called_intrinsic().filter(|it| LANEWISE.contains(it))?;
            let args = call.all_args().map(|it| b.extract_member(it, lane));
            b.call_intrinsic(name, &[ty], &args.collect::<Vec<_>>())
        }
    };
    if let Some(new) = new.as_instruction() {
        new.set_fast_math(old.fast_math());
    }
    Some(new)
}
