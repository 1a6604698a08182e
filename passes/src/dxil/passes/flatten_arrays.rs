//! `dxil-flatten-arrays`: arrays get one dimension, and each access one typed GEP.
//!
//! `@grid = global [3 x [4 x i32]]` becomes `[12 x i32]`. However the pointer to `@grid[%y][%x]` was
//! computed, it becomes `getelementptr [12 x i32], ptr @grid.1dim, i32 0, i32 (4 * %y + %x)`.

use crate::dxil::model::types;
use crate::dxil::rewrite::variables::{self, Rebuild, fitted};
use crate::ir::{Module, Type, TypeKind};
use crate::pipeline::diagnostic::Report;

const SUFFIX: &str = ".1dim";

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    let objects = variables::collect(module, report, |_| true);
    let mut rebuild = Rebuild::new(module, report);
    for object in objects {
        let flat = flattened(module, object.ty);
        if object.escapes && flat != object.ty {
            rebuild.relabel(&object, flat, SUFFIX);
        } else {
            let ty = fitted(module, &object, flat);
            rebuild.reshape(object, ty, unpacked(module, ty), SUFFIX);
        }
    }
    rebuild.finish();
}

fn flattened<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> Type<'ir> {
    types::map(module, ty, &|outer| match outer.kind() {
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
    types::map(module, ty, &|it| match it.is_packed() {
        true => module.literal_struct(&it.subtypes(), false),
        false => it,
    })
}
