//! Replacing instructions later, all at once.

use std::iter;

use rustc_hash::FxHashMap;

use crate::ir::{Instruction, Value};

/// Changes that wait until no [`Resolver`](super::Resolver) is in use, since a loaded value may be an index.
#[derive(Default)]
pub(crate) struct Replacements<'ir>(Vec<(Instruction<'ir>, Option<Value<'ir>>)>);

impl<'ir> Replacements<'ir> {
    pub(crate) fn replace(&mut self, old: Instruction<'ir>, new: Value<'ir>) {
        self.0.push((old, Some(new)));
    }

    pub(crate) fn erase(&mut self, old: Instruction<'ir>) {
        self.0.push((old, None));
    }

    /// For an instruction that was refused, so that later steps do not report it again.
    pub(crate) fn discard(&mut self, old: Instruction<'ir>) {
        self.0.push((old, old.is_used().then(|| old.ty().poison())));
    }

    /// Makes the changes, and erases the GEPs and other values that they leave unused.
    pub(crate) fn apply(self) {
        let (mut operands, mut replaced) = (Vec::new(), FxHashMap::default());
        for (old, new) in self.0 {
            if let Some(new) = iter::successors(new, |it| replaced.get(it).copied()).last() {
                // Only in unreachable code can a value stand for itself.
                let new = if new == old.value() {
                    new.ty().poison()
                } else {
                    new
                };
                if new.as_instruction().is_some() && new.name().is_empty() {
                    new.take_name(old.value());
                }
                old.replace_uses_with(new);
                replaced.insert(old.value(), new);
                operands.push(new);
            }
            operands.extend(old.operands());
            old.erase();
        }
        operands.into_iter().for_each(Value::erase_if_dead);
    }
}
