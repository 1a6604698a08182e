//! Handing the members of aggregates and long vectors straight to their users.
//!
//! ```llvm
//! %a = insertvalue { i32, float } poison, float %x, 1
//! %s = select i1 %c, { i32, float } %a, { i32, float } zeroinitializer
//! %y = extractvalue { i32, float } %s, 1
//! ```
//!
//! becomes `%y = select i1 %c, float %x, float 0.0`. Only the members that are used get a phi or a
//! select, so the cost does not depend on the size of the type.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::{Replacements, erase_unless_used};
use crate::ir::{Builder, Instruction, LiveFunction, Module, Opcode, Type, Value};

/// Whether `ty` is a vector that is too long for a register, as a matrix is.
pub(crate) fn is_long_vector(ty: Type<'_>) -> bool {
    ty.lanes() > Some(4)
}

pub(crate) fn is_composite(ty: Type<'_>) -> bool {
    ty.is_aggregate() || is_long_vector(ty)
}

/// Takes each member that is extracted from where its composite came from, such as a load, past
/// the instructions that only rearrange or merge composites. Members that are `is_split` are
/// themselves taken apart.
pub(crate) fn forward_members<'ir>(
    module: &Module<'ir>,
    function: LiveFunction<'ir>,
    is_split: fn(Type<'ir>) -> bool,
) {
    let instructions = function.instructions();
    let mut members = Members {
        module,
        insertions: Insertions::default(),
        found: FxHashMap::default(),
        unfinished: Vec::new(),
    };
    let mut replacements = Replacements::default();
    for &user in &instructions {
        let is_extraction = matches!(user.opcode(), Opcode::ExtractValue | Opcode::ExtractElement);
        if is_extraction
            && !is_split(user.ty())
            && (only_rearranges(user.operand(0)) || user.operand(0).is_constant())
            && let Some(path) = indices(user)
        {
            let member = members.get(&module.before(user), user.operand(0), path.into_owned());
            replacements.replace(user, member);
        }
    }
    members.finish();
    replacements.apply();
    let left = instructions
        .into_iter()
        .filter(|it| !it.is_erased() && only_rearranges(it.value()));
    erase_unless_used(left.collect());
}

fn only_rearranges(value: Value<'_>) -> bool {
    use Opcode::*;
    let opcode = value.as_instruction().map(Instruction::opcode);
    is_composite(value.ty())
        && matches!(
            opcode,
            Some(
                InsertValue | InsertElement | ExtractValue | ShuffleVector | Phi | Select | Freeze
            )
        )
}

