//! The types that DXIL has.

use rustc_hash::FxHashMap;

use crate::dxil::model::types::is_legal_scalar;
use crate::ir::{Type, TypeKind};
use crate::transform::types::check_complexity;

#[derive(Clone, Debug, thiserror::Error)]
#[error("DXIL has no type {0}")]
pub(super) struct BadType(String);

/// Where a type stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// In a variable, or as a value.
    Private,
    /// Passed between a library's functions, or behind a pointer that is. It may hold vectors.
    Interface,
}

/// Judges each aggregate once.
#[derive(Default)]
pub(super) struct Types<'ir>(FxHashMap<(Type<'ir>, Place), bool>);

impl<'ir> Types<'ir> {
    pub(super) fn of_value(&mut self, ty: Type<'ir>, place: Place) -> Result<(), BadType> {
        match ty.kind() {
            TypeKind::Void | TypeKind::Pointer { .. } => Ok(()),
            TypeKind::Struct if is_op_struct(ty) => Ok(()),
            _ => self.in_memory(ty, place),
        }
    }

    /// Bytes may pad a struct, but are no values.
    pub(super) fn in_memory(&mut self, ty: Type<'ir>, place: Place) -> Result<(), BadType> {
        let is_foreign = |part: Type<'ir>| match part.kind() {
            TypeKind::Array { element, .. } => {
                place == Place::Private && matches!(element.kind(), TypeKind::Array { .. })
            }
            TypeKind::Vector { .. } => place == Place::Private,
            TypeKind::Struct => part
                .struct_name()
                .is_some_and(|name| name.starts_with("dx.")),
            _ => !is_legal_scalar(part) && part.bits() != Some(8),
        };
        let is_legal = match ty.kind() {
            TypeKind::Array { .. } | TypeKind::Struct => *(self.0.entry((ty, place)))
                .or_insert_with(|| check_complexity(ty).is_ok() && !ty.contains(is_foreign)),
            TypeKind::Vector { element, .. } => {
                place == Place::Interface && is_legal_scalar(element)
            }
            _ => is_legal_scalar(ty),
        };
        if is_legal {
            Ok(())
        } else {
            Err(BadType(ty.to_string()))
        }
    }
}

/// Whether `ty` is one of the structs that ops take and return.
pub(super) fn is_op_struct(ty: Type<'_>) -> bool {
    ty.struct_name()
        .is_some_and(|name| name.starts_with("dx.types."))
}
