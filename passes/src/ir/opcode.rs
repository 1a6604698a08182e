//! Opcodes, predicates and flags, under the names that the IR prints.

use llvm_sys::{LLVMIntPredicate, LLVMOpcode, LLVMRealPredicate};

/// Declares an enum that mirrors one of the C API's, with conversions both ways.
macro_rules! mirror {
    ($(#[$doc:meta])* $name:ident($c:ident) { $($ours:ident = $theirs:ident),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs, reason = "the names are those that the IR prints")]
        pub enum $name { $($ours),* }

        impl From<$c> for $name {
            fn from(raw: $c) -> Self {
                match raw { $($c::$theirs => Self::$ours),* }
            }
        }

        impl From<$name> for $c {
            fn from(ours: $name) -> Self {
                match ours { $($name::$ours => Self::$theirs),* }
            }
        }
    };
}

mirror! {
    /// What an instruction or a constant expression does.
    Opcode(LLVMOpcode) {
        Ret = LLVMRet, Br = LLVMBr, Switch = LLVMSwitch, Unreachable = LLVMUnreachable,
        FNeg = LLVMFNeg, FAdd = LLVMFAdd, FSub = LLVMFSub, FMul = LLVMFMul, FDiv = LLVMFDiv,
        FRem = LLVMFRem, Add = LLVMAdd, Sub = LLVMSub, Mul = LLVMMul, UDiv = LLVMUDiv,
        SDiv = LLVMSDiv, URem = LLVMURem, SRem = LLVMSRem, Shl = LLVMShl, LShr = LLVMLShr,
        AShr = LLVMAShr, And = LLVMAnd, Or = LLVMOr, Xor = LLVMXor,
        Alloca = LLVMAlloca, Load = LLVMLoad, Store = LLVMStore, Gep = LLVMGetElementPtr,
        Fence = LLVMFence, CmpXchg = LLVMAtomicCmpXchg, AtomicRmw = LLVMAtomicRMW,
        Trunc = LLVMTrunc, ZExt = LLVMZExt, SExt = LLVMSExt, FpToUi = LLVMFPToUI,
        FpToSi = LLVMFPToSI, UiToFp = LLVMUIToFP, SiToFp = LLVMSIToFP, FpTrunc = LLVMFPTrunc,
        FpExt = LLVMFPExt, PtrToInt = LLVMPtrToInt, PtrToAddr = LLVMPtrToAddr,
        IntToPtr = LLVMIntToPtr, BitCast = LLVMBitCast, AddrSpaceCast = LLVMAddrSpaceCast,
        ICmp = LLVMICmp, FCmp = LLVMFCmp, Phi = LLVMPHI, Call = LLVMCall, Select = LLVMSelect,
        Freeze = LLVMFreeze, ExtractElement = LLVMExtractElement,
        InsertElement = LLVMInsertElement, ShuffleVector = LLVMShuffleVector,
        ExtractValue = LLVMExtractValue, InsertValue = LLVMInsertValue,
        IndirectBr = LLVMIndirectBr, Invoke = LLVMInvoke, CallBr = LLVMCallBr, VaArg = LLVMVAArg,
        Resume = LLVMResume, LandingPad = LLVMLandingPad, CleanupRet = LLVMCleanupRet,
        CatchRet = LLVMCatchRet, CatchPad = LLVMCatchPad, CleanupPad = LLVMCleanupPad,
        CatchSwitch = LLVMCatchSwitch, UserOp1 = LLVMUserOp1, UserOp2 = LLVMUserOp2,
    }
}

mirror! {
    /// The condition of an `icmp`.
    IntPredicate(LLVMIntPredicate) {
        Eq = LLVMIntEQ, Ne = LLVMIntNE,
        Ugt = LLVMIntUGT, Uge = LLVMIntUGE, Ult = LLVMIntULT, Ule = LLVMIntULE,
        Sgt = LLVMIntSGT, Sge = LLVMIntSGE, Slt = LLVMIntSLT, Sle = LLVMIntSLE,
    }
}

mirror! {
    /// The condition of an `fcmp`.
    FloatPredicate(LLVMRealPredicate) {
        False = LLVMRealPredicateFalse, True = LLVMRealPredicateTrue,
        Oeq = LLVMRealOEQ, Ogt = LLVMRealOGT, Oge = LLVMRealOGE, Olt = LLVMRealOLT,
        Ole = LLVMRealOLE, One = LLVMRealONE, Ord = LLVMRealORD, Uno = LLVMRealUNO,
        Ueq = LLVMRealUEQ, Ugt = LLVMRealUGT, Uge = LLVMRealUGE, Ult = LLVMRealULT,
        Ule = LLVMRealULE, Une = LLVMRealUNE,
    }
}

impl Opcode {
    pub(crate) fn is_float_binary(self) -> bool {
        use Opcode::*;
        matches!(self, FAdd | FSub | FMul | FDiv | FRem)
    }

    pub(crate) fn is_binary(self) -> bool {
        use Opcode::*;
        self.is_float_binary()
            || matches!(self, Add | Sub | Mul | UDiv | SDiv | URem | SRem)
            || matches!(self, Shl | LShr | AShr | And | Or | Xor)
    }
}

impl IntPredicate {
    /// The same comparison, of signed numbers.
    pub(crate) fn signed(self) -> Self {
        match self {
            Self::Ugt => Self::Sgt,
            Self::Uge => Self::Sge,
            Self::Ult => Self::Slt,
            Self::Ule => Self::Sle,
            _ => self,
        }
    }

    /// The same comparison, of unsigned numbers.
    pub(crate) fn unsigned(self) -> Self {
        [Self::Ugt, Self::Uge, Self::Ult, Self::Ule]
            .into_iter()
            .find(|it| it.signed() == self)
            .unwrap_or(self)
    }

    pub(crate) fn is_signed(self) -> bool {
        matches!(self, Self::Sgt | Self::Sge | Self::Slt | Self::Sle)
    }
}

/// A set of fast-math flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FastMath(pub(super) llvm_sys::LLVMFastMathFlags);

impl FastMath {
    /// What Clang allows by default, which is all but `contract`. DXIL's `fast` stands for this.
    pub const FAST: Self = Self(llvm_sys::LLVMFastMathAll & !llvm_sys::LLVMFastMathAllowContract);
    /// `afn`: functions may be approximated.
    pub const AFN: Self = Self(llvm_sys::LLVMFastMathApproxFunc);
    /// `arcp`: a division may use the reciprocal.
    pub const ARCP: Self = Self(llvm_sys::LLVMFastMathAllowReciprocal);
    /// `ninf`: no value is infinite.
    pub const NINF: Self = Self(llvm_sys::LLVMFastMathNoInfs);
    /// `reassoc`: operations may be regrouped.
    pub const REASSOC: Self = Self(llvm_sys::LLVMFastMathAllowReassoc);
    /// `nnan`: no value is NaN.
    pub const NNAN: Self = Self(llvm_sys::LLVMFastMathNoNaNs);
    /// `nsz`: the sign of zero does not matter.
    pub const NSZ: Self = Self(llvm_sys::LLVMFastMathNoSignedZeros);

    /// Whether all of `flags` are set.
    pub fn contains(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }
}
