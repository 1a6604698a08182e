//! Which values depend on an index that is marked non-uniform.
//!
//! A handle that wrongly claims to be uniform gives some threads another thread's resource, while
//! the opposite mistake only costs time. So the mark follows a value through memory too: after
//! `store (nonuniformindex %i), @slots[0]`, whatever is loaded from `@slots` is non-uniform.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Handles;
use crate::ir::{Call, Instruction, Module, Value};
use crate::memory::Resolver;

/// Memory that a value may pass through.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Memory<'ir> {
    Variable(Value<'ir>),
    /// Any resource that can be written, since two may be views of one buffer.
    Resources,
    /// Whatever some other pointer leads to, which may be any variable.
    Unknown,
}

/// The `markers`, and everything that is computed from them. Unless `through_locals`, the mark is
/// lost in an `alloca`.
pub(crate) fn dependents<'ir>(
    module: &Module<'ir>,
    handles: Handles,
    markers: &[Call<'ir>],
    through_locals: bool,
) -> FxHashSet<Value<'ir>> {
    let mut found = FxHashSet::default();
    if markers.is_empty() {
        return found;
    }
    let mut resolver = Resolver::new(module);
    let mut readers: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for reader in module.instructions().filter(|it| !it.ty().is_void()) {
        if let Some(memory) = memory_of(&mut resolver, handles, reader) {
            readers.entry(memory).or_default().push(reader.value());
        }
    }
    let mut pending: Vec<_> = markers.iter().map(|call| call.value()).collect();
    while let Some(value) = pending.pop() {
        if !found.insert(value) {
            continue;
        }
        pending.extend(value.users());
        for writer in value.using_instructions() {
            // What is written through a non-uniform handle is not for that reason an index.
            let is_data = writer.has_effect() && !(handles.is_handle)(value.ty());
            let Some(written) = memory_of(&mut resolver, handles, writer).filter(|_| is_data)
            else {
                continue;
            };
            let reached = match written {
                Memory::Resources => vec![written],
                Memory::Variable(it) if !through_locals && it.as_instruction().is_some() => {
                    continue;
                }
                Memory::Variable(_) => vec![written, Memory::Unknown],
                Memory::Unknown => readers
                    .keys()
                    .copied()
                    .filter(|&it| it != Memory::Resources)
                    .collect(),
            };
            pending.extend(reached.iter().filter_map(|it| readers.remove(it)).flatten());
        }
    }
    found
}

/// The memory that `instruction` may read or write, unless nothing can change that.
fn memory_of<'ir>(
    resolver: &mut Resolver<'_, 'ir>,
    handles: Handles,
    instruction: Instruction<'ir>,
) -> Option<Memory<'ir>> {
    if let Some(pointer) = instruction.pointer() {
        let place = resolver.resolve(pointer).in_variable();
        return Some(place.map_or(Memory::Unknown, |it| Memory::Variable(it.object)));
    }
    let call = instruction.as_call()?;
    let first = call.all_args().next().map(Value::ty);
    if let Some(handle) = first.filter(|&it| (handles.is_handle)(it)) {
        return (handles.is_writable)(handle).then_some(Memory::Resources);
    }
    let is_intrinsic = call
        .callee()
        .is_some_and(|it| it.name().starts_with("llvm."));
    (!is_intrinsic).then_some(Memory::Unknown)
}
