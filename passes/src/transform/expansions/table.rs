//! The expansions that every target needs.

use super::Formula::{Binary, Overflowing, Ternary, Unary};
use super::integer::Extreme::{Max, Min};
use super::{Expansion, Signature, float, integer, lanes, power, row, shifts};
use crate::ir::IntPredicate::{Sgt, Slt, Ugt, Ult};
use crate::ir::Opcode;

#[rustfmt::skip]
pub(crate) const COMMON: &[Expansion] = &[
    row("llvm.bswap", Unary(shifts::bswap)),
    row("llvm.copysign", Binary(float::copysign)),
    row("llvm.exp10", Unary(power::exp10)),
    row("llvm.fptosi.sat", Unary(|b, x| float::to_int_saturating(b, true, x))).takes(SAME_LANES).exact(),
    row("llvm.fptoui.sat", Unary(|b, x| float::to_int_saturating(b, false, x))).takes(SAME_LANES).exact(),
    row("llvm.fshl", Ternary(shifts::fshl)),
    row("llvm.fshr", Ternary(shifts::fshr)),
    row("llvm.ldexp", Binary(float::ldexp)).takes(EXPONENT).exact(),
    row("llvm.maximum", Binary(|b, x, y| float::ordered_or_nan(b, Max, x, y))),
    row("llvm.maximumnum", Binary(|b, x, y| float::ordered_number(b, Max, x, y))),
    row("llvm.minimum", Binary(|b, x, y| float::ordered_or_nan(b, Min, x, y))),
    row("llvm.minimumnum", Binary(|b, x, y| float::ordered_number(b, Min, x, y))),
    row("llvm.powi", Binary(power::powi)).takes(EXPONENT),
    row("llvm.sadd.sat", Binary(|b, x, y| integer::saturate_signed(b, integer::sadd(b, x, y)))),
    row("llvm.sadd.with.overflow", Overflowing(integer::sadd)),
    row("llvm.scmp", Binary(|b, x, y| integer::compare(b, Slt, x, y))),
    row("llvm.smul.with.overflow", Overflowing(integer::smul)),
    row("llvm.ssub.sat", Binary(|b, x, y| integer::saturate_signed(b, integer::ssub(b, x, y)))),
    row("llvm.ssub.with.overflow", Overflowing(integer::ssub)),
    row("llvm.uadd.sat", Binary(integer::uadd_sat)),
    row("llvm.ucmp", Binary(|b, x, y| integer::compare(b, Ult, x, y))),
    row("llvm.umul.with.overflow", Overflowing(integer::umul)),
    row("llvm.usub.sat", Binary(integer::usub_sat)),
    row("llvm.usub.with.overflow", Overflowing(integer::usub)),
    row("llvm.vector.reduce.add", Unary(|b, v| lanes::reduce_by(b, Opcode::Add, v))),
    row("llvm.vector.reduce.and", Unary(|b, v| lanes::reduce_by(b, Opcode::And, v))),
    row("llvm.vector.reduce.fadd", Binary(|b, start, v| lanes::reduce_from(b, Opcode::FAdd, 0.0, start, v))),
    row("llvm.vector.reduce.fmax", Unary(|b, v| lanes::reduce(b, v, |x, y| float::either_number(b, Max, x, y)))),
    row("llvm.vector.reduce.fmaximum", Unary(|b, v| lanes::reduce(b, v, |x, y| float::ordered_or_nan(b, Max, x, y)))).takes(FLOATS),
    row("llvm.vector.reduce.fmin", Unary(|b, v| lanes::reduce(b, v, |x, y| float::either_number(b, Min, x, y)))),
    row("llvm.vector.reduce.fminimum", Unary(|b, v| lanes::reduce(b, v, |x, y| float::ordered_or_nan(b, Min, x, y)))).takes(FLOATS),
    row("llvm.vector.reduce.fmul", Binary(|b, start, v| lanes::reduce_from(b, Opcode::FMul, 1.0, start, v))),
    row("llvm.vector.reduce.mul", Unary(|b, v| lanes::reduce_by(b, Opcode::Mul, v))),
    row("llvm.vector.reduce.or", Unary(|b, v| lanes::reduce_by(b, Opcode::Or, v))),
    row("llvm.vector.reduce.smax", Unary(|b, v| lanes::reduce(b, v, |x, y| integer::extreme(b, Sgt, x, y)))),
    row("llvm.vector.reduce.smin", Unary(|b, v| lanes::reduce(b, v, |x, y| integer::extreme(b, Slt, x, y)))),
    row("llvm.vector.reduce.umax", Unary(|b, v| lanes::reduce(b, v, |x, y| integer::extreme(b, Ugt, x, y)))),
    row("llvm.vector.reduce.umin", Unary(|b, v| lanes::reduce(b, v, |x, y| integer::extreme(b, Ult, x, y)))),
    row("llvm.vector.reduce.xor", Unary(|b, v| lanes::reduce_by(b, Opcode::Xor, v))),
];

const FLOATS: Signature = ("floating-point values", |call| call.ty().is_float());
const SAME_LANES: Signature = ("as many lanes as it returns", |call| {
    call.operand(0).ty().lanes() == call.ty().lanes()
});
const EXPONENT: Signature = ("one exponent, or one for each lane", |call| {
    [None, call.ty().lanes()].contains(&call.operand(1).ty().lanes())
});
