//! `dxil-mem-intrinsics`: `memcpy`, `memmove` and `memset` become loads and stores.

use crate::dxil::model::resources::{Kind, ResourceType, as_getpointer};
use crate::dxil::model::types::{bytes_as_words, check_complexity};
use crate::dxil::rewrite::pointers::untangle;
use crate::ir::{Module, Opcode, Value};
use crate::memory::{Address, Place, Resolver, Transfer};
use crate::pipeline::diagnostic::Report;
use crate::transform::Replacements;

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let mut resolver = Resolver::new(module);
    let mut is_merged = |pointer| {
        let base = resolver.resolve(pointer).base;
        base.ty().is_pointer() && matches!(base.operation(), Some(Opcode::Phi | Opcode::Select))
    };
    let merged = transfers(module).filter(|it| is_merged(it.destination) || is_merged(it.source));
    let mut functions: Vec<_> = merged.map(|transfer| transfer.at.function()).collect();
    drop(resolver);
    functions.dedup();
    for function in functions {
        untangle(module, function, report);
    }
    expand(module, report, |_| true);
}

/// Expands the transfers for one of whose ends `wanted` holds.
pub(crate) fn expand<'ir>(
    module: &Module<'ir>,
    report: &mut Report,
    wanted: impl Fn(&Address<'ir>) -> bool,
) {
    let (mut resolver, mut replacements) = (Resolver::new(module), Replacements::default());
    let mut intrinsics = Vec::new();
    for transfer in transfers(module) {
        let ends = [transfer.destination, transfer.source];
        if !ends.into_iter().any(|end| wanted(&resolver.resolve(end))) {
            continue;
        }
        match transfer.expand(module, |pointer| place(module, resolver.resolve(pointer))) {
            Ok(_) => replacements.erase(transfer.at),
            Err(problem) => report.error_at(transfer.at, problem),
        }
        intrinsics.extend(transfer.at.operands().filter_map(Value::as_function));
    }
    drop(resolver);
    replacements.apply();
    intrinsics
        .into_iter()
        .filter(|it| !it.is_used())
        .for_each(|it| it.erase());
}

fn transfers<'ir>(module: &Module<'ir>) -> impl Iterator<Item = Transfer<'ir>> + use<'ir> {
    let declared = module.functions().into_iter().any(|function| {
        function
            .intrinsic_name()
            .is_some_and(|name| name.starts_with("llvm.mem"))
    });
    let instructions = declared.then(|| module.instructions());
    instructions.into_iter().flatten().filter_map(Transfer::of)
}

/// The layout to follow at `address`.
fn place<'ir>(module: &Module<'ir>, address: Address<'ir>) -> Option<Place<'ir>> {
    let mut place = match as_getpointer(address.base) {
        None => address.in_variable()?,
        Some(pointer) => {
            let resource = ResourceType::of(pointer.operand(0).ty())?;
            let element = resource.contents.filter(|_| resource.kind != Kind::CBuffer);
            Place {
                object: address.base,
                ty: element.unwrap_or(module.int(32).array(0)),
                offset: address.offset,
            }
        }
    };
    check_complexity(place.ty)
        .ok()
        .filter(|()| place.ty.has_fixed_size())?;
    place.ty = bytes_as_words(module, place.ty);
    Some(place)
}
