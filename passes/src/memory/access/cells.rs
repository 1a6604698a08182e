//! Finding the scalars of an object that a range of bytes falls on.
//!
//! The walk goes down the object's type with a *window*, the bytes that are still to be placed, and
//! collects the indices that lead to each scalar. For 8 bytes at `8 * %i + 4` in a
//! `[4 x { i32, float }]`:
//!
//! 1. The array cuts the window where an element ends: 4 bytes at offset 4 of element `%i`, and 4
//!    at offset 0 of element `%i + 1`.
//! 2. The struct finds a field under each part, which gives the paths `%i, 1` and `%i + 1, 0`.
//!
//! A variable offset selects an element of an array by arithmetic. A field of a struct can only be
//! named by a constant, so where the offset leaves a choice, as `4 * %i` would, each field gets a
//! branch.

use std::collections::BTreeSet;
use std::ops::Range;

use num_integer::Integer;

use super::Access;
use super::pieces::Piece;
use crate::ir::{Builder, Instruction, IntPredicate, Module, Type, Value};
use crate::memory::error::Budget;
use crate::memory::layout::{UNBOUNDED_SIZE, dense_scalar, elements, is_scalar, members};
use crate::memory::{MemoryError, Offset, Part};
use crate::transform::control_flow::Guard;

/// One scalar of an object, or a short vector if the target takes those whole.
pub(crate) struct Cell<'a, 'ir> {
    /// The indices that lead to it, as a GEP takes them after its leading 0.
    pub path: &'a [Value<'ir>],
    pub ty: Type<'ir>,
    /// What the alignment of the access says of this cell's.
    pub alignment: u32,
    /// Where the accessed bytes start in the cell.
    pub start: &'a Offset<'ir>,
}

/// `length` bytes of the access, from `position` on, lie at `offset` in the type at hand.
#[derive(Clone)]
pub(in crate::memory) struct Window<'ir> {
    pub position: u64,
    pub length: u64,
    pub offset: Offset<'ir>,
}

impl Window<'_> {
    fn slice(&self, bytes: Range<u64>) -> Self {
        Self {
            position: self.position + bytes.start,
            length: bytes.end - bytes.start,
            offset: self.offset.clone() + bytes.start as i64,
        }
    }

    fn moved(&self, bytes: i64) -> Self {
        let offset = self.offset.clone() + bytes;
        Self { offset, ..*self }
    }

    /// Cuts wherever the offset can equal one of `edges`, which are given modulo `step`.
    fn cut(&self, step: i64, edges: &[u64]) -> Vec<Self> {
        let first = |edge: u64| (edge as i64 - self.offset.constant % step).rem_euclid(step) as u64;
        let firsts: BTreeSet<_> = edges.iter().copied().map(first).collect();
        let cuts = firsts
            .into_iter()
            .flat_map(|it| (it..self.length).step_by(step as usize));
        let cuts = Vec::from_iter(cuts.chain([0, self.length]).collect::<BTreeSet<_>>());
        cuts.windows(2).map(|it| self.slice(it[0]..it[1])).collect()
    }
}

impl<'ir> Cell<'_, 'ir> {
    /// This cell's value, in an object that is one scalar or one vector, and holds `whole`.
    pub(crate) fn extract(&self, b: &Builder<'_, 'ir>, whole: Value<'ir>) -> Value<'ir> {
        let lane = self.path.first();
        lane.map_or(whole, |&lane| b.extract_element(whole, lane))
    }
}

/// Builds the code for one cell. A read gives back what it read.
pub(in crate::memory) type Touch<'a, 'ir, E> = dyn FnMut(&Builder<'_, 'ir>, &Cell<'_, 'ir>, &Window<'ir>) -> Result<Option<Piece<'ir>>, E>
    + 'a;

/// Calls `touch` for each cell under `runs`, which are counted from the access's place. What a cell in a
/// branch gives back is zero when the branch is not taken.
pub(in crate::memory) fn walk<'ir, E: From<MemoryError>>(
    access: &Access<'_, 'ir>,
    runs: &[Range<u64>],
    touch: &mut Touch<'_, 'ir, E>,
) -> Result<Vec<Piece<'ir>>, E> {
    let (module, at, place) = (access.module, access.at, &access.place);
    let length = runs.last().map_or(0, |run| run.end);
    let size = place.object_size(module.layout())?;
    let is_huge = size > u32::MAX.into() && size < UNBOUNDED_SIZE;
    let mut walk = Walk {
        module,
        access,
        touch,
        length,
        size,
        index_type: module.int(if is_huge { 64 } else { 32 }),
        path: Vec::new(),
        pieces: Vec::new(),
        budget: Budget::default(),
    };
    let offset = place.offset.clone();
    let all = Window {
        position: 0,
        length,
        offset,
    };
    for run in runs {
        walk.padded(at, place.ty, size, all.slice(run.clone()))?;
    }
    Ok(walk.pieces)
}

