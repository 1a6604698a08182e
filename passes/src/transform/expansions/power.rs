//! Powers, logarithms and `atan2`.

use std::f32::consts::{LN_2, LN_10, LOG2_10, LOG2_E};
use std::f64::consts::{FRAC_PI_2, PI};

use super::float::{has_sign_bit, negate};
use super::lanes::splat_like;
use super::site::Site;
use crate::ir::FloatPredicate::{Oeq, Oge, Olt, Une};
use crate::ir::{FastMath, Opcode, Value};

pub(crate) fn exp<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    scaled_exp2(b, LOG2_E, x)
}

pub(crate) fn exp10<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    scaled_exp2(b, LOG2_10, x)
}

fn scaled_exp2<'ir>(b: &Site<'_, 'ir>, scale: f32, x: Value<'ir>) -> Value<'ir> {
    let exponent = b.fmul(x.ty().const_float(scale.into()), x);
    b.named("dx.exp2", b.apply_with_attributes("llvm.exp2", exponent))
}

pub(crate) fn log<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    scaled_log2(b, LN_2, x)
}

pub(crate) fn log10<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    // LLVM's constant, which is one place off `LOG10_2`.
    scaled_log2(b, LN_2 / LN_10, x)
}

fn scaled_log2<'ir>(b: &Site<'_, 'ir>, scale: f32, x: Value<'ir>) -> Value<'ir> {
    let log2 = b.named("elt.log2", b.apply_with_attributes("llvm.log2", x));
    b.fmul(x.ty().const_float(scale.into()), log2)
}

pub(crate) fn pow<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>, y: Value<'ir>) -> Value<'ir> {
    let log2 = b.named("elt.log2", b.apply("llvm.log2", &[x]));
    if b.call.fast_math().contains(FastMath::AFN) {
        return raise(b, log2, y);
    }
    let (ty, whole) = (x.ty(), b.apply("llvm.trunc", &[y]));
    let is_whole = b.fcmp(Oeq, whole, y);
    let half = b.fmul(whole, ty.const_float(0.5));
    let is_odd = b.and(is_whole, b.fcmp(Une, half, b.apply("llvm.trunc", &[half])));
    let is_real = b.or(is_whole, b.fcmp(Oeq, x, ty.const_float(f64::NEG_INFINITY)));
    // Any other power of a negative base is NaN, as is the base's own logarithm.
    let log2 = b.select(is_real, log2_of_magnitude(b, x), log2);
    signed_power(b, x, log2, y, is_odd)
}

pub(crate) fn powi<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>, n: Value<'ir>) -> Value<'ir> {
    let y = b.cast(Opcode::SiToFp, n, n.ty().with_scalar(x.ty().scalar()));
    let y = splat_like(b, y, x);
    let log2 = b.named("elt.log2", b.apply("llvm.log2", &[x]));
    let log2 = b.select(b.fcmp(Olt, x, x.ty().zero()), log2_of_magnitude(b, x), log2);
    // A large `n` loses its low bit on the way to `y`.
    let is_odd = splat_like(b, b.trunc(n, n.ty().with_scalar(b.int(1))), x);
    signed_power(b, x, log2, y, is_odd)
}

fn log2_of_magnitude<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    b.apply("llvm.log2", &[b.apply("llvm.fabs", &[x])])
}

fn raise<'ir>(b: &Site<'_, 'ir>, log2: Value<'ir>, y: Value<'ir>) -> Value<'ir> {
    b.named(
        "elt.exp2",
        b.apply_with_attributes("llvm.exp2", b.fmul(log2, y)),
    )
}

fn signed_power<'ir>(
    b: &Site<'_, 'ir>,
    x: Value<'ir>,
    log2: Value<'ir>,
    y: Value<'ir>,
    is_odd: Value<'ir>,
) -> Value<'ir> {
    let (ty, power) = (x.ty(), raise(b, log2, y));
    // A zero factor makes the power 1, even if the other is infinite or NaN.
    let is_one = b.or(b.fcmp(Oeq, log2, ty.zero()), b.fcmp(Oeq, y, ty.zero()));
    let magnitude = b.select(is_one, ty.const_float(1.0), power);
    b.select(
        b.and(is_odd, has_sign_bit(b, x)),
        negate(b, magnitude),
        magnitude,
    )
}

pub(crate) fn atan2<'ir>(b: &Site<'_, 'ir>, y: Value<'ir>, x: Value<'ir>) -> Value<'ir> {
    let flags = b.call.fast_math();
    if !flags.contains(FastMath::AFN) {
        return exact_atan2(b, y, x);
    }
    let fast = |value: Value<'ir>| {
        if let Some(instruction) = value.as_instruction() {
            instruction.set_fast_math(flags);
        }
        value
    };
    let float = |number| x.ty().const_float(number);
    let atan = fast(b.named(
        "Elt.Atan",
        b.apply_with_attributes("llvm.atan", fast(b.fdiv(y, x))),
    ));
    let (plus_pi, minus_pi) = (fast(b.fadd(atan, float(PI))), fast(b.fsub(atan, float(PI))));
    let [left, on_axis, above, below] = [(Olt, x), (Oeq, x), (Oge, y), (Olt, y)]
        .map(|(predicate, value)| fast(b.fcmp(predicate, value, float(0.0))));
    let corrections = [
        (left, above, plus_pi),
        (left, below, minus_pi),
        (on_axis, below, float(-FRAC_PI_2)),
        (on_axis, above, float(FRAC_PI_2)),
    ];
    corrections
        .into_iter()
        .fold(atan, |angle, (of_x, of_y, corrected)| {
            fast(b.select(b.and(of_x, of_y), corrected, angle))
        })
}

/// Finds the angle in the first quadrant, and mirrors it by the two sign bits.
fn exact_atan2<'ir>(b: &Site<'_, 'ir>, y: Value<'ir>, x: Value<'ir>) -> Value<'ir> {
    let (ty, [rise, run]) = (x.ty(), [y, x].map(|it| b.apply("llvm.fabs", &[it])));
    // Dividing would give NaN for two zeros, whose slope is 0, and two infinities, whose is 1.
    let of_equals = b.cast(Opcode::UiToFp, b.fcmp(Une, y, ty.zero()), ty);
    let slope = b.select(b.fcmp(Oeq, rise, run), of_equals, b.fdiv(rise, run));
    let atan = b.named("Elt.Atan", b.apply_with_attributes("llvm.atan", slope));
    let angle = b.select(has_sign_bit(b, x), b.fsub(ty.const_float(PI), atan), atan);
    b.select(has_sign_bit(b, y), negate(b, angle), angle)
}
