//! Testing a float's class by its bits.

use super::at_least;
use crate::dxil::model::ops::{class_test, classes};
use crate::ir::IntPredicate::{Eq, Ne, Ule};
use crate::ir::Value;
use crate::transform::expansions::site::{Site, fraction_width, width};

/// Before shader model 6.9, DXIL's class tests are unreliable on halves.
pub(super) fn is_early_half(b: &Site<'_, '_>) -> bool {
    width(b.call.operand(0)) == 16 && !at_least(b, 9)
}

/// Whether no op does the work of this `llvm.is.fpclass`.
pub(super) fn has_no_op(b: &Site<'_, '_>) -> bool {
    is_early_half(b) || width(b.call.operand(0)) > 32 || class_test(mask(b)).is_none()
}

pub(super) fn mask(b: &Site<'_, '_>) -> u32 {
    b.call.operand(1).as_u32().unwrap_or(0)
}

/// Whether `x` is in any of the classes in `mask`.
pub(super) fn is_in<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>, mask: u32) -> Value<'ir> {
    let (bits, format) = (b.bits_of(x), Format::of(x));
    let int = |number: u64| bits.ty().const_int(number as i64);
    let (zero, all_ones) = (int(0), int(format.infinity));
    let exponent = || b.and(bits, all_ones);
    match mask {
        classes::NAN => {
            let is_special = b.icmp(Eq, exponent(), all_ones);
            b.and(
                is_special,
                b.icmp(Ne, b.and(bits, int(format.least_normal - 1)), zero),
            )
        }
        classes::FINITE => b.icmp(Ne, exponent(), all_ones),
        classes::NORMAL => {
            let exponent = exponent();
            b.and(b.icmp(Ne, exponent, zero), b.icmp(Ne, exponent, all_ones))
        }
        classes::NEGATIVE_ZERO => b.named("is.fpclass.negzero", b.icmp(Eq, bits, int(format.sign))),
        _ => {
            let tests = format
                .ranges(mask)
                .into_iter()
                .map(|(first, last)| match first {
                    _ if first == last => b.icmp(Eq, bits, int(first)),
                    0 => b.icmp(Ule, bits, int(last)),
                    _ => b.icmp(Ule, b.sub(bits, int(first)), int(last - first)),
                });
            tests
                .reduce(|found, next| b.or(found, next))
                .unwrap_or_else(|| b.call.ty().zero())
        }
    }
}

/// Landmarks among the bit patterns of one floating-point type.
struct Format {
    least_normal: u64,
    infinity: u64,
    sign: u64,
}

impl Format {
    fn of(x: Value<'_>) -> Self {
        let (least_normal, sign) = (1 << fraction_width(x), 1 << (width(x) - 1));
        Self {
            least_normal,
            infinity: sign - least_normal,
            sign,
        }
    }

    /// The first and last pattern of each run of patterns that `mask` accepts.
    fn ranges(&self, mask: u32) -> Vec<(u64, u64)> {
        // Zero, subnormal, normal, infinite, signalling NaN and quiet NaN: where each starts, and
        // its bit in the mask for either sign.
        let quiet = self.infinity + self.least_normal / 2;
        let starts = [
            0,
            1,
            self.least_normal,
            self.infinity,
            self.infinity + 1,
            quiet,
            self.sign,
        ];
        let halves = [(0, [6, 7, 8, 9, 0, 1]), (self.sign, [5, 4, 3, 2, 0, 1])];
        let mut ranges: Vec<(u64, u64)> = Vec::new();
        for (sign, mask_bits) in halves {
            for (class, _) in mask_bits
                .iter()
                .enumerate()
                .filter(|&(_, bit)| mask >> bit & 1 == 1)
            {
                let (first, last) = (sign + starts[class], sign + (starts[class + 1] - 1));
                match ranges.last_mut() {
                    Some((_, end)) if *end + 1 == first => *end = last,
                    _ => ranges.push((first, last)),
                }
            }
        }
        ranges
    }
}
