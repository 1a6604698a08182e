//! `dxil-flatten-arrays`: arrays get one dimension, and each access one typed GEP.
//!
//! `@grid = global [3 x [4 x i32]]` becomes `[12 x i32]`. However the pointer to `@grid[%y][%x]` was
//! computed, it becomes `getelementptr [12 x i32], ptr @grid.1dim, i32 0, i32 (4 * %y + %x)`.

use itertools::Itertools;

use crate::dxil::model::types::{bytes_as_words, is_storable};
use crate::dxil::rewrite::variables::{self, Object, Rebuild, fitted};
use crate::ir::{Module, Type, TypeKind};
use crate::pipeline::diagnostic::Report;
use crate::transform::types::map_type;

const SUFFIX: &str = ".1dim";

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    variables::retype_parameters(module, |ty| as_passed(module, ty));
    let objects = variables::collect(module, report, |_| true);
    let mut rebuild = Rebuild::new(module, report);
    for object in objects {
        let flat = flattened(module, object.ty);
        let (view, stored) = match object.base.is_argument() {
            true if flat == module.int(8).array(0) => (parameter_scalars(module, &object), None),
            // Other code knows these by their declared types.
            is_parameter if is_parameter || object.escapes => (as_passed(module, object.ty), None),
            _ => {
                let ty = fitted(module, &object, flat);
                (ty, Some(unpacked(module, ty)))
            }
        };
        rebuild.reshape(object, view, stored.unwrap_or(view), SUFFIX);
    }
    rebuild.finish();
}

/// The type by which a caller and a callee both know a variable that is passed by address.
fn as_passed<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> Type<'ir> {
    bytes_as_words(module, flattened(module, ty))
}

/// An array of any length of what a parameter is accessed as, or of words if that varies.
fn parameter_scalars<'ir>(module: &Module<'ir>, parameter: &Object<'ir>) -> Type<'ir> {
    let mut accessed = parameter
        .accesses
        .iter()
        .map(|(at, _)| at.accessed_type().scalar());
    let only = accessed
        .all_equal_value()
        .ok()
        .filter(|&it| it.bits().is_none() || is_storable(it));
    only.filter(|it| it.has_fixed_size())
        .unwrap_or(module.int(32))
        .array(0)
}

fn flattened<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> Type<'ir> {
    map_type(module, ty, &|outer| match outer.kind() {
        TypeKind::Array { element, length } => match element.kind() {
            TypeKind::Array {
                element,
                length: inner,
            } => length
                .checked_mul(inner)
                .map_or(outer, |all| element.array(all)),
            _ => outer,
        },
        _ => outer,
    })
}

/// `ty` with every scalar aligned.
fn unpacked<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> Type<'ir> {
    map_type(module, ty, &|it| match it.is_packed() {
        true => module.literal_struct(&it.subtypes(), false),
        false => it,
    })
}
