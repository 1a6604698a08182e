//! Swapping bytes, and funnel shifts.

use super::site::{Site, width};
use crate::ir::Value;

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
