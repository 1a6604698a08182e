//! Short cuts for a process that has one thread and one large module, and is about to end.

use std::cell::Cell;

use inkwell::module::Module;
use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};

thread_local! {
    static LEAKS: Cell<bool> = const { Cell::new(false) };
}

/// Runs `passes` without freeing the instructions that they erase. Those are cold by then, and
/// their holes would scatter the next pass's instructions over the heap.
pub(crate) fn leaking<R>(passes: impl FnOnce() -> R) -> R {
    LEAKS.set(true);
    let result = passes();
    LEAKS.set(false);
    result
}

pub(super) fn leaks() -> bool {
    LEAKS.get()
}

/// Runs `read` while a child process verifies `module`, and says whether the child found it valid.
///
/// A thread would not do: LLVM's verifier and printer both fill caches in the context.
pub(crate) fn verify_beside<R>(module: &Module<'_>, read: impl FnOnce() -> R) -> (R, bool) {
    // The child only reads its copy of the module, and leaves without running any handler.
    let child = unsafe { libc::fork() };
    if child == 0 {
        let quietly = LLVMVerifierFailureAction::LLVMReturnStatusAction;
        unsafe {
            libc::_exit(LLVMVerifyModule(
                module.as_mut_ptr(),
                quietly,
                std::ptr::null_mut(),
            ))
        }
    }
    let (result, mut status) = (read(), 1);
    let ended = child > 0 && unsafe { libc::waitpid(child, &mut status, 0) } == child;
    (result, ended && status == 0)
}
