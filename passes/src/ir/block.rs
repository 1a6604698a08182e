//! Basic blocks.

use std::iter;

use llvm_sys::LLVMBasicBlock;
use llvm_sys::core::*;

use super::ffi::{handle, with_c_str};
use super::{Function, Global, Instruction, Opcode, Value};

handle! {
    /// A basic block.
    pub Block(LLVMBasicBlock)
}

impl<'ir> Block<'ir> {
    /// The block as an operand of a branch.
    pub(crate) fn value(self) -> Value<'ir> {
        Value::new(unsafe { LLVMBasicBlockAsValue(self.raw()) })
    }

    pub(crate) fn function(self) -> Function<'ir> {
        Function(Global(Value::new(unsafe {
            LLVMGetBasicBlockParent(self.raw())
        })))
    }

    /// A snapshot, which stays valid while the block is edited.
    pub fn instructions(self) -> Vec<Instruction<'ir>> {
        self.lazy_instructions().collect()
    }

    pub(super) fn lazy_instructions(self) -> impl Iterator<Item = Instruction<'ir>> {
        let first = Instruction::maybe(unsafe { LLVMGetFirstInstruction(self.raw()) });
        iter::successors(first, |instruction| instruction.next())
    }

    pub(crate) fn first_non_phi(self) -> Option<Instruction<'ir>> {
        self.lazy_instructions()
            .find(|instruction| instruction.opcode() != Opcode::Phi)
    }

    /// Panics on a block that is still being built.
    pub fn terminator(self) -> Instruction<'ir> {
        Instruction(Value::new(unsafe {
            LLVMGetBasicBlockTerminator(self.raw())
        }))
    }

    /// The blocks that it may branch to.
    pub fn successors(self) -> impl Iterator<Item = Self> {
        let branch = self.terminator().raw();
        (0..unsafe { LLVMGetNumSuccessors(branch) })
            .map(move |index| Block::new(unsafe { LLVMGetSuccessor(branch, index) }))
    }

    /// Makes an empty block just before this one.
    pub(crate) fn insert_before(self, name: &str) -> Self {
        let context = self.value().ty().context();
        Block::new(with_c_str(name, |name| unsafe {
            LLVMInsertBasicBlockInContext(context, self.raw(), name)
        }))
    }
}
