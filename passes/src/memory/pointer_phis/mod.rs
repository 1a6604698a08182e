//! Removing phis and selects of pointers, here called *merges*.
//!
//! A shader target must know the object of each access, so a pointer cannot be chosen at run time.
//! An integer can:
//!
//! ```llvm
//! %p = select i1 %c, ptr @a, ptr getelementptr (i8, ptr @b, i32 8)
//! %x = load i32, ptr %p
//! ```
//!
//! becomes, in outline,
//!
//! ```llvm
//! %base = select i1 %c, i32 0, i32 1
//! ; if %base == 0:  load i32, ptr @a
//! ; if %base == 1:  load i32, ptr getelementptr (i8, ptr @b, i32 8)
//! %x = phi of the two
//! ```
//!
//! With one base, as when a loop walks an array, only the offset is merged and nothing branches.

mod component;
pub(super) mod rematerialize;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::error::MAX_OBJECTS;
use super::{Address, MemoryError, Resolver, erase_unused_getpointer};
use crate::ir::{Instruction, LiveFunction, Module, Opcode, Value};
use crate::pipeline::diagnostic::Report;
use crate::transform::control_flow::Guard;
use crate::transform::erase_unless_used;
use component::{Component, Merge};
use rematerialize::BaseExpr;

/// Makes each use of a merged pointer start from its base. Offsets and resource indices are
/// merged as integers, and a use that may have several bases gets a branch for each.
///
/// A base that is neither a resource pointer nor known from the entry block on is an error.
pub(crate) fn remove_pointer_merges<'ir>(
    module: &Module<'ir>,
    function: LiveFunction<'ir>,
    report: &mut Report,
) {
    let instructions = function.instructions();
    let mut resolver = Resolver::new(module);
    let merges = instructions.iter().copied().filter(|&it| is_merge(it));
    let groups = connected(merges.map(|it| take_apart(it, &mut resolver)).collect());
    if groups.is_empty() {
        return;
    }
    let mut rewrite = Rewrite {
        module,
        components: Vec::new(),
        nodes: FxHashMap::default(),
        replaced: Vec::new(),
    };
    for merges in &groups {
        match Component::new(merges) {
            Ok(component) => rewrite.add(component, merges),
            Err(problem) => report.error_at(merges[0].instruction, problem),
        }
    }
    let mut old = rewrite.redirect_all(instructions, resolver, report);
    let integers: Vec<_> = rewrite
        .components
        .iter()
        .flat_map(Component::integers)
        .collect();
    for (old, new) in rewrite.replaced {
        match new {
            Some(new) => old.replace_keeping_name(new),
            None => old.erase(),
        }
    }
    erase_trivial(&integers);
    old.extend(integers.into_iter().filter(|it| !it.is_erased()));
    erase_unless_used(old);
    let sources = groups.iter().flatten().flat_map(|merge| &merge.sources);
    sources.for_each(|source| erase_unused_getpointer(source.base));
}

fn is_merge(instruction: Instruction<'_>) -> bool {
    matches!(instruction.opcode(), Opcode::Phi | Opcode::Select) && instruction.ty().is_pointer()
}

fn take_apart<'ir>(instruction: Instruction<'ir>, resolver: &mut Resolver<'_, 'ir>) -> Merge<'ir> {
    let pointers = instruction.operands().filter(|it| it.ty().is_pointer());
    let sources = pointers.map(|it| resolver.resolve(it)).collect();
    Merge {
        instruction,
        sources,
    }
}

