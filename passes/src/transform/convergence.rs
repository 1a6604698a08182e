//! Convergence tokens, with which Clang says which threads run an operation together.

use crate::ir::{Call, Function, Module, Value};

pub(crate) fn makes_tokens(function: Function<'_>) -> bool {
    function
        .intrinsic_name()
        .is_some_and(|it| it.starts_with("llvm.experimental.convergence."))
}

pub(crate) fn token_calls<'ir>(module: &Module<'ir>) -> Vec<Call<'ir>> {
    let callees = module
        .functions()
        .into_iter()
        .filter(|&it| makes_tokens(it));
    callees.flat_map(Function::calls).collect()
}

pub(crate) fn remove_tokens(module: &Module<'_>) {
    let tokens = token_calls(module);
    for user in tokens
        .iter()
        .flat_map(|it| it.users())
        .filter_map(Value::as_call)
    {
        if !user.is_erased() && !user.callee().is_some_and(makes_tokens) {
            user.replace_keeping_name(user.without_convergence_control().value());
        }
    }
    tokens.iter().for_each(|token| token.discard());
    let callees = module
        .functions()
        .into_iter()
        .filter(|&it| makes_tokens(it));
    callees.filter(|it| !it.is_used()).for_each(|it| it.erase());
}
