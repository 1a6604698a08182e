//! Raw and structured buffers, which can be read as any type.
//!
//! An op moves up to four scalars of 16, 32 or 64 bits, and in a structured buffer none may pass the
//! end of the element. So with a stride of 8, a `<4 x i32>` at element `%i` takes two ops, at `%i` and
//! at `%i + 1`. Other types are moved as the words that they lie in. Part of a word is stored with an
//! atomic `and` and `or`, since another thread may be storing the rest.

use super::{BadAccess, Request, atomic, put_constant_first};
use crate::dxil::model::resources::{Kind, LOAD_RAW, STORE_RAW, names_one_element};
use crate::ir::{Builder, RmwOperation, Type, Value};
use crate::memory::{Cell, Offset, Pieces, Update};

const MAX_LANES: u64 = 4;

pub(super) fn rewrite<'ir>(request: &Request<'_, 'ir>) -> Result<Option<Value<'ir>>, BadAccess> {
    let (b, ty) = (request.builder(), request.at.accessed_type());
    let buffer = Buffer::new(request);
    if request.native_scalar().is_some() && buffer.takes_lanes(ty) {
        return Ok(buffer.move_lanes(&b, ty, request.stored()));
    }
    let size = ty.scalar().bits().map_or(0, |_| b.layout().store_size(ty));
    let words = match size / 4 {
        count @ 2..=256 => b.int(32).vector(count as u32),
        _ => b.int(32),
    };
    if size != b.layout().store_size(words) || !buffer.takes_lanes(words) {
        return buffer.move_cells();
    }
    let convert = |value, to| Pieces::of(b.layout(), value)?.value(&b, 0, to);
    let stored = request
        .stored()
        .map(|value| convert(value, words))
        .transpose()?;
    let loaded = buffer.move_lanes(&b, words, stored);
    Ok(loaded.map(|value| convert(value, ty)).transpose()?)
}

pub(super) struct Buffer<'a, 'm, 'ir> {
    request: &'a Request<'m, 'ir>,
    /// The stride, if `start` counts from the start of a structured buffer. Otherwise it counts from
    /// the request's element, and no access leaves that.
    stride: Option<i64>,
    start: Offset<'ir>,
    /// The largest power of two that divides the offset from the request's element.
    alignment: u32,
}

impl<'a, 'm, 'ir> Buffer<'a, 'm, 'ir> {
    pub(super) fn new(request: &'a Request<'m, 'ir>) -> Self {
        let (b, offset) = (request.builder(), &request.offset);
        let alignment = offset.alignment(4).max(request.at.alignment());
        let stride = request.resource.size(b.layout()).cast_signed();
        let stays_in_element = offset.as_constant().is_none()
            && stride % 2 == 0
            && (!request.rules.is_strict || names_one_element(request.pointer));
        let stride = (stride > 0 && !stays_in_element).then_some(stride);
        let start = match stride {
            Some(stride) => {
                Offset::index(request.index, stride as u64) + offset.aligned(&b, alignment.min(4))
            }
            None => offset.clone(),
        };
        Self {
            request,
            stride,
            start,
            alignment,
        }
    }

    /// How many bytes at `offset` one op may move.
    fn room(&self, offset: &Offset<'ir>) -> u64 {
        self.stride
            .map_or(u64::MAX, |stride| offset.room_in_element(stride))
    }

    /// Whether each scalar of `ty` is aligned, and lies in one element.
    pub(super) fn takes_lanes(&self, ty: Type<'ir>) -> bool {
        let size = self.request.module.layout().store_size(ty.scalar());
        let mut starts =
            (0..ty.member_count().max(1)).map(|lane| self.start.clone() + (lane * size) as i64);
        u64::from(self.alignment) >= size.min(4) && starts.all(|start| self.room(&start) >= size)
    }

