//! The body of a function.
//!
//! Its parameters and its instructions that have results are numbered on from the module's values.
//! An operand is mostly written as its distance back from the instruction, and one that is defined
//! further down is followed by its type, which the reader cannot know yet.

use rustc_hash::FxHashMap;

use super::metadata::Nodes;
use super::stream::{Stream, alignment, signed};
use super::values::{Values, is_constant};
use super::{Result, Unwritable, block};
use crate::ir::{Block, FastMath, Function, Instruction, Opcode, Ordering, Value};

const BLOCK_COUNT: u32 = 1;
const BINARY: u32 = 2;
const CAST: u32 = 3;
const EXTRACT_ELEMENT: u32 = 6;
const INSERT_ELEMENT: u32 = 7;
const RETURN: u32 = 10;
const BRANCH: u32 = 11;
const SWITCH: u32 = 12;
const PHI: u32 = 16;
const ALLOCA: u32 = 19;
const LOAD: u32 = 20;
const EXTRACT_VALUE: u32 = 26;
const COMPARE: u32 = 28;
const SELECT: u32 = 29;
const CALL: u32 = 34;
const ATOMIC_RMW: u32 = 38;
const ATOMIC_LOAD: u32 = 41;
const GEP: u32 = 43;
const STORE: u32 = 44;
const ATOMIC_STORE: u32 = 45;
const COMPARE_EXCHANGE: u32 = 46;
/// In the block of attachments.
const ATTACHMENT: u32 = 11;

/// These bits say that the record gives its type itself, and not through a pointer's.
const EXPLICIT_ALLOCA_TYPE: u64 = 1 << 6;
const EXPLICIT_CALL_TYPE: u64 = 1 << 15;
/// LLVM 3.7's only scope besides a single thread.
const ALL_THREADS: u64 = 1;

/// A function whose constants and metadata are in the module's tables.
pub(super) struct Body<'ir> {
    instructions: Vec<Instruction<'ir>>,
    /// The numbers of values, counted from the first parameter.
    locals: FxHashMap<Value<'ir>, u64>,
    parameter_count: u64,
    blocks: FxHashMap<Block<'ir>, u64>,
    attachments: Vec<Vec<u64>>,
}

impl<'ir> Body<'ir> {
    pub(super) fn collect(
        function: Function<'ir>,
        values: &mut Values<'_, 'ir>,
        nodes: &mut Nodes<'ir>,
    ) -> Result<Self> {
        let written = function
            .walk()
            .filter(|it| !is_constant(it.value()) && !is_lifetime_marker(*it));
        let mut locals: FxHashMap<_, _> = function.parameters().zip(0..).collect();
        let (parameter_count, mut attachments) = (locals.len() as u64, Vec::new());
        let mut instructions = Vec::new();
        for (index, instruction) in (0..).zip(written) {
            instructions.push(instruction);
            for operand in instruction.operands() {
                if is_constant(operand) {
                    values.constant(operand)?;
                }
            }
            if instruction.opcode() == Opcode::Switch {
                instruction
                    .cases()
                    .try_for_each(|(case, _)| values.constant(case).map(drop))?;
            }
            if !instruction.ty().is_void() {
                locals.insert(instruction.value(), locals.len() as u64);
            }
            let attached = nodes.add_attached(instruction, values)?;
            if !attached.is_empty() {
                attachments.push([vec![index], attached].concat());
            }
        }
        let blocks = function.blocks().zip(0..).collect();
        Ok(Self {
            instructions,
            locals,
            parameter_count,
            blocks,
            attachments,
        })
    }

    pub(super) fn write(&self, values: &mut Values<'_, 'ir>) -> Result<Stream> {
        let mut out = Stream::default();
        out.record(BLOCK_COUNT, &[self.blocks.len() as u64]);
        let next = values.count() + self.parameter_count;
        let mut record = Record {
            body: self,
            values,
            next,
            operands: Vec::new(),
        };
        for &instruction in &self.instructions {
            let code = record.encode(instruction)?;
            out.record(code, &record.operands);
            record.operands.clear();
            record.next += u64::from(!instruction.ty().is_void());
        }
        let mut attachments = Stream::default();
        self.attachments
            .iter()
            .for_each(|it| attachments.record(ATTACHMENT, it));
        out.block(block::ATTACHMENTS, attachments);
        Ok(out)
    }
}

/// They are the only intrinsics that `dxil-verify` lets through.
fn is_lifetime_marker(instruction: Instruction<'_>) -> bool {
    let callee = instruction.as_call().and_then(|call| call.callee());
    callee.is_some_and(|it| it.intrinsic_name().is_some())
}

