//! The table of expansions.

use super::integer::Extreme::{Max, Min};
use super::site::{CannotExpand, Site, width};
use super::{bits, class, float, integer, power, rounding, vector, wide};
use crate::dxil::model::ops::classes;
use crate::ir::IntPredicate::{Sgt, Slt, Ugt, Ult};
use crate::ir::{Call, Opcode, Value};
use Formula::{Binary, Checked, Effect, Overflowing, Pair, Ternary, Unary};

/// What builds an intrinsic's replacement, by what it takes and returns.
#[derive(Clone, Copy)]
pub(crate) enum Formula {
    Unary(for<'ir> fn(&Site<'_, 'ir>, Value<'ir>) -> Value<'ir>),
    Binary(for<'ir> fn(&Site<'_, 'ir>, Value<'ir>, Value<'ir>) -> Value<'ir>),
    Ternary(for<'ir> fn(&Site<'_, 'ir>, Value<'ir>, Value<'ir>, Value<'ir>) -> Value<'ir>),
    /// Returns the two fields of a struct.
    Overflowing(for<'ir> fn(&Site<'_, 'ir>, Value<'ir>, Value<'ir>) -> [Value<'ir>; 2]),
    /// Reads the call itself, and may refuse it.
    Checked(for<'ir> fn(&Site<'_, 'ir>) -> Result<Value<'ir>, CannotExpand>),
    /// Likewise, for a call that returns a struct of two fields.
    Pair(for<'ir> fn(&Site<'_, 'ir>) -> Result<[Value<'ir>; 2], CannotExpand>),
    /// Likewise, for a call that returns nothing.
    Effect(fn(&Site<'_, '_>) -> Result<(), CannotExpand>),
}

pub(crate) struct Expansion {
    /// Without overload suffixes.
    pub intrinsic: &'static str,
    pub(crate) formula: Formula,
    /// Other calls are left for op lowering.
    pub condition: Condition,
    /// LLVM 22 no longer has it, so a module's declaration of it is an ordinary function.
    pub(crate) is_retired: bool,
    /// The formula depends on how each step rounds, so a fast call does not make the steps fast.
    pub(crate) is_exact: bool,
    signature: Option<Signature>,
}

