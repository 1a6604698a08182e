//! Functions and intrinsic declarations.

use std::iter;

use llvm_sys::core::*;
use rustc_hash::FxHashSet;

use super::ffi::gaps::{lowerdeck_has_crossing_paths, lowerdeck_is_irreducible};
use super::ffi::subclass;
use super::{Block, Call, Global, Instruction, Opcode, Type, Value};

subclass! {
    /// A function, defined or only declared.
    pub Function(Global)
}

subclass! {
    /// A function whose unreachable blocks are empty. Only in such a block can an instruction be its
    /// own operand, so here a walk along operands ends, or meets a phi.
    pub(crate) LiveFunction(Function)
}

impl<'ir> Function<'ir> {
    pub(super) fn maybe(raw: llvm_sys::prelude::LLVMValueRef) -> Option<Self> {
        Value::maybe(raw).map(|value| Function(Global(value)))
    }

    pub(crate) fn return_type(self) -> Type<'ir> {
        Type::new(unsafe { LLVMGetReturnType(self.value_type().raw()) })
    }

    /// Its arguments, in order.
    pub fn parameters(self) -> impl Iterator<Item = Value<'ir>> {
        let raw = self.raw();
        (0..unsafe { LLVMCountParams(raw) })
            .map(move |index| Value::new(unsafe { LLVMGetParam(raw, index) }))
    }

    /// The name of an intrinsic that LLVM knows, without overload suffixes: `llvm.sin`.
    /// The verifier has checked the signature of such a function.
    pub fn intrinsic_name(self) -> Option<&'static str> {
        let id = unsafe { LLVMGetIntrinsicID(self.raw()) };
        let mut length = 0;
        let name = (id != 0).then(|| unsafe { LLVMIntrinsicGetName(id, &mut length) })?;
        // The name stands in a static table.
        str::from_utf8(unsafe { std::slice::from_raw_parts(name.cast(), length) }).ok()
    }

    /// The blocks, in the order of the text.
    pub fn blocks(self) -> impl Iterator<Item = Block<'ir>> {
        let first = Block::maybe(unsafe { LLVMGetFirstBasicBlock(self.raw()) });
        iter::successors(first, |block| {
            Block::maybe(unsafe { LLVMGetNextBasicBlock(block.raw()) })
        })
    }

    /// A snapshot, which stays valid while the function is edited.
    pub fn instructions(self) -> Vec<Instruction<'ir>> {
        // Most shaders fit, and growing a vector costs as much as walking the function.
        let mut all = Vec::with_capacity(if self.is_declaration() { 0 } else { 512 });
        self.walk().for_each(|instruction| all.push(instruction));
        all
    }

    /// A snapshot of the instructions with this opcode.
    pub(crate) fn instructions_with(self, opcode: Opcode) -> Vec<Instruction<'ir>> {
        self.walk().filter(|it| it.opcode() == opcode).collect()
    }

    /// The instructions without a snapshot, for code that only reads. On a large function that is
    /// much faster, since each instruction is fetched into the cache once and not twice.
    pub(crate) fn walk(self) -> impl Iterator<Item = Instruction<'ir>> {
        self.blocks().flat_map(Block::lazy_instructions)
    }

    /// The blocks that can be reached, each after those that dominate it.
    pub(crate) fn reachable_blocks(self) -> Vec<Block<'ir>> {
        let mut blocks = Vec::from_iter(self.blocks().next());
        let (mut seen, mut next) = (FxHashSet::default(), 0);
        while let Some(&block) = blocks.get(next) {
            blocks.extend(block.successors().filter(|&it| seen.insert(it)));
            next += 1;
        }
        blocks
    }

    /// A snapshot of the instructions that can be reached, each after those that dominate it.
    pub(crate) fn reachable_instructions(self) -> impl Iterator<Item = Instruction<'ir>> {
        self.reachable_blocks()
            .into_iter()
            .flat_map(Block::instructions)
    }

    /// Whether some cycle of blocks can be entered at two of them.
    pub(crate) fn is_irreducible(self) -> bool {
        self.blocks().nth(2).is_some() && unsafe { lowerdeck_is_irreducible(self.raw()) }
    }

    /// Whether a loop has two entries, or some paths from a branch join while others go past.
    pub(crate) fn has_crossing_paths(self) -> bool {
        self.is_irreducible()
            || self.blocks().nth(2).is_some() && unsafe { lowerdeck_has_crossing_paths(self.raw()) }
    }

    /// Erases all but the terminators of the blocks that cannot be reached.
    pub(crate) fn empty_dead_blocks(self) -> LiveFunction<'ir> {
        let reached = FxHashSet::from_iter(self.reachable_blocks());
        for block in self.blocks().filter(|block| !reached.contains(block)) {
            let body = block
                .instructions()
                .into_iter()
                .filter(|it| it.next().is_some());
            body.for_each(Instruction::discard);
        }
        LiveFunction(self)
    }

    /// A snapshot of the calls to this function, the newest first.
    pub fn calls(self) -> Vec<Call<'ir>> {
        self.lazy_users()
            .filter_map(Value::as_call)
            .filter(|call| call.callee() == Some(self))
            .collect()
    }
}
