//! The intrinsics that move one texel. `T[xy]` reads the first mip level, or the first sample.

use super::Request;
use crate::dxil::model::resources::{LOAD_TEXEL, STORE_TEXEL};
use crate::ir::{Builder, Type, Value};

pub(super) fn load<'ir>(request: &Request<'_, 'ir>, ty: Type<'ir>) -> Value<'ir> {
    let (b, handle) = (request.builder(), request.handle);
    let offset = b.int(32).vector(request.resource.kind.dimensions()).zero();
    let args = [handle, position(&b, request), b.i32(0), offset];
    b.call_newer_intrinsic(LOAD_TEXEL, &[ty, handle.ty()], ty, &args)
}

pub(super) fn store<'ir>(request: &Request<'_, 'ir>, texel: Value<'ir>) {
    let (b, handle) = (request.builder(), request.handle);
    let args = [handle, position(&b, request), texel];
    b.call_newer_intrinsic(STORE_TEXEL, &[handle.ty(), texel.ty()], b.void(), &args);
}

fn position<'ir>(b: &Builder<'_, 'ir>, request: &Request<'_, 'ir>) -> Value<'ir> {
    match &request.coordinates()[..] {
        &[only] => only,
        all => b.aggregate(b.int(32).vector(all.len() as u32), all),
    }
}
