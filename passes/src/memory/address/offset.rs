//! Byte offsets with variable parts.
//!
//! An offset is kept as a sum, so that it can be divided by the size of an element without emitting a
//! division. `getelementptr [8 x { i32, float }], ptr @a, i32 0, i32 %i, i32 1` has the offset
//! `8 * %i + 4`, which is element `%i` and byte 4 of it, or element `2 * %i + 1` of an array of words.

use std::ops::{Add, RangeInclusive};

use num_integer::Integer;

use super::known_bits::KnownBits;
use crate::ir::{Builder, Opcode, Type, Value};

/// How many operations of an index to look through.
const DEPTH: u32 = 4;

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
        let mut offset = Self::variable(
            index,
            stride,
            KnownBits {
                zeros: 0,
                ..KnownBits::of(index)
            },
        );
        for term in &mut offset.terms {
            term.length = Some(length);
        }
        offset
    }

    /// `index * stride`, for an index known to be in `0..count`.
    pub(in crate::memory) fn below(index: Value<'ir>, stride: i64, count: i64) -> Self {
        let (low, high) = (0, i128::from(count) - 1);
        Self::variable(
            index,
            stride,
            KnownBits {
                low,
                high,
                zeros: 0,
            },
        )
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

    fn decompose(index: Value<'ir>, stride: i64, depth: u32) -> Self {
        let parts = || {
            let (instruction, depth) = (index.as_instruction()?, depth.checked_sub(1)?);
            let part = |operand, stride| Self::decompose(index.operand(operand), stride, depth);
            // Offsets are computed in 32 bits or more, so wide integers wrap as they do.
            let is_wide = |value: Value<'_>| value.ty().bits() >= Some(32);
            let product = |factor: i64| {
                let (known, any) = (KnownBits::of(index.operand(0)), KnownBits::any(index));
                let fits = |it: i128| (any.low..=any.high).contains(&(it * i128::from(factor)));
                (instruction.has_no_wrap() || fits(known.low) && fits(known.high))
                    .then(|| part(0, stride.wrapping_mul(factor)))
            };
            match instruction.opcode() {
                _ if !is_wide(index) => None,
                Opcode::SExt | Opcode::ZExt if is_wide(index.operand(0)) => Some(part(0, stride)),
                Opcode::Add => Some(part(0, stride) + part(1, stride)),
                Opcode::Or if instruction.is_disjoint() => Some(part(0, stride) + part(1, stride)),
                Opcode::Sub => Some(part(0, stride) + part(1, stride.wrapping_neg())),
                Opcode::Mul => product(index.operand(1).as_i64()?),
                Opcode::Shl => product(1 << index.operand(1).as_u64().filter(|&it| it < 31)?),
                _ => None,
            }
        };
        parts().unwrap_or_else(|| Self::opaque(index, stride))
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

    /// The values that this can take. `assume_in_range` takes typed indices to stay inside their arrays.
    pub(in crate::memory) fn span(&self, assume_in_range: bool) -> RangeInclusive<i64> {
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
        narrow(low)..=narrow(high)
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
        let (bytes, span) = (rest.build(b, 1, b.int(32)), rest.span(false));
        let known = KnownBits {
            low: (*span.start()).into(),
            high: (*span.end()).into(),
            zeros: alignment.ilog2(),
        };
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
        let shifted = match self.shift {
            0 => self.value,
            shift => b.ashr(self.value, self.value.ty().const_int(shift.into())),
        };
        b.resize(shifted, ty, true)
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
