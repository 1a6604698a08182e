//! The metadata on instructions: hints for branches and loops, and the mark of precise calls.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::dxil::model::metadata::{BRANCH_HINT, LOOP_HINT, PRECISE, known_attachments, numbers};
use crate::ir::{FastMath, Metadata, Module, Opcode, Value};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report, ensure};

#[derive(Clone, Copy, Debug, thiserror::Error)]
enum BadHint {
    #[error("!hlsl.controlflow.hint must be a name and an integer")]
    Branch,
    #[error(
        "Invalid \"llvm.loop\" metadata: \"llvm.loop.unroll.count\" must have 2 operands and the \
         second must be a constant integer"
    )]
    Count,
    #[error(
        "Invalid \"llvm.loop\" metadata: \"llvm.loop.unroll.disable\" and \
         \"llvm.loop.unroll.full\" must be provided as a single operand"
    )]
    Operands,
    #[error("Invalid \"llvm.loop\" metadata: Provided conflicting hints")]
    Conflict,
}

impl Problem for BadHint {
    const KIND: DiagnosticKind = DiagnosticKind::Target;
}

pub(super) fn translate(module: &Module<'_>, report: &mut Report) {
    mark_precise_calls(module);
    let known = known_attachments(module);
    let [from_front_end, branch_kind, loop_kind] =
        ["hlsl.controlflow.hint", BRANCH_HINT, LOOP_HINT].map(|name| module.metadata_kind(name));
    // The latches of one loop must go on sharing their node.
    let mut loops = FxHashMap::default();
    for instruction in module.walk() {
        for kind in instruction.metadata_kinds() {
            let branches = matches!(instruction.opcode(), Opcode::Br | Opcode::Switch);
            let (new_kind, translated) = match instruction.metadata(kind) {
                Some(old) if kind == from_front_end && branches => {
                    (branch_kind, branch_hint(module, old).map(Some))
                }
                Some(old) if kind == loop_kind => (
                    kind,
                    *loops.entry(old).or_insert_with(|| loop_hint(module, old)),
                ),
                _ if known.contains(&kind) => continue,
                _ => (kind, Ok(None)),
            };
            instruction.set_metadata(kind, None);
            match translated {
                Ok(node) => instruction.set_metadata(new_kind, node),
                Err(problem) => report.error_at(instruction, problem),
            }
        }
    }
}

/// In LLVM 3.7 a call has no fast-math flags. It is fast unless it has `!dx.precise`.
fn mark_precise_calls(module: &Module<'_>) {
    let is_float = |value: Value<'_>| value.ty().scalar().is_float();
    let (kind, mark) = (module.metadata_kind(PRECISE), numbers(module, &[1]));
    for function in module.intrinsics(|_| true) {
        let name = function.intrinsic_name().unwrap_or_default();
        let tests_class = matches!(name, "llvm.is.fpclass" | "llvm.dx.isnan" | "llvm.dx.isinf");
        let computes =
            function.return_type().scalar().is_float() && function.parameters().any(is_float);
        for call in function.calls() {
            if (tests_class || computes) && !call.fast_math().contains(FastMath::FAST) {
                call.set_metadata(kind, Some(mark));
            }
        }
    }
}

fn branch_hint<'ir>(module: &Module<'ir>, old: Metadata<'ir>) -> Result<Metadata<'ir>, BadHint> {
    match old.operands()[..] {
        [_, Some(hint)] if hint.as_u32().is_some() => {
            Ok(module.metadata_node([Some(module.metadata_string(BRANCH_HINT)), Some(hint)]))
        }
        _ => Err(BadHint::Branch),
    }
}

/// A loop's node with only its hint about unrolling, if it has one.
fn loop_hint<'ir>(
    module: &Module<'ir>,
    old: Metadata<'ir>,
) -> Result<Option<Metadata<'ir>>, BadHint> {
    let (mut pending, mut seen, mut found) = (vec![old], FxHashSet::default(), None);
    while let Some(node) = pending.pop() {
        if !seen.insert(node) {
            continue;
        }
        let operands = node.operands();
        let Some((&Some(first), rest)) = operands.split_first() else {
            continue;
        };
        match (first.as_str().as_deref(), rest) {
            // A loop's node starts with itself, and may wrap another such node.
            _ if first == node => pending.extend(rest.iter().flatten()),
            _ if node == old => {}
            (Some("llvm.loop.unroll.count"), [Some(count)]) if count.as_u32().is_some() => {
                ensure(found.replace(node).is_none(), BadHint::Conflict)?;
            }
            (Some("llvm.loop.unroll.disable" | "llvm.loop.unroll.full"), []) => {
                ensure(found.replace(node).is_none(), BadHint::Conflict)?;
            }
            (Some("llvm.loop.unroll.count"), _) => return Err(BadHint::Count),
            (Some("llvm.loop.unroll.disable" | "llvm.loop.unroll.full"), _) => {
                return Err(BadHint::Operands);
            }
            _ => {}
        }
    }
    Ok(found.map(|hint| module.loop_metadata(hint)))
}
