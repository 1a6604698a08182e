//! Passes that take turns with LLVM's own.

use super::{AttributePlace, Module, edit, run_llvm_passes};

/// Stands in for `optnone` while LLVM's passes run.
const WAS_OPTNONE: &str = "lowerdeck-optnone";

/// A module between edits, when no handle into it exists and LLVM's passes may run.
pub(crate) struct Session<'m, 'ctx>(pub &'m inkwell::module::Module<'ctx>);

impl Session<'_, '_> {
    pub(crate) fn edit<R>(&self, pass: impl for<'ir> FnOnce(&Module<'ir>) -> R) -> R {
        edit(self.0, pass)
    }

    /// Runs passes that lowering depends on, so also in the `optnone` functions that LLVM skips.
    /// Panics unless `list` is well formed.
    pub(crate) fn require(&self, list: &str, lanewise: &[&str]) {
        let place = AttributePlace::Function;
        self.edit(|module| {
            for function in module
                .functions()
                .into_iter()
                .filter(|it| it.has_attribute("optnone"))
            {
                function.remove_attribute(place, module.attribute("optnone", 0));
                function.add_attribute(place, module.string_attribute(WAS_OPTNONE));
            }
        });
        run_llvm_passes(self.0, list, lanewise).expect("LLVM has the passes that lowering needs");
        self.edit(|module| {
            for function in module
                .functions()
                .into_iter()
                .filter(|it| it.string_attribute(WAS_OPTNONE).is_some())
            {
                function.remove_attribute(place, module.string_attribute(WAS_OPTNONE));
                function.add_attribute(place, module.attribute("optnone", 0));
            }
        });
    }
}
