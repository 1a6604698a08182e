//! One model of memory, for every target.
//!
//! To LLVM an object is only bytes, and any pointer into it may be used to load or store any type.
//! Shader targets have no bytes: they index an object by its own type, and access the scalar that
//! they find there. This module translates from the first view to the second.
//!
//! ```llvm
//! @halves = global [4 x i16] zeroinitializer
//! %word = load i32, ptr getelementptr (i8, ptr @halves, i32 4)
//! ```
//!
//! The pointer is resolved to the object `@halves` and the offset 4. Bytes 4 to 7 fall on the
//! *cells* `@halves[2]` and `@halves[3]`. The target loads those, and `%word` is rebuilt from the
//! two *pieces* with `zext`, `shl` and `or`.
//!
//! | To | Use |
//! | --- | --- |
//! | Take a pointer apart into a base and an [`Offset`] | [`Resolver`] |
//! | List a type's scalars, or those in a range of bytes | [`scalars`] |
//! | Load or store any type at any [`Place`], one scalar of the object at a time | [`Access`] |
//! | Get rid of phis, selects and comparisons of pointers | [`remove_pointer_merges`], [`Comparer`] |
//! | Turn `memcpy`, `memmove` and `memset` into loads and stores | [`Transfer`] |
//!
//! Memory is little-endian. One thing is assumed beyond LLVM's rules: a variable that a typed GEP
//! uses to index an array does not lead from there into padding or into another field of a
//! struct. It may run on into the next row. [`Place::confined`] assumes more, on request.
//!
//! Whatever has to branch splits the block *above* the instruction that it is given. So that
//! instruction stays a valid place to build at, and rewriting from top to bottom costs linear time.

mod access;
mod address;
mod compare;
mod error;
mod layout;
mod memcpy;
mod pointer_phis;
#[cfg(test)]
mod tests;

pub(crate) use access::cells::Cell;
pub(crate) use access::pieces::{Pieces, from_bits, path_offset, to_bits};
pub(crate) use access::{Access, BuildUpdate, Update};
pub(crate) use address::known_bits::upper_bound;
pub(crate) use address::layout_of::Coverage;
pub(crate) use address::offset::Offset;
pub(crate) use address::{Address, Place, Resolver};
pub(crate) use compare::{Comparer, Position};
pub(crate) use error::MemoryError;
pub(crate) use layout::{
    Part, few_scalars, has_padding, is_padding, member, scalars, uniform_scalar,
};
pub(crate) use memcpy::Transfer;
pub(crate) use pointer_phis::rematerialize::erase_unused_getpointer;
pub(crate) use pointer_phis::remove_pointer_merges;
