//! Making every pointer a base and an offset.

use super::resources::as_getpointer;
use crate::ir::{Function, Instruction, IntPredicate, Module, Opcode, Value};
use crate::memory::{Address, Replacements, Resolver, remove_pointer_merges};
use crate::report::Report;

/// Removes the phis, selects and comparisons of pointers, which DXIL does not have.
pub(crate) fn untangle<'ir>(module: &Module<'ir>, function: Function<'ir>, report: &mut Report) {
    let is_tangle = |it: &Instruction<'_>| match it.opcode() {
        Opcode::Phi | Opcode::Select => it.ty().is_pointer(),
        _ => compares_pointers(it),
    };
    if !function.instructions().iter().any(is_tangle) {
        return;
    }
    function.empty_dead_blocks();
    remove_pointer_merges(module, function, report);
    let (mut resolver, mut replacements) = (Resolver::new(module), Replacements::default());
    for compare in function
        .instructions()
        .into_iter()
        .filter(compares_pointers)
    {
        let addresses = [0, 1].map(|index| resolver.resolve(compare.operand(index)));
        if let Some(result) = compare_addresses(module, compare, addresses) {
            replacements.replace(compare, result);
        }
    }
    drop(resolver);
    replacements.apply();
}

fn compares_pointers(instruction: &Instruction<'_>) -> bool {
    instruction.opcode() == Opcode::ICmp && instruction.operand(0).ty().is_pointer()
}

fn compare_addresses<'ir>(
    module: &Module<'ir>,
    compare: Instruction<'ir>,
    [left, right]: [Address<'ir>; 2],
) -> Option<Value<'ir>> {
    let (b, predicate) = (module.before(compare), compare.int_predicate());
    let offset = |address: &Address<'ir>| address.offset.build(&b, 1, b.int(32));
    if left.base == right.base {
        return Some(b.icmp(predicate.signed(), offset(&left), offset(&right)));
    }
    let is_variable = |it: &Address<'_>| it.in_variable().is_some();
    let is_object = |it: &Address<'_>| is_variable(it) || as_getpointer(it.base).is_some();
    let differ = [(&left, &right), (&right, &left)]
        .into_iter()
        .any(|(one, other)| (one.base.is_zero() || is_variable(one)) && is_object(other));
    (differ && matches!(predicate, IntPredicate::Eq | IntPredicate::Ne))
        .then(|| b.int(1).const_int((predicate == IntPredicate::Ne).into()))
}
