//! The stages that a function's code runs in.

use std::slice;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::dxil::model::target::{Stage, Target, entry_points};
use crate::ir::{Function, Module};
use crate::transform::CallGraph;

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
    let (entries, mut reached) = (entry_points(module), FxHashMap::<_, Vec<_>>::default());
    let stages = entries.iter().filter_map(|&it| Stage::of_entry(it));
    for stage in stages.unique() {
        let has_stage = |&entry: &Function<'ir>| Stage::of_entry(entry) == Some(stage);
        let roots = entries.iter().copied().filter(has_stage);
        for function in CallGraph::of(module, roots).callees_first {
            reached.entry(function).or_default().push(stage);
        }
    }
    reached
}
