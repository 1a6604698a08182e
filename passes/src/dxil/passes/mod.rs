//! A module for each pass, named as in `-passes=` without `dxil-`.

pub(crate) mod canonicalize;
#[cfg(test)]
mod catalogue;
pub(crate) mod cbuffer_access;
pub(crate) mod cse;
pub(crate) mod data_scalarization;
pub(crate) mod finalize_linkage;
pub(crate) mod finalize_metadata;
pub(crate) mod fix_irreducible;
pub(crate) mod flatten_arrays;
pub(crate) mod forward_handle_accesses;
pub(crate) mod inline;
pub(crate) mod intrinsic_expansion;
pub(crate) mod legalize;
pub(crate) mod legalize_operands;
pub(crate) mod mem_intrinsics;
pub(crate) mod op_lower;
pub(crate) mod post_optimization_validation;
pub(crate) mod prepare;
pub(crate) mod print_resources;
pub(crate) mod print_shader_flags;
pub(crate) mod remove_unused_globals;
pub(crate) mod resource_access;
pub(crate) mod resource_implicit_binding;
pub(crate) mod scalarizer;
pub(crate) mod translate_metadata;
pub(crate) mod upgrade_intrinsics;
pub(crate) mod verify;
