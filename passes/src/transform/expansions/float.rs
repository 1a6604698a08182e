//! Plain floating-point formulas.

use std::f64::consts::PI;

use super::integer::{self, Extreme};
use super::site::{Site, all_but_top_bit, fraction_width, top_bit, width};
use crate::ir::FloatPredicate::{Oeq, Oge, Ogt, Ole, Olt, Uno};
use crate::ir::{FastMath, IntPredicate, Opcode, Value};

pub(crate) fn degrees<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    b.fmul(x, x.ty().const_float(180.0 / PI))
}

pub(crate) fn radians<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    b.fmul(x, x.ty().const_float(PI / 180.0))
}

pub(crate) fn lerp<'ir>(
    b: &Site<'_, 'ir>,
    from: Value<'ir>,
    to: Value<'ir>,
    t: Value<'ir>,
) -> Value<'ir> {
    b.named("dx.lerp", b.fadd(from, b.fmul(t, b.fsub(to, from))))
}

pub(crate) fn step<'ir>(b: &Site<'_, 'ir>, edge: Value<'ir>, x: Value<'ir>) -> Value<'ir> {
    b.select(b.fcmp(Olt, x, edge), x.ty().zero(), x.ty().const_float(1.0))
}

pub(crate) fn clamp<'ir>(
    b: &Site<'_, 'ir>,
    x: Value<'ir>,
    low: Value<'ir>,
    high: Value<'ir>,
) -> Value<'ir> {
    let raised = b.named("dx.max", b.apply("llvm.maxnum", &[x, low]));
    b.named("dx.min", b.apply("llvm.minnum", &[raised, high]))
}

/// `llvm.dx.clamp`, which took floats and signed integers.
pub(crate) fn retired_clamp<'ir>(
    b: &Site<'_, 'ir>,
    x: Value<'ir>,
    low: Value<'ir>,
    high: Value<'ir>,
) -> Value<'ir> {
    if x.ty().scalar().is_float() {
        clamp(b, x, low, high)
    } else {
        integer::clamp(b, true, x, low, high)
    }
}

pub(crate) fn sign<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let zero = x.ty().zero();
    if x.ty().scalar().is_float() {
        integer::difference(b, b.fcmp(Olt, zero, x), b.fcmp(Olt, x, zero))
    } else {
        integer::compare(b, IntPredicate::Slt, x, zero)
    }
}

pub(crate) fn negate<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    b.fsub(x.ty().const_float(-0.0), x)
}

/// Unlike `x < 0`, this holds for -0.
pub(crate) fn has_sign_bit<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    integer::is_negative(b, b.bits_of(x))
}

pub(crate) fn copysign<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>, signed: Value<'ir>) -> Value<'ir> {
    let bits = b.bits_of(x);
    let magnitude = b.and(bits, all_but_top_bit(bits));
    let sign = b.and(b.bits_of(signed), top_bit(bits));
    b.bitcast(b.or(magnitude, sign), x.ty())
}

/// `minnum` or `maxnum`.
pub(crate) fn either_number<'ir>(
    b: &Site<'_, 'ir>,
    extreme: Extreme,
    x: Value<'ir>,
    y: Value<'ir>,
) -> Value<'ir> {
    let intrinsic = match extreme {
        Extreme::Min => "llvm.minnum",
        Extreme::Max => "llvm.maxnum",
    };
    b.apply(intrinsic, &[x, y])
}

/// `minimumnum` or `maximumnum`, for which -0 is less than +0.
pub(crate) fn ordered_number<'ir>(
    b: &Site<'_, 'ir>,
    extreme: Extreme,
    x: Value<'ir>,
    y: Value<'ir>,
) -> Value<'ir> {
    let number = either_number(b, extreme, x, y);
    if b.call.fast_math().contains(FastMath::NSZ) {
        return number;
    }
    let (if_negative, otherwise) = match extreme {
        Extreme::Min => (x, y),
        Extreme::Max => (y, x),
    };
    let of_equals = b.select(has_sign_bit(b, x), if_negative, otherwise);
    b.select(b.fcmp(Oeq, x, y), of_equals, number)
}

/// `minimum` or `maximum`, which also pass a NaN on.
pub(crate) fn ordered_or_nan<'ir>(
    b: &Site<'_, 'ir>,
    extreme: Extreme,
    x: Value<'ir>,
    y: Value<'ir>,
) -> Value<'ir> {
    let number = ordered_number(b, extreme, x, y);
    if b.call.fast_math().contains(FastMath::NNAN) {
        return number;
    }
    b.select(b.fcmp(Uno, x, y), x.ty().const_float(f64::NAN), number)
}

/// Scales by three powers of two, since one cannot span the range. The largest step comes last,
/// so that only the final product can be rounded.
pub(crate) fn ldexp<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>, exponent: Value<'ir>) -> Value<'ir> {
    let fraction = fraction_width(x);
    let bias = (1 << (width(x) - fraction - 2)) - 1;
    let int = exponent.ty().with_scalar(b.int(width(exponent).max(32)));
    let mut rest = b.resize(exponent, int, true);
    let steps = [(); 3].map(|()| {
        let step = integer::clamp(b, true, rest, int.const_int(1 - bias), int.const_int(bias));
        rest = b.sub(rest, step);
        step
    });
    rest.erase_if_dead();
    let bits = exponent.ty().with_scalar(b.int(width(x)));
    steps.into_iter().rfold(x, |product, step| {
        let biased = b.resize(b.add(step, int.const_int(bias)), bits, false);
        let power = b.shl(biased, bits.const_int(fraction.into()));
        let power = b.bitcast(power, exponent.ty().with_scalar(x.ty().scalar()));
        b.fmul(product, super::lanes::splat_like(b, power, x))
    })
}

/// `fptosi.sat` or `fptoui.sat`.
pub(crate) fn to_int_saturating<'ir>(b: &Site<'_, 'ir>, signed: bool, x: Value<'ir>) -> Value<'ir> {
    let (result, float) = (b.call.value(), |number| x.ty().const_float(number));
    let ty = result.ty();
    let limit = 2f64.powi((width(result) - u32::from(signed)) as i32);
    let (in_range, greatest) = if signed {
        let number = b.select(b.fcmp(Uno, x, x), ty.zero(), b.cast(Opcode::FpToSi, x, ty));
        let raised = b.select(b.fcmp(Ole, x, float(-limit)), top_bit(result), number);
        (raised, all_but_top_bit(result))
    } else {
        let number = b.cast(Opcode::FpToUi, x, ty);
        (
            b.select(b.fcmp(Ogt, x, float(0.0)), number, ty.zero()),
            ty.const_int(-1),
        )
    };
    b.select(b.fcmp(Oge, x, float(limit)), greatest, in_range)
}
