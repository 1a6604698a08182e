//! Typed buffers, whose elements are read and written whole.

use super::{BadAccess, Request};
use crate::ir::{Builder, Value};
use crate::memory::Cell;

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
        let loaded = load();
        return match is_whole {
            true => Ok(Some(loaded)),
            false => request
                .access(element)
                .load(|b, cell| Ok(lane(b, loaded, cell)))
                .map(Some),
        };
    };
    if !is_whole {
        let covers =
            at_start && ty.has_fixed_size() && layout.store_size(ty) >= layout.store_size(element);
        let mut changed = if covers { element.zero() } else { load() };
        request
            .access(element)
            .store::<BadAccess>(value, |b, cell, update| {
                let new = update()?.value(b, || lane(b, changed, cell));
                changed = cell
                    .path
                    .first()
                    .map_or(new, |&lane| b.insert_element(changed, new, lane));
                Ok(())
            })?;
        value = changed;
    }
    let (overloads, args) = ([handle.ty(), element], [handle, index, value]);
    request
        .builder()
        .call_intrinsic("llvm.dx.resource.store.typedbuffer", &overloads, &args);
    Ok(None)
}

/// The lane of a loaded element that `cell` names.
fn lane<'ir>(b: &Builder<'_, 'ir>, element: Value<'ir>, cell: &Cell<'_, 'ir>) -> Value<'ir> {
    cell.path
        .first()
        .map_or(element, |&lane| b.extract_element(element, lane))
}
