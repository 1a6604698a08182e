//! The types that DXIL has.

use rustc_hash::FxHashMap;

use crate::dxil::model::types::is_legal_scalar;
use crate::ir::{Type, TypeKind};

#[derive(Clone, Debug, thiserror::Error)]
#[error("DXIL has no type {0}")]
pub(super) struct BadType(String);

/// Judges each aggregate once.
#[derive(Default)]
pub(super) struct Types<'ir>(FxHashMap<Type<'ir>, bool>);

impl<'ir> Types<'ir> {
    pub(super) fn of_value(&mut self, ty: Type<'ir>) -> Result<(), BadType> {
        let is_own = || {
            ty.struct_name()
                .is_some_and(|name| name.starts_with("dx.types."))
        };
        match ty.kind() {
            TypeKind::Void | TypeKind::Pointer { .. } => Ok(()),
            TypeKind::Struct if is_own() => Ok(()),
            _ => self.in_memory(ty),
        }
    }

    /// Bytes may pad a struct or spell a name, but are no values.
    pub(super) fn in_memory(&mut self, ty: Type<'ir>) -> Result<(), BadType> {
        let is_foreign = |part: Type<'ir>| match part.kind() {
            TypeKind::Array { element, .. } => matches!(element.kind(), TypeKind::Array { .. }),
            TypeKind::Struct => false,
            _ => !is_legal_scalar(part) && part.bits() != Some(8),
        };
        let is_legal = match ty.is_aggregate() {
            true => *self.0.entry(ty).or_insert_with(|| !ty.contains(is_foreign)),
            false => is_legal_scalar(ty),
        };
        if is_legal {
            Ok(())
        } else {
            Err(BadType(ty.to_string()))
        }
    }
}
