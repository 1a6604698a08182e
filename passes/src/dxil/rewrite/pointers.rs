//! Making every pointer a base and an offset.

use rustc_hash::FxHashSet;

use crate::dxil::model::resources::{
    HANDLES, INDEX_OPERAND, ResourceType, as_creator, as_getpointer,
};
use crate::ir::{Function, Instruction, Module, Opcode};
use crate::memory::{Address, Comparer, Offset, Position, Resolver, remove_pointer_merges};
use crate::pipeline::diagnostic::Report;

/// Removes the phis, selects and comparisons of pointers, which DXIL does not have.
pub(crate) fn remove_pointer_choices<'ir>(
    module: &Module<'ir>,
    function: Function<'ir>,
    report: &mut Report,
) {
    let is_choice = |it: &Instruction<'_>| match it.opcode() {
        Opcode::Phi | Opcode::Select => it.ty().is_pointer(),
        _ => it.compares_pointers(),
    };
    if !function.walk().any(|it| is_choice(&it)) {
        return;
    }
    let function = function.empty_dead_blocks();
    let creators = || function.walk().filter_map(|it| as_creator(it.value()));
    let old: FxHashSet<_> = creators().collect();
    remove_pointer_merges(module, function, report);
    for creator in Vec::from_iter(creators().filter(|it| !old.contains(it))) {
        HANDLES.mark_non_uniform(module, *creator);
    }
    let mut comparer = Comparer::default();
    Resolver::rewrite(module, |resolver, replacements| {
        for compare in Vec::from_iter(function.walk().filter(|it| it.compares_pointers())) {
            let positions =
                [0, 1].map(|side| position(module, resolver.resolve(compare.operand(side))));
            if let Some(result) =
                comparer.compare(&module.before(compare), compare.int_predicate(), positions)
            {
                replacements.replace(compare, result);
            }
        }
    });
}

fn position<'ir>(module: &Module<'ir>, address: Address<'ir>) -> Position<'ir> {
    let resource = as_getpointer(address.base)
        .filter(|pointer| pointer.arg_count() == 2)
        .and_then(|pointer| Some((pointer, ResourceType::of(pointer.operand(0).ty())?)));
    let Some((pointer, resource)) = resource else {
        return address.position();
    };
    let (handle, unit) = (pointer.operand(0), resource.index_unit(module.layout()));
    let creator = as_creator(handle);
    Position {
        object: creator.map_or(vec![handle], |it| HANDLES.binding(it)),
        is_distinct: creator.is_some(),
        index: creator.map(|creator| creator.operand(INDEX_OPERAND)),
        offset: Offset::scaled(pointer.operand(1), unit.cast_signed()) + address.offset,
    }
}
