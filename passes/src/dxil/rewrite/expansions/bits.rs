//! Counting, shifting and reordering bits.

use super::integer::has_ops;
use super::site::{Site, width};
use crate::ir::Value;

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

pub(super) fn bswap<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let (int, top) = (|number| x.ty().const_int(number), i64::from(width(x)) - 8);
    let ends = b.or(b.shl(x, int(top)), b.lshr(x, int(top)));
    (8..top).step_by(8).fold(ends, |swapped, from| {
        let to = top - from;
        let moved = if to > from {
            b.shl(x, int(to - from))
        } else {
            b.lshr(x, int(from - to))
        };
        b.or(swapped, b.and(moved, int(0xFF << to)))
    })
}

pub(super) fn fshl<'ir>(
    b: &Site<'_, 'ir>,
    high: Value<'ir>,
    low: Value<'ir>,
    by: Value<'ir>,
) -> Value<'ir> {
    let Some([amount, rest]) = shift_amounts(b, by) else {
        return high;
    };
    b.or(
        b.shl(high, amount),
        b.lshr(b.lshr(low, by.ty().const_int(1)), rest),
    )
}

pub(super) fn fshr<'ir>(
    b: &Site<'_, 'ir>,
    high: Value<'ir>,
    low: Value<'ir>,
    by: Value<'ir>,
) -> Value<'ir> {
    let Some([amount, rest]) = shift_amounts(b, by) else {
        return low;
    };
    b.or(
        b.shl(b.shl(high, by.ty().const_int(1)), rest),
        b.lshr(low, amount),
    )
}

/// `by` modulo the width, and what is left of the width after that and one bit more. A shift by
/// the whole width is poison, so the other half goes in two steps. An `i1` never moves.
fn shift_amounts<'ir>(b: &Site<'_, 'ir>, by: Value<'ir>) -> Option<[Value<'ir>; 2]> {
    let (bits, last) = (width(by), by.ty().const_int((width(by) - 1).into()));
    match bits {
        1 => None,
        _ if bits.is_power_of_two() => Some([b.and(by, last), b.and(b.not(by), last)]),
        _ => {
            let amount = b.urem(by, by.ty().const_int(bits.into()));
            Some([amount, b.sub(last, amount)])
        }
    }
}
