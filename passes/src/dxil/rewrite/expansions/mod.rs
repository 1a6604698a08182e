//! Formulas for the intrinsics that have no op.

mod bits;
mod class;
mod float;
mod integer;
mod power;
mod rounding;
mod site;
pub(crate) mod table;
mod vector;
mod wide;

use crate::dxil::model::ops::is_overload_of;
use crate::ir::{Call, Function};
pub(crate) use site::{CannotExpand, Site};
use table::EXPANSIONS;
pub(crate) use table::{Expansion, Formula};

/// Whether a function of this name is an intrinsic that has an expansion.
pub(crate) fn has_expansion(name: &str) -> bool {
    EXPANSIONS
        .iter()
        .any(|row| is_overload_of(name, row.intrinsic))
}

/// Refuses a call that the verifier accepts, but whose types make no sense for its intrinsic.
pub(crate) fn check_signature(call: Call<'_>) -> Result<(), CannotExpand> {
    let expansion = call.callee().and_then(expansion_for);
    expansion.map_or(Ok(()), |it| it.check_signature(call))
}

pub(crate) fn expansion_for(function: Function<'_>) -> Option<&'static Expansion> {
    let mut rows = EXPANSIONS.iter();
    match function.intrinsic_name() {
        Some(name) => rows.find(|row| row.intrinsic == name),
        None => {
            let name = function.name();
            rows.find(|row| row.is_retired && is_overload_of(&name, row.intrinsic))
        }
    }
}
