//! Safe, `Copy` handles to LLVM's IR. This module holds all of the crate's `unsafe`.
//!
//! inkwell's value and type enums panic on `target(...)` types, which every resource handle has,
//! so passes work through these handles instead.
//!
//! # Why the `unsafe` blocks are sound
//!
//! The same four reasons cover nearly every call into LLVM, so they stand here once.
//!
//! 1. *A handle points to a live object.* Handles exist only inside one edit of the module, whose
//!    lifetime `'ir` they carry, and edits cannot nest. Nothing is freed during an edit: erasing
//!    only detaches an object, and whatever makes LLVM free one waits until the edit ends. So a
//!    pass may keep erased values in its work lists and maps, and ask [`Value::is_erased`].
//! 2. *The object is of the class that the call casts it to.* Each class has its own handle,
//!    made by a checked `as_*` conversion, and accessors for one opcode assert that opcode.
//! 3. *Indices are in range*, by assertion.
//! 4. *Operands have fitting types.* A packaged LLVM has no assertions, so the [`Builder`] and
//!    the setters have their own. The verifier checks for what no single instruction shows, such as
//!    dominance: on the input, on the result, and after each pass from another crate.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

mod atomic;
mod attribute;
mod block;
mod builder;
mod call;
mod constant;
mod deferred;
mod details;
mod erasure;
mod ffi;
mod function;
mod global;
mod instruction;
mod layout;
mod metadata;
mod module;
mod opcode;
mod session;
mod types;
mod value;
mod whole;

pub(crate) use atomic::RmwOperation;
pub(crate) use attribute::{Attribute, AttributeKinds, AttributePlace};
pub use block::Block;
pub use builder::Builder;
pub use call::Call;
pub(crate) use details::Ordering;
pub use function::Function;
pub(crate) use function::LiveFunction;
pub use global::Global;
pub(crate) use global::Linkage;
pub use instruction::Instruction;
pub(crate) use instruction::SourcePosition;
pub(crate) use layout::DataLayout;
pub(crate) use metadata::Metadata;
pub use module::Module;
pub use opcode::{FastMath, FloatPredicate, IntPredicate, Opcode};
pub(crate) use session::Session;
pub use types::{Type, TypeKind};
pub(crate) use value::Gep;
pub use value::Value;
pub(crate) use whole::{SyntaxError, discard_new_names, parse, write_module};
pub use whole::{on_fatal_error, print_module};

#[cfg(test)]
mod tests;
