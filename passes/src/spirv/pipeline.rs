//! The passes of `spirv`, in order.

use super::model::is_long_vector;
use crate::ir::Module;
use crate::pipeline::pass::Member;

pub(crate) const PASSES: &[Member] = &[
    Member::always("spirv-inline"),
    Member::always("spirv-canonicalize"),
    Member::always("spirv-promote-locals"),
    Member::always("spirv-dce"),
    // It makes phis of handles and of pointers, which the next passes remove.
    Member::always("spirv-structurize"),
    Member::always("spirv-forward-handle-accesses"),
    Member::always("spirv-legalize-resources"),
    Member::when("lower-matrix-intrinsics<minimal>", has_matrix_intrinsics),
    Member::when("scalarizer", has_long_vectors),
    Member::always("spirv-intrinsic-expansion"),
    // While the members of cbuffers are still objects of their own, an index has few to choose from.
    Member::always("spirv-legalize-pointer-cast<hlsl>"),
    Member::always("spirv-cbuffer-access"),
    Member::always("spirv-pack-buffers"),
    Member::always("spirv-legalize"),
    Member::always("spirv-verify"),
];

fn has_long_vectors(module: &Module<'_>) -> bool {
    let mut values = module
        .instructions()
        .flat_map(|it| it.operands().chain([it.value()]));
    values.any(|value| is_long_vector(value.ty()))
}

fn has_matrix_intrinsics(module: &Module<'_>) -> bool {
    let mut names = module
        .functions()
        .into_iter()
        .filter_map(|it| it.intrinsic_name());
    names.any(|name| name.starts_with("llvm.matrix."))
}
