//! Comparisons of pointers, such as the one that ends a loop over an array.

use super::error::CastError;
use super::objects::Objects;
use crate::ir::{Instruction, IntPredicate};
use crate::transform::Replacements;

/// Compares offsets in place of pointers into one object. Other objects are never equal.
pub(super) fn offsets_instead<'ir>(
    objects: &mut Objects<'_, 'ir>,
    comparison: Instruction<'ir>,
    replacements: &mut Replacements<'ir>,
) -> Result<(), CastError> {
    use IntPredicate::*;
    if !comparison.compares_pointers() {
        return Ok(());
    }
    let (b, predicate) = (
        objects.module.before(comparison),
        comparison.int_predicate(),
    );
    let addresses = [0, 1].map(|side| objects.resolve(comparison.operand(side)));
    let [left, right] = addresses.clone().map(|address| objects.place(address).ok());
    let nulls = addresses.iter().filter(|it| it.base.is_zero()).count();
    let [first, second] = match (&left, &right) {
        (Some(left), Some(right)) if left.object == right.object => [&left.offset, &right.offset],
        _ if addresses[0].base == addresses[1].base => addresses.each_ref().map(|it| &it.offset),
        _ => {
            let places = left.iter().chain(&right);
            if nulls + places.clone().count() < 2 {
                return Ok(());
            }
            let is_distinct = nulls == 1 || places.into_iter().all(|it| it.is_variable());
            if !is_distinct || !matches!(predicate, Eq | Ne) {
                return Err(CastError::Incomparable);
            }
            replacements.replace(comparison, b.int(1).const_int((predicate == Ne).into()));
            return Ok(());
        }
    };
    replacements.replace(comparison, first.compare(&b, predicate, second));
    Ok(())
}
