//! Taking values apart into bytes, and making values of other types from them.
//!
//! A `<2 x i16>` is two pieces, at positions 0 and 2. Asked for a `float` at position 0, [`Pieces`]
//! builds `bitcast (zext lane0 | zext lane1 << 16)`. Asked for an `i16` at 2, it gives the lane itself.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::ir::{Builder, DataLayout, Opcode, Type, Value};
use crate::memory::error::{MAX_SCALAR_BITS, MAX_SCALARS, MAX_TYPE_DEPTH};
use crate::memory::layout::{is_scalar, member, members};
use crate::memory::{MemoryError, Part, few_scalars, scalars};

/// The bytes from `position` on are `length` bytes of `value`, from its byte `skip` on.
/// They lie in one scalar of `value`.
#[derive(Clone, Copy, Debug)]
pub(in crate::memory) struct Piece<'ir> {
    pub position: u64,
    pub length: u64,
    pub value: Value<'ir>,
    pub skip: u64,
}

/// A string of bytes, held in scalars of any type. Gaps read as zero, and overlaps are ORed.
pub(crate) struct Pieces<'ir> {
    sorted: Vec<Piece<'ir>>,
    longest: u64,
}

impl<'ir> Pieces<'ir> {
    /// Unlike other pieces, these may be whole vectors.
    pub(in crate::memory) fn new(layout: DataLayout<'ir>, pieces: Vec<Piece<'ir>>) -> Self {
        let lanes = pieces.into_iter().flat_map(|piece| {
            let bytes = piece.skip..piece.skip + piece.length;
            scalars(layout, piece.value.ty(), bytes.clone()).map(move |lane| {
                let (inside, value) = (lane.clip(&bytes), piece.value);
                let (skip, length) = (lane.offset + inside.start, inside.end - inside.start);
                Piece {
                    position: piece.position + skip - piece.skip,
                    length,
                    value,
                    skip,
                }
            })
        });
        let mut sorted: Vec<_> = lanes.collect();
        sorted.sort_by_key(|piece| piece.position);
        let longest = sorted.iter().map(|it| it.length).max().unwrap_or(0);
        Self { sorted, longest }
    }

    /// The bytes of `value` as memory would hold them. Scalars come straight from the chains of
    /// `insertvalue` and `insertelement` that put them there, and are extracted only on demand.
    pub(crate) fn of(layout: DataLayout<'ir>, value: Value<'ir>) -> Result<Self, MemoryError> {
        let mut found = BTreeMap::new();
        let mut seen = FxHashSet::default();
        // The later of two insertions is met first, and wins.
        let mut pending = vec![(value, 0)];
        while let Some((value, start)) = pending.pop() {
            if let Some(offset) = insertion_offset(layout, value)
                && seen.insert((value, start))
            {
                pending.extend([
                    (value.operand(0), start),
                    (value.operand(1), start + offset),
                ]);
                continue;
            }
            for Part { offset, size, .. } in all_scalars(layout, value.ty())? {
                let (position, length, skip) = (start + offset, size, offset);
                found.entry(position).or_insert(Piece {
                    position,
                    length,
                    value,
                    skip,
                });
            }
        }
        Ok(Self::new(layout, found.into_values().collect()))
    }

    pub(in crate::memory) fn ranges(&self) -> impl Iterator<Item = Range<u64>> {
        self.sorted
            .iter()
            .map(|it| it.position..it.position + it.length)
    }

