//! The instructions and calls that DXIL has.

use rustc_hash::FxHashSet;

use super::types::{BadType, Types};
use crate::dxil::model::attributes::KnownAttributes;
use crate::dxil::model::metadata::known_attachments;
use crate::dxil::model::ops::table::{BUFFER_STORE, RAW_BUFFER_STORE};
use crate::dxil::model::ops::{Op, Unavailable};
use crate::dxil::model::target::{Stage, Target};
use crate::ir::{Call, Function, Instruction, Module, Opcode, Type, Value};
use crate::pipeline::diagnostic::{Problem, Report};

#[derive(Debug, thiserror::Error)]
enum BadCode {
    #[error("DXIL has no such instruction")]
    Opcode,
    #[error(transparent)]
    Type(#[from] BadType),
    #[error("a pointer must lead into a variable, and only be loaded from or stored to")]
    Pointer,
    #[error("DXIL has no constant expression but a pointer into a variable")]
    Expression,
    #[error("an alloca must make one value, in the entry block")]
    Alloca,
    #[error("DXIL has no intrinsic {0}")]
    Intrinsic(String),
    #[error("the first operand is not the number of a known op")]
    UnknownOp,
    #[error("the function's name or signature is not that of op {0}")]
    WrongFunction(&'static str),
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
    #[error("a store's mask must be 1, 3, 7 or 15, and the lanes outside it undefined")]
    Mask,
    #[error("DXIL does not have one of the call's attributes")]
    Attribute,
    #[error("DXIL does not have some of the instruction's metadata")]
    Metadata,
}

impl Problem for BadCode {
    fn help(&self) -> Option<String> {
        match self {
            Self::Type(_) => {
                Some("it computes with i1, i16, i32, i64, half, float and double".into())
            }
            Self::Unavailable(problem) => problem.help(),
            _ => None,
        }
    }
}

pub(super) fn check<'ir>(
    module: &Module<'ir>,
    target: Target,
    types: &mut Types<'ir>,
    report: &mut Report,
) {
    let mut checker = Checker {
        module,
        target,
        types,
        attachments: known_attachments(module),
        attributes: KnownAttributes::of(module),
        good_ops: FxHashSet::default(),
    };
    for instruction in module.instructions() {
        if let Err(problem) = checker.instruction(instruction) {
            report.error_at(instruction, problem);
        }
    }
}

struct Checker<'a, 'ir> {
    module: &'a Module<'ir>,
    target: Target,
    types: &'a mut Types<'ir>,
    attachments: [u32; 7],
    attributes: KnownAttributes,
    /// The functions and op numbers that were found to go together.
    good_ops: FxHashSet<(Function<'ir>, u32)>,
}

impl<'ir> Checker<'_, 'ir> {
    fn instruction(&mut self, instruction: Instruction<'ir>) -> Result<(), BadCode> {
        use Opcode::*;
        let opcode = instruction.opcode();
        if !instruction
            .metadata_kinds()
            .iter()
            .all(|kind| self.attachments.contains(kind))
        {
            return Err(BadCode::Metadata);
        }
        // Functions that a library shares keep the vectors in their signatures.
        let is_library = self.target.stage == Stage::Library;
        let takes_vectors =
            is_library && matches!(opcode, ExtractElement | InsertElement | Call | Ret);
        let mut takes_pointers = false;
        match opcode {
            Unreachable | FNeg | Freeze | ShuffleVector | PtrToInt | PtrToAddr | IntToPtr
            | IndirectBr | Invoke | CallBr | VaArg | Resume | LandingPad | CleanupRet
            | CatchRet | CatchPad | CleanupPad | CatchSwitch | UserOp1 | UserOp2 => {
                return Err(BadCode::Opcode);
            }
            Alloca if !instruction.is_plain_alloca() => return Err(BadCode::Alloca),
            Alloca => return Ok(self.types.in_memory(instruction.allocated_type())?),
            Gep | BitCast | AddrSpaceCast => takes_pointers = true,
            Load if instruction.ty().is_pointer() => return Err(BadCode::Pointer),
            _ => {}
        }
        let mut operands = instruction.operand_count();
        if let Some(call) = instruction.as_call() {
            (operands, takes_pointers) = (call.arg_count(), true);
            if self.call(call)? {
                return Ok(());
            }
        }
        let of_value = |ty: Type<'ir>| if takes_vectors { ty.scalar() } else { ty };
        self.types.of_value(of_value(instruction.ty()))?;
        self.gep_source(instruction.value())?;
        let address = instruction.pointer_index();
        for (index, operand) in (0..operands).zip(instruction.operands()) {
            if operand.ty().is_pointer() {
                (takes_pointers || address == Some(index))
                    .then_some(())
                    .ok_or(BadCode::Pointer)?;
                self.constant_pointer(operand)?;
            } else if operand.is_expression() {
                return Err(BadCode::Expression);
            } else if !operand.is_block() {
                self.types.of_value(of_value(operand.ty()))?;
            }
        }
        Ok(())
    }

