//! Erasing in two steps, so that no handle dangles: detach now, and free when the edit ends.

use std::cell::RefCell;

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;

use super::ffi::gaps::{
    lowerdeck_detach, lowerdeck_free_detached, lowerdeck_has_effect,
    lowerdeck_remove_dead_constant_users,
};
use super::{Global, Instruction, Opcode, Value};

/// What the running edit has erased.
#[derive(Default)]
struct Erased {
    values: Vec<LLVMValueRef>,
    /// Globals, each with the constant that takes over its uses.
    replaced: Vec<(LLVMValueRef, LLVMValueRef)>,
}

thread_local! {
    /// `Some` during an edit. Kept here so that erasing needs no module at hand.
    static ERASED: RefCell<Option<Erased>> = const { RefCell::new(None) };
}

fn record(add: impl FnOnce(&mut Erased)) {
    ERASED.with_borrow_mut(|it| add(it.as_mut().expect("handles exist only during an edit")));
}

/// Lives as long as an edit, and then frees what was erased.
pub(super) struct Sweep(());

impl Sweep {
    pub(super) fn start() -> Self {
        // The inner edit would free values to which the outer one has handles.
        assert!(!is_editing(), "edits must not nest");
        ERASED.set(Some(Erased::default()));
        Self(())
    }
}

pub(super) fn is_editing() -> bool {
    ERASED.with_borrow(Option::is_some)
}

impl Drop for Sweep {
    fn drop(&mut self) {
        // After a panic the pass is half done, and the values may be in use: leak them.
        let Some(erased) = ERASED.take().filter(|_| !std::thread::panicking()) else {
            return;
        };
        for (old, new) in erased.replaced {
            unsafe { LLVMReplaceAllUsesWith(old, new) };
        }
        for value in erased.values.into_iter().map(Value::new) {
            if value.is_constant() {
                unsafe { lowerdeck_remove_dead_constant_users(value.raw()) };
            }
            if let Some(user) = value.lazy_users().next() {
                panic!("a pass erased a value that is still used by {user}");
            }
            unsafe { lowerdeck_free_detached(value.raw()) };
        }
    }
}

impl Value<'_> {
    /// Whether this was erased during the running pass. Its handle stays valid until that ends.
    pub fn is_erased(self) -> bool {
        if let Some(instruction) = self.as_instruction() {
            let block = unsafe { LLVMGetInstructionParent(instruction.raw()) };
            return block.is_null() || instruction.function().has_no_module();
        }
        self.is_a(LLVMIsAGlobalValue) && Global(self).has_no_module()
    }

    /// Takes an instruction or a global out of its parent, if it has one, to be freed later.
    pub(super) fn detach(self) {
        unsafe { lowerdeck_detach(self.raw()) };
        record(|erased| erased.values.push(self.raw()));
    }

    /// Erases this value if it is an unused instruction with no effect, then does the same for
    /// its operands. Calls and loads are left alone.
    pub(crate) fn erase_if_dead(self) {
        let mut pending = vec![self];
        while let Some(value) = pending.pop() {
            let is_dead = |it: Instruction<'_>| it.is_pure() && !it.is_used() && !it.is_erased();
            if value.as_instruction().is_some_and(is_dead) {
                pending.extend(value.operands());
                value.detach();
            }
        }
    }
}

impl<'ir> Instruction<'ir> {
    /// Its users must be gone by the end of the edit, so dead cycles can be erased in any order.
    pub fn erase(self) {
        if !self.is_erased() {
            self.detach();
        }
    }

    /// Erases this, and gives its users poison.
    pub(crate) fn discard(self) {
        if self.is_used() {
            self.replace_uses_with(self.ty().poison());
        }
        self.erase();
    }

    /// As [`Instruction::discard`], and erases the operands that this leaves dead.
    pub(crate) fn discard_with_operands(self) {
        let operands: Vec<_> = self.operands().collect();
        self.discard();
        operands.into_iter().for_each(Value::erase_if_dead);
    }

    /// `new` may be the instruction itself, which only unreachable code can make it.
    #[track_caller]
    pub fn replace_uses_with(self, new: Value<'ir>) {
        assert!(self.ty() == new.ty(), "cannot replace {self:?} with {new}");
        let new = if self.value() == new {
            new.ty().poison()
        } else {
            new
        };
        unsafe { LLVMReplaceAllUsesWith(self.raw(), new.raw()) }
    }

    /// Gives the users `new`, which must have the same type, and erases this.
    #[track_caller]
    pub fn replace_and_erase(self, new: Value<'ir>) {
        self.replace_uses_with(new);
        self.erase();
    }

    /// As [`Instruction::replace_and_erase`], and an unnamed instruction takes over the name.
    #[track_caller]
    pub(crate) fn replace_keeping_name(self, new: Value<'ir>) {
        if new.as_instruction().is_some() && new.name().is_empty() {
            new.take_name(self.value());
        }
        self.replace_and_erase(new);
    }

    /// Whether this must stay even if its result is not used.
    pub(crate) fn has_effect(self) -> bool {
        !self.is_erased() && unsafe { lowerdeck_has_effect(self.raw()) }
    }

    /// Whether this only computes its result. Calls and loads do not count.
    pub(crate) fn is_pure(self) -> bool {
        use Opcode::*;
        let opcode = self.opcode();
        opcode.is_binary()
            || self.is_a(LLVMIsACastInst)
            || matches!(
                opcode,
                Alloca | Gep | FNeg | ICmp | FCmp | Phi | Select | Freeze
            )
            || matches!(opcode, ExtractElement | InsertElement | ShuffleVector)
            || matches!(opcode, ExtractValue | InsertValue)
    }
}

impl<'ir> Global<'ir> {
    /// Its users must be gone by the end of the edit.
    pub(crate) fn erase(self) {
        if !self.is_erased() {
            self.detach();
        }
    }

    pub(crate) fn erase_if_unused(self) {
        if !self.is_used() {
            self.erase();
        }
    }

    /// Erases this global. Its uses move to `new` only when the edit ends, because LLVM frees the
    /// constants that it rebuilds around `new`.
    pub(crate) fn replace_and_erase(self, new: Value<'ir>) {
        // Any other constant could itself be rebuilt before then.
        assert!(new.is_undefined() || new.is_a(LLVMIsAGlobalValue));
        assert!(self.value() != new && self.ty() == new.ty());
        record(|erased| erased.replaced.push((self.raw(), new.raw())));
        self.erase();
    }

    /// The instructions and globals that use this, directly or through other constants.
    pub(crate) fn live_users(self) -> impl Iterator<Item = Value<'ir>> {
        let mut pending = self.users();
        std::iter::from_fn(move || {
            loop {
                let user = pending.pop()?;
                if !user.is_constant() || user.is_a(LLVMIsAGlobalValue) {
                    return Some(user);
                }
                pending.extend(user.lazy_users());
            }
        })
    }

    /// Whether it has no [`Global::live_users`]. A constant that nothing uses does not count.
    pub(crate) fn is_dead(self) -> bool {
        self.live_users().next().is_none()
    }

    fn has_no_module(self) -> bool {
        unsafe { LLVMGetGlobalParent(self.raw()) }.is_null()
    }
}
