//! The stages that a function's code runs in.

use std::slice;

use rustc_hash::FxHashMap;

use crate::dxil::model::target::{Stage, Target, entry_points};
use crate::ir::{Function, Module};

pub(super) struct Stages<'ir> {
    of_module: Stage,
    /// In a library, the stages of the entry points that reach each function.
    reached: FxHashMap<Function<'ir>, Vec<Stage>>,
}

impl<'ir> Stages<'ir> {
    pub(super) fn of(module: &Module<'ir>, target: Target) -> Self {
        let is_library = target.stage == Stage::Library;
        Self {
            of_module: target.stage,
            reached: if is_library {
                reached(module)
            } else {
                FxHashMap::default()
            },
        }
    }

    pub(super) fn running(&self, function: Function<'ir>) -> &[Stage] {
        let reached = self.reached.get(&function);
        reached.map_or(slice::from_ref(&self.of_module), Vec::as_slice)
    }
}

fn reached<'ir>(module: &Module<'ir>) -> FxHashMap<Function<'ir>, Vec<Stage>> {
    let mut callees: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for callee in module
        .functions()
        .into_iter()
        .filter(|it| !it.is_declaration())
    {
        for call in callee.calls() {
            callees.entry(call.function()).or_default().push(callee);
        }
    }
    let entries = entry_points(module).into_iter();
    let mut pending: Vec<_> = entries
        .filter_map(|it| Some((it, Stage::of_entry(it)?)))
        .collect();
    let mut reached: FxHashMap<_, Vec<_>> = FxHashMap::default();
    while let Some((function, stage)) = pending.pop() {
        let stages = reached.entry(function).or_default();
        if !stages.contains(&stage) {
            stages.push(stage);
            pending.extend(
                callees
                    .get(&function)
                    .into_iter()
                    .flatten()
                    .map(|&it| (it, stage)),
            );
        }
    }
    reached
}
