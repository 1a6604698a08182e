//! Splitting values of struct and array type into their members.
//!
//! Only what calls take and return stays whole.

use super::forward_members;
use super::types::{check_complexity, holders_of};
use crate::ir::{Builder, Instruction, Module, Opcode, Type, Value};
use crate::memory::{Offset, is_padding, path_offset};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};

const MAX_MEMBERS: usize = 1 << 16;

#[derive(Debug, thiserror::Error)]
#[error("the stored value has more than the limit of {MAX_MEMBERS} members")]
struct TooLarge;

impl Problem for TooLarge {
    const KIND: DiagnosticKind = DiagnosticKind::Limit;

    fn help(&self) -> Option<String> {
        Some("copy large objects with memcpy, which becomes a loop".into())
    }
}

/// Leaves out the functions with an aggregate that holds a type that `is_exempt`. Splitting makes
/// phis of members, which for handles the caller must remove.
pub(crate) fn split<'ir>(
    module: &Module<'ir>,
    report: &mut Report,
    is_exempt: fn(Type<'ir>) -> bool,
) {
    let mut is_exempt = holders_of(is_exempt);
    for function in module.functions() {
        let wholes = function.walk();
        let wholes: Vec<_> = wholes
            .filter_map(|it| Some((it, aggregate_of(it)?)))
            .collect();
        if wholes.is_empty() || wholes.iter().any(|&(_, ty)| is_exempt(ty)) {
            continue;
        }
        let with = |opcode| wholes.iter().filter(move |it| it.0.opcode() == opcode);
        for &(store, ty) in with(Opcode::Store) {
            match check_complexity(ty).map(|()| leaves(ty)) {
                Err(problem) => report.error_at(store, problem),
                Ok(None) => report.error_at(store, TooLarge),
                Ok(Some(leaves)) => split_store(module, store, &leaves),
            }
        }
        forward_members(module, function.empty_dead_blocks(), Type::is_aggregate);
        with(Opcode::Load).for_each(|&(load, _)| split_load(module, load));
    }
}

/// The type of the aggregate that `instruction` moves or rearranges.
fn aggregate_of(instruction: Instruction<'_>) -> Option<Type<'_>> {
    let ty = match instruction.opcode() {
        Opcode::Load | Opcode::Store => instruction.accessed_type(),
        Opcode::Phi | Opcode::Select | Opcode::Freeze | Opcode::InsertValue => instruction.ty(),
        Opcode::ExtractValue if instruction.operand(0).is_constant() => instruction.operand(0).ty(),
        _ => return None,
    };
    (ty.is_aggregate() && ty.has_fixed_size()).then_some(ty)
}

/// The indices of each scalar and vector in `ty`, unless there are too many.
fn leaves(ty: Type<'_>) -> Option<Vec<Vec<u32>>> {
    let (mut pending, mut leaves, mut budget) = (vec![(ty, Vec::new())], Vec::new(), MAX_MEMBERS);
    while let Some((ty, path)) = pending.pop() {
        if !ty.is_aggregate() {
            leaves.extend((!is_padding(ty)).then_some(path));
            continue;
        }
        budget = budget.checked_sub(ty.member_count().try_into().ok()?)?;
        for index in (0..ty.member_count() as u32).rev() {
            pending.push((ty.member(index.into())?, [&path[..], &[index]].concat()));
        }
    }
    Some(leaves)
}

fn split_store<'ir>(module: &Module<'ir>, store: Instruction<'ir>, leaves: &[Vec<u32>]) {
    let b = module.before(store);
    for path in leaves {
        let leaf = path.iter().fold(store.operand(0), |value, &index| {
            b.extract_value(value, index)
        });
        access_leaf(&b, store, path, |pointer| b.store(leaf, pointer));
    }
    store.erase();
}

/// Loads each scalar and vector that is extracted from `load` on its own.
fn split_load<'ir>(module: &Module<'ir>, load: Instruction<'ir>) {
    let (mut pending, mut wholes) = (vec![(load, Vec::new())], Vec::new());
    while let Some((value, path)) = pending.pop() {
        if !value.ty().is_aggregate() {
            let b = module.before(load);
            let leaf = access_leaf(&b, load, &path, |pointer| b.load(value.ty(), pointer));
            leaf.take_name(value.value());
            value.replace_and_erase(leaf);
            continue;
        }
        wholes.push(value);
        let extracts = value.users_that(Opcode::ExtractValue).into_iter();
        pending.extend(extracts.map(|it| (it, [&path[..], it.indices()].concat())));
    }
    wholes
        .into_iter()
        .rev()
        .filter(|it| !it.is_used())
        .for_each(Instruction::erase);
}

/// Builds an access like `whole` to its member at `path`.
fn access_leaf<'ir>(
    b: &Builder<'_, 'ir>,
    whole: Instruction<'ir>,
    path: &[u32],
    build: impl FnOnce(Value<'ir>) -> Instruction<'ir>,
) -> Value<'ir> {
    let (ty, base) = (whole.accessed_type(), whole.last_operand());
    let indices: Vec<_> = [0].iter().chain(path).map(|&index| b.i32(index)).collect();
    let access = build(b.gep(ty, base, &indices, true));
    let offset = Offset::bytes(path_offset(b.layout(), ty, path).cast_signed());
    access.set_alignment(offset.alignment(whole.alignment()));
    access.set_volatile(whole.is_volatile());
    access.value()
}
