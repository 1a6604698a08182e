//! Calls, phis and terminators.

use std::ptr;

use llvm_sys::core::*;

use super::{Builder, InsertionPoint, UNNAMED};
use crate::ir::ffi::raw_parts;
use crate::ir::{Block, Call, Function, Instruction, Type, Value};

impl<'ir> Builder<'_, 'ir> {
    /// Keeps the debug location.
    pub(crate) fn move_to_end(&self, block: Block<'ir>) {
        self.place.set(InsertionPoint::End(block));
    }

    /// Calls `function`; see [`Module::declare`](crate::ir::Module::declare).
    #[track_caller]
    pub fn call(&self, function: Function<'ir>, args: &[Value<'ir>]) -> Call<'ir> {
        let types = args.iter().map(|arg| arg.ty());
        assert!(
            types.eq(function.parameters().map(Value::ty)),
            "wrong arguments for {function:?}"
        );
        let (signature, (args, count)) = (function.value_type().raw(), raw_parts(args));
        Call(Instruction(self.build(|raw| unsafe {
            LLVMBuildCall2(raw, signature, function.raw(), args, count, UNNAMED)
        })))
    }

    /// Calls an intrinsic; see `Module::intrinsic`.
    pub(crate) fn call_intrinsic(
        &self,
        name: &'static str,
        overloads: &[Type<'ir>],
        args: &[Value<'ir>],
    ) -> Value<'ir> {
        self.call(self.intrinsic(name, overloads), args).value()
    }

    /// Calls an intrinsic that came after LLVM 22, which accepts it if it is declared.
    pub(crate) fn call_newer_intrinsic(
        &self,
        name: &str,
        overloads: &[Type<'ir>],
        result: Type<'ir>,
        args: &[Value<'ir>],
    ) -> Value<'ir> {
        let signature = result.function(&Vec::from_iter(args.iter().map(|arg| arg.ty())));
        let name = name.to_owned() + &self.overload_suffix(overloads);
        let known = self
            .function(&name)
            .filter(|it| it.value_type() == signature);
        let callee = known.unwrap_or_else(|| self.add_function(&name, signature));
        self.call(callee, args).value()
    }

    pub(crate) fn phi(&self, ty: Type<'ir>) -> Instruction<'ir> {
        Instruction(self.build(|raw| unsafe {
            // Debug records belong to the instruction below them, and a phi may have none.
            if let InsertionPoint::Before(next) = self.place.get() {
                LLVMPositionBuilderBeforeInstrAndDbgRecords(raw, next.raw());
                LLVMSetCurrentDebugLocation2(raw, self.debug_location);
            }
            LLVMBuildPhi(raw, ty.raw(), UNNAMED)
        }))
    }

    pub(crate) fn ret(&self, result: Option<Value<'ir>>) {
        self.build(|raw| unsafe { LLVMBuildRet(raw, result.map_or(ptr::null_mut(), Value::raw)) });
    }

    pub(crate) fn branch(&self, to: Block<'ir>) {
        self.build(|raw| unsafe { LLVMBuildBr(raw, to.raw()) });
    }

    #[track_caller]
    pub(crate) fn branch_if(&self, condition: Value<'ir>, then: Block<'ir>, otherwise: Block<'ir>) {
        assert_eq!(condition.ty(), self.int(1));
        self.build(|raw| unsafe {
            LLVMBuildCondBr(raw, condition.raw(), then.raw(), otherwise.raw())
        });
    }
}
