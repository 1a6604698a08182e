//! Erasing in two steps, detach now and free later, so that no handle dangles.

use std::cell::RefCell;

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;
use rustc_hash::FxHashSet;

use super::ffi::gaps::{
    lowerdeck_detach, lowerdeck_free_detached, lowerdeck_has_effect,
    lowerdeck_remove_dead_constant_users,
};
use super::{Global, Instruction, Opcode, Value};

thread_local! {
    /// What the running pass has erased. Kept here so that erasing needs no module at hand.
    static DETACHED: RefCell<Vec<LLVMValueRef>> = const { RefCell::new(Vec::new()) };
}

/// Frees everything that was erased. No handle may be alive.
pub(super) fn free_detached() {
    let detached = DETACHED.take();
    // After a panic the pass is half done, and the values may be in use: leak them.
    if std::thread::panicking() {
        return;
    }
    for value in detached.into_iter().map(Value::new) {
        if value.is_constant() {
            unsafe { lowerdeck_remove_dead_constant_users(value.raw()) };
        }
        if let Some(user) = value.users().first() {
            panic!("a pass erased a value that is still used by {user}");
        }
        unsafe { lowerdeck_free_detached(value.raw()) };
    }
}

impl Value<'_> {
    pub(crate) fn is_erased(self) -> bool {
        if let Some(instruction) = self.as_instruction() {
            let block = unsafe { LLVMGetInstructionParent(instruction.raw()) };
            return block.is_null() || instruction.function().has_no_module();
        }
        self.is_a(LLVMIsAGlobalValue) && Global(self).has_no_module()
    }

    fn detach(self) {
        if self.is_erased() {
            return;
        }
        unsafe { lowerdeck_detach(self.raw()) };
        DETACHED.with_borrow_mut(|detached| detached.push(self.raw()));
    }

    /// Erases this value if it is an unused instruction with no effect, then does the same for
    /// its operands. Calls and loads are left alone.
    pub(crate) fn erase_if_dead(self) {
        let mut pending = vec![self];
        while let Some(value) = pending.pop() {
            if value.as_instruction().is_some_and(Instruction::is_dead) {
                pending.extend(value.operands());
                value.detach();
            }
        }
    }
}

impl<'ir> Instruction<'ir> {
    /// Its users must be gone by the end of the pass, so dead cycles can be erased in any order.
    pub(crate) fn erase(self) {
        self.detach();
    }

    #[track_caller]
    pub(crate) fn replace_and_erase(self, new: Value<'ir>) {
        self.replace_uses_with(new);
        self.erase();
    }

    fn is_dead(self) -> bool {
        self.is_pure() && !self.is_used() && !self.is_erased()
    }

    /// Whether this must stay even if its result is not used.
    pub(crate) fn has_effect(self) -> bool {
        unsafe { lowerdeck_has_effect(self.raw()) }
    }

    /// Whether this only computes its result. Calls and loads do not count.
    pub(crate) fn is_pure(self) -> bool {
        use Opcode::*;
        self.is_a(LLVMIsABinaryOperator)
            || self.is_a(LLVMIsACastInst)
            || matches!(
                self.opcode(),
                Alloca
                    | Gep
                    | FNeg
                    | ICmp
                    | FCmp
                    | Phi
                    | Select
                    | Freeze
                    | ExtractElement
                    | InsertElement
                    | ShuffleVector
                    | ExtractValue
                    | InsertValue
            )
    }
}

impl Global<'_> {
    /// Its users must be gone by the end of the pass.
    pub(crate) fn erase(self) {
        self.detach();
    }

    /// Whether anything uses it but constants that nothing uses. Handles to those become invalid.
    pub(crate) fn has_live_users(self) -> bool {
        unsafe { lowerdeck_remove_dead_constant_users(self.raw()) };
        self.is_used()
    }

    fn has_no_module(self) -> bool {
        unsafe { LLVMGetGlobalParent(self.raw()) }.is_null()
    }
}

/// Erases those of `candidates` that only each other need, with the arithmetic between them.
pub(crate) fn erase_unless_used(mut candidates: Vec<Instruction<'_>>) {
    let mut dead: FxHashSet<_> = candidates.iter().map(|it| it.value()).collect();
    let mut next = 0;
    while let Some(&candidate) = candidates.get(next) {
        let operands = candidate.operands().filter_map(Value::as_instruction);
        candidates.extend(operands.filter(|it| it.is_pure() && dead.insert(it.value())));
        next += 1;
    }
    let values = candidates.iter().map(|it| it.value());
    let mut live: Vec<_> = values
        .filter(|it| it.users().iter().any(|user| !dead.contains(user)))
        .collect();
    while let Some(value) = live.pop() {
        if dead.remove(&value) {
            live.extend(value.operands());
        }
    }
    candidates
        .into_iter()
        .filter(|it| dead.contains(&it.value()))
        .for_each(Instruction::erase);
}
