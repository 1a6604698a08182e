//! Inlining, within a budget.

use rustc_hash::FxHashMap;

use super::CallGraph;
use super::legal_calls::check_calls;
use crate::ir::{Function, Linkage, Module};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};

/// Calls can multiply code exponentially, so it is counted before any is copied.
const MAX_INSTRUCTIONS: u64 = 4_000_000;

#[derive(Debug, thiserror::Error)]
#[error("inlining would copy more than the limit of {MAX_INSTRUCTIONS} instructions")]
struct TooLarge;

impl Problem for TooLarge {
    const KIND: DiagnosticKind = DiagnosticKind::Limit;
}

/// When the edit ends, inlines the calls to the `chosen` functions of `graph`, and erases those
/// that are then unused and either local or hidden.
pub(crate) fn inline<'ir>(
    module: &Module<'ir>,
    graph: &CallGraph<'ir>,
    chosen: impl Fn(Function<'ir>) -> bool,
    report: &mut Report,
) {
    let callers_first = graph.callees_first.iter().rev();
    let chosen: Vec<_> = callers_first.map(|&it| (it, chosen(it))).collect();
    // How many copies of each function's body there will be. Callers come first.
    let (mut copies, mut total) = (FxHashMap::<_, u64>::default(), 0u64);
    for &(function, is_chosen) in &chosen {
        let inlined = *copies.get(&function).filter(|_| is_chosen).unwrap_or(&0);
        if inlined > 0 {
            let size = function.walk().count() as u64;
            total = total.saturating_add(inlined.saturating_mul(size));
        }
        for callee in graph.callees(function) {
            let count = copies.entry(callee).or_default();
            *count = count.saturating_add(inlined.max(1));
        }
    }
    if total > MAX_INSTRUCTIONS {
        return report.error(TooLarge);
    }
    // With callers first, code is copied only to where it stays.
    for (function, _) in chosen.into_iter().filter(|&(_, is_chosen)| is_chosen) {
        module.inline_afterwards(function);
    }
}

/// When the edit ends, inlines every call, and erases the functions that are not external.
/// Reports the calls that cannot be inlined, unless the target `provides` their callees.
pub(crate) fn inline_all(
    module: &Module<'_>,
    provides: impl Fn(&str) -> bool,
    report: &mut Report,
) {
    // A call that is never reached needs no body, and is no recursion.
    module.empty_dead_blocks();
    // A library's constructors are referred to by a constant, and never called.
    let (roots, helpers): (Vec<_>, Vec<_>) = module.definitions().partition(|function| {
        function.linkage() == Linkage::External
            || function.live_users().any(|user| user.is_constant())
    });
    let graph = CallGraph::of(module, roots);
    check_calls(&graph, provides, report);
    if !report.diagnostics.is_empty() {
        return;
    }
    // Functions that nothing calls were not checked, so nothing may be inlined into them.
    for helper in helpers.into_iter().filter(|it| !graph.reaches(*it)) {
        helper.replace_and_erase(helper.ty().poison());
    }
    inline(module, &graph, |function| function.is_used(), report);
}
