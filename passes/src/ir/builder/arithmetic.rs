//! Arithmetic, comparisons and casts.

use llvm_sys::core::*;

use super::{Builder, UNNAMED};
use crate::ir::ffi::gaps::lowerdeck_is_valid_cast;
use crate::ir::{FloatPredicate, Instruction, IntPredicate, Opcode, Type, Value};

macro_rules! binary_operations {
    ($($method:ident = $opcode:ident),* $(,)?) => {$(
        #[track_caller]
        pub(crate) fn $method(&self, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
            self.binary(Opcode::$opcode, left, right)
        }
    )*};
}

macro_rules! casts {
    ($($method:ident = $opcode:ident),* $(,)?) => {$(
        pub(crate) fn $method(&self, value: Value<'ir>, to: Type<'ir>) -> Value<'ir> {
            self.cast(Opcode::$opcode, value, to)
        }
    )*};
}

impl<'ir> Builder<'_, 'ir> {
    binary_operations! {
        add = Add, sub = Sub, mul = Mul, udiv = UDiv, urem = URem, shl = Shl, lshr = LShr,
        ashr = AShr, and = And, or = Or, xor = Xor, fadd = FAdd, fsub = FSub, fmul = FMul,
        fdiv = FDiv,
    }

    casts! { trunc = Trunc, zext = ZExt, sext = SExt, bitcast = BitCast }

    /// An arithmetic or bitwise operation, such as [`Opcode::Add`].
    #[track_caller]
    pub fn binary(&self, opcode: Opcode, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        let fits = match opcode.is_float_binary() {
            true => left.ty().is_floating(),
            false => opcode.is_binary() && left.ty().scalar().is_int(),
        };
        assert!(fits, "{opcode:?} cannot compute on {}", left.ty());
        assert_eq!(left.ty(), right.ty());
        self.build(|raw| unsafe {
            LLVMBuildBinOp(raw, opcode.into(), left.raw(), right.raw(), UNNAMED)
        })
    }

    /// A shift by a constant, which is left out if that is 0.
    pub(crate) fn shift(
        &self,
        opcode: Opcode,
        value: Value<'ir>,
        bits: impl Into<i64>,
    ) -> Value<'ir> {
        match bits.into() {
            0 => value,
            bits => self.binary(opcode, value, value.ty().const_int(bits)),
        }
    }

    pub(crate) fn not(&self, value: Value<'ir>) -> Value<'ir> {
        self.xor(value, value.ty().const_int(-1))
    }

    /// A cast to the value's own type returns the value.
    #[track_caller]
    pub fn cast(&self, opcode: Opcode, value: Value<'ir>, to: Type<'ir>) -> Value<'ir> {
        if value.ty() == to {
            return value;
        }
        let is_valid =
            unsafe { lowerdeck_is_valid_cast(opcode.into(), value.ty().raw(), to.raw()) };
        assert!(is_valid, "{opcode:?} cannot make {to} of {value}");
        self.build(|raw| unsafe {
            LLVMBuildCast(raw, opcode.into(), value.raw(), to.raw(), UNNAMED)
        })
    }

    /// Truncates or extends an integer, as its width and `to`'s demand.
    #[track_caller]
    pub(crate) fn resize(&self, value: Value<'ir>, to: Type<'ir>, signed: bool) -> Value<'ir> {
        assert!(
            to.scalar().is_int()
                && value.ty().scalar().is_int()
                && value.ty().lanes() == to.lanes()
        );
        if value.ty() == to {
            return value;
        }
        self.build(|raw| unsafe {
            LLVMBuildIntCast2(raw, value.raw(), to.raw(), signed.into(), UNNAMED)
        })
    }

    /// Compares integers or pointers.
    #[track_caller]
    pub fn icmp(&self, predicate: IntPredicate, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
        assert!(left.ty().scalar().is_int() || left.ty().scalar().is_pointer());
        assert_eq!(left.ty(), right.ty());
        self.build(|raw| unsafe {
            LLVMBuildICmp(raw, predicate.into(), left.raw(), right.raw(), UNNAMED)
        })
    }

    /// Whether an integer has this value.
    pub(crate) fn equals(&self, value: Value<'ir>, number: u32) -> Value<'ir> {
        self.icmp(IntPredicate::Eq, value, value.ty().const_int(number.into()))
    }

    /// Compares floating-point values.
    #[track_caller]
    pub fn fcmp(
        &self,
        predicate: FloatPredicate,
        left: Value<'ir>,
        right: Value<'ir>,
    ) -> Value<'ir> {
        assert!(left.ty().is_floating());
        assert_eq!(left.ty(), right.ty());
        self.build(|raw| unsafe {
            LLVMBuildFCmp(raw, predicate.into(), left.raw(), right.raw(), UNNAMED)
        })
    }

    /// Chooses `then` where `condition` is true.
    #[track_caller]
    pub fn select(
        &self,
        condition: Value<'ir>,
        then: Value<'ir>,
        otherwise: Value<'ir>,
    ) -> Value<'ir> {
        assert!([self.int(1), then.ty().with_scalar(self.int(1))].contains(&condition.ty()));
        assert_eq!(then.ty(), otherwise.ty());
        self.build(|raw| unsafe {
            LLVMBuildSelect(raw, condition.raw(), then.raw(), otherwise.raw(), UNNAMED)
        })
    }

    /// A select that stays an instruction, even if all its operands are constants.
    pub(crate) fn select_instruction(
        &self,
        condition: Value<'ir>,
        then: Value<'ir>,
        otherwise: Value<'ir>,
    ) -> Instruction<'ir> {
        self.unfolded(condition, |condition| {
            self.select(condition, then, otherwise)
        })
    }

    #[track_caller]
    pub(crate) fn fneg(&self, value: Value<'ir>) -> Value<'ir> {
        assert!(value.ty().is_floating());
        self.build(|raw| unsafe { LLVMBuildFNeg(raw, value.raw(), UNNAMED) })
    }

    pub(crate) fn freeze(&self, value: Value<'ir>) -> Instruction<'ir> {
        Instruction(self.build(|raw| unsafe { LLVMBuildFreeze(raw, value.raw(), UNNAMED) }))
    }
}
