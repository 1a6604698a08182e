//! Creating handles in a library, whose resources get their registers only when it is linked.
//!
//! So a handle is made from the variable that the resource's record names:
//!
//! ```text
//! %element = getelementptr [4 x %Buffer], ptr @Buffers, i32 0, i32 %i
//! %resource = load %Buffer, ptr %element
//! %handle = call %dx.types.Handle @dx.op.createHandleForLib.Buffer(i32 160, %Buffer %resource)
//! ```

use rustc_hash::FxHashMap;

use super::emit::{Site, declare};
use super::problem::CannotLower;
use crate::dxil::model::metadata::{NON_UNIFORM, numbers};
use crate::dxil::model::ops::table::CREATE_HANDLE_FOR_LIB;
use crate::dxil::model::ops::{Unavailable, handle_for_lib};
use crate::dxil::model::resources::{Binding, Class, INDEX_OPERAND, Resources};
use crate::dxil::model::target::{Stage, Target};
use crate::ir::{Global, Module, TypeKind, Value};

/// The variable of each of a library's resources, by class and id. There are none before
/// `dxil-translate-metadata`.
pub(super) fn variables<'ir>(module: &Module<'ir>) -> FxHashMap<(Class, u32), Global<'ir>> {
    let is_library = Target::of(module).is_ok_and(|it| it.stage == Stage::Library);
    let resources = is_library.then(|| Resources::from_records(module).ok());
    let resources = resources.flatten().unwrap_or_default();
    let variable = |it: &Binding<'ir>| Some(((it.ty.class, it.id), it.variable?));
    resources.bindings().iter().filter_map(variable).collect()
}

pub(super) fn create<'ir>(
    site: &Site<'_, 'ir>,
    variable: Global<'ir>,
    non_uniform: bool,
) -> Result<Value<'ir>, CannotLower> {
    let op = &CREATE_HANDLE_FOR_LIB;
    op.check_model(site.target(), None)
        .map_err(|cause| Unavailable { op, cause })?;
    let whole = variable.value_type();
    let resource = match whole.kind() {
        TypeKind::Array { element, .. } => {
            let indices = [site.i32(0), site.call.operand(INDEX_OPERAND)];
            let pointer = site.gep_instruction(whole, variable.value(), &indices, true);
            let mark = non_uniform.then(|| numbers(site, &[1]));
            pointer.set_metadata(site.metadata_kind(NON_UNIFORM), mark);
            site.load(element, pointer.value())
        }
        _ => site.load(whole, variable.value()),
    };
    let (name, signature) = handle_for_lib(site, resource.ty())?;
    let function = declare(site, op, &name, signature)?;
    let args = [site.i32(op.code), resource.value()];
    Ok((**site).call(function, &args).value())
}
