//! The passes of `dxil`, in order.
//!
//! Each call into LLVM's pass builder costs as much as several of our passes, so LLVM's passes run
//! only if the module has something for them.

use crate::ir::Opcode::{ExtractElement, ExtractValue, Store};
use crate::ir::{Module, Type};
use crate::pipeline::pass::Member;

pub(crate) const PASSES: &[Member] = &[
    Member::always("dxil-upgrade-intrinsics"),
    Member::always("dxil-inline"),
    Member::always("dxil-finalize-linkage"),
    Member::always("dxil-canonicalize"),
    Member::always("dxil-promote-locals"),
    Member::always("dxil-cbuffer-access"),
    // A pointer into a resource can be traced through phis only once its handle is known.
    Member::always("dxil-forward-handle-accesses"),
    Member::always("dxil-dce"),
    Member::always("dxil-resource-implicit-binding"),
    Member::always("dxil-fix-irreducible"),
    Member::always("dxil-mem-intrinsics"),
    Member::always("dxil-resource-access<strict>"),
    Member::always("dxil-intrinsic-expansion"),
    Member::always("dxil-data-scalarization"),
    Member::when("required(scalarizer<load-store>)", has_vectors),
    // Not later, since it turns typed GEPs into GEPs over bytes.
    Member::always("dxil-cse"),
    Member::always("dxil-flatten-arrays"),
    Member::when("required(dse)", has_stores),
    Member::always("dxil-legalize"),
    Member::always("dxil-legalize-operands"),
    Member::always("dxil-translate-metadata"),
    Member::always("dxil-post-optimization-validation"),
    Member::always("dxil-op-lower<strict>"),
    Member::always("dxil-remove-unused-globals"),
    Member::always("dxil-prepare"),
    Member::always("dxil-finalize-metadata"),
    Member::always("dxil-verify"),
];

/// Whether vectors do more than pass between intrinsics of resources, lane by lane.
fn has_vectors(module: &Module<'_>) -> bool {
    module.walk().any(|instruction| {
        let accesses_resource = |name: &str| name.starts_with("llvm.dx.resource.");
        instruction.types().any(Type::is_vector)
            && !matches!(instruction.opcode(), ExtractValue | ExtractElement)
            && !instruction
                .called_intrinsic()
                .is_some_and(accesses_resource)
    })
}

fn has_stores(module: &Module<'_>) -> bool {
    module.walk().any(|it| it.opcode() == Store)
}