/// The operands of one instruction's record.
struct Record<'a, 'p, 'ir> {
    body: &'a Body<'ir>,
    values: &'a mut Values<'p, 'ir>,
    /// The number that the instruction's result gets.
    next: u64,
    operands: Vec<u64>,
}

impl<'ir> Record<'_, '_, 'ir> {
    /// Fills in the operands, and gives the record's code.
    fn encode(&mut self, instruction: Instruction<'ir>) -> Result<u32> {
        let operand = |index| instruction.operand(index);
        let unknown = || Unwritable::Inexpressible(format!("`{}`", instruction.value()));
        let opcode = instruction.opcode();
        if let Some(operator) = binary_operator(opcode) {
            self.typed(operand(0))?.untyped(operand(1))?.push(operator);
            self.operands.extend(flags(instruction));
            return Ok(BINARY);
        }
        if let Some(operator) = cast_operator(opcode) {
            self.typed(operand(0))?
                .type_of(instruction.value())?
                .push(operator);
            return Ok(CAST);
        }
        if instruction.pointer_index().is_some() {
            return self.access(instruction);
        }
        Ok(match opcode {
            Opcode::ICmp | Opcode::FCmp => {
                self.typed(operand(0))?
                    .untyped(operand(1))?
                    .push(instruction.predicate_number());
                self.operands.extend(flags(instruction));
                COMPARE
            }
            Opcode::Select => {
                self.typed(operand(1))?
                    .untyped(operand(2))?
                    .typed(operand(0))?;
                SELECT
            }
            Opcode::ExtractValue => {
                self.typed(operand(0))?;
                self.operands
                    .extend(instruction.indices().iter().map(|&it| u64::from(it)));
                EXTRACT_VALUE
            }
            Opcode::ExtractElement => {
                self.typed(operand(0))?.typed(operand(1))?;
                EXTRACT_ELEMENT
            }
            Opcode::InsertElement => {
                self.typed(operand(0))?
                    .untyped(operand(1))?
                    .typed(operand(2))?;
                INSERT_ELEMENT
            }
            Opcode::Alloca => {
                let ty = self.values.types.of(instruction.allocated_type())?;
                self.push(ty).type_of(operand(0))?.absolute(operand(0))?;
                self.push(alignment(instruction.alignment()) | EXPLICIT_ALLOCA_TYPE);
                ALLOCA
            }
            Opcode::Gep => {
                let gep = instruction.as_gep().ok_or_else(unknown)?;
                let source = self.values.types.of(gep.source)?;
                self.push(gep.inbounds).push(source);
                instruction
                    .operands()
                    .try_for_each(|it| self.typed(it).map(drop))?;
                GEP
            }
            Opcode::Call => {
                let call = instruction.as_call().ok_or_else(unknown)?;
                let callee = call.callee().ok_or_else(unknown)?;
                let (attributes, ty) = (0u64, self.values.types.of_function(callee)?);
                self.push(attributes)
                    .push(EXPLICIT_CALL_TYPE)
                    .push(ty)
                    .typed(callee.value())?;
                call.all_args()
                    .try_for_each(|it| self.untyped(it).map(drop))?;
                CALL
            }
            Opcode::Phi => {
                self.type_of(instruction.value())?;
                for (value, block) in instruction.incoming() {
                    let distance = self.next.wrapping_sub(self.number(value)?);
                    self.push(signed(distance.cast_signed())).block(block);
                }
                PHI
            }
            Opcode::Ret => {
                instruction
                    .operands()
                    .try_for_each(|it| self.typed(it).map(drop))?;
                RETURN
            }
            Opcode::Br => {
                instruction
                    .block()
                    .successors()
                    .for_each(|it| self.block(it));
                if instruction.operand_count() > 1 {
                    self.untyped(operand(0))?;
                }
                BRANCH
            }
            Opcode::Switch => {
                let default = instruction
                    .block()
                    .successors()
                    .next()
                    .ok_or_else(unknown)?;
                self.type_of(operand(0))?
                    .untyped(operand(0))?
                    .block(default);
                for (case, block) in instruction.cases() {
                    self.absolute(case)?.block(block);
                }
                SWITCH
            }
            _ => return Err(unknown()),
        })
    }