    /// What a caller passes to a library has whatever type the caller gave it.
    fn gep_source(&mut self, pointer: Value<'ir>) -> Result<(), BadType> {
        match pointer.as_gep() {
            Some(gep) if self.target.stage != Stage::Library => self.types.in_memory(gep.source),
            _ => Ok(()),
        }
    }

    fn constant_pointer(&mut self, mut pointer: Value<'ir>) -> Result<(), BadCode> {
        while pointer.is_expression() {
            self.gep_source(pointer)?;
            if pointer.operands().skip(1).any(Value::is_expression) {
                return Err(BadCode::Expression);
            }
            pointer = pointer.operand(0);
        }
        let leads_to_variable = !pointer.is_constant() || pointer.as_variable().is_some();
        leads_to_variable.then_some(()).ok_or(BadCode::Pointer)
    }

    /// Tells whether the operands have been checked too.
    fn call(&mut self, call: Call<'ir>) -> Result<bool, BadCode> {
        if !call
            .all_attributes()
            .all(|(_, attribute)| self.attributes.contains(attribute))
        {
            return Err(BadCode::Attribute);
        }
        // The call graph reports an indirect call.
        let Some(callee) = call.callee() else {
            return Ok(true);
        };
        let code = call.all_args().next().and_then(Value::as_u32);
        if !code.is_some_and(|code| self.good_ops.contains(&(callee, code))) {
            match callee.name() {
                name if name.starts_with("llvm.lifetime.") && self.target.at_least(6) => {
                    return Ok(true);
                }
                name if name.starts_with("llvm.") => return Err(BadCode::Intrinsic(name)),
                name if !name.starts_with("dx.op.") => return Ok(false),
                name => self.op(
                    callee,
                    &name,
                    code.and_then(Op::with_code).ok_or(BadCode::UnknownOp)?,
                )?,
            }
        }
        if [Some(BUFFER_STORE.code), Some(RAW_BUFFER_STORE.code)].contains(&code) {
            check_mask(call)?;
        }
        if call.all_args().any(Value::is_expression) {
            return Err(BadCode::Expression);
        }
        Ok(true)
    }

    fn op(&mut self, callee: Function<'ir>, name: &str, op: &'static Op) -> Result<(), BadCode> {
        let mut overloads = op
            .overloads
            .iter()
            .copied()
            .map(Some)
            .chain(op.overloads.is_empty().then_some(None));
        let overload = overloads
            .find(|&overload| op.function_name(overload) == name)
            .filter(|&overload| op.class.ty(self.module, overload) == Ok(callee.value_type()))
            .ok_or(BadCode::WrongFunction(op.name))?;
        op.check_model(self.target, overload)
            .and_then(|()| match self.target.stage {
                Stage::Library => Ok(()),
                stage => op.check_stage(stage),
            })
            .map_err(|cause| Unavailable { op, cause })?;
        self.good_ops.insert((callee, op.code));
        Ok(())
    }
}

fn check_mask(store: Call<'_>) -> Result<(), BadCode> {
    const FIRST_LANE: u32 = 4;
    const MASK: u32 = 8;
    let mask = store
        .operand(MASK)
        .as_u32()
        .filter(|mask| matches!(mask, 1 | 3 | 7 | 15));
    let is_exact = |mask: u32| {
        (FIRST_LANE + mask.count_ones()..MASK).all(|lane| store.operand(lane).is_undefined())
    };
    mask.is_some_and(is_exact)
        .then_some(())
        .ok_or(BadCode::Mask)
}
