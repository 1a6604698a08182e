//! The range and the trailing zeros of an integer, from a short look at its definition.
//!
//! `shl (and %x, 3), 2` is between 0 and 12, and a multiple of 4.

use crate::ir::{Opcode, Value};

/// How far to look. A fixed depth keeps the cost constant, and ends the walk round a loop.
const DEPTH: u32 = 4;
const MAX_PHI_OPERANDS: u32 = 4;

/// The signed bounds of an integer, and how many of its low bits are zero.
#[derive(Clone, Copy, Debug)]
pub(in crate::memory) struct KnownBits {
    pub low: i128,
    pub high: i128,
    pub zeros: u32,
}

impl KnownBits {
    pub(in crate::memory) fn of(value: Value<'_>) -> Self {
        Self::within(value, DEPTH)
    }

    /// Whether the operation that computes `value` is certain to give its exact result.
    pub(super) fn never_wraps(value: Value<'_>) -> bool {
        Self::derive(value, DEPTH).is_some_and(|exact| exact.fits(value))
    }

    fn fits(self, value: Value<'_>) -> bool {
        let any = Self::any(value);
        any.low <= self.low && self.high <= any.high
    }

    /// Any integer of `value`'s type.
    fn any(value: Value<'_>) -> Self {
        let high = (1 << (width(value) - 1)) - 1;
        Self::between(-high - 1, high, 0)
    }

    pub(super) fn between(low: i128, high: i128, zeros: u32) -> Self {
        Self { low, high, zeros }
    }

    fn within(value: Value<'_>, depth: u32) -> Self {
        if let Some(constant) = value.as_i64() {
            return Self::between(constant.into(), constant.into(), constant.trailing_zeros());
        }
        let any = Self::any(value);
        let Some(known) = depth.checked_sub(1).and_then(|it| Self::derive(value, it)) else {
            return any;
        };

        let zeros = known.zeros.min(width(value) - 1);
        Self {
            zeros,
            ..if known.fits(value) { known } else { any }
        }
    }

    /// As if the operation could not wrap.
    fn derive(value: Value<'_>, depth: u32) -> Option<Self> {
        let of = |index| Self::within(value.operand(index), depth);
        let constant = || value.operand(1).as_i64().filter(|&it| it >= 0);
        let shift = || constant().filter(|&it| it < width(value).into());
        Some(match value.as_instruction()?.opcode() {
            Opcode::SExt | Opcode::Trunc => of(0),
            Opcode::ZExt => of(0).unsigned(width(value.operand(0))),
            Opcode::Add => of(0).plus(of(1)),
            Opcode::Or if value.as_instruction()?.is_disjoint() => of(0).plus(of(1)),
            Opcode::Sub => {
                let right = of(1);
                of(0).plus(Self::between(-right.high, -right.low, right.zeros))
            }
            Opcode::Mul => of(0).times(constant()?.into()),
            Opcode::Shl => of(0).times(1 << shift()?),
            Opcode::LShr => Self::between(0, of(0).unsigned(width(value)).high >> shift()?, 0),
            Opcode::URem => Self::between(0, i128::from(constant()?.max(1)) - 1, 0),
            Opcode::And => {
                let [left, right] = [0, 1].map(|index| of(index).unsigned(width(value)));
                Self::between(0, left.high.min(right.high), left.zeros.max(right.zeros))
            }
            Opcode::Call if value.as_call()?.is_intrinsic("llvm.umin") => {
                let [left, right] = [0, 1].map(|index| of(index).unsigned(width(value)));
                Self::between(0, left.high.min(right.high), 0)
            }
            Opcode::Select => of(1).or(of(2)),
            Opcode::Phi if value.operand_count() <= MAX_PHI_OPERANDS => {
                (0..value.operand_count()).map(of).reduce(Self::or)?
            }
            _ => return None,
        })
    }

    fn unsigned(self, width: u32) -> Self {
        match self.low {
            0.. => self,
            _ => Self::between(0, (1 << width) - 1, self.zeros),
        }
    }

    fn plus(self, other: Self) -> Self {
        let zeros = self.zeros.min(other.zeros);
        Self::between(self.low + other.low, self.high + other.high, zeros)
    }

    /// `factor` is not negative.
    fn times(self, factor: i128) -> Self {
        let zeros = self.zeros + factor.trailing_zeros();
        Self::between(self.low * factor, self.high * factor, zeros)
    }

    fn or(self, other: Self) -> Self {
        let zeros = self.zeros.min(other.zeros);
        Self::between(self.low.min(other.low), self.high.max(other.high), zeros)
    }
}

/// The largest value of an integer, if it is known not to be negative.
pub(crate) fn upper_bound(value: Value<'_>) -> Option<u64> {
    let known = KnownBits::of(value);
    (known.low >= 0).then_some(known.high as u64)
}

/// A GEP ignores the bits of an index above these.
fn width(value: Value<'_>) -> u32 {
    value.ty().bits().map_or(64, |bits| bits.min(64))
}
