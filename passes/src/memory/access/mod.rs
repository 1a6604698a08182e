//! Loading and storing any type at any place, through the object's own scalars.
//!
//! A `store i32 %x` at byte 2 of a `[2 x i32]` covers half of each of its two cells:
//!
//! ```text
//! cell[0] = cell[0] & 0x0000ffff | %x << 16
//! cell[1] = cell[1] & 0xffff0000 | %x >> 16
//! ```
//!
//! `cells` finds the cells under the accessed bytes, and `pieces` cuts the value to fit them.

pub(super) mod cells;
pub(super) mod pieces;

use std::ops::Range;

use super::{Cell, MemoryError, Pieces, Place, from_bits, to_bits};
use crate::ir::{Builder, Instruction, Module, Type, Value};
use cells::{Touch, Window, walk};
use pieces::{Piece, all_scalars, bits_type, low_bytes};

/// What a store does to one cell.
#[derive(Clone, Copy)]
pub(crate) enum Update<'ir> {
    /// Gives it this value, which has the cell's type.
    Whole(Value<'ir>),
    /// Of its old bits, those under `keep` stay, and `bits` are ORed in.
    Part { keep: Value<'ir>, bits: Value<'ir> },
}

/// Builds the update on demand, so that the cell's address can come first, as it does in LLVM's output.
pub(crate) type BuildUpdate<'a, 'ir> = dyn Fn() -> Result<Update<'ir>, MemoryError> + 'a;

impl<'ir> Update<'ir> {
    /// The cell's new value. Reading the `old` one is right only if no other thread writes the cell.
    pub(crate) fn value(
        self,
        b: &Builder<'_, 'ir>,
        old: impl FnOnce() -> Value<'ir>,
    ) -> Value<'ir> {
        match self {
            Self::Whole(value) => value,
            Self::Part { keep, bits } => {
                let old = old();
                let old_bits = to_bits(b, old).expect("only numbers are written in parts");
                from_bits(b, b.or(b.and(old_bits, keep), bits), old.ty())
            }
        }
    }
}

/// A load, a store or an atomic, to be rebuilt from the cells of its object. The target says how one
/// cell is read or written.
pub(crate) struct Access<'m, 'ir> {
    pub module: &'m Module<'ir>,
    /// The instruction. The new code goes before it.
    pub at: Instruction<'ir>,
    pub place: Place<'ir>,
    /// Whether a vector of up to four lanes is one cell, where the access covers all of it.
    pub takes_vectors: bool,
}

impl<'m, 'ir> Access<'m, 'ir> {
    pub(crate) fn new(module: &'m Module<'ir>, at: Instruction<'ir>, place: Place<'ir>) -> Self {
        Self {
            module,
            at,
            place,
            takes_vectors: false,
        }
    }

