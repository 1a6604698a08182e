//! Reaching the single lanes of vectors.

use std::iter;

use crate::ir::{Builder, Function, Instruction, Module, Opcode, Type, Value};

/// The longest vector of shader model 6.9. The code for an operation grows with its lanes.
pub(crate) const MAX_LANES: u32 = 1024;

/// Looks for `lane` in the chain of `insertelement`s that built `vector`. Gives the value that was
/// put there, or else the earliest vector that has the same value in that lane.
pub(crate) fn inserted<'ir>(vector: Value<'ir>, lane: u64) -> Result<Value<'ir>, Value<'ir>> {
    let lane_of = |vector: Value<'ir>| vector.as_op(Opcode::InsertElement)?.operand(2).as_u64();
    let earlier = |&vector: &Value<'ir>| (lane_of(vector)? != lane).then(|| vector.operand(0));
    // The limit keeps the cost linear when many users share a chain, and ends a cycle in dead code.
    let limit = 64 + vector.ty().member_count() as usize;
    let source = iter::successors(Some(vector), earlier)
        .take(limit)
        .last()
        .unwrap_or(vector);
    match lane_of(source) == Some(lane) {
        true => Ok(source.operand(1)),
        false => source.const_member(lane).ok_or(source),
    }
}

/// Replaces an `extractelement` with the value that was inserted in its lane, if there is one.
pub(crate) fn fold_extraction(extract: Instruction<'_>) {
    if let Some(lane) = extract.operand(1).as_u64()
        && let Ok(value) = inserted(extract.operand(0), lane)
    {
        extract.replace_keeping_name(value);
    }
}

/// [`fold_extraction`] for each `extractelement` of `function`.
pub(crate) fn fold_extractions(function: Function<'_>) {
    let extractions = function.instructions_with(Opcode::ExtractElement);
    extractions.into_iter().for_each(fold_extraction);
}

/// The one of `count` values that the `i32` `index` selects, as a chain of selects.
pub(crate) fn select_among<'ir>(
    b: &Builder<'_, 'ir>,
    index: Value<'ir>,
    count: u32,
    value: impl Fn(u32) -> Value<'ir>,
) -> Value<'ir> {
    if let Some(index) = index.as_u32().filter(|&index| index < count) {
        return value(index);
    }
    (1..count).fold(value(0), |earlier, number| {
        let is_chosen = b.equals(index, number);
        b.select(is_chosen, value(number), earlier)
    })
}

/// Makes the lane of an `extractelement` or `insertelement` an `i32`.
pub(crate) fn narrow_index<'ir>(module: &Module<'ir>, instruction: Instruction<'ir>) {
    let last = instruction.operand_count() - 1;
    let (lane, int) = (instruction.operand(last), module.int(32));
    if lane.ty() != int {
        instruction.set_operand(last, module.before(instruction).resize(lane, int, false));
    }
}

/// Whether an `extractelement` asks for a constant lane that its vector does not have.
pub(crate) fn misses_its_vector(extract: Instruction<'_>) -> bool {
    let (lanes, index) = (extract.operand(0).ty().lanes(), extract.operand(1));
    index.is_int_constant()
        && lanes.is_some_and(|lanes| index.as_u32().is_none_or(|it| it >= lanes))
}

/// The type of a vector in `instruction` that has too many lanes to split.
pub(crate) fn overlong_vector(instruction: Instruction<'_>) -> Option<Type<'_>> {
    instruction.types().find(|ty| ty.lanes() > Some(MAX_LANES))
}

/// The bits of `from` in the lanes of `to`, the first lane lowest. `None` unless both hold numbers.
pub(crate) fn regroup<'ir>(
    b: &Builder<'_, 'ir>,
    from: Value<'ir>,
    to: Type<'ir>,
) -> Option<Value<'ir>> {
    let (from_bits, to_bits) = (from.ty().scalar().bits()?, to.scalar().bits()?);
    let sources = Vec::from_iter(b.lanes(from)).into_iter();
    let sources: Vec<_> = sources.map(|it| b.bitcast(it, b.int(from_bits))).collect();
    let (word, from_bits, to_bits) = (b.int(to_bits), i64::from(from_bits), i64::from(to_bits));
    let lane = |index: u32| {
        let start = i64::from(index) * to_bits;
        let overlapping = start / from_bits..=(start + to_bits - 1) / from_bits;
        let pieces =
            overlapping.map(|it| placed(b, sources[it as usize], it * from_bits - start, word));
        Some(b.bitcast(pieces.reduce(|low, high| b.or(low, high))?, to.scalar()))
    };
    let lanes: Option<Vec<_>> = (0..to.lanes().unwrap_or(1)).map(lane).collect();
    Some(b.join_lanes(to, &lanes?))
}

/// What falls within a `word` when `piece` starts at its bit `offset`, which may be negative.
fn placed<'ir>(
    b: &Builder<'_, 'ir>,
    piece: Value<'ir>,
    offset: i64,
    word: Type<'ir>,
) -> Value<'ir> {
    let low = b.resize(b.shift(Opcode::LShr, piece, (-offset).max(0)), word, false);
    b.shift(Opcode::Shl, low, offset.max(0))
}
