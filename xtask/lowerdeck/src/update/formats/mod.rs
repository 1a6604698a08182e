//! The formats of generated checks.

pub(crate) mod lines;
pub(crate) mod llvm_ir;
