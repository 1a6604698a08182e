//! `shader-opt`: runs our passes and LLVM's on a module, with `opt`'s flags.

use std::process::ExitCode;

use lowerdeck_passes::{Registry, driver};

/// LLVM allocates each value by itself, so this replaces `malloc` too. A program that uses the
/// library keeps its own allocator.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    driver::main(&Registry::default())
}
