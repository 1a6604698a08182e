//! `dxil-post-optimization-validation`: the rules that only the resources still in use must keep.
//!
//! HLSL lets two resources share a register as long as the shader uses only one of them, so these
//! rules wait until dead code is gone. `A[4]` at `u0` and `B` at `u2` overlap if both are left.

use crate::dxil::model::resources::{Binding, Class, Kind, Resources};
use crate::ir::Module;
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};

#[derive(Debug, thiserror::Error)]
enum BadCounter {
    #[error("RWStructuredBuffers may increment or decrement their counters, but not both.")]
    BothDirections,
    #[error("only a writable structured buffer has a counter")]
    NoCounter,
}

impl Problem for BadCounter {
    const KIND: DiagnosticKind = DiagnosticKind::Resource;
}

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let resources = Resources::of(module, report);
    resources.report_overlaps(report);
    for binding in resources.bindings() {
        check_counter(binding, report);
    }
}

fn check_counter(binding: &Binding<'_>, report: &mut Report) {
    let updates = binding.counter_updates;
    let can_count = (binding.ty.class, binding.ty.kind) == (Class::Uav, Kind::StructuredBuffer);
    for update in updates.into_iter().flatten() {
        if !can_count {
            report.error_at(*update, BadCounter::NoCounter);
        } else if !updates.contains(&None) {
            report.error_at(*update, BadCounter::BothDirections);
        }
    }
}
