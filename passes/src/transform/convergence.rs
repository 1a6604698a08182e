//! Convergence tokens, with which Clang says which threads run an operation together.

use crate::ir::{Call, Function, Module, Value};

fn makes_tokens(intrinsic: &str) -> bool {
    intrinsic.starts_with("llvm.experimental.convergence.")
}

pub(crate) fn is_token(call: Call<'_>) -> bool {
    call.called_intrinsic().is_some_and(makes_tokens)
}

pub(crate) fn token_calls<'ir>(module: &Module<'ir>) -> Vec<Call<'ir>> {
    let callees = module.intrinsics(makes_tokens);
    callees.flat_map(Function::calls).collect()
}

pub(crate) fn remove_tokens(module: &Module<'_>) {
    let tokens = token_calls(module);
    let users = tokens.iter().flat_map(|it| it.users());
    for user in users.filter_map(Value::as_call) {
        if !user.is_erased() && !is_token(user) {
            user.replace_keeping_name(user.without_convergence_control().value());
        }
    }
    tokens.iter().for_each(|token| token.discard());
    module.erase_unused_intrinsics(makes_tokens);
}
