//! Rebuilding types, and asking about large ones.

use rustc_hash::FxHashMap;

use crate::ir::{Module, Type, TypeKind};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem};

const MAX_DEPTH: usize = 256;
const MAX_FIELDS: usize = 1 << 16;

/// A type that the recursive functions here must not be given.
#[derive(Debug, thiserror::Error)]
#[error("a type nests deeper than the limit of {MAX_DEPTH}, or has more than {MAX_FIELDS} fields")]
pub(crate) struct TooComplex;

impl Problem for TooComplex {
    const KIND: DiagnosticKind = DiagnosticKind::Limit;
}

/// Named structs can nest without limit, and double in size at each level.
pub(crate) fn check_complexity(ty: Type<'_>) -> Result<(), TooComplex> {
    let (mut pending, mut visited) = (vec![(ty, 0)], 0);
    while let Some((ty, depth)) = pending.pop() {
        visited += 1;
        if depth > MAX_DEPTH || visited > MAX_FIELDS {
            return Err(TooComplex);
        }
        if ty.is_aggregate() {
            pending.extend(ty.subtypes().into_iter().map(|inner| (inner, depth + 1)));
        }
    }
    Ok(())
}

/// Rebuilds `ty` from the inside out, passing each array, struct and leaf through `change`.
pub(crate) fn map_type<'ir>(
    module: &Module<'ir>,
    ty: Type<'ir>,
    change: &dyn Fn(Type<'ir>) -> Type<'ir>,
) -> Type<'ir> {
    change(match ty.kind() {
        TypeKind::Array { element, length } => map_type(module, element, change).array(length),
        TypeKind::Struct => {
            let old = ty.subtypes();
            let new: Vec<_> = old.iter().map(|&it| map_type(module, it, change)).collect();
            if new == old {
                ty
            } else {
                module.literal_struct(&new, ty.is_packed())
            }
        }
        _ => ty,
    })
}

/// Tells which types hold one that passes `test`. It remembers its answers, since a wide struct
/// has as many instructions as fields, and a search for each would take quadratic time.
pub(crate) fn holders_of<'ir>(test: impl Fn(Type<'ir>) -> bool) -> impl FnMut(Type<'ir>) -> bool {
    let mut known = FxHashMap::default();
    move |ty| match ty.is_aggregate() {
        true => *known.entry(ty).or_insert_with(|| ty.contains(&test)),
        false => ty.contains(&test),
    }
}

#[cfg(test)]
mod tests {
    use inkwell::context::Context;

    use super::*;
    use crate::ir::Session;

    #[test]
    fn the_limits_of_depth_and_width_are_exact() {
        let context = Context::create();
        Session::new(&context.create_module("")).edit(|module| {
            let int = module.int(32);
            let deep = |depth| (0..depth).fold(int, |ty, _| ty.array(1));
            let wide = |count: usize| module.literal_struct(&vec![int; count - 1], false);
            assert!(check_complexity(deep(MAX_DEPTH)).is_ok());
            assert!(check_complexity(deep(MAX_DEPTH + 1)).is_err());
            assert!(check_complexity(wide(MAX_FIELDS)).is_ok());
            assert!(check_complexity(wide(MAX_FIELDS + 1)).is_err());
        });
    }
}
