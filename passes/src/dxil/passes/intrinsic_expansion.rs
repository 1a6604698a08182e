//! `dxil-intrinsic-expansion`: writes intrinsics that have no op in terms of those that have one.
//!
//! An expansion builds a value and returns it, so one can call another. Only [`expand`] replaces
//! and erases. Where LLVM's formula is right, its instructions, order and names are kept.

use crate::dxil::model::target::Target;
use crate::dxil::rewrite::calls::{replace, replace_fields, rewrite_calls};
use crate::dxil::rewrite::expansions::site::Site;
pub(super) use crate::dxil::rewrite::expansions::site::{CannotExpand, MOST_LANES};
use crate::dxil::rewrite::expansions::table::{EXPANSIONS, Expansion, Formula};
use crate::ir::{Call, Function, Module};
use crate::pipeline::diagnostic::Report;

pub(crate) fn run<'ir>(module: &Module<'ir>, report: &mut Report) {
    // Most expansions suit any target, so a module may have none.
    let target = Target::of(module).ok();
    let mut refused = Vec::new();
    rewrite_calls(module, report, expansion_for, |expansion, call| {
        expand(&Site::new(module, target, call), expansion).inspect_err(|_| refused.push(call))
    });
    // Op lowering would refuse these calls a second time.
    for call in refused {
        if call.is_used() {
            call.replace_uses_with(call.ty().poison());
        }
        call.erase();
    }
    report.recovered = true;
}

/// Whether a function of this name is an intrinsic that has an expansion.
pub(super) fn knows(name: &str) -> bool {
    EXPANSIONS
        .iter()
        .any(|row| is_overload_of(name, row.intrinsic))
}

/// Refuses a call that the verifier accepts, but whose types make no sense for its intrinsic.
pub(super) fn check_signature(call: Call<'_>) -> Result<(), CannotExpand> {
    let expansion = call.callee().and_then(expansion_for);
    expansion.map_or(Ok(()), |it| it.check_signature(call))
}

fn is_overload_of(name: &str, intrinsic: &str) -> bool {
    name.strip_prefix(intrinsic)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn expansion_for(function: Function<'_>) -> Option<&'static Expansion> {
    let mut rows = EXPANSIONS.iter();
    match function.intrinsic_name() {
        Some(name) => rows.find(|row| row.intrinsic == name),
        None => {
            let name = function.name();
            rows.find(|row| row.is_retired && is_overload_of(&name, row.intrinsic))
        }
    }
}

fn expand(site: &Site<'_, '_>, expansion: &Expansion) -> Result<(), CannotExpand> {
    let (formula, (_, applies)) = (expansion.formula, expansion.condition);
    if !applies(site) {
        return Ok(());
    }
    expansion.check_signature(site.call)?;
    let (call, arg) = (site.call, |index| site.call.operand(index));
    // The others take handles or metadata, and check their own data.
    if !matches!(formula, Formula::Pair(_) | Formula::Effect(_)) {
        site.check_types()?;
    }
    match formula {
        Formula::Unary(build) => replace(call.instruction(), build(site, arg(0))),
        Formula::Binary(build) => replace(call.instruction(), build(site, arg(0), arg(1))),
        Formula::Ternary(build) => replace(call.instruction(), build(site, arg(0), arg(1), arg(2))),
        Formula::Checked(build) => replace(call.instruction(), build(site)?),
        Formula::Overflowing(build) => replace_fields(site, call, &build(site, arg(0), arg(1))),
        Formula::Pair(build) => replace_fields(site, call, &build(site)?),
        Formula::Effect(build) => build(site)?,
    }
    call.erase();
    Ok(())
}
