//! Checks for LLVM IR, in the format of `update_test_checks.py`.

mod block;
mod function;
mod generator;
mod globals;
mod likeness;
mod module;
mod scan;
pub(super) mod syntax;
mod tbaa;

pub(super) use generator::Generator;
pub(super) use globals::Placement;
pub(super) use module::Module;
