//! `spirv-intrinsic-expansion`: writes out the intrinsics that `llc` lacks or gets wrong.
//!
//! Vulkan counts the bits of 32-bit integers only, so `ctpop.i64(x)` becomes the sum of `ctpop.i32`
//! on each half. Funnel shifts, saturation and the like have the formulas that DXIL uses.

use crate::ir::Module;
use crate::pipeline::diagnostic::Report;
use crate::spirv::expansions::expansion_for;
use crate::transform::intrinsic_calls::rewrite_calls;

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    rewrite_calls(module, report, expansion_for, |expansion, call| {
        expansion.expand(module, call)
    });
}
