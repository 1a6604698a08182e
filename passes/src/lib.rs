//! LLVM's DXIL lowering and SPIR-V legalisation, on a stock LLVM 22.
//!
//! A [`Pipeline`] is a list of pass names, ours and LLVM's. It runs on an [`inkwell`] module that
//! you built, or that [`read_module`] read.
//!
//! ```
//! use lowerdeck_passes::{Pipeline, inkwell::context::Context, read_module};
//!
//! let text = "
//!     define i32 @twice(i32 %x) {
//!       %r = mul i32 %x, 2
//!       ret i32 %r
//!     }";
//! let context = Context::create();
//! let module = read_module(&context, text.as_bytes(), "twice.ll", None)?;
//! Pipeline::parse("instcombine")?.run(&module)?;
//! assert!(module.to_string().contains("shl i32 %x, 1"));
//! # Ok::<(), lowerdeck_passes::Error>(())
//! ```
//!
//! To add a pass of your own, write it with [`ir`], give it to a [`Registry`], and hand that to
//! [`driver::main`] or [`Pipeline::parse_with`].

mod builtin;
pub mod driver;
mod dxil;
mod emit;
mod error;
pub mod ir;
mod memory;
mod pipeline;
mod read;
mod spirv;
mod transform;

pub use builtin::PASSES;
pub use emit::{Format, compile_dxil};
pub use error::Error;
pub use inkwell;
pub use ir::{on_fatal_error, print_module};
pub use pipeline::diagnostic::{Diagnostic, DiagnosticKind, Problem, Report};
pub use pipeline::pass::{Pass, Registry};
pub use pipeline::{Observer, Pipeline, verify_after};
pub use read::read_module;

/// The resources of a DXIL module, for passes that run between `dxil-resource-implicit-binding`
/// and `dxil-op-lower`.
pub mod resources {
    pub use crate::dxil::model::resources::{Binding, Class, Kind, ResourceType, Resources};
}
