//! Sets up LLVM, then builds, tests and measures the workspace.

fn main() {}
