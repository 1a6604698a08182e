//! Typed buffers and textures, whose elements are read and written whole.
//!
//! A store to one lane is a load, a change and a store, as HLSL defines it.

use super::{BadAccess, Request, atomic, texture};
use crate::dxil::model::resources::ElementType;
use crate::ir::{Builder, RmwOperation, Value};
use crate::memory::{Cell, Update};

pub(super) fn rewrite<'ir>(request: &Request<'_, 'ir>) -> Result<Option<Value<'ir>>, BadAccess> {
    let (b, handle, index) = (request.builder(), request.handle, request.index);
    let (ty, layout) = (request.at.accessed_type(), b.layout());
    let element = request.resource.contents.ok_or(BadAccess::NotBuffer)?;
    let (access, at_start) = (
        request.access(element, request.offset.clone()),
        request.offset.as_constant() == Some(0),
    );
    // The buffer's format converts, so a short can travel as a word.
    let is_widened = element.scalar() == b.int(16) && !request.has_16_bit;
    let moved = if is_widened {
        element.with_scalar(b.int(32))
    } else {
        element
    };
    let is_signed = request.resource.element_type == Some(ElementType::I16);
    let convert = |value, to| {
        if is_widened {
            b.resize(value, to, is_signed)
        } else {
            value
        }
    };
    let is_texture = request.resource.kind.dimensions() > 0;
    let load = || {
        if is_texture {
            return convert(texture::load(request, moved), element);
        }
        let name = "llvm.dx.resource.load.typedbuffer";
        convert(
            b.extract_value(
                b.call_intrinsic(name, &[moved, handle.ty()], &[handle, index]),
                0,
            ),
            element,
        )
    };
    let Some(mut value) = request.stored() else {
        let loaded = load();
        return match at_start && ty == element {
            true => Ok(Some(loaded)),
            false => access.load(|b, cell| Ok(lane(b, loaded, cell))).map(Some),
        };
    };
    let covers =
        at_start && ty.has_fixed_size() && layout.store_size(ty) >= layout.store_size(element);
    if !covers && element == b.int(32) {
        // Another thread may be storing the rest of the word.
        access.store::<BadAccess>(value, |b, _, update| {
            let (keep, bits) = match update()? {
                Update::Whole(value) => (b.i32(0), value),
                Update::Part { keep, bits } => (keep, bits),
            };
            atomic::modify(b, handle, &request.coordinates(), RmwOperation::And, keep);
            atomic::modify(b, handle, &request.coordinates(), RmwOperation::Or, bits);
            Ok(())
        })?;
        return Ok(None);
    }
    if !(at_start && ty == element) {
        let mut changed = if covers { element.zero() } else { load() };
        access.store::<BadAccess>(value, |b, cell, update| {
            let new = update()?.value(b, || lane(b, changed, cell));
            changed = cell
                .path
                .first()
                .map_or(new, |&lane| b.insert_element(changed, new, lane));
            Ok(())
        })?;
        value = changed;
    }
    if is_texture {
        texture::store(request, convert(value, moved));
        return Ok(None);
    }
    let args = [handle, index, convert(value, moved)];
    b.call_intrinsic(
        "llvm.dx.resource.store.typedbuffer",
        &[handle.ty(), moved],
        &args,
    );
    Ok(None)
}

/// The lane of a loaded element that `cell` names.
fn lane<'ir>(b: &Builder<'_, 'ir>, element: Value<'ir>, cell: &Cell<'_, 'ir>) -> Value<'ir> {
    cell.path
        .first()
        .map_or(element, |&lane| b.extract_element(element, lane))
}
