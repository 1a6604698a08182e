//! Accesses of 64-bit values in buffers and textures, as accesses of pairs of `i32`, the low word first.

use super::at_least;
use crate::dxil::model::ops::table::RAW_BUFFER_LOAD;
use crate::dxil::model::resources::{
    Kind, LOAD_RAW, LOAD_TEXEL, LOAD_TYPED, ResourceType, STORE_RAW, STORE_TEXEL, STORE_TYPED,
};
use crate::ir::{Type, Value};
use crate::transform::expansions::site::{CannotExpand, Site, check_type};
use crate::transform::intrinsic_calls::is_field_used;

/// The words that one access moves at most.
const WORDS: u32 = 4;

/// The type that is loaded or stored, and the operands before it: a handle, an index and, in a raw
/// buffer, an offset.
struct Access<'ir> {
    ty: Type<'ir>,
    address: Vec<Value<'ir>>,
}

impl<'ir> Access<'ir> {
    fn of(b: &Site<'_, 'ir>) -> Self {
        let mut address: Vec<_> = b.call.all_args().collect();
        let ty = b
            .call
            .ty()
            .member(0)
            .or_else(|| address.pop().map(Value::ty));
        Self {
            ty: ty.expect("a store has a value"),
            address,
        }
    }

    fn is_raw(&self) -> bool {
        self.address.len() == 3
    }

    /// The first word and the number of words of each narrow access.
    fn pieces(&self) -> Result<Vec<(u32, u32)>, CannotExpand> {
        check_type(self.ty)?;
        let words = 2 * self.ty.lanes().unwrap_or(1);
        if words > WORDS && !self.is_raw() {
            return Err(CannotExpand::TypedLanes);
        }
        let firsts = (0..words).step_by(WORDS as usize);
        Ok(firsts
            .map(|first| (first, WORDS.min(words - first)))
            .collect())
    }

    /// The address `words` further on. A byte-address buffer ignores the offset, so its index moves.
    fn advanced(&self, b: &Site<'_, 'ir>, words: u32) -> Vec<Value<'ir>> {
        let mut address = self.address.clone();
        if words > 0 {
            let by_byte =
                ResourceType::of(address[0].ty()).is_some_and(|it| it.kind == Kind::RawBuffer);
            let bytes = &mut address[if by_byte { 1 } else { 2 }];
            *bytes = b.add(*bytes, b.i32(4 * words));
        }
        address
    }
}

/// Whether the call moves 64-bit values, and the target's op for it cannot.
pub(super) fn is_too_wide(b: &Site<'_, '_>) -> bool {
    let access = Access::of(b);
    access.ty.scalar().bits() == Some(64)
        && !(access.is_raw() && at_least(b, RAW_BUFFER_LOAD.wide_since))
}

/// Returns the value and the check bit.
pub(super) fn load<'ir>(b: &Site<'_, 'ir>) -> Result<[Value<'ir>; 2], CannotExpand> {
    let access = Access::of(b);
    let intrinsic = if access.is_raw() {
        LOAD_RAW
    } else {
        LOAD_TYPED
    };
    let (mut value, mut loads) = (access.ty.poison(), Vec::new());
    for (first, count) in access.pieces()? {
        let address = access.advanced(b, first);
        let overloads = [b.int(32).vector(count), address[0].ty()];
        let load = b.call_intrinsic(intrinsic, &overloads, &address);
        loads.push(load);
        let vector = b.extract_value(load, 0);
        let words: Vec<_> = (0..count)
            .map(|index| b.extract_element(vector, b.i32(index)))
            .collect();
        for (lane, pair) in (first / 2..).zip(words.chunks(2)) {
            let joined = join(b, access.ty.scalar(), pair[0], pair[1]);
            value = if access.ty.is_vector() {
                b.insert_element(value, joined, b.i32(lane))
            } else {
                joined
            };
        }
    }
    if !is_field_used(b.call, 1) {
        loads.clear();
    }
    let checks: Vec<_> = loads
        .into_iter()
        .map(|load| b.extract_value(load, 1))
        .collect();
    let all_mapped = checks.into_iter().reduce(|all, next| b.and(all, next));
    Ok([value, all_mapped.unwrap_or_else(|| b.int(1).poison())])
}

