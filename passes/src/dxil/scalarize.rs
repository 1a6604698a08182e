//! What `scalarizer` does to a DXIL module before LLVM's pass of that name runs.
//!
//! LLVM's pass keeps a vector wherever a bitcast changes the number of lanes. Here such a cast
//! becomes shifts between its lanes, which that pass then frees of their vectors.

use super::calls::replace;
use super::target::Target;
use crate::ir::{Builder, Module, Opcode, Type, Value};
use crate::report::Report;

pub(crate) fn run(module: &Module<'_>, _: &mut Report) {
    if Target::of(module).is_err() {
        return;
    }
    for cast in module
        .instructions()
        .filter(|it| it.opcode() == Opcode::BitCast)
    {
        let (from, to) = (cast.operand(0), cast.ty());
        if from.ty().lanes() != to.lanes()
            && let Some(value) = regroup(&module.before(cast), from, to)
        {
            replace(cast, value);
        }
    }
}

/// The bits of `from` in the lanes of `to`, the first lane lowest. `None` unless both hold numbers.
pub(super) fn regroup<'ir>(
    b: &Builder<'_, 'ir>,
    from: Value<'ir>,
    to: Type<'ir>,
) -> Option<Value<'ir>> {
    let (from_bits, to_bits) = (from.ty().scalar().bits()?, to.scalar().bits()?);
    let sources: Vec<_> = match from.ty().lanes() {
        Some(count) => (0..count).map(|index| b.lane(from, index)).collect(),
        None => vec![from],
    };
    let sources: Vec<_> = sources
        .into_iter()
        .map(|it| b.bitcast(it, b.int(from_bits)))
        .collect();
    let (word, from_bits, to_bits) = (b.int(to_bits), i64::from(from_bits), i64::from(to_bits));
    let lane = |index: u32| {
        let start = i64::from(index) * to_bits;
        let overlapping = start / from_bits..=(start + to_bits - 1) / from_bits;
        let pieces =
            overlapping.map(|it| placed(b, sources[it as usize], it * from_bits - start, word));
        Some(b.bitcast(pieces.reduce(|low, high| b.or(low, high))?, to.scalar()))
    };
    match to.lanes() {
        Some(count) => Some(b.aggregate(to, &(0..count).map(lane).collect::<Option<Vec<_>>>()?)),
        None => lane(0),
    }
}

/// What falls within a `word` when `piece` starts at its bit `offset`, which may be negative.
fn placed<'ir>(
    b: &Builder<'_, 'ir>,
    piece: Value<'ir>,
    offset: i64,
    word: Type<'ir>,
) -> Value<'ir> {
    match offset {
        ..0 => b.resize(b.lshr(piece, piece.ty().const_int(-offset)), word, false),
        0 => b.resize(piece, word, false),
        1.. => b.shl(b.resize(piece, word, false), word.const_int(offset)),
    }
}
