//! Typed buffers, whose elements are read and written whole.

use super::{BadAccess, Request};
use crate::ir::{Builder, Value};
use crate::memory::{Cell, Storage};

pub(super) fn rewrite<'ir>(request: &Request<'_, 'ir>) -> Result<Option<Value<'ir>>, BadAccess> {
    let (b, handle, index) = (request.builder(), request.handle, request.index);
    let (ty, layout) = (request.at.accessed_type(), b.layout());
    let element = request.resource.contents.ok_or(BadAccess::NotBuffer)?;
    let at_start = request.offset.as_constant() == Some(0);
    let is_whole = at_start && ty == element;
    let load = || {
        let overloads = [element, handle.ty()];
        let checked = b.call_intrinsic(
            "llvm.dx.resource.load.typedbuffer",
            &overloads,
            &[handle, index],
        );
        b.extract_value(checked, 0)
    };
    let Some(mut value) = request.stored() else {
        return match is_whole {
            true => Ok(Some(load())),
            false => request
                .access(element)
                .load(&mut Element(load()), ty)
                .map(Some),
        };
    };
    if !is_whole {
        let covers =
            at_start && ty.has_fixed_size() && layout.store_size(ty) >= layout.store_size(element);
        let mut changed = Element(if covers { element.zero() } else { load() });
        request.access(element).store(&mut changed, value)?;
        value = changed.0;
    }
    let (overloads, args) = ([handle.ty(), element], [handle, index, value]);
    request
        .builder()
        .call_intrinsic("llvm.dx.resource.store.typedbuffer", &overloads, &args);
    Ok(None)
}

/// A loaded element, standing in for the memory.
struct Element<'ir>(Value<'ir>);

impl<'ir> Storage<'ir> for Element<'ir> {
    /// The lane, if the element is a vector.
    type Slot = Option<Value<'ir>>;
    type Error = BadAccess;

    fn locate(&mut self, _: &Builder<'_, 'ir>, cell: Cell<'_, 'ir>) -> Self::Slot {
        cell.path.first().copied()
    }

    fn read(&mut self, b: &Builder<'_, 'ir>, lane: &Self::Slot) -> Result<Value<'ir>, BadAccess> {
        Ok(lane.map_or(self.0, |lane| b.extract_element(self.0, lane)))
    }

    fn write(
        &mut self,
        b: &Builder<'_, 'ir>,
        lane: &Self::Slot,
        value: Value<'ir>,
    ) -> Result<(), BadAccess> {
        self.0 = lane.map_or(value, |lane| b.insert_element(self.0, value, lane));
        Ok(())
    }
}
