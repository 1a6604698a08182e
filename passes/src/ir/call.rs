//! Call instructions.

use llvm_sys::core::*;

use super::ffi::gaps::{lowerdeck_repeat_callee_attributes, lowerdeck_without_convergence_control};
use super::ffi::subclass;
use super::{Function, Instruction, Value};

subclass! {
    /// A `call`.
    pub Call(Instruction)
}

impl<'ir> Call<'ir> {
    /// This call as a plain instruction.
    pub fn instruction(self) -> Instruction<'ir> {
        self.0
    }

    /// The function called, unless the call is indirect or disagrees with its signature.
    pub fn callee(self) -> Option<Function<'ir>> {
        let function = Value::maybe(unsafe { LLVMGetCalledValue(self.raw()) })?.as_function()?;
        (function.value_type().raw() == unsafe { LLVMGetCalledFunctionType(self.raw()) })
            .then_some(function)
    }

    /// Whether this calls the intrinsic `name`, given without overload suffixes.
    pub fn is_intrinsic(self, name: &str) -> bool {
        self.called_intrinsic() == Some(name)
    }

    pub(crate) fn arg_count(self) -> u32 {
        unsafe { LLVMGetNumArgOperands(self.raw()) }
    }

    /// The arguments, in order.
    pub fn all_args(self) -> impl Iterator<Item = Value<'ir>> {
        self.operands().take(self.arg_count() as usize)
    }

    /// The arguments, if there are exactly `N`.
    pub fn args<const N: usize>(self) -> Option<[Value<'ir>; N]> {
        (self.arg_count() as usize == N)
            .then(|| std::array::from_fn(|index| self.operand(index as u32)))
    }

    pub(crate) fn is_tail(self) -> bool {
        unsafe { LLVMIsTailCall(self.raw()) != 0 }
    }

    /// Gives a direct call the attributes of its callee, in place of its own.
    pub(crate) fn repeat_callee_attributes(self) {
        unsafe { lowerdeck_repeat_callee_attributes(self.raw()) }
    }

    /// Inserts a copy before this call, without its `convergencectrl` bundle.
    pub(crate) fn without_convergence_control(self) -> Self {
        assert!(!self.is_erased());
        Self(Instruction(Value::new(unsafe {
            lowerdeck_without_convergence_control(self.raw())
        })))
    }

    pub(crate) fn set_tail(self, tail: bool) {
        unsafe { LLVMSetTailCall(self.raw(), tail.into()) }
    }
}
