//! Taking turns with LLVM's own passes.

use super::erasure::is_editing;
use super::module::edit;
use super::whole::run_llvm_passes;
use super::{Attribute, AttributePlace, Function, Module};

/// Stands in for `optnone` while LLVM's passes run.
const WAS_OPTNONE: &str = "lowerdeck-optnone";

/// A module between edits, when no handle into it exists and LLVM's passes may run.
pub(crate) struct Session<'m, 'ctx>(&'m inkwell::module::Module<'ctx>);

impl<'m, 'ctx> Session<'m, 'ctx> {
    pub(crate) fn new(module: &'m inkwell::module::Module<'ctx>) -> Self {
        Self(module)
    }

    /// Runs `pass`, from which no handle can escape.
    pub(crate) fn edit<R>(&mut self, pass: impl for<'ir> FnOnce(&Module<'ir>) -> R) -> R {
        edit(self.0, pass)
    }

    /// Runs a list of LLVM's passes. An error means that it did not parse, and nothing ran.
    /// `scalarizer` splits calls to the `lanewise` intrinsics as well as to those that it knows.
    pub(crate) fn run_llvm(&mut self, list: &str, lanewise: &[&str]) -> Result<(), String> {
        assert!(
            !is_editing(),
            "LLVM's passes would free what an edit has handles to"
        );
        run_llvm_passes(self.0, list, lanewise)
    }

    /// Runs `passes` with `optnone` taken off the functions, which LLVM would otherwise skip.
    pub(crate) fn without_optnone<R>(&mut self, passes: impl FnOnce(&mut Self) -> R) -> R {
        self.edit(|it| {
            swap(
                it,
                it.attribute("optnone", 0),
                it.string_attribute(WAS_OPTNONE, ""),
            )
        });
        let result = passes(self);
        self.edit(|it| {
            swap(
                it,
                it.string_attribute(WAS_OPTNONE, ""),
                it.attribute("optnone", 0),
            )
        });
        result
    }

    /// Runs passes of LLVM that lowering depends on. Panics unless `list` is well formed.
    pub(crate) fn require(&mut self, list: &str) {
        self.without_optnone(|session| session.run_llvm(list, &[]))
            .expect("LLVM has the passes that lowering needs");
    }
}

fn swap<'ir>(module: &Module<'ir>, old: Attribute<'ir>, new: Attribute<'ir>) {
    let place = AttributePlace::Function;
    let has_old = |function: &Function<'ir>| function.attributes(place).contains(&old);
    for function in module.definitions().filter(has_old) {
        function.remove_attribute(place, old);
        function.add_attribute(place, new);
    }
}
