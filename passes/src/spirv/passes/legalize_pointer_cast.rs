//! `spirv-legalize-pointer-cast`: accesses each object by its own type.
//!
//! `load i32, ptr @floats` of a `[4 x float]` becomes a GEP to element 0, a load of a `float`, and a
//! bitcast. [`crate::spirv::casts`] has the method.

use crate::ir::Session;
use crate::pipeline::diagnostic::Report;
use crate::spirv::casts::{self, Language};

pub(crate) fn run(session: &mut Session<'_, '_>, report: &mut Report) {
    casts::remove(session, Language::Llvm, report);
}

pub(crate) fn run_for_hlsl(session: &mut Session<'_, '_>, report: &mut Report) {
    casts::remove(session, Language::Hlsl, report);
}
