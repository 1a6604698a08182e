//! Creating handles, and clearing away those of `target(...)` types.

use super::emit::{CAST_HANDLE, Emitter, Site};
use super::library_handles;
use super::problem::CannotLower;
use crate::dxil::model::ops::Shape;
use crate::dxil::model::ops::table::{
    ANNOTATE_HANDLE, CREATE_HANDLE, CREATE_HANDLE_FROM_BINDING, CREATE_HANDLE_FROM_HEAP, RES_BIND,
    RESOURCE_PROPERTIES,
};
use crate::dxil::model::resources::{
    Binding, Class, FROM_BINDING, HANDLES, INDEX_OPERAND, Resources,
};
use crate::ir::{Function, Global, Module, Opcode, Value};
use crate::pipeline::diagnostic::Report;
use crate::transform::handles::non_uniform;
use crate::transform::intrinsic_calls::rewrite_calls;

/// Puts an op beside each call that creates a handle. The calls stay until their users are gone.
pub(super) fn create_all<'ir>(
    emitter: &Emitter<'_, 'ir>,
    resources: &Resources<'ir>,
    is_strict: bool,
    report: &mut Report,
) {
    let markers = emitter.module.intrinsic_calls(HANDLES.non_uniform_index);
    let varying = non_uniform::dependents(emitter.module, HANDLES, &markers, is_strict);
    let creates =
        |function: Function<'_>| (function.intrinsic_name() == Some(FROM_BINDING)).then_some(());
    let variables = library_handles::variables(emitter.module);
    rewrite_calls(emitter.module, report, creates, |(), call| {
        if let Some(binding) = resources.created_by(call) {
            let site = emitter.at(call);
            let non_uniform = binding.size != 1 && varying.contains(&call.operand(INDEX_OPERAND));
            let variable = variables.get(&(binding.ty.class, binding.id)).copied();
            site.define_handle(create(&site, binding, variable, non_uniform)?);
        }
        Ok::<_, CannotLower>(())
    });
    for marker in markers {
        marker.replace_and_erase(marker.operand(0));
    }
}

/// `variable` is the placeholder of a library's resource.
fn create<'ir>(
    site: &Site<'_, 'ir>,
    binding: &Binding<'ir>,
    variable: Option<Global<'ir>>,
    non_uniform: bool,
) -> Result<Value<'ir>, CannotLower> {
    let handle = match variable {
        Some(variable) => library_handles::create(site, variable, non_uniform)?,
        None if binding.is_heap() => {
            let index = site.call.operand(INDEX_OPERAND);
            let is_sampler = site.bool(binding.ty.class == Class::Sampler);
            let operands = [index, is_sampler, site.bool(non_uniform)];
            site.emit(&CREATE_HANDLE_FROM_HEAP, site.void(), &operands)?
        }
        None => create_from_register(site, binding, non_uniform)?,
    };
    if !site.target().at_least(ANNOTATE_HANDLE.since) {
        return Ok(handle);
    }
    let words = binding.annotation(site.layout()).map(|word| site.i32(word));
    let properties = RESOURCE_PROPERTIES.ty(site, None)?.const_aggregate(&words);
    let operands = [handle, properties];
    site.emit_suffixed("_annot", &ANNOTATE_HANDLE, site.void(), &operands)
}

fn create_from_register<'ir>(
    site: &Site<'_, 'ir>,
    binding: &Binding<'ir>,
    non_uniform: bool,
) -> Result<Value<'ir>, CannotLower> {
    let index = site.call.operand(INDEX_OPERAND);
    let register = match binding.lower {
        0 => index,
        lower => site.add(index, site.i32(lower)),
    };
    let class = site.int(8).const_int(binding.ty.class as i64);
    let non_uniform = site.bool(non_uniform);
    if !site.target().at_least(CREATE_HANDLE_FROM_BINDING.since) {
        let operands = [class, site.i32(binding.id), register, non_uniform];
        return site.emit(&CREATE_HANDLE, site.void(), &operands);
    }
    let [lower, upper, space] =
        [binding.lower, binding.upper(), binding.space].map(|it| site.i32(it));
    let range = RES_BIND
        .ty(site, None)?
        .const_aggregate(&[lower, upper, space, class]);
    let operands = [range, register, non_uniform];
    site.emit(&CREATE_HANDLE_FROM_BINDING, site.void(), &operands)
}

/// Lowers a cast to `%dx.types.Handle`. One in the other direction goes with the old handles.
pub(super) fn cast(site: &Site<'_, '_>) -> Result<(), CannotLower> {
    let lowered = site.handle(site.call.operand(0))?;
    if site.call.ty() == Shape::Handle.ty(site, None)? {
        site.call.replace_and_erase(lowered);
    }
    Ok(())
}

/// Erases the old handles, the stores that saved them, and the variables that only they used.
pub(super) fn erase_all(module: &Module<'_>, report: &mut Report) {
    let calls = [CAST_HANDLE, FROM_BINDING].map(|name| module.intrinsic_calls(name));
    let (mut places, mut names) = (Vec::new(), Vec::new());
    for call in calls.into_iter().flatten() {
        for user in call.using_instructions() {
            match user.opcode() {
                Opcode::Store => {
                    places.push(user.operand(1));
                    user.erase();
                }
                // Only intrinsics take handles, so this one has had its error.
                Opcode::Call if !report.diagnostics.is_empty() => {}
                _ => report.error_at(user, CannotLower::EscapingHandle),
            }
        }
        if !call.is_used() {
            names.extend(call.all_args().last());
            call.erase();
        }
    }
    if !places.is_empty() {
        refuse_reloads(module, report);
    }
    let variables = places
        .into_iter()
        .chain(names)
        .filter_map(Value::as_variable);
    variables.for_each(|it| it.erase_if_unused());
}

/// With the stores gone, a load of a handle would read nothing.
fn refuse_reloads(module: &Module<'_>, report: &mut Report) {
    for load in module.instructions_with(Opcode::Load) {
        if load.ty().holds_target_type() && load.users().iter().any(|user| user.as_call().is_none())
        {
            report.error_at(load, CannotLower::UnknownHandle);
        }
    }
}
