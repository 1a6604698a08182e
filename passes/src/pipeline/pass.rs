//! What a pass is, and the registry in which a pipeline finds it by name.

use itertools::Itertools;
use rapidfuzz::distance::osa;
use rustc_hash::FxHashMap;

use super::diagnostic::Report;
use crate::Error;
use crate::ir::{Module, Session};

/// A pass that a pipeline can name.
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    /// Its name in a pipeline, which is upstream's where upstream has such a pass.
    pub name: &'static str,
    /// What it does, in a line.
    pub summary: &'static str,
    pub(crate) action: Action,
}

impl Pass {
    /// A pass that calls `run` once for each module. Its result is verified before the next pass.
    pub const fn new(
        name: &'static str,
        summary: &'static str,
        run: for<'ir> fn(&Module<'ir>, &mut Report),
    ) -> Self {
        Self {
            name,
            summary,
            action: Action::Foreign(run),
        }
    }
}

pub(crate) type Rewrite = for<'ir> fn(&Module<'ir>, &mut Report);
pub(crate) type Condition = for<'ir> fn(&Module<'ir>) -> bool;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    Rewrite(Rewrite),
    /// A rewrite from another crate. No later pass may be given what it has broken.
    Foreign(Rewrite),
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
#[derive(Clone, Copy, Debug)]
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
    /// The sequences that users have changed.
    pub(crate) sequences: FxHashMap<&'static str, Vec<Member>>,
}

impl Registry {
    /// Adds a pass, which hides any pass of LLVM with its name. It is an error if the registry has
    /// the name already, or if it could not stand in `-passes=`.
    pub fn register(&mut self, pass: Pass) -> Result<(), Error> {
        let is_plain = |it: char| it.is_alphanumeric() || "-_.".contains(it);
        if pass.name.is_empty() || !pass.name.chars().all(is_plain) {
            return Err(refusal(
                format!("'{}' cannot name a pass", pass.name),
                "use letters, digits, '-', '_' and '.'".into(),
            ));
        }
        if self.find(pass.name).is_some() {
            return Err(refusal(
                format!("there is already a pass '{}'", pass.name),
                "choose another name".into(),
            ));
        }
        self.passes.push(pass);
        Ok(())
    }

    /// Makes `sequence`, which is `dxil` or `spirv`, run `pass` just before its `step`. The pass may
    /// be ours, yours or LLVM's, so an unknown name is an error only when the pipeline runs.
    pub fn insert_before(
        &mut self,
        sequence: &str,
        step: &str,
        pass: &'static str,
    ) -> Result<(), Error> {
        self.insert(sequence, step, 0, pass)
    }

    /// As [`Registry::insert_before`], just after `step`.
    pub fn insert_after(
        &mut self,
        sequence: &str,
        step: &str,
        pass: &'static str,
    ) -> Result<(), Error> {
        self.insert(sequence, step, 1, pass)
    }

    fn insert(
        &mut self,
        sequence: &str,
        step: &str,
        shift: usize,
        pass: &'static str,
    ) -> Result<(), Error> {
        let Some(&Pass {
            name,
            action: Action::Sequence(members),
            ..
        }) = self.find(sequence)
        else {
            return Err(refusal(
                format!("'{sequence}' has no steps"),
                format!("name {}", self.sequence_names().join(" or ")),
            ));
        };
        if self.sequence_names().any(|name| is_named(pass, name)) {
            return Err(refusal(
                format!("'{pass}' cannot be a step of {name}"),
                "insert single passes".into(),
            ));
        }
        let members = self
            .sequences
            .entry(name)
            .or_insert_with(|| members.to_vec());
        let Some(index) = members.iter().position(|it| is_named(it.name, step)) else {
            let steps = members.iter().map(|it| it.name).join(", ");
            return Err(refusal(
                format!("'{step}' is no step of {name}"),
                format!("its steps are {steps}"),
            ));
        };
        members.insert(index + shift, Member::always(pass));
        Ok(())
    }

    fn sequence_names(&self) -> impl Iterator<Item = &'static str> {
        let is_sequence = |pass: &&Pass| matches!(pass.action, Action::Sequence(_));
        self.passes.iter().filter(is_sequence).map(|pass| pass.name)
    }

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
        let distance = |name: &&str| osa::distance(name.chars(), text.chars());
        let nearest = self
            .passes
            .iter()
            .map(|pass| pass.name)
            .min_by_key(distance);
        nearest.filter(|name| (1..=name.len() / 3).contains(&distance(name)))
    }
}

fn refusal(message: String, help: String) -> Error {
    Error::Pipeline {
        message,
        help: Some(help),
    }
}

/// Whether an element of a pipeline is the pass `name`, or has it inside, whatever its parameters.
pub(crate) fn is_named(element: &str, name: &str) -> bool {
    element == name || element.split(['(', ')', ',', '<']).any(|part| part == name)
}
