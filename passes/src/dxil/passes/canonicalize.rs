//! `dxil-canonicalize`: takes out what a front end writes only for LLVM's own use.
//!
//! `static const float R = sqrt(2.0);` comes with `llvm.invariant.start(@R)`, which tells the
//! optimiser that `@R` will not change. To the later passes it would look as if the address escaped.
//! Such calls go. So does `llvm.trap`: a GPU has no traps, so the thread just ends there.

use crate::dxil::model::metadata::PRECISE;
use crate::dxil::model::types::has_native_16_bit;
use crate::ir::{Attribute, AttributePlace, Call, FastMath, Module, Opcode};
use crate::pipeline::diagnostic::{Problem, Report};
use crate::transform::remove_hints;

#[derive(Debug, thiserror::Error)]
#[error("without native 16-bit types a half has minimum precision, and so no bits to cast")]
struct HalfBits;

impl Problem for HalfBits {
    fn help(&self) -> Option<String> {
        Some(
            "compile with -enable-16bit-types, which sets dx.nativelowprec, or use f32tof16".into(),
        )
    }
}

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    remove_hints(module);
    for function in module.functions() {
        if function.is_declaration() && function.intrinsic_name().is_none() {
            function
                .calls()
                .into_iter()
                .for_each(|call| copy_by_value(module, call));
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

/// `byval` promises the callee a copy, so the optimiser passes it a pointer into any memory, even a
/// buffer. Another module can be given only a local variable.
fn copy_by_value<'ir>(module: &Module<'ir>, call: Call<'ir>) {
    for (index, pointer) in (0..)
        .zip(call.all_args())
        .filter(|(_, it)| it.ty() == module.pointer(0) && it.as_op(Opcode::Alloca).is_none())
    {
        let attributes = call.attributes(AttributePlace::Parameter(index));
        let Some(ty) = attributes
            .into_iter()
            .find(|it| it.is("byval"))
            .and_then(Attribute::as_type)
        else {
            continue;
        };
        let (b, copy) = (
            module.before(*call),
            module.at_start(call.function()).alloca(ty).value(),
        );
        if copy.ty() != pointer.ty() || !ty.has_fixed_size() {
            copy.erase_if_dead();
            continue;
        }
        let size = b.i32(b.layout().alloc_size(ty).cast_signed());
        b.call_intrinsic(
            "llvm.memcpy",
            &[copy.ty(), pointer.ty(), size.ty()],
            &[copy, pointer, size, b.int(1).zero()],
        );
        call.set_operand(index, copy);
    }
}
