//! `memcpy`, `memmove` and `memset` between DXIL's variables and resources.

use crate::dxil::model::resources::{Kind, ResourceType, as_getpointer, names_one_element};
use crate::dxil::model::types::{bytes_as_words, is_storable};
use crate::ir::{Module, Type};
use crate::memory::{
    Address, MemoryError, Offset, Place, Resolver, Transfer, has_padding, uniform_scalar,
};
use crate::pipeline::diagnostic::Report;
use crate::transform::types::check_complexity;
use crate::transform::variables::Variable;

/// Expands the transfers for one of whose ends `wanted` holds.
pub(crate) fn expand<'ir>(
    module: &Module<'ir>,
    report: &mut Report,
    wanted: impl Fn(&Address<'ir>) -> bool,
) {
    Resolver::rewrite(module, |resolver, replacements| {
        for mut transfer in transfers(module) {
            let ends = [transfer.destination, transfer.source].map(|end| resolver.resolve(end));
            if !ends.iter().any(&wanted) {
                continue;
            }
            transfer.lane = lane(module, &transfer, ends);
            match transfer.expand(module, |pointer| place(module, resolver.resolve(pointer))) {
                // Unrolling leaves such transfers on paths that are never taken.
                Ok(_) | Err(MemoryError::OutOfBounds { .. }) => replacements.erase(transfer.at),
                Err(problem) => report.error_at(transfer.at, problem),
            }
        }
    });
    module.erase_unused_intrinsics(is_transfer);
}

fn is_transfer(intrinsic: &str) -> bool {
    intrinsic.starts_with("llvm.mem")
}

pub(crate) fn transfers<'ir>(
    module: &Module<'ir>,
) -> impl Iterator<Item = Transfer<'ir>> + use<'ir> {
    let declared = module.intrinsics(is_transfer).next().is_some();
    let instructions = declared.then(|| module.instructions());
    instructions.into_iter().flatten().filter_map(Transfer::of)
}

/// A buffer op moves four lanes for the price of one. Gives their type, if an end is a resource.
fn lane<'ir>(
    module: &Module<'ir>,
    transfer: &Transfer<'ir>,
    ends: [Address<'ir>; 2],
) -> Option<Type<'ir>> {
    let layout = module.layout();
    ends.iter().find_map(|end| as_getpointer(end.base))?;
    let [to, from] = ends.map(|end| place(module, end));
    let to = to.filter(|it| !it.ty.holds_target_type())?;
    let lane = uniform_scalar(layout, to.ty)
        .filter(|&it| is_storable(it))
        .unwrap_or(module.int(32));
    // A store that starts inside a word would write two of them in parts.
    let start = to.offset.alignment(8).max(transfer.alignments[0]);
    let length = Offset::scaled(transfer.length, 1).alignment(8);
    let fits = layout.store_size(lane) <= start.min(length).into();
    let has_no_handles =
        from.is_none_or(|it| !it.object.is_variable() || !it.ty.holds_target_type());
    (fits && has_no_handles).then_some(lane)
}

/// The layout to follow at `address`.
fn place<'ir>(module: &Module<'ir>, address: Address<'ir>) -> Option<Place<'ir>> {
    let Some(pointer) = as_getpointer(address.base) else {
        let ty = without_padding(module, Variable::behind(address.base, module.int(32))?.ty)?;
        return Some(Place::new(address.base, ty, address.offset));
    };
    let resource = ResourceType::of(pointer.operand(0).ty())?;
    let ty = match resource.contents.filter(|_| resource.kind != Kind::CBuffer) {
        None => module.int(32).array(0),
        Some(element) if names_one_element(pointer) => without_padding(module, element)?,
        Some(element) => without_padding(module, element)?.array(0),
    };
    // In an array, the offset may also lead to an earlier element.
    let elements_back = match address.offset.as_constant() {
        Some(start @ ..0) if ty.member_count() == 0 && ty.is_aggregate() => {
            let stride = module.layout().alloc_size(ty.member(0)?).max(1);
            start - start.rem_euclid(stride.cast_signed())
        }
        _ => 0,
    };
    Some(Place::new(
        address.base,
        ty,
        address.offset + -elements_back,
    ))
}

/// A type with the size of `ty` whose scalars hold every byte, since `memcpy` copies padding too.
fn without_padding<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> Option<Type<'ir>> {
    let layout = module.layout();
    check_complexity(ty).ok().filter(|()| ty.has_fixed_size())?;
    if ty.holds_target_type() || ty.contains(Type::is_pointer) || !has_padding(layout, ty) {
        return Some(bytes_as_words(module, ty));
    }
    let size = layout.alloc_size(ty);
    let unit = Offset::bytes(size.cast_signed()).alignment(4);
    Some(module.int(8 * unit).array(size / u64::from(unit)))
}
