//! Replacing calls to intrinsics: what expansion and op lowering share.

use rustc_hash::FxHashMap;

use crate::ir::{Builder, Call, Function, Instruction, Module, Opcode, Value};
use crate::report::{Problem, Report};

/// Hands `rewrite` each call to a declaration for which `rule_for` has a rule, and erases the
/// declaration once it is unused. Problems are reported in the order of the text.
///
/// Going function by function keeps memory warm. Within one, calls come by declaration, as in
/// LLVM, so that new values get the same numbered names as there.
pub(super) fn rewrite_calls<'ir, Rule: Copy, P: Problem>(
    module: &Module<'ir>,
    report: &mut Report,
    rule_for: impl Fn(Function<'ir>) -> Option<Rule>,
    mut rewrite: impl FnMut(Rule, Call<'ir>) -> Result<(), P>,
) {
    let (declarations, definitions): (Vec<_>, Vec<_>) = module
        .functions()
        .into_iter()
        .partition(|it| it.is_declaration());
    let ranked = declarations.into_iter().enumerate();
    let rules: FxHashMap<_, _> = ranked
        .filter_map(|(rank, it)| Some((it, (rank, rule_for(it)?))))
        .collect();
    if rules.is_empty() {
        return;
    }
    for function in definitions {
        let calls = function
            .instructions()
            .into_iter()
            .filter_map(|it| it.as_call());
        let ruled = calls.filter_map(|call| Some((call, *rules.get(&call.callee()?)?)));
        let mut work: Vec<_> = ruled.enumerate().collect();
        work.sort_by_key(|&(_, (_, (rank, _)))| rank);
        let failed = work.into_iter().filter_map(|(place, (call, (_, rule)))| {
            Some((place, call, rewrite(rule, call).err()?))
        });
        let mut problems: Vec<_> = failed.collect();
        problems.sort_by_key(|&(place, ..)| place);
        for (_, call, problem) in problems {
            report.error_at(call.instruction(), problem);
        }
    }
    for declaration in rules.into_keys().filter(|it| !it.is_used()) {
        declaration.erase();
    }
}

/// Replaces and erases `old`, which in a dead block may be its own operand and so equal `new`.
pub(super) fn replace<'ir>(old: Instruction<'ir>, new: Value<'ir>) {
    old.replace_and_erase(if old.value() == new {
        new.ty().poison()
    } else {
        new
    });
}

/// Whether anything may read the field `index` of the struct that `call` returns.
pub(super) fn is_field_used(call: Call<'_>, index: u32) -> bool {
    call.users().into_iter().any(|user| {
        let extract = user.as_op(Opcode::ExtractValue);
        extract.is_none_or(|extract| extract.indices()[0] == index)
    })
}

/// Replaces the uses of a call that returns a struct of scalars and vectors. Each `extractvalue`
/// gets its field directly, and the struct is built again only for other users, such as a phi.
pub(super) fn replace_fields<'ir>(b: &Builder<'_, 'ir>, call: Call<'ir>, fields: &[Value<'ir>]) {
    for user in call.users() {
        if let Some(extract) = user.as_op(Opcode::ExtractValue) {
            replace(extract, fields[extract.indices()[0] as usize]);
        }
    }
    if call.is_used() {
        call.replace_uses_with(b.aggregate(call.ty(), fields));
    }
}
