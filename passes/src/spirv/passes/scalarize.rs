//! `spirv-scalarize`: splits vectors into their lanes, if the module has one that SPIR-V lacks.
//!
//! A `float4x4` is a `<16 x float>`, so an `fadd` of two becomes sixteen. Other modules keep their vectors.

use crate::ir::{Module, Session};
use crate::pipeline::diagnostic::Report;
use crate::spirv::model::is_long_vector;

pub(crate) fn run(session: &mut Session<'_, '_>, _: &mut Report) {
    if session.edit(has_matrix_intrinsics) {
        session.require("lower-matrix-intrinsics<minimal>");
    }
    if session.edit(has_long_vectors) {
        session.require("scalarizer");
    }
}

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
