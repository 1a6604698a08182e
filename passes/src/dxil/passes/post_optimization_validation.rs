//! `dxil-post-optimization-validation`: the rules that only the resources still in use must keep.
//!
//! HLSL lets two resources share a register as long as the shader uses only one of them, so these
//! rules wait until dead code is gone. `A[4]` at `u0` and `B` at `u2` overlap if both are left.

use crate::dxil::model::resources::{Binding, Class, Kind, Resources};
use crate::ir::Module;
use crate::pipeline::diagnostic::{Problem, Report};

/// If every range overlaps every other, a few examples for each say enough.
const MOST_OVERLAPS_EACH: usize = 8;

#[derive(Debug, thiserror::Error)]
enum Conflict {
    #[error(
        "resource {} at register {} overlaps with resource {} at register {} in space {space}",
        first.0, first.1, second.0, second.1
    )]
    Overlap {
        first: (String, u32),
        second: (String, u32),
        space: u32,
    },
    #[error("RWStructuredBuffers may increment or decrement their counters, but not both.")]
    BothDirections,
    #[error("only a writable structured buffer has a counter")]
    NoCounter,
}

impl Problem for Conflict {}

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let resources = Resources::of(module, report);
    let bindings = resources.bindings();
    for (index, binding) in bindings.iter().enumerate() {
        check_counter(binding, report);
        let overlapping = bindings[index + 1..].iter().take_while(|next| {
            (next.ty.class, next.space) == (binding.ty.class, binding.space)
                && next.lower <= binding.upper()
        });
        for next in overlapping.take(MOST_OVERLAPS_EACH) {
            report.error(Conflict::Overlap {
                first: (binding.name.clone(), binding.lower),
                second: (next.name.clone(), next.lower),
                space: binding.space,
            });
        }
    }
}

fn check_counter(binding: &Binding<'_>, report: &mut Report) {
    let updates = [binding.incremented, binding.decremented];
    let can_count = (binding.ty.class, binding.ty.kind) == (Class::Uav, Kind::StructuredBuffer);
    for update in updates.into_iter().flatten() {
        if !can_count {
            report.error_at(*update, Conflict::NoCounter);
        } else if !updates.contains(&None) {
            report.error_at(*update, Conflict::BothDirections);
        }
    }
}
