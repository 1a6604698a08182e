//! Reads LLVM IR as text: a tool's output, and the `define` lines of a test.

pub(super) mod likeness;
pub(super) mod module;
pub(super) mod scan;
pub(super) mod syntax;
mod tbaa;
