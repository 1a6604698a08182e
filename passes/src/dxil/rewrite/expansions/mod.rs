//! Formulas for the intrinsics that have no op.

mod bits;
mod class;
mod matrix;
mod rounding;
mod table;
mod vector;
mod wide;

use crate::dxil::model::ops::is_overload_of;
use crate::dxil::model::target::Target;
use crate::ir::{Call, Function, Module};
use crate::transform::expansions::{COMMON, CannotExpand, Expansion};

pub(crate) fn expansions() -> impl Iterator<Item = &'static Expansion> {
    table::EXPANSIONS.iter().chain(COMMON)
}

/// Whether the shader model is known to be 6.`minor` or later.
fn at_least(module: &Module<'_>, minor: u32) -> bool {
    Target::of(module).is_ok_and(|target| target.at_least(minor))
}

/// Whether a function of this name is an intrinsic that has an expansion.
pub(crate) fn has_expansion(name: &str) -> bool {
    expansions().any(|row| is_overload_of(name, row.intrinsic))
}

/// Refuses a call that the verifier accepts, but whose types make no sense for its intrinsic.
pub(crate) fn check_signature(call: Call<'_>) -> Result<(), CannotExpand> {
    let expansion = call.callee().and_then(expansion_for);
    expansion.map_or(Ok(()), |it| it.check_signature(call))
}

pub(crate) fn expansion_for(function: Function<'_>) -> Option<&'static Expansion> {
    let mut rows = expansions();
    match function.intrinsic_name() {
        Some(name) => rows.find(|row| row.intrinsic == name),
        None => {
            let name = function.name();
            rows.find(|row| row.is_declared && is_overload_of(&name, row.intrinsic))
        }
    }
}
