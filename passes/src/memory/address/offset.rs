//! Byte offsets with variable parts.
//!
//! An offset is kept as a sum, so that it can be divided by the size of an element without emitting a
//! division. `getelementptr [8 x { i32, float }], ptr @a, i32 0, i32 %i, i32 1` has the offset
//! `8 * %i + 4`, which is element `%i` and byte 4 of it, or element `2 * %i + 1` of an array of words.

use std::ops::{Add, Range};

use num_integer::Integer;

use super::known_bits::KnownBits;
use crate::ir::{Builder, Opcode, Type, Value};
use crate::memory::layout::UNBOUNDED_SIZE;

/// How many operations of an index to look through.
const DEPTH: u32 = 4;

/// A sum with a larger constant may wrap round to an index that is in bounds.
const MAX_ADDEND: u64 = 1 << 28;

/// A number of bytes: a constant, plus variables times their strides.
#[derive(Clone, Debug, Default)]
pub(crate) struct Offset<'ir> {
    pub constant: i64,
    pub(in crate::memory) terms: Vec<Term<'ir>>,
}

/// `(value >> shift) * stride`, where `value` is signed and the shift drops only zeros.
#[derive(Clone, Copy, Debug)]
pub(in crate::memory) struct Term<'ir> {
    value: Value<'ir>,
    shift: u32,
    stride: i64,
    /// Proven bounds of `value >> shift`.
    low: i128,
    high: i128,
    /// The length of the array that a typed GEP indexed with this term.
    pub length: Option<u64>,
    /// The offset's constant where an `inbounds` GEP began to count elements with this term.
    origin: Option<i64>,
}

impl<'ir> Offset<'ir> {
    pub(crate) fn bytes(constant: i64) -> Self {
        let terms = Vec::new();
        Self { constant, terms }
    }

    /// `index * stride`, looking through the arithmetic that computes `index`.
    pub(crate) fn scaled(index: Value<'ir>, stride: i64) -> Self {
        Self::decompose(index, stride, DEPTH)
    }

    /// `index * stride`, for an index that is not negative. Building it gives that very value.
    pub(crate) fn index(index: Value<'ir>, stride: u64) -> Self {
        Self::below(index, stride as i64, i64::MAX)
    }

    /// `index * stride`, taking `index` as it is.
    pub(in crate::memory) fn opaque(index: Value<'ir>, stride: i64) -> Self {
        Self::variable(index, stride, KnownBits::of(index))
    }

    /// The offset of element `index` in an array of `length` elements.
    pub(in crate::memory) fn element(index: Value<'ir>, stride: i64, length: u64) -> Self {
        // Arrays of no or one element are the idiom for an unknown length.
        if length < 2 || index.as_i64().is_some() {
            return Self::scaled(index, stride);
        }
        let KnownBits { low, high, .. } = KnownBits::of(index);
        let mut offset = Self::variable(index, stride, KnownBits::between(low, high, 0));
        for term in &mut offset.terms {
            term.length = Some(length);
        }
        offset
    }

    /// `index * stride`, for an index known to be in `0..count`.
    pub(in crate::memory) fn below(index: Value<'ir>, stride: i64, count: i64) -> Self {
        let last = i128::from(count) - 1;
        Self::variable(index, stride, KnownBits::between(0, last, 0))
    }

    fn variable(value: Value<'ir>, stride: i64, known: KnownBits) -> Self {
        if let Some(constant) = value.as_i64() {
            return Self::bytes(constant.wrapping_mul(stride));
        }
        let shift = known.zeros.min(16);
        let term = Term {
            value,
            shift,
            stride: stride << shift,
            low: known.low >> shift,
            high: known.high >> shift,
            length: None,
            origin: None,
        };
        // Ignore a stride of i64::MIN: `abs` would overflow, and no object is that large.
        let matters = ![0, i64::MIN].contains(&term.stride) && !value.is_undefined();
        let terms = matters.then_some(term).into_iter().collect();
        Self { constant: 0, terms }
    }

