//! Rounding to whole numbers. DXIL's ops for that take no doubles.

use crate::ir::FloatPredicate::{self, Oge, Ogt, Olt};
use crate::ir::Value;
use crate::transform::expansions::float::copysign;
use crate::transform::expansions::site::{Site, width};

/// From 2^52 on, every double is whole, so adding that much rounds to the nearest.
const ALL_WHOLE: f64 = (1u64 << 52) as f64;

/// Rounds a double's magnitude to the nearest, and lets `adjust` correct it, given the magnitude.
fn round_magnitude<'ir>(
    b: &Site<'_, 'ir>,
    x: Value<'ir>,
    adjust: impl FnOnce(Value<'ir>, Value<'ir>) -> Value<'ir>,
) -> Value<'ir> {
    let (magnitude, all_whole) = (b.apply("llvm.fabs", &[x]), x.ty().const_float(ALL_WHOLE));
    let nearest = b.fsub(b.fadd(magnitude, all_whole), all_whole);
    let nearest = b.select(b.fcmp(Olt, magnitude, all_whole), nearest, magnitude);
    copysign(b, adjust(nearest, magnitude), x)
}

/// `whole + step` if `whole` is `beyond` `x`, else `whole`.
fn step_back<'ir>(
    b: &Site<'_, 'ir>,
    whole: Value<'ir>,
    beyond: FloatPredicate,
    x: Value<'ir>,
    step: f64,
) -> Value<'ir> {
    b.select(
        b.fcmp(beyond, whole, x),
        b.fadd(whole, x.ty().const_float(step)),
        whole,
    )
}

pub(super) fn nearest_double<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    round_magnitude(b, x, |nearest, _| nearest)
}

pub(super) fn trunc<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    if width(x) < 64 {
        return b.apply("llvm.trunc", &[x]);
    }
    round_magnitude(b, x, |nearest, magnitude| {
        step_back(b, nearest, Ogt, magnitude, -1.0)
    })
}

pub(super) fn floor<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    step_back(b, trunc(b, x), Ogt, x, -1.0)
}

pub(super) fn ceil<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    step_back(b, trunc(b, x), Olt, x, 1.0)
}

/// Rounds halves away from zero. `trunc(x + 0.5)` would also round the float below 0.5 up.
pub(super) fn round<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let (whole, float) = (trunc(b, x), |number| x.ty().const_float(number));
    let fraction = b.apply("llvm.fabs", &[b.fsub(x, whole)]);
    let away = b.select(b.fcmp(Olt, x, float(0.0)), float(-1.0), float(1.0));
    b.select(
        b.fcmp(Oge, fraction, float(0.5)),
        b.fadd(whole, away),
        whole,
    )
}
