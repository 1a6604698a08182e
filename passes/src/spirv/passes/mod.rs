//! A module for each pass, named as in `-passes=` without `spirv-`.

pub(crate) mod canonicalize;
pub(crate) mod cbuffer_access;
pub(crate) mod forward_handle_accesses;
pub(crate) mod inline;
pub(crate) mod intrinsic_expansion;
pub(crate) mod legalize;
pub(crate) mod legalize_pointer_cast;
pub(crate) mod legalize_resources;
pub(crate) mod pack_buffers;
pub(crate) mod scalarize;
pub(crate) mod structurize;
pub(crate) mod verify;
