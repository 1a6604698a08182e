//! The table of our passes.

use crate::dxil::{self, passes};
use crate::pipeline::pass::{Action, Pass};

/// Every pass of this crate. A name that is not here goes to LLVM.
pub const PASSES: &[Pass] = &[
    Pass {
        name: "dxil",
        summary: "The whole way from a front end's IR to final DXIL",
        action: Action::Sequence(dxil::pipeline::PASSES),
    },
    Pass {
        name: "dxil-inline",
        summary: "Inline every call, and refuse recursion and indirect calls",
        action: Action::Rewrite(passes::inline::run),
    },
    Pass {
        name: "dxil-finalize-linkage",
        summary: "Make internal what is neither an entry point nor exported",
        action: Action::Rewrite(passes::finalize_linkage::run),
    },
    Pass {
        name: "dxil-promote-locals",
        summary: "Turn local variables into values, so that bindings are constants",
        action: Action::Drive(passes::promote_locals::run),
    },
    Pass {
        name: "dxil-resource-implicit-binding",
        summary: "Give each resource without a register the first free one",
        action: Action::Rewrite(passes::resource_implicit_binding::run),
    },
    Pass {
        name: "dxil-cbuffer-access",
        summary: "Turn the globals for cbuffer members into pointers into resources",
        action: Action::Rewrite(passes::cbuffer_access::run),
    },
    Pass {
        name: "dxil-forward-handle-accesses",
        summary: "Take handles out of memory, phis and selects",
        action: Action::Rewrite(passes::forward_handle_accesses::run),
    },
    Pass {
        name: "dxil-mem-intrinsics",
        summary: "Turn memcpy, memmove and memset into loads and stores",
        action: Action::Rewrite(passes::mem_intrinsics::run),
    },
    Pass {
        name: "dxil-resource-access",
        summary: "Turn loads and stores in resources into resource intrinsics",
        action: Action::Rewrite(passes::resource_access::run),
    },
    Pass {
        name: "dxil-intrinsic-expansion",
        summary: "Write intrinsics that have no DXIL op in terms of those that have one",
        action: Action::Rewrite(passes::intrinsic_expansion::run),
    },
    Pass {
        name: "dxil-data-scalarization",
        summary: "Give variables arrays in place of vectors",
        action: Action::Rewrite(passes::data_scalarization::run),
    },
    Pass {
        name: "scalarizer",
        summary: "LLVM's, which here also splits llvm.dx.* calls and bitcasts of vectors",
        action: Action::Extend(passes::scalarizer::run),
    },
    Pass {
        name: "dxil-flatten-arrays",
        summary: "Give arrays one dimension, and each access one typed GEP",
        action: Action::Rewrite(passes::flatten_arrays::run),
    },
    Pass {
        name: "dxil-legalize",
        summary: "Rewrite the instructions and integer widths that DXIL lacks",
        action: Action::Rewrite(passes::legalize::run),
    },
    Pass {
        name: "dxil-translate-metadata",
        summary: "Write DXIL's metadata and shader flags, and remove other metadata",
        action: Action::Rewrite(passes::translate_metadata::run),
    },
    Pass {
        name: "dxil-post-optimization-validation",
        summary: "Refuse overlapping bindings and misused counters",
        action: Action::Rewrite(passes::post_optimization_validation::run),
    },
    Pass {
        name: "dxil-op-lower",
        summary: "Turn intrinsics into DXIL ops",
        action: Action::Rewrite(passes::op_lower::run),
    },
    Pass {
        name: "dxil-prepare",
        summary: "Remove the attributes that LLVM 3.7 lacks, and mark pointer casts",
        action: Action::Rewrite(passes::prepare::run),
    },
    Pass {
        name: "dxil-verify",
        summary: "Refuse a module that is not legal DXIL",
        action: Action::Rewrite(passes::verify::run),
    },
    Pass {
        name: "print<dxil-resources>",
        summary: "Print the table of resource bindings",
        action: Action::Rewrite(passes::print_resources::print),
    },
    Pass {
        name: "dxil-pretty-printer",
        summary: "LLVM's name for that table",
        action: Action::Rewrite(passes::print_resources::print),
    },
    Pass {
        name: "spirv-legalize-pointer-cast",
        summary: "Access each object by its own type, as logical SPIR-V demands",
        action: Action::Drive(crate::spirv::passes::legalize_pointer_cast::run),
    },
];
