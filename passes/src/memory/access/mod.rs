//! Loading and storing any type at any place, through the object's own scalars.

pub(super) mod cells;
pub(super) mod pieces;

use std::ops::Range;

use super::{Cell, MemoryError, Pieces, Place, from_bits, to_bits};
use crate::ir::{Builder, Instruction, Module, Type, Value};
use cells::{Window, walk};
use pieces::{Piece, all_scalars, bits_type, low_bytes};

/// How a target reads and writes one scalar of an object.
pub(crate) trait Storage<'ir> {
    /// Whatever says where a cell is, such as a pointer.
    type Slot;
    type Error: From<MemoryError>;

    /// Whether it is an error for the access to fall on several cells.
    fn is_atomic(&self) -> bool {
        false
    }

    /// Whether a vector of up to four lanes is one cell, where the access covers all of it.
    fn takes_vectors(&self) -> bool {
        false
    }

    fn locate(&mut self, b: &Builder<'_, 'ir>, cell: Cell<'_, 'ir>) -> Self::Slot;

    /// Returns a value of the cell's type.
    fn read(&mut self, b: &Builder<'_, 'ir>, slot: &Self::Slot) -> Result<Value<'ir>, Self::Error>;

    fn write(
        &mut self,
        b: &Builder<'_, 'ir>,
        slot: &Self::Slot,
        value: Value<'ir>,
    ) -> Result<(), Self::Error>;

    /// Writes part of a cell: of its old bits, those under `keep` stay, and `bits` are ORed in.
    /// Memory that threads share needs something better than this default.
    fn write_part(
        &mut self,
        b: &Builder<'_, 'ir>,
        slot: &Self::Slot,
        keep: Value<'ir>,
        bits: Value<'ir>,
    ) -> Result<(), Self::Error> {
        self.write_unshared_part(b, slot, keep, bits)
    }

    /// Does [`write_part`](Self::write_part) with a read and a write, so no other thread may
    /// write the cell.
    fn write_unshared_part(
        &mut self,
        b: &Builder<'_, 'ir>,
        slot: &Self::Slot,
        keep: Value<'ir>,
        bits: Value<'ir>,
    ) -> Result<(), Self::Error> {
        let old = self.read(b, slot)?;
        let merged = b.or(b.and(to_bits(b, old)?, keep), bits);
        self.write(b, slot, from_bits(b, merged, old.ty()))
    }
}

/// A load or a store to be built.
pub(crate) struct Access<'m, 'ir> {
    pub module: &'m Module<'ir>,
    /// The code goes before this instruction.
    pub at: Instruction<'ir>,
    pub place: Place<'ir>,
    pub alignment: u32,
}

impl<'ir> Access<'_, 'ir> {
    pub(crate) fn load<S: Storage<'ir>>(
        &self,
        storage: &mut S,
        ty: Type<'ir>,
    ) -> Result<Value<'ir>, S::Error> {
        let pieces = self.read(storage, &[(0, ty)])?;
        Ok(pieces.value(&self.module.before(self.at), 0, ty)?)
    }

    /// Reads what it takes to build a value of each type at its position, and no more.
    pub(crate) fn read<S: Storage<'ir>>(
        &self,
        storage: &mut S,
        wanted: &[(u64, Type<'ir>)],
    ) -> Result<Pieces<'ir>, S::Error> {
        let mut ranges = Vec::new();
        for &(position, ty) in wanted {
            let scalars = all_scalars(self.module.layout(), ty)?.into_iter();
            ranges.extend(scalars.map(|it| position + it.offset..position + it.end()));
        }
        let pieces = self.walk(storage, ranges, |storage, at, cell, window| {
            let b = self.module.before(at);
            let slot = storage.locate(&b, cell);
            let mut value = storage.read(&b, &slot)?;
            let skip = window.offset.as_constant();
            if skip.is_none() {
                let bits = to_bits(&b, value)?;
                value = b.lshr(bits, bit_offset(&b, window, bits.ty()));
            }
            Ok(Some(Piece {
                position: window.position,
                length: window.length,
                value,
                skip: skip.unwrap_or(0) as u64,
            }))
        })?;
        Ok(Pieces::new(self.module.layout(), pieces))
    }

    /// Leaves alone the bytes under the padding of `value`'s type.
    pub(crate) fn store<S: Storage<'ir>>(
        &self,
        storage: &mut S,
        value: Value<'ir>,
    ) -> Result<(), S::Error> {
        let pieces = Pieces::of(self.module.layout(), value)?;
        self.walk(
            storage,
            pieces.ranges().collect(),
            |storage, at, cell, window| {
                let (b, ty) = (self.module.before(at), cell.ty);
                let bytes = window.position..window.position + window.length;
                let slot = storage.locate(&b, cell);
                if window.length == b.layout().store_size(ty) {
                    storage.write(&b, &slot, pieces.value(&b, bytes.start, ty)?)?;
                    return Ok(None);
                }
                let ty = bits_type(&b, ty)?;
                let shift = bit_offset(&b, window, ty);
                let shifted = |bits| {
                    if shift.is_zero() {
                        bits
                    } else {
                        b.shl(bits, shift)
                    }
                };
                let keep = b.xor(shifted(low_bytes(&b, ty, window.length)), ty.const_int(-1));
                storage.write_part(&b, &slot, keep, shifted(pieces.scalar(&b, bytes, ty)?))?;
                Ok(None)
            },
        )?;
        Ok(())
    }

    fn walk<S: Storage<'ir>>(
        &self,
        storage: &mut S,
        ranges: Vec<Range<u64>>,
        touch: impl Fn(
            &mut S,
            Instruction<'ir>,
            Cell<'_, 'ir>,
            &Window<'ir>,
        ) -> Result<Option<Piece<'ir>>, S::Error>,
    ) -> Result<Vec<Piece<'ir>>, S::Error> {
        let (layout, mut place) = (self.module.layout(), self.place.clone());
        place.check(layout, ranges.iter().map(|it| it.end).max().unwrap_or(0))?;
        // The alignment says which byte of a scalar a variable offset starts at. More than that
        // is not needed, and often stated by accident.
        let widest = ranges.iter().map(|it| it.end - it.start).fold(4, u64::max);
        let useful = self.alignment.min(layout.abi_alignment(place.ty));
        let useful = 1 << widest.min(useful.into()).ilog2();
        place.offset = place.offset.aligned(&self.module.before(self.at), useful);
        let (runs, takes_vectors) = (runs(ranges), storage.takes_vectors());
        walk(
            self.module,
            self.at,
            (&place, self.alignment),
            takes_vectors,
            &runs,
            &mut |at, cell, window| {
                if storage.is_atomic() && runs.last().is_some_and(|run| window.length < run.end) {
                    return Err(MemoryError::Straddles.into());
                }
                touch(storage, at, cell, window)
            },
        )
    }
}

/// Where `window` starts in its cell, in bits, as an integer of type `ty`.
fn bit_offset<'ir>(b: &Builder<'_, 'ir>, window: &Window<'ir>, ty: Type<'ir>) -> Value<'ir> {
    b.resize(
        b.shl(window.offset.build(b, 1, b.int(32)), b.i32(3)),
        ty,
        false,
    )
}

/// Sorts ranges, and joins those that touch.
fn runs(mut ranges: Vec<Range<u64>>) -> Vec<Range<u64>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, run| {
        let touches = next.start <= run.end;
        if touches {
            run.end = run.end.max(next.end);
        }
        touches
    });
    ranges
}
