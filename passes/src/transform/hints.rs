//! Calls that a front end writes only for LLVM's own use, and traps, which a GPU does not have.

use crate::ir::{Call, Module, Opcode};

pub(crate) fn remove_hints(module: &Module<'_>) {
    for function in module.functions() {
        if let Some(remove) = function.intrinsic_name().and_then(removal) {
            function
                .calls()
                .into_iter()
                .for_each(|call| remove(module, call));
            if !function.is_used() {
                function.erase();
            }
        }
    }
}

type Removal = for<'ir> fn(&Module<'ir>, Call<'ir>);

fn removal(intrinsic: &str) -> Option<Removal> {
    Some(match intrinsic.strip_prefix("llvm.")? {
        "assume" | "donothing" | "sideeffect" | "experimental.noalias.scope.decl" | "fake.use"
        | "prefetch" | "var.annotation" | "invariant.start" | "invariant.end" | "debugtrap"
        // Inlining brackets an alloca outside the entry block with these. It will be moved there.
        | "stacksave" | "stackrestore" => |_, call| {
            let args: Vec<_> = call.all_args().collect();
            call.discard();
            args.into_iter().for_each(|arg| arg.erase_if_dead());
        },
        "annotation" | "ptr.annotation" | "expect" | "expect.with.probability"
        | "launder.invariant.group" | "strip.invariant.group" => |_, call| call.replace_and_erase(call.operand(0)),
        "trap" | "ubsantrap" => end_thread,
        _ => return None,
    })
}

fn end_thread<'ir>(module: &Module<'ir>, trap: Call<'ir>) {
    if trap
        .next()
        .is_some_and(|next| next.opcode() != Opcode::Unreachable)
    {
        let (above, result) = (
            trap.split_block_above("trapped"),
            trap.function().return_type(),
        );
        let branch = above.terminator();
        module
            .before(branch)
            .ret((!result.is_void()).then(|| result.poison()));
        branch.erase();
    }
    trap.erase();
}
