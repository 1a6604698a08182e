//! Integers of widths that DXIL lacks, such as `i8`, are computed in the next wider type.
//!
//! Each instruction is rebuilt on its own, between extensions and a truncation. An extension of a
//! truncation then becomes a mask or two shifts, and nothing narrow is left.

use crate::dxil::model::types::is_legal_scalar;
use crate::ir::{Builder, Call, Instruction, LiveFunction, Module, Opcode, Type, Value};

/// The type to compute in, if `ty` is an integer that DXIL lacks and one that it has is wider.
pub(super) fn wide_type<'ir>(module: &Module<'ir>, ty: Type<'ir>) -> Option<Type<'ir>> {
    let bits = ty
        .bits()
        .filter(|&bits| bits < 64 && !is_legal_scalar(ty))?;
    Some(module.int(bits.next_multiple_of(32)))
}

pub(super) fn widen<'ir>(module: &Module<'ir>, function: LiveFunction<'ir>) {
    let is_narrow = |value: Value<'ir>| wide_type(module, value.ty()).is_some();
    let mut narrow = function.instructions();
    narrow.retain(|it| is_narrow(it.value()) || it.operands().any(is_narrow));
    if narrow.is_empty() {
        return;
    }
    for instruction in narrow {
        if let Some(wide) = rebuild(module, instruction) {
            let b = module.in_place_of(instruction);
            instruction.replace_keeping_name(b.trunc(wide, instruction.ty()));
        }
    }
    for extension in function.instructions() {
        if matches!(extension.opcode(), Opcode::ZExt | Opcode::SExt)
            && is_narrow(extension.operand(0))
        {
            cancel(module, extension);
        }
    }
}

/// What an operation needs in the bits above a narrow operand.
#[derive(Clone, Copy, PartialEq)]
enum Upper {
    Anything,
    Zeros,
    Sign,
}

fn extend<'ir>(b: &Builder<'_, 'ir>, value: Value<'ir>, upper: Upper) -> Value<'ir> {
    let Some(wide) = wide_type(b, value.ty()) else {
        return value;
    };
    match value.as_op(Opcode::Trunc) {
        Some(trunc) if upper == Upper::Anything && trunc.operand(0).ty() == wide => {
            trunc.operand(0)
        }
        _ => b.resize(value, wide, upper == Upper::Sign),
    }
}

/// The result of `old` in its wide type; `None` if `old` stays, perhaps with new operands.
fn rebuild<'ir>(module: &Module<'ir>, old: Instruction<'ir>) -> Option<Value<'ir>> {
    use {Opcode::*, Upper::*};
    let (b, opcode) = (module.before(old), old.opcode());
    let ty = wide_type(module, old.ty()).unwrap_or(old.ty());
    let operand = |index, upper| extend(&b, old.operand(index), upper);
    let binary = |left, right| b.binary(opcode, operand(0, left), operand(1, right));
    Some(match opcode {
        Add | Sub | Mul | And | Or | Xor => binary(Anything, Anything),
        Shl => binary(Anything, Zeros),
        LShr | UDiv | URem => binary(Zeros, Zeros),
        AShr => binary(Sign, Zeros),
        SDiv | SRem => binary(Sign, Sign),
        ICmp => {
            let upper = if old.int_predicate().is_signed() {
                Sign
            } else {
                Zeros
            };
            b.icmp(old.int_predicate(), operand(0, upper), operand(1, upper))
        }
        Select => b.select(old.operand(0), operand(1, Anything), operand(2, Anything)),
        Phi => old.map_phi(module, ty, |b, value| extend(b, value, Anything)),
        Trunc if wide_type(module, old.operand(0).ty()).is_some() => {
            b.trunc(operand(0, Anything), ty)
        }
        ZExt if ty != old.ty() => b.zext(operand(0, Zeros), ty),
        SExt if ty != old.ty() => b.sext(operand(0, Sign), ty),
        UiToFp => b.cast(opcode, operand(0, Zeros), ty),
        SiToFp => b.cast(opcode, operand(0, Sign), ty),
        FpToUi | FpToSi => b.cast(opcode, old.operand(0), ty),
        Call => intrinsic(&b, old.as_call()?, ty)?,
        Gep => {
            (1..old.operand_count()).for_each(|index| old.set_operand(index, operand(index, Sign)));
            return None;
        }
        Switch => {
            old.map_switch(|value| extend(&b, value, Zeros));
            return None;
        }
        _ => return None,
    })
}

fn intrinsic<'ir>(b: &Builder<'_, 'ir>, call: Call<'ir>, wide: Type<'ir>) -> Option<Value<'ir>> {
    let name = call.callee()?.intrinsic_name()?;
    let upper = match name {
        "llvm.umin" | "llvm.umax" | "llvm.ctpop" | "llvm.bitreverse" => Upper::Zeros,
        "llvm.smin" | "llvm.smax" | "llvm.abs" => Upper::Sign,
        _ => return None,
    };
    let spare = wide.bits()? - call.ty().bits()?;
    let args: Vec<_> = call.all_args().map(|arg| extend(b, arg, upper)).collect();
    let result = b.call_intrinsic(name, &[wide], &args);
    Some(match name {
        "llvm.bitreverse" => b.lshr(result, wide.const_int(spare.into())),
        _ => result,
    })
}

/// Extends a truncated value without leaving the wide type.
fn cancel<'ir>(module: &Module<'ir>, extension: Instruction<'ir>) {
    let (b, narrow, ty) = (
        module.before(extension),
        extension.operand(0),
        extension.ty(),
    );
    if narrow.is_constant() {
        return extension.replace_keeping_name(b.cast(extension.opcode(), narrow, ty));
    }
    let (Some(trunc), Some(from), Some(to @ ..=64)) =
        (narrow.as_op(Opcode::Trunc), narrow.ty().bits(), ty.bits())
    else {
        return;
    };
    let (bits, spare) = (
        b.resize(trunc.operand(0), ty, false),
        ty.const_int((to - from).into()),
    );
    let extended = match extension.opcode() {
        Opcode::ZExt => b.and(bits, b.lshr(ty.const_int(-1), spare)),
        _ => b.ashr(b.shl(bits, spare), spare),
    };
    extension.replace_keeping_name(extended);
}
