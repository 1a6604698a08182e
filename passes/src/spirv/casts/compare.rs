//! Comparisons of pointers, such as the one that ends a loop over an array.

use super::error::CastError;
use super::objects::Objects;
use crate::ir::Instruction;
use crate::memory::Position;
use crate::transform::Replacements;

/// Compares offsets in place of pointers into one object. Other objects are never equal.
pub(super) fn offsets_instead<'ir>(
    objects: &mut Objects<'_, 'ir>,
    comparison: Instruction<'ir>,
    replacements: &mut Replacements<'ir>,
) -> Result<(), CastError> {
    if !comparison.compares_pointers() {
        return Ok(());
    }
    let addresses = [0, 1].map(|side| objects.resolve(comparison.operand(side)));
    let mut are_known = true;
    let mut positions = addresses.map(|address| match objects.place(address.clone()) {
        Ok(place) => Position {
            object: vec![place.object],
            is_distinct: place.object.is_variable(),
            index: None,
            offset: place.offset,
        },
        Err(_) => {
            are_known &= address.base.is_zero();
            address.position()
        }
    });
    // No buffer is at null either.
    if are_known && positions.iter().any(|it| it.object[0].is_zero()) {
        positions.iter_mut().for_each(|it| it.is_distinct = true);
    }
    let b = objects.module.before(comparison);
    match objects
        .comparer
        .compare(&b, comparison.int_predicate(), positions)
    {
        Some(result) => replacements.replace(comparison, result),
        None if are_known => return Err(CastError::Incomparable),
        None => {}
    }
    Ok(())
}
