//! Calls that a front end writes only for LLVM's own use, and traps, which a GPU does not have.

use super::control_flow::return_instead;
use crate::ir::{Call, Module, Opcode};

pub(crate) fn remove_hints(module: &Module<'_>) {
    for function in module.functions() {
        if let Some(remove) = function.intrinsic_name().and_then(removal) {
            for call in function.calls() {
                remove(module, call);
            }
            function.erase_if_unused();
        }
    }
}

type Removal = for<'ir> fn(&Module<'ir>, Call<'ir>);

fn removal(intrinsic: &str) -> Option<Removal> {
    Some(match intrinsic.strip_prefix("llvm.")? {
        "assume" | "donothing" | "sideeffect" | "experimental.noalias.scope.decl" | "fake.use"
        | "prefetch" | "var.annotation" | "invariant.start" | "invariant.end" | "debugtrap"
        // Inlining brackets an alloca outside the entry block with these. It will be moved there.
        | "stacksave" | "stackrestore" => |_, call| call.discard_with_operands(),
        "annotation" | "ptr.annotation" | "expect" | "expect.with.probability"
        | "launder.invariant.group" | "strip.invariant.group" => |_, call| call.replace_and_erase(call.operand(0)),
        "trap" | "ubsantrap" => end_thread,
        _ => return None,
    })
}

fn end_thread<'ir>(module: &Module<'ir>, trap: Call<'ir>) {
    if trap.next().map(|next| next.opcode()) != Some(Opcode::Unreachable) {
        return_instead(module, trap.split_block_above("trapped").terminator());
    }
    trap.erase();
}
