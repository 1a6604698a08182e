//! Which function calls which, and whether DXIL can do that.

use rustc_hash::FxHashMap;

use super::target::{Stage, Target};
use crate::ir::{Call, Function};
use crate::pipeline::diagnostic::{Problem, Report};

#[derive(Debug, thiserror::Error)]
enum BadCall {
    #[error("DXIL has no recursion, and this call leads back to {0}")]
    Recursion(String),
    #[error("DXIL has no indirect calls")]
    Indirect,
    #[error("the call does not match the signature of {0}")]
    Signature(String),
    #[error("{0} is called but not defined")]
    Undefined(String),
}

impl Problem for BadCall {
    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Recursion(_) => "write a loop instead",
            Self::Indirect => "choose among direct calls with a switch",
            Self::Undefined(_) => "only a library may call a function of another module",
            Self::Signature(_) => return None,
        };
        Some(help.to_owned())
    }
}

/// The calls between the functions of a module.
pub(crate) struct CallGraph<'ir> {
    is_library: bool,
    /// `None` for a function that is still being visited.
    sizes: FxHashMap<Function<'ir>, Option<Size>>,
    callees_first: Vec<Function<'ir>>,
}

/// A number of instructions.
#[derive(Clone, Copy)]
struct Size {
    own: u64,
    /// What inlining would add.
    growth: u64,
}

struct Frame<'ir> {
    function: Function<'ir>,
    size: Size,
    pending: Vec<(Call<'ir>, Function<'ir>)>,
}

impl<'ir> CallGraph<'ir> {
    /// Walks from `roots`, and reports each call that DXIL cannot make.
    pub(crate) fn of(roots: &[Function<'ir>], target: Target, report: &mut Report) -> Self {
        let mut graph = Self {
            is_library: target.stage == Stage::Library,
            sizes: FxHashMap::default(),
            callees_first: Vec::new(),
        };
        roots.iter().for_each(|&root| graph.visit(root, report));
        graph
    }

    pub(crate) fn reaches(&self, function: Function<'ir>) -> bool {
        self.sizes.contains_key(&function)
    }

    /// How many instructions inlining would add to `function`.
    pub(crate) fn growth(&self, function: Function<'ir>) -> u64 {
        self.sizes
            .get(&function)
            .copied()
            .flatten()
            .map_or(0, |size| size.growth)
    }

    /// The functions that were reached. Of two that one function calls, the later comes first.
    pub(crate) fn callers_first(&self) -> impl Iterator<Item = Function<'ir>> {
        self.callees_first.iter().rev().copied()
    }

    fn visit(&mut self, root: Function<'ir>, report: &mut Report) {
        if self.reaches(root) {
            return;
        }
        let mut stack = vec![self.enter(root, report)];
        while let Some(frame) = stack.last_mut() {
            let Some(&(call, callee)) = frame.pending.last() else {
                self.sizes.insert(frame.function, Some(frame.size));
                self.callees_first.push(frame.function);
                stack.pop();
                continue;
            };
            match self.sizes.get(&callee) {
                None => {
                    stack.push(self.enter(callee, report));
                    continue;
                }
                Some(None) => report.error_at(*call, BadCall::Recursion(callee.name())),
                Some(&Some(size)) => {
                    let inlined = size.own.saturating_add(size.growth);
                    frame.size.growth = frame.size.growth.saturating_add(inlined);
                }
            }
            frame.pending.pop();
        }
    }

    fn enter(&mut self, function: Function<'ir>, report: &mut Report) -> Frame<'ir> {
        self.sizes.insert(function, None);
        let instructions = function.instructions();
        let mut pending = Vec::new();
        for call in instructions.iter().filter_map(|it| it.as_call()) {
            match self.defined_callee(call) {
                Ok(callee) => pending.extend(callee.map(|callee| (call, callee))),
                Err(problem) => report.error_at(*call, problem),
            }
        }
        pending.reverse();
        Frame {
            function,
            size: Size {
                own: instructions.len() as u64,
                growth: 0,
            },
            pending,
        }
    }

    fn defined_callee(&self, call: Call<'ir>) -> Result<Option<Function<'ir>>, BadCall> {
        let Some(callee) = call.callee() else {
            let target = call.operands().last().and_then(|it| it.as_function());
            return Err(target.map_or(BadCall::Indirect, |it| BadCall::Signature(it.name())));
        };
        if !callee.is_declaration() {
            return Ok(Some(callee));
        }
        if self.is_library || callee.intrinsic_name().is_some() {
            return Ok(None);
        }
        match callee.name() {
            name if name.starts_with("llvm.") || name.starts_with("dx.op.") => Ok(None),
            name => Err(BadCall::Undefined(name)),
        }
    }
}
