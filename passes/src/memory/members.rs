//! Handing the members of aggregates straight to their users.

use rustc_hash::FxHashMap;

use super::Replacements;
use crate::ir::{Function, Instruction, Module, Opcode, Value, erase_unless_used};

/// Makes each `extractvalue` of a scalar or a vector read from where the aggregate came from,
/// such as a load, past the instructions that only rearrange or merge aggregates.
pub(crate) fn forward_members<'ir>(module: &Module<'ir>, function: Function<'ir>) {
    let instructions = function.instructions();
    let mut members = Members {
        module,
        found: FxHashMap::default(),
        unfinished: Vec::new(),
    };
    let mut replacements = Replacements::default();
    for &user in &instructions {
        if user.opcode() == Opcode::ExtractValue
            && !user.ty().is_aggregate()
            && is_plumbing(user.operand(0))
        {
            replacements.replace(
                user,
                members.get(user, user.operand(0), user.indices().to_vec()),
            );
        }
    }
    members.finish();
    replacements.apply();
    let left = instructions
        .into_iter()
        .filter(|it| !it.is_erased() && is_plumbing(it.value()));
    erase_unless_used(left.collect());
}

fn is_plumbing(value: Value<'_>) -> bool {
    use Opcode::*;
    let opcode = value.as_instruction().map(Instruction::opcode);
    value.ty().is_aggregate()
        && matches!(
            opcode,
            Some(InsertValue | ExtractValue | Phi | Select | Freeze)
        )
}

type Path = Vec<u32>;

struct Members<'m, 'ir> {
    module: &'m Module<'ir>,
    found: FxHashMap<(Value<'ir>, Path), Value<'ir>>,
    /// New phis and selects that lack their operands, each with the one that it is a member of.
    unfinished: Vec<(Instruction<'ir>, Instruction<'ir>, Path)>,
}

impl<'ir> Members<'_, 'ir> {
    /// The member of `value` at `path`, for use at `user`.
    fn get(&mut self, user: Instruction<'ir>, value: Value<'ir>, path: Path) -> Value<'ir> {
        let (value, path) = origin(value, path);
        let Some(merge) = value
            .as_instruction()
            .filter(|it| !path.is_empty() && matches!(it.opcode(), Opcode::Phi | Opcode::Select))
        else {
            let b = self.module.before(user);
            return path
                .iter()
                .fold(value, |value, &index| b.extract_value(value, index));
        };
        *self.found.entry((value, path.clone())).or_insert_with(|| {
            let b = self.module.before(merge);
            let ty = path.iter().fold(value.ty(), |ty, &index| {
                ty.member(index.into()).unwrap_or(ty)
            });
            let member = match merge.opcode() {
                Opcode::Phi => b.phi(ty),
                _ => b.select_instruction(merge.operand(0), ty.poison(), ty.poison()),
            };
            self.unfinished.push((member, merge, path));
            member.value()
        })
    }

    fn finish(&mut self) {
        while let Some((member, merge, path)) = self.unfinished.pop() {
            if merge.opcode() == Opcode::Select {
                for operand in [1, 2] {
                    member.set_operand(
                        operand,
                        self.get(member, merge.operand(operand), path.clone()),
                    );
                }
                continue;
            }
            // A phi that names a block twice must have the same value for it both times.
            let mut built = FxHashMap::default();
            for (value, block) in merge.incoming() {
                let value = built
                    .entry(block)
                    .or_insert_with(|| self.get(block.terminator(), value, path.clone()));
                member.add_incoming(*value, block);
            }
        }
    }
}

/// The same member, of the earliest value that holds it.
fn origin(mut value: Value<'_>, mut path: Path) -> (Value<'_>, Path) {
    // In unreachable code the chain may be a ring, which ends the walk when it comes back to the marker.
    let (mut marker, mut steps) = (value, 0u64);
    while let Some(step) = value.as_instruction().filter(|_| !path.is_empty()) {
        value = match step.opcode() {
            Opcode::InsertValue if path.starts_with(step.indices()) => {
                path.drain(..step.indices().len());
                step.operand(1)
            }
            Opcode::InsertValue | Opcode::Freeze => step.operand(0),
            Opcode::ExtractValue => {
                path.splice(0..0, step.indices().iter().copied());
                step.operand(0)
            }
            _ => break,
        };
        steps += 1;
        if value == marker {
            break;
        } else if steps.is_power_of_two() {
            marker = value;
        }
    }
    (value, path)
}
