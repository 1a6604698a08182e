//! `dxil-legalize-operands`: removes the operands that LLVM allows and the validator does not.
//!
//! `select i1 %c, i32 %x, i32 poison` is fine in LLVM as long as `%c` holds, and `udiv i32 %x, 0` as
//! long as it never runs. The validator refuses both on sight. So an undefined operand becomes 0, and
//! an operation that a constant makes illegal becomes the result that Direct3D gives it.

use crate::dxil::model::ops::intrinsic_name;
use crate::dxil::model::resources::{
    ATOMIC_BINOP, ATOMIC_COMPARE_EXCHANGE, Kind, LOAD_RAW, ResourceType, STORE_RAW,
};
use crate::ir::{Call, Instruction, Module, Opcode, Value};
use crate::pipeline::diagnostic::Report;
use crate::transform::intrinsic_calls::replace_fields;
use crate::transform::lanes::MAX_LANES;
use crate::transform::remove_dead_code;

const CBUFFER_ROW: u64 = 16;

pub(crate) fn run(module: &Module<'_>, _: &mut Report) {
    for function in module.empty_dead_blocks() {
        let mut has_folded = false;
        // Definitions come before their uses, where a folded value may be illegal in its turn.
        for instruction in function.reachable_instructions() {
            if !instruction.is_erased() {
                has_folded |= legalize(module, instruction);
            }
        }
        if has_folded {
            remove_dead_code(*function);
        }
    }
}

/// Tells whether `instruction` is gone.
fn legalize<'ir>(module: &Module<'ir>, instruction: Instruction<'ir>) -> bool {
    use Opcode::{SDiv, SRem, UDiv, URem};
    for (index, operand) in instruction.indexed_operands() {
        if let Some(defined) = defined(operand) {
            instruction.set_operand(index, defined);
        }
    }
    let divides = matches!(instruction.opcode(), UDiv | SDiv | URem | SRem);
    let result = match instruction.as_call() {
        Some(call) => legalize_call(module, call),
        None => {
            (divides && instruction.operand(1).is_zero()).then(|| instruction.ty().const_int(-1))
        }
    };
    match (result, instruction.as_call()) {
        (None, _) => return false,
        (Some(result), Some(call)) if result.ty().is_aggregate() => {
            let fields = Vec::from_iter(result.ty().subtypes().into_iter().map(|it| it.zero()));
            replace_fields(&module.before(instruction), call, &fields);
            call.erase();
        }
        (Some(result), _) => instruction.replace_and_erase(result),
    }
    true
}

/// `value` with 0 for each number in it that is undefined, if there are any.
fn defined(value: Value<'_>) -> Option<Value<'_>> {
    let ty = value.ty();
    if !value.is_constant() || ty.scalar().bits().is_none() || ty.lanes() > Some(MAX_LANES) {
        return None;
    }
    let lanes = (0..ty.member_count()).map(|lane| value.const_member(lane));
    let lanes: Vec<_> = lanes.collect::<Option<_>>()?;
    if !lanes.iter().any(|lane| lane.is_undefined()) {
        return value.is_undefined().then(|| ty.zero());
    }
    let lanes = lanes.into_iter().map(|lane| defined(lane).unwrap_or(lane));
    Some(ty.const_aggregate(&Vec::from_iter(lanes)))
}

/// The constant that a call must become, if any.
fn legalize_call<'ir>(module: &Module<'ir>, call: Call<'ir>) -> Option<Value<'ir>> {
    let (name, first) = (intrinsic_name(call.callee()?)?, call.all_args().next()?);
    if let Some(resource) = ResourceType::of(first.ty()) {
        clear_unused_coordinates(call, name, resource.kind);
        let row = call
            .operand(1)
            .as_u64()
            .filter(|_| name.contains(".cbufferrow."))?;
        return (row * CBUFFER_ROW >= resource.size(module.layout())).then(|| call.ty().zero());
    }
    let x = first.as_f64()?;
    let result = match name {
        "llvm.log2" if x.is_infinite() => x.log2(),
        "llvm.asin" | "llvm.acos" if x.is_infinite() => f64::NAN,
        // The difference between two threads' values.
        _ if name.starts_with("llvm.dx.ddx.") || name.starts_with("llvm.dx.ddy.") => 0.0 * x.abs(),
        _ => return None,
    };
    Some(call.ty().const_float(result))
}

/// The opposite rule holds for a coordinate that the resource does not have: it must be undefined.
fn clear_unused_coordinates(call: Call<'_>, name: &str, kind: Kind) {
    let coordinates = match name {
        LOAD_RAW | STORE_RAW => 1..3,
        ATOMIC_COMPARE_EXCHANGE => 1..call.arg_count().saturating_sub(2),
        ATOMIC_BINOP => 2..5,
        _ => return,
    };
    for index in coordinates
        .skip(kind.coordinates() as usize)
        .filter(|&index| index < call.arg_count())
    {
        call.set_operand(index, call.operand(index).ty().poison());
    }
}
