//! Integers of widths that the target lacks, such as `i4`, are computed in whole words. In DXIL that
//! goes for `i8`, and without native 16-bit types for `i16`, which would not have to wrap.
//!
//! Each instruction is rebuilt on its own, between extensions and a truncation: `udiv i8 %x, %y` becomes
//! `trunc (udiv (zext %x), (zext %y))`. An extension of a truncation then becomes a mask or two shifts,
//! and nothing narrow is left.

use super::remove_dead_code;
use crate::ir::{
    Builder, Call, Instruction, IntPredicate, LiveFunction, Module, Opcode, Type, TypeKind, Value,
};

/// The integers that a target has.
#[derive(Clone, Copy)]
pub(crate) struct Widths {
    /// It has each power of two from this up to 64.
    pub narrowest: u32,
}

impl Widths {
    /// The type to compute in, if `ty` is an integer that the target lacks and one that it has is wider.
    pub(crate) fn wide_type<'ir>(self, module: &Module<'ir>, ty: Type<'ir>) -> Option<Type<'ir>> {
        match ty.kind() {
            TypeKind::Int { bits: bits @ 2..64 }
                if bits < self.narrowest || !bits.is_power_of_two() =>
            {
                Some(module.int(bits.next_multiple_of(32)))
            }
            _ => None,
        }
    }

    fn extend<'ir>(self, b: &Builder<'_, 'ir>, value: Value<'ir>, upper: Upper) -> Value<'ir> {
        let Some(wide) = self.wide_type(b, value.ty()) else {
            return value;
        };
        match value.as_op(Opcode::Trunc) {
            Some(trunc) if upper == Upper::Anything && trunc.operand(0).ty() == wide => {
                trunc.operand(0)
            }
            _ => b.resize(value, wide, upper == Upper::Sign),
        }
    }
}

pub(crate) fn widen<'ir>(module: &Module<'ir>, function: LiveFunction<'ir>, widths: Widths) {
    let is_narrow = |ty| widths.wide_type(module, ty).is_some();
    let narrow = Vec::from_iter(function.walk().filter(|it| it.types().any(is_narrow)));
    if narrow.is_empty() {
        return;
    }
    for instruction in narrow {
        if let Some(wide) = rebuild(module, instruction, widths) {
            let b = module.in_place_of(instruction);
            instruction.replace_keeping_name(b.trunc(wide, instruction.ty()));
        }
    }
    for extension in function.instructions() {
        if matches!(extension.opcode(), Opcode::ZExt | Opcode::SExt)
            && is_narrow(extension.operand(0).ty())
        {
            cancel(module, extension);
        }
    }
    remove_dead_code(*function);
}

/// What an operation needs in the bits above a narrow operand.
#[derive(Clone, Copy, PartialEq)]
enum Upper {
    Anything,
    Zeros,
    Sign,
}

