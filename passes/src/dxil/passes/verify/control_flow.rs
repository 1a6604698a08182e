//! The shapes of control flow that DXIL has.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Function};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};

#[derive(Debug, thiserror::Error)]
enum BadFlow {
    #[error("this loop has no way out [Flow.DeadLoop]")]
    Endless,
    #[error("a loop can be entered at two places [Flow.Reducible]")]
    Irreducible,
}

impl Problem for BadFlow {
    const KIND: DiagnosticKind = DiagnosticKind::Validation;
}

pub(super) fn check(function: Function<'_>, report: &mut Report) {
    if function.blocks().nth(1).is_none() {
        return;
    }
    if function.is_irreducible() {
        report.error_in(function, BadFlow::Irreducible);
    }
    if let Some(block) = endless_loop(&function.reachable_blocks()) {
        report.error_at(block.terminator(), BadFlow::Endless);
    }
}

/// The last of `blocks` from which no path leads out of the function.
fn endless_loop<'ir>(blocks: &[Block<'ir>]) -> Option<Block<'ir>> {
    let mut predecessors: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &block in blocks {
        block
            .successors()
            .for_each(|next| predecessors.entry(next).or_default().push(block));
    }
    let mut pending: Vec<_> = blocks
        .iter()
        .copied()
        .filter(|it| it.successors().next().is_none())
        .collect();
    let mut leaving = FxHashSet::default();
    while let Some(block) = pending.pop() {
        leaving.insert(block);
        pending.extend(predecessors.remove(&block).unwrap_or_default());
    }
    blocks
        .iter()
        .copied()
        .rfind(|block| !leaving.contains(block))
}