/// Each method may take its window to lie inside its type.
struct Walk<'a, 't, 'ir, E> {
    module: &'a Module<'ir>,
    touch: &'a mut Touch<'t, 'ir, E>,
    access: &'a Access<'a, 'ir>,
    /// Of the access, and of its object.
    length: u64,
    size: u64,
    index_type: Type<'ir>,
    path: Vec<Value<'ir>>,
    pieces: Vec<Piece<'ir>>,
    budget: Budget,
}

/// What a window may fall on: a struct's fields, or a value that padding follows.
#[derive(Clone, Copy)]
enum Choice<'ir> {
    Fields(Type<'ir>),
    Padded(Part<'ir>),
}

impl<'ir, E: From<MemoryError>> Walk<'_, '_, 'ir, E> {
    fn visit(&mut self, at: Instruction<'ir>, ty: Type<'ir>, window: Window<'ir>) -> Result<(), E> {
        let layout = self.module.layout();
        self.budget.enter(self.path.len())?;
        let is_short_vector =
            self.access.takes_vectors && ty.lanes().is_some_and(|lanes| lanes <= 4);
        match elements(layout, ty) {
            _ if is_short_vector && window.length == layout.store_size(ty) => {
                self.cell(at, ty, window)
            }
            Some((_, 0 | UNBOUNDED_SIZE..)) => Ok(()),
            Some((element, stride)) => self.array(at, element, stride, window),
            None if is_scalar(layout, ty) => self.cell(at, ty, window),
            None => self.choose(at, Choice::Fields(ty), Part::whole(layout, ty).size, window),
        }
    }

    fn cell(&mut self, at: Instruction<'ir>, ty: Type<'ir>, window: Window<'ir>) -> Result<(), E> {
        self.budget.touch()?;
        if self.access.at.is_atomic() && window.length < self.length {
            return Err(MemoryError::Straddles.into());
        }
        let alignment = window
            .moved(-(window.position as i64))
            .offset
            .alignment(self.access.at.alignment());
        let cell = Cell {
            path: &self.path,
            ty,
            alignment,
            start: &window.offset,
        };
        self.pieces
            .extend((self.touch)(&self.module.before(at), &cell, &window)?);
        Ok(())
    }

    /// Visits a value that takes `size` bytes with the padding after it.
    fn padded(
        &mut self,
        at: Instruction<'ir>,
        ty: Type<'ir>,
        size: u64,
        window: Window<'ir>,
    ) -> Result<(), E> {
        let value = Part::whole(self.module.layout(), ty);
        self.choose(at, Choice::Padded(value), size, window)
    }

    fn array(
        &mut self,
        at: Instruction<'ir>,
        element: Type<'ir>,
        size: u64,
        mut window: Window<'ir>,
    ) -> Result<(), E> {
        let (module, ty, stride) = (self.module, self.index_type, size as i64);
        let enter = |walk: &mut Self, index, window| {
            walk.path.push(index);
            walk.padded(at, element, size, window)
                .map(|()| walk.path.truncate(walk.path.len() - 1))
        };
        let (whole, rest) = window.offset.split(stride);
        let assume_in_range = dense_scalar(module.layout(), element, size).is_none();
        let (low, high) = rest.span(assume_in_range);
        let stays = low.div_euclid(stride) == (high + window.length as i64 - 1).div_euclid(stride);
        if stays || rest.terms.is_empty() {
            let start = whole.build(&module.before(at), stride, ty);
            window.offset = rest;
            let parts = match stays {
                true => vec![window],
                false => window.cut(stride, &[0]),
            };
            for part in parts {
                let row = part.offset.span(assume_in_range).0.div_euclid(stride);
                let index = (Offset::index(start, 1) + row).build(&module.before(at), 1, ty);
                enter(self, index, part.moved(-row * stride))?;
            }
            return Ok(());
        }
        // Between two multiples of `step`, no element ends.
        let step = window.offset.step().gcd(&stride);
        for part in window.cut(step, &[0]) {
            let (b, count) = (module.before(at), stride / step);
            let flat = part.offset.build(&b, step, ty);
            let index = b.udiv(flat, ty.const_int(count));
            let inner = Offset::below(b.urem(flat, ty.const_int(count)), step, count);
            let offset = inner + part.offset.constant.rem_euclid(step);
            enter(self, index, Window { offset, ..part })?;
        }
        Ok(())
    }

    fn choose(
        &mut self,
        at: Instruction<'ir>,
        choice: Choice<'ir>,
        size: u64,
        mut window: Window<'ir>,
    ) -> Result<(), E> {
        let assume_in_range = !matches!(choice, Choice::Padded(part) if part.size >= size);
        let (low, high) = window.offset.span(assume_in_range);
        let starts = low.max(0)..high.min(size as i64 - window.length as i64) + 1;
        let (low, high) = window
            .offset
            .reachable(starts)
            .ok_or_else(|| self.access.place.out_of_bounds(self.length, self.size))?;
        let bytes = low as u64..high as u64 + window.length;
        let parts = match choice {
            Choice::Fields(ty) => members(self.module.layout(), ty, bytes.clone()).collect(),
            Choice::Padded(part) => Vec::from_iter((bytes.start < part.end()).then_some(part)),
        };
        if low == high {
            window.offset = Offset::bytes(low);
            return parts.into_iter().try_for_each(|part| {
                let (inside, skipped) =
                    (part.clip(&bytes), part.offset.saturating_sub(bytes.start));
                let window = window.slice(skipped..skipped + inside.end - inside.start);
                self.enter(at, choice, part, window)
            });
        }
        if let [part] = parts[..]
            && part.offset <= bytes.start
            && bytes.end <= part.end()
        {
            return self.enter(at, choice, part, window);
        }
        // Each part cuts the window at its own edges, so narrow fields do not split a wide one.
        for part in parts {
            for slice in window.cut(window.offset.step(), &[part.offset, part.end()]) {
                let skipped = (slice.position - window.position) as i64;
                self.branch(at, choice, part, slice, (low + skipped, high + skipped))?;
            }
        }
        Ok(())
    }

    /// Enters `part` if it holds `window`, which straddles neither of its edges.
    fn branch(
        &mut self,
        at: Instruction<'ir>,
        choice: Choice<'ir>,
        part: Part<'ir>,
        window: Window<'ir>,
        (low, high): (i64, i64),
    ) -> Result<(), E> {
        let (module, ty, step) = (self.module, self.index_type, window.offset.step());
        let starts = low.max(part.offset as i64)..(high + 1).min(part.end() as i64);
        let Some((first, last)) = window.offset.reachable(starts) else {
            return Ok(());
        };
        if (first, last) == (low, high) {
            return self.enter(at, choice, part, window);
        }
        self.budget.branch()?;
        let b = module.before(at);
        let steps = ((last - first) / step).min(i32::MAX.into());
        let index = window.moved(-first).offset.build(&b, step, ty);
        let (test, variable) = match steps {
            0 => (IntPredicate::Eq, ty.zero()),
            _ => (IntPredicate::Ule, index),
        };
        let guard = Guard::new(module, at, b.icmp(test, index, ty.const_int(steps)));
        let offset = Offset::below(variable, step, steps + 1) + first;
        let earlier = self.pieces.len();
        self.enter(guard.inside, choice, part, Window { offset, ..window })?;
        for piece in &mut self.pieces[earlier..] {
            let ty = piece.value.ty();
            if ty.scalar().bits().is_none() {
                return Err(MemoryError::Opaque(ty.to_string()).into());
            }
            piece.value = guard.join(module, piece.value, ty.zero());
        }
        Ok(())
    }

    fn enter(
        &mut self,
        at: Instruction<'ir>,
        choice: Choice<'ir>,
        part: Part<'ir>,
        window: Window<'ir>,
    ) -> Result<(), E> {
        let depth = self.path.len();
        if let Choice::Fields(_) = choice {
            self.path.push(self.module.i32(part.index as u32));
        }
        self.visit(at, part.ty, window.moved(-(part.offset as i64)))?;
        self.path.truncate(depth);
        Ok(())
    }
}
