//! `dxil-intrinsic-expansion`: writes intrinsics that have no op in terms of those that have one.
//!
//! DXIL has `exp2` and no `exp`, so `@llvm.exp(%x)` becomes `@llvm.exp2(%x * 1.442695)`.
//!
//! Where LLVM's formula is right, its instructions, order and names are kept.

use crate::dxil::rewrite::expansions::expansion_for;
use crate::ir::Module;
use crate::pipeline::diagnostic::Report;
use crate::transform::intrinsic_calls::rewrite_calls;

pub(crate) fn run<'ir>(module: &Module<'ir>, report: &mut Report) {
    let mut refused = Vec::new();
    rewrite_calls(module, report, expansion_for, |expansion, call| {
        expansion
            .expand(module, call)
            .inspect_err(|_| refused.push(call))
    });
    // Op lowering would refuse these calls a second time.
    refused.into_iter().for_each(|call| call.discard());
    report.recovered = true;
}
