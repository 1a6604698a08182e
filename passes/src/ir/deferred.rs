//! LLVM's utilities that free instructions. They wait until the pass has let go of its handles.

use llvm_sys::prelude::LLVMValueRef;
use rustc_hash::FxHashSet;

use super::ffi::gaps::{
    lowerdeck_inline_calls, lowerdeck_promote_pointer_slots, lowerdeck_remove_dead_blocks,
};
use super::{Function, Module};

/// A utility, and the function to run it on.
pub(super) type Deferred<'ir> = (unsafe extern "C" fn(LLVMValueRef), Function<'ir>);

impl<'ir> Module<'ir> {
    /// After this pass, turns the allocas that hold a pointer into SSA values, as `mem2reg` would.
    pub(crate) fn promote_pointer_slots_afterwards(&self, function: Function<'ir>) {
        self.deferred
            .borrow_mut()
            .push((lowerdeck_promote_pointer_slots, function));
    }

    /// After this pass, inlines the calls to `function`, and erases it if it is then unused and
    /// either local or hidden.
    pub(crate) fn inline_afterwards(&self, function: Function<'ir>) {
        self.deferred
            .borrow_mut()
            .push((lowerdeck_inline_calls, function));
    }

    /// After this pass, folds the branches on constants, and erases the blocks that cannot be reached.
    pub(crate) fn remove_dead_blocks_afterwards(&self, function: Function<'ir>) {
        self.deferred
            .borrow_mut()
            .push((lowerdeck_remove_dead_blocks, function));
    }

    /// What to call, in order, once no handle is alive.
    pub(super) fn take_deferred(&self) -> Vec<impl FnOnce() + use<>> {
        // A utility may free its function, so each gets only one.
        let mut seen = FxHashSet::default();
        let live = self
            .deferred
            .take()
            .into_iter()
            .filter(|&(_, it)| !it.is_erased() && !it.is_declaration() && seen.insert(it));
        live.map(|(utility, function)| {
            let raw = function.raw();
            move || unsafe { utility(raw) }
        })
        .collect()
    }
}
