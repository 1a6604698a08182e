//! Instructions: their place, their flags and the parts particular to each opcode.

use std::fmt;

use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use rustc_hash::FxHashMap;

use super::ffi::gaps::{lowerdeck_clear_fast_math, lowerdeck_split_block_above};
use super::ffi::{borrowed_text, subclass};
use super::layout::reported_alignment;
use super::{
    Block, Builder, FastMath, FloatPredicate, Function, IntPredicate, Module, Opcode, Type, Value,
};

subclass! {
    /// An instruction.
    pub Instruction(Value)
}

/// A place in the shader's source, from debug information.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SourcePosition {
    pub file: String,
    pub line: u32,
    pub column: u32,
}

impl<'ir> Instruction<'ir> {
    pub(super) fn maybe(raw: llvm_sys::prelude::LLVMValueRef) -> Option<Self> {
        Value::maybe(raw).map(Instruction)
    }

    /// What it does.
    pub fn opcode(self) -> Opcode {
        unsafe { LLVMGetInstructionOpcode(self.raw()) }.into()
    }

    #[track_caller]
    fn expect(self, opcodes: &[Opcode]) {
        assert!(
            opcodes.contains(&self.opcode()),
            "{} is no {opcodes:?}",
            self.0
        );
    }

    /// Panics if the instruction was erased.
    #[track_caller]
    pub fn block(self) -> Block<'ir> {
        Block::new(unsafe { LLVMGetInstructionParent(self.raw()) })
    }

    /// The function that it is in. Panics if it was erased.
    #[track_caller]
    pub fn function(self) -> Function<'ir> {
        self.block().function()
    }

    /// Whether it is in the block that runs once, and before all others.
    pub(crate) fn is_in_entry_block(self) -> bool {
        self.function().blocks().next() == Some(self.block())
    }

    /// The instruction below it in its block.
    pub fn next(self) -> Option<Self> {
        self.block();
        Self::maybe(unsafe { LLVMGetNextInstruction(self.raw()) })
    }

    pub(crate) fn previous(self) -> Option<Self> {
        self.block();
        Self::maybe(unsafe { LLVMGetPreviousInstruction(self.raw()) })
    }

    /// Moves the instructions above this one to a new block, which takes the old one's name and
    /// predecessors and branches to it. The old block is renamed to `name`.
    pub(crate) fn split_block_above(self, name: &str) -> Block<'ir> {
        assert!(self.opcode() != Opcode::Phi);
        let below = self.block().value();
        let above = Block::new(unsafe { lowerdeck_split_block_above(self.raw()) });
        above.value().take_name(below);
        below.set_name(name);
        above
    }

    /// Whether this is an `add`, `sub`, `mul` or `shl` marked `nsw`.
    pub(crate) fn has_no_signed_wrap(self) -> bool {
        matches!(
            self.opcode(),
            Opcode::Add | Opcode::Sub | Opcode::Mul | Opcode::Shl
        ) && unsafe { LLVMGetNSW(self.raw()) != 0 }
    }

    /// Whether this is a `mul` or `shl` marked `nuw`.
    pub(crate) fn is_unsigned_product(self) -> bool {
        matches!(self.opcode(), Opcode::Mul | Opcode::Shl) && unsafe { LLVMGetNUW(self.raw()) != 0 }
    }

    /// Whether this is an `or disjoint`.
    pub(crate) fn is_disjoint(self) -> bool {
        self.opcode() == Opcode::Or && unsafe { LLVMGetIsDisjoint(self.raw()) != 0 }
    }

    /// The new operand must have the type of the old, unless the instruction takes any such type.
    #[track_caller]
    pub fn set_operand(self, index: u32, value: Value<'ir>) {
        let (old, new) = (self.operand(index).ty(), value.ty());
        let fits = old == new
            || match (self.opcode(), index) {
                (Opcode::Gep | Opcode::ExtractElement, 1..) | (Opcode::InsertElement, 2) => {
                    new.is_int()
                }
                (Opcode::Trunc, _) => new.is_int() && new.bits() > self.ty().bits(),
                (Opcode::Store, 0) => new.is_sized(),
                (Opcode::ExtractValue, _) => new.is_aggregate() && new.subtypes() == old.subtypes(),
                _ => self.pointer_index() == Some(index) && new.is_pointer(),
            };
        assert!(fits, "{value} cannot be operand {index} of {self:?}");
        unsafe { LLVMSetOperand(self.raw(), index, value.raw()) }
    }

    /// Exchanges the operands of a binary operation.
    pub(crate) fn swap_operands(self) {
        assert!(self.opcode().is_binary());
        let [left, right] = [0, 1].map(|index| self.operand(index));
        self.set_operand(0, right);
        self.set_operand(1, left);
    }

    pub(crate) fn source_position(self) -> Option<SourcePosition> {
        let raw = self.raw();
        (!unsafe { LLVMInstructionGetDebugLoc(raw) }.is_null()).then(|| unsafe {
            let mut length = 0;
            let file = LLVMGetDebugLocFilename(raw, &mut length);
            SourcePosition {
                file: borrowed_text(file, length as usize).into_owned(),
                line: LLVMGetDebugLocLine(raw),
                column: LLVMGetDebugLocColumn(raw),
            }
        })
    }

    /// Whether this is a call to `llvm.lifetime.start` or `llvm.lifetime.end`.
    pub(crate) fn marks_lifetime(self) -> bool {
        self.called_intrinsic()
            .is_some_and(|name| name.starts_with("llvm.lifetime."))
    }

    /// The fast-math flags; none on an instruction that cannot have any.
    pub fn fast_math(self) -> FastMath {
        if self.takes_fast_math() {
            FastMath(unsafe { LLVMGetFastMathFlags(self.raw()) })
        } else {
            FastMath::default()
        }
    }

    /// Replaces the fast-math flags. Does nothing to an instruction that cannot have any.
    pub fn set_fast_math(self, flags: FastMath) {
        if self.takes_fast_math() {
            unsafe {
                lowerdeck_clear_fast_math(self.raw());
                LLVMSetFastMathFlags(self.raw(), flags.0)
            }
        }
    }

    fn takes_fast_math(self) -> bool {
        unsafe { LLVMCanValueUseFastMathFlags(self.raw()) != 0 }
    }

    pub(crate) fn compares_pointers(self) -> bool {
        self.opcode() == Opcode::ICmp && self.operand(0).ty().is_pointer()
    }

    /// The condition of an `icmp`. Panics on any other instruction.
    pub fn int_predicate(self) -> IntPredicate {
        self.expect(&[Opcode::ICmp]);
        unsafe { LLVMGetICmpPredicate(self.raw()) }.into()
    }

    /// The condition of an `fcmp`. Panics on any other instruction.
    pub fn float_predicate(self) -> FloatPredicate {
        self.expect(&[Opcode::FCmp]);
        unsafe { LLVMGetFCmpPredicate(self.raw()) }.into()
    }

    /// The indices of an `extractvalue` or `insertvalue`.
    pub(crate) fn indices(self) -> &'ir [u32] {
        self.expect(&[Opcode::ExtractValue, Opcode::InsertValue]);
        unsafe {
            std::slice::from_raw_parts(
                LLVMGetIndices(self.raw()),
                LLVMGetNumIndices(self.raw()) as usize,
            )
        }
    }

    /// The lanes that a `shufflevector` picks; `None` for poison.
    pub(crate) fn shuffle_mask(self) -> Vec<Option<u32>> {
        self.expect(&[Opcode::ShuffleVector]);
        (0..unsafe { LLVMGetNumMaskElements(self.raw()) })
            .map(|lane| u32::try_from(unsafe { LLVMGetMaskValue(self.raw(), lane) }).ok())
            .collect()
    }

    /// A phi's values, each with the block that it comes from.
    pub fn incoming(self) -> Vec<(Value<'ir>, Block<'ir>)> {
        self.expect(&[Opcode::Phi]);
        let block = |index| Block::new(unsafe { LLVMGetIncomingBlock(self.raw(), index) });
        (0..self.operand_count())
            .map(|index| (self.operand(index), block(index)))
            .collect()
    }

    pub(crate) fn add_incoming(self, value: Value<'ir>, from: Block<'ir>) {
        self.expect(&[Opcode::Phi]);
        assert_eq!(value.ty(), self.ty());
        unsafe { LLVMAddIncoming(self.raw(), &mut value.raw(), &mut from.raw(), 1) }
    }

    /// What `build` makes of each of this phi's values, at the end of the block that it comes from.
    /// `build` also gets the value's position.
    pub(crate) fn map_incoming<T: Clone>(
        self,
        module: &Module<'ir>,
        mut build: impl FnMut(&Builder<'_, 'ir>, usize, Value<'ir>) -> T,
    ) -> Vec<(T, Block<'ir>)> {
        // A phi that names a block twice must have the same value for it both times.
        let mut built = FxHashMap::default();
        let incoming = self.incoming().into_iter().enumerate();
        incoming
            .map(|(position, (value, block))| {
                let new = built
                    .entry(block)
                    .or_insert_with(|| build(&module.before(block.terminator()), position, value));
                (new.clone(), block)
            })
            .collect()
    }

    /// Gives this phi what `change` makes of each value of the phi `model`.
    pub(crate) fn add_mapped_incoming(
        self,
        module: &Module<'ir>,
        model: Self,
        mut change: impl FnMut(&Builder<'_, 'ir>, Value<'ir>) -> Value<'ir>,
    ) {
        for (value, block) in model.map_incoming(module, |b, _, value| change(b, value)) {
            self.add_incoming(value, block);
        }
    }

    /// Passes each operand through `change`, whose builder is at a place that dominates the use.
    pub(crate) fn map_operands(
        self,
        module: &Module<'ir>,
        mut change: impl FnMut(&Builder<'_, 'ir>, Value<'ir>) -> Value<'ir>,
    ) {
        let new: Vec<_> = match self.opcode() {
            Opcode::Phi => self
                .map_incoming(module, |b, _, value| change(b, value))
                .into_iter()
                .map(|(value, _)| value)
                .collect(),
            _ => self
                .operands()
                .map(|it| change(&module.before(self), it))
                .collect(),
        };
        for (index, value) in (0..).zip(new) {
            if self.operand(index) != value {
                self.set_operand(index, value);
            }
        }
    }

    /// A new phi of type `ty` beside this one; see [`Instruction::add_mapped_incoming`].
    pub(crate) fn map_phi(
        self,
        module: &Module<'ir>,
        ty: Type<'ir>,
        change: impl Fn(&Builder<'_, 'ir>, Value<'ir>) -> Value<'ir>,
    ) -> Value<'ir> {
        let phi = module.before(self).phi(ty);
        phi.add_mapped_incoming(module, self, change);
        phi.value()
    }

    /// Passes the condition and the cases of a `switch` through `change`.
    pub(crate) fn map_switch(self, change: impl Fn(Value<'ir>) -> Value<'ir>) {
        self.expect(&[Opcode::Switch]);
        let condition = change(self.operand(0));
        unsafe { LLVMSetOperand(self.raw(), 0, condition.raw()) };
        for successor in 1..unsafe { LLVMGetNumSuccessors(self.raw()) } {
            let case = change(Value::new(unsafe {
                LLVMGetSwitchCaseValue(self.raw(), successor)
            }));
            assert!(case.is_int_constant() && case.ty() == condition.ty());
            unsafe { LLVMSetSwitchCaseValue(self.raw(), successor, case.raw()) };
        }
    }
}

/// Instructions that make or touch memory.
impl<'ir> Instruction<'ir> {
    const ACCESSES: &'static [Opcode] = &[
        Opcode::Load,
        Opcode::Store,
        Opcode::AtomicRmw,
        Opcode::CmpXchg,
    ];

    pub(crate) fn allocated_type(self) -> Type<'ir> {
        self.expect(&[Opcode::Alloca]);
        Type::new(unsafe { LLVMGetAllocatedType(self.raw()) })
    }

    /// Whether this is an alloca that makes one value, once.
    pub(crate) fn is_plain_alloca(self) -> bool {
        self.opcode() == Opcode::Alloca
            && self.operand(0).as_u32() == Some(1)
            && self.is_in_entry_block()
    }

    /// Which operand is the address, if this is a load, a store or an atomic.
    pub(crate) fn pointer_index(self) -> Option<u32> {
        Self::ACCESSES
            .contains(&self.opcode())
            .then(|| u32::from(self.opcode() == Opcode::Store))
    }

    /// The address, if this is a load, a store or an atomic.
    pub(crate) fn pointer(self) -> Option<Value<'ir>> {
        self.pointer_index().map(|index| self.operand(index))
    }

    /// The type in memory of a load, a store or an atomic.
    pub(crate) fn accessed_type(self) -> Type<'ir> {
        self.expect(Self::ACCESSES);
        match self.opcode() {
            Opcode::Load => self.ty(),
            Opcode::Store => self.operand(0).ty(),
            _ => self.operand(1).ty(),
        }
    }

    /// The alignment of an alloca, a load, a store or an atomic.
    pub(crate) fn alignment(self) -> u32 {
        assert!(self.opcode() == Opcode::Alloca || self.pointer_index().is_some());
        reported_alignment(unsafe { LLVMGetAlignment(self.raw()) })
    }

    pub(crate) fn set_alignment(self, bytes: u32) {
        assert!(self.opcode() == Opcode::Alloca || self.pointer_index().is_some());
        assert!(bytes.is_power_of_two());
        unsafe { LLVMSetAlignment(self.raw(), bytes) }
    }

    pub(crate) fn is_volatile(self) -> bool {
        self.pointer_index().is_some() && unsafe { LLVMGetVolatile(self.raw()) != 0 }
    }

    pub(crate) fn set_volatile(self, volatile: bool) {
        self.expect(Self::ACCESSES);
        unsafe { LLVMSetVolatile(self.raw(), volatile.into()) }
    }

    pub(crate) fn is_atomic(self) -> bool {
        unsafe { LLVMIsAtomic(self.raw()) != 0 }
    }
}

impl fmt::Display for SourcePosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
