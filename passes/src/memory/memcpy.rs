//! `memcpy`, `memmove` and `memset` as loads and stores.
//!
//! These have the types of the destination's own scalars wherever that can be known, so that none is
//! written in parts. A copy of 12 bytes to a `{ i32, double }` that is packed moves an `i32` and a
//! `double`, and a long array gets a loop over its elements. The pointers are GEPs over bytes, for a
//! [`Resolver`](super::Resolver) to take apart later.

use std::cmp::Reverse;
use std::ops::Range;

use super::access::pieces::bits_type;
use super::error::Budget;
use super::layout::{UNBOUNDED_SIZE, elements, is_scalar, member, members};
use super::{MemoryError, Offset, Part, Place, few_scalars, from_bits};
use crate::ir::{Instruction, IntPredicate, Module, Opcode, Type, Value};
use crate::transform::control_flow::repeat;

/// An array with more scalars than this to transfer gets a loop.
const MAX_UNROLLED: usize = 32;
/// A `memmove` of up to this many bytes loads them all before it stores any.
const MAX_BUFFERED: u64 = 256;

/// Bytes to be written to `destination`.
pub(crate) struct Transfer<'ir> {
    /// The code goes before this instruction.
    pub at: Instruction<'ir>,
    pub destination: Value<'ir>,
    /// A pointer to copy from, or an `i8` to fill with.
    pub source: Value<'ir>,
    pub length: Value<'ir>,
    /// Of the destination, then of the source.
    pub alignments: [u32; 2],
    pub may_overlap: bool,
    pub volatile: bool,
    /// If set, a constant length is moved in vectors of up to four of this, whatever the scalars are.
    pub lane: Option<Type<'ir>>,
}

impl<'ir> Transfer<'ir> {
    /// What `instruction` does, if it calls one of the three intrinsics or an inline form.
    pub(crate) fn of(instruction: Instruction<'ir>) -> Option<Self> {
        let call = instruction.as_call()?;
        let name = call.called_intrinsic()?.trim_end_matches(".inline");
        if !matches!(name, "llvm.memcpy" | "llvm.memmove" | "llvm.memset") {
            return None;
        }
        let [destination, source, length, volatile] = call.args()?;
        Some(Self {
            at: instruction,
            destination,
            source,
            length,
            alignments: [0, 1].map(|arg| call.arg_alignment(arg)),
            may_overlap: name == "llvm.memmove",
            volatile: !volatile.is_zero(),
            lane: None,
        })
    }

    /// Builds the loads and stores, and returns them; the caller erases the call. `locate` finds
    /// a pointer's place. Without one, words and bytes are moved.
    pub(crate) fn expand(
        &self,
        module: &Module<'ir>,
        mut locate: impl FnMut(Value<'ir>) -> Option<Place<'ir>>,
    ) -> Result<Vec<Instruction<'ir>>, MemoryError> {
        let (layout, mut length) = (module.layout(), self.length.as_u64());
        if length == Some(0) {
            return Ok(Vec::new());
        }
        let to = locate(self.destination);
        let from = Some(self.source)
            .filter(|it| it.ty().is_pointer())
            .and_then(locate);
        for place in to.iter().chain(&from) {
            let inside = place.clamp(layout, length.unwrap_or(0))?;
            length = length.map(|_| inside);
        }
        let loads_first = self.may_overlap && length.is_some_and(|it| it <= MAX_BUFFERED);
        let backwards = match self.may_overlap && !loads_first {
            true => self.must_go_backwards(module, to.as_ref().zip(from.as_ref()))?,
            false => module.bool(false),
        };
        let mut expansion = Expansion {
            module,
            transfer: self,
            loads_first,
            built: Vec::new(),
            budget: Budget::default(),
        };
        let forwards = length.filter(|_| backwards.is_zero());
        let fills = |&(lane, length): &(Type<'ir>, u64)| length % layout.store_size(lane) == 0;
        let known = || to.as_ref()?.layout_of(layout, forwards?, true);
        if let Some((lane, length)) = self.lane.zip(forwards).filter(fills) {
            expansion.in_vectors(lane, length)?;
        } else if let Some((ty, bytes)) = known() {
            let start = Offset::bytes(-(bytes.start as i64));
            expansion.cover(self.at, ty, bytes, start, 0)?;
        } else {
            let length = length.map_or(self.length, |it| self.length.ty().const_int(it as i64));
            expansion.in_units(self.unit(module, to.as_ref(), length), length, backwards)?;
        }
        Ok(expansion.built)
    }

    /// Whether the destination may start inside the source. If the two are not in one object
    /// after all, either direction is right.
    fn must_go_backwards(
        &self,
        module: &Module<'ir>,
        places: Option<(&Place<'ir>, &Place<'ir>)>,
    ) -> Result<Value<'ir>, MemoryError> {
        let (b, (to, from)) = (module.before(self.at), places.ok_or(MemoryError::NoObject)?);
        if to.object != from.object && to.object.is_variable() && from.object.is_variable() {
            return Ok(b.bool(false));
        }
        let [to, from] = [to, from].map(|place| place.offset.build(&b, 1, b.int(32)));
        Ok(b.icmp(IntPredicate::Ugt, to, from))
    }