#[rustfmt::skip]
pub(crate) const EXPANSIONS: &[Expansion] = &[
    row("llvm.abs", Unary(integer::abs)),
    row("llvm.assume", Effect(|_| Ok(()))),
    row("llvm.atan2", Binary(power::atan2)),
    row("llvm.bitreverse", Unary(bits::narrow_bitreverse)).when(ODD_WIDTH),
    row("llvm.bswap", Unary(bits::bswap)),
    row("llvm.ceil", Unary(rounding::ceil)).when(DOUBLE).exact(),
    row("llvm.copysign", Binary(float::copysign)),
    row("llvm.ctlz", Unary(bits::ctlz)),
    row("llvm.ctpop", Unary(bits::narrow_ctpop)).when(ODD_WIDTH),
    row("llvm.cttz", Unary(bits::cttz)),
    row("llvm.exp", Unary(power::exp)),
    row("llvm.exp10", Unary(power::exp10)),
    row("llvm.expect", Unary(|_, x| x)),
    row("llvm.experimental.noalias.scope.decl", Effect(|_| Ok(()))),
    row("llvm.floor", Unary(rounding::floor)).when(DOUBLE).exact(),
    row("llvm.fptosi.sat", Unary(|b, x| float::to_int_saturating(b, true, x))).takes(SAME_LANES).exact(),
    row("llvm.fptoui.sat", Unary(|b, x| float::to_int_saturating(b, false, x))).takes(SAME_LANES).exact(),
    row("llvm.fshl", Ternary(bits::fshl)),
    row("llvm.fshr", Ternary(bits::fshr)),
    row("llvm.is.fpclass", Unary(|b, x| class::is_in(b, x, class::mask(b)))).when(NO_CLASS_OP),
    row("llvm.ldexp", Binary(float::ldexp)).takes(EXPONENT).exact(),
    row("llvm.log", Unary(power::log)),
    row("llvm.log10", Unary(power::log10)),
    row("llvm.maximum", Binary(|b, x, y| float::ordered_or_nan(b, Max, x, y))),
    row("llvm.maximumnum", Binary(|b, x, y| float::ordered_number(b, Max, x, y))),
    row("llvm.minimum", Binary(|b, x, y| float::ordered_or_nan(b, Min, x, y))),
    row("llvm.minimumnum", Binary(|b, x, y| float::ordered_number(b, Min, x, y))),
    row("llvm.nearbyint", Unary(rounding::nearest_double)).when(DOUBLE).exact(),
    row("llvm.pow", Binary(power::pow)),
    row("llvm.powi", Binary(power::powi)).takes(EXPONENT),
    row("llvm.rint", Unary(rounding::nearest_double)).when(DOUBLE).exact(),
    row("llvm.round", Unary(rounding::round)).exact(),
    row("llvm.roundeven", Unary(rounding::nearest_double)).when(DOUBLE).exact(),
    row("llvm.sadd.sat", Binary(|b, x, y| integer::saturate_signed(b, integer::sadd(b, x, y)))),
    row("llvm.sadd.with.overflow", Overflowing(integer::sadd)),
    row("llvm.scmp", Binary(|b, x, y| integer::compare(b, Slt, x, y))),
    row("llvm.smax", Binary(|b, x, y| integer::extreme(b, Sgt, x, y))).when(ODD_WIDTH),
    row("llvm.smin", Binary(|b, x, y| integer::extreme(b, Slt, x, y))).when(ODD_WIDTH),
    row("llvm.smul.with.overflow", Overflowing(integer::smul)),
    row("llvm.ssub.sat", Binary(|b, x, y| integer::saturate_signed(b, integer::ssub(b, x, y)))),
    row("llvm.ssub.with.overflow", Overflowing(integer::ssub)),
    row("llvm.trunc", Unary(rounding::trunc)).when(DOUBLE).exact(),
    row("llvm.uadd.sat", Binary(integer::uadd_sat)),
    row("llvm.uadd.with.overflow", Overflowing(integer::uadd)).when(NOT_32_BITS),
    row("llvm.ucmp", Binary(|b, x, y| integer::compare(b, Ult, x, y))),
    row("llvm.umax", Binary(|b, x, y| integer::extreme(b, Ugt, x, y))).when(ODD_WIDTH),
    row("llvm.umin", Binary(|b, x, y| integer::extreme(b, Ult, x, y))).when(ODD_WIDTH),
    row("llvm.umul.with.overflow", Overflowing(integer::umul)),
    row("llvm.usub.sat", Binary(integer::usub_sat)),
    row("llvm.usub.with.overflow", Overflowing(integer::usub)),
    row("llvm.vector.reduce.add", Unary(|b, v| vector::reduce_by(b, Opcode::Add, v))),
    row("llvm.vector.reduce.and", Unary(|b, v| vector::reduce_by(b, Opcode::And, v))),
    row("llvm.vector.reduce.fadd", Binary(|b, start, v| vector::reduce_from(b, Opcode::FAdd, 0.0, start, v))),
    row("llvm.vector.reduce.fmax", Unary(|b, v| vector::reduce(b, v, |x, y| float::either_number(b, Max, x, y)))),
    row("llvm.vector.reduce.fmaximum", Unary(|b, v| vector::reduce(b, v, |x, y| float::ordered_or_nan(b, Max, x, y)))).takes(FLOATS),
    row("llvm.vector.reduce.fmin", Unary(|b, v| vector::reduce(b, v, |x, y| float::either_number(b, Min, x, y)))),
    row("llvm.vector.reduce.fminimum", Unary(|b, v| vector::reduce(b, v, |x, y| float::ordered_or_nan(b, Min, x, y)))).takes(FLOATS),
    row("llvm.vector.reduce.fmul", Binary(|b, start, v| vector::reduce_from(b, Opcode::FMul, 1.0, start, v))),
    row("llvm.vector.reduce.mul", Unary(|b, v| vector::reduce_by(b, Opcode::Mul, v))),
    row("llvm.vector.reduce.or", Unary(|b, v| vector::reduce_by(b, Opcode::Or, v))),
    row("llvm.vector.reduce.smax", Unary(|b, v| vector::reduce(b, v, |x, y| integer::extreme(b, Sgt, x, y)))),
    row("llvm.vector.reduce.smin", Unary(|b, v| vector::reduce(b, v, |x, y| integer::extreme(b, Slt, x, y)))),
    row("llvm.vector.reduce.umax", Unary(|b, v| vector::reduce(b, v, |x, y| integer::extreme(b, Ugt, x, y)))),
    row("llvm.vector.reduce.umin", Unary(|b, v| vector::reduce(b, v, |x, y| integer::extreme(b, Ult, x, y)))),
    row("llvm.vector.reduce.xor", Unary(|b, v| vector::reduce_by(b, Opcode::Xor, v))),
    row("llvm.dx.all", Unary(|b, x| vector::reduce_truth(b, Opcode::And, x))),
    row("llvm.dx.any", Unary(|b, x| vector::reduce_truth(b, Opcode::Or, x))),
    row("llvm.dx.clamp", Ternary(float::retired_clamp)).retired().takes(THREE_ALIKE),
    row("llvm.dx.cross", Checked(vector::cross)),
    row("llvm.dx.degrees", Unary(float::degrees)),
    row("llvm.dx.fdot", Checked(vector::fdot)),
    row("llvm.dx.isinf", Unary(|b, x| class::is_in(b, x, classes::INFINITE))).when(EARLY_HALF),
    row("llvm.dx.isnan", Unary(|b, x| class::is_in(b, x, classes::NAN))).when(EARLY_HALF),
    row("llvm.dx.length", Unary(vector::length)).retired().takes(VECTOR_OF_RESULT),
    row("llvm.dx.lerp", Ternary(float::lerp)),
    row("llvm.dx.nclamp", Ternary(float::clamp)),
    row("llvm.dx.normalize", Checked(vector::normalize)),
    row("llvm.dx.radians", Unary(float::radians)),
    row("llvm.dx.resource.load.rawbuffer", Pair(wide::load)).when(TOO_WIDE),
    row("llvm.dx.resource.load.typedbuffer", Pair(wide::load)).when(TOO_WIDE),
    row("llvm.dx.resource.store.rawbuffer", Effect(wide::store)).when(TOO_WIDE),
    row("llvm.dx.resource.store.typedbuffer", Effect(wide::store)).when(TOO_WIDE),
    row("llvm.dx.sclamp", Ternary(|b, x, low, high| integer::clamp(b, true, x, low, high))),
    row("llvm.dx.sdot", Binary(|b, x, y| vector::integer_dot(b, "llvm.dx.imad", x, y))),
    row("llvm.dx.sign", Unary(float::sign)),
    row("llvm.dx.step", Binary(float::step)),
    row("llvm.dx.uclamp", Ternary(|b, x, low, high| integer::clamp(b, false, x, low, high))),
    row("llvm.dx.udot", Binary(|b, x, y| vector::integer_dot(b, "llvm.dx.umad", x, y))),
];

