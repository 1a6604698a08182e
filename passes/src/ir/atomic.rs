//! Atomic instructions.

use llvm_sys::core::*;
use llvm_sys::{LLVMAtomicOrdering, LLVMAtomicRMWBinOp};

use super::ffi::gaps::lowerdeck_build_rmw_result;
use super::{Builder, Instruction, Opcode, Value};

/// The operations of `atomicrmw` on integers that shader targets have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RmwOperation {
    Add,
    Sub,
    And,
    Or,
    Xor,
    Min,
    Max,
    UMin,
    UMax,
    Exchange,
}

impl RmwOperation {
    fn raw(self) -> LLVMAtomicRMWBinOp {
        use LLVMAtomicRMWBinOp::*;
        match self {
            Self::Add => LLVMAtomicRMWBinOpAdd,
            Self::Sub => LLVMAtomicRMWBinOpSub,
            Self::And => LLVMAtomicRMWBinOpAnd,
            Self::Or => LLVMAtomicRMWBinOpOr,
            Self::Xor => LLVMAtomicRMWBinOpXor,
            Self::Min => LLVMAtomicRMWBinOpMin,
            Self::Max => LLVMAtomicRMWBinOpMax,
            Self::UMin => LLVMAtomicRMWBinOpUMin,
            Self::UMax => LLVMAtomicRMWBinOpUMax,
            Self::Exchange => LLVMAtomicRMWBinOpXchg,
        }
    }
}

impl Instruction<'_> {
    /// `None` for another operation, and for anything but an `atomicrmw`.
    pub(crate) fn rmw_operation(self) -> Option<RmwOperation> {
        use RmwOperation::*;
        let raw = unsafe { LLVMGetAtomicRMWBinOp(self.as_op(Opcode::AtomicRmw)?.raw()) };
        [Add, Sub, And, Or, Xor, Min, Max, UMin, UMax, Exchange]
            .into_iter()
            .find(|it| it.raw() == raw)
    }

    /// Gives a load, a store or an `atomicrmw` the ordering and scope of another of its kind.
    pub(crate) fn copy_ordering(self, model: Self) {
        assert!(model.is_atomic() && self.opcode() == model.opcode());
        assert!(matches!(
            self.opcode(),
            Opcode::Load | Opcode::Store | Opcode::AtomicRmw
        ));
        unsafe {
            LLVMSetOrdering(self.raw(), LLVMGetOrdering(model.raw()));
            LLVMSetAtomicSyncScopeID(self.raw(), LLVMGetAtomicSyncScopeID(model.raw()));
        }
    }

    /// Whether an atomic names a `syncscope`.
    pub(crate) fn has_scope(self) -> bool {
        const SYSTEM: u32 = 1;
        assert!(self.is_atomic());
        unsafe { LLVMGetAtomicSyncScopeID(self.raw()) != SYSTEM }
    }

    /// Takes `weak` off a `cmpxchg`.
    pub(crate) fn make_strong(self) {
        assert_eq!(self.opcode(), Opcode::CmpXchg);
        unsafe { LLVMSetWeak(self.raw(), 0) }
    }
}

impl<'ir> Builder<'_, 'ir> {
    /// A `monotonic` operation in the named scope.
    pub(crate) fn atomic_rmw(
        &self,
        operation: RmwOperation,
        pointer: Value<'ir>,
        operand: Value<'ir>,
        scope: &str,
    ) -> Instruction<'ir> {
        assert!(pointer.ty().is_pointer() && operand.ty().is_sized());
        Instruction(self.build(|raw| unsafe {
            let scope = LLVMGetSyncScopeID(self.context(), scope.as_ptr().cast(), scope.len());
            let ordering = LLVMAtomicOrdering::LLVMAtomicOrderingMonotonic;
            LLVMBuildAtomicRMWSyncScope(
                raw,
                operation.raw(),
                pointer.raw(),
                operand.raw(),
                ordering,
                scope,
            )
        }))
    }

    /// Builds the value that an `atomicrmw` leaves in memory that held `old`.
    pub(crate) fn rmw_result(&self, rmw: Instruction<'ir>, old: Value<'ir>) -> Value<'ir> {
        assert!(rmw.opcode() == Opcode::AtomicRmw && rmw.ty() == old.ty());
        self.build(|raw| unsafe { lowerdeck_build_rmw_result(raw, rmw.raw(), old.raw()) })
    }
}
