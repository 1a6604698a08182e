//! Loads, stores and memory intrinsics.

use super::error::CastError;
use super::objects::Objects;
use super::storage::Memory;
use super::texel::Texel;
use super::{Language, atomic};
use crate::ir::{Builder, Instruction, Opcode, Value};
use crate::memory::{Access, Cell, Transfer, path_offset};
use crate::transform::{Replacements, is_composite};

/// Rewrites a `memcpy`, a `memmove` or a `memset`.
pub(super) fn legalize_transfer<'ir>(
    objects: &mut Objects<'_, 'ir>,
    call: Instruction<'ir>,
    replacements: &mut Replacements<'ir>,
) -> Result<(), CastError> {
    let Some(transfer) = Transfer::of(call) else {
        return Ok(());
    };
    replacements.erase(call);
    for place in [transfer.destination, transfer.source]
        .map(|it| objects.locate(it))
        .into_iter()
        .flatten()
    {
        place.check(
            objects.module.layout(),
            transfer.length.as_u64().unwrap_or(0),
        )?;
    }
    // Made legal at once, so that an error is about the call.
    let mut result = Ok(());
    for access in transfer.expand(objects.module, |pointer| objects.locate(pointer).ok())? {
        result = result
            .and_then(|()| legalize_write(objects, access, replacements))
            .and_then(|()| legalize_load(objects, access, replacements));
        if result.is_err() {
            // So that the later steps do not report it again.
            replacements.erase(access);
        }
    }
    result
}

/// Rewrites a store, an `atomicrmw` or a `cmpxchg`.
pub(super) fn legalize_write<'ir>(
    objects: &mut Objects<'_, 'ir>,
    write: Instruction<'ir>,
    replacements: &mut Replacements<'ir>,
) -> Result<(), CastError> {
    if write.opcode() == Opcode::Load {
        return Ok(());
    }
    match plan(objects, write)? {
        Plan::Keep => {}
        Plan::Texel(access, texel) => {
            texel.write(&access)?;
            replacements.erase(write);
        }
        Plan::Memory(access, memory) if write.opcode() == Opcode::Store => {
            access.store(write.operand(0), |b, cell, update| {
                memory.write(b, cell, update)
            })?;
            replacements.erase(write);
        }
        Plan::Memory(access, memory) => atomic::legalize(&access, memory, replacements)?,
    }
    Ok(())
}

pub(super) fn legalize_load<'ir>(
    objects: &mut Objects<'_, 'ir>,
    load: Instruction<'ir>,
    replacements: &mut Replacements<'ir>,
) -> Result<(), CastError> {
    if load.opcode() != Opcode::Load {
        return Ok(());
    }
    match plan(objects, load)? {
        Plan::Keep => Ok(()),
        Plan::Texel(access, texel) => {
            replace_load(&access, replacements, |b, cell| Ok(texel.read(b, cell)))
        }
        Plan::Memory(access, memory) => {
            replace_load(&access, replacements, |b, cell| memory.read(b, cell))
        }
    }
}

enum Plan<'m, 'ir> {
    Keep,
    Memory(Access<'m, 'ir>, Memory<'ir>),
    Texel(Access<'m, 'ir>, Texel<'ir>),
}

fn plan<'m, 'ir>(
    objects: &mut Objects<'m, 'ir>,
    at: Instruction<'ir>,
) -> Result<Plan<'m, 'ir>, CastError> {
    let Some(pointer) = at.pointer() else {
        return Ok(Plan::Keep);
    };
    // `llc` mishandles a whole aggregate even if its type is right.
    let fits =
        objects.pointee(pointer) == Some(at.accessed_type()) && !at.accessed_type().is_aggregate();
    if fits && !at.is_atomic() {
        return Ok(Plan::Keep);
    }
    let (module, address) = (objects.module, objects.resolve(pointer));
    let access = |place| Access {
        module,
        at,
        place,
        takes_vectors: !at.is_atomic(),
    };
    if let Some(texel) = Texel::of(module, address.base) {
        return Ok(match texel.is_legal(at, pointer) {
            true => Plan::Keep,
            false => Plan::Texel(access(texel.place(address.offset)), texel),
        });
    }
    let (base, place) = (address.base, objects.place(address)?);
    if at.accessed_type().has_fixed_size() {
        place.check(
            module.layout(),
            module.layout().store_size(at.accessed_type()),
        )?;
    }
    let memory = Memory {
        original: at,
        base,
        ty: place.ty,
    };
    // SPIR-V has no atomics on a thread's own memory, and needs none.
    if fits && memory.is_shared() {
        return Ok(Plan::Keep);
    }
    let confines = objects.language == Language::Hlsl && memory.may_refuse(module.layout(), &place);
    let confined = confines.then(|| place.confined(&module.before(at)));
    Ok(Plan::Memory(
        access(confined.flatten().unwrap_or(place)),
        memory,
    ))
}

/// Hands each member of an aggregate straight to its user, and reads no others if it can.
fn replace_load<'ir>(
    access: &Access<'_, 'ir>,
    replacements: &mut Replacements<'ir>,
    read: impl FnMut(&Builder<'_, 'ir>, &Cell<'_, 'ir>) -> Result<Value<'ir>, CastError>,
) -> Result<(), CastError> {
    let (load, layout) = (access.at, access.module.layout());
    // The load and the `extractvalue`s below it, with their positions.
    let (mut needed, mut unneeded, mut pending) = (Vec::new(), Vec::new(), vec![(load, 0)]);
    while let Some((part, position)) = pending.pop() {
        let (users, ty, before) = (part.users(), part.ty(), pending.len());
        let members = users
            .iter()
            .filter_map(|user| user.as_op(Opcode::ExtractValue));
        let members = members.filter(|_| ty.has_fixed_size());
        pending.extend(members.map(|it| {
            (
                it,
                path_offset(layout, ty, it.indices()).saturating_add(position),
            )
        }));
        if ty.is_aggregate() && pending.len() - before == users.len() {
            unneeded.push(part);
        } else {
            needed.push((part, position));
        }
    }
    let wanted = needed.iter().map(|&(part, position)| (position, part.ty()));
    let wanted = wanted.chain(load.is_volatile().then(|| (0, load.ty())));
    let pieces = access.read(&wanted.collect::<Vec<_>>(), read)?;
    let b = access.module.before(load);
    for (part, position) in needed {
        replacements.replace(part, pieces.value(&b, position, part.ty())?);
    }
    replacements.erase_all(unneeded);
    Ok(())
}

/// Whether this loads, stores, chooses or takes apart an aggregate or a long vector.
pub(super) fn has_composite(instruction: Instruction<'_>) -> bool {
    match instruction.opcode() {
        Opcode::Load | Opcode::Store => is_composite(instruction.accessed_type()),
        Opcode::Phi | Opcode::Select => is_composite(instruction.ty()),
        Opcode::ExtractElement | Opcode::ShuffleVector => is_composite(instruction.operand(0).ty()),
        _ => false,
    }
}
