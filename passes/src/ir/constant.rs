//! Making and reading constants.

use llvm_sys::core::*;

use super::ffi::raw_parts;
use super::{Type, TypeKind, Value};

impl<'ir> Type<'ir> {
    /// The low bits of `value`, in every lane of an integer type.
    pub fn const_int(self, value: i64) -> Value<'ir> {
        let scalar = self.scalar();
        let TypeKind::Int { bits } = scalar.kind() else {
            panic!("{self} is not an integer type")
        };
        // LLVM wants a value that fits its type.
        let unused = 64u32.saturating_sub(bits);
        let fitted = (value << unused) >> unused;
        self.splat(Value::new(unsafe {
            LLVMConstInt(scalar.raw(), fitted as u64, 1)
        }))
    }

    /// `value`, rounded to nearest, in every lane of a floating-point type.
    pub fn const_float(self, value: f64) -> Value<'ir> {
        assert!(
            self.scalar().is_float(),
            "{self} is not a floating-point type"
        );
        self.splat(Value::new(unsafe {
            LLVMConstReal(self.scalar().raw(), value)
        }))
    }

    fn splat(self, scalar: Value<'ir>) -> Value<'ir> {
        self.lanes().map_or(scalar, |lanes| {
            self.const_aggregate(&vec![scalar; lanes as usize])
        })
    }

    /// A vector, an array or a struct of these constants.
    pub(crate) fn const_aggregate(self, members: &[Value<'ir>]) -> Value<'ir> {
        let fits = |(index, it): (u64, &Value<'ir>)| {
            it.is_constant() && self.member(index) == Some(it.ty())
        };
        assert!(members.len() as u64 == self.member_count() && (0..).zip(members).all(fits));
        let (members, count) = raw_parts(members);
        Value::new(match self.kind() {
            TypeKind::Vector { .. } => unsafe { LLVMConstVector(members, count) },
            TypeKind::Array { element, length } => unsafe {
                LLVMConstArray2(element.raw(), members, length)
            },
            TypeKind::Struct => unsafe { LLVMConstNamedStruct(self.raw(), members, count) },
            _ => panic!("{self} has no members"),
        })
    }

    pub(crate) fn zero(self) -> Value<'ir> {
        Value::new(unsafe { LLVMConstNull(self.raw()) })
    }

    pub(crate) fn undef(self) -> Value<'ir> {
        Value::new(unsafe { LLVMGetUndef(self.raw()) })
    }

    /// The poison of this type.
    pub fn poison(self) -> Value<'ir> {
        Value::new(unsafe { LLVMGetPoison(self.raw()) })
    }
}

impl<'ir> Value<'ir> {
    /// Whether this is a constant, which the address of a global is too.
    pub fn is_constant(self) -> bool {
        unsafe { LLVMIsConstant(self.raw()) != 0 }
    }

    /// Whether this is a constant expression.
    pub(crate) fn is_expression(self) -> bool {
        self.is_a(LLVMIsAConstantExpr)
    }

    /// Whether this is a constant with no bit set.
    pub(crate) fn is_zero(self) -> bool {
        unsafe { LLVMIsNull(self.raw()) != 0 }
    }

    /// Whether this is `undef` or `poison`.
    pub fn is_undefined(self) -> bool {
        unsafe { LLVMIsUndef(self.raw()) != 0 }
    }

    pub(crate) fn is_poison(self) -> bool {
        unsafe { LLVMIsPoison(self.raw()) != 0 }
    }

    /// A constant scalar integer of up to 64 bits, sign-extended.
    pub fn as_i64(self) -> Option<i64> {
        self.is_small_int()
            .then(|| unsafe { LLVMConstIntGetSExtValue(self.raw()) })
    }

    /// A constant scalar integer of up to 64 bits, zero-extended.
    pub(crate) fn as_u64(self) -> Option<u64> {
        self.is_small_int()
            .then(|| unsafe { LLVMConstIntGetZExtValue(self.raw()) })
    }

    /// A constant scalar integer that, zero-extended, fits in 32 bits.
    pub(crate) fn as_u32(self) -> Option<u32> {
        self.as_u64()?.try_into().ok()
    }

    /// Whether this is a plain integer constant, of any width.
    pub(crate) fn is_int_constant(self) -> bool {
        self.is_a(LLVMIsAConstantInt)
    }

    fn is_small_int(self) -> bool {
        self.is_int_constant() && matches!(self.ty().kind(), TypeKind::Int { bits: ..=64 })
    }

    /// A constant `half`, `float` or `double`.
    pub fn as_f64(self) -> Option<f64> {
        (self.is_a(LLVMIsAConstantFP) && self.ty().is_float())
            .then(|| unsafe { LLVMConstRealGetDouble(self.raw(), &mut 0) })
    }

    /// The bytes of a constant array of `i8`.
    pub(crate) fn as_bytes(self) -> Option<&'ir [u8]> {
        let is_string =
            self.is_a(LLVMIsAConstantDataArray) && unsafe { LLVMIsConstantString(self.raw()) != 0 };
        is_string.then(|| unsafe {
            let mut length = 0;
            let start = LLVMGetAsString(self.raw(), &mut length);
            std::slice::from_raw_parts(start.cast(), length)
        })
    }

    /// The constant in every lane of a vector, or a scalar constant itself. So
    /// `value.as_splat()?.as_f64()` reads `0.5` and `splat (float 0.5)` alike.
    pub fn as_splat(self) -> Option<Self> {
        let Some(lanes) = self.ty().lanes() else {
            return self.is_constant().then_some(self);
        };
        let first = self.const_member(0)?;
        (1..lanes.into())
            .all(|lane| self.const_member(lane) == Some(first))
            .then_some(first)
    }

    /// A lane, element or field of a constant.
    pub fn const_member(self, index: u64) -> Option<Self> {
        let index = u32::try_from(index)
            .ok()
            .filter(|_| self.is_constant() && index < self.ty().member_count())?;
        Value::maybe(unsafe { LLVMGetAggregateElement(self.raw(), index) })
    }
}
