//! What a pass is.

use super::diagnostic::Report;
use crate::ir::{Module, Session};

/// One of this crate's passes.
#[derive(Debug)]
pub struct Pass {
    /// Its name in a pipeline, which is upstream's where upstream has such a pass.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    pub(crate) action: Action,
}

pub(crate) type Rewrite = for<'ir> fn(&Module<'ir>, &mut Report);
pub(crate) type Drive = fn(&Session<'_, '_>, &mut Report);
pub(crate) type Condition = for<'ir> fn(&Module<'ir>) -> bool;

#[derive(Debug)]
pub(crate) enum Action {
    Rewrite(Rewrite),
    /// Rewrites that run in turn, perhaps with passes of LLVM between them.
    Drive(Drive),
    /// A rewrite, and then LLVM's pass of the same name, which gets the parameters.
    Extend(Rewrite),
    /// Other passes, ours or LLVM's.
    Sequence(&'static [Member]),
}

/// One pass of a sequence.
#[derive(Debug)]
pub(crate) struct Member {
    pub name: &'static str,
    /// For a pass of LLVM: whether the module needs it. If so, `optnone` does not stop it.
    pub needed: Option<Condition>,
}

impl Member {
    pub(crate) const fn always(name: &'static str) -> Self {
        Self { name, needed: None }
    }

    pub(crate) const fn when(name: &'static str, needed: Condition) -> Self {
        let needed = Some(needed);
        Self { name, needed }
    }
}
