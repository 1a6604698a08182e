//! Replacing calls to intrinsics: what expansion and op lowering share.

use rustc_hash::FxHashMap;

use crate::ir::{Builder, Call, Function, Module, Opcode, Value};
use crate::pipeline::diagnostic::{Problem, Report};

/// Hands `rewrite` each call to a declaration for which `rule_for` has a rule, and erases the
/// declaration once it is unused. Problems are reported in the order of the text.
///
/// Going function by function keeps memory warm. Within one, calls come by declaration, as in
/// LLVM, so that new values get the same numbered names as there.
pub(crate) fn rewrite_calls<'ir, Rule: Copy, P: Problem>(
    module: &Module<'ir>,
    report: &mut Report,
    rule_for: impl Fn(Function<'ir>) -> Option<Rule>,
    mut rewrite: impl FnMut(Rule, Call<'ir>) -> Result<(), P>,
) {
    let functions = module.functions();
    let declarations = functions.iter().filter(|it| it.is_declaration());
    let rules: Vec<_> = declarations
        .filter_map(|&it| Some((it, rule_for(it)?)))
        .collect();
    let mut work: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for &(declaration, rule) in &rules {
        for call in declaration.calls() {
            work.entry(call.function()).or_default().push((rule, call));
        }
    }
    for function in functions {
        let mut problems = FxHashMap::default();
        for (rule, call) in work.remove(&function).unwrap_or_default() {
            if let Err(problem) = rewrite(rule, call) {
                problems.insert(call.instruction(), problem);
            }
        }
        if !problems.is_empty() {
            for instruction in function.instructions() {
                if let Some(problem) = problems.remove(&instruction) {
                    report.error_at(instruction, problem);
                }
            }
        }
    }
    rules.iter().for_each(|(it, _)| it.erase_if_unused());
}

/// Whether anything may read the field `index` of the struct that `call` returns.
pub(crate) fn is_field_used(call: Call<'_>, index: u32) -> bool {
    call.users().into_iter().any(|user| {
        let extract = user.as_op(Opcode::ExtractValue);
        extract.is_none_or(|extract| extract.indices()[0] == index)
    })
}

/// Replaces the uses of a call that returns a struct of scalars and vectors. Each `extractvalue`
/// gets its field directly, and the struct is built again only for other users, such as a phi.
pub(crate) fn replace_fields<'ir>(b: &Builder<'_, 'ir>, call: Call<'ir>, fields: &[Value<'ir>]) {
    for extract in call.users_that(Opcode::ExtractValue) {
        extract.replace_and_erase(fields[extract.indices()[0] as usize]);
    }
    if call.is_used() {
        call.replace_uses_with(b.aggregate(call.ty(), fields));
    }
}
