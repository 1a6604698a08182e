//! Typed buffers and textures, whose elements are read and written whole.
//!
//! A store to one lane is a load, a change and a store, as HLSL defines it.

use super::{BadAccess, Request, atomic, texture};
use crate::dxil::model::resources::{ElementType, LOAD_TYPED, STORE_TYPED};
use crate::ir::{RmwOperation, Value};
use crate::memory::Update;

pub(super) fn rewrite<'ir>(request: &Request<'_, 'ir>) -> Result<Option<Value<'ir>>, BadAccess> {
    let (b, handle, index) = (request.builder(), request.handle, request.index);
    let (ty, layout) = (request.at.accessed_type(), b.layout());
    let element = request.resource.contents.ok_or(BadAccess::NotBuffer)?;
    let access = request.access(element, request.offset.clone());
    let at_start = request.offset.as_constant() == Some(0);
    // The buffer's format converts, so a short can travel as a word.
    let is_widened = element.scalar() == b.int(16) && !request.rules.has_16_bit;
    let moved = if is_widened {
        element.with_scalar(b.int(32))
    } else {
        element
    };
    let is_signed = request.resource.element_type == Some(ElementType::I16);
    let convert = |value, to| match is_widened {
        true => b.resize(value, to, is_signed),
        false => value,
    };
    let is_texture = request.resource.kind.dimensions() > 0;
    let load = || {
        if is_texture {
            return convert(texture::load(request, moved), element);
        }
        let loaded = b.call_intrinsic(LOAD_TYPED, &[moved, handle.ty()], &[handle, index]);
        convert(b.extract_value(loaded, 0), element)
    };
    let Some(mut value) = request.stored() else {
        let loaded = load();
        return match at_start && ty == element {
            true => Ok(Some(loaded)),
            false => access.load(|b, cell| Ok(cell.extract(b, loaded))).map(Some),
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
        value = access.store_into(if covers { element.zero() } else { load() })?;
    }
    if is_texture {
        texture::store(request, convert(value, moved));
        return Ok(None);
    }
    let args = [handle, index, convert(value, moved)];
    b.call_intrinsic(STORE_TYPED, &[handle.ty(), moved], &args);
    Ok(None)
}