/// The result of `old` in its wide type; `None` if `old` stays, perhaps with new operands.
fn rebuild<'ir>(module: &Module<'ir>, old: Instruction<'ir>, widths: Widths) -> Option<Value<'ir>> {
    use {Opcode::*, Upper::*};
    let (b, opcode) = (module.before(old), old.opcode());
    let ty = widths.wide_type(module, old.ty()).unwrap_or(old.ty());
    let operand = |index, upper| widths.extend(&b, old.operand(index), upper);
    let binary = |left, right| b.binary(opcode, operand(0, left), operand(1, right));
    Some(match opcode {
        Add | Sub | Mul | And | Or | Xor => binary(Anything, Anything),
        Shl => binary(Anything, Zeros),
        LShr | UDiv | URem => binary(Zeros, Zeros),
        AShr => binary(Sign, Zeros),
        SDiv | SRem => binary(Sign, Sign),
        ICmp => {
            let predicate = old.int_predicate();
            let upper = if predicate.is_signed() { Sign } else { Zeros };
            b.icmp(predicate, operand(0, upper), operand(1, upper))
        }
        Select => b.select(old.operand(0), operand(1, Anything), operand(2, Anything)),
        Phi => old.map_phi(module, ty, |b, value| widths.extend(b, value, Anything)),
        Trunc if widths.wide_type(module, old.operand(0).ty()).is_some() => {
            b.trunc(operand(0, Anything), ty)
        }
        ZExt if ty != old.ty() => b.zext(operand(0, Zeros), ty),
        SExt if ty != old.ty() => b.sext(operand(0, Sign), ty),
        UiToFp => b.cast(opcode, operand(0, Zeros), ty),
        SiToFp => b.cast(opcode, operand(0, Sign), ty),
        FpToUi | FpToSi => b.cast(opcode, old.operand(0), ty),
        // Only DXIL lacks `i16`. Its conversions work on the low bits of a word.
        BitCast if old.operand(0).ty() == b.half() => {
            let single = b.cast(FpExt, old.operand(0), b.float());
            b.call_newer_intrinsic("llvm.dx.legacyf32tof16", &[b.float()], ty, &[single])
        }
        BitCast if ty == b.half() => {
            let single =
                b.call_intrinsic("llvm.dx.legacyf16tof32", &[b.int(32)], &[operand(0, Zeros)]);
            b.cast(FpTrunc, single, ty)
        }
        Call => intrinsic(&b, old.as_call()?, widths)?,
        Gep => {
            (1..old.operand_count()).for_each(|index| old.set_operand(index, operand(index, Sign)));
            return None;
        }
        Switch => {
            old.map_switch(|value| widths.extend(&b, value, Zeros));
            return None;
        }
        _ => return None,
    })
}

fn intrinsic<'ir>(b: &Builder<'_, 'ir>, call: Call<'ir>, widths: Widths) -> Option<Value<'ir>> {
    let (name, narrow) = (call.called_intrinsic()?, call.all_args().next()?.ty());
    let wide = widths.wide_type(b, narrow)?;
    let upper = match name.strip_prefix("llvm.")? {
        "umin"
        | "umax"
        | "ctpop"
        | "bitreverse"
        | "dx.firstbitlow"
        | "dx.firstbituhigh"
        | "dx.wave.reduce.umin"
        | "dx.wave.reduce.umax" => Upper::Zeros,
        "smin" | "smax" | "abs" | "dx.firstbitshigh" | "dx.wave.reduce.min"
        | "dx.wave.reduce.max" => Upper::Sign,
        "dx.imad"
        | "dx.umad"
        | "dx.wave.readlane"
        | "dx.wave.reduce.sum"
        | "dx.wave.reduce.usum" => Upper::Anything,
        _ => return None,
    };
    let args: Vec<_> = call
        .all_args()
        .map(|arg| widths.extend(b, arg, upper))
        .collect();
    let result = b.call_intrinsic(name, &[wide], &args);
    let spare = result
        .ty()
        .const_int((wide.bits()? - narrow.bits()?).into());
    Some(match name {
        "llvm.bitreverse" => b.lshr(result, spare),
        // These count from the top, and give -1 if they find no bit.
        "llvm.dx.firstbituhigh" | "llvm.dx.firstbitshigh" => b.select(
            b.icmp(IntPredicate::Slt, result, b.i32(0)),
            result,
            b.sub(result, spare),
        ),
        _ => result,
    })
}

/// Extends a truncated value without leaving the wide type.
fn cancel<'ir>(module: &Module<'ir>, extension: Instruction<'ir>) {
    let b = module.before(extension);
    let (narrow, ty) = (extension.operand(0), extension.ty());
    if narrow.is_constant() {
        return extension.replace_keeping_name(b.cast(extension.opcode(), narrow, ty));
    }
    let (Some(trunc), Some(from), Some(to @ ..=64)) =
        (narrow.as_op(Opcode::Trunc), narrow.ty().bits(), ty.bits())
    else {
        return;
    };
    let bits = b.resize(trunc.operand(0), ty, false);
    let spare = ty.const_int((to - from).into());
    let extended = match extension.opcode() {
        Opcode::ZExt => b.and(bits, b.lshr(ty.const_int(-1), spare)),
        _ => b.ashr(b.shl(bits, spare), spare),
    };
    extension.replace_keeping_name(extended);
}
