//! `spirv-verify`: refuses what `llc` 22 is known to crash on, or to turn into a module that is
//! invalid or wrong.
//!
//! `%h = select i1 %c, %left, %right` of handles is an error here that names the instruction, in place of
//! a stack dump there.

use crate::ir::{Call, Instruction, Module, Opcode, Ordering, Type, Value};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report};
use crate::spirv::expansions::expansion_for;
use crate::spirv::layout::{mislaid_buffers, mislaid_push_constants};
use crate::spirv::model::{
    HANDLES, UNBOUNDED, as_creator, is_handle, is_odd_integer, space, texel_lane,
};
use crate::transform::handles::{INDEX_OPERAND, RANGE_OPERAND};
use crate::transform::is_long_vector;
use crate::transform::types::holders_of;

/// Intrinsics that have neither an instruction in `llc` nor an expansion here.
const UNSELECTABLE: [&str; 4] = [
    "llvm.canonicalize",
    "llvm.sincos",
    "llvm.spv.resource.getdimensions.x",
    "llvm.matrix.",
];

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("llc cannot compile a handle that is stored, loaded, passed on or chosen")]
    CarriedHandle,
    #[error("a resource's set, binding and size must be constants")]
    Binding,
    #[error(
        "llc would declare 2^32 - 1 descriptors for this array of resources, which has no size"
    )]
    Unbounded,
    #[error("llc would not put the members of {0} where HLSL does")]
    Layout(String),
    #[error("llc cannot declare a typed buffer of 64-bit values that a driver accepts")]
    WideTexel,
    #[error("llc cannot compile a value of type {0}")]
    Type(String),
    #[error("llc cannot compile {0}, or computes it wrongly")]
    Intrinsic(String),
    #[error("llc has no form of {0} that Vulkan accepts")]
    Atomic(&'static str),
    #[error("Vulkan allows workgroup memory no initial value, and {0} has one")]
    InitialValue(String),
}

impl Problem for Fault {
    const KIND: DiagnosticKind = DiagnosticKind::Validation;

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::CarriedHandle => "run spirv-forward-handle-accesses first",
            Self::Unbounded => "give the array a size, or mask the index",
            Self::Layout(_) => "run spirv-pack-buffers first",
            Self::WideTexel => "use a structured buffer, or a typed buffer of uint2",
            Self::Atomic(_) => {
                r#"it can compile `atomicrmw` on i32, `monotonic`, with syncscope("device") or syncscope("workgroup")"#
            }
            Self::InitialValue(_) => "store the value in the shader, before a barrier",
            Self::Binding | Self::Type(_) | Self::Intrinsic(_) => return None,
        };
        Some(help.to_owned())
    }
}

pub(crate) fn run(module: &Module<'_>, report: &mut Report) {
    for variable in module.variables() {
        if variable.ty().address_space() == Some(space::WORKGROUP)
            && variable.initializer().is_some_and(|it| !it.is_undefined())
        {
            report.error(Fault::InitialValue(variable.name()));
        }
    }
    for variable in mislaid_push_constants(module) {
        report.error(Fault::Layout(variable.base.name()));
    }
    for (creator, contents) in mislaid_buffers(module) {
        report.error_at(*creator, Fault::Layout(contents.to_string()));
    }
    let mut holds_handle = holders_of(is_handle);
    for instruction in module.instructions() {
        let value = instruction.value();
        let fault = match as_creator(value) {
            Some(creator) => check_resource(module, creator),
            None if holds_handle(value.ty())
                || instruction.opcode() == Opcode::Store
                    && holds_handle(instruction.accessed_type()) =>
            {
                Some(Fault::CarriedHandle)
            }
            None => check_type(value.ty())
                .or_else(|| check_atomic(instruction))
                .or_else(|| check_call(module, value.as_call()?)),
        };
        if let Some(fault) = fault {
            report.error_at(instruction, fault);
        }
    }
}

fn check_resource<'ir>(module: &Module<'ir>, creator: Call<'ir>) -> Option<Fault> {
    if !HANDLES.binding(creator).into_iter().all(Value::is_constant) {
        Some(Fault::Binding)
    } else if creator.arg_count() > INDEX_OPERAND
        && creator.operand(RANGE_OPERAND).as_u32() == Some(UNBOUNDED)
    {
        Some(Fault::Unbounded)
    } else {
        texel_lane(creator.ty())
            .filter(|&it| it == module.int(64) || it == module.double())
            .map(|_| Fault::WideTexel)
    }
}

fn check_type(ty: Type<'_>) -> Option<Fault> {
    (is_odd_integer(ty.scalar()) || is_long_vector(ty)).then(|| Fault::Type(ty.to_string()))
}

fn check_atomic(instruction: Instruction<'_>) -> Option<Fault> {
    Some(Fault::Atomic(match instruction.opcode() {
        Opcode::Fence => "a fence",
        Opcode::CmpXchg => "cmpxchg",
        Opcode::AtomicRmw if instruction.ty().bits() != Some(32) => {
            "an atomic on other than 32 bits"
        }
        Opcode::AtomicRmw if !matches!(instruction.ordering(), Ordering::Monotonic) => {
            "an atomic with this ordering"
        }
        Opcode::AtomicRmw if !instruction.has_scope() => "an atomic without a scope",
        _ => return None,
    }))
}

fn check_call<'ir>(module: &Module<'ir>, call: Call<'ir>) -> Option<Fault> {
    let callee = call.callee()?;
    let name = callee.intrinsic_name()?;
    let is_faulty = name.starts_with("llvm.dx.")
        || UNSELECTABLE.iter().any(|it| name.starts_with(it))
        || expansion_for(callee).is_some_and(|it| it.applies(module, call));
    is_faulty.then(|| Fault::Intrinsic(callee.name()))
}