    /// The scalar to move when the destination's own cannot be followed: its widest that fits, so
    /// that none is written in parts.
    fn unit(&self, module: &Module<'ir>, to: Option<&Place<'ir>>, length: Value<'ir>) -> Type<'ir> {
        let (layout, start) = (module.layout(), to.map_or(1, |to| to.offset.alignment(8)));
        // The largest power of two, up to 8, that is sure to divide the length and the start.
        let most = Offset::scaled(length, 1).alignment(start.max(self.alignments[0]).min(8));
        let types = to.map_or_else(Vec::new, |to| to.scalar_types(layout, UNBOUNDED_SIZE));
        let fits = |ty: &Type<'ir>| {
            ty.bits()
                .is_some_and(|it| it >= 8 && (8 * most).is_multiple_of(it))
        };
        let widest = types
            .into_iter()
            .filter(fits)
            .min_by_key(|it| Reverse(it.bits()));
        widest.unwrap_or(module.int(8 * most.min(4)))
    }
}

struct Expansion<'a, 'ir> {
    module: &'a Module<'ir>,
    transfer: &'a Transfer<'ir>,
    /// If so, there are no loops.
    loads_first: bool,
    built: Vec<Instruction<'ir>>,
    budget: Budget,
}

impl<'ir> Expansion<'_, 'ir> {
    /// Moves `bytes` of a `ty` that lies `start` bytes into the destination.
    fn cover(
        &mut self,
        at: Instruction<'ir>,
        ty: Type<'ir>,
        bytes: Range<u64>,
        start: Offset<'ir>,
        depth: usize,
    ) -> Result<(), MemoryError> {
        let layout = self.module.layout();
        self.budget.enter(depth)?;
        if is_scalar(layout, ty) {
            return self.scalar(at, ty, Part::whole(layout, ty).clip(&bytes), start);
        }
        let one_by_one = |this: &mut Self, bytes: Range<u64>| {
            members(layout, ty, bytes.clone()).try_for_each(|part| {
                let start = start.clone() + part.offset as i64;
                this.cover(at, part.ty, part.clip(&bytes), start, depth + 1)
            })
        };
        let is_long = || few_scalars(layout, ty, bytes.clone(), MAX_UNROLLED).is_none();
        let array = elements(layout, ty).filter(|&(_, stride)| stride > 0);
        let Some((_, stride)) = array.filter(|_| !self.loads_first && is_long()) else {
            return one_by_one(self, bytes);
        };
        let whole = bytes.start.div_ceil(stride)..bytes.end / stride;
        let count = whole.end.saturating_sub(whole.start);
        if count < 2 {
            return one_by_one(self, bytes);
        }
        one_by_one(self, bytes.start..whole.start * stride)?;
        let first = member(layout, ty, whole.start);
        let rounds = i32::try_from(count).map_err(|_| MemoryError::TooManyScalars)?;
        let (index, body) = repeat(self.module, at, self.module.i32(rounds));
        let element =
            start.clone() + first.offset as i64 + Offset::element(index, stride as i64, count);
        self.cover(body, first.ty, 0..first.size, element, depth + 1)?;
        one_by_one(self, whole.end * stride..bytes.end)
    }

    fn scalar(
        &mut self,
        at: Instruction<'ir>,
        ty: Type<'ir>,
        mut bytes: Range<u64>,
        start: Offset<'ir>,
    ) -> Result<(), MemoryError> {
        if bytes == (0..self.module.layout().store_size(ty)) {
            return self.move_one(at, ty, &start);
        }
        while !bytes.is_empty() {
            let size = 1 << (bytes.end - bytes.start).min(4).ilog2();
            let offset = start.clone() + bytes.start as i64;
            self.move_one(at, self.module.int(8 * size), &offset)?;
            bytes.start += u64::from(size);
        }
        Ok(())
    }

    /// Moves `length` bytes in vectors of four of `lane`, and the rest in a shorter one.
    fn in_vectors(&mut self, lane: Type<'ir>, length: u64) -> Result<(), MemoryError> {
        let (module, size) = (self.module, self.module.layout().store_size(lane));
        let whole = length - length % (4 * size);
        let bytes = module.int(64).const_int(whole as i64);
        self.in_units(lane.vector(4), bytes, module.bool(false))?;
        let rest = match (length - whole) / size {
            0 => return Ok(()),
            1 => lane,
            lanes => lane.vector(lanes as u32),
        };
        self.move_one(self.transfer.at, rest, &Offset::bytes(whole as i64))
    }

    /// Moves `length` bytes as an array of `unit`.
    fn in_units(
        &mut self,
        unit: Type<'ir>,
        length: Value<'ir>,
        backwards: Value<'ir>,
    ) -> Result<(), MemoryError> {
        let at = self.transfer.at;
        let b = self.module.before(at);
        let size = b.layout().store_size(unit) as i64;
        if let Some(count) = length.as_u64().map(|it| it / size as u64)
            && (self.loads_first
                || count.saturating_mul(unit.member_count().max(1)) <= MAX_UNROLLED as u64
                    && backwards.is_zero())
        {
            return (0..count as i64)
                .try_for_each(|it| self.move_one(at, unit, &Offset::bytes(it * size)));
        }
        let bytes = b.resize(length, b.int(32), false);
        let count = b.shift(Opcode::LShr, bytes, size.ilog2());
        let (mut index, body) = repeat(self.module, at, count);
        if !backwards.is_zero() {
            let b = self.module.before(body);
            index = b.select(backwards, b.sub(b.sub(count, b.i32(1)), index), index);
        }
        self.move_one(body, unit, &Offset::opaque(index, size))
    }

    fn move_one(
        &mut self,
        at: Instruction<'ir>,
        ty: Type<'ir>,
        offset: &Offset<'ir>,
    ) -> Result<(), MemoryError> {
        let (b, transfer) = (self.module.before(at), self.transfer);
        self.budget.touch()?;
        let first_store = self.built.get(1).copied().filter(|_| self.loads_first);
        let mut finish = |access: Instruction<'ir>, side: usize| {
            access.set_alignment(offset.alignment(transfer.alignments[side]));
            access.set_volatile(transfer.volatile);
            self.built.push(access);
            access.value()
        };
        let value = if transfer.source.ty().is_pointer() {
            let b = self.module.before(first_store.unwrap_or(at));
            finish(b.load(ty, offset.apply(&b, transfer.source)), 1)
        } else if transfer.source.is_zero() && ty.target_name().is_none() {
            ty.zero()
        } else {
            let lane = if transfer.lane.is_some() {
                ty.scalar()
            } else {
                ty
            };
            let bits = bits_type(&b, lane)?;
            let ones = b.udiv(bits.const_int(-1), b.zext(b.int(8).const_int(-1), bits));
            let filled = from_bits(&b, b.mul(b.zext(transfer.source, bits), ones), lane);
            if lane == ty {
                filled
            } else {
                b.aggregate(ty, &vec![filled; ty.member_count() as usize])
            }
        };
        finish(b.store(value, offset.apply(&b, transfer.destination)), 0);
        Ok(())
    }
}