    /// The sum is exact, where the index's own arithmetic wraps. So it looks only through operations
    /// that cannot wrap, or not on the way to an index that is in bounds.
    fn decompose(index: Value<'ir>, stride: i64, depth: u32) -> Self {
        let parts = || {
            let (instruction, depth) = (index.as_instruction()?, depth.checked_sub(1)?);
            let part = |operand, stride| Self::decompose(index.operand(operand), stride, depth);
            let is_wide = |value: Value<'_>| value.ty().bits() >= Some(32);
            let never_wraps = || instruction.has_no_signed_wrap() || KnownBits::never_wraps(index);
            let is_exact_sum = || match index.operands().find_map(Value::as_i64) {
                Some(constant) => constant.unsigned_abs() <= MAX_ADDEND,
                None => instruction.is_disjoint() || never_wraps(),
            };
            let product = |factor: i64| {
                (instruction.is_unsigned_product() || never_wraps())
                    .then(|| part(0, stride.wrapping_mul(factor)))
            };
            match instruction.opcode() {
                _ if !is_wide(index) => None,
                Opcode::SExt | Opcode::ZExt if is_wide(index.operand(0)) => Some(part(0, stride)),
                Opcode::Add if is_exact_sum() => Some(part(0, stride) + part(1, stride)),
                Opcode::Or if instruction.is_disjoint() && is_exact_sum() => {
                    Some(part(0, stride) + part(1, stride))
                }
                Opcode::Sub if is_exact_sum() => {
                    Some(part(0, stride) + part(1, stride.wrapping_neg()))
                }
                Opcode::Mul => product(index.operand(1).as_i64()?),
                Opcode::Shl => product(1 << index.operand(1).as_u64().filter(|&it| it < 31)?),
                _ => None,
            }
        };
        parts().unwrap_or_else(|| Self::opaque(index, stride))
    }

    /// The same offset modulo 2^32, as near to 0 as it can be: what it means to a 32-bit pointer.
    pub(super) fn wrapped(self) -> Self {
        let (low, high) = self.span(false);
        let typical = if high - low < 1 << 31 {
            low
        } else {
            self.constant
        };
        self + i64::from(typical as i32).wrapping_sub(typical)
    }

    /// How many bytes from here are certain to lie in one element of an array with this stride.
    pub(crate) fn room_in_element(&self, stride: i64) -> u64 {
        let step = match self.row(stride) {
            Some(row) => {
                return ((row + 1) * stride - self.split(stride).1.span(false).1) as u64;
            }
            None => self.step().gcd(&stride),
        };
        (step - self.constant.rem_euclid(step)) as u64
    }

    /// Builds the quotient and the remainder of this offset, which is not negative, as `i32`s.
    pub(crate) fn div_rem(&self, b: &Builder<'_, 'ir>, stride: i64) -> [Value<'ir>; 2] {
        let (int, (whole, rest)) = (b.int(32), self.split(stride));
        if let Some(row) = self.row(stride) {
            return [
                (whole + row * stride).build(b, stride, int),
                (rest + -row * stride).build(b, 1, int),
            ];
        }
        let step = self.step().gcd(&stride);
        let (steps, count) = (self.build(b, step, int), b.i32(stride / step));
        let quotient = b.udiv(steps, count);
        let remainder =
            Self::below(b.urem(steps, count), step, stride / step) + self.constant.rem_euclid(step);
        [quotient, remainder.build(b, 1, int)]
    }

    /// How many times `stride` goes into all but the terms that it divides, if that never varies.
    fn row(&self, stride: i64) -> Option<i64> {
        let (low, high) = self.split(stride).1.span(false);
        Some(low.div_euclid(stride)).filter(|&row| row == high.div_euclid(stride))
    }

    pub(super) fn uses_erased_value(&self) -> bool {
        self.terms.iter().any(|term| term.value.is_erased())
    }

    pub(crate) fn as_constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The largest number that divides every stride; 0 for a constant.
    pub(crate) fn step(&self) -> i64 {
        self.terms.iter().fold(0, |step, it| step.gcd(&it.stride))
    }

    /// The largest power of two, up to `limit`, that divides this offset whatever its variables.
    pub(crate) fn alignment(&self, limit: u32) -> u32 {
        1 << (self.constant | self.step() | i64::from(limit)).trailing_zeros()
    }

    /// The terms that are multiples of `stride`, and then the others with the constant.
    pub(crate) fn split(&self, stride: i64) -> (Self, Self) {
        let (whole, rest) = self.terms.iter().partition(|it| it.stride % stride == 0);
        let with = |constant, terms| Self { constant, terms };
        (with(0, whole), with(self.constant, rest))
    }

    /// The least and the greatest value that this can take. `assume_in_range` takes typed indices to
    /// stay inside their arrays.
    pub(in crate::memory) fn span(&self, assume_in_range: bool) -> (i64, i64) {
        let (mut low, mut high) = (i128::from(self.constant), i128::from(self.constant));
        for term in &self.terms {
            let ends = match term.length.filter(|_| assume_in_range) {
                Some(length) => [term.low, term.high].map(|it| it.clamp(0, (length - 1).into())),
                None => [term.low, term.high],
            };
            let [first, last] = ends.map(|index| index * i128::from(term.stride));
            low = low.saturating_add(first.min(last));
            high = high.saturating_add(first.max(last));
        }
        // Far enough from the ends of `i64` to add sizes to.
        let narrow = |end: i128| end.clamp(-1 << 61, 1 << 61) as i64;
        (narrow(low), narrow(high))
    }