    /// Loads or stores a scalar or a vector with as few calls as can be.
    fn move_lanes(
        &self,
        b: &Builder<'_, 'ir>,
        ty: Type<'ir>,
        stored: Option<Value<'ir>>,
    ) -> Option<Value<'ir>> {
        let (size, lanes) = (b.layout().store_size(ty.scalar()), ty.lanes().unwrap_or(1));
        let (mut loaded, mut first) = (ty.poison(), 0);
        while first < lanes {
            let offset = self.start.clone() + (u64::from(first) * size) as i64;
            let count = (self.room(&offset) / size)
                .min(MAX_LANES)
                .min((lanes - first).into()) as u32;
            let chunk = Vec::from_iter(first..first + count);
            let at = self.coordinates(b, &offset);
            match stored {
                Some(value) if count == lanes => self.store(b, at, value),
                Some(value) => self.store(b, at, b.shuffle(value, ty.poison(), &chunk)),
                None if count == lanes => loaded = self.load(b, at, ty),
                None => {
                    let part = self.load(b, at, ty.scalar().vector(count));
                    for lane in chunk {
                        loaded =
                            b.insert_member(loaded, b.extract_member(part, lane - first), lane);
                    }
                }
            }
            first += count;
        }
        stored.is_none().then_some(loaded)
    }

    /// Loads or stores any type, one word at a time.
    fn move_cells(&self) -> Result<Option<Value<'ir>>, BadAccess> {
        let (request, module) = (self.request, self.request.module);
        // Where the stride ends in half a word, every other element starts inside one.
        let moves_shorts =
            request.rules.has_16_bit && request.resource.size(module.layout()) % 4 == 2;
        let size = if moves_shorts { 2 } else { 4 };
        let word = module.int(8 * size as u32);
        let view = match self.stride.filter(|stride| stride % size == 0) {
            Some(stride) => word.array((stride / size) as u64).array(0),
            None => word.array(0),
        };
        let access = request.access(view, self.start.clone());
        let coordinates = |b: &Builder<'_, 'ir>, cell: &Cell<'_, 'ir>| {
            let offset = Offset::index(cell.path[cell.path.len() - 1], size as u64);
            match *cell.path {
                [element, _] => [element, offset.build(b, 1, b.int(32))],
                _ => self.coordinates(b, &offset),
            }
        };
        let Some(value) = request.stored() else {
            return access
                .load(|b, cell| Ok(self.load(b, coordinates(b, cell), word)))
                .map(Some);
        };
        access.store::<BadAccess>(value, |b, cell, update| {
            let at = coordinates(b, cell);
            match update()? {
                Update::Part { keep, bits } if !moves_shorts => {
                    atomic::modify(b, request.handle, &at, RmwOperation::And, keep);
                    atomic::modify(b, request.handle, &at, RmwOperation::Or, bits);
                }
                // DXIL has no atomics on a short.
                update => self.store(b, at, update.value(b, || self.load(b, at, word))),
            }
            Ok(())
        })?;
        Ok(None)
    }

    /// The two operands that say where the access starts.
    pub(super) fn start(&self, b: &Builder<'_, 'ir>) -> [Value<'ir>; 2] {
        self.coordinates(b, &self.start)
    }

    fn coordinates(&self, b: &Builder<'_, 'ir>, offset: &Offset<'ir>) -> [Value<'ir>; 2] {
        if let Some(stride) = self.stride {
            return offset.div_rem(b, stride);
        }
        let (at, bytes) = (self.request.at, offset.build(b, 1, b.int(32)));
        if self.request.resource.kind == Kind::RawBuffer {
            return [bytes, bytes.ty().poison()];
        }
        let last_step = at.pointer().and_then(Value::as_gep);
        if last_step.is_some_and(|gep| gep.indices.iter().all(|it| it.is_constant())) {
            put_constant_first(bytes, at);
        }
        [self.request.index, bytes]
    }

    fn load(
        &self,
        b: &Builder<'_, 'ir>,
        [index, offset]: [Value<'ir>; 2],
        ty: Type<'ir>,
    ) -> Value<'ir> {
        let handle = self.request.handle;
        let loaded = b.call_intrinsic(LOAD_RAW, &[ty, handle.ty()], &[handle, index, offset]);
        b.extract_value(loaded, 0)
    }

    fn store(&self, b: &Builder<'_, 'ir>, [index, offset]: [Value<'ir>; 2], value: Value<'ir>) {
        let args = [self.request.handle, index, offset, value];
        b.call_intrinsic(STORE_RAW, &[args[0].ty(), value.ty()], &args);
    }
}