fn join<'ir>(b: &Site<'_, 'ir>, ty: Type<'ir>, low: Value<'ir>, high: Value<'ir>) -> Value<'ir> {
    if ty.is_float() {
        return b.apply("llvm.dx.asdouble", &[low, high]);
    }
    let (low, high) = (b.zext(low, ty), b.zext(high, ty));
    b.or(low, b.shl(high, ty.const_int(32)))
}

pub(super) fn store(b: &Site<'_, '_>) -> Result<(), CannotExpand> {
    let access = Access::of(b);
    let intrinsic = if access.is_raw() {
        STORE_RAW
    } else {
        STORE_TYPED
    };
    let pieces = access.pieces()?;
    let words = split(b, b.call.operand(access.address.len() as u32));
    for &(first, count) in &pieces {
        let mut args = access.advanced(b, first);
        let lanes: Vec<_> = (first..first + count).collect();
        let piece = if pieces.len() == 1 {
            words
        } else {
            b.shuffle(words, words.ty().poison(), &lanes)
        };
        args.push(piece);
        b.call_intrinsic(intrinsic, &[args[0].ty(), piece.ty()], &args);
    }
    Ok(())
}

/// The texel that a call returns, or else the one that it takes last.
fn texel<'ir>(b: &Site<'_, 'ir>) -> Option<Value<'ir>> {
    let last = b.call.all_args().skip(1).last()?;
    Some(if b.call.ty().is_void() {
        last
    } else {
        b.call.value()
    })
}

pub(super) fn is_wide_texel(b: &Site<'_, '_>) -> bool {
    texel(b).is_some_and(|it| it.ty().scalar().bits() == Some(64) && it.ty().lanes() <= Some(2))
}

pub(super) fn load_texel(b: &Site<'_, '_>) -> Result<(), CannotExpand> {
    let (ty, args) = (b.call.ty(), Vec::from_iter(b.call.all_args()));
    if ty.is_void() {
        return Err(CannotExpand::Signature("a texture, and returns a texel"));
    }
    let count = ty.lanes().unwrap_or(1);
    let narrow = b.int(32).vector(2 * count);
    let words = b.call_newer_intrinsic(LOAD_TEXEL, &[narrow, args[0].ty()], narrow, &args);
    let word = |index| b.lane(words, index);
    let lanes = (0..count).map(|lane| join(b, ty.scalar(), word(2 * lane), word(2 * lane + 1)));
    b.call
        .replace_uses_with(b.join_lanes(ty, &Vec::from_iter(lanes)));
    Ok(())
}

pub(super) fn store_texel(b: &Site<'_, '_>) -> Result<(), CannotExpand> {
    let args = b.call.args().filter(|_| b.call.ty().is_void());
    let [handle, position, texel] = args.ok_or(CannotExpand::Signature(
        "a texture, coordinates and a texel",
    ))?;
    let words = split(b, texel);
    let args = [handle, position, words];
    b.call_newer_intrinsic(STORE_TEXEL, &[handle.ty(), words.ty()], b.void(), &args);
    Ok(())
}

/// All the words of `x`, as one vector.
fn split<'ir>(b: &Site<'_, 'ir>, x: Value<'ir>) -> Value<'ir> {
    let halves = x.ty().with_scalar(b.int(32));
    let (low, high) = if x.ty().scalar().is_float() {
        let pair = b.call_intrinsic("llvm.dx.splitdouble", &[halves], &[x]);
        (b.extract_value(pair, 0), b.extract_value(pair, 1))
    } else {
        (
            b.trunc(x, halves),
            b.trunc(b.lshr(x, x.ty().const_int(32)), halves),
        )
    };
    let Some(count) = x.ty().lanes() else {
        let with_low = b.insert_element(halves.vector(2).poison(), low, b.i32(0));
        return b.insert_element(with_low, high, b.i32(1));
    };
    let interleaved: Vec<_> = (0..count).flat_map(|lane| [lane, count + lane]).collect();
    b.shuffle(low, high, &interleaved)
}
