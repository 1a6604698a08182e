//! Replacing instructions later, all at once.

use std::iter;

use rustc_hash::FxHashMap;

use crate::ir::{Instruction, Value};

/// Changes that wait until an analysis that remembers values has done its work.
#[derive(Default)]
pub(crate) struct Replacements<'ir>(Vec<(Instruction<'ir>, Option<Value<'ir>>)>);

impl<'ir> Replacements<'ir> {
    pub(crate) fn replace(&mut self, old: Instruction<'ir>, new: Value<'ir>) {
        self.0.push((old, Some(new)));
    }

    /// Any users that `old` still has get poison.
    pub(crate) fn erase(&mut self, old: Instruction<'ir>) {
        self.0.push((old, None));
    }

    pub(crate) fn erase_all(&mut self, old: impl IntoIterator<Item = Instruction<'ir>>) {
        old.into_iter().for_each(|it| self.erase(it));
    }

    /// Replaces `old` with its result, if it has one, and else erases it.
    pub(crate) fn push(&mut self, old: Instruction<'ir>, result: Option<Value<'ir>>) {
        self.0.push((old, result));
    }

    /// Makes the changes, and erases the GEPs and other values that they leave unused.
    pub(crate) fn apply(self) {
        let (mut operands, mut replaced) = (Vec::new(), FxHashMap::default());
        for (old, new) in self.0 {
            // The new value may be one that was itself replaced a moment ago.
            let new = iter::successors(new, |it| replaced.get(it).copied()).last();
            operands.extend(new.into_iter().chain(old.operands()));
            match new.filter(|&new| new != old.value()) {
                Some(new) => {
                    old.replace_keeping_name(new);
                    replaced.insert(old.value(), new);
                }
                None => old.discard(),
            }
        }
        operands.into_iter().for_each(Value::erase_if_dead);
    }
}
