//! Integer arithmetic: extremes, comparisons, overflow and saturation.

use super::site::{Site, all_but_top_bit, top_bit, width};
use crate::ir::IntPredicate::{self, Eq, Ne, Sgt, Slt, Ugt, Ult};
use crate::ir::Value;

#[derive(Clone, Copy)]
pub(crate) enum Extreme {
    Min,
    Max,
}

/// A result that has wrapped around, and whether it did.
pub(crate) type Wrapped<'ir> = [Value<'ir>; 2];

/// Whether the targets' integer operations take `x`'s lanes.
pub(crate) fn has_ops(x: Value<'_>) -> bool {
    matches!(width(x), 16 | 32 | 64)
}

pub(crate) fn is_negative<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    b.icmp(Slt, x, x.ty().zero())
}

/// Whichever of `x` and `y` stands in the relation `wins` to the other.
pub(crate) fn extreme<'ir>(
    b: &Site<'_, 'ir>,
    wins: IntPredicate,
    x: Value<'ir>,
    y: Value<'ir>,
) -> Value<'ir> {
    let intrinsic = match wins {
        _ if !has_ops(x) => return b.select(b.icmp(wins, x, y), x, y),
        Sgt => "llvm.smax",
        Slt => "llvm.smin",
        Ugt => "llvm.umax",
        _ => "llvm.umin",
    };
    b.apply(intrinsic, &[x, y])
}

pub(crate) fn abs<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    b.named("dx.max", extreme(b, Sgt, x, b.sub(x.ty().zero(), x)))
}

pub(crate) fn clamp<'ir>(
    b: &Site<'_, 'ir>,
    signed: bool,
    x: Value<'ir>,
    low: Value<'ir>,
    high: Value<'ir>,
) -> Value<'ir> {
    let (greater, less) = if signed { (Sgt, Slt) } else { (Ugt, Ult) };
    let raised = b.named("dx.max", extreme(b, greater, x, low));
    b.named("dx.min", extreme(b, less, raised, high))
}

/// -1, 0 or 1, in the call's type, as `x` is `less` than `y`, equal to it or greater.
pub(crate) fn compare<'ir>(
    b: &Site<'_, 'ir>,
    less: IntPredicate,
    x: Value<'ir>,
    y: Value<'ir>,
) -> Value<'ir> {
    difference(b, b.icmp(less, y, x), b.icmp(less, x, y))
}

/// The difference of two truth values, in the call's type.
pub(crate) fn difference<'ir>(
    b: &Site<'_, 'ir>,
    plus: Value<'ir>,
    minus: Value<'ir>,
) -> Value<'ir> {
    b.sub(b.zext(plus, b.call.ty()), b.zext(minus, b.call.ty()))
}

pub(crate) fn uadd<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>, y: Value<'ir>) -> Wrapped<'ir> {
    let sum = b.add(x, y);
    [sum, b.icmp(Ult, sum, x)]
}

pub(crate) fn usub<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>, y: Value<'ir>) -> Wrapped<'ir> {
    let borrows = b.named("usub.cmp", b.icmp(Ult, x, y));
    [b.named("usub.sub", b.sub(x, y)), borrows]
}

pub(crate) fn sadd<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>, y: Value<'ir>) -> Wrapped<'ir> {
    let sum = b.add(x, y);
    [sum, b.xor(b.icmp(Slt, sum, x), is_negative(b, y))]
}

pub(crate) fn ssub<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>, y: Value<'ir>) -> Wrapped<'ir> {
    let difference = b.sub(x, y);
    [
        difference,
        b.xor(b.icmp(Sgt, difference, x), is_negative(b, y)),
    ]
}

/// Checks by dividing back, so that no wider type is needed.
pub(crate) fn umul<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>, y: Value<'ir>) -> Wrapped<'ir> {
    let (ty, product) = (x.ty(), b.mul(x, y));
    let is_zero = b.icmp(Eq, x, ty.zero());
    let quotient = b.udiv(product, b.select(is_zero, ty.const_int(1), x));
    [product, b.and(b.not(is_zero), b.icmp(Ne, quotient, y))]
}

pub(crate) fn smul<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>, y: Value<'ir>) -> Wrapped<'ir> {
    let [magnitude, wrapped] = umul(b, abs(b, x), abs(b, y));
    let limit = b.select(is_negative(b, b.xor(x, y)), top_bit(x), all_but_top_bit(x));
    [b.mul(x, y), b.or(wrapped, b.icmp(Ugt, magnitude, limit))]
}

pub(crate) fn uadd_sat<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>, y: Value<'ir>) -> Value<'ir> {
    let [sum, wrapped] = uadd(b, x, y);
    b.named("uadd.sat", b.select(wrapped, x.ty().const_int(-1), sum))
}

pub(crate) fn usub_sat<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>, y: Value<'ir>) -> Value<'ir> {
    let [difference, wrapped] = usub(b, x, y);
    b.named("usub.sat", b.select(wrapped, x.ty().zero(), difference))
}

/// A signed sum or difference that wrapped has the sign opposite to the limit that it passed.
pub(crate) fn saturate_signed<'ir>(
    b: &Site<'_, 'ir>,
    [result, wrapped]: Wrapped<'ir>,
) -> Value<'ir> {
    let limit = b.select(
        is_negative(b, result),
        all_but_top_bit(result),
        top_bit(result),
    );
    b.select(wrapped, limit, result)
}
