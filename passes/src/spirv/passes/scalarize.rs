//! `spirv-scalarize`: splits vectors into their lanes, if the module has one that SPIR-V lacks.
//!
//! A `float4x4` is a `<16 x float>`, so an `fadd` of two becomes sixteen. Other modules keep their vectors.

use crate::ir::Session;
use crate::pipeline::diagnostic::Report;
use crate::transform::is_long_vector;

pub(crate) fn run(session: &mut Session<'_, '_>, _: &mut Report) {
    let takes_matrices = |name: &str| name.starts_with("llvm.matrix.");
    if session.edit(|module| module.intrinsics(takes_matrices).next().is_some()) {
        session.require("lower-matrix-intrinsics<minimal>");
    }
    if session.edit(|module| module.walk().flat_map(|it| it.types()).any(is_long_vector)) {
        session.require("scalarizer");
    }
}
