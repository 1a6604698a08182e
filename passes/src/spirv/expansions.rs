//! The expansions that only SPIR-V needs.

use crate::ir::{Function, Opcode, Value};
use crate::transform::expansions::Formula::{Ternary, Unary};
use crate::transform::expansions::integer::is_negative;
use crate::transform::expansions::site::width;
use crate::transform::expansions::{COMMON, Condition, Expansion, Site, power, row};

#[rustfmt::skip]
const EXPANSIONS: &[Expansion] = &[
    row("llvm.bitreverse", Unary(bitreverse)).when(NOT_32_BITS),
    row("llvm.ctlz", Unary(ctlz)),
    row("llvm.ctpop", Unary(ctpop)).when(NOT_32_BITS),
    row("llvm.cttz", Unary(cttz)),
    row("llvm.log10", Unary(power::log10)).when(NOT_32_BITS),
    row("llvm.spv.dot4add.i8packed", Ternary(|b, sum, x, y| add_dot(b, true, sum, x, y))),
    row("llvm.spv.dot4add.u8packed", Ternary(|b, sum, x, y| add_dot(b, false, sum, x, y))),
    row("llvm.spv.firstbitlow", Unary(lowest_bit)).when(NOT_32_BITS),
    row("llvm.spv.firstbitshigh", Unary(highest_signed_bit)).when(NOT_32_BITS),
    row("llvm.spv.firstbituhigh", Unary(highest_bit)).when(NOT_32_BITS),
];

const NOT_32_BITS: Condition = ("Unless on 32 bits", |b| width(b.call.operand(0)) != 32);

pub(super) fn expansion_for(function: Function<'_>) -> Option<&'static Expansion> {
    let name = function.intrinsic_name()?;
    EXPANSIONS
        .iter()
        .chain(COMMON)
        .find(|row| row.intrinsic == name)
}

/// The low word of `x`, and the high one if it has one.
fn words<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> (Value<'ir>, Option<Value<'ir>>) {
    let word = x.ty().with_scalar(b.int(32));
    let high = (width(x) > 32).then(|| b.trunc(b.lshr(x, x.ty().const_int(32)), word));
    (b.resize(x, word, false), high)
}

fn ctpop<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let ((low, high), count) = (words(b, x), |word| b.apply("llvm.ctpop", &[word]));
    let low = count(low);
    b.resize(
        high.map_or(low, |high| b.add(low, count(high))),
        x.ty(),
        false,
    )
}

fn bitreverse<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let ((low, high), bits) = (words(b, x), width(x).next_multiple_of(32));
    let wide = x.ty().with_scalar(b.int(bits));
    let reversed = |word| b.zext(b.apply("llvm.bitreverse", &[word]), wide);
    let low = reversed(low);
    let all = high.map_or(low, |high| {
        b.or(b.shl(low, wide.const_int(32)), reversed(high))
    });
    b.trunc(b.shift(Opcode::LShr, all, bits - width(x)), x.ty())
}

/// The place of the lowest bit that is set, or -1.
fn lowest_bit<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let ((low, high), find) = (words(b, x), |word| b.apply("llvm.spv.firstbitlow", &[word]));
    let in_low = find(low);
    // Setting bit 5 adds 32 to a place, and leaves -1 as it is.
    high.map_or(in_low, |high| {
        b.apply(
            "llvm.umin",
            &[in_low, b.or(find(high), high.ty().const_int(32))],
        )
    })
}

/// The place of the highest bit that is set, counted from the lowest, or -1.
fn highest_bit<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let ((low, high), find) = (words(b, x), |word| {
        b.apply("llvm.spv.firstbituhigh", &[word])
    });
    let in_low = find(low);
    high.map_or(in_low, |high| {
        b.apply(
            "llvm.smax",
            &[in_low, b.or(find(high), high.ty().const_int(32))],
        )
    })
}

/// Likewise for the highest bit that differs from the sign.
fn highest_signed_bit<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    highest_bit(b, b.select(is_negative(b, x), b.not(x), x))
}

fn ctlz<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let place = highest_bit(b, x);
    b.resize(
        b.sub(place.ty().const_int((width(x) - 1).into()), place),
        x.ty(),
        false,
    )
}

fn cttz<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let place = lowest_bit(b, x);
    b.resize(
        b.apply("llvm.umin", &[place, place.ty().const_int(width(x).into())]),
        x.ty(),
        false,
    )
}

/// `sum` plus the dot product of the four bytes of `x` and of `y`.
fn add_dot<'ir>(
    b: &Site<'_, 'ir>,
    signed: bool,
    sum: Value<'ir>,
    x: Value<'ir>,
    y: Value<'ir>,
) -> Value<'ir> {
    let byte = |word, at: u32| match signed {
        true => b.ashr(b.shl(word, b.i32(24 - at)), b.i32(24)),
        false => b.and(b.lshr(word, b.i32(at)), b.i32(0xFF)),
    };
    [0, 8, 16, 24]
        .into_iter()
        .fold(sum, |sum, at| b.add(sum, b.mul(byte(x, at), byte(y, at))))
}
