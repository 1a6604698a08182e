//! Aggregates that are too large to store one scalar at a time.

use std::iter;

use rustc_hash::FxHashMap;

use crate::ir::{AttributePlace, Instruction, LiveFunction, Module, Opcode, Type, Value};
use crate::memory::{Offset, few_scalars, member, path_offset};

/// An aggregate with more scalars than this is copied in a loop.
const MAX_SPLIT: usize = 256;

/// A pointer and its alignment.
type Aligned<'ir> = (Value<'ir>, u32);

/// Turns stores of large aggregates into `memmove` where they were loaded, `memset` where they
/// are zero, and stores of the members that the module spells out.
pub(super) fn split_stores<'ir>(module: &Module<'ir>, function: LiveFunction<'ir>) {
    let mut known = FxHashMap::default();
    let mut is_large = |ty| *known.entry(ty).or_insert_with(|| is_large(module, ty));
    let mut stores = function.instructions();
    stores.retain(|it| it.opcode() == Opcode::Store && is_large(it.accessed_type()));
    let mut sources = Vec::new();
    for store in stores {
        let value = store.operand(0);
        let mut pending = vec![(value, 0)];
        while let Some((value, offset)) = pending.pop() {
            let is_large = is_large(value.ty());
            pending.extend(store_part(module, store, (value, offset), is_large));
            sources.extend(value.as_op(Opcode::Load).filter(|_| is_large));
        }
        store.erase();
        value.erase_if_dead();
    }
    sources
        .into_iter()
        .filter(|load| !load.is_used())
        .for_each(Instruction::erase);
}

fn is_large<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> bool {
    let layout = module.layout();
    ty.is_aggregate()
        && ty.has_fixed_size()
        && few_scalars(layout, ty, 0..layout.store_size(ty), MAX_SPLIT).is_none()
}

/// Stores `value` at `offset`, or returns the parts to store in its stead, the first one last.
fn store_part<'ir>(
    module: &Module<'ir>,
    store: Instruction<'ir>,
    (value, offset): (Value<'ir>, u64),
    is_large: bool,
) -> Vec<(Value<'ir>, u64)> {
    let (b, layout, ty) = (module.before(store), module.layout(), value.ty());
    let target = || {
        let offset = Offset::bytes(offset as i64);
        (
            offset.apply(&b, store.operand(1)),
            offset.alignment(store.alignment()),
        )
    };
    if value.is_undefined() {
        return Vec::new();
    }
    if is_large && value.is_zero() {
        call(module, store, ty, target(), None);
    } else if is_large && let Some(load) = value.as_op(Opcode::Load) {
        copy(module, load, store, target());
    } else if is_large && let Some(insertion) = value.as_op(Opcode::InsertValue) {
        let inner = offset.wrapping_add(path_offset(layout, ty, insertion.indices()));
        return vec![(value.operand(1), inner), (value.operand(0), offset)];
    } else if is_large && value.is_constant() {
        let start = |index| offset.wrapping_add(member(layout, ty, index).offset);
        let part = |index| Some((value.const_member(index)?, start(index)));
        return (0..ty.member_count()).rev().filter_map(part).collect();
    } else {
        let ((pointer, alignment), part) = (target(), b.copy(store));
        part.set_operand(0, value);
        part.set_operand(1, pointer);
        part.set_alignment(alignment);
    }
    Vec::new()
}

fn copy<'ir>(
    module: &Module<'ir>,
    load: Instruction<'ir>,
    store: Instruction<'ir>,
    to: Aligned<'ir>,
) {
    let (ty, mut from) = (load.ty(), (load.operand(0), load.alignment()));
    let mut earlier = iter::successors(store.previous(), |it| it.previous());
    // If the source may change before the store, the value has to be kept somewhere.
    if earlier.find(|it| !it.is_pure()) != Some(load) || load.is_volatile() {
        let kept = module.at_start(load.function()).alloca(ty);
        let kept = (kept.value(), kept.alignment());
        call(module, load, ty, kept, Some(from));
        from = kept;
    }
    call(module, store, ty, to, Some(from));
}

/// Moves a `ty` just before `access`, or without a source, clears one.
fn call<'ir>(
    module: &Module<'ir>,
    access: Instruction<'ir>,
    ty: Type<'ir>,
    to: Aligned<'ir>,
    from: Option<Aligned<'ir>>,
) {
    let b = module.before(access);
    let length = b.int(64).const_int(b.layout().store_size(ty) as i64);
    let volatile = b.bool(access.is_volatile());
    let (intrinsic, source) = match from {
        Some((from, _)) => (
            b.intrinsic("llvm.memmove", &[to.0.ty(), from.ty(), length.ty()]),
            from,
        ),
        None => (
            b.intrinsic("llvm.memset", &[to.0.ty(), length.ty()]),
            b.int(8).zero(),
        ),
    };
    let call = b.call(intrinsic, &[to.0, source, length, volatile]);
    for (number, (_, alignment)) in (0..).zip(iter::once(to).chain(from)) {
        call.add_attribute(
            AttributePlace::Parameter(number),
            b.attribute("align", alignment.into()),
        );
    }
}
