//! Which function calls which.

use rustc_hash::FxHashMap;

use crate::ir::{Call, Function, Module};

/// The direct calls between the defined functions that some roots reach.
pub(crate) struct CallGraph<'ir> {
    /// Each function that was reached, with its calls and their callees.
    calls: FxHashMap<Function<'ir>, Vec<(Call<'ir>, Function<'ir>)>>,
    /// The functions that were reached, each after those that it calls, recursion aside.
    pub callees_first: Vec<Function<'ir>>,
    /// The calls that close a cycle.
    pub recursive_calls: Vec<Call<'ir>>,
}

impl<'ir> CallGraph<'ir> {
    pub(crate) fn of(module: &Module<'ir>, roots: impl IntoIterator<Item = Function<'ir>>) -> Self {
        let mut calls: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for callee in module.definitions() {
            for call in callee.calls().into_iter().rev() {
                calls
                    .entry(call.function())
                    .or_default()
                    .push((call, callee));
            }
        }
        // A depth-first search. A function is open until all its callees are done.
        let (mut callees_first, mut recursive_calls) = (Vec::new(), Vec::new());
        let (mut is_open, mut stack) = (FxHashMap::default(), Vec::new());
        for root in roots {
            stack.extend((!is_open.contains_key(&root)).then_some((root, 0)));
            while let Some((function, next)) = stack.pop() {
                let edge = calls.entry(function).or_default().get(next);
                is_open.insert(function, edge.is_some());
                let Some(&(call, callee)) = edge else {
                    callees_first.push(function);
                    continue;
                };
                stack.push((function, next + 1));
                match is_open.get(&callee) {
                    None => stack.push((callee, 0)),
                    Some(true) => recursive_calls.push(call),
                    Some(false) => {}
                }
            }
        }
        calls.retain(|function, _| is_open.contains_key(function));
        Self {
            calls,
            callees_first,
            recursive_calls,
        }
    }

    pub(crate) fn reaches(&self, function: Function<'ir>) -> bool {
        self.calls.contains_key(&function)
    }

    /// The callee of each call in a function that was reached.
    pub(super) fn callees(&self, function: Function<'ir>) -> impl Iterator<Item = Function<'ir>> {
        self.calls[&function].iter().map(|&(_, callee)| callee)
    }
}
