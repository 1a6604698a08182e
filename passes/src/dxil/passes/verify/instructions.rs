//! The instructions that DXIL has, and the operands that they may take.

use super::metadata::{Attachments, BadMetadata};
use super::ops::{BadOp, Ops};
use super::pointers::{BadPointer, Pointers, data_operands};
use super::types::{BadType, Place, Types, is_op_struct};
use crate::dxil::model::attributes::KnownAttributes;
use crate::dxil::model::shader_flags::Flags;
use crate::dxil::model::shader_info::ShaderInfo;
use crate::dxil::model::types::is_shared;
use crate::ir::{Call, Instruction, Module, Opcode, Value};
use crate::pipeline::diagnostic::{DiagnosticKind, Problem, Report, ensure};

/// The last operation of `atomicrmw` that LLVM 3.7 has is `umin`.
const LAST_RMW_OPERATION: u32 = 10;

#[derive(Debug, thiserror::Error)]
enum BadCode {
    #[error("DXIL has no such instruction [Instr.Allowed]")]
    Opcode,
    #[error("{0} [Types.Defined]")]
    Type(#[from] BadType),
    #[error("DXIL has no constant expression but a pointer into a variable")]
    Expression,
    #[error("an alloca must make one value, in the entry block")]
    Alloca,
    #[error("DXIL has no intrinsic {0} [Decl.DxilFnExtern]")]
    Intrinsic(String),
    #[error("DXIL does not have one of the call's attributes [Decl.FnAttribute]")]
    Attribute,
    #[error("DXIL has no calls with a variable number of arguments")]
    Variadic,
    #[error("an operand is undefined [Instr.NoReadingUninitialized]")]
    Undefined,
    #[error("this divides by zero [Instr.NoIDivByZero, Instr.NoUDivByZero]")]
    DivisionByZero,
    #[error("only the result of an op or of a cmpxchg can be taken apart [Instr.ExtractValue]")]
    ExtractValue,
    #[error("the struct that an op returns can only be taken apart [Instr.DxilStructUser]")]
    OpStruct,
    #[error(
        "a 16-bit type has no certain bits to cast, unless it is native [Instr.MinPrecisonBitCast]"
    )]
    MinPrecisionBitCast,
    #[error(
        "an atomic instruction needs groupshared memory [Instr.AtomicOpNonGroupsharedOrRecord]"
    )]
    AtomicPlace,
    #[error("DXIL's atomic operations are those on i32 and i64 that LLVM 3.7 has [Instr.Allowed]")]
    AtomicOperation,
    #[error("a 64-bit atomic operation needs shader model 6.6 [Sm.OpcodeInInvalidFunction]")]
    Atomic64,
    #[error(transparent)]
    Pointer(#[from] BadPointer),
    #[error(transparent)]
    Op(#[from] BadOp),
    #[error(transparent)]
    Metadata(#[from] BadMetadata),
}

impl Problem for BadCode {
    const KIND: DiagnosticKind = DiagnosticKind::Validation;

    fn help(&self) -> Option<String> {
        let help = match self {
            Self::Type(_) => "it computes with i1, i16, i32, i64, half, float and double",
            Self::MinPrecisionBitCast => super::NATIVE_MODE,
            Self::Op(problem) => return problem.help(),
            _ => return None,
        };
        Some(help.into())
    }
}

pub(super) fn check<'ir>(
    module: &Module<'ir>,
    info: &ShaderInfo<'ir>,
    types: &mut Types<'ir>,
    report: &mut Report,
) {
    let mut checker = Checker {
        info,
        types,
        attachments: Attachments::new(module, info),
        attributes: KnownAttributes::of(module),
        ops: Ops::new(module, info),
        pointers: Pointers::new(module),
    };
    for instruction in module.walk() {
        if let Err(problem) = checker.instruction(instruction) {
            report.error_at(instruction, problem);
        }
    }
}

struct Checker<'a, 'ir> {
    info: &'a ShaderInfo<'ir>,
    types: &'a mut Types<'ir>,
    attachments: Attachments,
    attributes: KnownAttributes,
    ops: Ops<'a, 'ir>,
    pointers: Pointers<'ir>,
}

impl<'ir> Checker<'_, 'ir> {
    fn instruction(&mut self, instruction: Instruction<'ir>) -> Result<(), BadCode> {
        self.attachments.check(instruction)?;
        if let Some(call) = instruction.as_call()
            && self.built_in_call(call)?
        {
            return Ok(());
        }
        self.opcode(instruction)?;
        self.values(instruction)
    }

    /// Tells whether the callee is DXIL's own, in which case the operands have been checked too.
    fn built_in_call(&mut self, call: Call<'ir>) -> Result<bool, BadCode> {
        ensure(self.attributes.covers(call), BadCode::Attribute)?;
        // The call graph reports an indirect call.
        let Some(callee) = call.callee() else {
            return Ok(true);
        };
        if self.ops.check(call, callee)? {
            let has_expression = call.all_args().any(Value::is_expression);
            return ensure(!has_expression, BadCode::Expression).map(|()| true);
        }
        match callee.name() {
            name if name.starts_with("llvm.lifetime.") && self.info.target.at_least(6) => Ok(true),
            name if name.starts_with("llvm.") => Err(BadCode::Intrinsic(name)),
            _ if callee.parameters().count() != call.arg_count() as usize => Err(BadCode::Variadic),
            _ => Ok(false),
        }
    }

    /// The rules of single opcodes.
    fn opcode(&mut self, instruction: Instruction<'ir>) -> Result<(), BadCode> {
        use Opcode::*;
        let operand = |index| instruction.operand(index);
        let is_native = self.info.flags.contains(Flags::NATIVE_LOW_PRECISION);
        Err(match instruction.opcode() {
            Unreachable | FNeg | Freeze | Fence | ShuffleVector | InsertValue | PtrToInt
            | PtrToAddr | IntToPtr | AddrSpaceCast | IndirectBr | Invoke | CallBr | VaArg
            | Resume | LandingPad | CleanupRet | CatchRet | CatchPad | CleanupPad | CatchSwitch
            | UserOp1 | UserOp2 => BadCode::Opcode,
            Alloca if !instruction.is_plain_alloca() => BadCode::Alloca,
            Alloca => {
                return Ok(self
                    .types
                    .in_memory(instruction.allocated_type(), Place::Private)?);
            }
            SDiv | UDiv if operand(1).is_zero() => BadCode::DivisionByZero,
            ExtractValue
                if operand(0).as_op(CmpXchg).is_none() && !is_op_struct(operand(0).ty()) =>
            {
                BadCode::ExtractValue
            }
            BitCast
                if !is_native
                    && self.pointers.pointees.seen_type(instruction.value()).bits() == Some(16) =>
            {
                BadCode::MinPrecisionBitCast
            }
            _ if instruction.is_atomic() => return self.atomic(instruction),
            _ => return Ok(()),
        })
    }

    fn atomic(&self, access: Instruction<'ir>) -> Result<(), BadCode> {
        let ty = access.accessed_type();
        let is_newer =
            access.opcode() == Opcode::AtomicRmw && access.rmw_number() > LAST_RMW_OPERATION;
        Err(match ty.bits() {
            _ if !access.pointer().is_some_and(is_shared) => BadCode::AtomicPlace,
            _ if is_newer || !ty.is_int() => BadCode::AtomicOperation,
            Some(32) => return Ok(()),
            Some(64) if self.info.target.at_least(6) => return Ok(()),
            Some(64) => BadCode::Atomic64,
            _ => BadCode::AtomicOperation,
        })
    }

    /// The rules for the result and the operands of any instruction.
    fn values(&mut self, instruction: Instruction<'ir>) -> Result<(), BadCode> {
        use Opcode::*;
        let opcode = instruction.opcode();
        // Functions that a library shares keep the vectors in their signatures.
        let passes_on = matches!(
            opcode,
            ExtractElement | InsertElement | Call | Ret | Load | Store
        );
        let place = if self.info.is_library() && passes_on {
            Place::Interface
        } else {
            Place::Private
        };
        self.types.of_value(instruction.ty(), place)?;
        if opcode != ExtractValue && is_op_struct(instruction.ty()) {
            return Err(BadCode::OpStruct);
        }

        let mut has_pointer = instruction.ty().is_pointer();
        for (index, operand) in data_operands(instruction) {
            let may_be_undefined = matches!(
                (opcode, index),
                (Phi | Call, _) | (Store | InsertElement, 0)
            );
            if operand.ty().is_pointer() {
                has_pointer = true;
            } else if operand.is_expression() {
                return Err(BadCode::Expression);
            } else if operand.is_undefined() && !may_be_undefined {
                return Err(BadCode::Undefined);
            } else if opcode != ExtractValue && is_op_struct(operand.ty()) {
                return Err(BadCode::OpStruct);
            } else if !operand.is_block() {
                self.types.of_value(operand.ty(), place)?;
            }
        }
        if has_pointer {
            self.pointers.check(instruction)?;
        }
        Ok(())
    }
}