/// Groups the merges that feed each other.
fn connected(merges: Vec<Merge<'_>>) -> Vec<Vec<Merge<'_>>> {
    let numbers = component::numbers(&merges);
    let mut neighbours = vec![Vec::new(); merges.len()];
    for (to, merge) in merges.iter().enumerate() {
        for &from in merge.sources.iter().filter_map(|it| numbers.get(&it.base)) {
            neighbours[to].push(from);
            neighbours[from].push(to);
        }
    }
    let mut left: Vec<_> = merges.into_iter().map(Some).collect();
    let groups = (0..left.len()).map(|first| {
        let (mut group, mut pending) = (Vec::new(), vec![first]);
        while let Some(number) = pending.pop() {
            group.extend(left[number].take());
            pending.append(&mut neighbours[number]);
        }
        group
    });
    groups.filter(|group| !group.is_empty()).collect()
}

struct Rewrite<'m, 'ir> {
    module: &'m Module<'ir>,
    components: Vec<Component<'ir>>,
    /// For each merge, its component and its number there.
    nodes: FxHashMap<Value<'ir>, (usize, usize)>,
    replaced: Vec<(Instruction<'ir>, Option<Value<'ir>>)>,
}

impl<'ir> Rewrite<'_, 'ir> {
    fn add(&mut self, mut component: Component<'ir>, merges: &[Merge<'ir>]) {
        for (number, merge) in merges.iter().enumerate() {
            self.nodes
                .insert(merge.instruction.value(), (self.components.len(), number));
        }
        component.build_integers(self.module);
        self.components.push(component);
    }

    /// Redirects the uses of merged pointers among `instructions`, and returns those pointers.
    fn redirect_all(
        &mut self,
        instructions: Vec<Instruction<'ir>>,
        mut resolver: Resolver<'_, 'ir>,
        report: &mut Report,
    ) -> Vec<Instruction<'ir>> {
        let mut old = Vec::new();
        for instruction in instructions {
            let mut merged = |pointer: Value<'ir>| {
                let address = resolver.resolve_if_pointer(pointer)?;
                self.nodes.contains_key(&address.base).then_some(address)
            };
            if merged(instruction.value()).is_some() {
                old.push(instruction);
            } else if !is_merge(instruction) {
                let operands = instruction.indexed_operands();
                let uses: Vec<_> = operands
                    .filter_map(|(n, it)| Some((n, merged(it)?)))
                    .collect();
                if let Err(problem) = self.redirect(instruction, &uses) {
                    report.error_at(instruction, problem);
                }
            }
        }

        old
    }

    /// Gives `user` new pointers for the operands in `uses`.
    fn redirect(
        &mut self,
        user: Instruction<'ir>,
        uses: &[(u32, Address<'ir>)],
    ) -> Result<(), MemoryError> {
        let nodes = uses.iter().map(|(_, address)| self.nodes[&address.base]);
        let choices =
            nodes.map(|(component, merge)| self.components[component].bases(merge).count().max(1));
        if choices.fold(1, usize::saturating_mul) > MAX_OBJECTS {
            return Err(MemoryError::TooManyObjects);
        }
        if let Some(result) = self.branch(user, uses) {
            self.replaced
                .push((user, Some(result).filter(|_| !user.ty().is_void())));
        }
        Ok(())
    }

    /// Changes `user` in place, or else builds copies of it and returns their result.
    fn branch(&self, user: Instruction<'ir>, uses: &[(u32, Address<'ir>)]) -> Option<Value<'ir>> {
        let ((operand, address), others) = uses.split_first()?;
        let (component, merge) = self.nodes[&address.base];
        let (module, component) = (self.module, &self.components[component]);
        let ty = user.operand(*operand).ty();
        let point = |user: Instruction<'ir>, base| {
            let b = module.before(user);
            let start = component.address(&b, merge, base);
            let pointer = (start.offset + address.offset.clone()).apply(&b, start.base);
            user.set_operand(*operand, b.cast(Opcode::AddrSpaceCast, pointer, ty));
            self.branch(user, others)
        };
        // Nothing is accessed through null.
        let is_null =
            |expression: &BaseExpr<'_>| matches!(expression, BaseExpr::Fixed(it) if it.is_zero());
        let is_access = user.pointer_index() == Some(*operand);
        let bases = component
            .bases(merge)
            .filter(|(_, it)| !(is_access && is_null(it)));
        match bases.map(|(base, _)| base).collect::<Vec<_>>()[..] {
            [] => {
                user.set_operand(*operand, ty.poison());
                self.branch(user, others)
            }
            [base] => point(user, base),
            // A terminator cannot be copied into a branch, and a pointer would be merged again.
            _ if user.next().is_none() || user.ty().is_pointer() => self.branch(user, others),
            ref bases => Some(bases.iter().fold(user.ty().poison(), |result, &base| {
                let b = module.before(user);
                let chosen = b.equals(component.selector(merge), base as u32);
                let guard = (!user.is_pure()).then(|| Guard::new(module, user, chosen));
                let copy = module
                    .before(guard.as_ref().map_or(user, |it| it.inside))
                    .copy(user);
                let value = point(copy, base)
                    .inspect(|_| copy.erase())
                    .unwrap_or(copy.value());
                match guard {
                    _ if user.ty().is_void() => result,
                    Some(guard) => guard.join(module, value, result),
                    None if result.is_poison() => value,
                    None => b.select(chosen, value, result),
                }
            })),
        }
    }
}

/// Erases those of the phis and selects in `merges` that have only one value to choose.
fn erase_trivial(merges: &[Instruction<'_>]) {
    // First to last, or a chain would hand its uses on from link to link.
    let mut merges: Vec<_> = merges.iter().rev().copied().collect();
    let all: FxHashSet<_> = merges.iter().copied().collect();
    while let Some(merge) = merges.pop() {
        let mut choices = merge
            .operands()
            .filter(|it| it.ty() == merge.ty() && *it != merge.value());
        if let Ok(only) = choices.all_equal_value() {
            let users = merge.using_instructions();
            merges.extend(users.into_iter().filter(|it| all.contains(it)));
            merge.replace_and_erase(only);
        }
    }
}
