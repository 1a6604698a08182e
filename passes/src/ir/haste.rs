//! Short cuts for a process that has one thread and one large module, and is about to end.

use std::cell::Cell;

use inkwell::module::Module;
use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};

thread_local! {
    static LEAKS: Cell<bool> = const { Cell::new(false) };
}

/// Prepares the heap for a module that takes `text_size` bytes as text, by asking for huge pages.
///
/// Walking a large module misses the TLB at almost every instruction. This holds for the whole
/// process, whose heap then never shrinks. It does nothing except with glibc.
#[cfg_attr(not(target_env = "gnu"), expect(unused_variables))]
pub fn reserve_heap(text_size: usize) {
    // A block that is taken from the heap and given back leaves its pages there, with their advice.
    #[cfg(target_env = "gnu")]
    unsafe {
        const HUGE_PAGE: usize = 1 << 21;
        // A lowered module takes about this multiple of its input.
        let size = text_size.saturating_mul(24);
        libc::mallopt(libc::M_MXFAST, 0);
        libc::mallopt(libc::M_MMAP_MAX, 0);
        libc::mallopt(libc::M_TRIM_THRESHOLD, -1);
        let block = libc::memalign(HUGE_PAGE, size);
        if !block.is_null() {
            libc::madvise(block, size, libc::MADV_HUGEPAGE);
            // Another core clears the pages while this one parses. That changes no byte of the
            // heap and takes no lock of ours, so it may go on through the free and the fork.
            let start = block as usize;
            let populate = move || libc::madvise(start as *mut _, size, libc::MADV_POPULATE_WRITE);
            _ = std::thread::Builder::new().spawn(populate);
        }
        libc::free(block);
    }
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