    fn access(&mut self, instruction: Instruction<'ir>) -> Result<u32> {
        let operand = |index| instruction.operand(index);
        let (opcode, is_atomic) = (instruction.opcode(), instruction.is_atomic());
        let aligned = alignment(instruction.alignment());
        let code = match opcode {
            Opcode::Load => {
                self.typed(operand(0))?
                    .type_of(instruction.value())?
                    .push(aligned);
                if is_atomic { ATOMIC_LOAD } else { LOAD }
            }
            Opcode::Store => {
                self.typed(operand(1))?.typed(operand(0))?.push(aligned);
                if is_atomic { ATOMIC_STORE } else { STORE }
            }
            Opcode::AtomicRmw => {
                self.typed(operand(0))?
                    .untyped(operand(1))?
                    .push(instruction.rmw_number());
                ATOMIC_RMW
            }
            _ => {
                self.typed(operand(0))?
                    .typed(operand(1))?
                    .untyped(operand(2))?;
                COMPARE_EXCHANGE
            }
        };
        self.push(instruction.is_volatile());
        if opcode == Opcode::CmpXchg {
            // LLVM 3.7 lets no failure be ordered more strongly than the success, so both get the
            // strongest ordering, as they do in Microsoft's compiler.
            let (ordering, is_weak) = (Ordering::SequentiallyConsistent as u64, false);
            self.push(ordering)
                .push(ALL_THREADS)
                .push(ordering)
                .push(is_weak);
        } else if is_atomic {
            self.push(instruction.ordering() as u64).push(ALL_THREADS);
        }
        Ok(code)
    }

    fn push(&mut self, operand: impl Into<u64>) -> &mut Self {
        self.operands.push(operand.into());
        self
    }

    fn number(&mut self, value: Value<'ir>) -> Result<u64> {
        match self.body.locals.get(&value) {
            Some(local) => Ok(self.values.count() + local),
            None => self.values.constant(value),
        }
    }

    fn absolute(&mut self, value: Value<'ir>) -> Result<&mut Self> {
        let number = self.number(value)?;
        Ok(self.push(number))
    }

    /// An operand whose type follows from another's. A distance forwards wraps in 32 bits.
    fn untyped(&mut self, value: Value<'ir>) -> Result<&mut Self> {
        let distance = self.next.wrapping_sub(self.number(value)?);
        Ok(self.push(distance as u32))
    }

    fn typed(&mut self, value: Value<'ir>) -> Result<&mut Self> {
        let number = self.number(value)?;
        self.push(self.next.wrapping_sub(number) as u32);
        if number < self.next {
            Ok(self)
        } else {
            self.type_of(value)
        }
    }

    fn type_of(&mut self, value: Value<'ir>) -> Result<&mut Self> {
        let ty = self.values.types.of_value(value)?;
        Ok(self.push(ty))
    }

    fn block(&mut self, block: Block<'ir>) {
        self.push(self.body.blocks[&block]);
    }
}

fn binary_operator(opcode: Opcode) -> Option<u64> {
    use Opcode::*;
    Some(match opcode {
        Add | FAdd => 0,
        Sub | FSub => 1,
        Mul | FMul => 2,
        UDiv => 3,
        SDiv | FDiv => 4,
        URem => 5,
        SRem | FRem => 6,
        Shl => 7,
        LShr => 8,
        AShr => 9,
        And => 10,
        Or => 11,
        Xor => 12,
        _ => return None,
    })
}

fn cast_operator(opcode: Opcode) -> Option<u64> {
    use Opcode::*;
    let in_order = [
        Trunc, ZExt, SExt, FpToUi, FpToSi, UiToFp, SiToFp, FpTrunc, FpExt, PtrToInt, IntToPtr,
        BitCast,
    ];
    Some(in_order.iter().position(|&it| it == opcode)? as u64)
}

/// The last operand of a binary operation or a comparison, if it has any flags.
fn flags(instruction: Instruction<'_>) -> Option<u64> {
    use Opcode::*;
    let from_bits = |bits: &[bool]| {
        bits.iter()
            .rev()
            .fold(0, |all, &bit| all << 1 | u64::from(bit))
    };
    let flags = match instruction.opcode() {
        Add | Sub | Mul | Shl => from_bits(&instruction.wrap_flags()),
        FAdd | FSub | FMul | FDiv | FRem | FCmp => {
            let has = |flag| instruction.fast_math().contains(flag);
            let old = [
                FastMath::NNAN,
                FastMath::NINF,
                FastMath::NSZ,
                FastMath::ARCP,
            ]
            .map(has);
            // `fast` allowed everything. Clang leaves out only `contract`, and means the same.
            let is_fast = old == [true; 4] && has(FastMath::REASSOC) && has(FastMath::AFN);
            from_bits(&old) << 1 | u64::from(is_fast)
        }
        _ => instruction.is_exact().into(),
    };
    (flags != 0).then_some(flags)
}
