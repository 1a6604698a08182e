//! Cbuffers, which are read in rows of 16 bytes.

use rustc_hash::FxHashMap;

use super::{BadAccess, Request, put_constant_first};
use crate::ir::Value;
use crate::transform::lanes::select_among;

const ROW_SIZE: u64 = 16;

pub(super) fn rewrite<'ir>(request: &Request<'_, 'ir>) -> Result<Option<Value<'ir>>, BadAccess> {
    let scalar = request.native_scalar().unwrap_or(request.module.int(32));
    let lanes = ROW_SIZE / request.module.layout().store_size(scalar);
    let name = match lanes {
        2 => "llvm.dx.resource.load.cbufferrow.2",
        4 => "llvm.dx.resource.load.cbufferrow.4",
        _ => "llvm.dx.resource.load.cbufferrow.8",
    };
    let overloads = [vec![scalar; lanes as usize], vec![request.handle.ty()]].concat();
    let mut rows = FxHashMap::default();
    let loaded = request
        .access(scalar.array(lanes).array(0), request.offset.clone())
        .load(|b, cell| {
            let (number, lane) = (cell.path[0], cell.path[1]);
            put_constant_first(number, request.at);
            let row = *rows
                .entry(number)
                .or_insert_with(|| b.call_intrinsic(name, &overloads, &[request.handle, number]));
            Ok(select_among(b, lane, lanes as u32, |lane| {
                b.extract_value(row, lane)
            }))
        });
    loaded.map(Some)
}
