//! Making every pointer a base and an offset.

use rustc_hash::FxHashSet;

use crate::dxil::model::resources::{
    INDEX_OPERAND, ResourceType, as_creator, as_getpointer, binding_operands, mark_non_uniform,
};
use crate::ir::{Function, Instruction, IntPredicate, Module, Opcode, Value};
use crate::memory::{Address, Offset, Resolver, remove_pointer_merges};
use crate::pipeline::diagnostic::Report;
use crate::transform::Replacements;

/// Removes the phis, selects and comparisons of pointers, which DXIL does not have.
pub(crate) fn untangle<'ir>(module: &Module<'ir>, function: Function<'ir>, report: &mut Report) {
    let is_tangle = |it: &Instruction<'_>| match it.opcode() {
        Opcode::Phi | Opcode::Select => it.ty().is_pointer(),
        _ => it.compares_pointers(),
    };
    if !function.instructions().iter().any(is_tangle) {
        return;
    }
    function.empty_dead_blocks();
    let creators = || {
        function
            .instructions()
            .into_iter()
            .filter_map(|it| as_creator(it.value()))
    };
    let old: FxHashSet<_> = creators().collect();
    remove_pointer_merges(module, function, report);
    for creator in creators().filter(|it| !old.contains(it)) {
        mark_non_uniform(module, creator);
    }
    let (mut resolver, mut replacements) = (Resolver::new(module), Replacements::default());
    for compare in function
        .instructions()
        .into_iter()
        .filter(|it| it.compares_pointers())
    {
        let addresses = [0, 1].map(|index| resolver.resolve(compare.operand(index)));
        if let Some(result) = compare_addresses(module, compare, addresses) {
            replacements.replace(compare, result);
        }
    }
    drop(resolver);
    replacements.apply();
}

fn compare_addresses<'ir>(
    module: &Module<'ir>,
    compare: Instruction<'ir>,
    addresses: [Address<'ir>; 2],
) -> Option<Value<'ir>> {
    let (b, predicate) = (module.before(compare), compare.int_predicate());
    let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
    let [left, right] = addresses.map(|address| Position::of(module, address));
    if left.region != right.region {
        let differ = is_equality && left.is_distinct && right.is_distinct;
        return differ.then(|| b.int(1).const_int((predicate == IntPredicate::Ne).into()));
    }
    let result = left.offset.compare(&b, predicate, &right.offset);
    Some(
        match left
            .index
            .zip(right.index)
            .filter(|it| is_equality && it.0 != it.1)
        {
            Some((one, other)) if predicate == IntPredicate::Eq => {
                b.and(result, b.icmp(predicate, one, other))
            }
            Some((one, other)) => b.or(result, b.icmp(predicate, one, other)),
            None => result,
        },
    )
}

/// An address, in a form that is the same for all pointers into one resource.
struct Position<'ir> {
    /// A base pointer, a handle, or what names a binding.
    region: Vec<Value<'ir>>,
    /// Whether it overlaps no other region of which this is true.
    is_distinct: bool,
    /// Which resource of a binding.
    index: Option<Value<'ir>>,
    offset: Offset<'ir>,
}

impl<'ir> Position<'ir> {
    fn of(module: &Module<'ir>, address: Address<'ir>) -> Self {
        let resource = as_getpointer(address.base)
            .and_then(|pointer| Some((pointer, ResourceType::of(pointer.operand(0).ty())?)));
        let Some((pointer, resource)) = resource else {
            return Self {
                region: vec![address.base],
                is_distinct: address.base.is_zero() || address.in_variable().is_some(),
                index: None,
                offset: address.offset,
            };
        };
        let (handle, unit) = (pointer.operand(0), resource.index_unit(module.layout()));
        let creator = as_creator(handle);
        Self {
            region: creator.map_or(vec![handle], binding_operands),
            is_distinct: creator.is_some(),
            index: creator.map(|creator| creator.operand(INDEX_OPERAND)),
            offset: Offset::scaled(pointer.operand(1), unit.cast_signed()) + address.offset,
        }
    }
}
