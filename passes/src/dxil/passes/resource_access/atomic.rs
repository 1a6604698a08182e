//! Atomic operations on buffers and textures.

use itertools::Itertools;

use super::raw::Buffer;
use super::{BadAccess, Request};
use crate::dxil::model::resources::{ATOMIC_BINOP, ATOMIC_COMPARE_EXCHANGE, Kind};
use crate::ir::{Builder, Opcode, RmwOperation, Value};
use crate::memory::{from_bits, to_bits};
use crate::transform::{Replacements, atomics};

pub(super) fn rewrite<'ir>(
    request: &Request<'_, 'ir>,
    replacements: &mut Replacements<'ir>,
) -> Result<(), BadAccess> {
    let (b, at, handle) = (request.builder(), request.at, request.handle);
    let ty = at.accessed_type();
    let Some(bits @ (32 | 64)) = ty.bits() else {
        return Err(BadAccess::Atomic);
    };
    let place = &coordinates(request, &b).ok_or(BadAccess::Atomic)?;
    let old = match at.opcode() {
        // The ops that load and store promise nothing between threads.
        Opcode::Load => modify(&b, handle, place, RmwOperation::Or, b.int(bits).zero()),
        Opcode::Store => {
            let stored = to_bits(&b, at.operand(0))?;
            modify(&b, handle, place, RmwOperation::Exchange, stored);
            replacements.erase(at);
            return Ok(());
        }
        Opcode::CmpXchg => {
            let place = padded(&b, place, 2);
            let args = [&[handle], &place[..], &[at.operand(1), at.operand(2)]].concat();
            b.call_newer_intrinsic(ATOMIC_COMPARE_EXCHANGE, &[ty, handle.ty()], ty, &args)
        }
        _ => {
            let operation = at.rmw_operation().ok_or(BadAccess::Atomic)?;
            modify(&b, handle, place, operation, to_bits(&b, at.operand(1))?)
        }
    };
    atomics::replace(&b, at, from_bits(&b, old, ty), replacements);
    Ok(())
}

fn coordinates<'ir>(request: &Request<'_, 'ir>, b: &Builder<'_, 'ir>) -> Option<Vec<Value<'ir>>> {
    let ty = request.at.accessed_type();
    match request.resource.kind {
        Kind::RawBuffer | Kind::StructuredBuffer => {
            let buffer = Buffer::new(request);
            buffer.takes_lanes(ty).then(|| buffer.start(b).into())
        }
        _ => {
            let is_element =
                request.offset.as_constant() == Some(0) && request.resource.contents == Some(ty);
            (is_element && ty.is_int()).then(|| request.coordinates())
        }
    }
}

/// At least `count` coordinates, of which those that the resource lacks are `poison`.
fn padded<'ir>(b: &Builder<'_, 'ir>, place: &[Value<'ir>], count: usize) -> Vec<Value<'ir>> {
    place
        .iter()
        .copied()
        .pad_using(count, |_| b.int(32).poison())
        .collect()
}

/// Applies `operation` to the integer at `place`, and returns what was there.
pub(super) fn modify<'ir>(
    b: &Builder<'_, 'ir>,
    handle: Value<'ir>,
    place: &[Value<'ir>],
    operation: RmwOperation,
    operand: Value<'ir>,
) -> Value<'ir> {
    use RmwOperation::*;
    let ty = operand.ty();
    let operand = if operation == Sub {
        b.sub(ty.zero(), operand)
    } else {
        operand
    };
    let code = match operation {
        Add | Sub => 0,
        And => 1,
        Or => 2,
        Xor => 3,
        Min => 4,
        Max => 5,
        UMin => 6,
        UMax => 7,
        Exchange => 8,
    };
    let args = [&[handle, b.i32(code)], &padded(b, place, 3)[..], &[operand]].concat();
    b.call_newer_intrinsic(ATOMIC_BINOP, &[ty, handle.ty()], ty, &args)
}
