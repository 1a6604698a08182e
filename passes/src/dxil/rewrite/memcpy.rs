//! `memcpy`, `memmove` and `memset` between DXIL's variables and resources.

use crate::dxil::model::resources::{Kind, ResourceType, as_getpointer};
use crate::dxil::model::types::{bytes_as_words, check_complexity};
use crate::ir::{Module, Value};
use crate::memory::{Address, Place, Resolver, Transfer};
use crate::pipeline::diagnostic::Report;

/// Expands the transfers for one of whose ends `wanted` holds.
pub(crate) fn expand<'ir>(
    module: &Module<'ir>,
    report: &mut Report,
    wanted: impl Fn(&Address<'ir>) -> bool,
) {
    let mut intrinsics = Vec::new();
    Resolver::rewrite(module, |resolver, replacements| {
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
    });
    intrinsics
        .into_iter()
        .filter(|it| !it.is_used())
        .for_each(|it| it.erase());
}

pub(crate) fn transfers<'ir>(
    module: &Module<'ir>,
) -> impl Iterator<Item = Transfer<'ir>> + use<'ir> {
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
