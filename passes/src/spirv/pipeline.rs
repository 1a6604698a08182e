//! The passes of `spirv`, in order.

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
    Member::always("spirv-scalarize"),
    Member::always("spirv-intrinsic-expansion"),
    // While the members of cbuffers are still objects of their own, an index has few to choose from.
    Member::always("spirv-legalize-pointer-cast<hlsl>"),
    Member::always("spirv-cbuffer-access"),
    Member::always("spirv-pack-buffers"),
    Member::always("spirv-legalize"),
    Member::always("spirv-verify"),
];
