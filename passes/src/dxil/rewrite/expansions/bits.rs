//! Counting and reversing bits, with the ops that DXIL has for that.

use crate::ir::Value;
use crate::transform::expansions::integer::has_ops;
use crate::transform::expansions::site::{Site, width};

/// `x`, with zeros above it if DXIL's ops need more bits.
fn widened<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let bits = if has_ops(x) {
        width(x)
    } else {
        width(x).next_multiple_of(32)
    };
    b.zext(x, x.ty().with_scalar(b.int(bits)))
}

/// The place that a `firstbit` intrinsic finds in `x`, or `if_none`.
fn first_bit<'ir>(
    b: &Site<'_, 'ir>,
    intrinsic: &'static str,
    x: Value<'ir>,
    if_none: u32,
) -> Value<'ir> {
    let place = b.apply(intrinsic, &[x]);
    let zero_is_poison = !b.call.operand(1).is_zero();
    if zero_is_poison {
        return place;
    }
    // For zero, the op returns all ones.
    b.apply("llvm.umin", &[place, place.ty().const_int(if_none.into())])
}

pub(super) fn ctlz<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let wide = widened(b, x);
    let zeros = first_bit(b, "llvm.dx.firstbituhigh", wide, width(wide));
    let zeros = match width(wide) - width(x) {
        0 => zeros,
        added => b.sub(zeros, zeros.ty().const_int(added.into())),
    };
    b.resize(zeros, x.ty(), false)
}

pub(super) fn cttz<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let zeros = first_bit(b, "llvm.dx.firstbitlow", widened(b, x), width(x));
    b.resize(zeros, x.ty(), false)
}

pub(super) fn narrow_ctpop<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    b.trunc(b.apply("llvm.ctpop", &[widened(b, x)]), x.ty())
}

pub(super) fn narrow_bitreverse<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let reversed = b.apply("llvm.bitreverse", &[widened(b, x)]);
    let added = reversed.ty().const_int((width(reversed) - width(x)).into());
    b.trunc(b.lshr(reversed, added), x.ty())
}