    /// Builds the value of type `ty` that starts at byte `position`.
    pub(crate) fn value(
        &self,
        b: &Builder<'_, 'ir>,
        position: u64,
        ty: Type<'ir>,
    ) -> Result<Value<'ir>, MemoryError> {
        self.nested_value(b, position, ty, MAX_TYPE_DEPTH)
    }

    fn nested_value(
        &self,
        b: &Builder<'_, 'ir>,
        position: u64,
        ty: Type<'ir>,
        depth: usize,
    ) -> Result<Value<'ir>, MemoryError> {
        let (layout, size) = (b.layout(), b.layout().store_size(ty));
        if is_scalar(layout, ty) {
            return self.scalar(b, position..position + size, ty);
        }
        if let Some(vector) = self.whole_vector(position..position + size, ty) {
            return Ok(vector);
        }
        let depth = depth.checked_sub(1).ok_or(MemoryError::TooDeep)?;
        let build = |part: Part<'ir>| {
            let value = self.nested_value(b, position + part.offset, part.ty, depth)?;
            Ok((part.index as u32, value))
        };
        let parts = members(layout, ty, 0..size)
            .map(build)
            .collect::<Result<Vec<_>, MemoryError>>()?;
        // Each step of a chain that folds would leave a constant as large as the whole.
        if parts.len() as u64 == ty.member_count() && parts.iter().all(|it| it.1.is_constant()) {
            return Ok(ty.const_aggregate(&Vec::from_iter(parts.iter().map(|it| it.1))));
        }
        let insert = |whole, (index, value)| b.insert_member(whole, value, index);
        Ok(parts.into_iter().fold(ty.poison(), insert))
    }

    fn overlapping(&self, bytes: Range<u64>) -> impl Iterator<Item = &Piece<'ir>> {
        let first = self
            .sorted
            .partition_point(|it| it.position + self.longest <= bytes.start);
        let nearby = self.sorted[first..]
            .iter()
            .take_while(move |it| it.position < bytes.end);
        nearby.filter(move |it| it.position + it.length > bytes.start)
    }

    /// The vector of type `ty` whose lanes `bytes` are, if there is one.
    fn whole_vector(&self, bytes: Range<u64>, ty: Type<'ir>) -> Option<Value<'ir>> {
        let vector = self.overlapping(bytes.clone()).next()?.value;
        let is_lane = |it: &Piece<'ir>| it.value == vector && it.position == bytes.start + it.skip;
        let covered = || {
            self.overlapping(bytes.clone())
                .map(|it| is_lane(it).then_some(it.length))
                .sum::<Option<u64>>()
        };
        (ty.is_vector() && vector.ty() == ty && covered() == Some(bytes.end - bytes.start))
            .then_some(vector)
    }

    /// Builds a scalar whose low bytes are `bytes`, and whose others are zero.
    pub(in crate::memory) fn scalar(
        &self,
        b: &Builder<'_, 'ir>,
        bytes: Range<u64>,
        ty: Type<'ir>,
    ) -> Result<Value<'ir>, MemoryError> {
        let size = b.layout().store_size(ty);
        let parts: Vec<_> = self
            .overlapping(bytes.clone())
            .map(|it| it.cut(b, &bytes))
            .collect();
        if let [only] = parts[..]
            && only.length == size
            && only.value.ty() == ty
        {
            return Ok(only.value);
        }
        let bits = bits_type(b, ty)?;
        let mut sum = None;
        // An undefined neighbour must not spoil the rest of the scalar.
        for part in parts.iter().filter(|it| !it.value.is_undefined()) {
            let placed = part.place(b, bits)?;
            sum = Some(sum.map_or(placed, |sum| b.or(sum, placed)));
        }
        Ok(from_bits(b, sum.unwrap_or(bits.zero()), ty))
    }
}

impl<'ir> Piece<'ir> {
    /// What this has of `bytes`, as a piece of a scalar, with its position counted from there.
    fn cut(&self, b: &Builder<'_, 'ir>, bytes: &Range<u64>) -> Self {
        let start = self.position.max(bytes.start);
        let length = (self.position + self.length).min(bytes.end) - start;
        let (mut value, mut skip) = (self.value, self.skip + start - self.position);
        while let Some(part) = members(b.layout(), value.ty(), skip..skip + 1).next() {
            skip -= part.offset;
            value = b.extract_member(value, part.index as u32);
        }
        let position = start - bytes.start;
        Self {
            position,
            length,
            value,
            skip,
        }
    }

