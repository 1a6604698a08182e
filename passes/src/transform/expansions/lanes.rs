//! Spreading a value over a vector's lanes, and combining them.

use super::site::Site;
use crate::ir::{Opcode, Value};

/// `value` in as many lanes as `model` has, unless it has them already.
pub(crate) fn splat_like<'ir>(
    b: &Site<'_, 'ir>,
    value: Value<'ir>,
    model: Value<'ir>,
) -> Value<'ir> {
    let Some(count) = model.ty().lanes().filter(|_| !value.ty().is_vector()) else {
        return value;
    };
    let poison = value.ty().vector(count).poison();
    let first = b.named(
        ".splatinsert",
        b.insert_element(poison, value, b.int(64).zero()),
    );
    b.named(".splat", b.shuffle(first, poison, &vec![0; count as usize]))
}

/// Combines the lanes from first to last.
pub(crate) fn reduce<'ir>(
    b: &Site<'_, 'ir>,
    x: Value<'ir>,
    combine: impl FnMut(Value<'ir>, Value<'ir>) -> Value<'ir>,
) -> Value<'ir> {
    b.lanes(x).reduce(combine).expect("a vector has a lane")
}

pub(crate) fn reduce_by<'ir>(b: &Site<'_, 'ir>, opcode: Opcode, x: Value<'ir>) -> Value<'ir> {
    reduce(b, x, |total, lane| b.binary(opcode, total, lane))
}

/// `reduce.fadd` or `reduce.fmul`. A `start` equal to `neutral` is left out.
pub(crate) fn reduce_from<'ir>(
    b: &Site<'_, 'ir>,
    opcode: Opcode,
    neutral: f64,
    start: Value<'ir>,
    x: Value<'ir>,
) -> Value<'ir> {
    let mut total = b.lane(x, 0);
    if start.as_f64() != Some(neutral) {
        total = b.binary(opcode, total, start);
    }
    (1..x.ty().member_count() as u32).fold(total, |total, index| {
        b.binary(opcode, total, b.lane(x, index))
    })
}
