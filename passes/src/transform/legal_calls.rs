//! The calls that a shader can make.

use super::CallGraph;
use crate::ir::Call;
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};

#[derive(Debug, thiserror::Error)]
enum BadCall {
    #[error("a shader has no recursion, and this call leads back to {0}")]
    Recursion(String),
    #[error("a shader has no indirect calls")]
    Indirect,
    #[error("the call does not match the signature of {0}")]
    Signature(String),
    #[error("{0} is called but not defined")]
    Undefined(String),
}

impl Problem for BadCall {
    const KIND: DiagnosticKind = DiagnosticKind::Call;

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

/// Reports each call in `graph` that a shader cannot make. A function that the module only
/// declares must be an intrinsic, or one that the target `provides`.
pub(crate) fn check_calls(
    graph: &CallGraph<'_>,
    provides: impl Fn(&str) -> bool,
    report: &mut Report,
) {
    let instructions = graph.callees_first.iter().rev().flat_map(|it| it.walk());
    for call in instructions.filter_map(|it| it.as_call()) {
        if let Err(problem) = check_callee(call, &provides) {
            report.error_at(*call, problem);
        }
    }
    for &call in &graph.recursive_calls {
        let callee = call.callee().map(|it| it.name()).unwrap_or_default();
        report.error_at(*call, BadCall::Recursion(callee));
    }
}

fn check_callee(call: Call<'_>, provides: impl Fn(&str) -> bool) -> Result<(), BadCall> {
    let Some(callee) = call.callee() else {
        let called = call.operands().last().and_then(|it| it.as_function());
        return Err(called.map_or(BadCall::Indirect, |it| BadCall::Signature(it.name())));
    };
    if !callee.is_declaration() || callee.intrinsic_name().is_some() {
        return Ok(());
    }
    match callee.name() {
        name if name.starts_with("llvm.") || provides(&name) => Ok(()),
        name => Err(BadCall::Undefined(name)),
    }
}
