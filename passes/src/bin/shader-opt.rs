//! `shader-opt`: runs our passes and LLVM's on a module, with `opt`'s flags.

use std::process::ExitCode;

use lowerdeck_passes::{Registry, driver};

fn main() -> ExitCode {
    driver::main(&Registry::default())
}
