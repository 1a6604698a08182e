//! `dxil-canonicalize`: takes out what a front end writes only for LLVM's own use.
//!
//! `static const float R = sqrt(2.0);` comes with `llvm.invariant.start(@R)`, which tells the
//! optimiser that `@R` will not change. To the later passes it would look as if the address escaped.
//! Such calls go. So does `llvm.trap`: a GPU has no traps, so the thread just ends there.

use crate::dxil::model::metadata::PRECISE;
use crate::dxil::model::resources::{FROM_BINDING, KEEP};
use crate::dxil::model::types::has_native_16_bit;
use crate::ir::{
    Attribute, AttributePlace, Builder, Call, FastMath, Function, Module, Opcode, Type, Value,
};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};
use crate::transform::remove_hints;

#[derive(Debug, thiserror::Error)]
#[error("without native 16-bit types a half has minimum precision, and so no bits to cast")]
struct HalfBits;

impl Problem for HalfBits {
    const KIND: DiagnosticKind = DiagnosticKind::Operation;

    fn help(&self) -> Option<String> {
        Some(
            "compile with -enable-16bit-types, which sets dx.nativelowprec, or use f32tof16".into(),
        )
    }
}

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    remove_hints(module);
    keep_bindings_of_exports(module);
    for function in module.functions() {
        if function.is_declaration() && function.intrinsic_name().is_none() {
            for call in function.calls() {
                copy_by_value(module, call);
            }
        } else if function.is_exported() {
            copy_written_parameters(module, function);
        }
    }
    let (precise, has_half_bits) = (module.metadata_kind(PRECISE), has_native_16_bit(module));
    for instruction in module.instructions() {
        // Flags survive LLVM's passes, and this metadata does not. It comes back at the end.
        if instruction.metadata(precise).is_some() {
            instruction.set_fast_math(FastMath::default());
        }
        if instruction.opcode() == Opcode::BitCast
            && !has_half_bits
            && instruction.operand(0).ty().scalar() == module.half()
            && instruction.ty().scalar() != module.half()
            && instruction.is_used()
        {
            report.error_at(instruction, HalfBits);
        }
    }
}

/// As in LLVM's back end, a function that is marked `hlsl.export` can declare a resource just by
/// binding it.
fn keep_bindings_of_exports(module: &Module<'_>) {
    for handle in module.intrinsic_calls(FROM_BINDING) {
        if !handle.is_used()
            && handle.function().string_attribute("hlsl.export").is_some()
            && let Some(next) = handle.next()
        {
            let b = module.before(next);
            b.call_newer_intrinsic(KEEP, &[handle.ty()], b.void(), &[handle.value()]);
        }
    }
}

/// `byval` promises the callee a copy, so the optimiser passes it a pointer into any memory, even a
/// buffer. Another module can be given only a local variable.
fn copy_by_value<'ir>(module: &Module<'ir>, call: Call<'ir>) {
    for (index, pointer) in (0..).zip(call.all_args()) {
        let attributes = call.attributes(AttributePlace::Parameter(index));
        if pointer.as_op(Opcode::Alloca).is_none()
            && let Some((ty, copy)) = slot(module, call.function(), pointer, &attributes)
        {
            fill(&module.before(*call), ty, copy, pointer);
            call.set_operand(index, copy);
        }
    }
}

/// A caller in another module may pass a variable that it still needs, so the callee writes to a copy.
fn copy_written_parameters<'ir>(module: &Module<'ir>, function: Function<'ir>) {
    for (index, parameter) in (0..).zip(function.parameters()) {
        let attributes = function.attributes(AttributePlace::Parameter(index));
        if !attributes.iter().any(|it| it.is("readonly"))
            && let Some((ty, copy)) = slot(module, function, parameter, &attributes)
            && let Some(next) = copy.as_instruction().and_then(|it| it.next())
        {
            for user in parameter.using_instructions() {
                let uses = user.indexed_operands().filter(|it| it.1 == parameter);
                uses.for_each(|(index, _)| user.set_operand(index, copy));
            }
            fill(&module.before(next), ty, copy, parameter);
        }
    }
}

/// A new local variable for what `pointer` points to, and its type, if it is passed `byval`.
fn slot<'ir>(
    module: &Module<'ir>,
    function: Function<'ir>,
    pointer: Value<'ir>,
    attributes: &[Attribute<'ir>],
) -> Option<(Type<'ir>, Value<'ir>)> {
    let ty = attributes.iter().find(|it| it.is("byval"))?.as_type()?;
    if !ty.has_fixed_size() {
        return None;
    }
    let copy = module.at_start(function).alloca(ty).value();
    if copy.ty() != pointer.ty() {
        copy.erase_if_dead();
        return None;
    }
    Some((ty, copy))
}

fn fill<'ir>(b: &Builder<'_, 'ir>, ty: Type<'ir>, copy: Value<'ir>, original: Value<'ir>) {
    let size = b.i32(b.layout().alloc_size(ty).cast_signed());
    let overloads = [copy.ty(), original.ty(), size.ty()];
    b.call_intrinsic(
        "llvm.memcpy",
        &overloads,
        &[copy, original, size, b.bool(false)],
    );
}
