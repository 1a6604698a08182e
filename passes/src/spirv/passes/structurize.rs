//! `spirv-structurize`: makes the paths of optimised code nest, as SPIR-V demands.
//!
//! The optimiser turns `if (a) { x } else if (b) { x }` into two branches that share the block `x`.
//! `llc` leaves that as a jump into the middle of a selection. LLVM's `structurizecfg` sends both
//! through one join, which remembers whether to run `x`.
//!
//! That pass also moves the code before a `break` out of its loop. A wave operation there would then
//! see the threads of other iterations, so it gets a branch back to the header that is never taken.

use rustc_hash::FxHashSet;

use crate::ir::{Block, Call, Module, Opcode, Session, Value};
use crate::pipeline::diagnostic::Report;
use crate::transform::convergence::{is_token, remove_tokens, token_calls};

pub(crate) fn run(session: &mut Session<'_, '_>, _: &mut Report) {
    if !session.edit(|module| module.definitions().any(|it| it.has_crossing_paths())) {
        return;
    }
    session.edit(|module| {
        for token in token_calls(module) {
            for user in users_after_loop(token) {
                keep_in_loop(module, user, token);
            }
        }
        // New blocks would come between the tokens and the headers that they belong in.
        remove_tokens(module);
    });
    session.require("lower-switch,mergereturn,fix-irreducible,unify-loop-exits,structurizecfg");
}

/// The operations that belong to an iteration of the loop of `token`, but cannot return to it.
fn users_after_loop(token: Call<'_>) -> Vec<Call<'_>> {
    if !token.is_intrinsic("llvm.experimental.convergence.loop") {
        return Vec::new();
    }
    let (mut inside, mut pending) = (FxHashSet::<Block<'_>>::default(), vec![token.block()]);
    // Backwards from the header, and no further than the blocks that the token is there in.
    let entered_from = token.operand(0).as_instruction().map(|it| it.block());
    while let Some(block) = pending.pop() {
        if Some(block) != entered_from && inside.insert(block) {
            let branches = block.value().using_instructions();
            pending.extend(branches.iter().map(|it| it.block()));
        }
    }
    let users = token.users().into_iter().filter_map(Value::as_call);
    users
        .filter(|&user| !inside.contains(&user.block()) && has_operations(user))
        .collect()
}

fn keep_in_loop<'ir>(module: &Module<'ir>, operation: Call<'ir>, token: Call<'ir>) {
    let Some(next) = operation.next() else { return };
    let (above, header) = (next.split_block_above("break"), token.block());
    let (branch, b) = (above.terminator(), module.before(above.terminator()));
    // Frozen, or `llc` would remove the branch before it has found the loop.
    b.branch_if(b.freeze(b.bool(false)).value(), header, next.block());
    branch.erase();
    let instructions = header.instructions().into_iter();
    for phi in instructions.filter(|it| it.opcode() == Opcode::Phi) {
        phi.add_incoming(phi.ty().poison(), above);
    }
}

/// Whether `call` is an operation, or the token of an inner loop that has one.
fn has_operations(call: Call<'_>) -> bool {
    let mut users = call.users().into_iter().filter_map(Value::as_call);
    !is_token(call) || users.any(has_operations)
}
