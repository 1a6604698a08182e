//! Memory intrinsics, and aggregates too large to move one scalar at a time.

use super::access::{legalize_load, legalize_write};
use super::error::CastError;
use super::objects::Objects;
use crate::ir::{Instruction, Module, Opcode, Type, Value};
use crate::memory::{MemoryError, Offset, Replacements, Transfer, member, scalars};

/// An aggregate with more scalars than this is copied in a loop.
const MOST_SPLIT: usize = 256;

pub(super) fn expand<'ir>(
    objects: &mut Objects<'_, 'ir>,
    instruction: Instruction<'ir>,
    replacements: &mut Replacements<'ir>,
) -> Result<(), CastError> {
    let mut built = Vec::new();
    let is_large = instruction.opcode() == Opcode::Store
        && is_large(objects.module, instruction.accessed_type());
    let mut result = if let Some(transfer) = Transfer::of(instruction) {
        perform(objects, &transfer, &mut built)
    } else if is_large && instruction.operand(0).is_constant() {
        store_constant(objects, instruction, &mut built)
    } else if is_large && let Some(load) = instruction.operand(0).as_op(Opcode::Load) {
        copy(objects, load, instruction, &mut built)
    } else {
        return Ok(());
    }
    .map_err(CastError::from);
    // Made legal at once, so that an error is about the instruction that the user wrote.
    for access in built {
        result = result
            .and_then(|()| legalize_write(objects, access, replacements))
            .and_then(|()| legalize_load(objects, access, replacements));
        if result.is_err() {
            replacements.discard(access);
        }
    }
    replacements.erase(instruction);
    result
}

fn perform<'ir>(
    objects: &mut Objects<'_, 'ir>,
    transfer: &Transfer<'ir>,
    built: &mut Vec<Instruction<'ir>>,
) -> Result<(), MemoryError> {
    built.extend(transfer.expand(objects.module, |pointer| objects.locate(pointer).ok())?);
    Ok(())
}

fn is_large<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> bool {
    let layout = module.layout();
    ty.is_aggregate()
        && ty.has_fixed_size()
        && scalars(layout, ty, 0..layout.store_size(ty))
            .nth(MOST_SPLIT)
            .is_some()
}

/// Does at `access` what it does, to a value of type `ty`.
fn transfer<'ir>(
    module: &Module<'ir>,
    access: Instruction<'ir>,
    ty: Type<'ir>,
    [(destination, to), (source, from)]: [(Value<'ir>, u32); 2],
) -> Transfer<'ir> {
    Transfer {
        at: access,
        destination,
        source,
        length: module
            .int(64)
            .const_int(module.layout().store_size(ty) as i64),
        alignments: [to, from],
        may_overlap: false,
        volatile: access.is_volatile(),
    }
}

fn copy<'ir>(
    objects: &mut Objects<'_, 'ir>,
    load: Instruction<'ir>,
    store: Instruction<'ir>,
    built: &mut Vec<Instruction<'ir>>,
) -> Result<(), MemoryError> {
    let (module, ty) = (objects.module, load.ty());
    let (to, from) = (
        (store.operand(1), store.alignment()),
        (load.operand(0), load.alignment()),
    );
    let mut earlier = std::iter::successors(store.previous(), |it| it.previous());
    if earlier.find(|it| !it.is_pure()) == Some(load) && !load.is_volatile() {
        let direct = Transfer {
            may_overlap: true,
            ..transfer(module, store, ty, [to, from])
        };
        return perform(objects, &direct, built);
    }
    // The source may change before the store, so the value has to be kept somewhere.
    let first = load
        .function()
        .blocks()
        .next()
        .and_then(|entry| entry.first_non_phi());
    let kept = module.before(first.unwrap_or(load)).alloca(ty);
    let kept = (kept.value(), kept.alignment());
    perform(objects, &transfer(module, load, ty, [kept, from]), built)?;
    perform(objects, &transfer(module, store, ty, [to, kept]), built)
}

/// Fills the large runs of zeros. All else is spelled out in the module, and is stored as it is.
fn store_constant<'ir>(
    objects: &mut Objects<'_, 'ir>,
    store: Instruction<'ir>,
    built: &mut Vec<Instruction<'ir>>,
) -> Result<(), MemoryError> {
    let (module, layout) = (objects.module, objects.module.layout());
    objects
        .locate(store.operand(1))?
        .check(layout, layout.store_size(store.accessed_type()))?;
    let mut pending = vec![(store.operand(0), Offset::default())];
    while let Some((value, offset)) = pending.pop() {
        let (b, ty) = (module.before(store), value.ty());
        let target = || {
            (
                offset.apply(&b, store.operand(1)),
                offset.alignment(store.alignment()),
            )
        };
        if value.is_undefined() {
            continue;
        } else if !is_large(module, ty) {
            let (pointer, alignment) = target();
            let part = b.store(value, pointer);
            part.set_alignment(alignment);
            part.set_volatile(store.is_volatile());
            built.push(part);
        } else if value.is_zero() {
            perform(
                objects,
                &transfer(module, store, ty, [target(), (b.int(8).zero(), 1)]),
                built,
            )?;
        } else {
            pending.extend((0..ty.member_count()).rev().filter_map(|index| {
                let start = offset.clone() + member(layout, ty, index).offset as i64;
                Some((value.const_member(index)?, start))
            }));
        }
    }
    Ok(())
}