    /// The first and the last value in `range` that the strides let this take.
    pub(in crate::memory) fn reachable(&self, range: Range<i64>) -> Option<(i64, i64)> {
        let step = self.step().clamp(1, UNBOUNDED_SIZE as i64);
        let past = |value: i64| (value - self.constant % step).rem_euclid(step);
        let last = range.end - 1;
        let (first, last) = (
            range.start + (step - past(range.start)) % step,
            last - past(last),
        );
        (first <= last).then_some((first, last))
    }

    /// Records that the whole offset is not negative.
    pub(in crate::memory) fn assume_not_negative(&mut self) {
        if let (0, [term]) = (self.constant, &mut self.terms[..])
            && term.stride > 0
        {
            term.low = term.low.max(0).min(term.high);
        }
    }

    /// Records that this counts elements from where it is added. A step that may only go back
    /// could start one past the end of its array, which is in another field.
    pub(in crate::memory) fn mark_origin(&mut self) {
        if self.constant > 0 || self.terms.iter().all(|it| it.stride > 0) {
            self.terms.iter_mut().for_each(|it| it.origin = Some(0));
        }
    }

    /// Where the first variable began to count elements, if all of them count elements.
    pub(in crate::memory) fn origin(&self) -> Option<i64> {
        let all_marked = self.terms.iter().all(|it| it.origin.is_some());
        self.terms.first().filter(|_| all_marked)?.origin
    }

    /// Builds this offset as an integer of type `ty`, counted in `unit`s and rounded down.
    /// `unit` must divide every stride.
    pub(crate) fn build(&self, b: &Builder<'_, 'ir>, unit: i64, ty: Type<'ir>) -> Value<'ir> {
        let products = self.terms.iter().map(|term| match term.stride / unit {
            1 => term.index(b, ty),
            factor => b.mul(term.index(b, ty), ty.const_int(factor)),
        });
        let constant = ty.const_int(self.constant.div_euclid(unit));
        match products.reduce(|sum, product| b.add(sum, product)) {
            None => constant,
            Some(sum) if constant.is_zero() => sum,
            Some(sum) => b.add(sum, constant),
        }
    }

    /// The same offset, given that it is a multiple of `alignment`, with every stride one too.
    pub(crate) fn aligned(&self, b: &Builder<'_, 'ir>, alignment: u32) -> Self {
        let (whole, rest) = self.split(alignment.into());
        if rest.terms.is_empty() {
            return self.clone();
        }
        let (bytes, (low, high)) = (rest.build(b, 1, b.int(32)), rest.span(false));
        let known = KnownBits::between(low.into(), high.into(), alignment.ilog2());
        whole + Self::variable(bytes, 1, known)
    }

    /// Builds GEPs that lead this far from `base`, and resolve to this offset again.
    pub(crate) fn apply(&self, b: &Builder<'_, 'ir>, base: Value<'ir>) -> Value<'ir> {
        let (byte, index) = (b.int(8), b.int(32));
        let start = match self.constant {
            0 => base,
            bytes if i32::try_from(bytes).is_ok() => b.gep(byte, base, &[b.i32(bytes)], false),
            bytes => b.gep(byte, base, &[b.int(64).const_int(bytes)], false),
        };
        self.terms.iter().fold(start, |pointer, term| {
            let (element, count) = (byte.array(term.stride.unsigned_abs()), term.index(b, index));
            match term.length {
                _ if term.stride < 0 => b.gep(element, pointer, &[b.sub(b.i32(0), count)], false),
                Some(length) => b.gep(element.array(length), pointer, &[b.i32(0), count], false),
                None => b.gep(element, pointer, &[count], false),
            }
        })
    }
}

impl<'ir> Term<'ir> {
    fn index(&self, b: &Builder<'_, 'ir>, ty: Type<'ir>) -> Value<'ir> {
        b.resize(b.shift(Opcode::AShr, self.value, self.shift), ty, true)
    }
}

impl Add for Offset<'_> {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        let moved = other.terms.into_iter().map(|term| Term {
            origin: term.origin.map(|it| it.wrapping_add(self.constant)),
            ..term
        });
        self.terms.extend(moved);
        self + other.constant
    }
}

impl Add<i64> for Offset<'_> {
    type Output = Self;

    fn add(mut self, bytes: i64) -> Self {
        self.constant = self.constant.wrapping_add(bytes);
        self
    }
}