/// The member that an insertion or an extraction names, if it is a constant one.
fn indices(instruction: Instruction<'_>) -> Option<Cow<'_, [u32]>> {
    if let Opcode::InsertValue | Opcode::ExtractValue = instruction.opcode() {
        return Some(instruction.indices().into());
    }
    let lanes = instruction.operand(0).ty().lanes()?;
    let lane = instruction.last_operand().as_u32()?;
    (lane < lanes).then(|| vec![lane].into())
}

type Path = Vec<u32>;

struct Members<'m, 'ir> {
    module: &'m Module<'ir>,
    insertions: Insertions<'ir>,
    found: FxHashMap<(Value<'ir>, Path), Value<'ir>>,
    /// New phis and selects that lack their operands, each with the one that it is a member of.
    unfinished: Vec<(Instruction<'ir>, Instruction<'ir>, Path)>,
}

impl<'ir> Members<'_, 'ir> {
    /// The member of `value` at `path`, for use where `b` builds.
    fn get(&mut self, b: &Builder<'_, 'ir>, value: Value<'ir>, path: Path) -> Value<'ir> {
        let (value, path) = self.origin(value, path);
        let Some(merge) = value.as_instruction().filter(|it| {
            only_rearranges(value) && matches!(it.opcode(), Opcode::Phi | Opcode::Select)
        }) else {
            return path
                .iter()
                .fold(value, |value, &index| b.extract_member(value, index));
        };
        *self.found.entry((value, path.clone())).or_insert_with(|| {
            let b = self.module.before(merge);
            let ty = path.iter().fold(value.ty(), |ty, &index| {
                ty.member(index.into()).unwrap_or(ty)
            });
            let member = match merge.opcode() {
                Opcode::Phi => b.phi(ty),
                _ => {
                    let condition = merge.operand(0);
                    let condition = match condition.ty().is_vector() {
                        true => b.extract_member(condition, path[0]),
                        false => condition,
                    };
                    b.select_instruction(condition, ty.poison(), ty.poison())
                }
            };
            self.unfinished.push((member, merge, path));
            member.value()
        })
    }

    fn finish(&mut self) {
        while let Some((member, merge, path)) = self.unfinished.pop() {
            if merge.opcode() == Opcode::Select {
                let b = self.module.before(member);
                for index in [1, 2] {
                    member.set_operand(index, self.get(&b, merge.operand(index), path.clone()));
                }
                continue;
            }
            member.add_mapped_incoming(self.module, merge, |b, value| {
                self.get(b, value, path.clone())
            });
        }
    }

    /// The same member, of the earliest value that holds it.
    fn origin(&mut self, mut value: Value<'ir>, mut path: Path) -> (Value<'ir>, Path) {
        while let Some(step) = value.as_instruction().filter(|_| !path.is_empty()) {
            value = match step.opcode() {
                _ if inserted_at(value).is_some() => self.insertions.find(value, &mut path),
                Opcode::ShuffleVector => {
                    let lanes = step.operand(0).ty().member_count() as u32;
                    let Some(lane) = step.shuffle_mask()[path[0] as usize] else {
                        break;
                    };
                    path[0] = lane % lanes;
                    step.operand(lane / lanes)
                }
                Opcode::Freeze => step.operand(0),
                Opcode::ExtractValue => {
                    path.splice(0..0, step.indices().iter().copied());
                    step.operand(0)
                }
                _ => break,
            };
        }
        (value, path)
    }
}

fn inserted_at(value: Value<'_>) -> Option<Cow<'_, [u32]>> {
    let is_insertion =
        |it: &Instruction<'_>| matches!(it.opcode(), Opcode::InsertValue | Opcode::InsertElement);
    indices(value.as_instruction().filter(is_insertion)?)
}

/// An index of the chains of insertions, so that no chain is walked once for each member.
#[derive(Default)]
struct Insertions<'ir> {
    /// Each chain starts with the value that its first insertion changes.
    chains: Vec<Vec<Value<'ir>>>,
    /// For each insertion, its chain and its position there.
    places: FxHashMap<Value<'ir>, (usize, usize)>,
    /// For a chain and a path, the rising positions of the insertions at that path.
    writes: FxHashMap<(usize, Path), Vec<usize>>,
}

impl<'ir> Insertions<'ir> {
    /// The value that was last inserted over `path`, which is shortened to fit; or else the
    /// start of the chain.
    fn find(&mut self, insertion: Value<'ir>, path: &mut Path) -> Value<'ir> {
        let (chain, position) = self.place(insertion);
        let writes = (1..=path.len()).filter_map(|length| {
            let positions = self.writes.get(&(chain, path[..length].to_vec()))?;
            let earlier = &positions[..positions.partition_point(|&it| it <= position)];
            Some((*earlier.last()?, length))
        });
        let Some((last, length)) = writes.max() else {
            return self.chains[chain][0];
        };
        path.drain(..length);
        self.chains[chain][last].operand(1)
    }

    fn place(&mut self, insertion: Value<'ir>) -> (usize, usize) {
        let (mut new, mut start) = (Vec::new(), insertion);
        while let Some(path) = inserted_at(start).filter(|_| !self.places.contains_key(&start)) {
            new.push((start, path.into_owned()));
            start = start.operand(0);
        }
        let chain = match self.places.get(&start) {
            Some(&(chain, at)) if new.is_empty() || at + 1 == self.chains[chain].len() => chain,
            _ => {
                self.chains.push(vec![start]);
                self.chains.len() - 1
            }
        };
        for (link, path) in new.into_iter().rev() {
            let position = self.chains[chain].len();
            self.chains[chain].push(link);
            self.places.insert(link, (chain, position));
            self.writes.entry((chain, path)).or_default().push(position);
        }
        self.places[&insertion]
    }
}
