//! What a pass is, and the registry in which a pipeline finds it by name.

use super::diagnostic::Report;
use crate::ir::{Module, Session};

/// One of this crate's passes.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// Its name in a pipeline, which is upstream's where upstream has such a pass.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    pub(crate) action: Action,
}

pub(crate) type Rewrite = for<'ir> fn(&Module<'ir>, &mut Report);
pub(crate) type Condition = for<'ir> fn(&Module<'ir>) -> bool;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    Rewrite(Rewrite),
    /// Looks at finished code. It is left out after an error, which leaves holes in the code.
    Verify(Rewrite),
    /// Rewrites that run in turn, perhaps with passes of LLVM between them.
    Drive(fn(&mut Session<'_, '_>, &mut Report)),
    /// A rewrite, and then LLVM's pass of the same name. That one gets the parameters, and the
    /// names of the intrinsics that it may split into lanes.
    Extend(Rewrite, fn() -> Vec<&'static str>),
    /// Other passes, ours or LLVM's.
    Sequence(&'static [Member]),
}

/// One pass of a sequence.
#[derive(Debug)]
pub(crate) struct Member {
    pub name: &'static str,
    /// A quick test that is false only if the pass would change nothing.
    pub has_work: Option<Condition>,
}

impl Member {
    pub(crate) const fn always(name: &'static str) -> Self {
        Self {
            name,
            has_work: None,
        }
    }

    pub(crate) const fn when(name: &'static str, has_work: Condition) -> Self {
        Self {
            name,
            has_work: Some(has_work),
        }
    }
}

/// The passes that a pipeline can name. Any other name goes to LLVM.
#[derive(Clone, Debug)]
pub struct Registry {
    pub(crate) passes: Vec<Pass>,
}

impl Registry {
    /// The passes, in the order in which they are listed for users.
    pub fn passes(&self) -> &[Pass] {
        &self.passes
    }

    /// The pass that an element of a pipeline names.
    pub(super) fn find(&self, text: &str) -> Option<&Pass> {
        let without_parameters = text.split('<').next()?;
        self.passes.iter().find(|pass| match pass.action {
            Action::Extend(..) => pass.name == without_parameters,
            _ => pass.name == text,
        })
    }

    /// The pass that a misspelled name may have meant.
    pub(super) fn nearest(&self, text: &str) -> Option<&'static str> {
        let distance = |name: &&str| strsim::damerau_levenshtein(name, text);
        let nearest = self
            .passes
            .iter()
            .map(|pass| pass.name)
            .min_by_key(distance);
        nearest.filter(|name| (1..=name.len() / 3).contains(&distance(name)))
    }
}
