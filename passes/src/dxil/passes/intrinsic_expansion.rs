//! `dxil-intrinsic-expansion`: writes intrinsics that have no op in terms of those that have one.
//!
//! DXIL has `exp2` and no `exp`, so `@llvm.exp(%x)` becomes `@llvm.exp2(%x * 1.442695)`.
//!
//! An expansion builds a value and returns it, so one can call another. Only [`expand`] replaces
//! and erases. Where LLVM's formula is right, its instructions, order and names are kept.

use crate::dxil::model::target::Target;
use crate::dxil::rewrite::calls::{replace_fields, rewrite_calls};
use crate::dxil::rewrite::expansions::{CannotExpand, Expansion, Formula, Site, expansion_for};
use crate::ir::Module;
use crate::pipeline::diagnostic::Report;

pub(crate) fn run<'ir>(module: &Module<'ir>, report: &mut Report) {
    // Most expansions suit any target, so a module may have none.
    let target = Target::of(module).ok();
    let mut refused = Vec::new();
    rewrite_calls(module, report, expansion_for, |expansion, call| {
        expand(
            &Site::new(module, target, call, expansion.is_exact),
            expansion,
        )
        .inspect_err(|_| refused.push(call))
    });
    // Op lowering would refuse these calls a second time.
    refused.into_iter().for_each(|call| call.discard());
    report.recovered = true;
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
        Formula::Unary(build) => call.replace_and_erase(build(site, arg(0))),
        Formula::Binary(build) => call.replace_and_erase(build(site, arg(0), arg(1))),
        Formula::Ternary(build) => call.replace_and_erase(build(site, arg(0), arg(1), arg(2))),
        Formula::Checked(build) => call.replace_and_erase(build(site)?),
        Formula::Overflowing(build) => replace_fields(site, call, &build(site, arg(0), arg(1))),
        Formula::Pair(build) => replace_fields(site, call, &build(site)?),
        Formula::Effect(build) => build(site)?,
    }
    call.erase();
    Ok(())
}
