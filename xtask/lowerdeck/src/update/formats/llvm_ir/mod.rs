//! Reads LLVM IR as text: a tool's output, and the `define` lines of a test.

pub(crate) mod captures;
pub(crate) mod compare;
pub(crate) mod function;
pub(crate) mod globals;
pub(crate) mod module;
pub(crate) mod scan;
pub(crate) mod syntax;
pub(crate) mod tbaa;
