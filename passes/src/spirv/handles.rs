//! Taking handles out of memory, phis and selects, and then the variables that held them.

use super::model::is_handle;
use crate::ir::Module;
use crate::memory::{Resolver, Transfer};
use crate::pipeline::diagnostic::Report;
use crate::transform::dce::{remove_unread, remove_unused};
use crate::transform::handles::Handles;
use crate::transform::types::{check_complexity, map_type};
use crate::transform::variables::Variable;

pub(super) fn forward(module: &Module<'_>, handles: Handles, report: &mut Report) {
    if !handles.are_carried(module) {
        return;
    }
    expand_copies(module, handles, report);
    handles.forward(module, report);
    if !report.diagnostics.is_empty() {
        return;
    }
    for holder in Variable::all(module)
        .into_iter()
        .filter(|it| it.ty.contains(handles.is_handle))
    {
        if remove_unread(holder) {
            continue;
        }
        if let Err(problem) = check_complexity(holder.ty) {
            return report.error(problem);
        }
        let words = |ty| module.int(32).array(module.layout().alloc_size(ty) / 4);
        let ty = map_type(module, holder.ty, &|it| {
            if is_handle(it) { words(it) } else { it }
        });
        match holder.redeclare(module, ty, ty) {
            Ok(codes) => holder.replace_and_erase(codes),
            Err(problem) => report.error(problem),
        }
    }
    remove_unused(module);
}

/// Turns each `memcpy` of handles into loads and stores.
fn expand_copies(module: &Module<'_>, handles: Handles, report: &mut Report) {
    Resolver::rewrite(module, |resolver, replacements| {
        for transfer in module.instructions().filter_map(Transfer::of) {
            let mut place = |pointer| resolver.resolve(pointer).in_variable();
            if place(transfer.destination).is_some_and(|it| it.ty.contains(handles.is_handle)) {
                match transfer.expand(module, place) {
                    Ok(_) => replacements.erase(transfer.at),
                    Err(problem) => report.error_at(transfer.at, problem),
                }
            }
        }
    });
}
