//! What all values have: a type, a name, operands and users.

use std::{fmt, iter};

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMValueRef;
use llvm_sys::{LLVMGEPFlagNUW, LLVMValue};

use super::ffi::{borrowed_text, handle, take_message};
use super::{Call, Function, Global, Instruction, Opcode, Type};

handle! {
    /// An instruction, a constant, an argument or a global.
    pub Value(LLVMValue)
}

/// A `getelementptr`, be it an instruction or a constant expression.
pub(crate) struct Gep<'ir> {
    pub source: Type<'ir>,
    pub base: Value<'ir>,
    pub indices: Vec<Value<'ir>>,
    pub inbounds: bool,
    pub no_unsigned_wrap: bool,
}

impl<'ir> Value<'ir> {
    /// This handle as a plain value; for instructions, calls, functions and globals.
    pub fn value(self) -> Self {
        self
    }

    /// Its type, which is `void` for an instruction without a result.
    pub fn ty(self) -> Type<'ir> {
        Type::new(unsafe { LLVMTypeOf(self.raw()) })
    }

    /// The name without its sigil; empty for a numbered value.
    pub fn name(self) -> String {
        let mut length = 0;
        unsafe { borrowed_text(LLVMGetValueName2(self.raw(), &mut length), length) }.into_owned()
    }

    pub(crate) fn set_name(self, name: &str) {
        unsafe { LLVMSetValueName2(self.raw(), name.as_ptr().cast(), name.len()) }
    }

    /// Moves `other`'s name here.
    pub(crate) fn take_name(self, other: Self) {
        let name = other.name();
        other.set_name("");
        self.set_name(&name);
    }

    pub(super) fn is_a(self, class: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef) -> bool {
        !unsafe { class(self.raw()) }.is_null()
    }

    /// This value, if it is an instruction.
    pub fn as_instruction(self) -> Option<Instruction<'ir>> {
        self.is_a(LLVMIsAInstruction).then_some(Instruction(self))
    }

    /// This value, if it is a `call`.
    pub fn as_call(self) -> Option<Call<'ir>> {
        self.is_a(LLVMIsACallInst)
            .then_some(Call(Instruction(self)))
    }

    /// This value, if it is a function.
    pub fn as_function(self) -> Option<Function<'ir>> {
        self.is_a(LLVMIsAFunction).then_some(Function(Global(self)))
    }

    /// This value as a global variable.
    pub fn as_variable(self) -> Option<Global<'ir>> {
        self.is_a(LLVMIsAGlobalVariable).then_some(Global(self))
    }

    /// Whether this is a global variable or an alloca, whose memory overlaps no other's.
    pub(crate) fn is_variable(self) -> bool {
        self.as_variable().is_some() || self.as_op(Opcode::Alloca).is_some()
    }

    pub(crate) fn is_argument(self) -> bool {
        self.is_a(LLVMIsAArgument)
    }

    pub(crate) fn is_block(self) -> bool {
        self.is_a(LLVMIsABasicBlock)
    }

    /// The opcode of an instruction or a constant expression.
    pub(crate) fn operation(self) -> Option<Opcode> {
        match self.as_instruction() {
            Some(instruction) => Some(instruction.opcode()),
            None => self
                .is_a(LLVMIsAConstantExpr)
                .then(|| unsafe { LLVMGetConstOpcode(self.raw()) }.into()),
        }
    }

    /// This value, if it is an instruction with that opcode.
    pub fn as_op(self, opcode: Opcode) -> Option<Instruction<'ir>> {
        self.as_instruction()
            .filter(|instruction| instruction.opcode() == opcode)
    }

    pub(crate) fn as_gep(self) -> Option<Gep<'ir>> {
        (self.operation()? == Opcode::Gep).then(|| Gep {
            source: Type::new(unsafe { LLVMGetGEPSourceElementType(self.raw()) }),
            base: self.operand(0),
            indices: self.operands().skip(1).collect(),
            inbounds: unsafe { LLVMIsInBounds(self.raw()) != 0 },
            no_unsigned_wrap: unsafe { LLVMGEPGetNoWrapFlags(self.raw()) } & LLVMGEPFlagNUW != 0,
        })
    }

    pub(crate) fn operand_count(self) -> u32 {
        if self.is_a(LLVMIsAUser) {
            unsafe { LLVMGetNumOperands(self.raw()) as u32 }
        } else {
            0
        }
    }

    /// Panics if there is no such operand. An erased instruction has none.
    #[track_caller]
    pub fn operand(self, index: u32) -> Self {
        assert!(index < self.operand_count());
        Value::new(unsafe { LLVMGetOperand(self.raw(), index) })
    }

    #[track_caller]
    pub(crate) fn last_operand(self) -> Self {
        self.operand(self.operand_count() - 1)
    }

    /// The operands, in order.
    pub fn operands(self) -> impl Iterator<Item = Self> {
        (0..self.operand_count())
            .filter_map(move |index| Value::maybe(unsafe { LLVMGetOperand(self.raw(), index) }))
    }

    /// The operands, each with its index.
    pub(crate) fn indexed_operands(self) -> impl Iterator<Item = (u32, Self)> {
        (0..).zip(self.operands())
    }

    /// The types of the operands, and then this value's.
    pub(crate) fn types(self) -> impl Iterator<Item = Type<'ir>> {
        self.operands().chain([self]).map(Self::ty)
    }

    /// The intrinsic that this value is a call to; see [`Function::intrinsic_name`].
    pub(crate) fn called_intrinsic(self) -> Option<&'static str> {
        self.as_call()?.callee()?.intrinsic_name()
    }

    /// A snapshot of the users, one for each use, the newest first. Plain constants have none.
    pub fn users(self) -> Vec<Self> {
        self.lazy_users().collect()
    }

    /// A snapshot of the users that are instructions with this opcode.
    pub(crate) fn users_that(self, opcode: Opcode) -> Vec<Instruction<'ir>> {
        self.lazy_users()
            .filter_map(|it| it.as_op(opcode))
            .collect()
    }

    /// A snapshot of the users that are instructions.
    pub(crate) fn using_instructions(self) -> Vec<Instruction<'ir>> {
        self.lazy_users().filter_map(Self::as_instruction).collect()
    }

    /// Whether anything uses it.
    pub fn is_used(self) -> bool {
        self.lazy_users().next().is_some()
    }

    /// The user of a value that has exactly one use.
    pub(crate) fn only_user(self) -> Option<Self> {
        let mut users = self.lazy_users();
        users.next().filter(|_| users.next().is_none())
    }

    /// Private, because uses must not change while this runs.
    pub(super) fn lazy_users(self) -> impl Iterator<Item = Self> {
        let mut next = unsafe { LLVMGetFirstUse(self.raw()) };
        iter::from_fn(move || {
            let current = (!next.is_null()).then_some(next)?;
            next = unsafe { LLVMGetNextUse(current) };
            Some(Value::new(unsafe { LLVMGetUser(current) }))
        })
    }
}

/// Takes time in proportion to the module, to number its values.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_erased() {
            return f.write_str("<erased>");
        }
        f.write_str(unsafe { take_message(LLVMPrintValueToString(self.raw())) }.trim())
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
