//! From a front end's IR to final DXIL. `docs/dxil.md` says what holds after each pass.

pub(crate) mod access;
mod aggregates;
mod call_graph;
mod calls;
#[cfg(test)]
mod catalogue;
pub(crate) mod cbuffer;
pub(crate) mod data_scalarization;
pub(crate) mod expand;
mod flags;
pub(crate) mod flatten;
pub(crate) mod handles;
pub(crate) mod implicit_binding;
pub(crate) mod inline;
pub(crate) mod legalize;
pub(crate) mod linkage;
pub(crate) mod lower;
pub(crate) mod mem_intrinsics;
pub(crate) mod metadata;
mod objects;
pub(crate) mod ops;
pub(crate) mod pipeline;
mod pointers;
pub(crate) mod prepare;
pub(crate) mod promote;
pub(crate) mod resources;
pub(crate) mod scalarize;
pub(crate) mod target;
mod types;
pub(crate) mod validation;
pub(crate) mod verify;
