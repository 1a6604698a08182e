//! Removing code whose results nothing needs, dead cycles of phis included.

use rustc_hash::FxHashSet;

use crate::ir::{Function, Instruction, Value};

/// Keeps what has an effect, and what that needs.
pub(crate) fn remove_dead_code(function: Function<'_>) {
    let (effects, rest): (Vec<_>, Vec<_>) = function.walk().partition(|it| it.has_effect());
    sweep(rest, effects.iter().flat_map(|it| it.operands()).collect());
}

/// Erases those of `candidates` that only each other need, with the arithmetic between them.
pub(crate) fn erase_unless_used<'ir>(mut candidates: Vec<Instruction<'ir>>) {
    let mut all: FxHashSet<_> = candidates.iter().map(|it| it.value()).collect();
    let mut next = 0;
    while let Some(&candidate) = candidates.get(next) {
        let operands = candidate.operands().filter_map(Value::as_instruction);
        candidates.extend(operands.filter(|it| it.is_pure() && all.insert(it.value())));
        next += 1;
    }
    let is_needed = |value: &Value<'ir>| value.users().iter().any(|user| !all.contains(user));
    sweep(candidates, all.iter().copied().filter(is_needed).collect());
}

/// Erases the `candidates` that cannot be reached from `live` along operands.
fn sweep<'ir>(candidates: Vec<Instruction<'ir>>, mut live: Vec<Value<'ir>>) {
    let mut dead: FxHashSet<_> = candidates.iter().map(|it| it.value()).collect();
    while let Some(value) = live.pop() {
        if dead.remove(&value) {
            live.extend(value.operands());
        }
    }
    let candidates = candidates.into_iter();
    candidates
        .filter(|it| dead.contains(&it.value()))
        .for_each(Instruction::erase);
}
