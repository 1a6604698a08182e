//! The table of our passes.

use crate::dxil::passes::*;
use crate::pipeline::pass::Action::{self, Drive, Extend, Rewrite, Sequence, Verify};
use crate::spirv::passes as spv;
use crate::transform::{dce, promote_locals};
use crate::{Error, Pass, Pipeline, Registry, dxil, spirv};

/// Every pass of this crate. A name that is not here goes to LLVM.
#[rustfmt::skip]
pub const PASSES: &[Pass] = &[
    pass("dxil", Sequence(dxil::pipeline::PASSES),
        "The whole way from a front end's IR to final DXIL"),
    pass("dxil-upgrade-intrinsics", Rewrite(upgrade_intrinsics::run),
        "Restate newer front ends' intrinsics, and remove convergence tokens"),
    pass("dxil-inline", Rewrite(inline::run),
        "Inline every call, and refuse recursion and indirect calls"),
    pass("dxil-finalize-linkage", Rewrite(finalize_linkage::run),
        "Make internal what is neither an entry point nor exported"),
    pass("dxil-canonicalize", Rewrite(canonicalize::run),
        "Remove hints for the optimiser, and traps"),
    pass("dxil-promote-locals", Drive(promote_locals::run),
        "Turn local variables into values, so that bindings are constants"),
    pass("dxil-resource-implicit-binding", Rewrite(resource_implicit_binding::run),
        "Give each resource without a register the first free one"),
    pass("dxil-cbuffer-access", Rewrite(cbuffer_access::run),
        "Turn the globals for cbuffer members into pointers into resources"),
    pass("dxil-forward-handle-accesses", Rewrite(forward_handle_accesses::run),
        "Take handles out of memory, phis and selects"),
    pass("dxil-dce", Drive(dce::run),
        "Remove dead code, and so the resources that nothing accesses"),
    pass("dxil-fix-irreducible", Drive(fix_irreducible::run),
        "Give each loop one entry"),
    pass("dxil-mem-intrinsics", Rewrite(mem_intrinsics::run),
        "Turn memcpy, memmove and memset into loads and stores"),
    pass("dxil-resource-access", Rewrite(resource_access::run),
        "Turn loads and stores in resources into resource intrinsics"),
    pass("dxil-resource-access<strict>", Rewrite(resource_access::run_strict),
        "The same, within each element and in the types that the target has"),
    pass("dxil-intrinsic-expansion", Rewrite(intrinsic_expansion::run),
        "Write intrinsics that have no DXIL op in terms of those that have one"),
    pass("dxil-data-scalarization", Rewrite(data_scalarization::run),
        "Give variables arrays in place of vectors"),
    pass("scalarizer", Extend(scalarizer::run, scalarizer::lanewise),
        "LLVM's, which here also splits llvm.dx.* calls and bitcasts of vectors"),
    pass("dxil-cse", Drive(cse::run),
        "Compute and load each value once"),
    pass("dxil-flatten-arrays", Rewrite(flatten_arrays::run),
        "Give arrays one dimension, and each access one typed GEP"),
    pass("dxil-legalize", Rewrite(legalize::run),
        "Rewrite the instructions and integer widths that DXIL lacks"),
    pass("dxil-legalize-operands", Rewrite(legalize_operands::run),
        "Remove the undefined and constant operands that the validator refuses"),
    pass("dxil-translate-metadata", Rewrite(translate_metadata::run),
        "Write DXIL's metadata and shader flags, and remove other metadata"),
    pass("dxil-post-optimization-validation", Rewrite(post_optimization_validation::run),
        "Refuse overlapping bindings and misused counters"),
    pass("dxil-op-lower", Rewrite(op_lower::run),
        "Turn intrinsics into DXIL ops"),
    pass("dxil-op-lower<strict>", Rewrite(op_lower::run_strict),
        "The same, following non-uniform indices through local variables"),
    pass("dxil-remove-unused-globals", Rewrite(remove_unused_globals::run),
        "Remove the variables and constructors that lowering has left unused"),
    pass("dxil-prepare", Rewrite(prepare::run),
        "Remove the attributes that LLVM 3.7 lacks, and mark pointer casts"),
    pass("dxil-finalize-metadata", Rewrite(finalize_metadata::run),
        "Make the shader flags those of the final code, and add missing versions"),
    pass("dxil-verify", Verify(verify::run),
        "Refuse a module that is not legal DXIL"),
    pass("print<dxil-resources>", Rewrite(print_resources::print),
        "Print the table of resource bindings"),
    pass("dxil-pretty-printer", Rewrite(print_resources::print),
        "LLVM's name for that table"),
    pass("print-dx-shader-flags", Rewrite(print_shader_flags::print),
        "Print the shader flags of the module and of each function"),
    pass("spirv", Sequence(spirv::pipeline::PASSES),
        "The whole way from Clang's IR to a module that llc compiles for Vulkan"),
    pass("spirv-inline", Rewrite(spv::inline::run),
        "Inline every call, and keep only the entry points"),
    pass("spirv-canonicalize", Rewrite(spv::canonicalize::run),
        "Remove hints, traps and the zeros that Clang gives groupshared variables"),
    pass("spirv-promote-locals", Drive(promote_locals::run),
        "Turn local variables into values, so that bindings are constants"),
    pass("spirv-dce", Drive(dce::run),
        "Remove dead code, and so the resources that nothing accesses"),
    pass("spirv-structurize", Drive(spv::structurize::run),
        "Make paths that cross nest"),
    pass("spirv-forward-handle-accesses", Rewrite(spv::forward_handle_accesses::run),
        "Take handles out of memory, phis and selects"),
    pass("spirv-legalize-resources", Rewrite(spv::legalize_resources::run),
        "Give unbounded arrays a size, and texels of 64-bit lanes a format"),
    pass("spirv-scalarize", Drive(spv::scalarize::run),
        "Split vectors into lanes, if any has more than four"),
    pass("spirv-intrinsic-expansion", Rewrite(spv::intrinsic_expansion::run),
        "Write out the intrinsics that llc lacks or gets wrong"),
    pass("spirv-legalize-pointer-cast", Drive(spv::legalize_pointer_cast::run),
        "Access each object by its own type, as logical SPIR-V demands"),
    pass("spirv-legalize-pointer-cast<hlsl>", Drive(spv::legalize_pointer_cast::run_for_hlsl),
        "The same, given that each subscript stays in its array"),
    pass("spirv-cbuffer-access", Rewrite(spv::cbuffer_access::run),
        "Turn the globals for cbuffer members into pointers into resources"),
    pass("spirv-pack-buffers", Drive(spv::pack_buffers::run),
        "Put 3-vectors and padded arrays where HLSL does"),
    pass("spirv-legalize", Rewrite(spv::legalize::run),
        "Rewrite the instructions that Vulkan lacks"),
    pass("spirv-verify", Verify(spv::verify::run),
        "Refuse what llc is known to crash on or to miscompile"),
];

const fn pass(name: &'static str, action: Action, summary: &'static str) -> Pass {
    Pass {
        name,
        summary,
        action,
    }
}

/// The registry of [`PASSES`].
impl Default for Registry {
    fn default() -> Self {
        Self {
            passes: PASSES.to_vec(),
            sequences: Default::default(),
        }
    }
}

impl Pipeline {
    /// Reads a list in the syntax of `opt -passes=`. LLVM checks its own names only when they run.
    pub fn parse(list: &str) -> Result<Self, Error> {
        Self::parse_with(&Registry::default(), list)
    }
}