/// Which calls an expansion is for, in words and as a test.
type Condition = (&'static str, fn(&Site<'_, '_>) -> bool);

const ALWAYS: Condition = ("Always", |_| true);
const DOUBLE: Condition = ("On `double`", |b| width(b.call.operand(0)) == 64);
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

/// What a formula needs of a call's types and the verifier does not check, in words and as a test.
type Signature = (&'static str, fn(Call<'_>) -> bool);

const FLOATS: Signature = ("floating-point values", |call| call.ty().is_float());
const SAME_LANES: Signature = ("as many lanes as it returns", |call| {
    call.operand(0).ty().lanes() == call.ty().lanes()
});
const EXPONENT: Signature = ("one exponent, or one for each lane", |call| {
    [None, call.ty().lanes()].contains(&call.operand(1).ty().lanes())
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

const fn row(intrinsic: &'static str, formula: Formula) -> Expansion {
    Expansion {
        intrinsic,
        formula,
        condition: ALWAYS,
        is_retired: false,
        is_exact: false,
        signature: None,
    }
}

impl Expansion {
    pub(crate) fn check_signature(&self, call: Call<'_>) -> Result<(), CannotExpand> {
        match self.signature {
            Some((wanted, fits)) if !fits(call) => Err(CannotExpand::Signature(wanted)),
            _ => Ok(()),
        }
    }

    const fn when(mut self, condition: Condition) -> Self {
        self.condition = condition;
        self
    }

    const fn takes(mut self, signature: Signature) -> Self {
        self.signature = Some(signature);
        self
    }

    const fn exact(mut self) -> Self {
        self.is_exact = true;
        self
    }

    const fn retired(mut self) -> Self {
        self.is_retired = true;
        self
    }
}
