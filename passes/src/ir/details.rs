//! The details of values that no pass asks for, but that a writer of bitcode must record.

use llvm_sys::core::*;
use llvm_sys::{LLVMAtomicOrdering, LLVMIntPredicate, LLVMRealPredicate};

use super::{Block, Global, Instruction, Opcode, Type, TypeKind, Value};

/// How an atomic access is ordered, from the weakest to the strongest.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Ordering {
    NotAtomic,
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

impl From<LLVMAtomicOrdering> for Ordering {
    fn from(raw: LLVMAtomicOrdering) -> Self {
        use LLVMAtomicOrdering::*;
        match raw {
            LLVMAtomicOrderingNotAtomic => Self::NotAtomic,
            LLVMAtomicOrderingUnordered => Self::Unordered,
            LLVMAtomicOrderingMonotonic => Self::Monotonic,
            LLVMAtomicOrderingAcquire => Self::Acquire,
            LLVMAtomicOrderingRelease => Self::Release,
            LLVMAtomicOrderingAcquireRelease => Self::AcquireRelease,
            LLVMAtomicOrderingSequentiallyConsistent => Self::SequentiallyConsistent,
        }
    }
}

impl Value<'_> {
    /// The bits of a constant integer or floating-point number, with a NaN's payload.
    pub(crate) fn as_bits(self) -> Option<u64> {
        if !self.is_a(LLVMIsAConstantFP) {
            return self.as_u64();
        }
        let int = unsafe { LLVMIntTypeInContext(self.ty().context(), self.ty().bits()?) };
        Value::new(unsafe { LLVMConstBitCast(self.raw(), int) }).as_u64()
    }
}

impl Global<'_> {
    pub(crate) fn is_read_only(self) -> bool {
        self.as_variable().is_some() && unsafe { LLVMIsGlobalConstant(self.raw()) != 0 }
    }
}

impl Type<'_> {
    pub(crate) fn is_opaque(self) -> bool {
        self.kind() == TypeKind::Struct && unsafe { LLVMIsOpaqueStruct(self.raw()) != 0 }
    }
}

impl<'ir> Instruction<'ir> {
    /// The number that LLVM has always given the predicate of this `icmp` or `fcmp`.
    pub(crate) fn predicate_number(self) -> u32 {
        match self.opcode() {
            Opcode::ICmp => LLVMIntPredicate::from(self.int_predicate()) as u32,
            _ => LLVMRealPredicate::from(self.float_predicate()) as u32,
        }
    }

    /// Likewise for the operation of an `atomicrmw`.
    pub(crate) fn rmw_number(self) -> u32 {
        assert_eq!(self.opcode(), Opcode::AtomicRmw);
        unsafe { LLVMGetAtomicRMWBinOp(self.raw()) as u32 }
    }

    /// Whether an `add`, `sub`, `mul` or `shl` has `nuw`, and whether it has `nsw`.
    pub(crate) fn wrap_flags(self) -> [bool; 2] {
        use Opcode::*;
        assert!(matches!(self.opcode(), Add | Sub | Mul | Shl));
        unsafe { [LLVMGetNUW(self.raw()) != 0, LLVMGetNSW(self.raw()) != 0] }
    }

    pub(crate) fn is_exact(self) -> bool {
        use Opcode::*;
        matches!(self.opcode(), UDiv | SDiv | LShr | AShr)
            && unsafe { LLVMGetExact(self.raw()) != 0 }
    }

    /// The ordering of an access; of a `cmpxchg`, when it succeeds.
    pub(crate) fn ordering(self) -> Ordering {
        assert!(self.pointer_index().is_some());
        match self.opcode() {
            Opcode::CmpXchg => unsafe { LLVMGetCmpXchgSuccessOrdering(self.raw()) }.into(),
            _ => unsafe { LLVMGetOrdering(self.raw()) }.into(),
        }
    }

    /// The cases of a `switch`, without its default.
    pub(crate) fn cases(self) -> impl Iterator<Item = (Value<'ir>, Block<'ir>)> {
        assert_eq!(self.opcode(), Opcode::Switch);
        let raw = self.raw();
        (1..unsafe { LLVMGetNumSuccessors(raw) }).map(move |index| unsafe {
            let value = Value::new(LLVMGetSwitchCaseValue(raw, index));
            (value, Block::new(LLVMGetSuccessor(raw, index)))
        })
    }
}