    /// An integer of type `ty` with this piece at its position, and zeros around it.
    fn place(&self, b: &Builder<'_, 'ir>, ty: Type<'ir>) -> Result<Value<'ir>, MemoryError> {
        let size = |ty| b.layout().store_size(ty);
        let wanted = b.shift(Opcode::LShr, to_bits(b, self.value)?, 8 * self.skip as i64);
        let mut bits = b.resize(wanted, ty, false);
        if self.skip + self.length < size(self.value.ty()) && self.position + self.length < size(ty)
        {
            bits = b.and(bits, low_bytes(b, ty, self.length));
        }
        Ok(b.shift(Opcode::Shl, bits, 8 * self.position as i64))
    }
}

/// The scalars of a value of type `ty`, unless there are too many to handle one by one.
pub(in crate::memory) fn all_scalars<'ir>(
    layout: DataLayout<'ir>,
    ty: Type<'ir>,
) -> Result<Vec<Part<'ir>>, MemoryError> {
    if !ty.has_fixed_size() {
        return Err(MemoryError::Unsized(ty.to_string()));
    }
    few_scalars(layout, ty, 0..layout.store_size(ty), MAX_SCALARS)
        .ok_or(MemoryError::TooManyScalars)
}

/// The offset of the member that the indices of an `insertvalue` or `extractvalue` name.
pub(crate) fn path_offset<'ir>(layout: DataLayout<'ir>, mut ty: Type<'ir>, path: &[u32]) -> u64 {
    path.iter().fold(0, |offset, &index| {
        let part = member(layout, ty, index.into());
        ty = part.ty;
        part.offset.wrapping_add(offset)
    })
}

fn insertion_offset<'ir>(layout: DataLayout<'ir>, value: Value<'ir>) -> Option<u64> {
    let (instruction, ty) = (value.as_instruction()?, value.ty());
    match instruction.opcode() {
        _ if !ty.has_fixed_size() || is_scalar(layout, ty) => None,
        Opcode::InsertValue => Some(path_offset(layout, ty, instruction.indices())),
        Opcode::InsertElement => {
            let lane = value
                .operand(2)
                .as_u64()
                .filter(|&it| it < ty.member_count())?;
            Some(member(layout, ty, lane).offset)
        }
        _ => None,
    }
}

/// The integer that fills the same bytes as the scalar `ty`.
pub(in crate::memory) fn bits_type<'ir>(
    b: &Builder<'_, 'ir>,
    ty: Type<'ir>,
) -> Result<Type<'ir>, MemoryError> {
    let bits = exact_bits(ty).ok_or_else(|| MemoryError::Opaque(ty.to_string()))?;
    Ok(b.int(bits.next_multiple_of(8)))
}

fn exact_bits(ty: Type<'_>) -> Option<u32> {
    let bits = ty.scalar().bits()?.checked_mul(ty.lanes().unwrap_or(1))?;
    (bits <= MAX_SCALAR_BITS).then_some(bits)
}

/// The bytes of a scalar, as an integer.
pub(crate) fn to_bits<'ir>(
    b: &Builder<'_, 'ir>,
    value: Value<'ir>,
) -> Result<Value<'ir>, MemoryError> {
    let bytes = bits_type(b, value.ty())?;
    let exact = exact_bits(value.ty()).map_or(bytes, |bits| b.int(bits));
    Ok(b.zext(b.bitcast(value, exact), bytes))
}

/// Undoes [`to_bits`].
pub(crate) fn from_bits<'ir>(b: &Builder<'_, 'ir>, bits: Value<'ir>, ty: Type<'ir>) -> Value<'ir> {
    let exact = exact_bits(ty).map_or(bits.ty(), |bits| b.int(bits));
    b.bitcast(b.trunc(bits, exact), ty)
}

/// The constant of type `ty` whose lowest `count` bytes are set.
pub(in crate::memory) fn low_bytes<'ir>(
    b: &Builder<'_, 'ir>,
    ty: Type<'ir>,
    count: u64,
) -> Value<'ir> {
    b.zext(b.int(8 * count as u32).const_int(-1), ty)
}
