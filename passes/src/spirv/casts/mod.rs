//! Removing pointer casts, so that each object is accessed by its own type.
//!
//! Logical SPIR-V can only index into an object by its own type, and only load and store the type
//! that it finds there. `load i32, ptr @floats` of a `[4 x float]` has to become a GEP to element 0, a
//! load of a `float`, and a bitcast.
//!
//! One rule gets any access into that form: resolve its pointer to an object and an offset, and touch
//! the object's scalars under the accessed bytes. [`crate::memory`] holds the rule; this module says
//! what is legal already, and how SPIR-V reaches one scalar.

mod access;
mod atomic;
mod calls;
mod compare;
mod error;
mod large_stores;
mod objects;
mod storage;
mod subscripts;
mod texel;
mod variables;

use super::llc_workarounds::{long_vectors, odd_integers, peepholes};
use crate::ir::{Instruction, LiveFunction, Module, Opcode, Session};
use crate::memory::{erase_unused_getpointer, remove_pointer_merges};
use crate::pipeline::diagnostic::Report;
use crate::transform::variables::hoist_allocas;
use crate::transform::{Replacements, forward_members, is_composite};
use calls::ParameterTypes;
use error::CastError;
use objects::Objects;

/// Whose rules say where an index may lead.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    /// Anywhere in its object.
    Llvm,
    /// If its GEP is `inbounds`, to an element of the array that it started in.
    Hlsl,
}

pub(super) fn remove(session: &mut Session<'_, '_>, language: Language, report: &mut Report) {
    // A pointer that is loaded, or passed as an argument, hides its object. So such variables are
    // promoted and such calls inlined first. LLVM does either only when an edit ends.
    session.edit(|module| {
        variables::retype(module);
        for function in module.definitions() {
            hoist_allocas(module, function);
            module.promote_pointer_slots_afterwards(function);
        }
    });
    session.edit(|module| calls::inline_untyped(module, report));
    if report.diagnostics.is_empty() {
        session.edit(|module| legalize(module, language, report));
    }
}

fn legalize(module: &Module<'_>, language: Language, report: &mut Report) {
    let parameters = ParameterTypes::of(module);
    for function in module.definitions() {
        Legalizer {
            module,
            function: function.empty_dead_blocks(),
            parameters: &parameters,
            language,
            report,
        }
        .run();
    }
}

struct Legalizer<'a, 'ir> {
    module: &'a Module<'ir>,
    function: LiveFunction<'ir>,
    parameters: &'a ParameterTypes<'ir>,
    language: Language,
    report: &'a mut Report,
}

/// Builds what an instruction becomes, if anything, and asks for the old one to go.
type Rule = for<'ir> fn(
    &mut Objects<'_, 'ir>,
    Instruction<'ir>,
    &mut Replacements<'ir>,
) -> Result<(), CastError>;

impl Legalizer<'_, '_> {
    fn run(&mut self) {
        let (module, function) = (self.module, self.function);
        let errors = self.report.diagnostics.len();
        subscripts::split_unproven(module, *function, self.language);
        large_stores::split_stores(module, function);
        remove_pointer_merges(module, function, self.report);
        if self.report.diagnostics.len() > errors {
            return;
        }
        let has_composites = function.walk().any(access::has_composite);
        // `llc` crashes on nested `insertvalue`s, and on phis and selects of composites.
        let forward = || has_composites.then(|| forward_members(module, function, is_composite));
        if has_composites {
            long_vectors::split(module, function);
        }
        self.apply(access::legalize_transfer);
        // Stores go first: they take their aggregates apart, so that loads need not build any.
        self.apply(access::legalize_write);
        forward();
        self.apply(access::legalize_load);
        forward();
        self.apply(compare::offsets_instead);
        if self.report.diagnostics.len() == errors {
            self.sweep();
            if has_composites {
                peepholes::extract_at_once(module, function);
            }
            // New branches may have cut the entry block short.
            hoist_allocas(module, *function);
            odd_integers::remove(module, function);
            peepholes::truncate_in_steps(module, *function);
            subscripts::freeze_indices(module, *function);
            peepholes::order_predecessors(*function);
        }
    }

    fn apply(&mut self, rule: Rule) {
        let mut objects = Objects::new(self.module, self.parameters, self.language);
        let mut replacements = Replacements::default();
        for instruction in self.function.instructions() {
            if let Err(problem) = rule(&mut objects, instruction, &mut replacements) {
                self.report.error_at(instruction, problem);
            }
        }
        let bases = objects.into_bases();
        replacements.apply();
        bases.into_iter().for_each(erase_unused_getpointer);
    }

    /// Erases the casts that are now unused, and reports the uses that are left.
    fn sweep(&mut self) {
        let mut objects = Objects::new(self.module, self.parameters, self.language);
        let mut unused = Vec::new();
        for instruction in self.function.instructions() {
            if matches!(
                instruction.opcode(),
                Opcode::Gep | Opcode::AddrSpaceCast | Opcode::BitCast
            ) {
                if instruction.ty().is_pointer() && objects.pointee(instruction.value()).is_none() {
                    unused.push(instruction.value());
                }
            } else if instruction.operands().any(|it| objects.is_cast(it)) {
                self.report.error_at(instruction, CastError::Escapes);
            }
        }
        unused
            .into_iter()
            .rev()
            .for_each(|cast| cast.erase_if_dead());
    }
}
