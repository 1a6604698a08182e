//! Splitting values of struct and array type into their members.
//!
//! Each instruction is rebuilt on its own, between `extractvalue`s and `insertvalue`s, which then
//! cancel. Only what calls take and return stays whole.

use rustc_hash::FxHashMap;

use super::resources::is_padding;
use super::types::check_complexity;
use crate::ir::{Builder, Function, Instruction, Module, Opcode, Type, Value};
use crate::memory::member;
use crate::report::{Problem, Report};

const MOST_MEMBERS: u64 = 1 << 16;

#[derive(Debug, thiserror::Error)]
#[error("a value has more than the limit of {MOST_MEMBERS} members")]
struct TooLarge;

impl Problem for TooLarge {}

pub(crate) fn split(module: &Module<'_>, report: &mut Report) {
    for function in module.functions() {
        Splitter {
            module,
            built: FxHashMap::default(),
        }
        .run(function, report);
    }
}

/// Builds the code for a leaf, given its type, path and offset, and returns any value.
type Leaf<'a, 'ir> = dyn Fn(Type<'ir>, &[u32], u64) -> Option<Value<'ir>> + 'a;

struct Splitter<'m, 'ir> {
    module: &'m Module<'ir>,
    /// The members of each aggregate that was put together here, which saves walking its chain.
    built: FxHashMap<Value<'ir>, Vec<Value<'ir>>>,
}

impl<'ir> Splitter<'_, 'ir> {
    fn run(&mut self, function: Function<'ir>, report: &mut Report) {
        use Opcode::*;
        let mut wholes = function.instructions();
        wholes.retain(|it| match it.opcode() {
            Load | Store => it.accessed_type().is_aggregate(),
            Phi | Select | Freeze | InsertValue => it.ty().is_aggregate(),
            ExtractValue => it.operand(0).is_constant(),
            _ => false,
        });
        if wholes.is_empty() {
            return;
        }
        function.empty_dead_blocks();
        for whole in wholes.into_iter().filter(|whole| !whole.is_erased()) {
            let ty = whole
                .pointer_index()
                .map_or(whole.ty(), |_| whole.accessed_type());
            if let Err(problem) = check_complexity(ty) {
                report.error_at(whole, problem);
            } else if !has_at_most(ty, &mut { MOST_MEMBERS }) {
                report.error_at(whole, TooLarge);
            } else if ty.has_fixed_size() && !matches!(whole.opcode(), InsertValue | ExtractValue) {
                self.rebuild(whole, ty);
            }
        }
        let instructions = function.instructions();
        for &extract in &instructions {
            if extract.opcode() == ExtractValue && !extract.ty().is_aggregate() {
                self.cancel(extract);
            }
        }
        for instruction in instructions.into_iter().rev() {
            if instruction.ty().is_aggregate() {
                instruction.erase_if_dead();
            }
        }
    }

    fn rebuild(&mut self, whole: Instruction<'ir>, ty: Type<'ir>) {
        let module = self.module;
        let b = match whole.opcode() {
            Opcode::Phi => module.after_phis(whole.block()),
            _ => module.before(whole),
        };
        let part = |b: &Builder<'_, 'ir>, value, path: &[u32]| {
            path.iter()
                .fold(value, |value, &index| b.extract_value(value, index))
        };
        let like_whole = |access: Instruction<'ir>, offset: u64| {
            access.set_alignment(1 << (u64::from(whole.alignment()) | offset).trailing_zeros());
            access.set_volatile(whole.is_volatile());
            access.value()
        };
        let address = |pointer, path: &[u32]| {
            let indices: Vec<_> = [0].iter().chain(path).map(|&it| b.i32(it)).collect();
            b.gep(ty, pointer, &indices, true)
        };
        let rebuilt = self.assemble(&b, ty, &mut Vec::new(), 0, &|member, path, offset| {
            let operand = |index| part(&b, whole.operand(index), path);
            Some(match whole.opcode() {
                Opcode::Load => like_whole(b.load(member, address(whole.operand(0), path)), offset),
                Opcode::Phi => whole.map_phi(module, member, |b, value| part(b, value, path)),
                Opcode::Select => b.select(whole.operand(0), operand(1), operand(2)),
                Opcode::Freeze => b.freeze(operand(0)).value(),
                _ => {
                    like_whole(b.store(operand(0), address(whole.operand(1), path)), offset);
                    return None;
                }
            })
        });
        match whole.opcode() {
            Opcode::Store => whole.erase(),
            _ => whole.replace_and_erase(rebuilt),
        }
    }

    /// A value of type `ty` whose leaves come from `leaf`.
    fn assemble(
        &mut self,
        b: &Builder<'_, 'ir>,
        ty: Type<'ir>,
        path: &mut Vec<u32>,
        offset: u64,
        leaf: &Leaf<'_, 'ir>,
    ) -> Value<'ir> {
        if is_padding(ty) {
            return ty.poison();
        }
        if !ty.is_aggregate() {
            return leaf(ty, path, offset).unwrap_or(ty.poison());
        }
        let (mut whole, mut members) = (ty.poison(), Vec::new());
        for index in 0..ty.member_count() as u32 {
            let part = member(b.layout(), ty, index.into());
            path.push(index);
            let value = self.assemble(b, part.ty, path, offset + part.offset, leaf);
            path.pop();
            if !value.is_poison() {
                whole = b.insert_value(whole, value, index);
            }
            members.push(value);
        }
        self.built.insert(whole, members);
        whole
    }

    /// Replaces the extraction of a leaf with the value that was put there.
    fn cancel(&self, extract: Instruction<'ir>) {
        let (mut value, mut path) = (extract.operand(0), extract.indices().to_vec());
        while let Some(&index) = path.first() {
            let known = match value.is_constant() {
                true => value.const_member(index.into()),
                false => self
                    .built
                    .get(&value)
                    .map(|members| members[index as usize]),
            };
            if let Some(member) = known {
                value = member;
                path.remove(0);
            } else if let Some(outer) = value.as_op(Opcode::ExtractValue) {
                value = outer.operand(0);
                path.splice(..0, outer.indices().iter().copied());
            } else if let Some(insert) = value.as_op(Opcode::InsertValue) {
                let rest = path.strip_prefix(insert.indices()).map(<[u32]>::to_vec);
                value = insert.operand(rest.is_some().into());
                path = rest.unwrap_or(path);
            } else {
                break;
            }
        }
        if (value, &path[..]) != (extract.operand(0), extract.indices()) {
            let b = self.module.before(extract);
            extract.replace_and_erase(path.iter().fold(value, |it, &at| b.extract_value(it, at)));
        }
    }
}

/// Whether `ty` and all that is nested in it number no more than `budget`.
fn has_at_most(ty: Type<'_>, budget: &mut u64) -> bool {
    let count = if ty.is_aggregate() {
        ty.member_count()
    } else {
        0
    };
    budget.checked_sub(count).is_some_and(|rest| {
        *budget = rest;
        (0..count)
            .filter_map(|index| ty.member(index))
            .all(|member| has_at_most(member, budget))
    })
}
