//! Functions and intrinsic declarations.

use std::iter;

use llvm_sys::core::*;

use super::ffi::subclass;
use super::{Block, Call, Global, Instruction, Type, Value};

subclass! {
    /// A function, defined or only declared.
    Function(Global)
}

impl<'ir> Function<'ir> {
    pub(super) fn maybe(raw: llvm_sys::prelude::LLVMValueRef) -> Option<Self> {
        Value::maybe(raw).map(|value| Function(Global(value)))
    }

    pub(crate) fn return_type(self) -> Type<'ir> {
        Type::new(unsafe { LLVMGetReturnType(self.value_type().raw()) })
    }

    pub(crate) fn parameters(self) -> impl Iterator<Item = Value<'ir>> {
        let raw = self.raw();
        (0..unsafe { LLVMCountParams(raw) })
            .map(move |index| Value::new(unsafe { LLVMGetParam(raw, index) }))
    }

    /// The name of an intrinsic that LLVM knows, without overload suffixes: `llvm.sin`.
    /// The verifier has checked the signature of such a function.
    pub(crate) fn intrinsic_name(self) -> Option<&'static str> {
        let id = unsafe { LLVMGetIntrinsicID(self.raw()) };
        let mut length = 0;
        let name = (id != 0).then(|| unsafe { LLVMIntrinsicGetName(id, &mut length) })?;
        // The name stands in a static table.
        str::from_utf8(unsafe { std::slice::from_raw_parts(name.cast(), length) }).ok()
    }

    /// The blocks, in the order of the text.
    pub(crate) fn blocks(self) -> impl Iterator<Item = Block<'ir>> {
        let first = Block::maybe(unsafe { LLVMGetFirstBasicBlock(self.raw()) });
        iter::successors(first, |block| {
            Block::maybe(unsafe { LLVMGetNextBasicBlock(block.raw()) })
        })
    }

    /// A snapshot, which stays valid while the function is edited.
    pub(crate) fn instructions(self) -> Vec<Instruction<'ir>> {
        self.blocks().flat_map(Block::lazy_instructions).collect()
    }

    /// A snapshot of the calls to this function, the newest first.
    pub(crate) fn calls(self) -> Vec<Call<'ir>> {
        let calls = self.users().into_iter().filter_map(Value::as_call);
        calls.filter(|call| call.callee() == Some(self)).collect()
    }
}