    /// The value that the instruction finds in memory. `read` returns a value of the cell's type.
    pub(crate) fn load<E: From<MemoryError>>(
        &self,
        read: impl FnMut(&Builder<'_, 'ir>, &Cell<'_, 'ir>) -> Result<Value<'ir>, E>,
    ) -> Result<Value<'ir>, E> {
        let ty = self.at.accessed_type();
        let pieces = self.read(&[(0, ty)], read)?;
        Ok(pieces.value(&self.module.before(self.at), 0, ty)?)
    }

    /// Reads what it takes to build a value of each type at its position, and no more.
    pub(crate) fn read<E: From<MemoryError>>(
        &self,
        wanted: &[(u64, Type<'ir>)],
        mut read: impl FnMut(&Builder<'_, 'ir>, &Cell<'_, 'ir>) -> Result<Value<'ir>, E>,
    ) -> Result<Pieces<'ir>, E> {
        let mut ranges = Vec::new();
        for &(position, ty) in wanted {
            let scalars = all_scalars(self.module.layout(), ty)?.into_iter();
            ranges.extend(scalars.map(|it| position + it.offset..position + it.end()));
        }
        let pieces = self.walk::<E>(ranges, &mut |b, cell, window| {
            let (mut value, skip) = (read(b, cell)?, window.offset.as_constant());
            if skip.is_none() {
                let bits = to_bits(b, value)?;
                value = b.lshr(bits, bit_offset(b, window, bits.ty()));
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
    pub(crate) fn store<E: From<MemoryError>>(
        &self,
        value: Value<'ir>,
        mut write: impl FnMut(&Builder<'_, 'ir>, &Cell<'_, 'ir>, &BuildUpdate<'_, 'ir>) -> Result<(), E>,
    ) -> Result<(), E> {
        let pieces = Pieces::of(self.module.layout(), value)?;
        self.walk::<E>(pieces.ranges().collect(), &mut |b, cell, window| {
            let update = || {
                let bytes = window.position..window.position + window.length;
                if window.length == b.layout().store_size(cell.ty) {
                    return pieces.value(b, bytes.start, cell.ty).map(Update::Whole);
                }
                let ty = bits_type(b, cell.ty)?;
                let shift = bit_offset(b, window, ty);
                let shifted = |bits| match shift.is_zero() {
                    true => bits,
                    false => b.shl(bits, shift),
                };
                let keep = b.not(shifted(low_bytes(b, ty, window.length)));
                let bits = shifted(pieces.scalar(b, bytes, ty)?);
                Ok(Update::Part { keep, bits })
            };
            write(b, cell, &update).map(|()| None)
        })?;
        Ok(())
    }

    /// What the store leaves in an object that is one scalar or one vector, and held `whole`.
    pub(crate) fn store_into(&self, mut whole: Value<'ir>) -> Result<Value<'ir>, MemoryError> {
        self.store::<MemoryError>(self.at.operand(0), |b, cell, update| {
            let (new, lane) = (
                update()?.value(b, || cell.extract(b, whole)),
                cell.path.first(),
            );
            whole = lane.map_or(new, |&lane| b.insert_element(whole, new, lane));
            Ok(())
        })?;
        Ok(whole)
    }

    fn walk<E: From<MemoryError>>(
        &self,
        ranges: Vec<Range<u64>>,
        touch: &mut Touch<'_, 'ir, E>,
    ) -> Result<Vec<Piece<'ir>>, E> {
        let (layout, mut place) = (self.module.layout(), self.place.clone());
        let length = ranges.iter().map(|it| it.end).max().unwrap_or(0);
        let inside = place.clamp(layout, length)?;
        if self.at.is_atomic() && inside < length {
            return Err(MemoryError::Straddles.into());
        }
        // The alignment says which byte of a scalar a variable offset starts at. More than that
        // is not needed, and often stated by accident.
        let widest = ranges.iter().map(|it| it.end - it.start).fold(4, u64::max);
        let useful = self.at.alignment().min(layout.abi_alignment(place.ty));
        let useful = 1 << widest.min(useful.into()).ilog2();
        place.offset = place.offset.aligned(&self.module.before(self.at), useful);
        let mut runs = runs(ranges, inside);
        // The walk takes each run to lie inside the object. Of the last 3-vector in an array, the
        // fourth lane does not.
        let step = place.offset.step();
        if self.at.accessed_type().lanes() == Some(4)
            && step > 0
            && place.offset.room_in_element(step) == length / 4 * 3
            && let [run] = &runs[..]
            && run.end == length
        {
            runs = vec![0..length / 4 * 3, length / 4 * 3..length];
        }
        walk(&Self { place, ..*self }, &runs, touch)
    }
}

/// Where `window` starts in its cell, in bits, as an integer of type `ty`.
fn bit_offset<'ir>(b: &Builder<'_, 'ir>, window: &Window<'ir>, ty: Type<'ir>) -> Value<'ir> {
    let bytes = window.offset.build(b, 1, b.int(32));
    b.resize(b.shl(bytes, b.i32(3)), ty, false)
}

/// Sorts ranges, joins those that touch, and cuts them off at `end`.
fn runs(mut ranges: Vec<Range<u64>>, end: u64) -> Vec<Range<u64>> {
    ranges.retain_mut(|range| {
        range.end = range.end.min(end);
        !range.is_empty()
    });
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
