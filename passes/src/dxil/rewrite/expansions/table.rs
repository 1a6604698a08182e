//! The expansions that only DXIL needs.

use super::{bits, class, matrix, rounding, vector, wide};
use crate::dxil::model::ops::classes;
use crate::dxil::model::resources::{
    LOAD_RAW, LOAD_TEXEL, LOAD_TYPED, STORE_RAW, STORE_TEXEL, STORE_TYPED,
};
use crate::ir::IntPredicate::{Sgt, Slt, Ugt, Ult};
use crate::ir::Opcode;
use crate::transform::expansions::Formula::{
    Binary, Checked, Effect, Overflowing, Pair, Ternary, Unary,
};
use crate::transform::expansions::site::width;
use crate::transform::expansions::{Condition, Expansion, Signature, float, integer, power, row};

#[rustfmt::skip]
pub(crate) const EXPANSIONS: &[Expansion] = &[
    row("llvm.abs", Unary(integer::abs)),
    row("llvm.assume", Effect(|_| Ok(()))),
    row("llvm.atan2", Binary(power::atan2)),
    row("llvm.bitreverse", Unary(bits::narrow_bitreverse)).when(ODD_WIDTH),
    row("llvm.ceil", Unary(rounding::ceil)).when(DOUBLE).exact(),
    row("llvm.ctlz", Unary(bits::ctlz)),
    row("llvm.ctpop", Unary(bits::narrow_ctpop)).when(ODD_WIDTH),
    row("llvm.cttz", Unary(bits::cttz)),
    row("llvm.exp", Unary(power::exp)),
    row("llvm.expect", Unary(|_, x| x)),
    row("llvm.experimental.noalias.scope.decl", Effect(|_| Ok(()))),
    row("llvm.floor", Unary(rounding::floor)).when(DOUBLE).exact(),
    row("llvm.is.fpclass", Unary(|b, x| class::is_in(b, x, class::mask(b)))).when(NO_CLASS_OP),
    row("llvm.log", Unary(power::log)),
    row("llvm.log10", Unary(power::log10)),
    row("llvm.matrix.multiply", Checked(matrix::multiply)),
    row("llvm.matrix.transpose", Unary(matrix::transpose)),
    row("llvm.nearbyint", Unary(rounding::nearest_double)).when(DOUBLE).exact(),
    row("llvm.pow", Binary(power::pow)),
    row("llvm.rint", Unary(rounding::nearest_double)).when(DOUBLE).exact(),
    row("llvm.round", Unary(rounding::round)).exact(),
    row("llvm.roundeven", Unary(rounding::nearest_double)).when(DOUBLE).exact(),
    row("llvm.smax", Binary(|b, x, y| integer::extreme(b, Sgt, x, y))).when(ODD_WIDTH),
    row("llvm.smin", Binary(|b, x, y| integer::extreme(b, Slt, x, y))).when(ODD_WIDTH),
    row("llvm.trunc", Unary(rounding::trunc)).when(DOUBLE).exact(),
    row("llvm.uadd.with.overflow", Overflowing(integer::uadd)).when(NOT_32_BITS),
    row("llvm.umax", Binary(|b, x, y| integer::extreme(b, Ugt, x, y))).when(ODD_WIDTH),
    row("llvm.umin", Binary(|b, x, y| integer::extreme(b, Ult, x, y))).when(ODD_WIDTH),
    row("llvm.dx.all", Unary(|b, x| vector::reduce_truth(b, Opcode::And, x))),
    row("llvm.dx.any", Unary(|b, x| vector::reduce_truth(b, Opcode::Or, x))),
    row("llvm.dx.clamp", Ternary(float::retired_clamp)).declared().takes(THREE_ALIKE),
    row("llvm.dx.cross", Checked(vector::cross)),
    row("llvm.dx.degrees", Unary(float::degrees)),
    row("llvm.dx.fdot", Checked(vector::fdot)),
    row("llvm.dx.isinf", Unary(|b, x| class::is_in(b, x, classes::INFINITE))).when(EARLY_HALF),
    row("llvm.dx.isnan", Unary(|b, x| class::is_in(b, x, classes::NAN))).when(EARLY_HALF),
    row("llvm.dx.length", Unary(vector::length)).declared().takes(VECTOR_OF_RESULT),
    row("llvm.dx.lerp", Ternary(float::lerp)),
    row("llvm.dx.nclamp", Ternary(float::clamp)),
    row("llvm.dx.normalize", Checked(vector::normalize)),
    row("llvm.dx.quad.read.across", Unary(vector::across_as_integer)).declared().when(ON_BOOL).takes(ONE_ALIKE),
    row("llvm.dx.radians", Unary(float::radians)),
    row(LOAD_TEXEL, Effect(wide::load_texel)).declared().when(WIDE_TEXEL),
    row(LOAD_RAW, Pair(wide::load)).when(TOO_WIDE),
    row(LOAD_TYPED, Pair(wide::load)).when(TOO_WIDE),
    row(STORE_RAW, Effect(wide::store)).when(TOO_WIDE),
    row(STORE_TEXEL, Effect(wide::store_texel)).declared().when(WIDE_TEXEL),
    row(STORE_TYPED, Effect(wide::store)).when(TOO_WIDE),
    row("llvm.dx.sclamp", Ternary(|b, x, low, high| integer::clamp(b, true, x, low, high))),
    row("llvm.dx.sdot", Binary(|b, x, y| vector::integer_dot(b, "llvm.dx.imad", x, y))),
    row("llvm.dx.sign", Unary(float::sign)),
    row("llvm.dx.step", Binary(float::step)),
    row("llvm.dx.uclamp", Ternary(|b, x, low, high| integer::clamp(b, false, x, low, high))),
    row("llvm.dx.udot", Binary(|b, x, y| vector::integer_dot(b, "llvm.dx.umad", x, y))),
];

const DOUBLE: Condition = ("On `double`", |b| width(b.call.operand(0)) == 64);
const ON_BOOL: Condition = ("On `i1`", |b| width(b.call.value()) == 1);
const WIDE_TEXEL: Condition = ("On 64-bit values", wide::is_wide_texel);
const NOT_32_BITS: Condition = ("Unless on `i32`", |b| width(b.call.operand(0)) != 32);
const ODD_WIDTH: Condition = ("Unless on `i16`, `i32` or `i64`", |b| {
    !integer::has_ops(b.call.operand(0))
});
const EARLY_HALF: Condition = ("On `half`, below shader model 6.9", class::is_early_half);
const NO_CLASS_OP: Condition = (
    "On `double`; on `half` below shader model 6.9; for a mask that no op tests",
    class::has_no_op,
);
const TOO_WIDE: Condition = (
    "On 64-bit values, except in a raw buffer from shader model 6.3",
    wide::is_too_wide,
);

const ONE_ALIKE: Signature = ("one value of the type that it returns", |call| {
    call.args().is_some_and(|[x]| x.ty() == call.ty())
});
const THREE_ALIKE: Signature = ("three values of the type that it returns", |call| {
    call.arg_count() == 3 && call.all_args().all(|arg| arg.ty() == call.ty())
});
const VECTOR_OF_RESULT: Signature = (
    "one vector of the floating-point type that it returns",
    |call| {
        let ty = call.ty();
        ty.is_float() && call.args().is_some_and(|[x]| x.ty().scalar() == ty)
    },
);
