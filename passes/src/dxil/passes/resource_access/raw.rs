//! Raw and structured buffers, which can be read as any type.

use super::{BadAccess, Request};
use crate::dxil::model::resources::Kind;
use crate::ir::{Builder, Type, Value};
use crate::memory::{Cell, Offset, Update};

const LANES_IN_A_CALL: u32 = 4;

pub(super) fn rewrite<'ir>(request: &Request<'_, 'ir>) -> Result<Option<Value<'ir>>, BadAccess> {
    let (module, ty) = (request.module, request.at.accessed_type());
    let layout = module.layout();
    let alignment = request.offset.alignment(4).max(request.at.alignment());
    if let Some(scalar) = request.native_scalar()
        && u64::from(alignment) >= layout.store_size(scalar).min(4)
    {
        return Ok(Buffer(request).move_lanes(&request.builder(), ty));
    }
    let word = module.int(if request.resource.size(layout) % 4 == 2 {
        16
    } else {
        32
    });
    let access = request.access(word.array(0));
    let (buffer, stride) = (Buffer(request), request.resource.size(layout));
    let offset =
        |cell: &Cell<'_, 'ir>| Offset::scaled(cell.path[0], layout.store_size(word) as i64);
    let Some(value) = request.stored() else {
        return access
            .load(|b, cell| Ok(buffer.load(b, &offset(cell), word)))
            .map(Some);
    };
    access.store(value, |b, cell, update| {
        let (offset, update) = (offset(cell), update()?);
        if matches!(update, Update::Part { .. }) && (stride == 0 || stride % 2 == 1) {
            return Err(BadAccess::PartOfWord);
        }

        buffer.store(
            b,
            &offset,
            update.value(b, || buffer.load(b, &offset, word)),
        );
        Ok(())
    })?;
    Ok(None)
}

struct Buffer<'a, 'm, 'ir>(&'a Request<'m, 'ir>);

impl<'ir> Buffer<'_, '_, 'ir> {
    /// Loads or stores a scalar or a vector with as few calls as can be.
    fn move_lanes(&self, b: &Builder<'_, 'ir>, ty: Type<'ir>) -> Option<Value<'ir>> {
        let (stored, start) = (self.0.stored(), &self.0.offset);
        let Some(lanes) = ty.lanes().filter(|&lanes| lanes > LANES_IN_A_CALL) else {
            let Some(value) = stored else {
                return Some(self.load(b, start, ty));
            };
            self.store(b, start, value);
            return None;
        };
        let (mut loaded, size) = (ty.poison(), b.layout().store_size(ty.scalar()) as i64);
        for first in (0..lanes).step_by(LANES_IN_A_CALL as usize) {
            let chunk: Vec<u32> = (first..lanes.min(first + LANES_IN_A_CALL)).collect();
            let offset = start.clone() + i64::from(first) * size;
            if let Some(value) = stored {
                self.store(b, &offset, b.shuffle(value, ty.poison(), &chunk));
                continue;
            }
            let part = self.load(b, &offset, ty.scalar().vector(chunk.len() as u32));
            for lane in chunk {
                let element = b.extract_element(part, b.i32(lane - first));
                loaded = b.insert_element(loaded, element, b.i32(lane));
            }
        }
        stored.is_none().then_some(loaded)
    }

    /// The two operands that say where a call reads or writes.
    fn coordinates(&self, b: &Builder<'_, 'ir>, offset: &Offset<'ir>) -> [Value<'ir>; 2] {
        let bytes = offset.build(b, 1, b.int(32));
        match self.0.resource.kind {
            Kind::RawBuffer => [bytes, bytes.ty().poison()],
            _ => [self.0.index, bytes],
        }
    }

    fn load(&self, b: &Builder<'_, 'ir>, offset: &Offset<'ir>, ty: Type<'ir>) -> Value<'ir> {
        let (handle, [index, offset]) = (self.0.handle, self.coordinates(b, offset));
        let args = [handle, index, offset];
        let checked =
            b.call_intrinsic("llvm.dx.resource.load.rawbuffer", &[ty, handle.ty()], &args);
        b.extract_value(checked, 0)
    }

    fn store(&self, b: &Builder<'_, 'ir>, offset: &Offset<'ir>, value: Value<'ir>) {
        let (handle, [index, offset]) = (self.0.handle, self.coordinates(b, offset));
        let args = [handle, index, offset, value];
        b.call_intrinsic(
            "llvm.dx.resource.store.rawbuffer",
            &[handle.ty(), value.ty()],
            &args,
        );
    }
}
